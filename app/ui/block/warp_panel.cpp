#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/check.hpp"
#include "core/text.hpp"
#include "ui/block/board.hpp"
#include "ui/block/warp_pictures.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

using analysis::Stop;
using analysis::TracedAccess;

/// One warp at one line: its lanes, and the sectors or banks that they use.
class WarpPanel : public BlockView {
public:
    void update(Context& context) override {
        context.view.overlays.erase("warp");
        Stepper& stepper = context.workspace.stepper;
        const bool entered = !std::exchange(shown_, context.showing("Warp")) && shown_;
        if (entered && context.view.asked.empty() && stepper.unit() == StepUnit::phase) {
            // A phase's end shows every warp at the barrier, which says nothing of lanes.
            const std::size_t first = stepper.trace() ? stepper.now().first : 0;
            stepper.set_unit(StepUnit::line);
            if (stepper.trace()) stepper.go_to(first);
        }
        if (!shown_ || !stepper.trace()) return leave(context.view);
        const analysis::BlockTrace& trace = *stepper.trace();
        const auto accesses = trace.accesses_of(trace.steps[stepper.step()]);
        if (std::exchange(step_, &trace.steps[stepper.step()]) != &trace.steps[stepper.step()] ||
            access_ >= accesses.size())
            access_ = std::ranges::max_element(accesses, {}, &TracedAccess::conflicts) - accesses.begin();
        if (context.showing("Data") && !accesses.empty()) mark_picture(context.view, trace, accesses[access_]);
    }

private:
    void forget() override { board_.reset(); }
    [[nodiscard]] int lines_of_code() const override { return 3; }

    void draw_block(Context& context, Rect rect) override {
        Stepper& stepper = context.workspace.stepper;
        const analysis::BlockTrace& trace = *stepper.trace();
        const analysis::TracedStep& step = trace.steps[stepper.step()];
        const auto accesses = trace.accesses_of(step);
        const bool own_lane = context.workspace.selection.thread && stepper.thread() / warp_size == step.warp;
        const Moment moment{trace, step, access_ < accesses.size() ? &accesses[access_] : nullptr, warps(),
                            own_lane ? std::optional(stepper.thread() % warp_size) : std::nullopt};
        landmark(fmt::format("warp {} at line {}", step.warp, step.line), rect);

        Rect top = rect.cut_top(rect.height() < px(340) ? rect.height() : px(160));
        top = {top.min + ImVec2(px(12), 0), top.max - ImVec2(px(12), px(6))};
        const auto warp = draw_warps(top.cut_right(std::min(px(150), top.width() * 0.2F)), moment);
        top.cut_right(px(16));
        access_ = draw_accesses(top.cut_top(px(30)), moment);
        if (const auto lane = draw_lanes(top, moment)) select_thread(context, step.warp * warp_size + *lane);
        if (rect.height() > 0) {
            if (!board_) board_.emplace(stepper.trace());
            board_->draw(context, rect, warps());
        }
        if (!warp) return;
        stepper.set_unit(StepUnit::line);
        const auto next = find_stop(trace, stepper.step(), true, Stop::line, warp);
        stepper.go_to(next ? *next
                           : find_stop(trace, stepper.step(), false, Stop::line, warp).value_or(stepper.step()));
    }

    /// Gives the picture back as it was.
    void leave(ViewState& view) {
        if (own_buffer_ && view.buffer == followed_) view.buffer = *own_buffer_;
        own_buffer_.reset();
        followed_.clear();
    }

    /// Rings the elements that the lanes use, and turns the picture to their buffer.
    void mark_picture(ViewState& view, const analysis::BlockTrace& trace, const TracedAccess& access) {
        if (access.shared() || trace.job->allocations[access.allocation].internal) return;
        const Allocation& buffer = trace.job->allocations[access.allocation];
        Overlay& overlay = view.overlays["warp"] = {
            fmt::format("{} by warp {}", access.kind == Fault::Access::load ? "read" : "written",
                        trace.steps[access.step].warp),
            buffer.name, reading_colour};
        for_each_lane(access.active, [&](std::uint32_t lane) {
            overlay.elements.push_back(static_cast<std::int64_t>(buffer.layout.element_at(access.offsets[lane])));
        });
        if (std::exchange(ringed_, &access) == &access && own_buffer_) return;
        if (!own_buffer_) own_buffer_ = view.buffer;
        view.buffer = followed_ = buffer.name;
        view.slice = buffer.layout.extent.position(overlay.elements[0]).z;
    }

    void draw_tools(Context& context) override {
        constexpr std::array<std::pair<const char*, Stop>, 3> jumps{
            {{"Barrier", Stop::barrier}, {"Divergence", Stop::divergence}, {"Conflict", Stop::conflict}}};
        Stepper& stepper = context.workspace.stepper;
        const bool forward = !ImGui::GetIO().KeyShift;
        align_right(px(392));
        checkbox("This warp only", stepper.one_warp);
        align_right(px(262));
        for (const auto& [name, stop] : jumps) {
            const std::optional<std::size_t> step = stepper.next_stop(forward, stop);
            const Disabled none(!step);
            if (button(name, px(stop == Stop::divergence ? 98 : 78))) {
                stepper.set_unit(StepUnit::line);
                stepper.go_to(*step);
            }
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

        const auto accesses = moment.trace.accesses_of(moment.step);
        std::vector<std::string> names;
        float width = 0;
        for (const TracedAccess& each : accesses) {
            const std::string name = access_words(moment, each);
            const auto namesakes = std::ranges::count_if(
                names, [&](const std::string& other) { return other == name || other.starts_with(name + " ("); });
            names.push_back(namesakes > 0 ? fmt::format("{} ({})", name, namesakes + 1) : name);
            width += segment_width(names.back());
        }
        std::size_t chosen = access_ < names.size() ? access_ : 0;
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

    std::optional<Board> board_;
    const analysis::TracedStep* step_ = nullptr;
    std::size_t access_ = 0;  ///< Of that step's.
    const TracedAccess* ringed_ = nullptr;
    std::optional<std::string> own_buffer_;  ///< The user's choice, while the picture follows the accesses.
    std::string followed_;
    bool shown_ = false;
};

}  // namespace

std::unique_ptr<Panel> warp_panel() { return std::make_unique<WarpPanel>(); }

}  // namespace gridlens::ui
