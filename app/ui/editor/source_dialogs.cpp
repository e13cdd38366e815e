#include "ui/editor/source_dialogs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_stdlib.h>

#include "core/text.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

std::vector<std::string> filled_lines(std::string_view text) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, "\n")) {
        if (!trim(line).empty()) lines.emplace_back(trim(line));
    }
    return lines;
}

void lines_field(const char* name, std::string_view advice, std::string& lines) {
    heading(name);
    wrapped(advice, theme().muted);
    const UseFont use(code_font);
    ImGui::InputTextMultiline(fmt::format("##{}", name).c_str(), &lines, {-FLT_MIN, px(76)});
    landmark(name);
}

}  // namespace

void save_source(Context& context) {
    if (context.editor.document()->is_example()) return save_source_as(context);
    context.editor.save();
}

void save_source_as(Context& context) {
    const Document& document = *context.editor.document();
    context.files.ask({document.is_example() ? "Save the example as a file of your own" : "Save the source",
                       {document.path().extension().string()},
                       (document.is_example() ? "my_" : "") + document.name(),
                       [&context](const std::filesystem::path& path) {
                           if (context.editor.document()) context.editor.save_as(path);
                           if (context.editor.failure().empty()) context.settings.remember(path);
                       }});
}

void confirm_quitting(Context& context) {
    const std::vector<std::string> unsaved = context.editor.unsaved();
    if (!unsaved.empty() && std::exchange(context.view.quit, false)) ImGui::OpenPopup("unsaved");
    if (!begin_dialog("unsaved", "Quit with an unsaved edit?", {500, 0})) return;
    std::vector<std::string> names;
    names.reserve(unsaved.size());
    for (const std::string& source : unsaved) names.push_back(std::filesystem::path(source).filename().string());
    wrapped(fmt::format("Your changes to {} have not been saved.", fmt::join(names, ", ")), theme().text, body_font);
    ImGui::Spacing();

    const Document* open = context.editor.document();
    const bool here = open && open->edited();
    const bool discard = button("Discard and quit");
    align_right(px(224));
    const bool cancel = button("Cancel", px(84));
    ImGui::SameLine();
    const bool keep = button(!here                ? "Show the edit"
                             : open->is_example() ? "Save as…"
                                                  : "Save and quit",
                             px(132), true);
    if (discard) {
        context.editor.discard_all();
        context.view.quit = true;
    } else if (keep && here) {
        save_source(context);
        context.view.quit = context.editor.unsaved().empty();
    } else if (keep && !unsaved.empty()) {
        context.open(unsaved.front());
    }
    // The question stays only where a save has worked and other edits are left.
    if (discard || cancel || (keep && (!here || open->edited() || context.view.quit))) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void CompilerOptions::open(const Workspace& workspace) {
    folders_ = fmt::to_string(fmt::join(workspace.setup().include_directories, "\n"));
    defines_ = fmt::to_string(fmt::join(workspace.setup().defines, "\n"));
    ImGui::OpenPopup("compiler options");
}

void CompilerOptions::draw(Workspace& workspace) {
    if (!begin_dialog("compiler options", "Compiler options", {560, 0})) return;
    lines_field("Include folders", "One to a line. The source's own folder is always searched.", folders_);
    lines_field("Defines", "One to a line, as NAME or NAME=VALUE.", defines_);
    ImGui::Spacing();
    ImGui::NewLine();
    align_right(px(176));
    if (button("Cancel", px(84))) ImGui::CloseCurrentPopup();
    ImGui::SameLine();
    if (button("Apply", px(84), true)) {
        Setup setup = workspace.setup();
        setup.include_directories = filled_lines(folders_);
        setup.defines = filled_lines(defines_);
        workspace.change(std::move(setup));
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

}  // namespace gridlens::ui
