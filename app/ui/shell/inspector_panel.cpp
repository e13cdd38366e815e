#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ui/shell/panel.hpp"
#include "ui/shell/thread_accesses.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// A name, which is explained on hover, and its value.
void row(std::string_view name, std::string_view value, Colour colour = theme().text) {
    text(name, theme().muted, small_font);
    explain(name);
    ImGui::SameLine(std::max(px(90), ImGui::GetItemRectSize().x + px(20)));
    wrapped(value, colour);
    landmark(fmt::format("{}: {}", name, value));
}

/// Where the Inspector is wide, each section has a column.
void section(std::string_view title) {
    ImGui::TableNextColumn();
    heading(title);
}

/// "x 2, y 1", with as many coordinates as `rank`.
std::string labelled(Index3 at, int rank) {
    return fmt::format("x {}{}{}", at.x, rank > 1 ? fmt::format(", y {}", at.y) : "",
                       rank > 2 ? fmt::format(", z {}", at.z) : "");
}

int rank_of(const Launch& launch) { return std::max(launch.grid.rank(), launch.block.rank()); }

std::string value_text(const Layout& layout, const Array<std::byte>& values, ElementNumber element) {
    constexpr std::uint32_t most_channels = 8;
    std::vector<std::string> channels;
    for (std::uint32_t channel = 0; channel < std::min(layout.channels, most_channels); ++channel) {
        std::array<std::byte, 8> bytes{};
        values.read(layout.offset_of(element.value, channel), std::span(bytes).first(size_of(layout.scalar)));
        channels.push_back(scalar_text(layout.scalar, bytes.data()));
    }
    return fmt::format("{}{}", fmt::join(channels, ", "), layout.channels > most_channels ? ", …" : "");
}

/// The textbook index arithmetic with this thread's numbers. Only for a buffer whose stores all follow it.
void show_formula(const Launch& launch, const CapturedBuffer& buffer, ThreadNumber thread) {
    const Index3 block = launch.block_idx(thread), in_block = launch.thread_idx(thread);
    const Dim3 extent = buffer.layout.extent;
    const auto line = [](std::string_view name, std::uint32_t index, std::uint32_t size, std::uint32_t offset,
                         std::uint64_t limit) {
        const std::uint32_t result = index * size + offset;
        row(name,
            fmt::format("{} · {} + {} = {}{}", index, size, offset, result,
                        result < limit ? "" : fmt::format(", past {}", limit - 1)),
            result < limit ? theme().text : theme().warning);
    };
    section("Index");
    if (buffer.writes.rule == IndexRule::linear) {
        text("block · threads + linear id", theme().builtin, small_font);
        return line("i", launch.block_of(thread).value, launch.threads_per_block(), launch.block.linear(in_block),
                    extent.count());
    }
    text("blockIdx · blockDim + threadIdx", theme().builtin, small_font);
    line(extent.rank() == 1 ? "i" : "column", block.x, launch.block.x, in_block.x, extent.x);
    if (std::max(extent.rank(), rank_of(launch)) > 1) line("row", block.y, launch.block.y, in_block.y, extent.y);
    if (std::max(extent.rank(), rank_of(launch)) > 2) line("slice", block.z, launch.block.z, in_block.z, extent.z);
}

void show_element(const Selection& selection, const Analysis* analysis) {
    const CapturedBuffer& buffer = selection.capture->buffer(selection.buffer);
    const ElementNumber element = *selection.element;
    const Dim3 extent = buffer.layout.extent;
    const Index3 at = extent.position(element.value);
    section(fmt::format("{}[{}]", buffer.name, element.value));
    if (extent.rank() > 1) row("position", position_words(at, extent));
    const Writer writer = buffer.writers.empty() ? Writer{} : buffer.writers.at(element.value);
    row("value", (writer.written() ? value_text(buffer.layout, buffer.before, element) + " → " : "") +
                     value_text(buffer.layout, buffer.after, element));
    if (!writer.written()) row("writers", "none", buffer.writes.written > 0 ? theme().warning : theme().text);
    if (writer.several())
        row("writers", writer.collided() ? "several, whose stores collide; one is below" : "several; one is below",
            theme().warning);
    if (!analysis) return;
    if (const auto reads = analysis->reads.find(buffer.name);
        reads != analysis->reads.end() && !reads->second.empty()) {
        row("read", (analysis->blocks_checked ? "at least " : "") + counted(reads->second.at(element.value), "time"));
    }
}

