#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/check.hpp"
#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ui/block/warp_pictures.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

using analysis::TracedAccess;

constexpr Font tiny_font{Face::regular, 13};

bool has(LaneMask lanes, std::uint32_t lane) { return (lanes >> lane & 1) != 0; }

Rect column_of(Rect row, std::uint32_t index, std::uint32_t count = warp_size) {
    const float each = row.width() / count;
    return {{row.min.x + index * each, row.min.y}, {row.min.x + (index + 1) * each - px(2), row.max.y}};
}

/// Where each active lane's line ends.
using Landings = std::array<ImVec2, warp_size>;

Landings draw_sectors(const Pen& pen, Rect row, const TracedAccess& access, Colour colour) {
    std::set<std::uint32_t> sectors;
    for_each_lane(access.active, [&](std::uint32_t lane) { sectors.insert(access.offsets[lane] / sector_bytes); });
    const auto box_of = [&](std::uint32_t sector) {
        Rect box = column_of(row, std::distance(sectors.begin(), sectors.find(sector)),
                             std::max<std::size_t>(sectors.size(), 4));
        if (sectors.size() <= 8) box = {box.min + ImVec2(px(3), 0), box.max - ImVec2(px(3), 0)};
        return box;
    };
    for (const std::uint32_t sector : sectors) pen.fill(box_of(sector), theme().field, 2);
    Landings landings;
    for_each_lane(access.active, [&](std::uint32_t lane) {
        const Rect box = box_of(access.offsets[lane] / sector_bytes);
        const float byte = box.width() / sector_bytes, left = box.min.x + access.offsets[lane] % sector_bytes * byte;
        const float width = access.size * byte;
        pen.fill({{left, box.min.y}, {left + std::max(width - (width > px(5) ? 1 : 0), px(2)), box.max.y}},
                 mix(theme().field, colour, 0.75F));
        landings[lane] = {left + width / 2, box.min.y};
    });
    for (const std::uint32_t sector : sectors) {
        const Rect box = box_of(sector);
        pen.outline(box.inset(sectors.size() <= 8 ? -px(1) : 0), theme().muted, 1, 2);
        if (pointer_in(box))
            tooltip(fmt::format("Bytes {} to {} of the buffer. The coloured ones are wanted; all 32 are moved.",
                                sector * sector_bytes, (sector + 1) * sector_bytes - 1),
                    fmt::format("Sector {}", sector));
    }
    return landings;
}

Landings draw_banks(const Pen& pen, Rect row, const TracedAccess& access, Colour colour) {
    std::array<std::set<std::uint32_t>, banks> words;
    Landings landings;
    for_each_lane(access.active, [&](std::uint32_t lane) {
        const std::uint32_t first = access.offsets[lane] / bank_bytes;
        for (std::uint32_t word = first; word < first + ceil_div(access.size, bank_bytes); ++word)
            words[word % banks].insert(word);
        landings[lane] = {column_of(row, first % banks).centre().x, row.min.y};
    });
    for (std::uint32_t bank = 0; bank < banks; ++bank) {
        const Rect box = column_of(row, bank);
        const std::size_t wanted = words[bank].size();
        const Colour fill = wanted == 0 ? theme().field : wanted > access.cost.fewest ? colour : theme().accent;
        pen.fill(box, fill, 2);
        if (wanted > 0) pen.text(box.centre(), fmt::to_string(wanted), ink_on(fill), tiny_font, centred);
        if (pointer_in(box))
            tooltip(fmt::format("The warp wants {} of it.", counted(wanted, "word")), fmt::format("Bank {}", bank));
    }
    return landings;
}

std::string lane_words(const Moment& moment, std::uint32_t lane) {
    const analysis::WarpState& warp = moment.warps[moment.step.warp];
    if (!has(warp.existing, lane)) return "The block has no thread for this lane.";
    const Launch& launch = moment.trace.job->launch;
    const std::string thread = thread_words(
        launch, {moment.trace.block.value * launch.threads_per_block() + moment.step.warp * warp_size + lane}, true);
    const TracedAccess* access = moment.access;
    if (!access || !has(access->active, lane)) {
        return thread + (has(moment.step.active, lane) ? " runs this line."
                         : !has(warp.live, lane)       ? " has finished."
                         : has(warp.waiting, lane)     ? " waits at a barrier."
                                                       : " waits while others run this line.");
    }
    const std::optional<analysis::Spot> spot = moment.trace.spot_of(*access, lane);
    if (!spot) return fmt::format("{} {}.", thread, access_words(moment, *access));
    const Scalar scalar = moment.trace.arrays[spot->array].layout.scalar;
    const bool plain = size_of(scalar) == access->size && access->kind != Fault::Access::atomic;
    return fmt::format("{} {} {}{}.", thread, split(access_words(moment, *access), " ")[0],
                       spot_words(moment.trace, *spot),
                       plain ? ": " + scalar_text(scalar, moment.trace.value(*access, lane).data()) : "");
}

