#include "render/theme.hpp"

#include <dlfcn.h>
#include <glad/glad.h>
#include <imgui_impl_opengl3.h>

#include <cmath>
#include <initializer_list>

#include "core/error.hpp"
#include "core/files.hpp"

namespace gridlens::render {

const Theme dark_theme{.window = rgb(0x0d1015),
                       .panel = rgb(0x191d25),
                       .canvas = rgb(0x11141a),
                       .field = rgb(0x272d39),
                       .border = rgb(0x313846),
                       .text = rgb(0xe6eaf1),
                       .muted = rgb(0x9aa4b6),
                       .accent = rgb(0x6cb2ff),
                       .good = rgb(0x62c9a0),
                       .warning = rgb(0xf2b84b),
                       .error = rgb(0xff7b86),
                       .unwritten = rgb(0x47232e),
                       .keyword = rgb(0xc7a2f7),
                       .builtin = rgb(0x6cc6ff),
                       .number = rgb(0xf2b87b)};

const Theme light_theme{.window = rgb(0xdde1e8),
                        .panel = rgb(0xf5f6f9),
                        .canvas = rgb(0xffffff),
                        .field = rgb(0xe4e8ef),
                        .border = rgb(0xcbd1db),
                        .text = rgb(0x1b212c),
                        .muted = rgb(0x586275),
                        .accent = rgb(0x1766cf),
                        .good = rgb(0x11795a),
                        .warning = rgb(0x9a6200),
                        .error = rgb(0xc4263b),
                        .unwritten = rgb(0xf6d5da),
                        .keyword = rgb(0x7a3cc2),
                        .builtin = rgb(0x0b69b5),
                        .number = rgb(0xa85408)};

const Theme contrast_dark_theme{.window = rgb(0x3c4350),
                                .panel = rgb(0x000000),
                                .canvas = rgb(0x0b0d11),
                                .field = rgb(0x262b35),
                                .border = rgb(0x79839a),
                                .text = rgb(0xffffff),
                                .muted = rgb(0xcfd6e3),
                                .accent = rgb(0x7fc4ff),
                                .good = rgb(0x5fe6ad),
                                .warning = rgb(0xffd04d),
                                .error = rgb(0xff8f98),
                                .unwritten = rgb(0x5c2432),
                                .keyword = rgb(0xdfc2ff),
                                .builtin = rgb(0x7fd4ff),
                                .number = rgb(0xffcf8f)};

const Theme contrast_light_theme{.window = rgb(0xc3c9d4),
                                 .panel = rgb(0xffffff),
                                 .canvas = rgb(0xf4f6f9),
                                 .field = rgb(0xdfe4ec),
                                 .border = rgb(0x6b7488),
                                 .text = rgb(0x000000),
                                 .muted = rgb(0x2c3442),
                                 .accent = rgb(0x0044b3),
                                 .good = rgb(0x005c3f),
                                 .warning = rgb(0x7a4700),
                                 .error = rgb(0xa80019),
                                 .unwritten = rgb(0xf3c2ca),
                                 .keyword = rgb(0x5a14a8),
                                 .builtin = rgb(0x004a8f),
                                 .number = rgb(0x7f3800)};

namespace {

const Gui& current_gui() { return *static_cast<const Gui*>(ImGui::GetIO().UserData); }

void set_colours(ImGuiStyle& style, const Theme& t) {
    const auto set = [&](Colour colour, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    set(t.text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
    set(t.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    set(t.panel, {ImGuiCol_WindowBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg});
    set(mix(t.panel, t.field, 0.25F), {ImGuiCol_PopupBg, ImGuiCol_TableRowBgAlt});
    set(0, {ImGuiCol_ChildBg, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg, ImGuiCol_BorderShadow});
    set(t.border, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
    set(mix(t.border, t.muted, 0.3F), {ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
    set(t.field, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Tab});
    set(mix(t.field, t.accent, 0.15F),
        {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    set(mix(t.field, t.accent, 0.25F),
        {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TabSelected});
    set(t.accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TextLink,
                   ImGuiCol_NavCursor, ImGuiCol_PlotHistogram});
    set(with_alpha(t.accent, 0.35F), {ImGuiCol_TextSelectedBg});
    set(with_alpha(rgb(0), 0.45F), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

Gui::Gui(Use use) : use_(use), outer_(ImGui::GetCurrentContext()) {
    const std::array names{"IBMPlexSans-Regular.ttf", "IBMPlexSans-SemiBold.ttf", "SourceCodePro-Regular.ttf"};
    const std::filesystem::path folder = data_directory() / "fonts";
    for (const char* name : names) {
        if (!exists(folder / name))
            throw Error("the font " + (folder / name).string() + " is missing; reinstall gridlens");
    }
    context_ = ImGui::CreateContext();
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = this;
    io.IniFilename = nullptr;
    for (std::size_t i = 0; i < names.size(); ++i)
        faces_[i] = io.Fonts->AddFontFromFileTTF((folder / names[i]).c_str());
    ImGui_ImplOpenGL3_Init("#version 330 core");
    // The back end's first shutdown closes this library, yet every other context goes on using its functions.
    dlopen("libOpenGL.so.0", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    set_look(dark_theme, 1);
}

Gui::~Gui() {
    ImGui::SetCurrentContext(context_);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(context_);
    ImGui::SetCurrentContext(outer_);
}

void Gui::set_look(const Theme& theme, float scale) {
    if (theme_ == &theme && scale_ == scale) return;
    theme_ = &theme;
    scale_ = scale;
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.ItemInnerSpacing = {6, 4};
    style.CellPadding = {6, 2};
    style.FrameRounding = style.GrabRounding = 5;
    style.PopupRounding = style.WindowRounding = 7;
    style.ScrollbarSize = 10;
    style.DisabledAlpha = 0.45F;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = body_font.size;
    style.FontScaleMain = scale;
    set_colours(style, theme);
}

void Gui::begin_frame() {
    ImGui::SetCurrentContext(context_);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void Gui::end_frame(unsigned framebuffer) {
    ImGui::Render();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(theme_->panel);
    glClearColor(ground.x, ground.y, ground.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

const Theme& theme() { return current_gui().theme(); }
ImFont* face_of(Font font) { return current_gui().face(font.face); }
float ui_scale() { return current_gui().scale(); }
bool drawing_picture() { return current_gui().use() == Gui::Use::picture; }
float px(float points) { return std::round(points * ui_scale()); }

}  // namespace gridlens::render
