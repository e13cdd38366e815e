#include "ui/classroom/export_dialog.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "data/image.hpp"
#include "ui/shell/links.hpp"
#include "ui/widgets/form.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/saving.hpp"

namespace gridlens::ui {

void ExportDialog::draw(Context& context) {
    open_ = begin_dialog("export", "Export", {980, 430});
    if (open_) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        Rect rect{corner, corner + ImGui::GetContentRegionAvail()};
        {
            const Region region("choices", rect.cut_right(px(480)));
            draw_choices(context);
        }
        rect.cut_right(px(16));
        draw_preview(rect);
        ImGui::EndPopup();
    }
    if (job_ && job_->form == Form::gif && !std::exchange(job_->announced, true)) ImGui::OpenPopup("filming");
    draw_progress();
}

void ExportDialog::draw_preview(Rect rect) const {
    if (!preview_) return placeholder(rect, no_preview_);
    const ImVec2 size(previewed_->size.x, previewed_->size.y),
        half = size * std::min(rect.width() / size.x, rect.height() / size.y) / 2;
    const Rect place{rect.centre() - half, rect.centre() + half};
    const Pen pen(rect);
    pen.image({{place.min.x, place.max.y}, {place.max.x, place.min.y}}, preview_->picture());  // Its rows run upwards.
    pen.outline(place, theme().border);
    landmark("preview", place);
}

void ExportDialog::make_preview(Context& context, Panels& panels) {
    const std::optional<FigureOptions> wanted = open_ ? std::optional(options_) : std::nullopt;
    if (std::exchange(previewed_, wanted) == wanted) return;
    preview_.reset();
    if (!wanted) return;
    // A figure's type grows with its size, so a smaller one has the same layout.
    FigureOptions smaller = options_;
    const float shrink = std::min(
        std::max(std::sqrt(450000.F / smaller.size.count()), 260.F / std::min(smaller.size.x, smaller.size.y)), 1.F);
    smaller.size = {static_cast<std::uint32_t>(smaller.size.x * shrink),
                    static_cast<std::uint32_t>(smaller.size.y * shrink)};
    try {
        Figure::check(options_.size);
        preview_ = std::make_unique<Figure>(smaller);
        static_cast<void>(preview_->draw(context, panels));
    } catch (const Error& error) {
        preview_.reset();
        no_preview_ = error.what();
    }
}

void ExportDialog::draw_choices(Context& context) {
    std::vector<std::string_view> shown;
    for (const PanelKind* kind : context.stack()) shown.push_back(kind->name);
    const std::size_t stacked = shown.size();
    for (const std::string_view name : {"Code", "Findings", "Output"}) {
        if (std::ranges::count(shown, name) == 0 && (context.showing(name) || (name == "Code" && shown.empty())))
            shown.push_back(name);
    }
    std::vector<std::string_view> labels = shown;
    if (stacked > 1) labels.emplace_back("Both");
    which_ = std::min(which_, labels.size() - 1);
    ui::Form::row("View");
    segments(labels, which_);
    options_.views.assign(shown.begin(), shown.begin() + static_cast<std::ptrdiff_t>(stacked));
    if (which_ < shown.size()) options_.views = {std::string(shown[which_])};

    ui::Form::row("Pixels");
    drag_extent("figure", options_.size, px(200), 2);
    ui::Form::row("Theme");
    auto look = static_cast<std::size_t>(options_.look);
    segments(std::to_array<std::string_view>({"Dark", "Light", "Contrast, dark", "Contrast, light"}), look);
    options_.look = static_cast<Look>(look);
    ImGui::SetNextItemWidth(ui::Form::row("Title"));
    ImGui::InputTextWithHint("##title", "The kernel's name", &options_.title);
    landmark("figure title");
    wrapped(
        "The figure has the window's colouring, zoom and selection, with a legend and a caption. An animation "
        "plays the whole launch, or the whole block.",
        theme().muted);

    const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    if (button("Save a picture…", third, true)) ask_for_file(context, Form::png);
    ImGui::SameLine();
    if (button("Save as SVG…", third)) ask_for_file(context, Form::svg);
    hint("Its text stays text, and its shapes stay sharp");
    ImGui::SameLine();
    if (button("Save an animation…", third)) ask_for_file(context, Form::gif);

    ImGui::Spacing();
    heading("A page for students");
    wrapped(handout_ ? "One file that opens in any browser, with this launch to look into. Without its code, it cannot "
                       "be changed."
                     : "One file that opens in any browser, with this kernel and its data. Students can change the "
                       "launch and step through it.",
            theme().muted);
    {
        const Disabled busy(is_saving(context.workspace));
        if (button("Save a page…", third)) ask_for_page(context);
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

void ExportDialog::ask_for_file(Context& context, Form form) {
    ImGui::CloseCurrentPopup();
    const std::string extension = std::array{".png", ".svg", ".gif"}.at(static_cast<std::size_t>(form));
    context.files.ask({form == Form::gif ? "Save the animation" : "Save the picture",
                       {extension},
                       context.proposed_name(extension),
                       [this, form](const std::filesystem::path& file) { job_ = {file, form}; }});
}

void ExportDialog::draw_progress() {
    if (!begin_dialog("filming", "Making the animation", {420, 96})) {
        if (job_ && job_->form == Form::gif) job_->stopped = true;  // The user has closed it.
        return;
    }
    if (job_) ImGui::ProgressBar(job_->filming.progress());
    if (!job_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void ExportDialog::work(Context& context, Panels& panels) {
    make_preview(context, panels);
    if (!job_) return;
    try {
        if (!job_->stopped) {
            if (!job_->figure) job_->figure = std::make_unique<Figure>(options_);
            if (job_->form == Form::png) write_png(job_->file, job_->figure->draw(context, panels).view());
            if (job_->form == Form::svg) write_file(job_->file, job_->figure->draw_svg(context, panels));
            if (job_->form == Form::gif && !job_->filming.advance(*job_->figure, context, panels, job_->file)) return;
        }
        context.workspace.notice = {job_->stopped ? "Stopped" : "Saved " + job_->file.string()};
    } catch (const std::exception& error) {
        context.workspace.notice = {error.what(), true};
    }
    job_.reset();
}

}  // namespace gridlens::ui
