#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/program_record.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/code_lines.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/program_run.hpp"

namespace gridlens::ui {
namespace {

using Kind = ProgramEvent::Kind;

float card_width(const ProgramEvent& event) {
    const float widest = std::max(text_size(event.name, small_bold_font).x, text_size(event.detail, small_font).x);
    return std::clamp(widest + px(18), px(72), px(230));
}

/// Like calls that follow each other on one line share a card.
std::vector<ProgramEvent> cards_of(const ProgramRecord& record) {
    const auto face = [](const ProgramEvent& e) {
        return std::tie(e.name, e.detail, e.place.file, e.place.line, e.failed, e.launch);
    };
    std::vector<ProgramEvent> cards;
    for (const ProgramEvent& event : record.events) {
        if (!cards.empty() && face(cards.back()) == face(event)) {
            cards.back().repeats += event.repeats;
        } else {
            cards.push_back(event);
        }
    }
    return cards;
}

bool is_open(const Setup& setup, const RecordedLaunch& launch) {
    return launch.job ? setup.recorded.get() == &launch : setup.launch == launch.number;
}

/// Null where the finding is about no data, or its launch was not kept.
std::shared_ptr<const RecordedLaunch> launch_of(const ProgramRecord& record, const HostFinding& finding) {
    const auto event = std::ranges::find_if(record.events, [&](const ProgramEvent& each) {
        return each.launch && each.launch->number == finding.data.launch;
    });
    return event == record.events.end() ? nullptr : event->launch;
}

void draw_arrow(const Pen& pen, ImVec2 from, ImVec2 to, Colour colour) {
    const float back = from.y < to.y ? -px(5) : px(5);
    pen.line(from, to, colour, 2);
    for (const float side : {-px(4), px(4)}) pen.line(to, to + ImVec2(side, back), colour, 2);
}

/// A whole program: its calls in order, on the host's lane and the device's, then its mistakes and what it printed.
class ProgramPanel : public Panel {
public:
    void update(Context& context) override {
        const Workspace& workspace = context.workspace;
        if (workspace.program.record && workspace.program.record != record_) context.show("Program");
        if (record_ && !workspace.program.record && context.showing("Program") && !workspace.program.launches)
            context.go_to(Place::grid);
        mark_data(context);
        if (std::exchange(record_, workspace.program.record) == record_ || !record_) return;
        lines_ = split(trim(record_->output), "\n");
        cards_ = cards_of(*record_);
    }

    void draw(Context& context, Rect rect) override {
        if (!record_ && !context.workspace.source().has_main) {
            return placeholder(
                rect,
                "Open a .cu file that has a main() to run it as a whole program, with its own launches and data.");
        }
        const Region region("program", rect, {12, 6});
        draw_controls(context);
        if (!record_) return;
        draw_strip(context);
        if (!record_->stopped_by.empty()) callout("Stopped at " + record_->stopped_by, theme().error);
        for (const HostFinding& finding : record_->findings) draw_finding(context, finding);
        for (const std::string& remark : record_->remarks) wrapped(remark, theme().muted);
        if (record_->output.empty()) return;
        heading("Printed");
        code_lines(lines_);
    }

private:
    /// Rings the elements of the open launch that the host's findings are about.
    static void mark_data(Context& context) {
        auto& overlays = context.view.overlays;
        std::erase_if(overlays, [](const auto& entry) { return entry.first.starts_with("host "); });
        const Workspace& workspace = context.workspace;
        const Run* run = workspace.current();
        if (!run || !workspace.program.record) return;
        for (const HostFinding& finding : workspace.program.record->findings) {
            const auto launch = launch_of(*workspace.program.record, finding);
            const CapturedBuffer* buffer = run->capture().find_buffer(finding.data.buffer);
            if (!launch || launch->capture != run->outcome.capture || !buffer ||
                finding.data.byte >= buffer->layout.bytes())
                continue;
            render::Overlay& overlay = overlays[fmt::format("host {} {}", finding.kind, buffer->name)];
            overlay = {finding.kind, buffer->name, colour_of(finding.severity), std::move(overlay.elements)};
            overlay.elements.push_back(static_cast<std::int64_t>(buffer->layout.element_at(finding.data.byte)));
        }
    }

    void draw_finding(Context& context, const HostFinding& finding) const {
        callout(fmt::format("{}:{}: {}", finding.place.file, finding.place.line, finding.message),
                colour_of(finding.severity));
        landmark(finding.kind);
        const auto launch = launch_of(*record_, finding);
        if (!launch || drawing_picture()) return;
        ImGui::PushID(&finding);
        if (link(fmt::format("data of {} {}", finding.kind, finding.place.line),
                 fmt::format("Show it on the data of launch {}", launch->number))) {
            context.workspace.open_launch(launch);
            context.view.buffer = finding.data.buffer;
            context.show("Data");
        }
        ImGui::PopID();
    }

    static void draw_files(Context& context) {
        Workspace& workspace = context.workspace;
        if (button("Files…")) ImGui::OpenPopup("files");
        hint("The program's other sources, and its arguments");
        if (!ImGui::BeginPopup("files")) return;
        heading("Arguments");
        ImGui::SetNextItemWidth(px(280));
        ImGui::InputText("##arguments", &workspace.program.arguments);
        heading("Other sources");
        std::erase_if(workspace.program.files, [](const std::string& file) {
            return choice(std::filesystem::path(file).filename().string(), false, "remove");
        });
        if (choice("Add a file…", false, ".cu or .cpp")) {
            context.files.ask(
                {"Add a source to the program", {".cu", ".cpp"}, "", [&workspace](const std::filesystem::path& path) {
                     workspace.program.files.push_back(path.string());
                 }});
        }
        ImGui::EndPopup();
    }

