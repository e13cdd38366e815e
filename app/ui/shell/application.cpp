#include "ui/shell/application.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "ui/editor/source_dialogs.hpp"
#include "ui/shell/bars.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/desk.hpp"
#include "ui/shell/start_glfw.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/examples.hpp"

namespace gridlens::ui {
namespace {

constexpr float hover_delay_s = 0.4F;
constexpr ImVec2 smallest_layout{860, 480};  ///< In points.
constexpr ImVec2 presented_layout{1024, 576};

[[noreturn]] void fail(std::string_view what, std::string_view advice) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    const std::string message = fmt::format("{} ({}); {}", what, reason ? reason : "no reason given", advice);
    glfwTerminate();
    throw Error(message);
}

}  // namespace

void Application::Closer::operator()(GLFWwindow* /*window*/) const { glfwTerminate(); }
void Application::Closer::operator()(ImPlotContext* plots) const { ImPlot::DestroyContext(plots); }

Application::Application(const Setup& setup, const WindowOptions& options, Host host) : host_(std::move(host)) {
    std::optional<Notice> notice;
    try {
        if (!host_.settings_file.empty()) settings_ = load_settings(host_.settings_file);
    } catch (const Error& error) {
        notice = {error.what(), true};
        host_.settings_file.clear();
    }
    open_window(options);
    try {
        // Now, while there is a window to say that it cannot be done.
        if (!host_.settings_file.empty()) gridlens::save_settings(host_.settings_file, settings_);
    } catch (const Error& error) {
        notice = {error.what(), true};
    }
    gui_ = std::make_unique<render::Gui>();
    plots_.reset(ImPlot::CreateContext());

    // Options without a source apply to the default example, not to what was open last.
    const bool resume = !options.source_named && setup == Setup{} && settings_.last;
    Setup first = resume ? *settings_.last : setup;
    if (!find_example(first.source)) {
        first.source = std::filesystem::absolute(first.source).string();
        settings_.remember(first.source);
    }
    workspace_ = std::make_unique<Workspace>(glfwPostEmptyEvent);
    workspace_->change(first);
    workspace_->notice = notice;
    context_ = std::make_unique<Context>(*workspace_, settings_);
    context_->view.colouring =
        options.colouring.value_or(colouring_named(settings_.colouring).value_or(Colouring::block));
    context_->view.presenting = options.presenting;
    context_->view.offer_lesson = !options.source_named && !settings_.last;
    if (!options.lesson.empty()) context_->classroom.open(*context_, options.lesson);
    panels_ = std::make_unique<Panels>();

    ImGuiIO& io = ImGui::GetIO();
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false;  // It would keep an idle window drawing.
    io.ConfigErrorRecoveryEnableTooltip = io.ConfigErrorRecoveryEnableDebugLog = false;
    ImGui_ImplGlfw_InitForOpenGL(window(), true);
    glfwSetWindowUserPointer(window(), context_.get());
    glfwSetDropCallback(window(), [](GLFWwindow* on, int count, const char** paths) {
        if (count > 0) static_cast<Context*>(glfwGetWindowUserPointer(on))->open(paths[0]);
    });
}

Application::~Application() { ImGui_ImplGlfw_Shutdown(); }

void Application::open_window(const WindowOptions& options) {
    if (!start_glfw()) fail("cannot open a window", "without a display, use 'gridlens run', with --png for a picture");
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, host_.visible);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // The projector keeps its picture while the laptop is used.
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gridlens");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gridlens");

    int width = settings_.width, height = settings_.height;
    if (options.size) {
        width = static_cast<int>(options.size->x);
        height = static_cast<int>(options.size->y);
    } else if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        int room_x = 0, room_y = 0;
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room_x, &room_y);
        const float scale = ImGui_ImplGlfw_GetContentScaleForMonitor(monitor);
        width = std::min(static_cast<int>(width * scale), room_x);
        height = std::min(static_cast<int>(height * scale), room_y);
    }
    window_.reset(glfwCreateWindow(width, height, "gridlens", nullptr, nullptr));
    if (!window_) fail("cannot open a window with OpenGL 3.3", "update the graphics driver, or install Mesa");
    glfwSetWindowSizeLimits(window(), 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window());
    glfwSwapInterval(host_.vsync);
    render::load_opengl([](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); });
}

float Application::monitor_scale() const { return ImGui_ImplGlfw_GetContentScaleForWindow(window()); }

void Application::set_look() {
    const bool presenting = context_->view.presenting;
    const ImVec2 fits = ImGui::GetIO().DisplaySize / (presenting ? presented_layout : smallest_layout);
    const float largest = std::max(std::floor(std::min(fits.x, fits.y) * 8) / 8, 0.75F);
    const Look look = presenting ? (settings_.light ? Look::contrast_light : Look::contrast_dark)
                                 : (settings_.light ? Look::light : Look::dark);
    gui_->set_look(theme_of(look), presenting ? largest : std::min(monitor_scale() * settings_.zoom, largest));
    ImGui::GetStyle().HoverDelayShort = hover_delay_s;
}

