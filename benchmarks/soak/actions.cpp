#include "actions.hpp"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <thread>

#include "core/files.hpp"
#include "core/presets.hpp"
#include "setup/changes.hpp"
#include "setup/examples.hpp"
#include "setup/recordings.hpp"
#include "support/kernels.hpp"
#include "ui/shell/commands.hpp"
#include "ui/widgets/landmarks.hpp"

namespace gridlens::soak {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sources_kept = 8;

template <typename T>
using List = std::initializer_list<T>;

bool asks_for_a_file() {
    const ImGuiWindow* dialog = ImGui::GetTopMostPopupModal();
    return dialog && std::string_view(dialog->Name) == "files";
}

}  // namespace

Actions::Actions(test::Driver& driver, Setup home, std::uint32_t seed)
    : driver_(driver), workspace_(driver.workspace()), home_(std::move(home)), random_(seed) {
    fs::copy(test::test_file("../benchmarks/soak/faults.cu"), "faults.cu");
    fs::copy(test::test_file("captures/scale-h100.gridlens"), "measured.gridlens");
    fs::copy(test::test_file("data/files"), ".");
    write_file("table.csv", "1,2,3\n4,5,6\n");
    write_file("broken.cu", "__global__ void k( {");
    for (const char* name : {"broken.gridlens", "broken.png", "broken.ptx"}) write_file(name, "nothing of the kind");
    // Compiled now, since a later action would stop the compiler each time.
    open_faulty();
    driver_.settle();
}

void Actions::act() {
    struct Kind {
        std::string_view name;
        std::uint32_t per_mille;
        void (Actions::*run)();
    };
    static constexpr auto kinds = std::to_array<Kind>({
        {"launch change", 130, &Actions::change_launch},
        {"data change", 50, &Actions::change_data},
        {"device change", 20, &Actions::change_device},
        {"example", 80, &Actions::switch_source},
        {"faulty kernel", 50, &Actions::open_faulty},
        {"file or recording", 50, &Actions::open_file},
        {"lesson", 40, &Actions::follow_lesson},
        {"edit", 5, &Actions::edit_source},
        {"export", 5, &Actions::export_figure},
        {"cancel", 60, &Actions::cancel},
        {"resize", 40, &Actions::resize},
        {"command", 250, &Actions::command},
        {"click", 120, &Actions::click_control},
        {"pointer", 100, &Actions::work_canvas},
    });
    const Kind* kind = kinds.data();
    for (std::uint32_t roll = below(1000); roll >= kind->per_mille; ++kind) roll -= kind->per_mille;
    (this->*kind->run)();

    const auto patience = std::chrono::steady_clock::now() + std::chrono::milliseconds(pick(List<int>{0, 2, 30, 150}));
    while (workspace_.activity() && !workspace_.poll() && std::chrono::steady_clock::now() < patience)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    driver_.frames();
    answer_dialog();
    observe();
    ++tally_[std::string(kind->name)];
}

void Actions::go_home() {
    ImGui::ClosePopupsOverWindow(nullptr, false);
    ImGui::ClearActiveID();
    ui::Context& context = driver_.context();
    context.classroom.close(context);
    context.editor.discard_all();
    if (workspace_.pinned()) workspace_.toggle_pin();
    context.settings = {};
    std::destroy_at(&context.shaders);
    std::construct_at(&context.shaders);
    context.view.colouring = Colouring::block;
    context.view.asked.clear();
    context.view.presenting = false;
    context.view.all_buffers = false;
    context.view.fit_all();
    glfwSetWindowSize(driver_.application().window(), 860, 480);
    // The code and data of the last few launches are kept, so the same ones come last each time.
    for (const Example& example : std::span(examples()).first(sources_kept)) {
        workspace_.change({.source = example.name, .engine = home_.engine, .check = false});
        workspace_.settle();
    }
    for (int launch = 0; launch < 2; ++launch) {
        workspace_.change(home_);
        driver_.settle();
    }
    // A view's textures have the size at which it was last drawn, and llvmpipe keeps textures on the heap.
    for (int side = 0; side < 2; ++side) {
        workspace_.toggle_pin();
        for (const std::string_view view : view_names) {
            context.show_only({std::string(view)});
            driver_.settle();
        }
    }
    context.settings = {};
    context.view.asked.clear();
    driver_.settle();
    // ImGui keeps its buffers at their largest for a minute, and glyphs of every size until it needs the room.
    ImGui::GetIO().Fonts->CompactCache();
    ImGui::GetCurrentContext()->GcCompactAll = true;
    driver_.settle();
    if (workspace_.problem()) {
        ++failures_[workspace_.problem()->what()];
    } else if ((driver_.capture().engine == EngineKind::gpu) != (home_.engine == EngineChoice::gpu)) {
        ++failures_["the engine was lost"];
    }
}

