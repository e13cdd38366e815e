#pragma once

#include <string_view>

namespace gridlens::runtime {

/// What cudaGetErrorName and cudaGetErrorString give for one code.
struct ErrorWords {
    int code;
    std::string_view name, text;
};

[[nodiscard]] ErrorWords error_words(int code);

}  // namespace gridlens::runtime
