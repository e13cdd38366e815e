#include "ui/classroom/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "core/text.hpp"
#include "data/image.hpp"
#include "render/screenshot.hpp"
#include "render/svg.hpp"
#include "run/revival.hpp"
#include "setup/examples.hpp"
#include "setup/rivals.hpp"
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
    if (view != "Data" || !buffer || context.view.all_buffers) return fmt::format("{}: {}", capture.kernel.name, view);
    const std::uint32_t depth = buffer->layout.extent.z;
    return fmt::format("{} → {}, {}{}{}", capture.kernel.name, buffer->name, to_string(buffer->layout),
                       depth > 1 ? fmt::format(", slice z = {}", std::min(context.view.slice, depth - 1)) : "",
                       context.view.before ? ", before the launch" : "");
}

/// "5 × 4 blocks of 16 × 16 threads".
std::string launch_text(const Launch& launch) {
    return fmt::format("{} block{} of {} thread{}{}", to_string(launch.grid), launch.blocks() == 1 ? "" : "s",
                       to_string(launch.block), launch.threads_per_block() == 1 ? "" : "s",
                       launch.has_clusters() ? ", in clusters of " + to_string(launch.cluster) : "");
}

void draw_caption(const Context& context, std::string_view title, Rect rect) {
    const Workspace& workspace = context.workspace;
    // A block is always traced on the CPU, in an order of warps that no GPU promises.
    const bool traced = context.place() == Place::block;
    const Capture& capture = workspace.current()->capture();
    const Pen pen(rect);
    const ImVec2 corner = rect.min + ImVec2(px(14), px(8));
    float room = rect.width() - px(28);
    if (const std::optional<float> at = workspace.playback.at_ns; at && !traced) {
        pen.text(corner + ImVec2(room, px(2)), duration_text(*at), theme().text, bold_font, {1, 0});
        room -= px(80);
    }
    pen.text(corner, shortened(title, title_font, room), theme().text, title_font);
    if (context.showing("Streams")) {
        pen.text(corner + ImVec2(0, px(25)), "modelled · " + capture.device.name, theme().muted);
        return;
    }
    // Each figure of the Speed place says for itself whether it is measured.
    if (context.place() == Place::speed && !context.showing("Sweep")) {
        pen.text(corner + ImVec2(0, px(25)),
                 context.showing("Compare") ? "On the same data"
                                            : fmt::format("{} · {}", capture.device.name, launch_text(capture.launch)),
                 theme().muted);
        return;
    }
    pen.text(corner + ImVec2(0, px(25)),
             fmt::format("{} · {} · {} · {} idle", placement_of(traced ? EngineKind::emulator : capture.engine),
                         capture.device.name, launch_text(capture.launch), with_commas(capture.idle_threads())),
             theme().muted);
}

}  // namespace

const Theme& theme_of(Look look) {
    const std::array themes{&dark_theme, &light_theme, &contrast_dark_theme, &contrast_light_theme};
    return *themes.at(static_cast<std::size_t>(look));
}

void Figure::check(Dim3 size) {
    if (std::min(size.x, size.y) < smallest_side || std::max(size.x, size.y) > largest_side || size.z != 1) {
        throw Error(fmt::format("a picture of {} pixels cannot be drawn; its width and height go from {} to {}",
                                to_string(size), smallest_side, largest_side));
    }
}

