#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/block/block_view.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

void draw_racer(Context& context, Rect row, const Finding& race, const Finding::Access& access) {
    Workspace& workspace = context.workspace;
    Stepper& stepper = workspace.stepper;
    const analysis::BlockTrace& trace = *stepper.trace();
    const Launch& launch = trace.job->launch;
    const std::optional<analysis::Spot> spot = spot_of(trace, race);
    const bool own_block = launch.grid.linear(access.block) == trace.block.value;
    const std::string words =
        fmt::format("{}{} {} {}", thread_label(trace, launch.block.linear(access.thread)),
                    own_block ? "" : " of block " + position_text(access.block, launch.grid),
                    access.writes ? "writes" : "reads", spot ? spot_words(trace, *spot) : race.buffer);
    const Pen pen(row);
    if (pointer_in(row)) pen.fill(row, with_alpha(theme().text, 0.06F));
    const float y = row.centre().y;
    pen.fill({{row.min.x + px(12), y - px(6)}, {row.min.x + px(24), y + px(6)}},
             access.writes ? writing_colour : reading_colour, 2);
    const Rect who = pen.text({row.min.x + px(32), y}, words, theme().text, small_bold_font, left_middle);
    const Rect number = pen.text({std::max(who.max.x + px(12), row.min.x + px(230)), y},
                                 line_words(access.line, access.header), theme().muted, small_font, left_middle);
    if (const std::string_view code = line_of(trace.job->kernel.source, access.line); !code.empty()) {
        constexpr Font font{Face::mono, 15};
        draw_code(pen, {number.max.x + px(10), y - px(font.size) / 2},
                  shortened(readable(code), font, row.max.x - number.max.x - px(16)), false, font,
                  language_of(trace.job->kernel.source_name));
    }
    landmark(words, row);
    if (!pointer_in(row) || !ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
    Finding from_here = race;
    if (access != race.accesses[0]) std::ranges::reverse(from_here.accesses);
    workspace.selection =
        selection_of(workspace.current()->outcome.capture, launch.thread_at(access.block, access.thread));
    stepper.aim({.finding = from_here});
}

}  // namespace

std::optional<std::pair<int, int>> barrier_gap(const analysis::BlockTrace& trace, const Finding& race) {
    const Finding::Access &own = race.accesses[0], &other = race.accesses[1];
    if (own.block != other.block || own.line == other.line) return std::nullopt;
    // In a loop, the later line can come first within the phase.
    const std::optional<std::size_t> step = step_of(trace, own, spot_of(trace, race));
    const analysis::Span phase = step ? span_of_phase(trace, phase_of(trace, *step)) : analysis::Span{};
    for (std::size_t at = phase.first; step && at <= phase.last; ++at) {
        if (trace.steps[at].line == own.line) return std::pair(own.line, other.line);
        if (trace.steps[at].line == other.line) return std::pair(other.line, own.line);
    }
    return std::pair(std::min(own.line, other.line), std::max(own.line, other.line));
}

void draw_race(Context& context, Rect& rect) {
    const Stepper& stepper = context.workspace.stepper;
    const Finding& race = *stepper.race;
    const auto gap = barrier_gap(*stepper.trace(), race);
    std::array accesses{race.accesses[0], race.accesses[1]};
    const auto rank = [&](const Finding::Access& each) {
        return std::pair(gap && each.line != gap->first,
                         stepper.trace()->job->launch.thread_at(each.block, each.thread));
    };
    std::ranges::sort(accesses, {}, rank);

    Rect card = rect.cut_top(px(82));
    card.cut_bottom(px(6));
    const Pen pen(card);
    pen.fill(card, mix(theme().panel, theme().error, 0.13F));
    draw_racer(context, card.cut_top(px(26)), race, accesses[0]);
    draw_racer(context, card.cut_bottom(px(26)), race, accesses[1]);
    const std::string words =
        gap ? fmt::format("No barrier between them: __syncthreads() belongs before {}", line_words(gap->second))
        : accesses[0].block != accesses[1].block ? "__syncthreads() cannot order two blocks"
                                                 : "Both are on one line, so no barrier can stand between them";
    const Rect taken = pen.text(card.centre(), words, theme().error, small_bold_font, centred);
    landmark(words, card);
    for (int dash = 0; px(12) * (dash + 2) < taken.min.x - card.min.x; ++dash) {
        for (const float x : {card.min.x + px(12) * (dash + 1), card.max.x - px(12) * (dash + 1) - px(6)})
            pen.line({x, card.centre().y}, {x + px(6), card.centre().y}, theme().error, 1.5F);
    }
}

}  // namespace gridlens::ui
