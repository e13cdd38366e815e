#include "ui/shell/links.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "core/text.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "setup/options.hpp"
#include "ui/shell/look.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr std::size_t longest_link = 16 << 10;

/// The keys that mean what they do in a lesson.
constexpr auto stage_keys = std::to_array<std::string_view>(
    {"open", "launch", "view", "color-by", "colour-by", "cubes", "work", "latency", "select", "zoom", "slice", "play",
     "before", "all-buffers", "phase", "line-step", "cell", "variable"});

Camera read_camera(std::string_view text) {
    constexpr double farthest = 1e9;
    const std::vector<std::string_view> parts = split(text, ",");
    if (parts.size() != 3) throw Error(fmt::format("'{}' is not a column, a row and the side of a cell", text));
    const auto within = [](std::string_view part, double least, double most) {
        return std::min(read_real(part, least), most);
    };
    return {{within(parts[0], -farthest, farthest), within(parts[1], -farthest, farthest)},
            within(parts[2], 1e-5, 200),
            false};
}

}  // namespace

Link view_link(const Context& context) {
    const Workspace& workspace = context.workspace;
    const ViewState& view = context.view;
    const Selection selection = context.selection_in(*workspace.current());
    Link link;
    const auto add = [&](bool wanted, const char* key, const auto&... value) {
        if (wanted) link.emplace_back(key, (fmt::to_string(value) + ... + std::string()));
    };
    std::vector<std::string> views;
    for (const PanelKind* kind : context.stack()) views.push_back(lower_case(kind->name));
    for (const char* notes : {"Findings", "Output"}) {
        if (views.size() == 1 && context.place() == Place::grid && context.showing(notes) &&
            views[0] != lower_case(notes))
            views.push_back(lower_case(notes));
    }
    const std::string& buffer = selection.element ? selection.buffer : view.buffer;
    add(workspace.current()->capture().find_buffer(buffer) != nullptr, "show", buffer);
    add(!views.empty(), "view", fmt::format("{}", fmt::join(views, ",")));
    add(view.colouring != Colouring::block, "color-by", name_of(view.colouring));
    if (selection) link.emplace_back("select", pick_text(selection));
    if (const Stepper& stepper = workspace.stepper; context.place() == Place::block) {
        const bool paused = stepper.trace() && !stepper.playing;
        if (paused && stepper.unit() == StepUnit::phase) add(true, "phase", stepper.phase() + 1);
        if (paused && stepper.unit() != StepUnit::phase) add(true, "line-step", stepper.step() + 1);
        if (stepper.trace() && stepper.picked) add(true, "cell", spot_text(*stepper.trace(), *stepper.picked));
        add(!view.variable.empty(), "variable", view.variable);
    } else if (const Playback& playback = workspace.playback; playback.at_ns && !playback.playing) {
        link.emplace_back("at", fmt::format("{:.4g}", 100 * *playback.at_ns / workspace.duration_ns()));
    }
    add(view.all_buffers, "all-buffers");
    add(view.slice > 0, "slice", view.slice);
    add(view.before, "before");
    if (view.cubes && context.showing("3D")) add(true, "cubes", cube_names.at(static_cast<std::size_t>(*view.cubes)));
    add(view.pattern.work != IssuePattern().work, "work", view.pattern.work);
    add(view.pattern.latency != IssuePattern().latency, "latency", view.pattern.latency);
    const Camera& camera = context.showing("Threads") ? view.threads : view.data;
    add(!camera.fitted, "camera",
        fmt::format("{:.1f},{:.1f},{:.3g}", camera.centre.x, camera.centre.y, camera.zoom / ui_scale()));
    return link;
}

