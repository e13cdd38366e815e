#include "ui/classroom/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/image.hpp"
#include "render/screenshot.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr std::uint32_t smallest_side = 200, largest_side = 8192;

/// Makes the ImGui context that was current when it began current again.
class KeepContext {
public:
    KeepContext() = default;
    KeepContext(const KeepContext&) = delete;
    KeepContext& operator=(const KeepContext&) = delete;
    ~KeepContext() { ImGui::SetCurrentContext(imgui_); }

private:
    ImGuiContext* imgui_ = ImGui::GetCurrentContext();
};

std::string title_of(const Context& context, std::string_view view) {
    const Capture& capture = context.workspace.current()->capture();
    const CapturedBuffer* buffer = context.shown_buffer(capture);
    if (view != "Data" || !buffer) return fmt::format("{}: {}", capture.kernel.name, view);
    const std::uint32_t depth = buffer->layout.extent.z;
    return fmt::format("{} → {}, {}{}{}", capture.kernel.name, buffer->name, to_string(buffer->layout),
                       depth > 1 ? fmt::format(", slice z = {}", std::min(context.view.slice, depth - 1)) : "",
                       context.view.before ? ", before the launch" : "");
}

void draw_caption(const Workspace& workspace, std::string_view title, Rect rect) {
    const Capture& capture = workspace.current()->capture();
    const Pen pen(rect);
    const ImVec2 corner = rect.min + ImVec2(px(14), px(8));
    float room = rect.width() - px(28);
    if (const std::optional<float> at = workspace.playback.at_ns) {
        pen.text(corner + ImVec2(room, px(2)), duration_text(*at), theme().text, bold_font, {1, 0});
        room -= px(80);
    }
    pen.text(corner, shortened(title, title_font, room), theme().text, title_font);
    pen.text(corner + ImVec2(0, px(25)),
             fmt::format("{} · {} · {} · {} idle", placement_of(capture.engine), capture.device.name,
                         launch_text(capture.launch), with_commas(capture.idle_threads())),
             theme().muted);
}

}  // namespace

const Theme& theme_of(Look look) {
    const std::array themes{&dark_theme, &light_theme, &contrast_dark_theme, &contrast_light_theme};
    return *themes.at(static_cast<std::size_t>(look));
}

Figure::Figure(FigureOptions options) : options_(std::move(options)) {
    const Dim3 size = options_.size;
    if (std::min(size.x, size.y) < smallest_side || std::max(size.x, size.y) > largest_side || size.z != 1) {
        throw Error(fmt::format("a picture of {} pixels cannot be drawn; its width and height go from {} to {}",
                                to_string(size), smallest_side, largest_side));
    }
    const KeepContext keep;
    if (ImGui::GetCurrentContext()) window_scale_ = ui_scale();
    gui_ = std::make_unique<Gui>(Gui::Use::picture);
    // By area, so that a wide strip has type as large as a slide's.
    const float scale =
        std::min({std::sqrt(static_cast<float>(size.count()) / (960 * 600)) * 1.05F, size.x / 760.F, size.y / 340.F});
    gui_->set_look(theme_of(options_.look), std::max(scale, 0.75F));
    ImGui::GetIO().DisplaySize = ImVec2(size.x, size.y);
}

std::vector<std::string> Figure::views(const Context& context) const {
    if (!options_.views.empty()) return options_.views;
    return {context.workspace.current()->capture().buffers.empty() ? "Threads" : "Data"};
}

void Figure::frame(const std::function<void(Rect)>& contents) {
    const KeepContext keep;
    target_.bind({static_cast<int>(options_.size.x), static_cast<int>(options_.size.y)});
    gui_->begin_frame();
    contents(begin_screen());
    ImGui::End();
    gui_->end_frame(target_.framebuffer());
}

void Figure::settle(Context& context, Panels& panels) {
    // One panel's answer can make another ask, so it takes a round in which nothing was waited for.
    for (int quiet = 0; quiet < 2;) {
        context.show_only(views(context));
        frame([&](Rect /*rect*/) { panels.update(context); });
        quiet = context.workspace.activity() ? 0 : quiet + 1;
        context.workspace.settle();
    }
}

void Figure::draw_views(Context& context, Panels& panels, Rect rect) const {
    const std::vector<std::string> names = views(context);
    draw_caption(context.workspace, options_.title.empty() ? title_of(context, names[0]) : options_.title,
                 rect.cut_top(px(56)));
    if (names.size() > 1)
        panels.draw(context, panel_named(names[1]), rect.cut_bottom(std::round(rect.height() * 0.38F)));
    panels.draw(context, panel_named(names[0]), rect);
}

Buffer Figure::draw(Context& context, Panels& panels) {
    // Legends and ImGui's own boxes take their sizes from the frame before.
    const int frames = view_ ? 1 : 3;
    if (!view_) {
        view_ = context.view;
        for (Camera* camera : {&view_->data, &view_->threads}) camera->zoom *= gui_->scale() / window_scale_;
        view_->orbit.shift *= gui_->scale() / window_scale_;
    }
    std::swap(context.view, *view_);
    for (int i = 0; i < frames; ++i) frame([&](Rect rect) { draw_views(context, panels, rect); });
    std::swap(context.view, *view_);
    return screenshot(target_.size());
}

bool Filming::advance(Figure& figure, Context& context, Panels& panels, const std::filesystem::path& file) {
    const auto draw_at = [&](double share) {
        Workspace& workspace = context.workspace;
        const Playback own = workspace.playback;
        workspace.playback.seek(share * workspace.duration_ns(), workspace.duration_ns());
        Buffer picture = figure.draw(context, panels);
        workspace.playback = own;
        return picture;
    };
    if (!animation_) animation_ = std::make_unique<Animation>(std::array{draw_at(1), draw_at(0.25), draw_at(0.6)});
    const bool last = ++frame_ == frames;
    animation_->add(draw_at(progress()), last ? 200 : 10);
    if (last) animation_->save(file);
    return last;
}

void export_figures(const Run& run, const FigureContents& contents, const FigureOptions& options,
                    const std::filesystem::path& png, const std::filesystem::path& gif) {
    const Capture& capture = run.capture();
    const CapturedBuffer* buffer = capture.buffer_or_main(run.setup.shown);
    Workspace workspace;
    workspace.adopt(run);
    workspace.program.record = contents.program;
    if (contents.selected)
        workspace.selection = selection_of(run.outcome.capture, run.analysis.get(), buffer, *contents.selected);
    if (contents.at) workspace.playback.seek(*contents.at * workspace.duration_ns(), workspace.duration_ns());

    Figure figure(options);
    Settings settings;
    Context context{.workspace = workspace, .settings = settings};
    Panels panels;
    figure.settle(context, panels);
    if (std::ranges::count(options.views, "Sweep") > 0 && run.repeatable()) context.sweeper.start(run);
    context.view.colouring = contents.colouring;
    if (context.view.buffer.empty()) context.view.buffer = run.setup.shown;
    figure.settle(context, panels);

    const auto check_panels = [&] {
        if (workspace.notice && workspace.notice->failed) throw Error(workspace.notice->text);
    };
    if (!png.empty()) {
        const Buffer picture = figure.draw(context, panels);
        check_panels();
        write_png(png, picture.view());
    }
    if (gif.empty()) return;
    for (Filming filming; !filming.advance(figure, context, panels, gif);) check_panels();
}

}  // namespace gridlens::ui
