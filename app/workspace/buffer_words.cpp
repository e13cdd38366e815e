#include "workspace/buffer_words.hpp"

#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workspace/buffer_spec.hpp"
#include "workspace/examples.hpp"

namespace gridlens {
namespace {

void append(std::string& text, std::string_view part) {
    if (!part.empty()) text.append(text.empty() ? "" : ":").append(part);
}

}  // namespace

BufferWords BufferWords::of(std::string_view text) {
    BufferWords words{.file = BufferSpec::parse(text, {}).file};
    for (const std::string_view untrimmed : split(text.substr(words.file.size()), ":")) {
        const std::string_view part = trim(untrimmed);
        if (part.empty()) continue;
        const std::string word = lower_case(part);
        if (part[0] == '[' || std::isdigit(static_cast<unsigned char>(part[0]))) {
            words.size = part;
        } else if (part[0] == '{' || fill_named(word)) {
            words.contents = word;
        } else {
            append(scalar_named(word) ? words.type : words.channels, word);
        }
    }
    return words;
}

std::string BufferWords::text() const {
    std::string whole;
    for (const std::string* part : {&file, &size, &type, &channels, &contents}) append(whole, *part);
    return whole;
}

std::string stated_value(const Setup& setup, const std::string& argument) {
    if (setup.arguments.contains(argument)) return setup.arguments.at(argument);
    const Example* example = find_example(setup.source);
    return example && example->defaults.arguments.contains(argument) ? example->defaults.arguments.at(argument) : "";
}

BufferWords words_for(const Setup& setup, const Argument& argument) {
    const std::string stated = stated_value(setup, argument.name);
    try {
        if (!stated.empty()) return BufferWords::of(stated);
    } catch (const Error&) {
        return BufferWords::of(argument.value);  // The form shows what is wrong with the text.
    }
    BufferWords guessed = BufferWords::of(argument.value);
    if (!setup.recorded) guessed.size.clear();
    return guessed;
}

}  // namespace gridlens
