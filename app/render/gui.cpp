#include "render/gui.hpp"

#include <imgui_impl_opengl3.h>

#include <cmath>
#include <initializer_list>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "render/opengl.hpp"
#include "render/system_fonts.hpp"

namespace gridlens::render {
namespace {

const Gui& current_gui() { return *static_cast<const Gui*>(ImGui::GetIO().UserData); }

/// Lets the face that was added last borrow the letters that it lacks.
void merge_system_fonts(ImFontAtlas& atlas) {
    static ImFontLoader loader;
    loader.Name = "system";
    loader.FontBakedLoadGlyph = [](ImFontAtlas* into, ImFontConfig* /*source*/, ImFontBaked* baked, void* /*data*/,
                                   ImWchar letter, ImFontGlyph* glyph, float* advance) {
        // ImGui asks for these of itself, and a search for fonts would slow every start.
        const bool own_question = letter < 0x100 || letter == IM_UNICODE_CODEPOINT_INVALID;
        return !own_question && load_system_glyph(*into, *baked, letter, glyph, advance);
    };
    ImFontConfig source;
    source.MergeMode = true;
    source.FontLoader = &loader;
    atlas.AddFont(&source);
}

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
    for (std::size_t i = 0; i < names.size(); ++i) {
        faces_[i] = io.Fonts->AddFontFromFileTTF((folder / names[i]).string().c_str());
        merge_system_fonts(*io.Fonts);
        for (ImWchar byte = 0xa0; byte <= 0xff; ++byte) faces_[i]->AddRemapChar(stray_bytes + byte, byte);
    }
    ImGui_ImplOpenGL3_Init(std::string(split(shader_preamble(), "\n")[0]).c_str());
    keep_opengl_loaded();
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
Svg* current_svg() { return current_gui().svg; }
bool drawing_picture() { return current_gui().use() == Gui::Use::picture; }
float px(float points) { return std::round(points * ui_scale()); }

}  // namespace gridlens::render
