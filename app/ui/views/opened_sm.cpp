#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/views/chip.hpp"
#include "ui/widgets/pointer.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr Font label_font{Face::regular, 15};

struct Resident {
    BlockNumber block;
    Colour colour;  ///< By its place on the SM, so that no two residents have the same.
};

/// With no playhead: the middle of the selected block's life, or else of the SM's first.
float moment_of(const Context& context, const Run& run, SmId sm) {
    if (const std::optional<float> at = context.workspace.playback.at_ns) return *at;
    const Selection selection = context.selection_in(run);
    const std::vector<Track>& tracks = run.schedule->sms[sm.value];
    if (tracks.empty()) return 0;
    const BlockRecord record =
        run.capture()
            .blocks.all()[(selection.block && selection.sm == sm ? *selection.block : tracks[0][0].block).value];
    return (record.start_ns + record.end_ns) / 2;
}

class OpenedSm {
public:
    OpenedSm(Context& context, const Run& run, SmId sm, Rect rect)
        : run_(run),
          capture_(run.capture()),
          selection_(context.selection_in(run)),
          pointer_(pointer_on("opened SM", {run, rect, 0})),
          pen_(rect) {
        const float ns = moment_of(context, run, sm);
        const std::vector<Track>& tracks = run.schedule->sms[sm.value];
        for (std::uint32_t i = 0; i < tracks.size(); ++i) {
            if (const Bar* bar = bar_at(tracks[i], ns)) residents_.push_back({bar->block, distinct_colour(i)});
        }

        const float row = std::clamp(rect.height() / (4.2F + capture_.device.schedulers), px(13), px(40));
        const Rect title = rect.cut_top(std::clamp(row, px(20), px(26)));
        const Rect name = pen_.text({title.min.x, title.centre().y}, fmt::format("SM {}", sm.value), theme().text,
                                    bold_font, left_middle);
        pen_.text({name.max.x + px(8), title.centre().y},
                  fmt::format("{} resident at {}, {}", counted(residents_.size(), "block"), duration_text(ns),
                              placement_of(capture_.engine)),
                  theme().muted, small_font, left_middle);

        draw_blocks(labelled(rect.cut_top(row), "Blocks", "resident"));
        draw_slots(rect.cut_top(row * capture_.device.schedulers), ns);
        const Occupancy& occupancy = capture_.occupancy;
        draw_share(labelled(rect.cut_top(row), "Registers", "registers"), occupancy.registers_per_block,
                   capture_.device.registers_per_sm, 1, "");
        draw_share(labelled(rect.cut_top(row), "Shared", "shared memory"), occupancy.shared_bytes_per_block,
                   capture_.device.shared_bytes_per_sm, 1024, " KB");
        offer(context, pointer_, under_);
    }

private:
    /// Writes a row's label and returns the rest of the row.
    Rect labelled(Rect row, const std::string& label, std::string_view term) const {
        const Rect cell = row.cut_left(px(78));
        pen_.text({cell.min.x, cell.centre().y - px(1)}, label, theme().muted, label_font, left_middle);
        if (pointer_.over && cell.contains(*pointer_.over)) explain(term);
        row.cut_bottom(px(row.height() >= px(18) ? 3 : 2));
        return row;
    }

    static Rect part(Rect row, std::size_t index, std::size_t count) {
        const float width = row.width() / count;
        return {{row.min.x + index * width, row.min.y}, {row.min.x + (index + 1) * width - px(2), row.max.y}};
    }

    void draw_box(Rect box, Colour colour, const std::string& label, bool selected) const {
        pen_.fill(box, colour, 2);
        if (text_size(label, label_font).x < box.width() && box.height() >= px(12))
            pen_.text(box.centre(), label, ink_on(colour), label_font, centred);
        if (selected) pen_.outline(box, theme().text, 2, 2);
    }

    [[nodiscard]] bool pointed_at(Rect box) const { return pointer_.over && box.contains(*pointer_.over); }

    void draw_blocks(Rect row) {
        const std::size_t places = std::max<std::size_t>({capture_.run_blocks_per_sm, residents_.size(), 1});
        for (std::size_t i = 0; i < places; ++i) pen_.fill(part(row, i, places), theme().field, 2);
        for (std::size_t i = 0; i < residents_.size(); ++i) {
            const auto [block, colour] = residents_[i];
            const Dim3 grid = capture_.launch.grid;
            draw_box(part(row, i, places), colour, position_text(grid.position(block.value), grid),
                     selection_.block == block);
            if (pointed_at(part(row, i, places))) under_ = selection_of(run_.outcome.capture, block);
        }
    }

    /// Each warp sits in the slot that it recorded, and is labelled with its number in its block.
    void draw_slots(Rect area, float ns) {
        const Launch& launch = capture_.launch;
        const std::uint32_t schedulers = std::max(capture_.device.schedulers, 1U),
                            each = ceil_div(capture_.device.warps_per_sm, schedulers);
        std::vector<Rect> rows;
        for (std::uint32_t i = 0; i < schedulers; ++i) {
            rows.push_back(
                labelled(area.cut_top(area.height() / (schedulers - i)), fmt::format("Scheduler {}", i), "scheduler"));
            for (std::uint32_t slot = 0; slot < each; ++slot)
                pen_.fill(part(rows.back(), slot, each), theme().field, 2);
        }
        std::vector<ThreadRecord> threads(launch.threads_per_block());
        std::vector<WarpRecord> warps(launch.warps_per_block());
        for (const auto [block, colour] : residents_) {
            capture_.threads.read(block.value * threads.size(), threads);
            capture_.warps.read(block.value * warps.size(), warps);
            for (std::uint32_t warp = 0; warp < warps.size(); ++warp) {
                // A warp that has ended gives up its slot, though its block goes on.
                if (static_cast<float>(warps[warp].end_ns - capture_.counts.first_ns) <= ns) continue;
                const std::uint32_t slot = threads[warp * warp_size].warp_slot();
                const WarpNumber number{block.value * launch.warps_per_block() + warp};
                const Rect box = part(rows[slot % schedulers], slot / schedulers, each);
                draw_box(box, colour, fmt::to_string(warp), selection_.warp == number);
                landmark(fmt::format("warp slot {}", slot), box);
                if (pointed_at(box)) under_ = selection_of(run_.outcome.capture, number);
            }
        }
    }

    void draw_share(Rect row, std::uint32_t per_block, std::uint32_t whole, std::uint32_t unit,
                    std::string_view suffix) const {
        const Rect figures = row.cut_right(px(112));
        pen_.text({figures.max.x - px(2), figures.centre().y},
                  fmt::format("{} of {}{}", with_commas(ceil_div<std::uint64_t>(residents_.size() * per_block, unit)),
                              with_commas(whole / unit), suffix),
                  theme().text, label_font, right_middle);
        pen_.fill(row, theme().field, 2);
        const float width = row.width() * per_block / whole;
        for (const Resident& resident : residents_) {
            Rect share = row.cut_left(width);
            if (width > px(4)) share.cut_right(px(1));
            pen_.fill(share, resident.colour);
        }
    }

    const Run& run_;
    const Capture& capture_;
    Selection selection_, under_;
    Pointer pointer_;
    Pen pen_;
    std::vector<Resident> residents_;
};

}  // namespace

void draw_opened_sm(Context& context, const Run& run, SmId sm, Rect rect) {
    if (run.schedule) OpenedSm(context, run, sm, rect);
}

}  // namespace gridlens::ui
