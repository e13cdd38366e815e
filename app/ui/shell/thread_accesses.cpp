#include "ui/shell/thread_accesses.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/trace/replay.hpp"
#include "core/text.hpp"
#include "run/revival.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

constexpr std::size_t most_ringed = 4000;

Colour input_colour(std::size_t index) {
    constexpr std::array colours{rgb(0xffd23f), rgb(0x3fe0ff), rgb(0xff8ae2), rgb(0x9dff6b)};
    return colours[index % colours.size()];
}

/// The whole buffer as a small plate with the elements lit; a volume's slices lie on top of each other.
void draw_map(Dim3 extent, std::span<const std::int64_t> elements, Colour colour) {
    const float room = ImGui::GetContentRegionAvail().x;
    const float scale = std::min(room / extent.x, px(48) / extent.y);
    const ImVec2 size = extent.rank() == 1
                            ? ImVec2(room, px(10))
                            : ImVec2(std::max(extent.x * scale, px(8)), std::max(extent.y * scale, px(8)));
    const Rect plate = reserve(size);
    const Pen pen(plate.inset(-px(2)));
    pen.fill(plate, rgb(0x394152), 2);
    const float least = px(elements.size() > 16 ? 2 : 4);
    const ImVec2 cell = size / ImVec2(extent.x, extent.y), dot{std::max(cell.x, least), std::max(cell.y, least)};
    for (const std::int64_t element : elements) {
        const Index3 at = extent.position(element);
        const ImVec2 centre = plate.min + ImVec2(at.x + 0.5F, at.y + 0.5F) * cell;
        pen.fill({centre - dot / 2, centre + dot / 2}, colour);
    }
}

template <typename T>
std::span<const T> at_most(const std::vector<T>& items, std::size_t most) {
    return std::span(items).first(std::min(items.size(), most));
}

}  // namespace

std::string elements_text(std::span<const std::int64_t> elements) {
    const std::size_t listed = std::min<std::size_t>(elements.size(), 6), more = elements.size() - listed;
    if (listed == 0) return "";
    return fmt::format("[{}]{}", fmt::join(elements.first(listed), "] ["),
                       more > 0 ? fmt::format(" and {} more", with_commas(more)) : "");
}

void ThreadAccesses::update(Context& context) {
    std::erase_if(context.view.overlays, [](const auto& entry) { return entry.first.starts_with("read "); });
    const Run* run = context.workspace.current();
    const Selection selection =
        run && has_code(run->capture()) && context.place() != Place::block ? context.selection_in(*run) : Selection{};
    if (capture_.lock() != selection.capture || thread_ != selection.thread) *this = {};
    capture_ = selection.capture;
    thread_ = selection.thread;
    if (!thread_) return;

    if (!known_) {
        const Traced traced = context.workspace.stepper.tracer.request(run->outcome, run->setup.seed, *selection.block);
        if (!traced.trace) return;
        known_ = true;
        complete_ = traced.trace->complete;
        const Job& job = *traced.trace->job;
        for (auto& touched : analysis::touched_by(*traced.trace, thread_->value % job.launch.threads_per_block())) {
            const Allocation& buffer = job.allocations[touched.allocation];
            if (!touched.wrote) inputs_.push_back({buffer.name, buffer.layout.extent, std::move(touched.elements)});
        }
    }

    // An input of the picture's own shape is marked on the picture, whichever buffer that shows.
    if (context.view.overlays.contains("warp")) return;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
        const Input& input = inputs_[i];
        const CapturedBuffer* shown =
            context.view.all_buffers ? run->capture().find_buffer(input.buffer) : context.shown_buffer(run->capture());
        if (!shown || shown->layout.extent != input.extent) continue;
        const auto ringed = at_most(input.elements, most_ringed);
        context.view.overlays["read " + input.buffer] = {
            "read from " + input.buffer, shown->name, input_colour(i), {ringed.begin(), ringed.end()}};
    }
}

void ThreadAccesses::draw_reads(Context& context, const Selection& shown) const {
    if (inputs_.empty() || shown.thread != thread_ || shown.capture != capture_.lock()) return;
    ImGui::TableNextColumn();
    heading(complete_ ? "The thread read" : "The thread read at first");
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
        const Input& input = inputs_[i];
        if (link("show " + input.buffer, input.buffer)) {
            context.view.buffer = input.buffer;
            context.show("Data");
        }
        hint("Show this buffer");
        ImGui::SameLine(std::max(px(90), ImGui::GetItemRectSize().x + px(20)));
        ImGui::BeginGroup();
        const std::string listed = elements_text(input.elements);
        wrapped(listed);
        landmark(fmt::format("read {}: {}", input.buffer, listed));
        draw_map(input.extent, at_most(input.elements, most_ringed), input_colour(i));
        ImGui::EndGroup();
    }
}

}  // namespace gridlens::ui
