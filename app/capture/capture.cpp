#include "capture/capture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {

std::string_view name_of(EngineKind engine) { return engine == EngineKind::gpu ? "gpu" : "emulator"; }

std::string_view placement_of(EngineKind engine) { return engine == EngineKind::gpu ? "measured" : "modelled"; }

const CapturedBuffer* Capture::find_buffer(std::string_view name) const {
    const auto found = std::ranges::find(buffers, name, &CapturedBuffer::name);
    return found == buffers.end() ? nullptr : &*found;
}

const CapturedBuffer& Capture::buffer(std::string_view name) const {
    if (const CapturedBuffer* found = find_buffer(name)) return *found;
    // Like --arg, a name may be a position, where no struct's fields have shifted the list.
    const auto position = parse_number<std::size_t>(name);
    const bool flat = std::ranges::none_of(
        kernel.arguments, [](const Argument& each) { return each.name.find('.') != std::string::npos; });
    if (position && *position < kernel.arguments.size() && flat) {
        if (const CapturedBuffer* found = find_buffer(kernel.arguments[*position].name)) return *found;
    }
    if (buffers.empty()) throw Error(fmt::format("there is no buffer '{}': {} has none", name, kernel.name));
    throw Error(fmt::format("there is no buffer '{}': {} has {}", name, kernel.name,
                            fmt::join(std::views::transform(buffers, &CapturedBuffer::name), ", ")));
}

const CapturedBuffer* Capture::main_buffer() const {
    if (const CapturedBuffer* shown = find_buffer(kernel.shown)) return shown;
    if (buffers.empty()) return nullptr;
    return &*std::ranges::max_element(buffers, {}, [](const CapturedBuffer& each) { return each.writes.written; });
}

std::string_view duration_kind(const Capture& capture) {
    if (capture.engine == EngineKind::emulator) return "modelled";
    return capture.light_probes ? "measured with light probes" : "measured with probes";
}

void allow_for_timer(Capture& capture, std::uint32_t step_ns) {
    constexpr std::uint32_t shortest_block_ns = 250;
    capture.timer_step_ns = step_ns;
    capture.counts.duration_ns = std::max<std::uint64_t>(capture.counts.duration_ns, step_ns);
    if (step_ns <= shortest_block_ns) return;
    capture.remarks.push_back(
        fmt::format("This GPU's timer steps by {} ns, so its times are right only to within that. A block that ended "
                    "within the step in which it began is drawn as lasting all of it.",
                    with_commas(step_ns)));
}

}  // namespace gridlens