Link link_to(const Context& context) {
    if (const Player* player = context.classroom.player(); player && !player->strayed()) {
        const std::filesystem::path& file = player->lesson().file;
        const std::string name = file.stem().string();
        return {{"lesson", find_lesson(name) == file ? name : file.string()},
                {"step", std::to_string(player->index() + 1)}};
    }
    if (const Attempt* attempt = context.classroom.attempt()) {
        const Exercise& exercise = attempt->exercise();
        const bool shipped = exercise.file.parent_path() == data_directory() / "assets/exercises";
        return {{"exercise", shipped ? exercise.name : exercise.file.string()}};
    }
    Setup setup = context.workspace.current()->setup;
    setup.shown.clear();  // The view has the last word on that.
    Link link = gridlens::link_to(setup);
    std::ranges::copy(view_link(context), std::back_inserter(link));
    return link;
}

Visit::Visit(const Link& link) {
    std::size_t length = 0;
    for (const auto& [key, value] : link) length += key.size() + value.size() + 1;
    if (length > longest_link) throw Error("this link is too long to be one of gridlens's");
    // Opening starts the launch afresh, wherever it stands.
    for (const bool opening : {true, false}) {
        for (const auto& [key, value] : link) {
            try {
                if ((key == "open") == opening) read(key, value);
            } catch (const Error& error) {
                throw Error(fmt::format("the link's '{}' cannot be used: {}", key, error.what()));
            }
        }
    }
}

void Visit::read(const std::string& key, const std::string& value) {
    cubes_named_ |= key == "cubes";
    if (key == "grid" && value == "fit") {
        stage_.setup.fit = true;
    } else if (std::ranges::count(stage_keys, key) > 0) {
        apply_setting(stage_, key, value, {}, {});
    } else if (key == "at") {
        stage_.moment.at = static_cast<float>(std::min(read_real(value), 100.0) / 100);
    } else if (key == "camera") {
        camera_ = read_camera(value);
    } else if (key == "lesson") {
        lesson_ = find_lesson(value).string();
    } else if (key == "exercise") {
        lesson_ = find_exercise(value).string();
    } else if (key == "step") {
        step_ = read_whole(value, 1);
    } else if (key == "theme") {
        const auto look = static_cast<Look>(read_choice(value, look_names));
        light_ = look == Look::light || look == Look::contrast_light;
    } else if (key == "present") {
        presenting_ = true;
    } else if (key == "title") {
        title_ = value;
    } else if (!read_link_option(stage_.setup, key, value)) {
        throw Error("there is no such setting");
    }
}

void Visit::begin(Context& context) const {
    context.view.offer_lesson = false;
    context.view.presenting |= presenting_;
    context.settings.light = light_.value_or(context.settings.light);
    context.classroom.close(context);
    if (context.workspace.pinned()) context.workspace.toggle_pin();
    if (lesson_.empty()) return context.workspace.change(stage_.setup);
    if (is_exercise_file(lesson_)) return context.classroom.open(context, read_exercise(lesson_).file);

    const Lesson lesson = read_lesson(lesson_);  // Here, so that its mistakes reach the caller.
    context.classroom.open(context, lesson.file);
    context.classroom.player()->go_to(step_ - 1);
}

bool Visit::arrive(Context& context) const {
    Workspace& workspace = context.workspace;
    if (!lesson_.empty() || workspace.setup() != stage_.setup) return true;
    if (!workspace.answered()) return false;
    if (workspace.problem()) return true;
    const Run& run = *workspace.current();
    const Stage::Moment& moment = stage_.moment;
    if (moment.selected && moment.selected->finding && !run.analysis && workspace.activity()) return false;

    ViewState& view = context.view;
    if (!stage_.views.empty()) context.show_only(stage_.views);
    view.take(stage_);
    if (!cubes_named_) view.cubes.reset();
    if (camera_ && (context.showing("Data") || context.showing("Threads"))) {
        view.asked_camera = camera_;
        view.asked_camera->zoom *= ui_scale();
    }
    workspace.selection = {};
    try {
        play_to(workspace, stage_);
    } catch (const Error& error) {
        workspace.notice = {fmt::format("The link's selection is not in this launch: {}", error.what()), true};
    }
    return true;
}

}  // namespace gridlens::ui
