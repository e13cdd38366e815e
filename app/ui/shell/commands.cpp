#include "ui/shell/commands.hpp"

#include <algorithm>

#include "core/platform.hpp"
#include "report/launch_code.hpp"
#include "setup/options.hpp"
#include "ui/classroom/lesson_files.hpp"
#include "ui/shell/panel.hpp"
#include "ui/shell/playhead.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/program_run.hpp"

namespace gridlens::ui {
namespace {

void copy(Context& context, const std::string& text, const char* notice) {
    ImGui::SetClipboardText(text.c_str());
    context.workspace.notice = {notice};
}

void scale_speed(Context& context, float by) {
    float& speed = context.workspace.playback.speed;
    speed = std::clamp(speed * by, 0.125F, 4.F);
}

void zoom_text(Context& context, float by) {
    context.settings.zoom = std::clamp(context.settings.zoom + by, 0.75F, 3.F);
}

void add_launch_commands(std::vector<Command>& table) {
    table.insert(
        table.end(),
        {
            {"Launch", "Run again", ImGuiKey_R, [](Context& c) { c.workspace.run_again(); }, can_repeat},
            {"Launch", "Run the edit", ctrl | ImGuiKey_R, [](Context& c) { c.editor.run_edit(); }, has_document},
            {"Launch", "Run program", ImGuiKey_F5, [](Context& c) { run_program(c.workspace); },
             [](const Context& c) { return can_run_program(c.workspace); }},
            {"Launch", "Pin to compare", ImGuiKey_P, [](Context& c) { c.workspace.toggle_pin(); }, has_run,
             [](const Context& c) { return c.workspace.pinned() != nullptr; }},
            {"Launch", "Stop", ctrl | ImGuiKey_Period, [](Context& c) { c.workspace.cancel(); },
             [](const Context& c) { return c.workspace.activity().has_value(); }},
            {"Launch",
             "Copy code",
             ImGuiKey_None,
             [](Context& c) {
                 copy(c, launch_code(c.workspace.current()->capture()), "Copied the launch as CUDA code");
             },
             has_run,
             {},
             true},
            {"Launch", "Copy command", ImGuiKey_None,
             [](Context& c) {
                 copy(c, launch_command(c.workspace.current()->setup), "Copied the launch as a command");
             },
             has_run},
        });
    if (in_browser) table.push_back({"Launch", "Copy link", ImGuiKey_None, [](Context& c) { c.copy_link(); }, has_run});
}

void add_playback_commands(std::vector<Command>& table) {
    const auto add = [&](const char* name, ImGuiKey key, std::function<void(Context&)> run, bool repeats = false) {
        table.push_back({.menu = "Playback",
                         .name = name,
                         .key = key,
                         .run = std::move(run),
                         .enabled = has_run,
                         .repeats = repeats});
    };
    add("Play or pause", ImGuiKey_Space, toggle_playing);
    add("Step back", ImGuiKey_Comma, [](Context& c) { step_playhead(c, false); }, true);
    add("Step forward", ImGuiKey_Period, [](Context& c) { step_playhead(c, true); }, true);
    add("Previous line", ImGuiKey_LeftBracket, [](Context& c) { step_by_line(c, false); }, true);
    add("Next line", ImGuiKey_RightBracket, [](Context& c) { step_by_line(c, true); }, true);
    add("Play slower", ImGuiKey_Minus, [](Context& c) { scale_speed(c, 0.5F); });
    add("Play faster", ImGuiKey_Equal, [](Context& c) { scale_speed(c, 2); });
    add("Go to the end", ImGuiKey_End, play_to_end);
}

void next_view(Context& context) {
    std::vector<const PanelKind*> kinds;
    for (const PanelKind& kind : panel_kinds()) {
        if (kind.place == context.place() && kind.is_offered(context)) kinds.push_back(&kind);
    }
    const auto shown = std::ranges::find_if(kinds, [&](const PanelKind* kind) { return context.showing(kind->name); });
    context.show(kinds[(shown - kinds.begin() + 1) % kinds.size()]->name);
}

void add_view_commands(std::vector<Command>& table) {
    int key = ImGuiKey_1;
    for (const PlaceLabel& each : place_labels) {
        table.push_back({"View",
                         std::string(each.name),
                         key++,
                         [&each](Context& c) { c.go_to(each.place); },
                         {},
                         [&each](const Context& c) { return c.place() == each.place; }});
    }
    table.push_back({"View", "Next view of the place", ImGuiKey_V, next_view});
    for (const char* notes : {"Launch", "Findings", "Output"}) {
        table.push_back({"View",
                         notes == std::string_view("Launch") ? "Data and parameters" : notes,
                         key++,
                         [notes](Context& c) { c.show(notes); },
                         {},
                         [notes](const Context& c) { return c.showing(notes); },
                         key == ImGuiKey_6});
    }
    const auto next_colouring = [](Context& c) {
        c.view.colouring =
            static_cast<Colouring>((static_cast<std::size_t>(c.view.colouring) + 1) % colouring_names.size());
    };
    table.insert(table.end(), {
                                  {"View", "Fit", ImGuiKey_F, [](Context& c) { c.view.fit_all(); }, {}, {}, true},
                                  {"View", "Next colouring", ImGuiKey_C, next_colouring},
                                  {"View",
                                   "Values before the launch",
                                   ImGuiKey_B,
                                   [](Context& c) { c.view.before = !c.view.before; },
                                   {},
                                   [](const Context& c) { return c.view.before; }},
                                  {"View",
                                   "All buffers side by side",
                                   ImGuiKey_A,
                                   [](Context& c) { c.view.all_buffers = !c.view.all_buffers; },
                                   {},
                                   [](const Context& c) { return c.view.all_buffers; }},
                                  {"View",
                                   "The picture over the SMs",
                                   ImGuiKey_M,
                                   [](Context& c) {
                                       c.settings.with_picture = !c.settings.with_picture;
                                       c.view.asked.clear();
                                   },
                                   {},
                                   [](const Context& c) { return c.settings.with_picture; }},
                                  {"View",
                                   "Light theme",
                                   ImGuiKey_T,
                                   [](Context& c) { c.settings.light = !c.settings.light; },
                                   {},
                                   [](const Context& c) { return c.settings.light; },
                                   true},
                                  {"View", "Larger", ctrl | ImGuiKey_Equal, [](Context& c) { zoom_text(c, 0.125F); }},
                                  {"View", "Smaller", ctrl | ImGuiKey_Minus, [](Context& c) { zoom_text(c, -0.125F); }},
                              });
}

void add_selection_commands(std::vector<Command>& table) {
    const auto move = [&](const char* name, ImGuiKey key, Cell by) {
        table.push_back({.menu = "Selection",
                         .name = name,
                         .key = key,
                         .run = [by](Context& c) { c.view.nudge = by; },
                         .enabled = has_run,
                         .repeats = true});
    };
    move("Move left", ImGuiKey_LeftArrow, {-1, 0});
    move("Move right", ImGuiKey_RightArrow, {1, 0});
    move("Move up", ImGuiKey_UpArrow, {0, -1});
    move("Move down", ImGuiKey_DownArrow, {0, 1});
    const auto clear = [](Context& c) {
        c.workspace.selection = {};
        c.workspace.stepper.picked.reset();
        c.workspace.stepper.race.reset();
    };
    table.push_back({"Selection", "Clear", ImGuiKey_Escape, clear, {}, {}, true});
}

void add_lesson_commands(std::vector<Command>& table) {
    const auto in_lesson = [](const Context& c) { return c.classroom.player() != nullptr; };
    table.insert(table.end(),
                 {
                     {"Learn",
                      "Next step",
                      ImGuiKey_PageDown,
                      [](Context& c) { c.classroom.player()->next(); },
                      [](const Context& c) { return c.classroom.player() && !c.classroom.player()->at_end(); },
                      {},
                      true},
                     {"Learn", "Previous step", ImGuiKey_PageUp, [](Context& c) { c.classroom.player()->previous(); },
                      [](const Context& c) { return c.classroom.player() && !c.classroom.player()->at_start(); }},
                     {"Learn", "Return to the step", ImGuiKey_Home, [](Context& c) { c.classroom.player()->restore(); },
                      in_lesson},
                     {"Learn", "Save a copy to edit…", ImGuiKey_None, ask_to_copy_lesson, in_lesson},
                     {"Learn", "Save as a page…", ImGuiKey_None, ask_for_lesson_page,
                      [](const Context& c) { return c.classroom.player() && !c.workspace.activity(); }},
                     {"Learn", "Leave the lesson", ImGuiKey_None, [](Context& c) { c.classroom.close(c); }, in_lesson},
                     {"Learn",
                      "Present",
                      ImGuiKey_F11,
                      [](Context& c) { c.view.presenting = !c.view.presenting; },
                      {},
                      [](const Context& c) { return c.view.presenting; },
                      true},
                 });
}

}  // namespace

bool has_run(const Context& context) { return context.workspace.current() != nullptr; }

bool can_repeat(const Context& context) { return has_run(context) && context.workspace.current()->repeatable(); }

bool has_document(const Context& context) { return context.editor.document() != nullptr; }

const std::vector<Command>& commands() {
    static const std::vector<Command> all = [] {
        std::vector<Command> table;
        add_file_commands(table);
        add_launch_commands(table);
        add_view_commands(table);
        add_playback_commands(table);
        add_selection_commands(table);
        add_lesson_commands(table);
        table.push_back({"Help", "Keys", shift | ImGuiKey_Slash, [](Context& c) { c.view.popup = "keys"; }});
        table.push_back({"Help", "Glossary", ImGuiKey_F1, [](Context& c) { c.view.popup = "glossary"; }});
        return table;
    }();
    return all;
}

const Command& command_named(std::string_view name) {
    const auto found = std::ranges::find(commands(), name, &Command::name);
    require(found != commands().end());
    return *found;
}

void run_command(Context& context, std::string_view name) {
    if (const Command& command = command_named(name); command.available(context)) command.run(context);
}

void command_button(Context& context, const char* name, float width) {
    const Command& command = command_named(name);
    const Disabled unavailable(!command.available(context));
    if (button(name, width, command.checked && command.checked(context))) command.run(context);
    if (command.key != ImGuiKey_None) hint("Key: " + command.key_text());
}

}  // namespace gridlens::ui
