#include "workspace/examples.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

void set_field(Example& example, std::string_view key, std::string_view value) {
    Setup& defaults = example.defaults;
    const std::map<std::string_view, std::string*> texts{{"title", &example.title}, {"summary", &example.summary},
                                                         {"group", &example.group}, {"mended", &example.mended},
                                                         {"show", &defaults.shown}, {"kernel", &defaults.kernel}};
    const std::map<std::string_view, std::optional<Dim3>*> extents{
        {"size", &example.size}, {"grid", &defaults.grid}, {"block", &defaults.block}};
    if (texts.contains(key)) {
        *texts.at(key) = value;
    } else if (extents.contains(key)) {
        *extents.at(key) = parse_dim3(value, example.path);
    } else if (const auto number = parse_number<int>(value); number && key == "order") {
        example.order = *number;
    } else if (const std::size_t equals = value.find('='); equals != std::string_view::npos && key == "arg") {
        defaults.arguments[std::string(value.substr(0, equals))] = value.substr(equals + 1);
    } else {
        throw Error(
            fmt::format("{}: '//! {}: {}' is not a line that an example can have", example.path.string(), key, value));
    }
}

Example read_example(const std::filesystem::path& path) {
    Example example{.name = path.stem(), .title = path.stem(), .order = INT32_MAX, .path = path};
    example.defaults.source = example.name;
    const std::string text = read_file(path);
    for (const std::string_view line : split(text, "\n")) {
        if (!line.starts_with("//!")) continue;
        const std::size_t colon = line.find(':');
        set_field(example, trim(line.substr(3, colon - 3)), trim(line.substr(colon + 1)));
    }
    return example;
}

}  // namespace

const std::vector<Example>& examples() {
    static const std::vector<Example> all = [] {
        std::vector<Example> found;
        for (const std::filesystem::path& path : std::filesystem::directory_iterator(data_directory() / "kernels")) {
            if (path.extension() == ".cu") found.push_back(read_example(path));
        }
        std::ranges::sort(found, {}, [](const Example& example) { return std::pair(example.order, example.name); });
        return found;
    }();
    return all;
}

const Example* find_example(std::string_view name) {
    const auto found = std::ranges::find(examples(), name, &Example::name);
    return found == examples().end() ? nullptr : &*found;
}

}  // namespace gridlens
