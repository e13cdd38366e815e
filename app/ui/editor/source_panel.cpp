#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/editor/code_editor.hpp"
#include "ui/editor/ptx_listing.hpp"
#include "ui/editor/source_dialogs.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

/// A tinted strip off the bottom of the panel, with buttons at its right. Returns the label of one that was pressed.
std::string_view banner(Rect& rect, const char* name, std::string_view words, Colour colour,
                        std::initializer_list<const char*> buttons) {
    const Rect strip = rect.cut_bottom(px(36));
    Pen(strip).fill(strip, mix(theme().panel, colour, 0.14F));
    landmark(name, strip);
    const Region region(name, strip, {10, 5}, Region::fixed);
    float width = 0;
    for (const char* label : buttons) width += button_width(label) + ImGui::GetStyle().ItemSpacing.x;
    caption(words, colour, small_font, width);
    align_right(width - ImGui::GetStyle().ItemSpacing.x);
    std::string_view pressed;
    for (const char* label : buttons) {
        if (button(label)) pressed = label;
        ImGui::SameLine();
    }
    ImGui::Dummy({});
    return pressed;
}

void choose_kernel(Workspace& workspace, const std::string& kernel) {
    Setup setup = workspace.setup();
    const Run* run = workspace.current();
    // Another instance of the same template takes the same arguments.
    if (!run || split(run->capture().kernel.name, "<")[0] != split(kernel, "<")[0]) setup.arguments.clear();
    setup.kernel = kernel;
    workspace.change(std::move(setup));
}

/// The kernel's text to read and edit, with what the compiler and the checks say of each line.
class SourcePanel : public Panel {
public:
    void update(Context& context) override {
        context.editor.update();
        const Run* run = context.workspace.current();
        if (run && capture_.lock() != run->outcome.capture) context.view.line = 0;
        if (run) capture_ = run->outcome.capture;
    }

    [[nodiscard]] std::string badge(const Context& context) const override {
        const Document* document = context.editor.document();
        const std::optional<Error>& problem = context.workspace.problem();
        if (document && problem && problem->subject() == "source") return "error";
        return document && document->edited() ? "edited" : "";
    }

    void draw(Context& context, Rect rect) override {
        const Workspace& workspace = context.workspace;
        Document* document = context.editor.document();
        const bool ran = workspace.current() && workspace.current()->setup.source == workspace.setup().source;
        const Run* run = ran ? workspace.current() : nullptr;
        if (!document && !run) return placeholder(rect, context.editor.failure());
        if (!document) fixed_text_ = run->capture().kernel.source;
        std::string& text = document ? document->text : fixed_text_;

        draw_toolbar(context, rect, run);
        const SourceMarks marks = marks_for(context, text);
        if (document) draw_banners(context, rect, *document, marks);
        follow(context, run, marks);

        if (ptx_shown_ && run) draw_ptx(rect, *run, marks);
        const bool counts = counts_shown_ && !(ptx_shown_ && run);
        Rect head = rect.cut_top(px(22));
        if (counts) CountColumns(marks).draw_headings(head.cut_right(CountColumns(marks).width()));
        draw_title(head, document, run, marks);
        editor_.draw(
            rect, text,
            document ? fmt::format("{} {}", document->path().string(), document->revision()) : run->setup.source.text(),
            {marks, marks.current ? context.view.line : 0, counts, document == nullptr});
    }

private:
    void draw_toolbar(Context& context, Rect& rect, const Run* run) {
        const Toolbar toolbar(rect);
        const Document* document = context.editor.document();
        const bool roomy = ImGui::GetContentRegionAvail().x > px(600);
        {
            const Disabled fixed(document == nullptr);
            const bool edited = document && document->edited();
            draw_kernels(context.workspace, run, px(roomy ? 170 : 90));
            ImGui::SameLine();
            if (button("Run")) context.editor.run_edit();
            hint("Runs the text as it stands, without saving it. Key: Ctrl+R");
            ImGui::SameLine();
            if (button(document && document->is_example() ? "Save as…" : "Save", 0, edited)) save_source(context);
            hint("Saves and runs. Key: Ctrl+S");
            ImGui::SameLine();
            if (document && document->can_restore()) {
                if (button("Restore my edit")) context.editor.document()->restore();
            } else {
                const Disabled clean(!edited);
                if (button("Revert")) context.editor.revert();
            }
            align_right(button_width(CompilerOptions::label) + button_width("PTX") + px(8) +
                        (roomy ? button_width("Counts") + px(8) : 0));
            options_.draw(context.workspace);
        }
        ImGui::SameLine();
        if (roomy) {
            if (button("Counts", 0, counts_shown_ && !ptx_shown_))
                counts_shown_ = std::exchange(ptx_shown_, false) || !counts_shown_;
            ImGui::SameLine();
        }
        if (button("PTX", 0, ptx_shown_)) ptx_shown_ = !ptx_shown_;
    }

