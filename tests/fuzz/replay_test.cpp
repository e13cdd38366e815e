#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "fuzz/targets.hpp"
#include "support/kernels.hpp"

namespace gridlens::fuzz {
namespace {

/// An input is refused with an Error if its name starts with "bad_", and accepted otherwise.
void replay(const std::string& folder, void (*target)(std::string_view)) {
    int inputs = 0;
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(test::test_file(folder))) {
        const std::string input = read_file(path);
        std::string refusal;
        try {
            target(input);
        } catch (const Error& error) {
            refusal = error.what();
        }
        EXPECT_EQ(!refusal.empty(), path.filename().string().starts_with("bad_")) << path << ": " << refusal;
        ++inputs;
    }
    EXPECT_GT(inputs, 0);
}

TEST(FuzzInputs, Ptx) { replay("fuzz/inputs/ptx", ptx); }
TEST(FuzzInputs, DebugInfo) { replay("fuzz/inputs/debug_info", debug_info); }
TEST(FuzzInputs, Csv) { replay("fuzz/inputs/csv", csv); }
TEST(FuzzInputs, Npy) { replay("fuzz/inputs/npy", npy); }
TEST(FuzzInputs, Picture) { replay("fuzz/inputs/picture", picture); }
TEST(FuzzInputs, Capture) { replay("fuzz/inputs/capture", capture); }
TEST(FuzzInputs, Lesson) { replay("fuzz/inputs/lesson", lesson); }
TEST(FuzzInputs, Exercise) { replay("fuzz/inputs/exercise", exercise); }
TEST(FuzzInputs, Link) { replay("fuzz/inputs/link", link); }
TEST(FuzzInputs, Options) { replay("fuzz/inputs/options", options); }
TEST(FuzzInputs, Arguments) { replay("fuzz/inputs/arguments", arguments); }

}  // namespace
}  // namespace gridlens::fuzz
