#include <GLFW/glfw3.h>

#include <thread>

#include "core/files.hpp"
#include "driver.hpp"
#include "setup/examples.hpp"
#include "support/kernels.hpp"
#include "toolchain/process.hpp"
#include "ui/shell/commands.hpp"

namespace gridlens::test {
namespace {

namespace fs = std::filesystem;

/// A kernel whose last line is left open, so that a test can type its value and its end.
std::string kernel_with(const std::string& rest, const std::string& line_end = "\n") {
    return "__global__ void put(int* out, int n) {" + line_end + "    out[threadIdx.x] = " + rest;
}

/// The editor on a file of its own.
class Source : public ::testing::Test {
protected:
    void open(const std::string& contents) {
        write_file(file, contents);
        window.emplace(
            gridlens::Setup{.source = file, .grid = Dim3{}, .block = Dim3{32}, .engine = EngineChoice::emulator});
    }

    /// Types over the last characters of the text.
    void retype(int characters, const std::string& text) {
        window->click("editor");
        window->press(ImGuiMod_Ctrl | ImGuiKey_End);
        for (int i = 0; i < characters; ++i) window->press(ImGuiKey_Backspace);
        window->type(text);
    }

    void save() {
        window->press(ImGuiMod_Ctrl | ImGuiKey_S);
        window->settle();
    }

    void answer_dialog(const fs::path& path) {
        window->frames();
        window->type(path);
        window->press(ImGuiKey_Enter);
        window->settle();
    }

    void wait_until(const std::function<bool()>& done) {
        for (int i = 0; i < 1000 && !done(); ++i) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            window->settle();
        }
        EXPECT_TRUE(done());
    }

    void more(const std::string& choice) {
        window->click("More about the code");
        window->frames();
        window->click(choice);
    }

    int result() { return values_of<int>(window->capture(), "out")[0]; }
    Document& document() { return *window->context().editor.document(); }

    TemporaryDirectory folder;
    fs::path file = folder.path() / "mon noyau é.cu";
    std::optional<Driver> window;
};

TEST_F(Source, SavingRunsTheEditAndKeepsTheLineEndsAndTheMark) {
    open("\xEF\xBB\xBF" + kernel_with("1;}", "\r\n"));
    retype(3, "2;");
    window->press(ImGuiKey_Enter);
    window->type("}");
    window->press(ImGuiKey_Escape);
    EXPECT_EQ(document().text, kernel_with("2;\n}"));
    save();
    EXPECT_EQ(read_file(file), "\xEF\xBB\xBF" + kernel_with("2;\r\n}", "\r\n"));
    EXPECT_EQ(result(), 2);
}

TEST_F(Source, ACompileErrorStandsOnItsLineAndADefineMendsIt) {
    open(kernel_with("VALUE;}"));
    EXPECT_TRUE(window->shows("line 2 compiler"));
    for (const char* sign : {"compile error", "problem", "problem in full", "standing did not run"})
        EXPECT_TRUE(window->shows(sign)) << sign;
    window->click("editor");
    window->press(ImGuiMod_Ctrl | ImGuiKey_Home);
    window->press(ImGuiKey_Enter);
    EXPECT_TRUE(window->shows("line 3 compiler"));

    more("Options…");
    window->frames();
    window->click("Defines");
    window->type("VALUE=7");
    window->click("Apply");
    window->settle();
    EXPECT_FALSE(window->shows("compile error"));
    EXPECT_EQ(result(), 7);
}

TEST_F(Source, AnotherEditorsSaveRunsButNeverMeetsAnEditUnasked) {
    open(kernel_with("1;}"));
    write_file(file, kernel_with("22;}"));
    wait_until([&] { return result() == 22; });
    EXPECT_EQ(document().text, kernel_with("22;}"));

    retype(4, "3;}");
    write_file(file, kernel_with("1;}"));
    save();
    EXPECT_TRUE(window->shows("conflict"));
    EXPECT_EQ(read_file(file), kernel_with("1;}"));
    EXPECT_EQ(document().text, kernel_with("3;}"));

    window->click("Load it");
    window->settle();
    EXPECT_EQ(result(), 1);
    window->click("Restore my edit");
    write_file(file, kernel_with("22;}"));
    wait_until([&] { return window->shows("conflict"); });
    window->click("Overwrite it");
    window->settle();
    EXPECT_EQ(read_file(file), kernel_with("3;}"));
    EXPECT_EQ(result(), 3);
}

TEST_F(Source, AnEditOutlivesAFailedSaveASwitchAndARequestToQuit) {
    open(kernel_with("1;}"));
    retype(0, " // mine");
    fs::permissions(file, fs::perms::owner_read);
    save();
    EXPECT_TRUE(window->shows("file failure"));
    EXPECT_EQ(read_file(file), kernel_with("1;}"));
    fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);

    window->context().open("scale");
    window->settle();
    glfwSetWindowShouldClose(window->application().window(), GLFW_TRUE);
    window->settle();
    EXPECT_FALSE(window->context().view.quit);
    window->click("Show the edit");
    window->settle();
    EXPECT_EQ(document().text, kernel_with("1;} // mine"));

    window->press(ImGuiMod_Ctrl | ImGuiKey_Q);
    window->settle();
    window->click("Save and quit");
    EXPECT_TRUE(window->context().view.quit);
    EXPECT_EQ(read_file(file), kernel_with("1;} // mine"));
}