Dim3 Actions::extent(std::uint32_t most) {
    if (below(12) == 0) return {pick(List<std::uint32_t>{0, 1025, UINT32_MAX}), pick(List<std::uint32_t>{0, 65536})};
    return {1 + below(most), below(3) == 0 ? 1 : 1 + below(most), below(5) == 0 ? 1 + below(4) : 1};
}

ImVec2 Actions::point_in(test::Rect rect) { return rect.min + rect.size() * ImVec2(below(100), below(100)) / 100; }

void Actions::change_launch() {
    Setup setup = workspace_.setup();
    switch (below(6)) {
        case 0: setup.grid = extent(12); break;
        case 1: setup.grid.reset(); break;
        case 2: setup.shared_bytes = pick(List<std::uint32_t>{0, 1024, 16384, 40000, 1U << 20}); break;
        default: setup.block = extent(32);
    }
    setup.fit = !setup.grid;
    workspace_.change(std::move(setup));
}

void Actions::change_data() {
    const Run* run = workspace_.current();
    if (!run || !run->repeatable() || !data_argument(run->capture())) return change_launch();
    workspace_.change(with_data_size(run->setup, run->capture(), extent(below(8) == 0 ? 600 : 80)));
}

void Actions::change_device() {
    static const std::vector<Device> devices = device_presets();
    Setup setup = workspace_.setup();
    setup.engine = EngineChoice::emulator;
    setup.device = pick(devices).id;
    setup.sms = below(2) == 0 ? std::nullopt : std::optional(below(40));
    workspace_.change(std::move(setup));
}

void Actions::switch_source() {
    Setup setup = home_;
    setup.source = pick(examples()).name;
    setup.check = below(4) != 0;
    workspace_.change(std::move(setup));
}

void Actions::open_faulty() {
    Setup setup = home_;
    setup.source = fs::absolute("faults.cu");
    setup.kernel = pick(List<const char*>{"wild_write", "odd_address", "failed_assert", "endless", "shared_overrun",
                                          "chatter", "recursive"});
    setup.time_limit_s = pick(List<double>{0.02, 0.02, 1});
    workspace_.change(std::move(setup));
}

void Actions::open_file() {
    if (below(6) == 0) return driver_.context().open(pick(recordings()).name);
    driver_.context().open(pick(List<const char*>{
        "measured.gridlens", "saved.gridlens", "saved.cu", "rgba.png", "turned6.jpg", "fortran.npy", "table.csv",
        "saved.lesson", "missing.cu", "broken.cu", "broken.gridlens", "broken.png", "broken.ptx"}));
}

void Actions::follow_lesson() {
    ui::Context& context = driver_.context();
    if (!context.classroom.player() || below(3) == 0) context.open(pick(context.classroom.library()).file);
    if (Player* player = context.classroom.player()) {
        player->go_to(below(player->lesson().steps.size()));
        if (player->asking() && below(2) == 0) player->guess("20");
    }
}