void show_warp(const Capture& capture, WarpNumber warp) {
    const Launch& launch = capture.launch;
    const std::uint32_t first = warp.value % launch.warps_per_block() * warp_size;
    std::vector<ThreadRecord> lanes(std::min(warp_size, launch.threads_per_block() - first));
    capture.threads.read(warp.value / launch.warps_per_block() * launch.threads_per_block() + first, lanes);
    row("warp",
        fmt::format("{}, {} lanes working", first / warp_size, std::ranges::count_if(lanes, &ThreadRecord::working)));
    row("warp slot", fmt::to_string(lanes[0].warp_slot()));
}

void show_thread(const Capture& capture, ThreadNumber thread) {
    const ThreadRecord record = capture.threads.at(thread.value);
    const Dim3 block = capture.launch.block;
    const Index3 at = record.thread_idx();
    section("Thread");
    if (!record.working()) row("idle thread", "it did no work", theme().warning);
    row("blockIdx", labelled(record.block_idx(), rank_of(capture.launch)));
    row("threadIdx", labelled(at, rank_of(capture.launch)));
    const std::string sum = block.rank() == 1 ? ""
                            : block.rank() == 2
                                ? fmt::format("{} · {} + {} = ", at.y, block.x, at.x)
                                : fmt::format("({} · {} + {}) · {} + {} = ", at.z, block.y, at.y, block.x, at.x);
    row("linear id", sum + fmt::to_string(block.linear(at)));
    row("lane", fmt::to_string(record.lane()));
    show_warp(capture, capture.launch.warp_of(thread));
}

void show_block(const Selection& selection) {
    const Capture& capture = *selection.capture;
    const BlockRecord record = capture.blocks.at(selection.block->value);
    section("Block");
    if (!selection.thread)
        row("blockIdx", labelled(capture.launch.grid.position(selection.block->value), rank_of(capture.launch)));
    if (const Launch& launch = capture.launch; launch.has_clusters()) {
        const Index3 at = launch.clusters().position(launch.cluster_of(*selection.block));
        row("cluster", fmt::format("{}; rank {}", labelled(at, rank_of(launch)), launch.rank_of(*selection.block)));
    }
    row("SM", fmt::format("{}, {}", record.sm.value, placement_of(capture.engine)));
    row("resident", fmt::format("{} to {}", duration_text(record.start_ns), duration_text(record.end_ns)));
    row("working", fmt::format("{} of {}", with_commas(record.working_threads),
                               counted(capture.launch.threads_per_block(), "thread")));
}

void show_sm(const Capture& capture, SmId sm) {
    section(fmt::format("SM {}", sm.value));
    row("ran", fmt::format("{}, {}", counted(capture.counts.blocks_on_sm.at(sm.value), "block"),
                           placement_of(capture.engine)));
    row("holds", counted(capture.run_blocks_per_sm, "block") + " at once");
    row("has", fmt::format("{}, {}, {}", counted(capture.device.schedulers, "scheduler"),
                           counted(capture.device.warps_per_sm, "warp slot"),
                           counted(capture.device.fp32_lanes, "FP32 lane")));
}

void show_launch(const Capture& capture) {
    const LaunchCounts& counts = capture.counts;
    section("Launch");
    row("grid", to_string(capture.launch.grid) +
                    (capture.launch.grid.rank() > 1 ? " = " + with_commas(capture.launch.blocks()) : "") +
                    (capture.launch.blocks() == 1 ? " block" : " blocks"));
    if (capture.launch.has_clusters()) row("cluster", to_string(capture.launch.cluster) + " blocks");
    if (capture.launch.cooperative) row("cooperative", "all resident at once");
    row("block", to_string(capture.launch.block) +
                     (capture.launch.block.rank() > 1 ? " = " + with_commas(capture.launch.threads_per_block()) : "") +
                     (capture.launch.threads_per_block() == 1 ? " thread" : " threads"));
    ImGui::TableNextColumn();
    row("warps", fmt::format("{} full, {} partial, {} idle", with_commas(counts.full_warps),
                             with_commas(counts.partial_warps), with_commas(counts.idle_warps)));
    row("SMs", fmt::format("{} of {} used", counts.sms_used(), capture.device.sms));
    ImGui::TableNextColumn();
    row("registers", fmt::format("{} a thread{}", capture.kernel.resources.registers,
                                 capture.kernel.resources.estimated ? ", estimated" : ""));
    row("time", fmt::format("{}, {}", duration_text(counts.duration_ns), duration_kind(capture)));
}

