#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "query/overlap.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/time_axis.hpp"

namespace gridlens::ui {
namespace {

using Work = ProgramEvent::Kind;

struct WorkLook {
    Work kind;
    std::string_view key, mark;
    Colour colour;
};

constexpr auto work_looks = std::to_array<WorkLook>({{Work::launch, "kernel", "", rgb(0x6aa6f0)},
                                                     {Work::to_device, "to the device", "in", rgb(0x5fb8a5)},
                                                     {Work::to_host, "to the host", "out", rgb(0xf2b84b)},
                                                     {Work::on_device, "on the device", "", rgb(0xb694e8)},
                                                     {Work::synchronize, "the host waits", "", rgb(0x7d8794)}});

const WorkLook& look_of(Work kind) {
    const auto found = std::ranges::find(work_looks, kind, &WorkLook::kind);
    return found == work_looks.end() ? work_looks.back() : *found;
}

/// A program's copies and kernels over time, with a lane for each stream, and how the kernels share the SMs.
class StreamsPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const std::shared_ptr<const ProgramRecord> record = context.workspace.program.record;
        if (!record || record->spans.empty())
            return placeholder(rect, "Run a whole program, or open a new recording of one, to see its streams.");
        if (record_.lock() != record) {
            record_ = record;
            overlap_ = overlap_of(*record);
            from_ns_ = 0;
            shown_ns_ = whole_ns();
        }
        draw_summary(*record, rect);
        draw_key(rect.cut_bottom(px(28)));
        const Rect axis = rect.cut_bottom(px(24));
        const float lanes = static_cast<float>(record->lanes.size());
        const float lane = std::min((rect.height() - px(8)) / (lanes + 2), px(52));
        rect.min.y = std::floor(rect.max.y - lane * (lanes + 2));
        area_ = {rect.min + ImVec2(px(128), 0), rect.max - ImVec2(px(14), 0)};
        if (area_.width() < 1 || lane < 1) return;
        follow_pointer();
        draw_time_axis({{area_.min.x, axis.min.y}, {area_.max.x, axis.max.y}}, from_ns_, from_ns_ + shown_ns_);
        const auto row = [&](float index, float rows) {
            return Rect{{area_.min.x, area_.min.y + index * lane},
                        {area_.max.x, area_.min.y + (index + rows) * lane - std::min(px(4), lane / 5)}};
        };
        for (std::size_t i = 0; i <= record->lanes.size(); ++i) {
            const bool of_sms = i == record->lanes.size();
            const Rect strip = row(static_cast<float>(i), of_sms ? 2 : 1);
            const std::string name =
                of_sms ? fmt::format("{} in use", counted(record->device.sms, "SM")) : record->lanes[i];
            const Pen pen(rect);
            pen.fill(strip, theme().canvas, 3);
            if (lane >= px(14))
                pen.text({rect.min.x + px(10), strip.centre().y}, shortened(name, small_font, px(116)), theme().text,
                         small_font, left_middle);
            landmark("lane " + name, strip);
        }
        const StreamSpan* pointed = nullptr;
        for (const StreamSpan& span : record->spans) {
            if (draw_span(span, row(static_cast<float>(span.lane), 1))) pointed = &span;
        }
        draw_shares(*record, row(lanes, 2), pointed);
        if (pointed) point_at(context, *record, *pointed);
    }

private:
    [[nodiscard]] double whole_ns() const { return std::max(static_cast<double>(overlap_.end_ns), 1.0); }
    [[nodiscard]] float x_of(std::uint64_t time) const {
        const double share = (static_cast<double>(time) - from_ns_) / shown_ns_;
        return area_.min.x + static_cast<float>(std::clamp(share, -1.0, 2.0)) * area_.width();
    }

    void draw_summary(const ProgramRecord& record, Rect& rect) const {
        const std::string words = fmt::format(
            "Modelled: {} in all, for {} of copies and kernels; at most {} at once.", duration_text(whole_ns()),
            duration_text(static_cast<double>(overlap_.work_ns)), overlap_.most_at_once);
        const std::string how = fmt::format(
            "{} Host code counts as taking no time.{}",
            record.engine == EngineKind::gpu ? "Each kernel's own length was measured alone, with probes."
                                             : "So is each kernel's own length.",
            record.spans_dropped > 0 ? fmt::format(" The last {} are left out.", with_commas(record.spans_dropped))
                                     : "");
        const Rect head = rect.cut_top(px(52));
        const Pen pen(head);
        pen.text(head.min + ImVec2(px(10), px(8)), shortened(words, small_bold_font, head.width() - px(20)),
                 theme().text, small_bold_font);
        pen.text(head.min + ImVec2(px(10), px(28)), shortened(how, small_font, head.width() - px(20)), theme().muted);
        landmark("streams " + words, head);
    }

