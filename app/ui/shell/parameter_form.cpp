#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "data/fill.hpp"
#include "ui/widgets/fields.hpp"
#include "ui/widgets/form.hpp"
#include "workspace/buffer_words.hpp"

namespace gridlens::ui {
namespace {

void set_argument(Workspace& workspace, const std::string& name, const std::string& value) {
    Setup setup = workspace.setup();
    setup.arguments[name] = value;
    if (trim(value).empty()) setup.arguments.erase(name);
    workspace.change(std::move(setup));
}

void draw_declaration(const Argument& argument, bool guessed) {
    Rect rect = reserve({ImGui::GetContentRegionAvail().x, px(15)});
    const Pen pen(rect.inset(-px(4)));
    const float y = rect.centre().y + px(2);
    if (guessed) {
        rect.max.x = pen.text({rect.max.x, y}, "guessed", theme().warning, small_font, right_middle).min.x - px(8);
        landmark("guessed " + argument.name);
    }
    const std::string name = shortened(argument.name, small_bold_font, rect.width());
    rect.min.x = pen.text({rect.min.x, y}, name, theme().text, small_bold_font, left_middle).max.x + px(8);
    pen.text({rect.min.x, y}, shortened(argument.type, small_font, rect.width()), theme().muted, small_font,
             left_middle);
    hint(fmt::format("{} {}", argument.type, argument.name));
}

void draw_contents(Context& context, const Argument& argument, BufferWords& words) {
    constexpr std::array<std::pair<Fill, std::string_view>, 5> fills{{{Fill::zeros, ""},
                                                                      {Fill::ones, ""},
                                                                      {Fill::iota, "0, 1, 2 and so on"},
                                                                      {Fill::random, ""},
                                                                      {Fill::picture, "a sample scene"}}};
    const std::string shown = !words.file.empty()      ? std::filesystem::path(words.file).filename().string()
                              : words.contents.empty() ? "zeros"
                                                       : words.contents;
    if (!begin_choices("contents", shown, Form::row("Contents"))) return;
    for (const auto& [fill, detail] : fills) {
        if (!choice(name_of(fill), shown == name_of(fill), detail)) continue;
        const CapturedBuffer* buffer = context.workspace.current()->capture().find_buffer(argument.name);
        if (!std::exchange(words.file, "").empty() && words.size.empty() && buffer)
            words.size = to_string(buffer->layout.extent, "x");
        words.contents = name_of(fill);
    }
    if (choice("A file…", !words.file.empty(), "a picture, .npy or .csv")) {
        context.files.ask({"Open data for " + argument.name,
                           {".png", ".jpg", ".jpeg", ".npy", ".csv"},
                           "",
                           [&context, name = argument.name, words](const std::filesystem::path& path) {
                               set_argument(context.workspace, name,
                                            BufferWords{path, "", words.type, words.channels, ""}.text());
                           }});
    }
    ImGui::EndCombo();
}

void draw_channels(BufferWords& words) {
    static const std::vector<std::pair<std::string_view, std::string_view>> kinds{
        {"", "As declared"},           {"grey", "Grey"},          {"rgb", "RGB, interleaved"},
        {"rgba", "RGBA, interleaved"}, {"planar", "RGB, planar"}, {"rgba:planar", "RGBA, planar"}};
    const auto chosen = std::ranges::find(kinds, words.channels, [](const auto& kind) { return kind.first; });
    if (!begin_choices("channels", chosen == kinds.end() ? words.channels : chosen->second, Form::row("Channels")))
        return;
    for (const auto& [word, label] : kinds) {
        if (choice(label, word == words.channels)) words.channels = word;
    }
    ImGui::EndCombo();
}

/// A file's elements are all there are, so a new width that divides them brings its height with it.
void draw_size(const CapturedBuffer& buffer, BufferWords& words) {
    const Dim3 old = buffer.layout.extent;
    std::string size = words.size.empty() ? to_string(old, "x") : words.size;
    if (text_field("size", size, Form::row("Size"))) {
        const std::uint32_t width = parse_number<std::uint32_t>(trim(size)).value_or(0);
        const bool divides = !words.file.empty() && width > 0 && old.count() % width == 0;
        words.size = divides ? fmt::format("{}x{}", width, old.count() / width) : size;
    }
    hint("Such as 1000, 76x62 or 20x14x10; or made of other arguments, as in [height,width] or [blocks]");
}

/// The same value as its text, a part at a time.
void draw_buffer(Context& context, const Argument& argument, const CapturedBuffer& buffer) {
    BufferWords words = words_for(context.workspace.setup(), argument);
    const std::string was = words.text();
    ImGui::Indent(px(10));
    draw_size(buffer, words);
    if (!context.workspace.setup().recorded) draw_contents(context, argument, words);
    draw_channels(words);
    const bool shown = context.shown_buffer(context.workspace.current()->capture()) == &buffer;
    if (button("Show", Form::row(""), shown && context.settings.view == "Data")) {
        context.view.buffer = buffer.name;
        context.show("Data");
    }
    ImGui::Unindent(px(10));
    if (words.text() != was) set_argument(context.workspace, argument.name, words.text());
}

void draw_argument(Context& context, Form& form, const Argument& argument) {
    Workspace& workspace = context.workspace;
    const std::string stated = stated_value(workspace.setup(), argument.name);
    const CapturedBuffer* buffer = argument.is_buffer && !argument.is_variable
                                       ? workspace.current()->capture().find_buffer(argument.name)
                                       : nullptr;
    draw_declaration(argument, stated.empty() && argument.guessed);

    std::string value = workspace.setup().arguments.contains(argument.name) ? stated : argument.value;
    const float width = ImGui::GetContentRegionAvail().x - (buffer ? px(32) : 0);
    if (text_field("arg " + argument.name, value, width)) set_argument(workspace, argument.name, value);
    hint("Type a value and press Enter, or leave it empty for a guess.");

    // One buffer is open at a time, and the launch panel's ImGui window remembers which.
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID key = ImGui::GetID("open buffer");
    const auto own = static_cast<int>(ImGui::GetID(argument.name.c_str()));
    const bool open = buffer && storage.GetInt(key) == own;
    if (buffer) {
        ImGui::SameLine(0, px(4));
        if (icon_button(fmt::format("Size and contents of {}", argument.name).c_str(), open ? Icon::up : Icon::down))
            storage.SetInt(key, open ? 0 : own);
    }
    // The Data row has taken its own buffer's problem, but may be out of sight.
    const std::string subject = "arg " + argument.name;
    if (workspace.problem() && workspace.problem()->subject() == subject && !form.problem_is(subject)) {
        ImGui::PushID(own);
        callout(workspace.problem()->what(), theme().error);
        landmark("problem of " + argument.name);
        ImGui::PopID();
    }
    form.problem({subject});
    if (open) draw_buffer(context, argument, *buffer);
}

}  // namespace

void draw_parameters(Context& context, Form& form) {
    Workspace& workspace = context.workspace;
    const Capture& capture = workspace.current()->capture();
    std::vector<Argument> arguments = capture.kernel.arguments;
    // A value given by position, or for a parameter that an edit has since renamed, needs a field to be cleared in.
    for (const auto& [name, value] : workspace.setup().arguments) {
        if (std::ranges::count(arguments, name, &Argument::name) == 0) arguments.push_back({.name = name});
    }
    for (const Argument& argument : arguments) draw_argument(context, form, argument);

    ImGui::Spacing();
    Setup setup = workspace.setup();
    std::uint32_t shared = setup.shared_bytes.value_or(capture.launch.shared_bytes);
    if (drag_number("shared", "bytes", shared, Form::row("Shared"), 0)) {
        setup.shared_bytes = shared;
        workspace.change(std::move(setup));
    }
    form.problem({"shared"});
}

}  // namespace gridlens::ui
