#include <fmt/format.h>

#include <algorithm>

#include "capture/verdict.hpp"
#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ptx/diagnostics.hpp"
#include "run/revival.hpp"
#include "ui/editor/check_tools.hpp"
#include "ui/editor/finding_place.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/shell/panel.hpp"
#include "ui/shell/standing.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

std::string place_words(const Finding& finding, const Capture& capture) {
    std::string words;
    const auto add = [&](const std::string& part) { words += (words.empty() ? "" : "  ·  ") + part; };
    if (finding.line < 0) add(line_words(finding.line, finding.header));
    if (const auto thread = thread_of(finding, capture)) add(thread_words(capture.launch, *thread));
    if (const auto element = element_of(finding, capture)) {
        add(element_words(finding.buffer, capture.buffer(finding.buffer).layout, element->value));
    } else if (finding.element) {
        add(fmt::format("{}[{}]", finding.buffer, *finding.element));
    }
    if (finding.count > 1) add((finding.partial ? "at least " : "") + counted(finding.count, "case"));
    return words;
}

std::string as_sentence(std::string words) {
    if (!words.empty()) words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
    return words;
}

/// A compiler's lines stay as they are, with each caret under its place.
void draw_message(const char* name, std::string_view message, Colour colour) {
    if (ptx::diagnostics_in(message).empty()) {
        callout(message, colour);
        return landmark(name);
    }
    constexpr Font font{Face::mono, 15};
    constexpr std::size_t most_lines = 200;
    const std::string words = readable(trim(message));
    std::vector<std::string_view> lines = split(words, "\n");
    lines.resize(std::min(lines.size(), most_lines));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, mix(theme().canvas, colour, 0.1F));
    const Region region(name,
                        reserve({ImGui::GetContentRegionAvail().x, lines.size() * (px(font.size) + px(1)) + px(26)}),
                        {8, 6}, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PopStyleColor();
    landmark(name, {ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()});
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(1));
    for (const std::string_view line : lines) text(line, line.starts_with(' ') ? theme().text : colour, font);
    ImGui::PopStyleVar();
}

/// What is wrong or wasteful in the launch, each with its way to the picture, the source and its block.
class FindingsPanel : public Panel {
public:
    void update(Context& context) override {
        const std::optional<Error>& problem = context.workspace.problem();
        const bool refused = problem && problem->subject() == "source";
        if (!std::exchange(refused_, refused) && refused && !context.classroom.player() && !context.classroom.attempt())
            context.show("Findings");
        const Run* run = context.workspace.current();
        if (!run) return;
        if (capture_.lock() != run->outcome.capture || analysis_ != run->analysis) read(context, *run);
        if (chosen_ && context.workspace.selection != selected_) {
            chosen_.reset();
            context.view.line = 0;
        }
        if (!chosen_) context.view.overlays.erase("finding");
        tools_.update(context.workspace);
    }

    [[nodiscard]] std::string badge(const Context& context) const override {
        const std::size_t count = findings_.size() + ptx::diagnostics_in(context.workspace.source().warnings).size();
        return count == 0 || context.workspace.problem() ? "" : with_commas(count);
    }

    void draw(Context& context, Rect rect) override {
        const Workspace& workspace = context.workspace;
        const Region region("list", rect, {12, 8});
        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
        if (workspace.problem() && !awaits_kernel(workspace)) {
            draw_message("problem in full", workspace.problem()->what(), theme().error);
        } else if (const Run* run = workspace.current(); run && !workspace.problem()) {
            draw_host_findings(context);
            draw_verdict(workspace, *run);
            for (std::size_t i = 0; i < findings_.size(); ++i) draw_finding(context, *run, i);
            if (!workspace.source().warnings.empty())
                draw_message("compiler warnings", workspace.source().warnings, theme().warning);
            for (const std::string& remark : run->capture().remarks) wrapped(remark, theme().muted);
            for (const std::string& remark : run->analysis ? run->analysis->remarks : std::vector<std::string>{})
                wrapped(remark, theme().muted);
            if (!drawing_picture() && !context.view.presenting) tools_.draw(context);
        }
        ImGui::PopStyleVar();
    }

private:
    void read(Context& context, const Run& run) {
        if (capture_.lock() != run.outcome.capture) chosen_.reset();
        capture_ = run.outcome.capture;
        analysis_ = run.analysis;
        findings_ = run.findings();
        std::erase_if(context.view.overlays, [](const auto& entry) { return entry.first.starts_with("differs "); });
        if (!analysis_) return;
        for (const auto& [buffer, comparison] : analysis_->comparisons) {
            if (comparison.differing == 0) continue;
            context.view.overlays["differs " + buffer] = {
                .label = "differs from " + comparison.reference, .buffer = buffer, .mask = comparison.differs};
        }
    }