    static void draw_key(Rect strip) {
        const Pen pen(strip);
        ImVec2 at{strip.min.x + px(10), strip.centre().y};
        for (const WorkLook& look : work_looks) {
            pen.fill({at - ImVec2(0, px(6)), at + ImVec2(px(12), px(6))}, look.colour, 2);
            at.x = pen.text(at + ImVec2(px(17), 0), look.key, theme().muted, small_font, left_middle).max.x + px(14);
        }
    }

    void follow_pointer() {
        constexpr double closest_ns = 1000;
        ImGui::SetCursorScreenPos(area_.min);
        clicked_ =
            ImGui::InvisibleButton("streams", area_.size()) && ImGui::GetIO().MouseDragMaxDistanceSqr[0] < px(16);
        hovered_ = ImGui::IsItemHovered();
        const ImGuiIO& io = ImGui::GetIO();
        if (ImGui::IsItemActive()) from_ns_ -= io.MouseDelta.x / area_.width() * shown_ns_;
        if (hovered_ && io.MouseWheel != 0) {
            const double share = (io.MousePos.x - area_.min.x) / area_.width(), before = shown_ns_;
            shown_ns_ = std::min(std::max(shown_ns_ * std::pow(0.8, io.MouseWheel), closest_ns), whole_ns());
            from_ns_ += share * (before - shown_ns_);
        }
        from_ns_ = std::clamp(from_ns_, 0.0, whole_ns() - shown_ns_);
    }

    /// True if it is under the pointer.
    bool draw_span(const StreamSpan& span, Rect lane) const {
        const Rect bar{{x_of(span.start_ns), lane.min.y},
                       {std::max(x_of(span.end_ns) - 1, x_of(span.start_ns) + 1), lane.max.y}};
        if (bar.max.x < lane.min.x || bar.min.x > lane.max.x) return false;
        const WorkLook& look = look_of(span.kind);
        const Pen pen(lane);
        pen.fill(bar, look.colour, bar.width() > px(8) ? 3 : 0);
        const std::string_view words = look.mark.empty() ? span.name : look.mark;
        const Rect seen{{std::max(bar.min.x, lane.min.x), bar.min.y}, {std::min(bar.max.x, lane.max.x), bar.max.y}};
        if (text_size(words, small_font).x + px(4) < seen.width() && bar.height() > px(14))
            pen.text(seen.centre(), words, ink_on(look.colour), small_font, centred);
        if (span.launch > 0) landmark(fmt::format("span of launch {}", span.launch), bar);
        const bool pointed = hovered_ && pointer_in(bar);
        if (pointed) pen.outline(bar, theme().text, 2, 3);
        return pointed;
    }

    /// Kernels that run together stand on each other.
    void draw_shares(const ProgramRecord& record, Rect strip, const StreamSpan* pointed) const {
        std::map<std::uint64_t, std::uint32_t> taken{{0, 0}};  // Thousandths, from each time on.
        const Pen pen(strip);
        for (const StreamSpan& span : record.spans) {
            const Colour colour = mix(look_of(Work::launch).colour, theme().canvas,
                                      &span == pointed ? 0 : 0.15F + 0.2F * static_cast<float>(span.lane % 3));
            std::uint64_t from = span.start_ns;
            for (const StreamSpan::Share& share : span.shares) {
                for (const std::uint64_t edge : {from, share.until_ns})
                    taken.emplace(edge, std::prev(taken.upper_bound(edge))->second);
                for (auto part = taken.find(from); part->first < share.until_ns; ++part) {
                    const auto y_of = [&](std::uint32_t thousandths) {
                        return strip.max.y - strip.height() * static_cast<float>(thousandths) / 1000;
                    };
                    pen.fill({{x_of(part->first), y_of(part->second + share.thousandths)},
                              {x_of(std::next(part)->first), y_of(part->second)}},
                             colour);
                    part->second += share.thousandths;
                }
                from = share.until_ns;
            }
        }
    }

    void point_at(Context& context, const ProgramRecord& record, const StreamSpan& span) const {
        const auto kept = record.kept_launches();
        const auto launch = std::ranges::find(kept, span.launch, &RecordedLaunch::number);
        const auto text_of = [](std::uint64_t time) { return duration_text(static_cast<double>(time)); };
        std::string words =
            fmt::format("Modelled: {} from {} on", text_of(span.end_ns - span.start_ns), text_of(span.start_ns));
        if (span.start_ns > span.asked_ns)
            words += fmt::format(", {} after it was asked for", text_of(span.start_ns - span.asked_ns));
        tooltip(words + (launch == kept.end() ? "." : ".\nClick to open it."), span.name);
        if (clicked_ && launch != kept.end()) context.workspace.open_launch(*launch);
    }

    std::weak_ptr<const ProgramRecord> record_;
    Overlap overlap_;
    Rect area_;
    double from_ns_ = 0, shown_ns_ = 1;
    bool hovered_ = false, clicked_ = false;
};

}  // namespace

std::unique_ptr<Panel> streams_panel() { return std::make_unique<StreamsPanel>(); }

}  // namespace gridlens::ui
