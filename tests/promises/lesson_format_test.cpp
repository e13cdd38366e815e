#include "core/text.hpp"
#include "promises/promise.hpp"

// The settings, places and figures of docs/lessons.md, as `gridlens lessons FILE` plays them.
namespace gridlens::test {
namespace {

class PromisedLesson : public Promise {
protected:
    /// Adds a step with those settings. `figures` are "NAME=VALUE", or a bare name where the value is not promised.
    /// Both are lists with semicolons.
    void step(std::string_view settings, std::string_view figures) {
        lesson_ += "## A step\n";
        for (const std::string_view setting : split(settings, ";")) lesson_.append("> ").append(trim(setting)) += '\n';
        for (const std::string_view figure : split(figures, ";")) {
            const auto parts = split(trim(figure), "=");
            const std::string label = "[" + std::to_string(wanted_.size()) + " " + std::string(parts[0]) + "=";
            lesson_.append(label).append("{").append(parts[0]).append("}]\n\n");
            wanted_.emplace_back(label, parts.size() > 1 ? parts[1] : "");
        }
    }

    void play() const {
        const std::string played = output({"lessons", put("a.lesson", lesson_), "--engine", "emulator"});
        for (const auto& [label, value] : wanted_) {
            ASSERT_TRUE(mentions(played, {label}));
            const std::size_t start = played.find(label) + label.size();
            const std::string shown = played.substr(start, played.find(']', start) - start);
            EXPECT_TRUE(value.empty() ? !shown.empty() && shown != "?" && shown != "…" : shown == value)
                << label << shown << "], not " << value;
        }
    }

private:
    std::string lesson_ = "# A lesson\n> format 1\n// A comment with {no figure}.\n";
    std::vector<std::pair<std::string, std::string>> wanted_;
};

TEST_F(PromisedLesson, FiguresOfTheLaunchTheChipAndTheData) {
    step("open scale; arg in=40x20:iota; block 8,5; grid 6,3; shared 1024; device a100; sms 1",
         "kernel=scale; grid=6 × 3; block=8 × 5; blocks=18; warps=36; threads=720; threads-per-block=40;"
         "warps-per-block=2; missing-lanes=24; working=600; idle=120; full-warps=15; partial-warps=15; idle-warps=6;"
         "time; device=A100; placement=modelled; sms=1; schedulers=4; block-slots=32; warp-slots=64;"
         "sm-registers=65,536; sm-shared-kb=164; largest-block=1,024; chip-threads=2,048; shared-kb=2;"
         "blocks-per-sm=32; threads-per-sm=1,280; occupancy=100%; limit; sms-used=1; wave=32; waves=1; tail=18;"
         "size=40 × 20; width=40; height=20; elements=800; bytes=3,200; written=600; unwritten=200;"
         "multiply-written=0; sum=359,400; sum in=319,600");
    step("work 2; latency 6", "resident-warps=36; warps-per-scheduler=9; work=2; latency=6; busy; warps-needed=4");
    step("block 8,4; compare", "beside threads=720; threads=576; moved=0");
    step("grid fit", "grid=5 × 5; unwritten=0");
    step("open scale", "grid=5 × 4; sms=132; work=2");
    play();
}

TEST_F(PromisedLesson, PlacesAndTheFiguresOfASelection) {
    put("measured.gridlens", read_file(released("measured.gridlens")));
    step("open measured.gridlens; select element 41,21",
         "element=1,637; column=41; row=21; slice=0; byte-offset=6,548; reads in=1; block-idx=(2, 1);"
         "thread-idx=(9, 5); linear-id=89; warp=2; lane=25; warp-slot=3; sm=131; registers=10; placement=measured");
    step("select block 2,1", "block-idx=(2, 1)");
    step("select block 2,1 thread 5,3", "linear-id=53");
    step("select block 0 id 40", "thread-idx=(8, 2)");
    step("select block 0 warp 1", "warp=1");
    step("select block 0 warp 1 lane 8", "linear-id=40");
    step("select sm 3", "sm=3");
    step("select element of block 2,1 thread 2,1", "column=34; row=17");
    step("select thread of element 41,21", "linear-id=89");
    step("select warp of element 41,21", "warp=2");
    step("select block of element 41,21", "block-idx=(2, 1)");
    step("select sm of element 41,21", "sm=131");
    step("open volume; select element 1,2,3", "slice=3");
    play();
}

TEST_F(PromisedLesson, FiguresOfLinesFindingsAndPrograms) {
    for (const char* name : {"with_race.gridlens", "program.gridlens"}) put(name, read_file(released(name)));
    step("open bug_bank_conflict; arg in=32x32", "load-sectors=128; store-sectors=128");
    step("line = in[", "store-sectors=0; sectors-per-load=4; passes-per-store=1; active-lanes=32");
    step("line = tile[y][x]", "load-sectors=0; sectors-per-store=4; passes-per-load=32");
    step("open with_race.gridlens; select finding",
         "findings=1; finding=race; finding-line=3; block-idx=1; multiply-written sums=32");
    step("open program.gridlens; launch 1", "launches=1; copies=3; printed-lines=1; first-word=cudaSuccess");
    step("open h200-scale", "placement=measured");
    play();
}

TEST_F(PromisedLesson, SettingsChooseTheKernelItsFilesAndTheBuffer) {
    put("kernels.cu", read_file(test_file("promises/kernels.cu")));
    put("m.csv", "1,2\n3,4\n");
    step("open kernels.cu; kernel floats; arg data=m.csv", "kernel=floats; sum data=10");
    step("open scale; arg in=2x2:ones", "sum=8");
    step("show in", "sum=4");
    play();
}

TEST_F(PromisedLesson, TheSeedAndTheEngineReachTheLaunch) {
    const auto played = [&](const std::string& seed, const char* engine) {
        const std::string text = "## A\n> open scale\n> arg in=random\n> seed " + seed + "\n{sum in} {placement}";
        return command({"lessons", put("a.lesson", text), "--engine", engine});
    };
    EXPECT_NE(played("1", "emulator").output, played("2", "emulator").output);
    EXPECT_TRUE(mentions(played("1", "auto").output, {has_gpu() ? "measured" : "modelled"}));
    variables["CUDA_VISIBLE_DEVICES"] = "-1";
    EXPECT_EQ(played("1", "gpu").status, 2);
}

/// These change only the window, whose own tests look at it.
TEST_F(PromisedLesson, SettingsOfTheWindowAreTakenAndMisspeltOnesAreNot) {
    step("open volume; view data, sms; zoom 8x8; slice 2; before; at 50", "kernel");
    step("view none; code __global__ ... }", "kernel");
    step("view data; code none; play; colour-by sm", "kernel");
    for (const std::string& view :
         words_of("threads 3d source schedulers code sms timeline occupancy sweep output findings warp program"))
        step("view " + view, "kernel");
    for (const std::string& colouring : words_of("block thread warp lane sm time writes reads value"))
        step("color-by " + colouring, "kernel");
    for (const std::string cubes : {"blocks", "all threads", "one block", "elements"}) step("cubes " + cubes, "kernel");
    play();
    for (const std::string wrong :
         {"veiw data", "view dta", "color-by blok", "cubes al", "code no such text", "launch 2"})
        EXPECT_EQ(command({"lessons", put("b.lesson", "## A\n> open scale\n> " + wrong)}).status, 2) << wrong;
}

}  // namespace
}  // namespace gridlens::test
