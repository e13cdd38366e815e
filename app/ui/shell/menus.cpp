#include <utility>

#include "core/platform.hpp"
#include "lesson/glossary.hpp"
#include "ui/classroom/exercise_card.hpp"
#include "ui/shell/bars.hpp"
#include "ui/shell/commands.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

void draw_recent(Context& context) {
    if (!ImGui::BeginMenu("Open recent", !context.settings.recent.empty())) return;
    std::string chosen;
    for (const std::string& file : context.settings.recent) {
        const std::filesystem::path path = file;
        ImGui::PushID(file.c_str());
        if (choice(path.filename().string(), false, shortened(path.parent_path().string(), small_font, px(320))))
            chosen = file;
        ImGui::PopID();
    }
    if (!chosen.empty()) context.open(chosen);
    ImGui::EndMenu();
}

void draw_library(Context& context) {
    const Player* player = context.classroom.player();
    std::filesystem::path chosen;
    std::size_t number = 0;
    for (const LessonEntry& lesson : context.classroom.library()) {
        if (choice(std::to_string(++number) + ". " + lesson.title, player && player->lesson().file == lesson.file))
            chosen = lesson.file;
        hint(lesson.problem.empty() ? lesson.summary : lesson.problem);
    }
    if (!chosen.empty()) context.classroom.open(context, chosen);
}

void draw_items(Context& context, std::string_view menu) {
    for (const Command& command : commands()) {
        if (command.menu != menu) continue;
        if (command.starts_group) ImGui::Separator();
        const bool checked = command.checked && command.checked(context);
        if (ImGui::MenuItem(command.name.c_str(), command.key_text().c_str(), checked, command.available(context)))
            command.run(context);
        landmark("menu " + command.name);
        if (command.name == "Open…") draw_recent(context);
    }
}

void draw_submenu(const char* menu, const std::function<void()>& draw) {
    if (!ImGui::BeginMenu(menu)) return landmark(std::string("menu ") + menu);
    draw();
    ImGui::EndMenu();
}

void draw_menu(Context& context, const std::string& menu) {
    if (!ImGui::BeginMenu(menu.c_str())) return landmark("menu " + menu);
    if (menu == "Learn") {
        draw_submenu("Lessons", [&] { draw_library(context); });
        draw_submenu("Exercises", [&] { draw_exercise_list(context); });
    }
    draw_items(context, menu);
    if (menu == "View") {
        ImGui::Separator();
        for (const char* inner : {"Launch", "Playback", "Selection"})
            draw_submenu(inner, [&] { draw_items(context, inner); });
    }
    ImGui::EndMenu();
}

void key_row(std::string_view keys, std::string_view meaning) {
    const float start = ImGui::GetCursorPosX();
    text(keys, theme().accent, small_bold_font);
    ImGui::SameLine(0, 0);
    ImGui::SetCursorPosX(start + px(98));
    wrapped(meaning);
}

void draw_keys() {
    if (!begin_dialog("keys", "Keys", {900, 560})) return;
    ImGui::BeginChild("list");
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(3));
    if (ImGui::BeginTable("columns", 3)) {
        std::string_view menu;
        for (const Command& command : commands()) {
            if (command.key == ImGuiKey_None) continue;
            if (std::exchange(menu, command.menu) != command.menu) {
                if (menu == "File" || menu == "View" || menu == "Selection") ImGui::TableNextColumn();
                heading(menu);
            }
            key_row(command.key_text(), command.name);
        }
        heading("Pointer");
        key_row("Click", "Select");
        key_row("Wheel", "Zoom at the pointer");
        key_row("Drag", "Pan; in 3D, orbit");
        key_row("Right drag", "Pan");
        key_row("Ctrl+wheel", "Zoom the Timeline's rows");
        if (in_browser) key_row("Two fingers", "Pan, and pinch to zoom");
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
    ImGui::EndPopup();
}

void draw_glossary() {
    if (!begin_dialog("glossary", "Glossary", {760, 620})) return;
    ImGui::BeginChild("list");
    for (const Definition& term : glossary()) {
        text(term.name, theme().accent, small_bold_font);
        ImGui::SameLine(px(120));
        wrapped(term.meaning);
    }
    ImGui::EndChild();
    ImGui::EndPopup();
}

}  // namespace

void draw_menu_bar(Context& context, Rect& rect) {
    const Rect part = rect.cut_left(px(214));
    const Region region("menus", {part.min + ImVec2(0, px(5)), part.max}, {}, ImGuiWindowFlags_MenuBar | Region::fixed);
    if (!ImGui::BeginMenuBar()) return;
    ImGui::SetCursorPosX(px(12));
    ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, px(9));
    for (const char* menu : {"File", "View", "Learn", "Help"}) draw_menu(context, menu);
    ImGui::PopStyleVar();
    ImGui::EndMenuBar();
}

void draw_help(Context& context) {
    if (!context.view.popup.empty()) ImGui::OpenPopup(std::exchange(context.view.popup, "").c_str());
    draw_keys();
    draw_glossary();
}

}  // namespace gridlens::ui