    static void draw_kernels(Workspace& workspace, const Run* run, float width) {
        std::string name = run ? run->capture().kernel.name : workspace.setup().kernel;
        if (!begin_choices("source kernel", name.empty() ? "Kernel" : name, width)) return;
        for (const std::string& kernel : std::vector(workspace.source().kernels)) {
            if (choice(kernel, kernel == name)) choose_kernel(workspace, kernel);
        }
        heading("Template instance");
        if (name.find('<') == std::string::npos) name.clear();
        if (text_field("instance", name, px(260), "reduce<float, 256>")) {
            choose_kernel(workspace, std::string(trim(name)));
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndCombo();
    }

    void draw_banners(Context& context, Rect& rect, const Document& document, const SourceMarks& marks) {
        Editor& editor = context.editor;
        if (document.in_conflict()) {
            const std::string_view answer = banner(rect, "conflict", "The file changed on disk while you edited it.",
                                                   theme().warning, {"Overwrite it", "Load it", "Save mine as…"});
            if (answer == "Overwrite it") editor.save(true);
            if (answer == "Load it") editor.revert();
            if (answer == "Save mine as…") save_source_as(context);
        } else if (!editor.failure().empty()) {
            if (!banner(rect, "file failure", editor.failure(), theme().error, {"Save elsewhere…"}).empty())
                save_source_as(context);
        }
        if (marks.compile_errors.empty()) return;
        const auto& errors = marks.compile_errors;
        const auto& [line, message] = errors[error_ % errors.size()];
        const std::string words = line > 0 ? fmt::format("Line {}: {}", line, message) : message;
        const char* action = errors.size() > 1 ? "Next error" : "Go to it";
        if (!banner(rect, "compile error", words, theme().error, {action}).empty())
            editor_.go_to(errors[++error_ % errors.size()].first);
    }

    /// Goes to whatever is new: a kernel, a line that another view points at, a compile error.
    void follow(const Context& context, const Run* run, const SourceMarks& marks) {
        if (run && std::exchange(kernel_, run->capture().kernel.entry) != run->capture().kernel.entry) {
            const bool typing = ImGui::GetIO().WantTextInput;
            if (!typing && run->outcome.job) editor_.go_to(std::max(run->outcome.job->entry().line, 1));
        }
        if (std::exchange(marked_, context.view.line) != context.view.line && marked_ > 0) editor_.go_to(marked_);
        const std::string first = marks.compile_errors.empty() ? "" : marks.compile_errors[0].second;
        if (std::exchange(first_error_, first) == first || first.empty()) return;
        error_ = 0;
        editor_.go_to(marks.compile_errors[0].first);
    }

    void draw_ptx(Rect& rect, const Run& run, const SourceMarks& marks) {
        Rect side = rect.cut_right(std::floor(rect.width() * 0.44F));
        side.cut_left(px(4));
        const Rect head = side.cut_top(px(22));
        Pen(head).text({head.min.x + px(10), head.centre().y}, "Optimised PTX, by line of the source", theme().muted,
                       small_font, left_middle);
        if (const auto line = ptx_.draw(side, run, marks.current ? editor_.line() : 0)) editor_.go_to(*line);
    }

    static void draw_title(Rect rect, const Document* document, const Run* run, const SourceMarks& marks) {
        const Pen pen(rect);
        const std::string name = document ? document->name() : run->capture().kernel.source_name;
        const bool edited = document && document->edited();
        const std::string_view state = !document                 ? "from a saved capture; it cannot be changed"
                                       : edited && marks.current ? "this edit has run, and is not saved"
                                       : edited                  ? "edited; Ctrl+R runs it, Ctrl+S saves it too"
                                       : document->is_example()  ? "an example; edit it freely"
                                                                 : "";
        const Rect taken =
            pen.text({rect.min.x + px(10), rect.centre().y}, name, theme().text, small_bold_font, left_middle);
        pen.text({taken.max.x + px(8), rect.centre().y},
                 shortened(state, small_font, rect.max.x - taken.max.x - px(12)),
                 edited ? theme().warning : theme().muted, small_font, left_middle);
        if (document && pointer_in(taken)) tooltip(document->path().string());
    }

    CodeEditor editor_;
    PtxListing ptx_;
    CompilerOptions options_;
    std::weak_ptr<const Capture> capture_;
    std::string fixed_text_, kernel_, first_error_;
    std::size_t error_ = 0;  ///< Of the compile errors, the one in the banner.
    int marked_ = 0;
    bool ptx_shown_ = false, counts_shown_ = true;
};

}  // namespace

std::unique_ptr<Panel> source_panel() { return std::make_unique<SourcePanel>(); }

}  // namespace gridlens::ui
