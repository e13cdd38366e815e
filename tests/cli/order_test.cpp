#include "cli/command.hpp"
#include "core/text.hpp"

namespace gridlens::test {
namespace {

struct Scene {
    std::string name, kind, words;
};

void PrintTo(const Scene& scene, std::ostream* out) { *out << scene.name; }  // NOLINT(readability-identifier-naming)

std::string scenes_file() { return test_file("programs/mistakes/order.cu"); }

/// The errors and warnings of the host and of all launches.
std::vector<Json> findings_of(const Words& options, const Words& arguments) {
    Words words{"program", scenes_file(), "--json"};
    for (const Words& more : {options, Words{"--"}, arguments}) words.insert(words.end(), more.begin(), more.end());
    const ProcessResult result = gridlens(words);
    const Json report = Json::parse(result.errors);
    EXPECT_EQ(report["status"], 0) << result.errors;
    std::vector<Json> found = report["findings"];
    for (const Json& capture : report["captures"]) {
        for (const Json& finding : capture["findings"]) {
            if (finding["severity"] != "note") found.push_back(finding);
        }
    }
    return found;
}

class HostMistake : public testing::TestWithParam<Scene> {};

TEST_P(HostMistake, IsFoundOnItsLineAndItsMendedTwinIsClean) {
    const auto& [name, kind, words] = GetParam();
    EXPECT_EQ(Json(findings_of({}, {name, "mended"})), Json::array());

    // The legacy default stream waits for the others; a thread's own does not.
    const auto found =
        findings_of(name == "default-stream" ? Words{"-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM"} : Words{}, {name});
    ASSERT_FALSE(found.empty());
    EXPECT_EQ(found[0]["kind"], Json(kind)) << found[0];
    EXPECT_TRUE(mentions(found[0]["message"].get<std::string>(), {words}));
    const std::string source = read_file(scenes_file());
    EXPECT_TRUE(
        mentions(std::string(split(source, "\n").at(found[0]["line"].get<std::size_t>() - 1)), {"// ", " " + name}))
        << found[0];
}

INSTANTIATE_TEST_SUITE_P(Scenes, HostMistake,
                         testing::ValuesIn(std::vector<Scene>{
                             {"copy-read-early", "unsynchronized", "cudaStreamSynchronize"},
                             {"read-by-library", "unsynchronized", "Host code reads"},
                             {"source-reused", "unsynchronized", "may still be reading"},
                             {"input-changed", "unsynchronized", "Host code writes in[5] while add"},
                             {"saved-early", "unsynchronized", "cudaDeviceSynchronize"},
                             {"loaded-early", "unsynchronized", "Host code writes"},
                             {"registered", "unsynchronized", "out[2048]"},
                             {"non-blocking", "unsynchronized", "cudaMemcpy reads out[0] while fill"},
                             {"per-thread", "unsynchronized", "cudaStreamWaitEvent"},
                             {"default-stream", "unsynchronized", "cudaStreamWaitEvent"},
                             {"event-too-soon", "unsynchronized", "add reads in[0]"},
                             {"chunks-overlap", "unsynchronized", "writes in[2048] while add"},
                             {"chunks-unguarded", "unsynchronized", "scale writes data[1792]"},
                             {"two-writers", "unsynchronized", "while count"},
                             {"freed-in-stream", "unsynchronized", "cudaFreeAsync"},
                             {"timed-early", "unsynchronized", "cudaEventSynchronize"},
                             {"stream-destroyed", "use-after-free", "stream"},
                             {"unset-by-copy", "uninitialized-read", "in[2049]"},
                             {"unset-by-launch", "uninitialized-read", "in[0]"},
                             {"unset-late", "uninitialized-read", "cudaMemset"},
                             {"unset-field", "uninitialized-read", "first[0]"},
                             {"unset-counter", "uninitialized-read", "total[0]"},
                             {"unset-managed", "uninitialized-read", "total[0]"},
                             {"never-written", "uninitialized-read", "cudaMemcpy fetches"},
                             {"memset-of-int", "memset-value", "0xe8"},
                             {"memset-of-floats", "memset-value", "2.37e-38"},
                             {"table-of-host-pointers", "host-pointer", "at byte 8 of rows"},
                             {"pitch", "pitch-padding", "Give the kernel the pitch"},
                             {"shared-in-elements", "out-of-bounds", "sizeof"},
                             {"stack", "out-of-bounds", "cudaLimitStackSize"},
                         }),
                         [](const auto& each) {
                             std::string name = each.param.name;
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

TEST(EndlessProgram, IsStoppedAtTheTotalTimeAndStillReported) {
    const TemporaryDirectory folder;
    const ProcessResult result = gridlens(
        {"program", scenes_file(), "--total-time", "30", "--report", folder.path() / "r.json", "--", "endless"});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(mentions(result.errors, {"error: timeout", "running the program"}));
    const Json report = Json::parse(read_file(folder.path() / "r.json"));
    EXPECT_EQ(report["findings"].at(0)["kind"], "timeout");
    EXPECT_EQ(report["launches"], 1);
}

TEST(EndlessProgram, DoesNotOutliveAKilledGridlens) {
    // The program holds the pipe open, so `cat` ends only once it has.
    const char* script =
        R"(mkfifo "$2/out"; TMPDIR=$2 "$0" program "$1" -- endless >"$2/out" & exec 3<"$2/out"; read id <&3; kill -9 $!; timeout 20 cat <&3 || { kill -9 $id; exit 1; }; echo $id)";
    const TemporaryDirectory folder;
    const ProcessResult result =
        run_process({"sh", "-c", script, executable_path().replace_filename("gridlens"), scenes_file(), folder.path()});
    EXPECT_EQ(result.status, 0);
    EXPECT_TRUE(parse_number<int>(trim(result.output))) << result.errors;
}

}  // namespace
}  // namespace gridlens::test
