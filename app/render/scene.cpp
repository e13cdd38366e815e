#include "render/scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "render/gui.hpp"

namespace gridlens::render {
namespace {

void add_elements(Pass& pass, const Scene& scene) {
    const CapturedBuffer& buffer = *scene.buffer;
    const Layout& layout = buffer.layout;
    const std::size_t scalar_bytes = size_of(layout.scalar);
    pass.defines["SCALAR"] = static_cast<int>(layout.scalar);
    pass.defines["IN_COLOUR"] = scene.in_colour();
    pass.arrays.push_back({"values", (scene.before ? buffer.before : buffer.after).storage(), scalar_bytes});
    if (scene.playhead_ns) pass.arrays.push_back({"earlier", buffer.before.storage(), scalar_bytes});
    pass.set("strides", layout.planar ? 1 : layout.channels, layout.planar ? layout.elements() : 1);
    const auto gain = [](ValueRange range) { return 1 / (range.high - range.low); };
    const ValueRange shown = scene.shown_range(scene.before), earlier = scene.shown_range(true);
    pass.set("ranges", shown.low, gain(shown), earlier.low, gain(earlier));
    pass.set("opacity", scene.opacity);
    pass.set_colour("unwritten", theme().unwritten);

    const auto optional_array = [&](const char* define, const char* name, const auto* array, std::size_t item_bytes) {
        pass.defines[define] = array != nullptr;
        if (array) pass.arrays.push_back({name, array->storage(), item_bytes});
    };
    const auto masked =
        std::ranges::find_if(scene.overlays, [](const Overlay& overlay) { return !overlay.mask.empty(); });
    const bool has_mask = masked != scene.overlays.end();
    optional_array("HAS_WRITERS", "writers", buffer.writes.written > 0 ? &buffer.writers : nullptr, sizeof(Writer));
    optional_array("HAS_READS", "reads", scene.colouring == Colouring::reads ? scene.reads() : nullptr, 4);
    optional_array("HAS_MASK", "mask", has_mask ? &masked->mask : nullptr, 1);
    if (has_mask) pass.set_colour("mark_colour", masked->colour);
    pass.set("most_reads", std::max(scene.most_reads, 1U));
}

}  // namespace

Colouring Scene::drawn_colouring() const {
    return !buffer && colouring >= Colouring::writes ? Colouring::block : colouring;
}

std::uint32_t Scene::last_thread() const {
    return std::max(capture.launch.threads_per_block(), compared ? compared->launch.threads_per_block() : 0) - 1;
}

std::uint32_t Scene::last_block() const {
    return std::max(capture.launch.blocks(), compared ? compared->launch.blocks() : 0) - 1;
}

std::uint64_t Scene::duration_ns() const {
    return std::max<std::uint64_t>({capture.counts.duration_ns, compared ? compared->counts.duration_ns : 0, 1});
}

const Array<std::uint32_t>* Scene::reads() const {
    if (!analysis || !buffer) return nullptr;
    const auto found = analysis->reads.find(buffer->name);
    return found == analysis->reads.end() || found->second.empty() ? nullptr : &found->second;
}

ValueRange Scene::shown_range(bool earlier) const {
    ValueRange range = earlier ? buffer->range_before : buffer->range_after;
    if (compared_buffer) {
        const ValueRange other = earlier ? compared_buffer->range_before : compared_buffer->range_after;
        range = {std::min(range.low, other.low), std::max(range.high, other.high)};
    }
    // A photograph in bytes keeps its own brightness; small counts and flags in bytes are stretched.
    if (buffer->layout.scalar == Scalar::u8 && (in_colour() || range.high >= 64)) return {0, 255};
    if (range.low == range.high) range = {std::min(range.low, 0.0), std::max(range.high, 0.0)};
    return range.low == range.high ? ValueRange{0, 1} : range;
}

std::uint32_t most_reads_of(const Scene& scene) { return scene.reads() ? std::ranges::max(scene.reads()->all()) : 0; }

std::optional<Overlay> fault_overlay(const Capture& capture, const CapturedBuffer& buffer) {
    Overlay overlay{"out of bounds", buffer.name};
    for (const Finding& fault : capture.faults) {
        // One fault stands for all on its line, so an overrun of an input also shows on an output of its shape.
        const CapturedBuffer* overrun = capture.find_buffer(fault.buffer);
        if (fault.kind != FindingKind::out_of_bounds || !fault.element || !overrun ||
            overrun->layout.extent != buffer.layout.extent)
            continue;
        overlay.label += fmt::format("{} {}[{}]", overlay.elements.empty() ? ":" : ",", overrun->name, *fault.element);
        overlay.elements.push_back(*fault.element);
    }
    return overlay.elements.empty() ? std::nullopt : std::optional(overlay);
}

float rising(double size, double from, double to) {
    return static_cast<float>(std::clamp((size - from) / (to - from), 0.0, 1.0));
}

Legibility legibility(const Scene& scene, Cell block, double zoom) {
    const Launch& launch = scene.capture.launch;
    const double block_px = zoom * std::min(block.x, block.y);
    const double warp_px = zoom * std::max(1.0, static_cast<double>(block.y) / launch.warps_per_block());
    switch (scene.drawn_colouring()) {
        case Colouring::block: return {1, block_px < 4 && launch.blocks() > 256};
        case Colouring::thread: return {rising(block_px, 0.9, block.y > 1 ? 4 : 1.5)};
        case Colouring::warp: return {rising(warp_px, 0.7, 1.5)};
        case Colouring::lane: return {rising(zoom, 0.7, 1.5)};
        case Colouring::sm:
            if (scene.buffer && block_px < px(8) && launch.blocks() > 1000 && scene.capture.counts.sms_used() > 8)
                return {.one_sm = true};
            return {0.3F + 0.7F * rising(block_px, 0.3, 1.2)};
        default: return {};
    }
}

Pass colour_pass(const Scene& scene, Legibility legibility) {
    const Capture& capture = scene.capture;
    Pass pass;
    pass.defines = {{"COLOURING", static_cast<int>(scene.drawn_colouring())},
                    {"BLOCKS_IN_ORDER", legibility.blocks_in_order},
                    {"ONE_SM", legibility.one_sm},
                    {"CLUSTERS", capture.launch.has_clusters()},
                    {"PLAYING", scene.playhead_ns.has_value()}};
    pass.arrays = {{"threads", capture.threads.storage(), sizeof(ThreadRecord)},
                   {"blocks", capture.blocks.storage(), sizeof(BlockRecord)}};
    pass.set("grid_dim", capture.launch.grid);
    pass.set("block_dim", capture.launch.block);
    if (capture.launch.has_clusters()) pass.set("cluster_dim", capture.launch.cluster);
    pass.set("contrast", legibility.contrast);
    pass.set("duration_ns", scene.duration_ns());
    pass.set("last_thread", std::max(scene.last_thread(), 1U));
    pass.set("last_block", std::max(scene.last_block(), 1U));
    if (legibility.one_sm) pass.set("lit_sm", scene.lit_sm().value);
    pass.set("playhead_ns", scene.playhead_ns.value_or(0));

    const Highlight lit = legibility.one_sm ? Highlight{} : scene.highlight;
    const auto number = [](const auto& id) { return id ? static_cast<double>(id->value) : -1; };
    pass.set("picked", number(lit.thread), lit.warp ? lit.warp->value % capture.launch.warps_per_block() : -1.0,
             number(lit.block), number(lit.sm));

    pass.set_colour("background", theme().canvas);
    pass.set_colour("ink", theme().text);
    pass.set_colour("neutral", theme().field);
    pass.set_colour("glow", running_colour);
    pass.set_colour("one_writer", one_writer_colour);
    pass.set_colour("several_writers", several_writers_colour);
    pass.set_colour("collision", collision_colour);
    if (scene.buffer) add_elements(pass, scene);
    return pass;
}

}  // namespace gridlens::render
