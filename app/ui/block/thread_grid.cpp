#include "ui/block/thread_grid.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

Legend draw_by_variable(const Pen& pen, const Stepper& stepper, const CellGrid& grid, Rect view,
                        const std::string& variable) {
    const std::uint32_t threads = stepper.trace()->job->launch.threads_per_block();
    std::vector<std::optional<analysis::Number>> numbers;
    std::optional<analysis::Number> low, high;
    for (std::uint32_t first = 0; first < threads; first += warp_size) {
        const analysis::VariableLanes lanes(*stepper.trace(), variable, first / warp_size, stepper.step());
        for (std::uint32_t lane = 0; lane < std::min(warp_size, threads - first); ++lane) {
            const auto& number = numbers.emplace_back(lanes.number(lane));
            if (!number || !std::isfinite(number->real())) continue;
            if (!low || number->real() < low->real()) low = number;
            if (!high || number->real() > high->real()) high = number;
        }
    }
    const double range = low ? high->real() - low->real() : 0;
    grid.for_each_visible(view, [&](std::uint32_t thread) {
        if (thread >= threads) return;
        const Rect cell = grid.rect_of(thread);
        if (!numbers[thread]) {
            pen.fill(cell, theme().field);
            return pen.path(std::array{cell.min, cell.max}, with_alpha(theme().muted, 0.4F));
        }
        const double share = range > 0 ? (numbers[thread]->real() - low->real()) / range : 0.5;
        const Colour colour = std::isfinite(share) ? ramp_colour(share) : collision_colour;
        pen.fill(cell, colour);
        if (cell.width() >= px(20)) draw_number(pen, cell, *numbers[thread], colour);
    });
    Legend legend{{Key::Kind::heading, variable}};
    if (low)
        legend.push_back({Key::Kind::ramp,
                          high->brief(),
                          {ramp_colour(0), ramp_colour(0.25F), ramp_colour(0.5F), ramp_colour(0.75F), ramp_colour(1)},
                          low->brief()});
    if (std::ranges::any_of(numbers, [](const auto& number) { return !number; }))
        legend.push_back({Key::Kind::falling_hatch, "not set", {theme().field}});
    return legend;
}

Legend draw_by_state(const Pen& pen, const Stepper& stepper, const CellGrid& grid, Rect view,
                     std::span<const analysis::WarpState> warps) {
    const analysis::BlockTrace& trace = *stepper.trace();
    const std::vector<LaneMask> writers = writers_in(trace, stepper.now());
    const analysis::TracedStep& step = trace.steps[stepper.step()];
    const bool by_line = stepper.unit() == StepUnit::line;
    const Colour waits = mix(theme().field, theme().warning, 0.3F);
    grid.for_each_visible(view, [&](std::uint32_t thread) {
        const std::uint32_t warp = thread / warp_size, bit = 1U << thread % warp_size;
        if (thread >= trace.job->launch.threads_per_block()) return;
        const bool active = by_line ? warp == step.warp && (step.active & bit) != 0 : (writers[warp] & bit) != 0;
        const Rect cell = grid.rect_of(thread);
        if (active || (warps[warp].live & bit) != 0)
            return pen.fill(cell, active ? theme().accent : (warps[warp].waiting & bit) != 0 ? waits : theme().field);
        pen.fill(cell.inset(cell.width() * 0.36F), theme().border);
    });
    return {{Key::Kind::heading, "Threads"},
            {Key::Kind::swatches, by_line ? "active" : "wrote", {theme().accent}},
            {Key::Kind::swatches, "waiting", {waits}}};
}

}  // namespace

CellGrid thread_grid(const Launch& launch) {
    const std::uint32_t threads = launch.threads_per_block(),
                        columns = launch.block.rank() > 1 ? launch.block.x : std::min(threads, warp_size);
    return {{}, columns, ceil_div(threads, columns)};
}

Legend draw_block_threads(const Pen& pen, const Context& context, const CellGrid& grid, Rect view,
                          std::span<const analysis::WarpState> warps, const std::string& variable) {
    const Stepper& stepper = context.workspace.stepper;
    const bool known = std::ranges::count(variable_names(*stepper.trace()), variable) > 0;
    const Legend legend =
        known ? draw_by_variable(pen, stepper, grid, view, variable) : draw_by_state(pen, stepper, grid, view, warps);
    pen.outline(grid.rect.inset(-1), theme().border);
    grid.draw_lines(pen, view);
    if (context.workspace.selection.thread) pen.ring(grid.rect_of(stepper.thread()), rgb(0xffffff));
    return legend;
}

std::string thread_tooltip(const Stepper& stepper, std::uint32_t thread) {
    constexpr int most_lines = 16;
    std::string lines = fmt::format("warp {}, lane {}", thread / warp_size, thread % warp_size);
    for (const std::string& name : variable_names(*stepper.trace())) {
        const std::string value = analysis::VariableLanes(*stepper.trace(), name, thread / warp_size, stepper.step())
                                      .words(thread % warp_size, 6);
        if (!value.empty() && std::ranges::count(lines, '\n') < most_lines)
            lines += fmt::format("\n{} = {}", name, value);
    }
    return lines;
}

}  // namespace gridlens::ui
