#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/check.hpp"
#include "core/text.hpp"
#include "ui/shell/panel.hpp"
#include "ui/views/warp_pictures.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

using analysis::BlockTrace;
using analysis::Stop;
using analysis::TracedAccess;

/// One block, a line at a time: the selected one, or else the last that was.
class WarpPanel : public Panel {
public:
    void update(Context& context) override {
        const Run* run = context.workspace.current();
        const bool showing = context.showing("Warp");
        context.view.overlays.erase("warp");
        if (run && capture_.lock() != run->outcome.capture) {
            trace_.reset();
            line_ = 0;
        }
        if (run) capture_ = run->outcome.capture;
        if (!run || !showing) return leave(context.view);

        const Selection selection = context.selection_in(*run);
        block_ = selection.block.value_or(block_.value < run->capture().launch.blocks() ? block_ : BlockNumber{});
        const Traced traced = context.tracer.request(run->outcome, run->setup.seed, block_);
        why_not_ = traced.why_not;
        const bool fresh = std::exchange(trace_, traced.trace) != traced.trace;
        if (!trace_ || trace_->steps.empty()) return;
        if (fresh) places_.emplace(*trace_->job, run->outcome.shared_types);

        const bool picked = selection.warp && (selection.warp != seen_.warp || selection.thread != seen_.thread);
        const bool pointed = context.view.line > 0 && context.view.line != line_;
        // Another thread of the block is shown at the same access.
        if (fresh || picked || pointed) seek(selection, pointed || (!fresh && access()) ? context.view.line : 0);
        seen_ = selection;
        if (const int by = std::exchange(context.view.line_step, 0)) jump(by > 0, Stop::line);
        context.view.line = line_ = trace_->steps[step_].line;
        mark_picture(context.view);
    }

    void draw(Context& context, Rect rect) override {
        if (!why_not_.empty()) return placeholder(rect, why_not_);
        if (!trace_) return placeholder(rect, "Tracing the block…");
        if (trace_->steps.empty()) return placeholder(rect, "This block ran no line of the source.");
        draw_toolbar(context, rect);

        const Run& run = *context.workspace.current();
        const Launch& launch = trace_->job->launch;
        const analysis::TracedStep& step = trace_->steps[step_];
        const std::uint32_t first_thread = block_.value * launch.threads_per_block() + step.warp * warp_size;
        std::optional<std::uint32_t> lane;
        if (seen_.thread && launch.warp_of(*seen_.thread) == launch.warp_of({first_thread}))
            lane = seen_.thread->value - first_thread;
        const Moment moment{*trace_, step, access(), state_, *places_, run.outcome.shared_types, lane};

        rect = {rect.min + ImVec2(px(12), 0), rect.max - ImVec2(px(12), px(6))};
        const float width = rect.width();
        if (trace_->shared.bytes > 0) {
            draw_shared_memory(rect.cut_right(std::min(px(width > px(1200) ? 330 : 202), width * 0.3F)), moment,
                               std::exchange(moved_, false));
            rect.cut_right(px(14));
        }
        const auto warp = draw_warps(rect.cut_right(std::min(px(150), width * 0.2F)), moment);
        rect.cut_right(px(16));
        draw_line_in_source(rect, moment);
        const std::size_t chosen = draw_accesses(rect.cut_top(px(30)), moment);
        if (const auto clicked = draw_lanes(rect, moment))
            context.workspace.selection = seen_ =
                selection_of(run.outcome.capture, ThreadNumber{first_thread + *clicked});
        moved_ |= std::exchange(access_, chosen) != chosen;
        if (warp) {
            const auto next = find_stop(*trace_, step_, true, Stop::line, warp);
            go_to(next ? *next : find_stop(*trace_, step_, false, Stop::line, warp).value_or(step_));
        }
    }

private:
    /// Gives the picture back as it was.
    void leave(ViewState& view) {
        if (own_buffer_ && view.buffer == followed_) view.buffer = *own_buffer_;
        if (line_ != 0 && view.line == line_) view.line = 0;
        own_buffer_.reset();
        followed_.clear();
        line_ = 0;
    }

    [[nodiscard]] const TracedAccess* access() const {
        const auto accesses = trace_->accesses_of(trace_->steps[step_]);
        return accesses.empty() ? nullptr : &accesses[access_];
    }

    void go_to(std::size_t step) {
        step_ = step;
        state_ = state_after(*trace_, step);
        const auto accesses = trace_->accesses_of(trace_->steps[step]);
        access_ = std::ranges::max_element(accesses, {}, &TracedAccess::conflicts) - accesses.begin();
        moved_ = true;
    }

    void seek(const Selection& selection, int line) {
        const Launch& launch = trace_->job->launch;
        if (!selection.warp) return go_to(0);
        const analysis::LaneMask lanes =
            selection.thread ? 1U << (selection.thread->value % launch.threads_per_block() % warp_size) : UINT32_MAX;
        go_to(step_showing(*trace_, selection.warp->value % launch.warps_per_block(), lanes, line));
    }

    [[nodiscard]] std::optional<std::size_t> find(bool forward, Stop stop) const {
        return find_stop(*trace_, step_, forward, stop,
                         one_warp_ ? std::optional(trace_->steps[step_].warp) : std::nullopt);
    }

    void jump(bool forward, Stop stop) {
        if (const auto step = find(forward, stop)) go_to(*step);
    }

