#include <imgui_internal.h>

#include <map>

#include "ui/shell/commands.hpp"

namespace gridlens::ui {
namespace {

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

/// A text field has no use for these. A clicker's keys turn the editor's pages, but no other field's.
bool works_while_typing(ImGuiKeyChord key, const Context& context) {
    const bool clicker = key == ImGuiKey_PageDown || key == ImGuiKey_PageUp;
    return (key & ctrl) || key == ImGuiKey_F11 || key == ImGuiKey_F5 || (clicker && !context.view.editing);
}

/// ImGui says so a frame late, and keys can arrive in the frame after the click that began it.
bool typing() {
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    return imgui.IO.WantTextInput || (imgui.ActiveId != 0 && imgui.InputTextState.ID == imgui.ActiveId);
}

}  // namespace

std::string Command::key_text() const {
    static const std::map<ImGuiKeyChord, std::string> signs{
        {ImGuiKey_None, ""},         {ImGuiKey_PageUp, "Page Up"}, {ImGuiKey_PageDown, "Page Down"},
        {ImGuiKey_Comma, ","},       {ImGuiKey_Period, "."},       {ImGuiKey_Equal, "="},
        {ImGuiKey_Minus, "−"},       {ImGuiKey_Escape, "Esc"},     {ImGuiKey_LeftArrow, "←"},
        {ImGuiKey_RightArrow, "→"},  {ImGuiKey_UpArrow, "↑"},      {ImGuiKey_DownArrow, "↓"},
        {ImGuiKey_LeftBracket, "["}, {ImGuiKey_RightBracket, "]"}};
    if (key == (shift | ImGuiKey_Slash)) return "?";
    const auto bare = static_cast<ImGuiKey>(key & ~ImGuiMod_Mask_);
    return std::string(key & ctrl ? "Ctrl+" : "") + (key & shift ? "Shift+" : "") +
           (signs.contains(bare) ? signs.at(bare) : ImGui::GetKeyName(bare));
}

void run_keys(Context& context) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClosePopupsExceptModals();
        return;
    }
    for (const Command& command : commands()) {
        // On some layouts AltGr, which types [ and {, arrives as Ctrl with Alt.
        if (command.key == ImGuiKey_None || io.KeyAlt || (typing() && !works_while_typing(command.key, context)))
            continue;
        const auto key = static_cast<ImGuiKey>(command.key & ~ImGuiMod_Mask_);
        // The question mark is another key on each layout, so it is taken as typed.
        const bool pressed = command.key_text() == "?" ? io.InputQueueCharacters.contains('?')
                                                       : ImGui::IsKeyPressed(key, command.repeats) &&
                                                             modifiers_at_press(key) == (command.key & ImGuiMod_Mask_);
        if (pressed && command.available(context)) command.run(context);
    }
}

}  // namespace gridlens::ui
