#include "ui/commands.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "ui/panel.hpp"
#include "ui/source_dialogs.hpp"
#include "ui/widgets.hpp"
#include "workspace/launch_code.hpp"

namespace gridlens::ui {
namespace {

constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl, shift = ImGuiMod_Shift;

bool has_run(const Context& context) { return context.workspace.current() != nullptr; }
bool can_repeat(const Context& context) { return has_run(context) && context.workspace.current()->repeatable(); }
bool has_document(const Context& context) { return context.editor.document() != nullptr; }

void ask_to_open(Context& context, bool with_sources) {
    std::vector<std::string> extensions{".png", ".jpg", ".jpeg", ".npy", ".csv"};
    if (with_sources) extensions.insert(extensions.begin(), {".cu", ".cuh", ".ptx", ".gridlens"});
    context.files.ask({with_sources ? "Open a kernel, a capture or data" : "Open data", extensions, "",
                       [&context](const std::filesystem::path& path) { context.open(path.string()); }});
}

void ask_to_save(Context& context) {
    const std::filesystem::path source = context.workspace.current()->capture().kernel.source_name;
    context.files.ask({"Save the capture",
                       {".gridlens"},
                       source.stem().string() + ".gridlens",
                       [&context](const std::filesystem::path& path) {
                           context.workspace.save(path);
                           context.settings.remember(path);
                       }});
}

void copy(Context& context, const std::string& text, const char* notice) {
    ImGui::SetClipboardText(text.c_str());
    context.workspace.notice = {notice};
}

/// In one slow frame a key can go down and Ctrl come up, so the frame's events are undone back to the press.
ImGuiKeyChord modifiers_at_press(ImGuiKey key) {
    ImGuiKeyChord modifiers = ImGui::GetIO().KeyMods;
    const ImVector<ImGuiInputEvent>& events = ImGui::GetCurrentContext()->InputEventsTrail;
    for (int i = events.Size - 1; i >= 0; --i) {
        if (events[i].Type != ImGuiInputEventType_Key) continue;
        if (events[i].Key.Key == key) return modifiers;
        modifiers ^= events[i].Key.Key & ImGuiMod_Mask_;
    }
    return ImGui::GetIO().KeyMods;
}

void scale_speed(Context& context, float by) {
    float& speed = context.workspace.playback.speed;
    speed = std::clamp(speed * by, 0.125F, 4.F);
}

void zoom_text(Context& context, float by) {
    context.settings.zoom = std::clamp(context.settings.zoom + by, 0.75F, 3.F);
}

void add_file_commands(std::vector<Command>& table) {
    table.insert(table.end(),
                 {
                     {"File", "Open…", ctrl | ImGuiKey_O, [](Context& c) { ask_to_open(c, true); }},
                     {"File", "Open data…", ImGuiKey_None, [](Context& c) { ask_to_open(c, false); }, can_repeat},
                     {"File", "Save the source", ctrl | ImGuiKey_S, save_source, has_document},
                     {"File", "Save the source as…", ImGuiKey_None, save_source_as, has_document},
                     {"File", "Save capture…", ctrl | shift | ImGuiKey_S, ask_to_save,
                      [](const Context& c) { return has_run(c) && !c.workspace.saving(); }},
                     {.menu = "File",
                      .name = "Quit",
                      .key = ctrl | ImGuiKey_Q,
                      .run = [](Context& c) { c.view.quit = true; },
                      .starts_group = true},
                 });
}

void add_launch_commands(std::vector<Command>& table) {
    table.insert(
        table.end(),
        {
            {"Launch", "Run again", ImGuiKey_R, [](Context& c) { c.workspace.run_again(); }, can_repeat},
            {"Launch", "Run the edit", ctrl | ImGuiKey_R, [](Context& c) { c.editor.run_edit(); }, has_document},
            {"Launch", "Run program", ImGuiKey_F5, [](Context& c) { c.workspace.run_program(); },
             [](const Context& c) { return c.workspace.source().has_main || c.workspace.program(); }},
            {"Launch", "Pin to compare", ImGuiKey_P, [](Context& c) { c.workspace.toggle_pin(); }, has_run,
             [](const Context& c) { return c.workspace.pinned() != nullptr; }},
            {"Launch", "Stop", ctrl | ImGuiKey_Period, [](Context& c) { c.workspace.cancel(); },
             [](const Context& c) { return c.workspace.activity().has_value(); }},
            {"Launch",
             "Play or pause",
             ImGuiKey_Space,
             [](Context& c) { c.workspace.playback.toggle(); },
             has_run,
             {},
             true},
            {"Launch",
             "Step back",
             ImGuiKey_Comma,
             [](Context& c) { c.workspace.step(false); },
             has_run,
             {},
             false,
             true},
            {"Launch",
             "Step forward",
             ImGuiKey_Period,
             [](Context& c) { c.workspace.step(true); },
             has_run,
             {},
             false,
             true},
            {"Launch", "Play slower", ImGuiKey_Minus, [](Context& c) { scale_speed(c, 0.5F); }, has_run},
            {"Launch", "Play faster", ImGuiKey_Equal, [](Context& c) { scale_speed(c, 2); }, has_run},
            {"Launch", "Show the finished launch", ImGuiKey_End, [](Context& c) { c.workspace.playback.rest(); },
             has_run},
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
}

void add_view_commands(std::vector<Command>& table) {
    // The centre's tabs take the number keys, and the dock's the same with Shift.
    for (const Place place : {Place::centre, Place::dock}) {
        int count = 0;
        for (const PanelKind& kind : panel_kinds()) {
            if (kind.place != place) continue;
            const ImGuiKeyChord key =
                count < 9 ? (place == Place::dock ? shift : 0) | (ImGuiKey_1 + count) : ImGuiKey_None;
            const auto showing = [&kind](const Context& c) {
                return c.settings.view == kind.name || (c.settings.dock_open && c.settings.dock == kind.name);
            };
            table.push_back({"View",
                             std::string(kind.name),
                             key,
                             [&kind](Context& c) { c.show(kind.name); },
                             {},
                             showing,
                             count == 0 && place == Place::dock});
            ++count;
        }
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
                                   "Enlarge the lower panel",
                                   ImGuiKey_M,
                                   [](Context& c) { c.view.dock_maximised = !c.view.dock_maximised; },
                                   {},
                                   [](const Context& c) { return c.view.dock_maximised; }},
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
    for (const int by : {-1, 1}) {
        table.push_back({.menu = "Selection",
                         .name = by < 0 ? "Previous line" : "Next line",
                         .key = by < 0 ? ImGuiKey_LeftBracket : ImGuiKey_RightBracket,
                         .run =
                             [by](Context& c) {
                                 c.view.line_step = by;
                                 c.show("Warp");
                             },
                         .enabled = can_repeat,
                         .starts_group = by < 0,
                         .repeats = true});
    }
    table.push_back(
        {"Selection", "Clear", ImGuiKey_Escape, [](Context& c) { c.workspace.selection = {}; }, {}, {}, true});
}

}  // namespace

std::string Command::key_text() const {
    static const std::map<ImGuiKeyChord, std::string> signs{
        {ImGuiKey_None, ""},     {ImGuiKey_Comma, ","},     {ImGuiKey_Period, "."},      {ImGuiKey_Equal, "="},
        {ImGuiKey_Minus, "−"},   {ImGuiKey_Escape, "Esc"},  {ImGuiKey_LeftArrow, "←"},   {ImGuiKey_RightArrow, "→"},
        {ImGuiKey_UpArrow, "↑"}, {ImGuiKey_DownArrow, "↓"}, {ImGuiKey_LeftBracket, "["}, {ImGuiKey_RightBracket, "]"}};
    if (key == (shift | ImGuiKey_Slash)) return "?";
    const auto bare = static_cast<ImGuiKey>(key & ~ImGuiMod_Mask_);
    return std::string(key & ctrl ? "Ctrl+" : "") + (key & shift ? "Shift+" : "") +
           (signs.contains(bare) ? signs.at(bare) : ImGui::GetKeyName(bare));
}

const std::vector<Command>& commands() {
    static const std::vector<Command> all = [] {
        std::vector<Command> table;
        add_file_commands(table);
        add_launch_commands(table);
        add_view_commands(table);
        add_selection_commands(table);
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

void run_keys(Context& context) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClosePopupsExceptModals();
        return;
    }
    for (const Command& command : commands()) {
        if (command.key == ImGuiKey_None || (io.WantTextInput && !(command.key & ctrl))) continue;
        const auto key = static_cast<ImGuiKey>(command.key & ~ImGuiMod_Mask_);
        // The question mark is another key on each layout, so it is taken as typed.
        const bool pressed = command.key_text() == "?" ? io.InputQueueCharacters.contains('?')
                                                       : ImGui::IsKeyPressed(key, command.repeats) &&
                                                             modifiers_at_press(key) == (command.key & ImGuiMod_Mask_);
        if (pressed && command.available(context)) command.run(context);
    }
}

void command_button(Context& context, const char* name, float width) {
    const Command& command = command_named(name);
    const Disabled unavailable(!command.available(context));
    if (button(name, width, command.checked && command.checked(context))) command.run(context);
    if (command.key != ImGuiKey_None) hint("Key: " + command.key_text());
}

}  // namespace gridlens::ui
