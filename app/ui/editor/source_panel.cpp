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

/// The kernel's text to read and edit, with what the compiler and the checks say of each line.
class SourcePanel : public Panel {
public:
    void update(Context& context) override {
        context.editor.update();
        context.view.editing &= context.showing("Source");
        const Run* run = context.workspace.current();
        if (run && capture_.lock() != run->outcome.capture) context.view.line = 0;
        if (run) capture_ = run->outcome.capture;
    }

    void draw(Context& context, Rect rect) override {
        const Workspace& workspace = context.workspace;
        Document* document = context.editor.document();
        const bool ran = workspace.current() && workspace.current()->setup.source == workspace.setup().source;
        const Run* run = ran ? workspace.current() : nullptr;
        if (!document && !run) return placeholder(rect, context.editor.failure());
        if (!document) fixed_text_ = run->capture().kernel.source;
        std::string& text = document ? document->text : fixed_text_;

        if (!document && text.empty()) return placeholder(rect, "This capture holds no source.");

        const SourceMarks marks = marks_for(context, text);
        const bool counts = counts_shown_.value_or(context.place() == Place::speed ||
                                                   (context.showing("Warp") && rect.width() > px(640)) ||
                                                   std::ranges::count(context.view.asked, "Source") > 0);
        draw_toolbar(context, rect, run, counts);
        if (document && !drawing_picture()) draw_banners(context, rect, *document, marks);
        follow(context, run, marks);

        if (ptx_shown_ && run) draw_ptx(rect, *run, marks);
        if (const CountColumns columns(marks); counts && columns.width() > 0)
            columns.draw_headings(rect.cut_top(px(22)).cut_right(columns.width()));
        editor_.draw(
            rect, text,
            document ? fmt::format("{} {}", document->path().string(), document->revision()) : run->setup.source.text(),
            {marks, marks.current ? context.view.line : 0, marks.current ? context.view.excerpt.lines : LineRange{},
             counts, document == nullptr, language_of(run ? run->capture().kernel.source_name : "")});
        context.view.editing = editor_.has_keyboard();
    }

private:
    void draw_toolbar(Context& context, Rect& rect, const Run* run, bool counts) {
        if (context.view.presenting) return;
        const Toolbar toolbar(rect);
        Document* document = context.editor.document();
        const bool edited = document && document->edited();
        const char* save = document && document->is_example() ? "Save as…" : "Save";
        const char* undo = edited ? "Revert" : "Restore my edit";
        const bool undoable = edited || (document && document->can_restore());
        const float gap = ImGui::GetStyle().ItemSpacing.x;
        const float width =
            px(28) + (edited ? button_width(save) + gap : 0) + (undoable ? button_width(undo) + gap : 0);
        caption(document ? document->name() : run->capture().kernel.source_name, theme().text, small_bold_font,
                width + gap);
        if (document) hint(document->path().string());
        ImGui::SameLine();
        caption(!document                ? "from a saved capture"
                : edited                 ? "not saved"
                : document->is_example() ? "edit it, and it runs again"
                                         : "",
                edited ? theme().warning : theme().muted, small_font, width + gap);
        align_right(width);
        if (edited) {
            if (button(save, 0, true)) save_source(context);
            hint("Key: Ctrl+S");
            ImGui::SameLine();
        }
        if (undoable) {
            if (button(undo)) edited ? context.editor.revert() : document->restore();
            ImGui::SameLine();
        }
        if (icon_button("More about the code", Icon::more)) ImGui::OpenPopup("more");
        bool options = false;
        if (ImGui::BeginPopup("more")) {
            if (choice("Counts", counts, "lanes, sectors and passes by line")) counts_shown_ = !counts;
            if (choice("PTX", ptx_shown_, "the optimised code")) ptx_shown_ = !ptx_shown_;
            options = document && choice("Options…", false, "include folders and defines");
            ImGui::EndPopup();
        }
        if (options) options_.open(context.workspace);
        options_.draw(context.workspace);
    }

    void draw_banners(Context& context, Rect& rect, const Document& document, const SourceMarks& marks) {
        Editor& editor = context.editor;
        if (document.in_conflict()) {
            const std::string_view answer =
                banner(rect.cut_bottom(px(bar_height)), "conflict", "The file changed on disk while you edited it.",
                       theme().warning, {"Overwrite it", "Load it", "Save mine as…"});
            if (answer == "Overwrite it") editor.save(true);
            if (answer == "Load it") editor.revert();
            if (answer == "Save mine as…") save_source_as(context);
        } else if (!editor.failure().empty()) {
            if (!banner(rect.cut_bottom(px(bar_height)), "file failure", editor.failure(), theme().error,
                        {"Save elsewhere…"})
                     .empty())
                save_source_as(context);
        }
        if (marks.compile_errors.empty()) return;
        const auto& errors = marks.compile_errors;
        const auto& [line, message] = errors[error_ % errors.size()];
        const std::string words = line > 0 ? fmt::format("Line {}: {}", line, message) : message;
        const char* action = errors.size() > 1 ? "Next error" : "Go to it";
        if (!banner(rect.cut_bottom(px(bar_height)), "compile error", words, theme().error, {action}).empty())
            editor_.go_to(errors[++error_ % errors.size()].first);
    }

    /// Goes to whatever is new: a kernel, a line that another view points at, a compile error.
    void follow(const Context& context, const Run* run, const SourceMarks& marks) {
        if (run && std::exchange(kernel_, run->capture().kernel.entry) != run->capture().kernel.entry) {
            if (!editor_.has_keyboard() && run->outcome.job) editor_.go_to(std::max(run->outcome.job->entry().line, 1));
        }
        if (std::exchange(lit_, context.view.excerpt.lines.first) != context.view.excerpt.lines.first && lit_ > 0)
            editor_.start_at(lit_);
        if (std::exchange(marked_, context.view.line) != context.view.line && marked_ > 0 && !editor_.has_keyboard())
            editor_.go_to(marked_);
        const std::string first = marks.compile_errors.empty() ? "" : marks.compile_errors[0].second;
        if (std::exchange(first_error_, first) == first || first.empty()) return;
        error_ = 0;
        if (!editor_.has_keyboard()) editor_.go_to(marks.compile_errors[0].first);
    }

    void draw_ptx(Rect& rect, const Run& run, const SourceMarks& marks) {
        Rect side = rect.cut_bottom(std::floor(rect.height() * 0.45F));
        const Rect head = side.cut_top(px(22));
        Pen(head).text({head.min.x + px(10), head.centre().y}, "Optimised PTX, by line of the source", theme().muted,
                       small_font, left_middle);
        if (const auto line = ptx_.draw(side, run, marks.current ? editor_.line() : 0)) editor_.go_to(*line);
    }

    CodeEditor editor_;
    PtxListing ptx_;
    CompilerOptions options_;
    std::weak_ptr<const Capture> capture_;
    std::string fixed_text_, kernel_, first_error_;
    std::size_t error_ = 0;  ///< Of the compile errors, the one in the banner.
    int marked_ = 0, lit_ = 0;
    bool ptx_shown_ = false;
    std::optional<bool> counts_shown_;  ///< Until the user says, they go with the views that are about them.
};

}  // namespace

std::unique_ptr<Panel> source_panel() { return std::make_unique<SourcePanel>(); }

}  // namespace gridlens::ui
