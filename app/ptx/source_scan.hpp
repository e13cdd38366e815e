#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

struct KernelTemplate {
    std::string name;
    std::string likely_instance;  ///< "reduce<float, 256>", from its defaults and the names of its parameters.
};

/// What the compiler's output cannot tell about a source.
struct SourceScan {
    bool has_main = false;
    std::vector<KernelTemplate> templates;
};

/// The words and the single marks of the text, outside comments and strings. "<<" is one mark.
[[nodiscard]] std::vector<std::string_view> source_words(std::string_view text);

/// Looks at the words of the text outside comments and strings; macros are not expanded.
[[nodiscard]] SourceScan scan_source(std::string_view text);

}  // namespace gridlens
