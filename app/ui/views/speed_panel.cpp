#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/presets.hpp"
#include "core/source_line.hpp"
#include "core/text.hpp"
#include "run/revival.hpp"
#include "ui/shell/panel.hpp"
#include "ui/views/roofline.hpp"
#include "ui/views/time_bar.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

struct Amount {
    std::string_view name;
    double value;
    std::string words;
    std::string_view meaning;
    bool lit = false;
};

/// A title, and under it bars on one scale, as tall as the room allows.
void draw_amounts(Rect rect, std::string_view title, const std::vector<Amount>& amounts) {
    const Pen pen(rect);
    pen.text(rect.cut_top(px(23)).min, shortened(title, small_bold_font, rect.width()), theme().muted, small_bold_font);
    const double most = std::max(std::ranges::max(amounts, {}, &Amount::value).value, 1.0);
    const float height = std::min(std::floor(rect.height() / static_cast<float>(amounts.size())), px(28));
    for (const Amount& amount : amounts) {
        Rect row = rect.cut_top(height);
        landmark(fmt::format("amount {}", amount.name), row);
        if (pointer_in(row)) tooltip(amount.meaning, amount.name);
        const Font font = amount.lit ? small_bold_font : small_font;
        const Rect label = row.cut_left(px(104));
        pen.text({label.max.x - px(8), label.centre().y}, amount.name, theme().text, font, right_middle);
        row.cut_right(px(66));
        Rect bar = row.inset(std::max(std::round(height * 0.18F), px(2)));
        bar.min.x = row.min.x;
        bar = amount.value == 0 ? bar.cut_left(0)
                                : draw_bar(pen, bar, amount.value / most, TimeKind::modelled,
                                           amount.lit ? theme().warning : theme().accent);
        pen.text({bar.max.x + px(6), row.centre().y}, amount.words, amount.value == 0 ? theme().muted : theme().text,
                 font, left_middle);
    }
}

std::vector<Amount> bytes_of(const Cost& cost) {
    const auto amount = [](std::string_view name, std::uint64_t bytes, std::string_view meaning) {
        return Amount{name, static_cast<double>(bytes), bytes == 0 ? "none" : bytes_text(bytes), meaning};
    };
    return {
        amount("asked for", cost.asked_bytes, "The bytes of all threads' loads, stores and atomics in global memory."),
        amount("through L1", cost.l1_bytes,
               "The whole sectors that each warp's accesses touch. Lanes far apart make it more than was asked for, "
               "and lanes that share an element less."),
        amount("through L2", cost.l2_bytes, "What a block's loads did not find in L1, and all stores and atomics."),
        amount("DRAM", cost.dram_bytes, "What L2 had to fetch, starting empty, and what it must write back."),
        amount("shared", cost.shared_bytes, "The bytes of all threads' accesses to shared memory.")};
}

std::vector<Amount> limits_of(const Cost& cost) {
    constexpr std::array<std::string_view, bound_names.size()> meanings{
        "Moving its bytes to and from the GPU's memory.",
        "The busier of L1, which makes one pass a cycle on each SM, and L2.",
        "One pass over the banks each cycle, on each SM. Shuffles take a pass too.",
        "Atomics on the same few words, one after another.",
        "The busiest of the SMs' schedulers and pipes.",
        "A warp's waits for one result after another, in each wave of blocks.",
        "Starting the launch, and handing out its blocks."};
    std::vector<Amount> amounts;
    for (std::size_t i = 0; i < bound_names.size(); ++i) {
        const double ns = cost.alone_ns[i];
        const auto bound = static_cast<Bound>(i);
        amounts.push_back(
            {title_of(bound), ns, ns == 0 ? "none" : duration_text(ns), meanings[i], bound == cost.bound});
    }
    return amounts;
}

void draw_times(Rect rect, const Run& run, const Cost* cost) {
    const Pen pen(rect);
    float x = rect.min.x;
    const auto time = [&](double ns, std::string_view words, TimeKind kind) {
        x = pen.text({x, rect.centre().y}, duration_text(ns), colour_of(kind), title_font, left_middle).max.x + px(7);
        const Rect taken = pen.text({x, rect.centre().y + px(2)}, words, colour_of(kind), small_font, left_middle);
        landmark(fmt::format("time {}", words), taken);
        x = taken.max.x + px(22);
    };
    const Capture& capture = run.capture();
    if (run.analysis && run.analysis->plain_ns) {
        time(*run.analysis->plain_ns, "measured without probes", TimeKind::measured);
    } else if (capture.engine == EngineKind::gpu) {
        time(capture.counts.duration_ns, duration_kind(capture), TimeKind::measured);
    }
    if (cost) time(cost->modelled_ns, "modelled", TimeKind::modelled);
}

