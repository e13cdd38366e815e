#include <future>

#include "promises/desktop.hpp"
#include "promises/promise.hpp"

// `gridlens` with no command. The window is watched from outside, and what it did is read from the settings it leaves.
namespace gridlens::test {
namespace {

class PromisedWindow : public Promise {
protected:
    PromisedWindow() { variables["WAYLAND_DISPLAY"] = ""; }

    /// Opens the window, whose title must name `source`, and closes it once a launch has run. Returns its size.
    Dim3 visit(const Words& words) {
        // Nothing outside shows that the launch is done, so each try waits twice as long as the last.
        for (std::chrono::milliseconds wait(500); wait < std::chrono::minutes(1); wait *= 2) {
            std::filesystem::remove_all(file("config"));
            auto running = std::async(std::launch::async, [&] { return command(words); });
            std::optional<Desktop::Window> window;
            while (!(window = desktop_.find(source))) {
                if (running.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready)
                    throw Error("no window showed the source: " + running.get().errors);
            }
            std::this_thread::sleep_for(wait);
            const Dim3 size = desktop_.size_of(*window);
            desktop_.close(*window);
            EXPECT_EQ(running.get().status, 0);
            settings = Json::parse(read_file(file("config/gridlens/settings.json")));
            if (settings.contains("last")) return size;
        }
        throw Error("the window ran no launch");
    }

    /// A name that no other window on the display has.
    const std::string source = std::filesystem::path(file("")).parent_path().filename();
    Json settings;

private:
    Desktop desktop_;
};

TEST_F(PromisedWindow, ItTakesTheOptionsOfALaunch) {
    const std::string kernels = put(source + ".cu", "__global__ void one() {}\n__global__ void two(int* out) {}\n");
    run({kernels, "--kernel", "two", "-I", file(""), "-D", "FAST", "--device", "t4"});  // It compiles only once.
    const std::string right = put("right.csv", "0\n0\n");
    const Words options = words_of(
        "--kernel two --grid 3,2 --block 8,4 --shared 64 --arg out=2 -D FAST --engine emulator --device t4 --sms 3 "
        "--seed 7 --time-limit 2.5 --no-check --tolerance 0.25 --show out --color-by lane --size 700x500");
    EXPECT_EQ(visit(joined({kernels, "-I", file(""), "--expect", "out=" + right}, options)), (Dim3{700, 500}));
    EXPECT_TRUE(holds(settings, R"({"colouring": "lane", "last": {
        "kernel": "two", "grid": "3x2", "block": "8x4", "shared_bytes": 64, "arguments": {"out": "2"},
        "defines": ["FAST"], "engine": 2, "device": "t4", "sms": 3, "seed": 7, "time_limit_s": 2.5, "check": false,
        "tolerance": 0.25, "shown": "out"}})"));
    EXPECT_TRUE(holds_json(
        settings["last"],
        {{"source", kernels}, {"include_directories", Json::array({file("")})}, {"expected", {{"out", right}}}}));
}

TEST_F(PromisedWindow, ItStartsALessonAndFillsTheScreen) {
    const std::string capture = put(source + ".gridlens", read_file(released("measured.gridlens")));
    const std::string lesson = put("a.lesson", "## A step\n> open " + source + ".gridlens\n");
    EXPECT_EQ(visit({lesson, "--size", "640x400"}), (Dim3{640, 400}));
    EXPECT_GT(visit({"--lesson", lesson, "--size", "640x400", "--present"}).x, 640U);
    visit({capture, "--size", "640x400", "--fit"});
    EXPECT_EQ(settings["last"]["fit"], true);
    EXPECT_EQ(command({"--lesson", "9999"}).status, 2);
}

}  // namespace
}  // namespace gridlens::test
