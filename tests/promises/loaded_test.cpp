#include "capture/archive.hpp"
#include "engine/program_file.hpp"
#include "promises/promise.hpp"
#include "workspace/settings.hpp"

// The parts of released files that no command prints. Only this file of the folder calls the code that loads them.
namespace gridlens::test {
namespace {

using Loaded = Promise;

TEST_F(Loaded, SettingsSurviveBeingSavedAgain) {
    // The release's own file has no last set-up, and several of its values are the defaults. The other has neither gap.
    for (const std::string& path : {released("settings.json"), test_file("promises/settings-in-full.json").string()}) {
        save_settings(file("settings.json"), load_settings(path));
        Json then = Json::parse(read_file(path));
        then.erase("format");
        EXPECT_TRUE(holds_json(Json::parse(read_file(file("settings.json"))), then)) << path;
    }
}

TEST_F(Loaded, AProgramKeepsItsCallsAndItsOutput) {
    const auto program = load_program(released("program.gridlens"));
    ASSERT_TRUE(program);
    std::vector<SavedCapture> captures;
    for (const auto& launch : program->kept_launches()) captures.push_back({launch->capture, launch->saved_analysis});
    save_program(file("again.gridlens"), *program, captures);

    const Archive then(released("program.gridlens"), Archive::Mode::read);
    const Archive now(file("again.gridlens"), Archive::Mode::read);
    EXPECT_TRUE(holds_json(now.read_json("program.json"), then.read_json("program.json")));
    EXPECT_EQ(program->events.size(), 6U);
    EXPECT_EQ(now.read_text("output.txt"), "cudaSuccess, check 898481\n");
}

}  // namespace
}  // namespace gridlens::test
