#include "ui/shell/context.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "setup/examples.hpp"
#include "setup/recordings.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// What tells one run from the other comes first, since the line may be cut short.
std::string caption_of(const Capture& capture, const Capture& other) {
    std::string text = fmt::format("blocks of {}", to_string(capture.launch.block));
    const std::string chip = fmt::format("{} SMs, {}", capture.device.sms, placement_of(capture.engine));
    text = capture.device == other.device ? text + " · " + chip : chip + " · " + text;
    if (capture.kernel.name != other.kernel.name) return capture.kernel.name + " · " + text;
    return capture.kernel.source_name == other.kernel.source_name ? text : capture.kernel.source_name + " · " + text;
}

}  // namespace

void ViewState::fit_all() {
    data.fitted = threads.fitted = fit_block = true;
    orbit = {.apart = orbit.apart};
    timeline = {};
}

void ViewState::take(const Stage& stage) {
    fit_all();
    colouring = stage.colouring;
    buffer = stage.setup.shown;
    before = stage.moment.before;
    slice = stage.moment.slice;
    corner = stage.moment.zoom;
    cubes = stage.cubes;
    variable = stage.moment.variable;
    all_buffers = stage.moment.all_buffers;
    pattern = stage.pattern;
}

void Context::open(const std::string& name) {
    if (!find_example(name) && !find_recording(name)) settings.remember(name);
    is_lesson_file(name) || is_exercise_file(name) ? classroom.open(*this, name) : workspace.open(name);
}

std::string Context::proposed_name(std::string_view ending) const {
    return std::filesystem::path(workspace.current()->capture().kernel.source_name).stem().string().append(ending);
}

std::vector<Pane> Context::panes(Rect rect) const {
    const Run &current = *workspace.current(), *pinned = workspace.pinned();
    if (!pinned) return {{current, rect, 0}};

    Rect left = rect.cut_left(std::floor(rect.width() / 2) - px(2));
    rect.cut_left(px(4));
    const auto caption = [](Rect& of, std::string_view role, Colour colour, const std::string& text) {
        const Rect strip = of.cut_top(px(24));
        const Pen pen(strip);
        const Rect taken =
            pen.text({strip.min.x + px(10), strip.centre().y}, role, colour, small_bold_font, left_middle);
        pen.text({taken.max.x + px(8), strip.centre().y},
                 shortened(text, small_font, strip.max.x - taken.max.x - px(12)), theme().text, small_font,
                 left_middle);
    };
    caption(left, "Pinned", theme().warning, caption_of(pinned->capture(), current.capture()));
    caption(rect, "Current", theme().accent, caption_of(current.capture(), pinned->capture()));
    return {{current, rect, 0}, {*pinned, left, 1}};
}

const CapturedBuffer* Context::shown_buffer(const Capture& capture) const {
    const CapturedBuffer* named = capture.find_buffer(view.buffer);
    return named ? named : capture.main_buffer();
}

Selection Context::selection_in(const Run& run) const { return carried_over(workspace.selection, run.outcome.capture); }

render::Scene Context::scene(const Run& run, const CapturedBuffer* buffer, std::optional<Colouring> colouring) {
    const Selection lit = selection_in(run);
    render::Scene scene{run.capture(),
                        run.analysis.get(),
                        buffer,
                        colouring.value_or(view.colouring),
                        settings.opacity,
                        view.before,
                        view.slice,
                        workspace.playback.at_ns,
                        {lit.thread, lit.warp, lit.block, lit.sm}};
    const Run* other = &run == workspace.current() ? workspace.pinned() : workspace.current();
    if (other) scene.compared = &other->capture();
    if (!buffer) return scene;
    if (other) scene.compared_buffer = shown_buffer(other->capture());

    if (auto faults = render::fault_overlay(run.capture(), *buffer)) scene.overlays.push_back(std::move(*faults));
    for (const auto& [owner, overlay] : view.overlays) {
        const bool fits = overlay.mask.empty() || overlay.mask.size() == buffer->layout.elements();
        if (&run == workspace.current() && overlay.buffer == buffer->name && fits) scene.overlays.push_back(overlay);
    }
    if (scene.colouring != Colouring::reads) return scene;
    scene.most_reads = most_reads_in(scene);
    if (scene.compared_buffer)
        scene.most_reads =
            std::max(scene.most_reads, most_reads_in({other->capture(), other->analysis.get(), scene.compared_buffer}));
    return scene;
}

std::uint32_t Context::most_reads_in(const render::Scene& scene) {
    if (!scene.reads()) return 0;
    std::erase_if(most_reads, [](const auto& entry) { return entry.first.expired(); });
    const auto [entry, fresh] = most_reads.try_emplace(scene.reads()->storage());
    if (fresh) entry->second = render::most_reads_of(scene);
    return entry->second;
}

const Run* own_run(const Workspace& workspace) {
    const Run* run = workspace.current();
    return run && run->setup.source == workspace.setup().source && run->setup.kernel == workspace.setup().kernel
               ? run
               : nullptr;
}

}  // namespace gridlens::ui