void draw_lane(const Pen& pen, Rect box, const Moment& moment, std::uint32_t lane) {
    const analysis::WarpState& warp = moment.warps[moment.step.warp];
    if (!has(warp.existing, lane)) return pen.circle(box.centre(), 3, theme().muted, 1);
    const bool active = has(moment.access ? moment.access->active : moment.step.active, lane);
    const bool parted = !moment.access && has(moment.step.parted, lane);
    const Colour fill = !active ? theme().field : parted ? theme().warning : theme().accent;
    pen.fill(box, fill, parted ? 8 : 2);
    if (!active) pen.hatch(box, with_alpha(theme().muted, 0.3F), true);
    if (box.width() >= px(13) || lane % 4 == 0)
        pen.text(box.centre(), fmt::to_string(lane), active ? ink_on(fill) : theme().muted, tiny_font, centred);
    if (lane == moment.selected_lane) pen.outline(box.inset(-px(1)), theme().text, 2, 2);
}

/// What the step amounts to, and whether that is wasteful.
std::pair<std::string, bool> summary_of(const Moment& moment) {
    const analysis::TracedStep& step = moment.step;
    if (const TracedAccess* access = moment.access) {
        const auto [cost, fewest] = access->cost;
        const std::string paid =
            access->shared() ? fmt::format("{} over the banks", cost == 1 ? "1 pass" : fmt::format("{} passes", cost))
                             : counted(cost, "sector") + " of 32 bytes";
        return {paid + (cost > fewest ? fmt::format(", where {} would do", fewest) : ", the fewest possible"),
                access->conflicts()};
    }
    if (step.arrived != 0) return {"The warp reaches a barrier, and waits there for the rest of the block", false};
    if (step.parted != 0)
        return {fmt::format("The warp diverges: {} one way, {} (rounded) the other",
                            counted(std::popcount(step.active & ~step.parted), "lane"), std::popcount(step.parted)),
                true};
    if (step.exited != 0)
        return {fmt::format("The kernel ends for {}", counted(std::popcount(step.exited), "lane")), false};
    return {"No access to global or shared memory", false};
}

}  // namespace

std::string access_words(const Moment& moment, const TracedAccess& access) {
    const std::optional<analysis::Spot> spot = moment.trace.spot_of(access, std::countr_zero(access.active));
    return fmt::format("{} {}",
                       access.kind == Fault::Access::load    ? "reads"
                       : access.kind == Fault::Access::store ? "writes"
                                                             : "updates",
                       spot              ? moment.trace.arrays[spot->array].name
                       : access.shared() ? "shared memory"
                                         : "a table");
}

std::optional<std::uint32_t> draw_lanes(Rect rect, const Moment& moment) {
    const Pen pen(rect.inset(-px(3)));
    const auto [summary, poor] = summary_of(moment);
    const Rect lanes = rect.cut_top(px(20));
    rect.max.y = std::min(rect.max.y, rect.min.y + (moment.access ? px(150) : px(26)));
    const Rect foot = rect.cut_bottom(px(20));
    pen.text({foot.min.x, foot.max.y}, shortened(summary, small_font, foot.width()),
             poor ? theme().warning : theme().muted, small_font, {0, 1});
    landmark(summary, foot);

    std::optional<std::uint32_t> hovered;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
        const Rect box = column_of(lanes, lane);
        draw_lane(pen, box, moment, lane);
        landmark(fmt::format("lane {}", lane), box);
        if (pointer_in(box.inset(-px(1)))) hovered = lane;
    }
    if (const TracedAccess* access = moment.access) {
        const Colour colour = poor ? theme().warning : theme().accent;
        const Landings landings =
            (access->shared() ? draw_banks : draw_sectors)(pen, rect.cut_bottom(px(18)), *access, colour);
        for_each_lane(access->active, [&](std::uint32_t lane) {
            const bool lit = lane == (hovered ? hovered : moment.selected_lane);
            pen.line({column_of(lanes, lane).centre().x, lanes.max.y}, landings[lane],
                     lit ? theme().text : with_alpha(colour, 0.55F), lit ? 2 : 1);
        });
    }
    if (!hovered) return std::nullopt;
    tooltip(lane_words(moment, *hovered), fmt::format("Lane {}", *hovered));
    const bool exists = has(moment.warps[moment.step.warp].existing, *hovered);
    return exists && ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? hovered : std::nullopt;
}

}  // namespace gridlens::ui
