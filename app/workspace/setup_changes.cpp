#include "workspace/setup_changes.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workspace/schedule.hpp"

namespace gridlens {
namespace {

std::string asked_value(const Setup& setup, const Argument& argument) {
    const auto given = setup.arguments.find(argument.name);
    return given == setup.arguments.end() ? argument.value : given->second;
}

/// The size that a value such as "76x62:rgb:picture" begins with; empty for a file.
std::optional<Dim3> stated_size(std::string_view value) {
    try {
        return parse_dim3(split(value, ":").front(), "data");
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// The ":rgb" of such a value, if it has one.
std::string channels_of(std::string_view value) {
    for (const std::string_view word : split(value, ":")) {
        if (word == "grey" || word == "rgb" || word == "rgba" || word == "planar") return ":" + std::string(word);
    }
    return {};
}

}  // namespace

Setup with_source(const Setup& setup, const std::string& source) {
    return {.source = source, .engine = setup.engine, .device = setup.device, .sms = setup.sms, .check = setup.check};
}

bool is_source_file(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".cu" || extension == ".cuh" || extension == ".ptx" || extension == ".gridlens";
}

const Argument* data_argument(const Capture& capture) {
    const Argument* first = nullptr;
    for (const Argument& argument : capture.kernel.arguments) {
        const CapturedBuffer* buffer =
            argument.is_buffer && !argument.is_variable ? capture.find_buffer(argument.name) : nullptr;
        if (buffer && buffer->writes.written == 0) return &argument;
        if (buffer && !first) first = &argument;
    }
    return first;
}

Dim3 data_size(const Setup& setup, const Capture& capture) {
    const Argument& argument = *data_argument(capture);
    return stated_size(asked_value(setup, argument)).value_or(capture.buffer(argument.name).layout.extent);
}

Setup with_data_size(Setup setup, const Capture& capture, Dim3 size) {
    const Argument& argument = *data_argument(capture);
    const std::string old = asked_value(setup, argument);
    const std::string rest =
        stated_size(old) ? old.substr(split(old, ":").front().size()) : channels_of(old) + ":picture";
    setup.arguments[argument.name] = to_string(size, "x") + rest;
    return setup;
}

Setup with_data_file(Setup setup, const Capture& capture, const std::filesystem::path& path) {
    const Argument& argument = *data_argument(capture);
    setup.arguments[argument.name] = path.string() + channels_of(asked_value(setup, argument));
    return setup;
}

Setup with_several_waves(Setup setup, const Capture& capture) {
    constexpr double waves = 3.4;
    constexpr std::uint32_t small_chip = 8;
    const Launch& launch = capture.launch;
    const double per_sm = waves * std::max(capture.run_blocks_per_sm, 1U);
    double blocks = per_sm * capture.device.sms;
    if (capture.engine == EngineKind::emulator) {
        setup.sms =
            std::min(std::max(static_cast<std::uint32_t>(launch.blocks() / per_sm), small_chip), capture.device.sms);
        blocks = per_sm * *setup.sms;
    }
    if (launch.blocks() >= blocks) return setup;

    const bool fitted = !capture.kernel.fitted_to.empty() && data_argument(capture);
    const Dim3 from = fitted ? data_size(setup, capture) : launch.grid;
    const double growth = std::pow(blocks / launch.blocks(), 1.0 / from.rank());
    const auto grown = [&](std::uint32_t side, int axis, std::uint32_t block) {
        return axis < from.rank() ? static_cast<std::uint32_t>(std::lround(round_up(side, fitted ? block : 1) * growth))
                                  : side;
    };
    const Dim3 to{grown(from.x, 0, launch.block.x), grown(from.y, 1, launch.block.y), grown(from.z, 2, launch.block.z)};
    if (fitted) return with_data_size(std::move(setup), capture, to);
    setup.grid = to;
    setup.fit = false;
    return setup;
}

}  // namespace gridlens
