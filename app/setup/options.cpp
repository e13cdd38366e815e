#include "setup/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

using Texts = std::vector<std::string>;
using Text = std::string_view;
using Group = SetupOption::Group;

constexpr auto engine_names = std::to_array<std::string_view>({"auto", "gpu", "emulator"});

Texts flag(bool given) { return Texts(given ? 1 : 0); }
Texts unless_empty(const std::string& text) { return text.empty() ? Texts{} : Texts{text}; }
Texts if_set(const std::optional<Dim3>& extent) { return extent ? Texts{to_string(*extent, ",")} : Texts{}; }

template <typename T>
Texts if_set(const std::optional<T>& number) {
    return number ? Texts{fmt::to_string(*number)} : Texts{};
}

template <typename T, typename Print>
Texts each_named(const std::map<std::string, T>& values, const Print& print) {
    Texts texts;
    for (const auto& [name, value] : values) texts.push_back(fmt::format("{}={}", name, print(value)));
    return texts;
}

template <typename T>
void set_named(std::map<std::string, T>& values, Text text) {
    const auto [name, value] = read_named(text);
    values[name] = value;
}

constexpr auto option_table = std::to_array<SetupOption>({
    {"--kernel", "NAME", Group::launch, "Which kernel, where there are several; reduce<float> picks an instance",
     [](Setup& s, Text t) { s.kernel = t; }, [](const Setup& s) { return unless_empty(s.kernel); }},
    {"--grid", "X[,Y[,Z]]", Group::launch, "Blocks in the grid; without it, enough to cover the largest buffer",
     [](Setup& s, Text t) { s.grid = parse_dim3(t, "grid"); },
     [](const Setup& s) { return s.fit ? Texts{} : if_set(s.grid); }},
    {"--fit", "", Group::launch, "Cover the largest buffer, even where an example has a grid of its own",
     [](Setup& s, Text) { s.fit = true; }, [](const Setup& s) { return flag(s.fit); }},
    {"--block", "X[,Y[,Z]]", Group::launch, "Threads in a block",
     [](Setup& s, Text t) { s.block = parse_dim3(t, "block"); }, [](const Setup& s) { return if_set(s.block); }},
    {"--cluster", "X[,Y[,Z]]", Group::launch, "Blocks in a cluster, from compute capability 9.0 on (1)",
     [](Setup& s, Text t) { s.cluster = parse_dim3(t, "cluster"); }, [](const Setup& s) { return if_set(s.cluster); }},
    {"--per-thread", "X[,Y[,Z]]", Group::launch, "Elements that each thread covers, for fitting the grid (1)",
     [](Setup& s, Text t) { s.per_thread = parse_dim3(t, "per-thread"); },
     [](const Setup& s) { return if_set(s.per_thread); }},
    {"--cover", "NAME", Group::launch, "The buffer that the grid is fitted to (the largest)",
     [](Setup& s, Text t) { s.cover = t; }, [](const Setup& s) { return unless_empty(s.cover); }},
    {"--shared", "BYTES", Group::launch, "Dynamic shared memory",
     [](Setup& s, Text t) { s.shared_bytes = read_whole(t); }, [](const Setup& s) { return if_set(s.shared_bytes); }},
    {"--arg", "NAME=VALUE", Group::launch, "A parameter or variable: 76, 76x62:iota, photo.jpg:rgb, a.npy, m.csv",
     [](Setup& s, Text t) { set_named(s.arguments, t); },
     [](const Setup& s) { return each_named(s.arguments, [](const Value& value) { return value.text(); }); }},
    {"-I", "DIR", Group::compiling, "A folder of headers",
     [](Setup& s, Text t) { s.include_directories.emplace_back(t); },
     [](const Setup& s) { return s.include_directories; }},
    {"-D", "NAME[=VALUE]", Group::compiling, "A macro", [](Setup& s, Text t) { s.defines.emplace_back(t); },
     [](const Setup& s) { return s.defines; }},
    {"--show", "NAME", Group::drawn, "The buffer", [](Setup& s, Text t) { s.shown = t; },
     [](const Setup& s) { return unless_empty(s.shown); }},
    {"--engine", "auto|gpu|emulator", Group::place, "auto takes the GPU where there is one",
     [](Setup& s, Text t) { s.engine = static_cast<EngineChoice>(read_choice(t, engine_names)); },
     [](const Setup& s) {
         return Texts(s.engine == EngineChoice::automatic ? 0 : 1,
                      std::string(engine_names.at(static_cast<std::size_t>(s.engine))));
     }},
    {"--device", "PRESET", Group::place, "The GPU that the emulator models; see `gridlens devices`",
     [](Setup& s, Text t) { s.device = t; }, [](const Setup& s) { return unless_empty(s.device); }},
    {"--sms", "N", Group::place, "The modelled GPU's number of SMs", [](Setup& s, Text t) { s.sms = read_whole(t, 1); },
     [](const Setup& s) { return if_set(s.sms); }},
    {"--seed", "N", Group::place, "The seed of modelled placement and of random fills",
     [](Setup& s, Text t) { s.seed = read_whole(t); },
     [](const Setup& s) { return Texts(s.seed == 0 ? 0 : 1, std::to_string(s.seed)); }},
    {"--time-limit", "SECONDS", Group::place, "When a kernel counts as stuck (10)",
     [](Setup& s, Text t) { s.time_limit_s = read_real(t, 0.001); },
     [](const Setup& s) { return if_set(s.time_limit_s); }},
    {"--no-check", "", Group::checks, "Skip the search for races and unset reads, and the memory counts",
     [](Setup& s, Text) { s.check = false; }, [](const Setup& s) { return flag(!s.check); }},
    {"--expect", "NAME=FILE", Group::reference, "Compare a buffer with its right contents",
     [](Setup& s, Text t) { set_named(s.expected, t); },
     [](const Setup& s) {
         return each_named(s.expected, [](const std::filesystem::path& file) { return file.string(); });
     }},
    {"--tolerance", "T", Group::reference, "The largest difference that --expect accepts",
     [](Setup& s, Text t) { s.tolerance = read_real(t); }, [](const Setup& s) { return if_set(s.tolerance); }},
});

}  // namespace

