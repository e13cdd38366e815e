#include "run/example_code.hpp"

#include <cctype>

#include "core/text.hpp"
#include "ptx/shipped.hpp"
#include "setup/examples.hpp"

namespace gridlens {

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

const Example* example_with_code(std::string_view source) {
    const auto found = std::ranges::find(examples(), bare_code(source),
                                         [](const Example& example) { return bare_code(example.text); });
    return found == examples().end() ? nullptr : &*found;
}

bool read_example_code(CompiledSource& source) {
    const Example* example = example_with_code(source.text);
    return example && read_shipped(source, "ptx/" + example->name);
}

}  // namespace gridlens
