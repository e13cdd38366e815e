#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "lesson/glossary.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/pointer.hpp"

namespace gridlens::ui {
namespace {

constexpr Font row_font{Face::regular, 14};

/// Each state has its own shape as well as its hue: a filled bar, a hollow one or a line.
void draw_state(const Pen& pen, Rect rect, WarpState state) {
    const float middle = std::round(rect.centre().y);
    switch (state) {
        case WarpState::issuing: return pen.fill(rect, theme().good, 1);
        case WarpState::eligible:
            pen.fill(rect, with_alpha(theme().warning, 0.2F), 1);
            return pen.outline(rect, theme().warning, 1, 1);
        default:
            pen.fill({{rect.min.x, middle - 1}, {rect.max.x, middle + px(1) - 1}}, with_alpha(theme().muted, 0.7F));
    }
}

void draw_key(Rect strip, const IssueModel& model) {
    constexpr std::array<std::pair<WarpState, std::string_view>, 3> states{
        {{WarpState::issuing, "issuing"}, {WarpState::eligible, "eligible"}, {WarpState::stalled, "stalled"}}};
    const Pen pen(strip);
    ImVec2 at{strip.min.x + px(12), strip.centre().y};
    for (const auto& [state, name] : states) {
        draw_state(pen, {at - ImVec2(0, px(6)), at + ImVec2(px(18), px(6))}, state);
        const Rect label = pen.text(at + ImVec2(px(24), 0), name, theme().text, small_font, left_middle);
        if (const Definition* term = find_term(name); term && pointer_in(label)) tooltip(term->meaning, term->name);
        at.x = label.max.x + px(14);
    }
    pen.text({strip.max.x - px(12), at.y},
             shortened(fmt::format("{} cycles across", model.cycles()), small_font, strip.max.x - px(12) - at.x),
             theme().muted, small_font, right_middle);
}

/// One scheduler's warps, a row for each and a column for each cycle.
class Chart {
public:
    Chart(const IssueModel& model, std::uint32_t scheduler, Rect rect)
        : model_(model), scheduler_(scheduler), plot_(rect) {
        for (std::uint32_t warp = scheduler; warp < model.warps(); warp += model.schedulers()) warps_.push_back(warp);
        title_ = plot_.cut_top(px(20));
        row_ = std::min(std::floor(plot_.height() / std::max<std::size_t>(warps_.size(), 1)), px(24));
        plot_ = plot_.cut_top(row_ * std::max<std::size_t>(warps_.size(), 1));
        labels_ = plot_.cut_left(px(plot_.width() > px(300) ? 52 : 20));
    }

    [[nodiscard]] std::optional<std::uint32_t> cycle_under_pointer() const {
        if (!pointer_in(plot_)) return std::nullopt;
        const float share = (ImGui::GetMousePos().x - plot_.min.x) / plot_.width();
        return std::min(static_cast<std::uint32_t>(share * model_.cycles()), model_.cycles() - 1);
    }

    /// With a cycle, that one is marked, and later ones fade if the launch is being played.
    void draw(std::optional<std::uint32_t> cycle, bool fade, bool with_share) const {
        const Pen pen({title_.min, plot_.max + ImVec2(px(2), px(2))});
        pen.fill(plot_, theme().canvas, 3);
        for (std::size_t row = 0; row < warps_.size(); ++row) draw_row(pen, warps_[row], plot_.min.y + row * row_);
        const Rect name = pen.text(title_.min, fmt::format("Scheduler {}", scheduler_), theme().text, small_bold_font);
        const std::string state = cycle        ? state_words(*cycle)
                                  : with_share ? fmt::format("busy {:.0f}% of the time", 100 * model_.busy(scheduler_))
                                               : "";
        pen.text({name.max.x + px(8), name.min.y}, shortened(state, small_font, title_.max.x - name.max.x - px(8)),
                 theme().muted);
        landmark(fmt::format("scheduler {}: {}", scheduler_, state), plot_);
        if (!cycle) return;
        if (fade) pen.fill({{x_of(*cycle + 1), plot_.min.y}, plot_.max}, with_alpha(theme().canvas, 0.8F));
        pen.outline({{x_of(*cycle) - 1, plot_.min.y}, {x_of(*cycle + 1) + 1, plot_.max.y}}, theme().text, 1.5F);
    }

private:
    [[nodiscard]] float x_of(std::uint32_t cycle) const {
        return plot_.min.x + plot_.width() * cycle / model_.cycles();
    }

