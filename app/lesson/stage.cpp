#include "lesson/stage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workspace/examples.hpp"
#include "workspace/recordings.hpp"

namespace gridlens {
namespace {

/// One setting's line, with all that reading it may need.
struct Line {
    Stage& stage;
    std::string_view value;
    const Stage& earlier;
    const std::filesystem::path& folder;

    [[nodiscard]] std::uint32_t number(std::uint32_t least = 0, std::uint32_t most = UINT32_MAX) const {
        const auto read = parse_number<std::uint32_t>(value);
        if (!read || *read < least || *read > most)
            throw Error(fmt::format("'{}' is not a whole number from {} to {}", value, least, most));
        return *read;
    }

    template <typename T>
    [[nodiscard]] T one_of(std::span<const std::string_view> names) const {
        const auto found = std::ranges::find(names, lower_case(value));
        if (found == names.end()) throw Error(fmt::format("'{}' is none of {}", value, fmt::join(names, ", ")));
        return static_cast<T>(found - names.begin());
    }
};

void open_source(const Line& line) {
    const std::string name(line.value);
    const Recording* recording = find_recording(name);
    line.stage.setup = {.source =
                            find_example(name) ? name : (recording ? recording->path : line.folder / name).string()};
    line.stage.launch = 0;
}

void set_argument(const Line& line) {
    const std::size_t equals = line.value.find('=');
    if (equals == std::string_view::npos) throw Error(fmt::format("'{}' needs a name, = and a value", line.value));
    const std::string value(trim(line.value.substr(equals + 1)));
    std::error_code absent;
    const bool is_file = is_regular_file(line.folder / split(value, ":").front(), absent);
    line.stage.setup.arguments[std::string(trim(line.value.substr(0, equals)))] =
        is_file ? (line.folder / value).string() : value;
}

void set_grid(const Line& line) {
    Setup& setup = line.stage.setup;
    setup.fit = lower_case(line.value) == "fit";
    setup.grid = setup.fit ? std::nullopt : std::optional(parse_dim3(line.value, "grid"));
}

void set_code(const Line& line) {
    // Word processors turn three dots into one character.
    const std::string_view dots = line.value.find("…") == std::string_view::npos ? "..." : "…";
    const std::size_t at = line.value.find(dots);
    line.stage.moment.code_from = lower_case(line.value) == "none" ? "" : trim(line.value.substr(0, at));
    line.stage.moment.code_to = at == std::string_view::npos ? "" : trim(line.value.substr(at + dots.size()));
}

void compare(const Line& line) {
    if (line.earlier.setup.source.empty()) throw Error("there is no earlier launch to compare with");
    line.stage.moment.beside = line.earlier.setup;
    line.stage.moment.beside_launch = line.earlier.launch;
}

constexpr auto cube_names = std::to_array<std::string_view>({"blocks", "all threads", "one block", "elements"});

struct Setting {
    void (*apply)(const Line&);
    bool takes_value = true;
};

const std::map<std::string_view, Setting>& settings() {
    static const std::map<std::string_view, Setting> table{
        {"open", {open_source}},
        {"launch", {[](const Line& l) { l.stage.launch = l.number(1); }}},
        {"kernel", {[](const Line& l) { l.stage.setup.kernel = l.value; }}},
        {"grid", {set_grid}},
        {"block", {[](const Line& l) { l.stage.setup.block = parse_dim3(l.value, "block"); }}},
        {"shared", {[](const Line& l) { l.stage.setup.shared_bytes = l.number(); }}},
        {"arg", {set_argument}},
        {"device", {[](const Line& l) { l.stage.setup.device = l.value; }}},
        {"sms", {[](const Line& l) { l.stage.setup.sms = l.number(1); }}},
        {"seed", {[](const Line& l) { l.stage.setup.seed = l.number(); }}},
        {"show", {[](const Line& l) { l.stage.setup.shown = l.value; }}},
        {"view", {[](const Line& l) {
             l.stage.views = lower_case(l.value) == "none" ? std::vector<std::string>() : parse_views(l.value);
         }}},
        {"color-by", {[](const Line& l) { l.stage.colouring = l.one_of<Colouring>(colouring_names); }}},
        {"cubes", {[](const Line& l) { l.stage.cubes = l.one_of<render::CubeSubject>(cube_names); }}},
        {"work", {[](const Line& l) { l.stage.pattern.work = l.number(1, IssuePattern::most_work); }}},
        {"latency", {[](const Line& l) { l.stage.pattern.latency = l.number(1, IssuePattern::most_latency); }}},
        {"compare", {compare, false}},
        {"select", {[](const Line& l) { l.stage.moment.selected = parse_pick(l.value); }}},
        {"code", {set_code}},
        {"line", {[](const Line& l) { l.stage.moment.line = l.value; }}},
        {"zoom", {[](const Line& l) { l.stage.moment.zoom = parse_dim3(l.value, "zoom"); }}},
        {"slice", {[](const Line& l) { l.stage.moment.slice = l.number(); }}},
        {"at", {[](const Line& l) { l.stage.moment.at = static_cast<float>(l.number(0, 100)) / 100; }}},
        {"play", {[](const Line& l) { l.stage.moment.play = true; }, false}},
        {"before", {[](const Line& l) { l.stage.moment.before = true; }, false}},
    };
    return table;
}

}  // namespace

std::vector<std::string> parse_views(std::string_view text) {
    std::vector<std::string> views;
    for (const std::string_view word : split(text, ",")) {
        const auto* found = std::ranges::find(view_names, lower_case(trim(word)), lower_case);
        if (found == view_names.end())
            throw Error(fmt::format("there is no view '{}'; there are {}", trim(word), fmt::join(view_names, ", ")));
        views.emplace_back(*found);
    }
    const auto upper = [](std::string_view view) {
        return std::ranges::find(view_names, view) < std::ranges::find(view_names, "Code");
    };
    if (views.size() > 2 || (views.size() == 2 && upper(views[0]) == upper(views[1]))) {
        throw Error(
            fmt::format("'{}': name one view, or one of Data, Threads, 3D, Source and Schedulers with one of "
                        "the others",
                        text));
    }
    if (!upper(views.front())) std::ranges::reverse(views);
    return views;
}

void apply_setting(Stage& stage, std::string_view key, std::string_view value, const Stage& earlier,
                   const std::filesystem::path& folder) {
    const auto found = settings().find(key == "colour-by" ? "color-by" : key);
    if (found == settings().end()) {
        throw Error(
            fmt::format("there is no setting '{}'; there are {}", key, fmt::join(std::views::keys(settings()), ", ")));
    }
    if (found->second.takes_value == value.empty())
        throw Error(fmt::format("'{}' {}", key, value.empty() ? "needs a value" : "takes no value"));
    found->second.apply({stage, value, earlier, folder});
}

LineRange find_lines(std::string_view source, std::string_view from, std::string_view to) {
    const auto find = [&](std::string_view text, std::size_t start) {
        const std::size_t at = source.find(text, start);
        if (at == std::string_view::npos) throw Error(fmt::format("the source has no line with '{}' there", text));
        return at;
    };
    const auto line_of = [&](std::size_t at) {
        return 1 + static_cast<int>(std::ranges::count(source.substr(0, at), '\n'));
    };
    const std::size_t first = find(from, 0);
    std::size_t end = source.find('\n', find(to, first));
    const std::size_t start = source.rfind('\n', first) + 1;
    while (end != std::string_view::npos) {
        const std::string_view shown = source.substr(start, end - start);
        const std::size_t next = source.find('\n', end + 1);
        if (to.empty() || std::ranges::count(shown, '{') <= std::ranges::count(shown, '}') ||
            trim(source.substr(end, next - end)) != "}")
            break;
        end = next;
    }
    return {line_of(first), line_of(end)};
}

}  // namespace gridlens
