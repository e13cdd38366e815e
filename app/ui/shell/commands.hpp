#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ui/shell/context.hpp"

namespace gridlens::ui {

inline constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl, shift = ImGuiMod_Shift;

/// Something that the user can ask for by name. Menus, keys, buttons and the help all come from the one table.
struct Command {
    std::string menu;  ///< Its heading in the help too.
    std::string name;
    ImGuiKeyChord key = ImGuiKey_None;
    std::function<void(Context&)> run;
    std::function<bool(const Context&)> enabled;  ///< Always, if empty.
    std::function<bool(const Context&)> checked;
    bool starts_group = false;
    bool repeats = false;  ///< While its key is held.

    [[nodiscard]] bool available(const Context& context) const { return !enabled || enabled(context); }
    /// "Ctrl+O"; empty without a key.
    [[nodiscard]] std::string key_text() const;
};

[[nodiscard]] const std::vector<Command>& commands();
[[nodiscard]] const Command& command_named(std::string_view name);

// For building the table.
void add_file_commands(std::vector<Command>& table);
[[nodiscard]] bool has_run(const Context& context);
[[nodiscard]] bool can_repeat(const Context& context);
[[nodiscard]] bool has_document(const Context& context);

/// If it is available.
void run_command(Context& context, std::string_view name);
/// Runs the commands whose keys were pressed. While text is being typed, only those that type nothing count.
void run_keys(Context& context);
void command_button(Context& context, const char* name, float width = 0);

}  // namespace gridlens::ui
