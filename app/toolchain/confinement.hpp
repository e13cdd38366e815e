#pragma once

#include <filesystem>

namespace gridlens::toolchain {

/// nvcc's own compiler obeys directives in what the preprocessor gives it, and a macro can put one there. This looks
/// through the files that `--keep` left in the folder, and throws an Error if they have any.
void refuse_made_directives(const std::filesystem::path& folder);

}  // namespace gridlens::toolchain