    /// Rings the elements that the lanes use, and turns the picture to their buffer.
    void mark_picture(ViewState& view) {
        const TracedAccess* shown = access();

        if (!shown || shown->shared() || trace_->job->allocations[shown->allocation].internal) return;
        const Allocation& buffer = trace_->job->allocations[shown->allocation];
        Overlay& overlay = view.overlays["warp"] = {
            fmt::format("{} by warp {}", shown->kind == Fault::Access::load ? "read" : "written",
                        trace_->steps[step_].warp),
            buffer.name, rgb(0xffd23f)};
        analysis::for_each_lane(shown->active, [&](std::uint32_t lane) {
            overlay.elements.push_back(static_cast<std::int64_t>(buffer.layout.element_at(shown->offsets[lane])));
        });
        if (std::exchange(ringed_, shown) == shown && own_buffer_) return;
        if (!own_buffer_) own_buffer_ = view.buffer;
        view.buffer = followed_ = buffer.name;
        view.slice = buffer.layout.extent.position(overlay.elements[0]).z;
    }

    void draw_toolbar(Context& context, Rect& rect) {
        const Toolbar toolbar(rect);
        const bool roomy = ImGui::GetContentRegionAvail().x > px(900);
        const Launch& launch = trace_->job->launch;
        std::uint32_t block = block_.value;
        if (drag_number("traced block", "block", block, px(104), 0)) {
            context.workspace.selection = selection_of(context.workspace.current()->outcome.capture,
                                                       BlockNumber{std::min(block, launch.blocks() - 1)});
        }
        for (const bool forward : {false, true}) {
            ImGui::SameLine(0, px(forward ? 0 : 8));
            const Disabled none(!find(forward, Stop::line));
            if (icon_button(forward ? "Next line" : "Previous line", forward ? Icon::forward : Icon::back))
                jump(forward, Stop::line);
        }
        ImGui::SameLine();
        const std::size_t last = trace_->steps.size() - 1;
        auto at = static_cast<float>(step_);
        if (slider("step", at, 0, std::max<float>(last, 1), ImGui::GetContentRegionAvail().x - px(roomy ? 560 : 400)))
            go_to(std::min<std::size_t>(std::lround(at), last));
        if (roomy) {
            ImGui::SameLine();
            caption(fmt::format("{} of {}{}", with_commas(step_ + 1), trace_->complete ? "" : "first ",
                                with_commas(last + 1)),
                    trace_->complete ? theme().muted : theme().warning);
            hint(trace_->complete ? "Steps of all the block's warps, in the order of their turns on the emulator"
                                  : "The block runs for longer than can be kept; these are its first steps");
        }
        draw_jumps();
    }

    void draw_jumps() {
        constexpr std::array<std::pair<const char*, Stop>, 3> jumps{
            {{"Barrier", Stop::barrier}, {"Divergence", Stop::divergence}, {"Conflict", Stop::conflict}}};
        const bool forward = !ImGui::GetIO().KeyShift;
        align_right(px(392));
        checkbox("This warp only", one_warp_);
        align_right(px(262));
        for (const auto& [name, stop] : jumps) {
            const Disabled none(!find(forward, stop));
            if (button(name, px(stop == Stop::divergence ? 98 : 78))) jump(forward, stop);
            hint(fmt::format("Go to the next {}; with Shift, the one before", lower_case(name)));
            if (stop != Stop::conflict) ImGui::SameLine(0, px(4));
        }
    }

    /// Names the warp and offers the step's accesses; returns the one to show.
    [[nodiscard]] std::size_t draw_accesses(Rect rect, const Moment& moment) const {
        const Region region("accesses", rect, {0, 3}, Region::fixed);
        ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(2));
        caption(fmt::format("Warp {}", moment.step.warp), theme().text, small_bold_font);
        ImGui::SameLine();
        caption(counted(std::popcount(moment.access ? moment.access->active : moment.step.active), "active lane"));
        explain("active lanes");

        const auto accesses = trace_->accesses_of(moment.step);
        std::vector<std::string> names;
        float width = 0;
        for (const TracedAccess& each : accesses) {
            const std::string name = access_words(moment, each);
            const auto namesakes = std::ranges::count_if(
                names, [&](const std::string& other) { return other == name || other.starts_with(name + " ("); });
            names.push_back(namesakes > 0 ? fmt::format("{} ({})", name, namesakes + 1) : name);
            width += std::round(text_size(names.back(), small_font).x) + px(18);
        }
        std::size_t chosen = access_;
        const bool side_by_side = width < rect.width() - px(180);
        if (!names.empty()) align_right(side_by_side ? width : px(170));
        if (side_by_side) {
            segments(std::vector<std::string_view>(names.begin(), names.end()), chosen);
        } else if (!names.empty() && begin_choices("access", names[chosen], px(170))) {
            for (std::size_t i = 0; i < names.size(); ++i) {
                if (choice(names[i], i == access_)) chosen = i;
            }
            ImGui::EndCombo();
        }
        ImGui::PopStyleVar();
        return chosen;
    }

    std::weak_ptr<const Capture> capture_;
    BlockNumber block_;
    std::shared_ptr<const BlockTrace> trace_;
    std::optional<analysis::Places> places_;
    std::string why_not_;

    std::size_t step_ = 0, access_ = 0;
    analysis::BlockState state_;  ///< After step_.
    bool one_warp_ = false, moved_ = false;

    // What this view last saw of, or did to, the others.
    Selection seen_;
    int line_ = 0;
    const TracedAccess* ringed_ = nullptr;
    std::optional<std::string> own_buffer_;  ///< The user's choice, while the picture follows the accesses.
    std::string followed_;
};

}  // namespace

std::unique_ptr<Panel> warp_panel() { return std::make_unique<WarpPanel>(); }

}  // namespace gridlens::ui