/// The dearest lines with their code; a click shows one in the editor.
void draw_costly_lines(Context& context, Rect& rect, const Cost& cost, const Capture& capture, std::size_t most) {
    const std::vector<std::string_view> source = split(capture.kernel.source, "\n");
    for (const CostlyLine& each : cost.lines | std::views::take(most)) {
        Rect row = rect.cut_top(px(21));
        const int number = number_in_file(each.line);
        const Pen pen(row);
        landmark(fmt::format("costly line {}", number), row);
        if (pointer_in(row)) {
            pen.fill(row, with_alpha(theme().text, 0.06F));
            if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) context.view.line = each.line;
        }
        const float y = row.centre().y;
        pen.text({row.cut_left(px(40)).max.x, y}, fmt::format("{:.0f}%", 100 * each.share), theme().warning,
                 small_bold_font, right_middle);
        pen.text({row.cut_left(px(66)).min.x + px(8), y}, fmt::format("line {}", number), theme().muted, small_font,
                 left_middle);
        const std::string_view code = !each.header.empty() ? each.header
                                      : number > 0 && std::cmp_less_equal(number, source.size())
                                          ? trim(source[number - 1])
                                          : "";
        pen.text({row.min.x, y}, shortened(code, code_font, row.width()), theme().text, code_font, left_middle);
    }
}

std::string why_no_cost(const Workspace& workspace, const Run& run) {
    if (!has_code(run.capture())) return "This handout holds no cost, and no code to count it by.";
    if (run.capture().timed_out()) return "A launch that did not finish has no cost.";
    if (workspace.activity() || !run.analysis) return "Counting on the CPU…";
    return run.analysis->remarks.empty() ? "The cost was not counted." : run.analysis->remarks.back();
}

/// The launch's time, what bounds it, and its traffic.
class SpeedPanel : public Panel {
public:
    void update(Context& context) override {
        if (context.showing("Speed")) context.workspace.want_speed();
    }

    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        const Capture& capture = run.capture();
        const Cost* cost = cost_of(capture, run.analysis.get());
        rect.cut_left(px(14));
        rect.cut_right(px(14));
        draw_times(rect.cut_top(px(40)), run, cost);
        if (!cost) return placeholder(rect, why_no_cost(context.workspace, run));

        const auto say = [&](Rect (Rect::*cut)(float), const std::string& words, Colour colour, Font font) {
            const Rect room = (rect.*cut)(paragraph_size(words, font, rect.width()).y + px(6));
            Pen(room).paragraph(room.min, words, colour, font, room.width());
            landmark(words, room);
        };
        say(&Rect::cut_bottom, model_standing(capture.device), theme().muted, small_font);
        say(&Rect::cut_top, bound_words(*cost, capture), theme().text, body_font);
        constexpr float least_for_bars = 290;
        draw_costly_lines(
            context, rect, *cost, capture,
            static_cast<std::size_t>(std::clamp((rect.height() - px(least_for_bars)) / px(21), 1.F, 3.F)));
        rect.cut_top(px(10));

        Rect left = rect.cut_left(std::round(rect.width() * 0.5F));
        if (rect.height() >= px(least_for_bars - 50))
            draw_amounts(left.cut_bottom(std::round(left.height() * 0.57F)), "Time for each limit alone, modelled",
                         limits_of(*cost));
        draw_amounts(left, "Bytes, counted and modelled", bytes_of(*cost));
        rect.cut_left(px(10));
        const Roofline roof(*cost, capture.device);
        const bool has_intensity = cost->flops > 0 && cost->dram_bytes > 0;
        const Rect head = rect.cut_top(px(has_intensity ? 44 : 23));
        Pen(head).text(head.min, has_intensity ? "Roofline, in TFLOP/s" : "Roofline", theme().muted, small_bold_font);
        if (has_intensity) {
            Pen(head).text(head.min + ImVec2(0, px(20)),
                           shortened(fmt::format("{} FLOP a byte of DRAM; {} a byte asked for",
                                                 ratio_text(roof.intensity), ratio_text(roof.asked_intensity)),
                                     small_font, head.width()),
                           theme().text);
        }
        draw_roofline(rect, *cost, capture.device, run.analysis ? run.analysis->plain_ns : std::nullopt);
    }
};

}  // namespace

std::unique_ptr<Panel> speed_panel() { return std::make_unique<SpeedPanel>(); }

}  // namespace gridlens::ui