    /// The Program view has them in full.
    static void draw_host_findings(Context& context) {
        const ProgramRecord* program = context.workspace.program.record.get();
        if (!program || program->findings.empty()) return;
        const Severity gravest = std::ranges::max(program->findings, {}, &HostFinding::severity).severity;
        wrapped(fmt::format("The program's host code has {}.", counted(program->findings.size(), "finding")),
                colour_of(gravest), small_bold_font);
        ImGui::SameLine();
        if (link("host findings", "Show")) context.show("Program");
    }

    void draw_verdict(const Workspace& workspace, const Run& run) const {
        if (!run.analysis) {
            return wrapped(
                workspace.activity() ? "Checking…" : "The checks did not finish, so only bad accesses are listed.",
                theme().muted, small_bold_font);
        }
        const Severity gravest = findings_.empty() ? Severity::note : severity_of(findings_[0].kind);
        const std::string words = verdict(run.capture(), *run.analysis);
        const bool host_is_clean = !workspace.program.record || workspace.program.record->findings.empty();
        const Colour clean = run.analysis->memory && host_is_clean ? theme().good : theme().muted;
        wrapped(as_sentence(host_is_clean ? words : "in the kernel itself: " + words),
                gravest == Severity::note ? clean : colour_of(gravest), small_bold_font);
        landmark("verdict " + words);
    }

    void draw_finding(Context& context, const Run& run, std::size_t index) {
        const Finding& finding = findings_[index];
        const Severity severity = severity_of(finding.kind);
        const std::string name = fmt::format("{} {}", name_of(finding.kind), finding.line);
        const float width = ImGui::GetContentRegionAvail().x, indent = px(28), wrap = width - indent - px(10);
        const float message_height = paragraph_size(finding.message, small_font, wrap).y;
        ImGui::PushID(static_cast<int>(index));
        ImGui::SetNextItemAllowOverlap();
        const bool clicked = ImGui::InvisibleButton("card", {std::max(width, 1.F), message_height + px(34)});
        landmark("finding " + name);
        const Rect card = item_rect();
        const Pen pen(card);
        const float tint = chosen_ == finding ? 0.2F : ImGui::IsItemHovered() ? 0.1F : 0;
        pen.fill(card, mix(theme().canvas, colour_of(severity), tint), 5);
        pen.paragraph(card.min + ImVec2(indent, px(27)), finding.message, theme().text, small_font, wrap);

        const float y = card.min.y + px(7);
        draw_severity(pen, {card.min.x + px(14), y + px(9)}, severity);
        const Rect kind =
            pen.text({card.min.x + indent, y}, name_of(finding.kind), colour_of(severity), small_bold_font);
        float left = kind.max.x + px(10), right = card.max.x - px(10);
        bool to_line = false, to_steps = false;
        if (finding.line > 0) {
            ImGui::SetCursorScreenPos({left, y});
            to_line = link("source of " + name, fmt::format("line {}", finding.line));
            left = ImGui::GetItemRectMax().x + px(10);
        }
        const bool steppable = has_code(run.capture()) && thread_of(finding, run.capture());
        if (steppable && !drawing_picture()) {
            right -= text_size("Step through", small_font).x;
            ImGui::SetCursorScreenPos({right, y});
            to_steps = link("steps of " + name, "Step through");
        }
        pen.text({left, y}, shortened(place_words(finding, run.capture()), small_font, right - left - px(10)),
                 theme().muted);
        ImGui::SetCursorScreenPos({card.min.x, card.max.y});
        ImGui::Dummy({});
        ImGui::PopID();

        if (!clicked && !to_line && !to_steps) return;
        choose(context, run, finding);
        const bool race = steppable && finding.accesses.size() == 2;
        if (to_steps || (clicked && race)) {
            step_through(context, finding);
        } else if (clicked) {
            context.show(run.capture().buffers.empty() ? "Threads" : "Data");
        }
    }

    void choose(Context& context, const Run& run, const Finding& finding) {
        point_at(context, run, finding);
        selected_ = context.workspace.selection;
        chosen_ = finding;
        ViewState& view = context.view;
        view.overlays.erase("finding");
        // This names the selection's ring in the legend. An access out of bounds has its own mark already.
        if (selected_.element)
            view.overlays["finding"] = {
                std::string(name_of(finding.kind)), finding.buffer, rgb(0xffffff), {*finding.element}};
    }

    CheckTools tools_;
    std::weak_ptr<const Capture> capture_;
    std::shared_ptr<const Analysis> analysis_;
    std::vector<Finding> findings_;
    std::optional<Finding> chosen_;  ///< For as long as what it selected stays so.
    Selection selected_;
    bool refused_ = false;
};

}  // namespace

std::unique_ptr<Panel> findings_panel() { return std::make_unique<FindingsPanel>(); }

}  // namespace gridlens::ui
