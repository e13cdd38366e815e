#include "ui/shell/shell.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "ui/editor/source_dialogs.hpp"
#include "ui/shell/bars.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/desk.hpp"
#include "ui/shell/playhead.hpp"
#include "ui/widgets/gesture.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr float hover_delay_s = 0.4F;
constexpr ImVec2 smallest_layout{860, 480};  ///< In points.
constexpr ImVec2 presented_layout{1024, 576};

}  // namespace

Shell::Shell(const Setup& setup, const WindowOptions& options, Settings& settings, std::function<void()> wake)
    : workspace_(std::move(wake)), context_(workspace_, settings) {
    // Options without a source apply to the default example, not to what was open last.
    const bool resume = !options.source_named && setup == Setup{} && settings.last;
    Setup first = resume ? *settings.last : setup;
    first.source = first.source.absolute();
    if (!first.source.is<ExampleName>()) settings.remember(first.source.file());
    if (options.link.empty()) workspace_.change(first);
    context_.view.colouring =
        options.colouring.value_or(colouring_named(settings.colouring).value_or(Colouring::block));
    // Settings of format 1 may name any tab as the upper or the lower one.
    const Settings kept = settings;
    settings.dock_open = false;
    if (find_panel(kept.view)) context_.show(kept.view);
    if (const PanelKind* dock = find_panel(kept.dock); dock && kept.dock_open && dock->is_offered(context_))
        context_.show(kept.dock);
    settings.edits = context_.editor.resume(settings.edits);
    context_.view.presenting = options.presenting;
    context_.view.offer_lesson = !options.source_named && !settings.last;
    if (!options.lesson.empty()) context_.classroom.open(context_, options.lesson, options.work);
    if (resume && options.lesson.empty() && options.link.empty() && !settings.exercise.empty())
        context_.classroom.open(context_, settings.exercise);
    if (!options.link.empty()) follow(options.link);

    ImGuiIO& io = ImGui::GetIO();
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false;  // It would keep an idle window drawing.
    io.ConfigErrorRecoveryEnableTooltip = io.ConfigErrorRecoveryEnableDebugLog = false;
}

void Shell::follow(const Link& link) {
    try {
        Visit visit(link);
        visit.begin(context_);
        named_.reset();
        if (!visit.title().empty()) named_ = {workspace_.setup().source, visit.title()};
        visit_ = std::move(visit);
    } catch (const Error& error) {
        if (!workspace_.current() && workspace_.answered()) workspace_.change({});
        workspace_.notice = {error.what(), true};
    }
}

std::optional<Link> Shell::link() const {
    if (visit_ || !workspace_.current() || !workspace_.answered()) return std::nullopt;
    return link_to(context_);
}

std::string Shell::title() const {
    const Source& source = workspace_.setup().source;
    return (named_ && named_->first == source ? named_->second : source.name()) + " – gridlens";
}

void Shell::set_look(float scale) {
    const bool presenting = context_.view.presenting;
    const ImVec2 fits = ImGui::GetIO().DisplaySize / (presenting ? presented_layout : smallest_layout);
    const float largest = std::max(std::floor(std::min(fits.x, fits.y) * 8) / 8, 0.75F);
    const Look look = presenting ? (context_.settings.light ? Look::contrast_light : Look::contrast_dark)
                                 : (context_.settings.light ? Look::light : Look::dark);
    gui_.set_look(theme_of(look), presenting ? largest : std::min(scale * context_.settings.zoom, largest));
    ImGui::GetStyle().HoverDelayShort = hover_delay_s;
}

void Shell::draw_screen() {
    Context& context = context_;
    landmarks().clear();
    panels_.update(context);
    context.classroom.update(context);
    if (visit_ && visit_->arrive(context)) visit_.reset();

    const bool presenting = context.view.presenting;
    Rect rect = begin_screen();
    run_keys(context);
    const Rect status = rect.cut_bottom(ImGui::GetFrameHeight());
    (presenting ? draw_presenting : draw_desk)(context, panels_, rect);
    context.view.nudge = {};
    draw_status_bar(context, status);
    draw_help(context);
    confirm_quitting(context);
    export_.draw(context);
    context.files.draw();
    scroll_by_gesture();
    ImGui::End();
}

void Shell::update() {
    workspace_.poll();
    export_.work(context_, panels_);
}

void Shell::draw(float scale) {
    set_look(scale);
    // The first frame after a sleep must not count the sleep as playing time.
    play_on(context_, std::min(ImGui::GetIO().DeltaTime, 0.1F));
    gui_.begin_frame();
    draw_screen();
    if (!workspace_.pinned()) context_.records[1].clear();
    gui_.end_frame(0);
}

std::optional<double> Shell::rest_s() {
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    const bool tooltip_due = imgui.HoverItemDelayId != 0 && imgui.HoverItemDelayTimer < hover_delay_s + 0.2F;
    const bool key_held = std::ranges::any_of(imgui.IO.KeysData, &ImGuiKeyData::Down) && !ImGui::IsAnyMouseDown();
    const bool fading = imgui.DimBgRatio > 0 && imgui.DimBgRatio < 1;
    const bool was_working = std::exchange(working_, workspace_.activity().has_value());
    if (imgui.InputEventsTrail.Size + imgui.InputEventsQueue.Size > 0 || (was_working && !working_))
        frames_due_ = settling_frames;
    if (--frames_due_ > 0 || context_.view.quit) return 0;
    if (is_playing(context_) || key_held || fading || exporting()) return 1.0 / 240;
    if (working_ || tooltip_due) return 0.1;
    frames_due_ = settling_frames;
    return workspace_.poll() ? std::optional(0.0) : context_.editor.pause_left_s();
}

void Shell::remember() {
    Settings& settings = context_.settings;
    const Attempt* attempt = context_.classroom.attempt();
    settings.exercise = attempt ? attempt->exercise().file.string() : "";
    context_.classroom.close(context_);
    settings.colouring = name_of(context_.view.colouring);
    for (auto& [source, edit] : context_.editor.edits()) settings.edits[source] = std::move(edit);
    if (workspace_.current()) settings.last = workspace_.current()->setup;
    if (settings.last) settings.last->edited_source.reset();
    if (workspace_.setup().edited_source)
        settings.last = workspace_.setup();  // An edit is kept even if it does not compile.
}

}  // namespace gridlens::ui