/// Everything known of what is under the pointer, or else of the selection.
class InspectorPanel : public Panel {
public:
    void update(Context& context) override { accesses_.update(context); }

    void draw(Context& context, Rect rect) override {
        const Workspace& workspace = context.workspace;
        const Selection& shown = workspace.hover ? workspace.hover : workspace.selection;
        const Run* pinned = workspace.pinned();
        const Run& run = pinned && shown.capture == pinned->outcome.capture ? *pinned : *workspace.current();
        const Region region("inspector", rect, {12, 8});
        const bool wide = rect.width() > std::max(px(480), rect.height());
        const bool of_pinned = run.outcome.capture != workspace.current()->outcome.capture;
        if (context.classroom.asking()) return wrapped("The Inspector comes back with the answer.", theme().muted);

        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(wide ? 1 : 3));
        if (!wide)
            draw_title(!shown                         ? ""
                       : of_pinned                    ? "pinned run"
                       : shown == workspace.selection ? "selected"
                                                      : "under the pointer");
        if (!wide || ImGui::BeginTable("sections", 3)) {
            const Analysis* analysis = run.outcome.capture == shown.capture ? run.analysis.get() : nullptr;
            shown ? show(context, shown, analysis) : show_launch(run.capture());
            if (wide) ImGui::EndTable();
        }
        ImGui::PopStyleVar();
    }

private:
    static void draw_title(std::string_view role) {
        caption("Inspector", theme().text, bold_font);
        if (role.empty())
            return wrapped("Point at the picture to see which thread wrote it. Click to keep it selected.",
                           theme().muted);
        align_right(text_size(role, small_font).x + 1);
        caption(role);
    }

    void show(Context& context, const Selection& selection, const Analysis* analysis) {
        const Capture& capture = *selection.capture;
        if (selection.element) show_element(selection, analysis);
        if (selection.thread) {
            show_thread(capture, *selection.thread);
            const CapturedBuffer* buffer =
                selection.element ? &capture.buffer(selection.buffer) : context.shown_buffer(capture);
            if (buffer && buffer->writes.rule != IndexRule::none)
                show_formula(capture.launch, *buffer, *selection.thread);
        } else if (selection.warp) {
            section("Warp");
            show_warp(capture, *selection.warp);
        }
        if (selection.thread) accesses_.draw_reads(context, selection);
        if (selection.thread) show_writes(selection);
        if (selection.block) show_block(selection);
        if (selection.sm && !selection.block) show_sm(capture, *selection.sm);
    }

    void show_writes(const Selection& selection) {
        if (writes_capture_.lock() != selection.capture || writes_thread_ != selection.thread) {
            writes_capture_ = selection.capture;
            writes_thread_ = selection.thread;
            writes_.clear();
            for (const CapturedBuffer& buffer : selection.capture->buffers) {
                const auto elements = written_by(*selection.capture, buffer, *selection.thread);
                if (!elements || elements->empty()) continue;
                std::vector<std::int64_t> numbers(elements->size());
                std::ranges::transform(*elements, numbers.begin(), &ElementNumber::value);
                writes_.emplace_back(buffer.name, elements_text(numbers));
            }
        }
        if (!writes_.empty()) section("The thread wrote");
        for (const auto& [buffer, elements] : writes_) row(buffer, elements);
    }

    ThreadAccesses accesses_;
    std::weak_ptr<const Capture> writes_capture_;
    std::optional<ThreadNumber> writes_thread_;
    std::vector<std::pair<std::string, std::string>>
        writes_;  ///< By buffer, for that thread; finding them can take a scan.
};

}  // namespace

std::unique_ptr<Panel> inspector_panel() { return std::make_unique<InspectorPanel>(); }

}  // namespace gridlens::ui
