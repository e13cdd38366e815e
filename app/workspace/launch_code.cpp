#include "workspace/launch_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/text.hpp"

namespace gridlens {
namespace {

std::string quoted_for_shell(const std::string& word) {
    const auto plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) ||
               std::string_view("_-+=,.:/").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, plain)) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + "'";
}

}  // namespace

std::string launch_code(const Capture& capture) {
    std::vector<std::string> values;
    for (const Argument& argument : capture.kernel.arguments) {
        // A struct stands once for all its fields.
        const std::string name = argument.name.substr(0, argument.name.find('.'));
        const bool by_name = argument.is_buffer || name != argument.name;
        if (argument.is_variable || (by_name && !values.empty() && values.back() == name)) continue;
        values.push_back(argument.value == "null" ? "nullptr" : by_name ? name : argument.value);
    }
    const Launch& launch = capture.launch;
    return fmt::format("dim3 block({});\ndim3 grid({});\n{}<<<grid, block{}>>>({});", to_string(launch.block, ", "),
                       to_string(launch.grid, ", "), capture.kernel.name,
                       launch.shared_bytes > 0 ? fmt::format(", {}", launch.shared_bytes) : "",
                       fmt::join(values, ", "));
}

std::vector<std::string> launch_arguments(const Setup& setup) {
    std::vector<std::string> words{setup.source.starts_with('-') ? "./" + setup.source : setup.source};
    const auto option = [&](const char* name, const auto& value) {
        words.insert(words.end(), {name, fmt::format("{}", value)});
    };
    if (!setup.kernel.empty()) option("--kernel", setup.kernel);
    if (setup.grid && !setup.fit) option("--grid", to_string(*setup.grid, ","));
    if (setup.fit) words.emplace_back("--fit");
    if (setup.block) option("--block", to_string(*setup.block, ","));
    if (setup.shared_bytes) option("--shared", *setup.shared_bytes);
    for (const auto& [name, value] : setup.arguments) option("--arg", fmt::format("{}={}", name, value));
    for (const std::string& folder : setup.include_directories) option("-I", folder);
    for (const std::string& define : setup.defines) option("-D", define);
    if (!setup.shown.empty()) option("--show", setup.shown);
    if (setup.engine != EngineChoice::automatic)
        option("--engine", setup.engine == EngineChoice::gpu ? "gpu" : "emulator");
    if (!setup.device.empty()) option("--device", setup.device);
    if (setup.sms) option("--sms", *setup.sms);
    if (setup.seed != 0) option("--seed", setup.seed);
    if (setup.time_limit_s) option("--time-limit", *setup.time_limit_s);
    if (!setup.check) words.emplace_back("--no-check");
    for (const auto& [name, file] : setup.expected) option("--expect", fmt::format("{}={}", name, file));
    if (setup.tolerance) option("--tolerance", *setup.tolerance);
    return words;
}

std::string launch_command(const Setup& setup) {
    std::string command = "gridlens run";
    for (const std::string& word : launch_arguments(setup)) command += " " + quoted_for_shell(word);
    return command;
}

}  // namespace gridlens