    void draw_controls(Context& context) const {
        Workspace& workspace = context.workspace;
        const auto running = workspace.program.launches;
        if (record_ && (!can_run_program(workspace) || drawing_picture()))
            return caption(summary("A recorded program: "));
        if (running) {
            command_button(context, "Stop", px(110));
        } else {
            if (button("Run program", px(110), !record_)) run_program(workspace);
        }
        ImGui::SameLine();
        draw_files(context);
        ImGui::SameLine();
        if (running)
            return caption(*running == 0 ? "Building and starting…"
                                         : fmt::format("Running launch {}…", with_commas(*running)));
        if (!record_) {
            ImGui::AlignTextToFramePadding();
            return wrapped(
                "This file has a main(). Run it to see its own launches and data, which a launch by hand does not use. "
                "Its host code runs on this machine with your rights.",
                theme().text);
        }
        caption(summary("") + " · click a launch to open it");
    }

    [[nodiscard]] std::string summary(std::string_view lead) const {
        return fmt::format("{}{} launch{} · {}", lead, with_commas(record_->launches),
                           record_->launches == 1 ? "" : "es",
                           record_->status ? fmt::format("exit status {}", *record_->status) : "stopped");
    }

    void draw_strip(Context& context) const {
        const float lane = px(38), gap = px(12), height = 2 * lane + gap, names = px(54);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const Rect all{corner, corner + ImVec2(ImGui::GetContentRegionAvail().x,
                                               height + ImGui::GetStyle().ScrollbarSize + px(2))};
        {
            const Pen pen(all);
            for (const int row : {0, 1}) {
                const ImVec2 top = corner + ImVec2(0, row * (lane + gap));
                pen.fill({top, {all.max.x, top.y + lane}}, theme().canvas, 5);
                pen.text(top + ImVec2(px(7), lane / 2), row == 0 ? "Host" : "Device", theme().muted, small_bold_font,
                         left_middle);
            }
        }
        const Region strip("strip", {all.min + ImVec2(names, 0), all.max}, {},
                           ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoBackground);
        for (const ProgramEvent& event : cards_) {
            ImGui::PushID(&event);
            const bool clicked = ImGui::InvisibleButton("event", {card_width(event), height});
            ImGui::PopID();
            if (ImGui::IsItemVisible()) draw_event(context, event, item_rect(), lane);
            if (clicked && event.launch) context.workspace.open_launch(event.launch);
            ImGui::SameLine(0, px(5));
        }
        ImGui::NewLine();
    }

    /// A call stands in the lane that does it; a copy stands where its data starts, with an arrow to where it goes.
    static void draw_event(const Context& context, const ProgramEvent& event, Rect column, float lane) {
        const Pen pen(column);
        const Rect host = Rect(column).cut_top(lane), device{{column.min.x, column.max.y - lane}, column.max};
        const bool on_host = event.kind == Kind::to_device || event.kind == Kind::synchronize ||
                             event.name.ends_with("Host") || event.name == "cudaHostAlloc";
        const Rect card = on_host ? host : device, other = on_host ? device : host;
        const bool is_launch = event.kind == Kind::launch,
                   open = event.launch && is_open(context.workspace.setup(), *event.launch);
        const Colour colour = event.failed ? theme().error : is_launch ? theme().accent : theme().muted;
        pen.fill(card, theme().field, 5);
        if (is_launch)
            pen.fill(card, with_alpha(colour, open ? 0.45F : event.launch && ImGui::IsItemHovered() ? 0.3F : 0.14F), 5);
        pen.outline(card, event.launch || event.failed ? colour : theme().border, open ? 2 : 1, 5);
        const float x = card.centre().x, room = card.width() - px(8);
        pen.text({x, card.centre().y - (event.detail.empty() ? 0 : px(8))},
                 shortened(event.name, small_bold_font, room), theme().text, small_bold_font, centred);
        pen.text({x, card.centre().y + px(8)}, shortened(event.detail, small_font, room),
                 open ? theme().text : theme().muted, small_font, centred);

        const bool crosses = event.kind == Kind::to_device || event.kind == Kind::to_host;
        if (crosses) draw_arrow(pen, {x, on_host ? card.max.y : card.min.y}, {x, other.centre().y}, theme().good);
        if (is_launch) draw_arrow(pen, {x, host.centre().y + px(9)}, {x, card.min.y}, colour);
        if (!crosses) {
            const std::string where = event.repeats > 1 ? fmt::format("{} times", with_commas(event.repeats))
                                                        : fmt::format("line {}", event.place.line);
            pen.text(other.centre(), where, theme().muted, small_font, centred);
        }
        if (event.launch) landmark(fmt::format("launch {}", event.launch->number));
        if (!ImGui::IsItemHovered()) return;
        tooltip(event.place.text + (is_launch && !event.launch ? "\nNo capture was kept of this launch." : ""),
                fmt::format("{}:{}{}", event.place.file, event.place.line,
                            event.repeats > 1 ? fmt::format(", {} times", event.repeats) : ""));
    }

    std::shared_ptr<const ProgramRecord> record_;
    std::vector<std::string_view> lines_;  ///< Into the record's output.
    std::vector<ProgramEvent> cards_;
};

}  // namespace

std::unique_ptr<Panel> program_panel() { return std::make_unique<ProgramPanel>(); }

}  // namespace gridlens::ui
