#include "run/example_code.hpp"

#include <cctype>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ptx/shipped.hpp"
#include "setup/examples.hpp"

namespace gridlens {
namespace {

/// Keeps only the spaces that part two tokens. A line with a quote, a directive or a backslash stays as it is.
std::string bare_code(std::string_view source) {
    const auto kind = [](unsigned char letter) {
        return std::isalnum(letter) || letter == '_' || letter == '.'                ? 1
               : std::string_view("(){}[];,").find(letter) == std::string_view::npos ? 2
                                                                                     : 0;
    };
    std::string code;
    for (std::string_view line : split(source, "\n")) {
        const std::size_t comment = line.find("//");
        if (line.substr(0, comment).find_first_of("\"'#") != std::string_view::npos || trim(line).ends_with('\\')) {
            code += trim(line);
            line = {};
        }
        for (const std::string_view word : split(line.substr(0, comment), " \t\r")) {
            if (!word.empty() && !code.empty() && code.back() != '\n' && kind(word[0]) != 0 &&
                kind(word[0]) == kind(code.back()))
                code += ' ';
            code += word;
        }
        code += '\n';
    }
    return code.substr(0, code.find_last_not_of('\n') + 1);
}

}  // namespace

bool read_example_code(CompiledSource& source) {
    const std::string wanted = bare_code(source.text);
    return std::ranges::any_of(examples(), [&](const Example& example) {
        return bare_code(read_file(example.path)) == wanted && read_shipped(source, "ptx/" + example.name);
    });
}

}  // namespace gridlens
