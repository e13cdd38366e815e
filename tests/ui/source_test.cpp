#include <GLFW/glfw3.h>

#include <thread>

#include "core/files.hpp"
#include "driver.hpp"
#include "setup/examples.hpp"
#include "support/kernels.hpp"

namespace gridlens::test {
namespace {

namespace fs = std::filesystem;

/// A kernel whose last line is left open, so that a test can type its value and its end.
std::string kernel_with(const std::string& rest, const std::string& line_end = "\n") {
    return "__global__ void put(int* out, int n) {" + line_end + "    out[threadIdx.x] = " + rest;
}

/// The Source view on a file of its own.
class Source : public ::testing::Test {
protected:
    void open(const std::string& contents) {
        write_file(file, contents);
        window.emplace(
            gridlens::Setup{.source = file, .grid = Dim3{}, .block = Dim3{32}, .engine = EngineChoice::emulator});
        window->click("tab Source");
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
    EXPECT_EQ(result(), 1);
    save();
    EXPECT_EQ(read_file(file), "\xEF\xBB\xBF" + kernel_with("2;\r\n}", "\r\n"));
    EXPECT_EQ(result(), 2);
}

TEST_F(Source, ACompileErrorStandsOnItsLineAndADefineMendsIt) {
    open(kernel_with("VALUE;}"));
    EXPECT_TRUE(window->shows("line 2 compiler"));
    EXPECT_TRUE(window->shows("compile error"));
    window->click("editor");
    window->press(ImGuiMod_Ctrl | ImGuiKey_Home);
    window->press(ImGuiKey_Enter);
    EXPECT_TRUE(window->shows("line 3 compiler"));

    window->click("Options…");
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
    window->click("tab Source");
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

TEST_F(Source, ATemplateInstanceCanBeTyped) {
    open("template <int N> " + kernel_with("N;}"));
    window->click("source kernel");
    window->frames();
    window->enter("instance", "put<9>");
    EXPECT_EQ(result(), 9);
}

TEST_F(Source, TheMarginHasFindingsAndCountsAndThePtxFollowsTheCursor) {
    window.emplace(gridlens::Setup{.source = "bug_bank_conflict", .engine = EngineChoice::emulator});
    window->click("Hide the lower panel");
    window->click("tab Source");
    for (const char* mark : {"line 18 bank-conflict", "line 18 passes 32 / 1", "line 18 sectors 4 / 4",
                             "line 10 passes 1 / 1", "line 10 lanes 32"})
        EXPECT_TRUE(window->shows(mark)) << mark;

    window->click("PTX");
    EXPECT_FALSE(window->shows("ptx of line 18"));
    window->click(window->place("line 18 bank-conflict").centre() + ImVec2(120, 0));
    window->frames();
    EXPECT_TRUE(window->shows("ptx of line 18"));
}

}  // namespace
}  // namespace gridlens::test