void Actions::export_figure() {
    ImGui::ClosePopupsOverWindow(nullptr, false);
    ui::run_command(driver_.context(), "Export a figure or a page…");
    for (int frame = 0; frame < 2; ++frame) driver_.frames();
    const char* button = pick(List<const char*>{"Save a picture…", "Save an animation…"});
    if (test::Driver::shows(button)) driver_.click(button);
}

void Actions::edit_source() {
    Editor& editor = driver_.context().editor;
    if (!editor.document()) return;
    editor.document()->replace(editor.document()->saved() + pick(List<const char*>{"\n", "\nnot CUDA\n"}));
    editor.run_edit();
}

void Actions::cancel() {
    if (below(2) == 0) change_launch();
    std::this_thread::sleep_for(std::chrono::microseconds(below(3000)));
    if (workspace_.activity()) ++tally_["(work stopped)"];
    ui::run_command(driver_.context(), "Stop");
}

void Actions::resize() {
    glfwSetWindowSize(driver_.application().window(), static_cast<int>(640 + below(500)),
                      static_cast<int>(400 + below(300)));
}

void Actions::command() {
    const ui::Command command = pick(ui::commands());
    if (command.available(driver_.context())) command.run(driver_.context());
}

void Actions::click_control() {
    if (ui::landmarks().empty()) return;
    const auto [name, rect] = pick(ui::landmarks());
    driver_.click(point_in(rect));
    if (!ImGui::GetIO().WantTextInput || asks_for_a_file()) return;
    // Source that is typed at random would only keep the compiler busy.
    if (!test::Driver::shows("editor")) {
        ImGuiIO& io = ImGui::GetIO();
        driver_.press(ImGuiMod_Ctrl | ImGuiKey_A);
        io.AddInputCharactersUTF8(pick(List<const char*>{"0", "1", "3", "8", "17", "-1", "99999999", "9x5", "%s%n"}));
        for (const bool down : {true, false}) io.AddKeyEvent(ImGuiKey_Enter, down);
        driver_.frames();
    }
    if (!asks_for_a_file()) ImGui::ClearActiveID();
}

void Actions::work_canvas() {
    const ImVec2 at = point_in({{}, ImGui::GetIO().DisplaySize});
    switch (below(4)) {
        case 0: return driver_.drag(at, point_in({{-60, -60}, {60, 60}}));
        case 1: return driver_.wheel(at, static_cast<float>(below(41)) - 20);
        case 2: return driver_.click(at);
        default: ImGui::GetIO().AddMousePosEvent(at.x, at.y);
    }
}

/// A file dialog is answered at once, so that no random click can lead it out of the folder.
void Actions::answer_dialog() {
    driver_.context().view.quit = false;
    if (asks_for_a_file()) {
        driver_.frames();
        driver_.press(ImGuiMod_Ctrl | ImGuiKey_A);
        driver_.type(fs::absolute("saved"));
        // The second agrees to replace the file.
        for (int press = 0; press < 2 && asks_for_a_file(); ++press) driver_.press(ImGuiKey_Enter);
        ++tally_["(file dialogs)"];
    } else if (below(3) != 0) {
        return;
    }
    ImGui::ClosePopupsOverWindow(nullptr, false);
}

void Actions::observe() {
    if (test::Driver::shows("panel error")) ++failures_[workspace_.notice ? workspace_.notice->text : "a panel threw"];
    if (workspace_.problem()) ++tally_["(frames with a refusal)"];
    const Run* run = workspace_.current();
    if (!run || seen_.lock() == run->outcome.capture) return;
    seen_ = run->outcome.capture;
    ++tally_[!run->repeatable()                         ? "(captures opened)"
             : run->capture().engine == EngineKind::gpu ? "(launches shown: gpu)"
                                                        : "(launches shown: emulator)"];
    if (!run->capture().faults.empty()) ++tally_["(launches with faults)"];
}

}  // namespace gridlens::soak
