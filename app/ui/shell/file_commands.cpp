#include "core/platform.hpp"
#include "data/data_file.hpp"
#include "ui/editor/source_dialogs.hpp"
#include "ui/shell/commands.hpp"
#include "workspace/saving.hpp"

namespace gridlens::ui {
namespace {

void ask_to_open(Context& context, bool with_sources) {
    std::vector<std::string> extensions = data_file_endings();
    if (with_sources)
        extensions.insert(extensions.begin(), {".cu", ".cuh", ".ptx", ".gridlens", ".lesson", ".exercise"});
    context.files.ask({with_sources ? "Open a kernel, a capture, a lesson, an exercise or data" : "Open data",
                       extensions, "", [&context](const std::filesystem::path& path) { context.open(path.string()); }});
}

/// A command that asks where to save the current run in this form.
Command saving(const char* name, ImGuiKeyChord key, const char* title, SaveAs form) {
    const auto ask = [title, form](Context& context) {
        const bool trace = form == SaveAs::chrome_trace;
        const std::string extension = trace ? ".json" : ".gridlens";
        context.files.ask({title,
                           {extension},
                           context.proposed_name((form == SaveAs::handout ? "-handout" : "") + extension),
                           [&context, form, trace](const std::filesystem::path& path) {
                               save_in_background(context.workspace, path, form);
                               if (!trace) context.settings.remember(path);
                           }});
    };
    return {"File", name, key, ask, [](const Context& c) { return has_run(c) && !is_saving(c.workspace); }};
}

}  // namespace

void add_file_commands(std::vector<Command>& table) {
    table.insert(
        table.end(),
        {
            {"File", "New", ctrl | ImGuiKey_N, [](Context& c) { c.open("new_kernel"); }},
            {"File", "Open…", ctrl | ImGuiKey_O, [](Context& c) { ask_to_open(c, true); }},
            {"File", "Open data…", ImGuiKey_None, [](Context& c) { ask_to_open(c, false); }, can_repeat},
            {"File", "Save the source", ctrl | ImGuiKey_S, save_source, has_document},
            {"File", "Save the source as…", ImGuiKey_None, save_source_as, has_document},
            saving("Save capture…", ctrl | shift | ImGuiKey_S, "Save the capture", SaveAs::capture),
            saving("Save a handout…", ImGuiKey_None, "Save the capture without its code", SaveAs::handout),
            {"File", "Export a figure or a page…", ctrl | ImGuiKey_E, [](Context& c) { c.view.popup = "export"; },
             has_run},
            saving("Export the timeline…", ImGuiKey_None, "Save the timeline as a Chrome trace", SaveAs::chrome_trace),
        });
    if (in_browser) return;
    table.push_back({.menu = "File",
                     .name = "Quit",
                     .key = ctrl | ImGuiKey_Q,
                     .run = [](Context& c) { c.view.quit = true; },
                     .starts_group = true});
}

}  // namespace gridlens::ui
