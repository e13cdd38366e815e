#include "ui/shell/parameter_form.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "data/data_file.hpp"
#include "data/fill.hpp"
#include "setup/changes.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

void set_argument(Workspace& workspace, const std::string& name, const Value& value) {
    Setup setup = workspace.setup();
    setup.arguments[name] = value;
    if (value.text().empty()) setup.arguments.erase(name);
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

void draw_contents(Context& context, const Argument& argument, BufferValue& value) {
    constexpr std::array<std::pair<Fill, std::string_view>, 6> fills{{{Fill::zeros, ""},
                                                                      {Fill::ones, ""},
                                                                      {Fill::iota, "0, 1, 2 and so on"},
                                                                      {Fill::shuffled, "the same in a random order"},
                                                                      {Fill::random, ""},
                                                                      {Fill::picture, "a sample scene"}}};
    const std::string contents = value.contents_text();
    const std::string shown = value.file()       ? std::filesystem::path(contents).filename().string()
                              : contents.empty() ? "zeros"
                                                 : contents;
    if (!begin_choices("contents", shown, Form::row("Contents"))) return;
    for (const auto& [fill, detail] : fills) {
        if (!choice(name_of(fill), shown == name_of(fill), detail)) continue;
        const CapturedBuffer* buffer = context.workspace.current()->capture().find_buffer(argument.name);
        if (value.file() && !value.extent() && buffer) value.size = buffer->layout.extent;
        value.contents = fill;
    }
    if (choice("A file…", value.file() != nullptr, "a picture, .npy or .csv")) {
        context.files.ask(
            {"Open data for " + argument.name, data_file_endings(), "",
             [&context, name = argument.name, value](const std::filesystem::path& path) {
                 set_argument(context.workspace, name,
                              BufferValue{{}, DataFile{path.string()}, value.scalar, value.channels, value.planar});
             }});
    }
    ImGui::EndCombo();
}

void draw_channels(BufferValue& value) {
    struct Kind {
        std::optional<std::uint32_t> channels;
        bool planar;
        std::string_view label;
    };
    static constexpr auto kinds = std::to_array<Kind>({{{}, false, "As declared"},
                                                       {1, false, "Grey"},
                                                       {3, false, "RGB, interleaved"},
                                                       {4, false, "RGBA, interleaved"},
                                                       {{}, true, "RGB, planar"},
                                                       {4, true, "RGBA, planar"}});
    const auto is_chosen = [&](const Kind& kind) {
        return kind.channels == value.channels && kind.planar == value.planar;
    };
    const auto chosen = std::ranges::find_if(kinds, is_chosen);
    const std::string other = BufferValue{.channels = value.channels, .planar = value.planar}.text();
    if (!begin_choices("channels", chosen == kinds.end() ? other : chosen->label, Form::row("Channels"))) return;
    for (const Kind& kind : kinds) {
        if (choice(kind.label, is_chosen(kind)))
            std::tie(value.channels, value.planar) = std::tie(kind.channels, kind.planar);
    }
    ImGui::EndCombo();
}

/// A file's elements are all there are, so a new width that divides them brings its height with it.
void draw_size(Workspace& workspace, const CapturedBuffer& buffer, BufferValue value) {
    const Dim3 old = buffer.layout.extent;
    std::string size = value.size_text().empty() ? to_string(old, "x") : value.size_text();
    if (text_field("size", size, Form::row("Size"))) {
        const std::uint32_t width = Value(size).whole().value_or(0);
        if (value.file() && width > 0 && old.count() % width == 0)
            size = fmt::format("{}x{}", width, old.count() / width);
        value.size = {};
        // What is no size stays as it was typed, and is refused beside the field.
        const Value typed(value.text() + (value.text().empty() || size.empty() ? "" : ":") + size);
        const std::optional<BufferValue> sized = typed.buffer_if_any();
        set_argument(workspace, buffer.name, sized ? Value(*sized) : typed);
    }
    hint("Such as 1000, 76x62 or 20x14x10; or made of other arguments, as in [height,width] or [blocks]");
}

/// The same value as its text, a part at a time.
void draw_buffer(Context& context, const Argument& argument, const CapturedBuffer& buffer) {
    const BufferValue was = buffer_value(context.workspace.setup(), argument);
    BufferValue value = was;
    ImGui::Indent(px(10));
    draw_size(context.workspace, buffer, value);
    if (!context.workspace.setup().recorded) draw_contents(context, argument, value);
    draw_channels(value);
    const bool shown = context.shown_buffer(context.workspace.current()->capture()) == &buffer;
    if (button("Show", Form::row(""), shown && context.showing("Data"))) {
        context.view.buffer = buffer.name;
        context.show("Data");
    }
    ImGui::Unindent(px(10));
    if (value != was) set_argument(context.workspace, argument.name, value);
}

void draw_argument(Context& context, Form& form, const Argument& argument) {
    Workspace& workspace = context.workspace;
    const Value* stated = stated_value(workspace.setup(), argument.name);
    const CapturedBuffer* buffer = argument.is_buffer && !argument.is_variable
                                       ? workspace.current()->capture().find_buffer(argument.name)
                                       : nullptr;
    draw_declaration(argument, !stated && argument.guessed);

    std::string value = workspace.setup().arguments.contains(argument.name) ? stated->text() : argument.value;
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
    const std::string subject = "arg " + argument.name;
    form.problem({subject});
    if (open) draw_buffer(context, argument, *buffer);
}

void draw_cluster(Workspace& workspace, Form& form) {
    const Capture& capture = workspace.current()->capture();
    Setup setup = workspace.setup();
    if (capture.device.major < 9 && !setup.cluster) return;
    Dim3 cluster = setup.cluster.value_or(capture.launch.cluster);
    if (drag_extent("cluster", cluster, Form::row("Cluster"), std::max(capture.launch.grid.rank(), cluster.rank()))) {
        setup.cluster = cluster;
        workspace.change(std::move(setup));
    }
    form.problem({"cluster"});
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
    draw_cluster(workspace, form);
}

}  // namespace gridlens::ui
