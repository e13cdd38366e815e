#include <cstdlib>

#include "../ui/driver.hpp"
#include "machine.hpp"
#include "support/has_gpu.hpp"
#include "workspace/saving.hpp"

namespace gridlens::test {
namespace {

class MachineWindow : public Machine {
protected:
    /// Sets a variable of this process until the test ends.
    void set(const char* name, const std::string& value) {
        before_.try_emplace(name, environment_variable(name));
        setenv(name, value.c_str(), 1);
    }
    void TearDown() override {
        for (const auto& [name, value] : before_)
            value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
    }

private:
    std::map<std::string, std::string> before_;
};

TEST_F(MachineWindow, WithoutNvccTheLastPictureStaysAndExamplesOpen) {
    set("GRIDLENS_NVCC", file("absent"));
    Driver window(picture_setup());
    const Capture* before = &window.capture();
    window.context().open(own_kernel());
    window.settle();
    ASSERT_TRUE(window.workspace().problem());
    EXPECT_TRUE(mentions(window.workspace().problem()->what(), {"nvcc was not found", "GRIDLENS_NVCC"}));
    EXPECT_EQ(&window.capture(), before);

    window.context().open("vector_add");
    window.settle();
    EXPECT_FALSE(window.workspace().problem());
    EXPECT_EQ(window.capture().kernel.source_name, "vector_add");
}

TEST_F(MachineWindow, TheStatusBarSaysWhyThereIsNoGpu) {
    set("CUDA_VISIBLE_DEVICES", "-1");
    if (has_gpu()) GTEST_SKIP() << "an earlier test of this process has started CUDA";
    Driver window({});
    EXPECT_TRUE(window.shows("why no GPU"));
    window.workspace().change(picture_setup());
    window.settle();
    EXPECT_FALSE(window.shows("why no GPU"));
}

TEST_F(MachineWindow, AnUnwritableHomeIsToldAtTheStart) {
    Driver window(picture_setup(), {.source_named = true}, unwritable_folder() + "/gridlens/settings.json");
    ASSERT_TRUE(window.workspace().notice);
    EXPECT_TRUE(mentions(window.workspace().notice->text, {"not remembered", "XDG_CONFIG_HOME"}));
    EXPECT_EQ(window.capture().counts.working_threads, 4712U);
}

TEST_F(MachineWindow, FilesWhoseNamesImGuiWouldReadCanBeChosen) {
    const std::string first = "a %s%n###.cu", second = "b %s%n###.cu";
    Driver window(picture_setup());
    fs::path chosen;
    for (const std::string& name : {first, second}) write_file(file(name), "");
    window.context().files.ask({"Open", {".cu"}, "", [&](const fs::path& path) { chosen = path; }});
    window.settle();
    window.type(folder.path());
    window.press(ImGuiKey_Enter);
    window.settle();
    window.click(second);
    window.click(second);
    EXPECT_EQ(chosen.filename(), second);
}

TEST_F(MachineWindow, AFullDiskLosesNeitherAnEditNorACapture) {
    const std::string kernel = own_kernel(), text = read_file(kernel);
    Driver window({.source = kernel, .engine = EngineChoice::emulator});
    Editor& editor = window.context().editor;
    editor.document()->text += "// mine";
    {
        const NearlyFullDisk disk(10);
        editor.save();
        save_in_background(window.workspace(), file("a.gridlens"));
        while (is_saving(window.workspace())) window.frames();
    }
    window.settle();
    EXPECT_TRUE(mentions(editor.failure(), {"cannot write", "free some space"}));
    ASSERT_TRUE(window.workspace().notice);
    EXPECT_TRUE(mentions(window.workspace().notice->text, {"cannot write", "a.gridlens"}));
    EXPECT_EQ(read_file(kernel), text);
    EXPECT_EQ(entries_in(folder.path()), 1);

    save_in_background(window.workspace(), file("a.gridlens"));
    while (is_saving(window.workspace())) window.frames();
    editor.save();
    EXPECT_EQ(read_file(kernel), text + "// mine");
    EXPECT_TRUE(fs::exists(file("a.gridlens")));
}

}  // namespace
}  // namespace gridlens::test