TEST_F(Source, AnExampleIsSavedUnderANewNameWithItsLaunch) {
    const fs::path original = find_example("bug_rounded_down")->path;
    const std::string before = read_file(original);
    window.emplace(gridlens::Setup{.source = "bug_rounded_down", .engine = EngineChoice::emulator});
    const Launch launch = window->capture().launch;
    retype(0, "// mine");
    EXPECT_THROW(document().save_copy(original), Error);
    save();
    answer_dialog(file);

    EXPECT_EQ(read_file(original), before);
    EXPECT_TRUE(read_file(file).ends_with("}\n// mine"));
    EXPECT_EQ(window->workspace().current()->setup.source.file(), file);
    EXPECT_EQ(window->capture().launch, launch);
    EXPECT_EQ(window->capture().buffer("out").layout.extent, (Dim3{100, 70}));
    EXPECT_TRUE(window->context().editor.unsaved().empty());
}

TEST_F(Source, APauseRunsTheEditAndNoLetterIsAShortcut) {
    open(kernel_with("1;}"));
    const Settings before = window->context().settings;
    retype(3, "5;}");
    for (const ui::Command& command : ui::commands()) {
        const bool types =
            command.key != ImGuiKey_None && !(command.key & ImGuiMod_Ctrl) && command.key_text().size() <= 3;
        if (types && command.key != ImGuiKey_Escape && !command.key_text().starts_with("F1") &&
            command.key != ImGuiKey_F5)
            window->press(command.key);
    }
    window->press(ImGuiKey_Space);
    wait_until([&] { return result() == 5; });
    EXPECT_EQ(window->context().settings, before);
    EXPECT_FALSE(window->workspace().pinned() || window->workspace().playback.playing ||
                 window->context().view.all_buffers);
    EXPECT_EQ(read_file(file), kernel_with("1;}"));
}

TEST_F(Source, InALatin1FileTheCursorIsWhereItIsDrawnAndTheBytesStay) {
    const std::string code = kernel_with("1;} // d\xe9j\xe0 \xe9t\xe9 \xef\x9e\x80\xe9");
    open(code);
    retype(0, "!");
    for (int i = 0; i < 9; ++i) window->press(ImGuiKey_LeftArrow);
    window->type("x");
    save();
    EXPECT_EQ(read_file(file), kernel_with("1;} // d\xe9j\xe0 x\xe9t\xe9 \xef\x9e\x80\xe9!"));
}

TEST_F(Source, ChineseAndJapaneseComeFromTheSystemsFont) {
    if (run_process({"sh", "-c", "fc-list ':charset=4e2d 306e' | grep -q ."}).status != 0)
        GTEST_SKIP() << "no such font";
    open(kernel_with("1;} // 中文の"));
    ImFontBaked* font = render::face_of(render::code_font)->GetFontBaked(16);
    EXPECT_TRUE(font->FindGlyphNoFallback(0x4e2d) && font->FindGlyphNoFallback(0x306e));
}

TEST_F(Source, TheCompilersWarningsStandOnTheirLinesEvenFromItsCache) {
    for (int start = 0; start < 2; ++start) {
        open(kernel_with("1;\n    int unused;\n}"));
        window->click("tab Findings");
        EXPECT_TRUE(window->shows("line 3 compiler") && window->shows("compiler warnings"));
        EXPECT_FALSE(window->shows("problem"));
    }
}

TEST_F(Source, SeveralKernelsAreAChoiceAndNoError) {
    open(kernel_with("1;}\n__global__ void other(int* out) { out[0] = 2; }"));
    EXPECT_FALSE(window->shows("problem"));
    window->click("run other");
    window->settle();
    EXPECT_EQ(result(), 2);
}

TEST_F(Source, ANewKernelRuns) {
    window.emplace(picture_setup());
    window->press(ImGuiMod_Ctrl | ImGuiKey_N);
    window->settle();
    EXPECT_EQ(values_of<float>(window->capture(), "out"), values_of<float>(window->capture(), "in"));
    EXPECT_TRUE(window->shows("standing no errors"));
}

TEST_F(Source, AnEditThatWasCutShortIsBackAtTheNextStart) {
    write_file(file, kernel_with("1;}"));
    const gridlens::Setup setup{.source = file, .grid = Dim3{}, .block = Dim3{32}, .engine = EngineChoice::emulator};
    const ui::WindowOptions options{.size = Dim3{1280, 720}, .source_named = true};
    window.emplace(setup, options, folder.path() / "settings.json");
    retype(3, "8;}");
    EXPECT_TRUE(window->application().save_settings());
    window.emplace(setup, options, folder.path() / "settings.json");
    EXPECT_EQ(document().text, kernel_with("8;}"));
    EXPECT_EQ(read_file(file), kernel_with("1;}"));
    wait_until([&] { return result() == 8; });
}

TEST_F(Source, ATemplateInstanceCanBeTyped) {
    open("template <int N> " + kernel_with("N;}"));
    window->click("kernel");
    window->frames();
    window->enter("instance", "put<9>");
    EXPECT_EQ(result(), 9);
}

TEST_F(Source, TheMarginHasFindingsAndCountsAndThePtxFollowsTheCursor) {
    window.emplace(gridlens::Setup{.source = "bug_bank_conflict", .engine = EngineChoice::emulator});
    more("Counts");
    for (const char* mark : {"line 18 bank-conflict", "line 18 passes 32 / 1", "line 18 sectors 4 / 4",
                             "line 10 passes 1 / 1", "line 10 lanes 32"})
        EXPECT_TRUE(window->shows(mark)) << mark;

    window->click("tab Findings");
    more("PTX");
    window->drag(window->place("notes splitter").centre(), {0, 300});
    EXPECT_FALSE(window->shows("ptx of line 18"));
    window->click(window->place("line 18 bank-conflict").centre() + ImVec2(120, 0));
    window->frames();
    EXPECT_TRUE(window->shows("ptx of line 18"));
}

}  // namespace
}  // namespace gridlens::test