    void draw_row(const Pen& pen, std::uint32_t warp, float top) const {
        if (row_ >= px(11)) {
            pen.text({labels_.max.x - px(5), top + row_ / 2},
                     (labels_.width() > px(40) ? "warp " : "") + fmt::to_string(warp), theme().muted, row_font,
                     right_middle);
        }
        // Issues are drawn one by one where there is room, so that they can be counted.
        const bool singly = x_of(1) - x_of(0) >= px(5);
        const float inset = row_ >= px(10) ? px(2) : 0;
        for (std::uint32_t first = 0, end = 1; first < model_.cycles(); first = end++) {
            const WarpState state = model_.state(warp, first);
            const bool single = singly && state == WarpState::issuing;
            while (!single && end < model_.cycles() && model_.state(warp, end) == state) ++end;
            const float left = x_of(first), right = std::max(x_of(end) - (singly ? 1 : 0), left + 1);
            draw_state(pen, {{left, top + inset}, {right, top + std::max(row_ - std::max(inset, 1.F), 1.F)}}, state);
        }
    }

    [[nodiscard]] std::string state_words(std::uint32_t cycle) const {
        const auto state = [&](std::uint32_t warp) { return model_.state(warp, cycle); };
        const auto issuing = std::ranges::find(warps_, WarpState::issuing, state);
        return fmt::format("{}; {} eligible, {} stalled",
                           issuing == warps_.end() ? "no issue" : fmt::format("warp {} issues", *issuing),
                           std::ranges::count(warps_, WarpState::eligible, state),
                           std::ranges::count(warps_, WarpState::stalled, state));
    }

    const IssueModel& model_;
    std::uint32_t scheduler_;
    std::vector<std::uint32_t> warps_;
    Rect plot_, title_, labels_;
    float row_;
};

/// The issue model for this launch's resident warps, cycle by cycle. The playhead's share of the launch is its cycle.
class SchedulersPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const CapturePtr& capture = context.workspace.current()->outcome.capture;
        if (capture_.lock() != capture || pattern_ != context.view.pattern) {
            capture_ = capture;
            pattern_ = context.view.pattern;
            model_.emplace(*capture, pattern_);
        }
        const IssueModel& model = *model_;
        std::optional<std::uint32_t> cycle;
        if (const std::optional<float> at = context.workspace.playback.at_ns)
            cycle = std::min(static_cast<std::uint32_t>(*at / context.workspace.duration_ns() * model.cycles()),
                             model.cycles() - 1);
        const bool played = cycle.has_value();

        draw_toolbar(context, rect, cycle);
        draw_key(rect.cut_bottom(px(26)), model);
        const Rect notice = rect.cut_top(px(26));
        const std::vector<Chart> charts = charts_in(rect.inset(px(2)));
        for (const Chart& chart : charts) cycle = cycle ? cycle : chart.cycle_under_pointer();
        for (const Chart& chart : charts) chart.draw(cycle, played, !context.classroom.asking());

        const Pen pen(notice);
        const Rect tag = pen.tag({notice.min.x + px(10), notice.centre().y}, "Model", left_middle, theme().accent);
        landmark("model", tag);
        const std::string words =
            fmt::format("{}{} on one SM, in a made-up loop", cycle ? fmt::format("Cycle {} · ", *cycle) : "",
                        counted(model.warps(), "resident warp"));
        pen.text({tag.max.x + px(8), notice.centre().y}, words, theme().text, small_font, left_middle);
    }

private:
    [[nodiscard]] std::vector<Chart> charts_in(Rect rect) const {
        const std::uint32_t count = std::min(model_->schedulers(), 8U), each = ceil_div(model_->warps(), count);
        const std::uint32_t columns = count > 1 && rect.height() / count < px(24) + each * px(13) ? 2 : 1;
        const ImVec2 size = rect.size() / ImVec2(columns, ceil_div(count, columns));
        std::vector<Chart> charts;
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t row = i / columns;
            const ImVec2 corner = rect.min + size * ImVec2(i % columns, row);
            charts.emplace_back(*model_, i, Rect{corner + ImVec2(px(8), 0), corner + size - ImVec2(px(8), px(4))});
        }
        return charts;
    }

    void draw_toolbar(Context& context, Rect& rect, std::optional<std::uint32_t> cycle) const {
        const Toolbar toolbar(rect);
        const auto field = [](const char* name, std::uint32_t& value, std::uint32_t most, std::string_view after) {
            drag_number(name, "", value, px(46));
            value = std::min(value, most);
            ImGui::SameLine(0, px(5));
            caption(after, theme().text);
            ImGui::SameLine();
        };
        field("work", context.view.pattern.work, IssuePattern::most_work, "instructions, then wait");
        field("latency", context.view.pattern.latency, IssuePattern::most_latency, "cycles");

        ImGui::Dummy({});

        const int by = std::exchange(context.view.cycle_step, 0);
        if (by == 0) return;
        const double duration = context.workspace.duration_ns(), cycles = model_->cycles();
        const double to = cycle ? std::max(static_cast<double>(*cycle) + by, 0.0) : by > 0 ? 0 : cycles - 1;
        context.workspace.playback.seek((to + 0.5) / cycles * duration, duration);
    }

    std::weak_ptr<const Capture> capture_;
    IssuePattern pattern_;
    std::optional<IssueModel> model_;
};

}  // namespace

std::unique_ptr<Panel> schedulers_panel() { return std::make_unique<SchedulersPanel>(); }

}  // namespace gridlens::ui
