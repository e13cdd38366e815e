#include "class_folder.hpp"
#include "run/trials.hpp"
#include "setup/stated_launch.hpp"

namespace gridlens::test {
namespace {

TEST(Formulas, AreWorkedOutAsInC) {
    const FormulaValues values{{"n", 300}, {"block.x", 64}};
    EXPECT_EQ(evaluate("(n + 255) / 256", values), 2);
    EXPECT_EQ(evaluate("n / 256 * 256 - n % 7", values), 250);
    EXPECT_EQ(evaluate("1.5 * n / 4", values), 112.5);
    EXPECT_EQ(evaluate("min(ceil(n / 64.0f), max(1, 4))", values), 4);
    EXPECT_EQ(evaluate_extent("dim3(min(n, 8), block.x)", values), (Dim3{8, 64}));
    EXPECT_EQ(evaluate_extent("(n + 1) / (block.x)", values), Dim3{4});
    EXPECT_EQ(evaluate_extent("5x4", values), (Dim3{5, 4}));
    EXPECT_TRUE(refuses([&] { return evaluate("n / (n - 300)", values); }, {"divides by 0"}));
    EXPECT_TRUE(refuses([&] { return evaluate("TILE", values); }, {"'TILE'", "block.x, n"}));
    EXPECT_TRUE(refuses([&] { return evaluate(std::string(100000, '('), values); }, {"too long"}));
    EXPECT_TRUE(refuses([&] { return evaluate_extent("n / 64.0", values); }, {"4.6875", "whole"}));
}

TEST(StatedLaunch, IsReadAsPeopleWriteItAndChangedInPlace) {
    const std::string source =
        "//! Doxygen: a comment\n  //!Block : 8, 4; // a warp\r\n//! shared: 4 * block.x\ncode\n";
    gridlens::Setup setup;
    apply_stated(stated_launch(source, "a.cu"), {}, "a.cu", setup);
    EXPECT_EQ(setup.block, (Dim3{8, 4}));
    EXPECT_EQ(setup.shared_bytes, 32);
    EXPECT_EQ(with_stated(with_stated(with_stated(source, "shared", ""), "block", "2"), "grid", "3"),
              "//! Doxygen: a comment\n//! block: 2\ncode\n//! grid: 3\n");
    EXPECT_TRUE(refuses([&] { return stated_launch(source + "//! block: 9", "a.cu"); }, {"a.cu:5", "line 2"}));
}

testing::AssertionResult is_named(const std::string& old, const std::string& with,
                                  std::initializer_list<std::string_view> words) {
    return refuses(
        [&] {
            Runner runner;
            Progress progress;
            return answers_of(parse_exercise(replaced(doubling, old, with), "/course/own.exercise"), runner, progress);
        },
        words);
}

TEST(ExerciseFile, AMistakeIsNamedWithItsLine) {
    EXPECT_TRUE(is_named("> kernel", "> kernal", {"own.exercise:2:", "no setting 'kernal'"}));
    EXPECT_TRUE(is_named("> kernel twice", "> kernel double", {"own.exercise:2:", "no kernel called double"}));
    EXPECT_TRUE(is_named("n=100", "n=many", {"own.exercise:4:", "'many'"}));
    EXPECT_TRUE(is_named("n=100", "m=100", {"own.exercise:4:", "same names"}));
    EXPECT_TRUE(is_named("[n]:random", "[m]:random", {"own.exercise:5:", "'m'"}));
    EXPECT_TRUE(is_named("[n]:random", "[n]:randon", {"own.exercise:5:", "randon"}));
    EXPECT_TRUE(is_named("[n]:random", "random", {"own.exercise:5:", "needs a size"}));
    EXPECT_TRUE(is_named("[n]:random", "none.png", {"own.exercise:5:", "none.png"}));
    EXPECT_TRUE(is_named("> arg out=[n]", "", {"own.exercise:2:", "nothing gives out"}));
    EXPECT_TRUE(is_named("\n\nStore", "\n> arg size=3\nStore", {"own.exercise:8:", "no argument 'size'"}));
    EXPECT_TRUE(is_named("\n\nStore", "\n> check sums\nStore", {"own.exercise:8:", "sums"}));
    EXPECT_TRUE(is_named("\n\nStore", "\n> cover n\nStore", {"own.exercise:8:", "cannot cover n"}));
    EXPECT_TRUE(is_named("load-sectors", "sectors", {"own.exercise:7:", "load-sectors, store-sectors"}));
    EXPECT_TRUE(is_named("2 * reference", "naive", {"own.exercise:7:", "'naive'"}));
    EXPECT_TRUE(is_named("2 * reference", "3", {"own.exercise:7:", "reference itself misses"}));
    EXPECT_TRUE(is_named("## Hint", "## Tip", {"own.exercise:11:", "no section 'Tip'"}));
    EXPECT_TRUE(is_named("2 * in[", "2 * inn[", {"own.exercise:25:", "does not compile", "inn"}));
    EXPECT_TRUE(is_named("if (secret_index < n) ", "", {"own.exercise:25:", "n=1", "out-of-bounds"}));
    EXPECT_TRUE(is_named("> kernel", "> format 2\n> kernel", {"own.exercise:2:", "Update gridlens"}));
}

TEST(ExerciseFile, IsTheSameAsWindowsSavesItAndAsAFolder) {
    ClassFolder work;
    std::string windows = "\xEF\xBB\xBF";
    for (const char letter : replaced(doubling, "size n=1\n", "Size:\u00a0n = 1 \n"))
        windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    const Exercise clean = parse_exercise(doubling, "a.exercise"), saved = parse_exercise(windows, "a.exercise");
    EXPECT_EQ(saved.sizes[0].name, clean.sizes[0].name);
    EXPECT_EQ(saved.starter.text, clean.starter.text);
    EXPECT_EQ(saved.hints, clean.hints);

    work.put("week 2/right.cu", clean.kernels.at("reference").text);
    work.put("week 2/own.exercise",
             doubling.substr(0, doubling.find("## Reference")) + "## Reference\n> file right.cu\n");
    work.put("week 2/ann.cu", doubler());
    const Json rows = work.grade(work.file("week 2"), {work.file("week 2")});
    ASSERT_EQ(rows.size(), 1);
    EXPECT_TRUE(passes(rows[0]));
}

TEST(StudentCopy, HasNoReferenceAndGradesAlike) {
    ClassFolder work;
    const std::string own = work.put("own.exercise", "// a secret note\n" + replaced(doubling, "[n]:random", "in.csv")),
                      copy = work.file("out/own.exercise");
    std::string numbers;
    for (int i = 0; i < 100; ++i) numbers += std::to_string(i) + "\n";
    work.put("in.csv", numbers);
    ASSERT_EQ(work.command({"exercise", own, "--handout", copy}).status, 0);
    EXPECT_EQ(read_file(copy).find("secret"), std::string::npos);
    const Words files{work.put("right.cu", doubler()), work.put("wrong.cu", doubler("if (i == 70) return;"))};
    const Json rows = work.grade(copy, files);
    EXPECT_EQ(rows, work.grade(own, files));
    EXPECT_TRUE(passes(rows[0]));
    EXPECT_TRUE(fails_for(rows[1], "wrong-result", {"n=100", "out[70]", "140"}));

    EXPECT_TRUE(refused({"exercise", own, "--handout", own}, {"would overwrite the reference"}));
    const std::string far = work.put("far/own.exercise", replaced(doubling, "[n]:random", "../in.csv"));
    EXPECT_TRUE(refused({"exercise", far, "--handout", work.file("out/far/own.exercise")}, {"in.csv", "folder"}));
    EXPECT_TRUE(refused({"grade", copy, files[0], "--seed", "3"}, {"needs the reference"}));
    const std::string cut = work.put("cut.exercise", replaced(read_file(copy), "> size n=1\n", ""));
    EXPECT_TRUE(refused({"grade", cut, files[0]}, {"cut.exercise:", "new copy"}));
}

TEST(Starter, IsWrittenButNeverOverWork) {
    ClassFolder work;
    const std::string file = work.file("mine.cu");
    ASSERT_EQ(work.command({"exercise", "matmul-tiled", "--start", file}).status, 0);
    EXPECT_TRUE(mentions(read_file(file), {"__global__ void matmul(", "//! block:"}));
    write_file(file, "my work");
    EXPECT_TRUE(refused({"exercise", "matmul-tiled", "--start", file}, {"there already"}));
    EXPECT_EQ(read_file(file), "my work");
    EXPECT_TRUE(refused({"exercise", "nothing", "--start", file}, {"gridlens exercises"}));
}

}  // namespace
}  // namespace gridlens::test
