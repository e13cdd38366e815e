#include "setup/examples.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "setup/options.hpp"

namespace gridlens {
namespace {

void set_field(Example& example, std::string_view key, std::string_view value) {
    const std::map<std::string_view, std::string*> texts{{"title", &example.title},
                                                         {"summary", &example.summary},
                                                         {"group", &example.group},
                                                         {"mended", &example.mended},
                                                         {"ladder", &example.ladder}};
    if (texts.contains(key)) {
        *texts.at(key) = value;
    } else if (key == "ladder-arg") {
        const auto [name, data] = read_named(value);
        example.ladder_arguments[name] = data;
    } else if (key == "size") {
        example.size = parse_dim3(value, "size");
    } else if (const auto number = parse_number<int>(value); number && key == "order") {
        example.order = *number;
    } else if (key == "grid" || key == "block" || key == "kernel" || key == "show" || key == "per-thread" ||
               key == "cluster" || key == "arg") {
        setup_option(fmt::format("--{}", key)).read(example.defaults, value);
    } else {
        throw Error(fmt::format("'//! {}: {}' is not a line that an example can have", key, value));
    }
}

Example read_example(const std::filesystem::path& path) {
    Example example{.name = path.stem().string(), .title = path.stem().string(), .order = INT32_MAX, .path = path};
    example.text = read_file(path);
    for (const std::string_view line : split(example.text, "\n")) {
        if (!line.starts_with("//!")) continue;
        const std::size_t colon = line.find(':');
        try {
            set_field(example, trim(line.substr(3, colon - 3)), trim(line.substr(colon + 1)));
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", path.string(), error.what()));
        }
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

std::vector<const Example*> rungs_of(std::string_view ladder) {
    std::vector<const Example*> rungs;
    for (const Example& example : examples()) {
        if (!ladder.empty() && example.ladder == ladder) rungs.push_back(&example);
    }
    return rungs;
}

std::vector<std::string> ladders() {
    std::vector<std::string> names;
    for (const Example& example : examples()) {
        if (!example.ladder.empty() && std::ranges::count(names, example.ladder) == 0) names.push_back(example.ladder);
    }
    return names;
}

Setup with_defaults(Setup setup) {
    const Example* example = setup.source.example();
    if (!example) return setup;
    const Setup& defaults = example->defaults;
    if (setup.kernel.empty()) setup.kernel = defaults.kernel;
    if (setup.shown.empty()) setup.shown = defaults.shown;
    if (!setup.block) setup.block = defaults.block;
    if (!setup.cluster) setup.cluster = defaults.cluster;
    if (!setup.per_thread) setup.per_thread = defaults.per_thread;
    if (!setup.grid && !setup.fit) setup.grid = defaults.grid;
    return setup;
}

}  // namespace gridlens