void Application::draw_screen() {
    Context& context = *context_;
    landmarks().clear();
    panels_->update(context);
    context.classroom.update(context);

    const bool presenting = context.view.presenting;
    Rect rect = begin_screen(presenting ? 0 : ImGuiWindowFlags_MenuBar);
    if (!presenting) {
        const Rect menu_bar = rect.cut_top(ImGui::GetFrameHeight());
        ImGui::GetBackgroundDrawList()->AddRectFilled(menu_bar.min, menu_bar.max, theme().window);
    }
    run_keys(context);
    draw_menus(context);
    const Rect status = rect.cut_bottom(ImGui::GetFrameHeight());
    (presenting ? draw_presenting : draw_desk)(context, *panels_, rect);
    context.view.nudge = {};
    draw_status_bar(context, status);
    confirm_quitting(context);
    export_.draw(context);
    context.files.draw();
    ImGui::End();
}

void Application::frame(const std::function<void(render::PixelSize)>& drawn) {
    glfwPollEvents();
    context_->view.quit |= glfwWindowShouldClose(window()) != 0;  // An unsaved edit can still call it off.
    glfwSetWindowShouldClose(window(), GLFW_FALSE);
    workspace_->poll();
    const std::string title = std::filesystem::path(workspace_->setup().source).filename().string() + " – gridlens";
    if (title != glfwGetWindowTitle(window())) glfwSetWindowTitle(window(), title.c_str());
    export_.work(*context_, *panels_);
    full_screen_.set(window(), host_.visible && context_->view.presenting);
    ImGui_ImplGlfw_NewFrame();
    const ImGuiIO& io = ImGui::GetIO();
    set_look();
    // The first frame after a sleep must not count the sleep as playing time.
    workspace_->playback.advance(std::min(io.DeltaTime, 0.1F), workspace_->duration_ns());

    gui_->begin_frame();
    draw_screen();
    if (!workspace_->pinned()) context_->records[1].clear();
    gui_->end_frame(0);
    if (drawn) drawn(render::pixel_size({{}, io.DisplaySize}));
    glfwSwapBuffers(window());
    ++frames_;
}

void Application::run() {
    constexpr int settling_frames = 3;  // ImGui sizes some things from the frame before.
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    int due = settling_frames;
    while (!context_->view.quit) {
        frame();
        const bool tooltip_due = imgui.HoverItemDelayId != 0 && imgui.HoverItemDelayTimer < hover_delay_s + 0.2F;
        const bool key_held = std::ranges::any_of(imgui.IO.KeysData, &ImGuiKeyData::Down) && !ImGui::IsAnyMouseDown();
        const bool fading = imgui.DimBgRatio > 0 && imgui.DimBgRatio < 1;
        if (imgui.InputEventsTrail.Size + imgui.InputEventsQueue.Size > 0) due = settling_frames;
        if (--due > 0 || context_->view.quit) continue;

        if (workspace_->playback.playing || key_held || fading || exporting()) {
            glfwWaitEventsTimeout(1.0 / 240);
        } else if (workspace_->activity() || tooltip_due) {
            glfwWaitEventsTimeout(0.1);
        } else if (workspace_->poll()) {
            due = settling_frames;
        } else {
            glfwWaitEvents();
            due = settling_frames;
        }
    }
}

void Application::save_settings() {
    if (host_.settings_file.empty()) return;
    context_->classroom.close(*context_);
    const auto [width, height] = full_screen_.own_size(window());
    settings_.width = static_cast<int>(width / monitor_scale());
    settings_.height = static_cast<int>(height / monitor_scale());
    settings_.colouring = name_of(context_->view.colouring);
    if (workspace_->current()) settings_.last = workspace_->current()->setup;
    if (settings_.last) settings_.last->edited_source.reset();
    if (workspace_->setup().edited_source)
        settings_.last = workspace_->setup();  // An edit is kept even if it does not compile.
    gridlens::save_settings(host_.settings_file, settings_);
}

int run_window(const Setup& setup, const WindowOptions& options) {
    if (!options.lesson.empty())
        static_cast<void>(read_lesson(options.lesson));  // Its mistakes belong on the terminal.
    Application application(setup, options, {config_directory() / "settings.json"});
    application.run();
    try {
        application.save_settings();
    } catch (const Error& error) {
        fmt::print(stderr, "gridlens: {}\n", error.what());
    }
    return 0;
}

}  // namespace gridlens::ui