std::span<const SetupOption> setup_options() { return option_table; }

const SetupOption& setup_option(std::string_view name) {
    const auto found = std::ranges::find(option_table, name, &SetupOption::name);
    require(found != option_table.end());
    return *found;
}

std::vector<std::string> setup_words(const Setup& setup) {
    const std::string source = setup.source.text();
    Texts words{source.starts_with('-') ? "./" + source : source};
    for (const SetupOption& option : option_table) {
        for (std::string& value : option.print(setup)) {
            words.emplace_back(option.name);
            if (!option.form.empty()) words.push_back(std::move(value));
        }
    }
    return words;
}

std::string launch_command(const Setup& setup) {
    std::string command = "gridlens run";
    for (const std::string& word : setup_words(setup)) command += " " + platform::quoted_for_shell(word);
    return command;
}

std::uint32_t read_whole(std::string_view text, std::uint32_t least, std::uint32_t most) {
    const auto number = parse_number<std::uint32_t>(text);
    if (!number || *number < least || *number > most)
        throw Error(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
    return *number;
}

double read_real(std::string_view text, double least) {
    const auto number = parse_number<double>(text);
    if (!number || !std::isfinite(*number) || *number < least)
        throw Error(fmt::format("'{}' is not a number from {} up", text, least));
    return *number;
}

std::pair<std::string, std::string> read_named(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || equals == 0 || equals + 1 == text.size())
        throw Error(fmt::format("'{}' needs a name, = and a value", text));
    return {std::string(trim(text.substr(0, equals))), std::string(text.substr(equals + 1))};
}

std::size_t read_choice(std::string_view text, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) throw Error(fmt::format("'{}' is none of {}", text, fmt::join(names, ", ")));
    return found - names.begin();
}

}  // namespace gridlens
