#include "lesson/stage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"
#include "setup/options.hpp"
#include "setup/rivals.hpp"

namespace gridlens {
namespace {

/// One setting's line, with all that reading it may need.
struct Line {
    Stage& stage;
    std::string_view key, value;
    const Stage& earlier;
    const std::filesystem::path& folder;

    [[nodiscard]] std::uint32_t number(std::uint32_t least = 0, std::uint32_t most = UINT32_MAX) const {
        return read_whole(value, least, most);
    }

    template <typename T>
    [[nodiscard]] T one_of(std::span<const std::string_view> names) const {
        return static_cast<T>(read_choice(lower_case(value), names));
    }
};

void open_source(const Line& line) {
    line.stage.setup = {.source = Source(std::string(line.value)).from(line.folder)};
    line.stage.opened = true;
}

/// For the settings that are options of the command line too.
void set_option(const Line& line) { setup_option(fmt::format("--{}", line.key)).read(line.stage.setup, line.value); }

void set_argument(const Line& line) {
    set_option(line);
    Value& value = line.stage.setup.arguments.at(read_named(line.value).first);
    std::optional<BufferValue> buffer = value.buffer_if_any();
    std::error_code absent;
    if (!buffer || !buffer->file() || !is_regular_file(line.folder / buffer->file()->path, absent)) return;
    buffer->contents = DataFile{(line.folder / buffer->file()->path).string()};
    value = *buffer;
}

void set_grid(const Line& line) {
    Setup& setup = line.stage.setup;
    setup.fit = lower_case(line.value) == "fit";
    setup.grid.reset();
    if (!setup.fit) set_option(line);
}

void set_code(const Line& line) {
    // Word processors turn three dots into one character.
    const std::string_view dots = line.value.find("…") == std::string_view::npos ? "..." : "…";
    const std::size_t at = line.value.find(dots);
    line.stage.moment.code_from = lower_case(line.value) == "none" ? "" : trim(line.value.substr(0, at));
    line.stage.moment.code_to = at == std::string_view::npos ? "" : trim(line.value.substr(at + dots.size()));
}

void compare(const Line& line) {
    if (!line.earlier.opened) throw Error("there is no earlier launch to compare with");
    line.stage.moment.beside = line.earlier.setup;
}

void set_rivals(const Line& line) {
    line.stage.rivals.clear();
    for (const std::string_view word : split(line.value, " ")) {
        if (word.empty() || word == "none") continue;
        for (Setup& rival : rivals_named(word.substr(0, word.find_last_not_of(',') + 1), {})) {
            rival.source = rival.source.from(line.folder);
            line.stage.rivals.push_back(std::move(rival));
        }
    }
}

struct Setting {
    void (*apply)(const Line&);
    bool takes_value = true;
};

const std::map<std::string_view, Setting>& settings() {
    static const std::map<std::string_view, Setting> table{
        {"open", {open_source}},
        {"launch", {[](const Line& l) { l.stage.setup.launch = l.number(1); }}},
        {"kernel", {set_option}},
        {"grid", {set_grid}},
        {"block", {set_option}},
        {"per-thread", {set_option}},
        {"shared", {set_option}},
        {"no-check", {set_option, false}},
        {"kernels", {set_rivals}},
        {"arg", {set_argument}},
        {"device", {set_option}},
        {"sms", {set_option}},
        {"seed", {set_option}},
        {"show", {set_option}},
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
        {"phase", {[](const Line& l) { l.stage.moment.phase = l.number(1); }}},
        {"line-step", {[](const Line& l) { l.stage.moment.line_step = l.number(1); }}},
        {"cell", {[](const Line& l) { l.stage.moment.cell = lower_case(l.value) == "none" ? "" : l.value; }}},
        {"variable", {[](const Line& l) { l.stage.moment.variable = l.value; }}},
        {"slice", {[](const Line& l) { l.stage.moment.slice = l.number(); }}},
        {"at", {[](const Line& l) { l.stage.moment.at = static_cast<float>(l.number(0, 100)) / 100; }}},
        {"play", {[](const Line& l) { l.stage.moment.play = true; }, false}},
        {"all-buffers", {[](const Line& l) { l.stage.moment.all_buffers = true; }, false}},
        {"before", {[](const Line& l) { l.stage.moment.before = true; }, false}},
    };
    return table;
}

}  // namespace

void apply_setting(Stage& stage, std::string_view key, std::string_view value, const Stage& earlier,
                   const std::filesystem::path& folder) {
    const auto found = settings().find(key == "colour-by" ? "color-by" : key);
    if (found == settings().end()) {
        throw Error(
            fmt::format("there is no setting '{}'; there are {}", key, fmt::join(std::views::keys(settings()), ", ")));
    }
    if (found->second.takes_value == value.empty())
        throw Error(fmt::format("'{}' {}", key, value.empty() ? "needs a value" : "takes no value"));
    found->second.apply({stage, key, value, earlier, folder});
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
