#include <emscripten/bind.h>
#include <emscripten/heap.h>
#include <emscripten/html5_webgl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <algorithm>

#include "core/system.hpp"
#include "ui/shell/shell.hpp"
#include "web/input.hpp"
#include "web/state.hpp"

// The page around ui::Shell. app/web/page/window.js calls these.
namespace gridlens::web {
namespace {

using emscripten::val;

val host() { return val::module_property("host"); }

std::filesystem::path settings_file() { return home_directory() / "settings.json"; }

/// It lasts as long as the page.
struct Page {
    Settings settings;
    std::unique_ptr<ui::Shell> shell;
    ui::FileDialog::Request choosing;
    std::function<void()> due;  ///< What a command asked for, which waits until its frame is over.
};

Page& page() {
    static Page only;
    return only;
}

ui::Context& context() { return page().shell->context(); }

bool start_webgl() {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.depth = attributes.antialias = attributes.enableExtensionsByDefault = false;
    const auto made = emscripten_webgl_create_context("#canvas", &attributes);
    return made != 0 && emscripten_webgl_make_context_current(made) == EMSCRIPTEN_RESULT_SUCCESS;
}

/// What is saved is written among the user's files, and the script makes a download of it.
void ask_for_file(ui::FileDialog::Request request) {
    page().choosing = std::move(request);
    if (!page().choosing.save_as.empty()) {
        page().due = [] { page().choosing.done(std::filesystem::absolute(page().choosing.save_as)); };
    } else {
        host().call<void>("chooseFiles", fmt::to_string(fmt::join(page().choosing.extensions, ",")));
    }
}

/// Gives why it cannot, or nothing.
std::string start(const std::string& link) {
    if (!start_webgl())
        return "gridlens needs WebGL 2, which this browser does not offer. Turn on its graphics acceleration, or try "
               "another.";
    try {
        page().settings = load_settings(settings_file());
    } catch (const Error&) {
        page().settings = {};  // Those of a newer page.
    }
    page().shell = std::make_unique<ui::Shell>(Setup{}, ui::WindowOptions{.link = link_from_json(link)},
                                               page().settings, [] { host().call<void>("wake"); });
    connect_input();
    context().files.instead = ask_for_file;
    context().copy_link = [] { page().due = [] { host().call<void>("copyLink"); }; };
    return {};
}

/// Only the look and the exercises are remembered: the address has the launch and the view, and the user's files go
/// with the page.
void save_look() {
    const Settings &now = page().settings, first;
    if (Attempt* attempt = context().classroom.attempt()) attempt->keep();
    Settings kept = now;
    kept.view = first.view;
    kept.dock = first.dock;
    kept.dock_open = first.dock_open;
    kept.notes = first.notes;
    kept.recent.clear();
    kept.last = Setup{};
    save_settings(settings_file(), kept);
}

const char* cursor_name() {
    switch (ImGui::GetMouseCursor()) {
        case ImGuiMouseCursor_TextInput: return "text";
        case ImGuiMouseCursor_ResizeAll: return "move";
        case ImGuiMouseCursor_ResizeNS: return "ns-resize";
        case ImGuiMouseCursor_ResizeEW: return "ew-resize";
        case ImGuiMouseCursor_Hand: return "pointer";
        default: return "default";
    }
}

val frame(float width, float height, float scale, float seconds) {
    ui::Shell& shell = *page().shell;
    ImGui::GetIO().DisplaySize = {width, height};
    ImGui::GetIO().DeltaTime = std::max(seconds, 1e-4F);
    shell.update();
    shell.draw(scale);
    if (const auto due = std::exchange(page().due, nullptr)) due();

    val wishes = val::object();
    if (const std::optional<double> rest_s = shell.rest_s()) wishes.set("restSeconds", *rest_s);
    if (const std::optional<Link> link = shell.link()) wishes.set("link", link_json(*link));
    wishes.set("title", shell.title());
    wishes.set("cursor", cursor_name());
    wishes.set("typing", ImGui::GetCurrentContext()->PlatformImeData.WantTextInput);
    wishes.set("presenting", context().view.presenting);
    wishes.set("unsaved", !context().editor.unsaved().empty());
    wishes.set("drawn", context().workspace.current() != nullptr);
    return wishes;
}

/// Of files that come together, a lesson, an exercise or else a source is opened, and finds the others beside it.
void open_files(const val& list) {
    const auto paths = emscripten::vecFromJSArray<std::string>(list);
    const auto rank = [](const std::string& path) {
        return is_lesson_file(path) || is_exercise_file(path) ? 0 : Source(path).is<ExampleName>() ? 2 : 1;
    };
    context().open(*std::ranges::min_element(paths, {}, rank));
}

}  // namespace

EMSCRIPTEN_BINDINGS(page) {
    using emscripten::function;
    function("start", start);
    function("follow", +[](const std::string& link) { page().shell->follow(link_from_json(link)); });
    function("frame", frame);
    function("open", open_files);
    function("chosen", +[](const std::string& path) { page().choosing.done(path); });
    function("notify", +[](std::string text, bool failed) { context().workspace.notice = {std::move(text), failed}; });
    function("stopPresenting", +[] { context().view.presenting = false; });
    function("saveSettings", save_look);
    function("state", +[] { return state_json(*page().shell); });
    function("memoryBytes", +[] { return static_cast<double>(emscripten_get_heap_size()); });
}

}  // namespace gridlens::web