Figure::Figure(FigureOptions options) : options_(std::move(options)) {
    const Dim3 size = options_.size;
    check(size);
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

std::string Figure::title(const Context& context) const {
    return options_.title.empty() ? title_of(context, views(context)[0]) : options_.title;
}

void Figure::draw_views(Context& context, Panels& panels, Rect rect) const {
    const std::vector<const PanelKind*> stack = context.stack();
    draw_caption(context, title(context), rect.cut_top(px(56)));
    if (stack.size() > 1) panels.draw(context, *stack[1], rect.cut_bottom(std::round(rect.height() * 0.42F)));
    panels.draw(context, *stack[0], rect);
}

void Figure::paint(Context& context, Panels& panels) {
    // Legends and ImGui's own boxes take their sizes from the frame before.
    const int frames = view_ ? 1 : 3;
    if (!view_) {
        view_ = context.view;
        view_->asked = views(context);
        view_->code_only = false;
        view_->excerpt = {};
        for (Camera* camera : {&view_->data, &view_->threads}) camera->zoom *= gui_->scale() / window_scale_;
        view_->orbit.shift *= gui_->scale() / window_scale_;
    }
    std::swap(context.view, *view_);
    const auto contents = [&](Rect rect) {
        // In a film, one view's marks on the other move with the step.
        for (const PanelKind* kind : context.stack()) panels.update(context, *kind);
        draw_views(context, panels, rect);
    };
    for (int i = 0; i < frames; ++i) frame(contents);
    std::swap(context.view, *view_);
}

Buffer Figure::draw(Context& context, Panels& panels) {
    paint(context, panels);
    return screenshot(target_.size());
}

std::string Figure::draw_svg(Context& context, Panels& panels) {
    paint(context, panels);
    Svg svg;
    gui_->svg = &svg;
    paint(context, panels);
    gui_->svg = nullptr;
    return svg.document(ImVec2(options_.size.x, options_.size.y), gui_->theme().panel, title(context));
}

bool Filming::advance(Figure& figure, Context& context, Panels& panels, const std::filesystem::path& file) {
    Workspace& workspace = context.workspace;
    Stepper& stepper = workspace.stepper;
    if (!animation_) {
        capture_ = workspace.current()->outcome.capture;
        if (std::ranges::any_of(figure.options().views, looks_inside_block)) trace_ = stepper.trace();
    }
    const bool of_block = trace_ != nullptr;
    const auto check_subject = [&] {
        const Run* run = workspace.current();
        if (!run || run->outcome.capture != capture_ || (of_block && stepper.trace() != trace_))
            throw Error("The launch or the block changed while the animation was being made; export it again");
    };
    check_subject();
    const bool by_phase = of_block && stepper.unit() == StepUnit::phase;
    const auto draw_at = [&](double share) {
        const Playback own = workspace.playback;
        const std::size_t step = stepper.step();
        of_block ? stepper.seek(share)
                 : workspace.playback.seek(share * workspace.duration_ns(), workspace.duration_ns());
        Buffer picture = figure.draw(context, panels);
        workspace.playback = own;
        check_subject();
        if (of_block) stepper.go_to(step);
        return picture;
    };
    if (!animation_) {
        if (of_block)
            frames_ = static_cast<int>(
                std::clamp<std::size_t>(by_phase ? trace_->phases.size() : trace_->steps.size(), 2, frames_));
        animation_ = std::make_unique<Animation>(std::array{draw_at(1), draw_at(0.25), draw_at(0.6)});
    }
    const bool last = ++frame_ == frames_;
    const int hundredths = last ? 200 : by_phase ? 100 : of_block ? 30 : 10;
    animation_->add(draw_at(of_block ? (frame_ - 1.0) / (frames_ - 1) : progress()), hundredths);
    if (last) animation_->save(file);
    return last;
}

void export_figures(const Run& run, const FigureContents& contents, const FigureOptions& options,
                    const FigureFiles& files) {
    Workspace workspace;
    workspace.adopt(run);
    workspace.program.record = contents.program;
    play_to(workspace,
            {.setup = run.setup, .views = options.views, .moment = {.selected = contents.selected, .at = contents.at}});

    Figure figure(options);
    Settings settings;
    Context context{.workspace = workspace, .settings = settings};
    Panels panels;
    figure.settle(context, panels);
    if (std::ranges::count(options.views, "Sweep") > 0 && has_code(run.capture())) context.sweeper.start(run);
    if (const Example* example = run.setup.source.example();
        example && std::ranges::count(options.views, "Compare") > 0) {
        for (const Example* rung : rungs_of(example->ladder))
            workspace.comparer.add(with_data_of({.source = rung->name}, run.setup));
    }
    context.view.colouring = contents.colouring;
    if (context.view.buffer.empty()) context.view.buffer = run.setup.shown;
    figure.settle(context, panels);

    const auto check_panels = [&] {
        if (workspace.notice && workspace.notice->failed) throw Error(workspace.notice->text);
    };
    if (!files.png.empty()) {
        const Buffer picture = figure.draw(context, panels);
        check_panels();
        write_png(files.png, picture.view());
    }
    if (!files.svg.empty()) {
        const std::string document = figure.draw_svg(context, panels);
        check_panels();
        write_file(files.svg, document);
    }
    if (files.gif.empty()) return;
    for (Filming filming; !filming.advance(figure, context, panels, files.gif);) check_panels();
}

}  // namespace gridlens::ui
