#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "ui/form.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {

void draw_parameters(Context& context, Form& form) {
    Workspace& workspace = context.workspace;
    const Capture& capture = workspace.current()->capture();
    Setup setup = workspace.setup();
    for (const Argument& argument : capture.kernel.arguments) {
        const auto given = setup.arguments.find(argument.name);
        const bool guessed = given == setup.arguments.end() && argument.guessed;
        std::string value = given == setup.arguments.end() ? argument.value : given->second;
        ImGui::SetNextItemWidth(Form::row(argument.name));
        ImGui::PushStyleColor(ImGuiCol_Text, guessed ? theme().muted : theme().text);
        const bool entered =
            ImGui::InputText(("##" + argument.name).c_str(), &value, ImGuiInputTextFlags_EnterReturnsTrue);
        ImGui::PopStyleColor();
        landmark("arg " + argument.name);
        hint(fmt::format("{} {}{}. Type a value and press Enter; leave it empty for a guess.", argument.type,
                         argument.name, guessed ? ", guessed" : ""));
        if (entered) setup.arguments[argument.name] = value;
        if (entered && value.empty()) setup.arguments.erase(argument.name);
        form.problem({"arg " + argument.name});
    }

    std::uint32_t shared = setup.shared_bytes.value_or(capture.launch.shared_bytes);
    if (drag_number("shared", "bytes", shared, Form::row("Shared"), 0)) setup.shared_bytes = shared;
    form.problem({"shared"});
    if (setup != workspace.setup()) workspace.change(std::move(setup));
}

}  // namespace gridlens::ui
