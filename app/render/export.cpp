#include "render/export.hpp"

#include <fmt/format.h>
#include <glad/glad.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/image.hpp"
#include "render/data_picture.hpp"
#include "render/headless.hpp"
#include "render/interop.hpp"
#include "render/screenshot.hpp"
#include "render/thread_picture.hpp"

namespace gridlens::render {
namespace {

constexpr std::uint32_t smallest_side = 200, largest_side = 8192;

void draw_caption(const Scene& scene, Rect rect) {
    const Capture& capture = scene.capture;
    const Pen pen(rect);
    std::string title = capture.kernel.name;
    if (scene.buffer) title += fmt::format(" → {}, {}", scene.buffer->name, to_string(scene.buffer->layout));
    if (scene.buffer && scene.buffer->layout.extent.z > 1) title += ", slice z = 0";
    const ImVec2 corner = rect.min + ImVec2(px(14), px(8));
    pen.text(corner, title, theme().text, title_font);
    pen.text(corner + ImVec2(0, px(25)),
             fmt::format("{} · {} · {} · {} idle", capture.device.name, placement_of(capture.engine),
                         launch_text(capture.launch),
                         with_commas(capture.launch.threads() - capture.counts.working_threads)),
             theme().muted);
}

void draw_figure(Graphics graphics, CellCanvas& canvas, const Scene& scene, Rect rect) {
    draw_caption(scene, rect.cut_top(px(58)));
    const auto place_legend = [&](const Legend& legend) {
        draw_legend(legend, rect.cut_bottom(legend_height(legend, rect.width() - px(20)) + px(20)).inset(px(10)));
    };
    if (scene.buffer) {
        const DataMap map(scene.capture.launch, *scene.buffer, 0);
        Rect guess = rect;
        guess.cut_bottom(px(42));
        place_legend(data_legend(scene, map, fit_data(map.fitted_size(), guess).zoom));
        draw_data(graphics, canvas, scene, map, {rect, fit_data(map.fitted_size(), rect)});
    } else {
        const ThreadMap map(scene.capture.launch);
        place_legend(thread_legend(scene, map, fit_threads({}, map.size, rect).zoom));
        draw_threads(graphics, canvas, scene, map, {rect, fit_threads({}, map.size, rect)});
    }
}

}  // namespace

void export_png(const std::filesystem::path& path, const Capture& capture, const Analysis& analysis,
                const ExportOptions& options) {
    const Dim3 size = options.size;
    if (std::min(size.x, size.y) < smallest_side || std::max(size.x, size.y) > largest_side || size.z != 1) {
        throw Error(fmt::format("a picture of {} pixels cannot be drawn; its width and height go from {} to {}",
                                to_string(size), smallest_side, largest_side));
    }
    Scene scene{capture, &analysis, options.buffer.empty() ? capture.main_buffer() : &capture.buffer(options.buffer),
                options.colouring};
    if (options.colouring == Colouring::reads) scene.most_reads = most_reads_of(scene);
    if (scene.buffer) {
        if (auto faults = fault_overlay(capture, *scene.buffer)) scene.overlays.push_back(std::move(*faults));
    }

    const HeadlessContext context;
    Gui gui;
    Shaders shaders;
    Records records;
    CellCanvas canvas;
    Target target;
    const PixelSize pixels{static_cast<int>(size.x), static_cast<int>(size.y)};
    const Rect whole{{}, ImVec2(size.x, size.y)};
    target.bind(pixels);
    gui.set_look(dark_theme, std::max(std::min(size.x / 1100.F, size.y / 690.F), 0.75F));
    ImGui::GetIO().DisplaySize = whole.size();

    gui.begin_frame();
    ImGui::SetNextWindowPos({});
    ImGui::SetNextWindowSize(whole.size());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("figure", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar(2);
    draw_figure({shaders, records}, canvas, scene, whole);
    ImGui::End();
    gui.end_frame(target.framebuffer());
    write_png(path, screenshot(pixels).view());
}

GraphicsInfo graphics_info() {
    const HeadlessContext context;
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    return {text(GL_RENDERER), text(GL_VERSION), interop_available()};
}

}  // namespace gridlens::render
