#include "setup/changes.hpp"

#include <algorithm>
#include <cmath>

#include "setup/examples.hpp"

namespace gridlens {
namespace {

/// What the set-up asks of the data's buffer; else what the capture had.
BufferValue asked_data(const Setup& setup, const Argument& argument) {
    const auto given = setup.arguments.find(argument.name);
    return (given == setup.arguments.end() ? Value(argument.value) : given->second)
        .buffer_if_any()
        .value_or(BufferValue{});
}

}  // namespace

Setup with_source(const Setup& setup, const Source& source) {
    return {.source = source, .engine = setup.engine, .device = setup.device, .sms = setup.sms, .check = setup.check};
}

Setup with_settings(const Setup& setup, const Capture* capture) {
    const Setup& defaults = setup.source.example()->defaults;
    Setup whole = with_defaults(setup);
    if (!capture) return whole;
    for (const Argument& argument : capture->kernel.arguments) {
        if (&argument == data_argument(*capture)) whole.arguments.emplace(argument.name, argument.value);
        if (const auto value = defaults.arguments.find(argument.name); value != defaults.arguments.end())
            whole.arguments.insert(*value);
    }
    return whole;
}

const Value* stated_value(const Setup& setup, const std::string& argument) {
    const Example* example = setup.source.example();
    for (const Setup* each : {&setup, example ? &example->defaults : nullptr}) {
        if (each && each->arguments.contains(argument)) return &each->arguments.at(argument);
    }
    return nullptr;
}

BufferValue buffer_value(const Setup& setup, const Argument& argument) {
    const Value* stated = stated_value(setup, argument.name);
    if (const auto readable = stated ? stated->buffer_if_any() : std::nullopt) return *readable;
    BufferValue ran = Value(argument.value).buffer();
    if (!stated && !setup.recorded && !setup.source.is<CaptureFile>()) ran.size = {};
    return ran;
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
    const BufferValue asked = asked_data(setup, argument);
    return asked.extent() && !asked.file() ? *asked.extent() : capture.buffer(argument.name).layout.extent;
}

Setup with_data_size(Setup setup, const Capture& capture, Dim3 size) {
    const Argument& argument = *data_argument(capture);
    BufferValue data = asked_data(setup, argument);
    if (data.file() || !data.extent())
        data = {.contents = Fill::picture, .channels = data.channels, .planar = data.planar};
    data.size = size;
    setup.arguments[argument.name] = data;
    return setup;
}

Setup with_data_file(Setup setup, const Capture& capture, const std::filesystem::path& path) {
    const Argument& argument = *data_argument(capture);
    const BufferValue old = asked_data(setup, argument);
    setup.arguments[argument.name] =
        BufferValue{.contents = DataFile{path.string()}, .channels = old.channels, .planar = old.planar};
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
