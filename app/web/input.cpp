#include "web/input.hpp"

#include <emscripten/bind.h>
#include <imgui.h>

#include <cfloat>
#include <string>

#include "ui/widgets/gesture.hpp"

// What pointer.js and keyboard.js tell, as ImGui's events.
namespace gridlens::web {
namespace {

using emscripten::val;

/// A page may read the clipboard only when the user pastes.
std::string& pasted() {
    static std::string text;
    return text;
}

void on_pointer(float x, float y, bool finger) {
    ImGui::GetIO().AddMouseSourceEvent(finger ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
    ImGui::GetIO().AddMousePosEvent(x, y);
}

void on_gesture(float x, float y, float zoom) {
    ui::gesture().pan += ImVec2(x, y);
    ui::gesture().zoom *= zoom;
}

void on_modifiers(bool ctrl, bool shift, bool alt, bool meta) {
    ImGuiIO& io = ImGui::GetIO();
    io.AddKeyEvent(ImGuiMod_Ctrl, ctrl);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(ImGuiMod_Alt, alt);
    io.AddKeyEvent(ImGuiMod_Super, meta);
}

void on_key(const std::string& name, bool down) {
    for (int number = ImGuiKey_Tab; number <= ImGuiKey_KeypadEqual; ++number) {
        const auto key = static_cast<ImGuiKey>(number);
        if (name == ImGui::GetKeyName(key)) ImGui::GetIO().AddKeyEvent(key, down);
    }
}

/// It may come from a menu of the browser's, with no key held.
void on_paste(std::string text) {
    pasted() = std::move(text);
    const bool apple = ImGui::GetIO().ConfigMacOSXBehaviors;
    for (const bool down : {true, false}) {
        if (!down) on_key("V", false);
        on_modifiers(down && !apple, false, false, down && apple);
        if (down) on_key("V", true);
    }
}

}  // namespace

void connect_input() {
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
    ImGui::GetIO().ConfigMacOSXBehaviors = val::module_property("host")["onApple"].as<bool>();
    ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
    platform.Platform_GetClipboardTextFn = [](ImGuiContext*) { return pasted().c_str(); };
    platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) {
        val::module_property("host").call<void>("copyText", std::string(text));
    };
}

EMSCRIPTEN_BINDINGS(input) {
    using emscripten::function;
    function("pointer", on_pointer);
    function("pointerGone", +[] { ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX); });
    function("button", +[](int index, bool down) { ImGui::GetIO().AddMouseButtonEvent(index, down); });
    function("wheel", +[](float x, float y) { ImGui::GetIO().AddMouseWheelEvent(x, y); });
    function("gesture", on_gesture);
    function("modifiers", on_modifiers);
    function("key", on_key);
    function("type", +[](const std::string& text) { ImGui::GetIO().AddInputCharactersUTF8(text.c_str()); });
    function("paste", on_paste);
    function("focus", +[](bool held) { ImGui::GetIO().AddFocusEvent(held); });
}

}  // namespace gridlens::web
