#include "ui/classroom/export_dialog.hpp"

#include <imgui_stdlib.h>

#include "data/image.hpp"
#include "ui/shell/links.hpp"
#include "ui/widgets/form.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/saving.hpp"

namespace gridlens::ui {

void ExportDialog::draw(Context& context) {
    if (begin_dialog("export", "Export", {520, 0})) {
        draw_choices(context);
        ImGui::EndPopup();
    }
    if (job_ && job_->animated && !std::exchange(job_->announced, true)) ImGui::OpenPopup("filming");
    draw_progress();
}

void ExportDialog::draw_choices(Context& context) {
    std::vector<std::string_view> shown;
    for (const std::string_view name : view_names) {
        if (context.showing(name)) shown.push_back(name);
    }
    if (shown.empty()) shown.emplace_back("Code");
    std::vector<std::string_view> labels = shown;
    if (shown.size() > 1) labels.emplace_back("Both");
    which_ = std::min(which_, labels.size() - 1);
    Form::row("View");
    segments(labels, which_);
    options_.views.assign(shown.begin(), shown.end());
    if (which_ < shown.size()) options_.views = {std::string(shown[which_])};

    Form::row("Pixels");
    drag_extent("figure", options_.size, px(200), 2);
    Form::row("Theme");
    auto look = static_cast<std::size_t>(options_.look);
    segments(std::to_array<std::string_view>({"Dark", "Light", "Contrast, dark", "Contrast, light"}), look);
    options_.look = static_cast<Look>(look);
    ImGui::SetNextItemWidth(Form::row("Title"));
    ImGui::InputTextWithHint("##title", "The kernel's name", &options_.title);
    landmark("figure title");
    wrapped(
        "The figure has the window's colouring, zoom and selection, with a legend and a caption. An animation "
        "plays the whole launch.",
        theme().muted);

    const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    if (button("Save a picture…", half, true)) ask_for_file(context, false);
    ImGui::SameLine();
    if (button("Save an animation…", half)) ask_for_file(context, true);

    ImGui::Spacing();
    heading("A page for students");
    wrapped(handout_ ? "One file that opens in any browser, with this launch to look into. Without its code, it cannot "
                       "be changed."
                     : "One file that opens in any browser, with this kernel and its data. Students can change the "
                       "launch and step through it.",
            theme().muted);
    {
        const Disabled busy(is_saving(context.workspace));
        if (button("Save a page…", half)) ask_for_page(context);
    }
    ImGui::SameLine();
    checkbox("Leave the code out", handout_);
}

void ExportDialog::ask_for_page(Context& context) const {
    ImGui::CloseCurrentPopup();
    Workspace& workspace = context.workspace;
    PagePlan plan{.run = *workspace.current(),
                  .program = workspace.program.record,
                  .view = view_link(context),
                  .handout = handout_};
    if (!options_.title.empty()) plan.view.emplace_back("title", options_.title);
    context.files.ask({"Save the page",
                       {".html"},
                       context.proposed_name(".html"),
                       [&workspace, plan](const std::filesystem::path& file) {
                           workspace.background.submit(errand::Page{file, plan});
                       }});
}

void ExportDialog::ask_for_file(Context& context, bool animated) {
    ImGui::CloseCurrentPopup();
    const std::string extension = animated ? ".gif" : ".png";
    context.files.ask({animated ? "Save the animation" : "Save the picture",
                       {extension},
                       context.proposed_name(extension),
                       [this, animated](const std::filesystem::path& file) { job_ = {file, animated}; }});
}

void ExportDialog::draw_progress() {
    if (!begin_dialog("filming", "Making the animation", {420, 96})) {
        if (job_ && job_->animated) job_->stopped = true;  // The user has closed it.
        return;
    }
    if (job_) ImGui::ProgressBar(job_->filming.progress());
    if (!job_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void ExportDialog::work(Context& context, Panels& panels) {
    if (!job_) return;
    try {
        if (!job_->stopped) {
            if (!job_->figure) job_->figure = std::make_unique<Figure>(options_);
            if (!job_->animated) write_png(job_->file, job_->figure->draw(context, panels).view());
            if (job_->animated && !job_->filming.advance(*job_->figure, context, panels, job_->file)) return;
        }
        context.workspace.notice = {job_->stopped ? "Stopped" : "Saved " + job_->file.string()};
    } catch (const std::exception& error) {
        context.workspace.notice = {error.what(), true};
    }
    job_.reset();
}

}  // namespace gridlens::ui
