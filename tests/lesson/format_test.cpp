#include <gtest/gtest.h>

#include <regex>

#include "core/files.hpp"
#include "engine/program_file.hpp"
#include "lesson/player.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"

namespace gridlens::test {
namespace {

/// All that a lesson says, played to its end.
std::string transcript(Lesson lesson) {
    Workspace workspace;
    Player player(workspace, std::move(lesson), EngineChoice::emulator);
    std::string text = player.lesson().title + "\n" + plain_text(player.lesson().summary) + "\n";
    for (;; player.next()) {
        player.settle();
        const Step& step = player.step();
        if (const auto result = player.result()) text += "= " + result->answer + "\n";
        text += plain_text(player.words(player.revealed() ? step.question->explanation : step.text)) + "\n";
        text += player.problem();
        if (player.at_end()) return text;
    }
}

Lesson lesson_of(const std::string& text) { return parse_lesson(text, "mine.lesson"); }

TEST(LessonFormat, TheFirstVersionOpensWhole) {
    const Lesson lesson = read_lesson(test_file("lesson/format-1.lesson"));
    EXPECT_EQ(transcript(lesson),
              "Every part of format 1\nA summary that runs over two lines.\n"
              "scale: 6 × 5 of 8 × 4 on 3 SMs of the A100, modelled. A warp runs if (x) { y; }.\n"
              "- Element 209 is thread (1, 1) of block (1, 1).\n- A scheduler needs 4 warps.\n"
              "= 6\nIt was 30.\n\n= column 18, row 19\nColumn 18.\n1 launch, measured.\n");

    const Stage &first = lesson.steps[0].stage, &second = lesson.steps[1].stage;
    EXPECT_EQ(first.views, (std::vector<std::string>{"Data", "Timeline"}));
    EXPECT_EQ(first.colouring, Colouring::sm);
    EXPECT_EQ(first.cubes, render::CubeSubject::blocks);
    EXPECT_EQ(first.setup.shared_bytes, 64U);
    EXPECT_EQ(first.setup.seed, 2U);
    EXPECT_EQ(first.moment.zoom, (Dim3{12, 8}));
    EXPECT_EQ(first.moment.at, 0.5F);
    EXPECT_TRUE(first.moment.before);
    EXPECT_EQ(second.setup, lesson.steps[0].question->revealed.setup) << "the launch carries on";
    EXPECT_FALSE(second.moment.selected || second.moment.beside || second.moment.zoom) << "the moment does not";
    EXPECT_TRUE(second.moment.play);
}

TEST(LessonFormat, ReadsTheSameAsEditorsSaveIt) {
    const std::string clean = read_file(test_file("lesson/format-1.lesson"));
    const auto replaced = [&](const char* pattern, const char* by) {
        return std::regex_replace(clean, std::regex(pattern), by);
    };
    const std::string expected = transcript(lesson_of(clean));
    for (const std::string& text :
         {"\xEF\xBB\xBF" + replaced("\n", "\r\n"), replaced("\n", "\r"), replaced(" ", "\u00a0"),
          replaced("\n", " \t\n  "), replaced("\\.\\.\\.", "…"), replaced("> block 8,4", ">Block: 8 x 4"),
          replaced("color-by sm", "colour-by SM"), replaced("block 1,1 thread 2,3", "Block (1, 1), thread (2, 3)"),
          clean.substr(0, clean.size() - 1)})
        EXPECT_EQ(transcript(lesson_of(text)), expected) << text;
}

TEST(LessonFormat, AMistakeIsNamedWithItsLine) {
    const std::string start = "# T\n## S\n> open scale\n";
    const auto refused = [](const std::string& text, std::initializer_list<std::string_view> words) {
        return refuses([&] { return lesson_of(text); }, words);
    };
    EXPECT_TRUE(refused(start + "> blok 8\n", {"mine.lesson:4:", "no setting 'blok'", "block"}));
    EXPECT_TRUE(refused(start + "> view Pixels\n", {":4:", "no view 'Pixels'", "Timeline"}));
    EXPECT_TRUE(refused(start + "> view Data, 3D\n", {":4:", "one view"}));
    EXPECT_TRUE(refused(start + "\nSo {treads}.\n", {":5:", "no figure {treads}", "threads"}));
    EXPECT_TRUE(refused(start + "? How many?\n= 20\n", {":5:", "comes from the launch"}));
    EXPECT_TRUE(refused(start + "? Where?\n= pixel 3\n", {":5:", "names nothing"}));
    EXPECT_TRUE(refused(start + "? How many?\n## Next\n", {"'S' has no answer"}));
    EXPECT_TRUE(refused(start + "= {blocks}\n", {":4:", "needs a question"}));
    EXPECT_TRUE(refused(start + "> open blur\n", {":4:", "before the other settings"}));
    EXPECT_TRUE(refused(start + "? Where?\n= block 1\n> select block 2\n", {":6:", "the answer is what is selected"}));
    EXPECT_TRUE(refused(start + "> compare\n", {":4:", "no earlier launch"}));
    EXPECT_TRUE(refused(start + "> view none\n", {"no view and no code"}));
    EXPECT_TRUE(refused("# T\n> format 2\n", {":2:", "format 2", "Update gridlens"}));
    EXPECT_TRUE(refused("# T\n## S\nWords.\n", {"'S' shows nothing"}));
    EXPECT_TRUE(refused("", {"no step"}));
    EXPECT_TRUE(refused(std::string("#\0 \0T\0", 6), {"UTF-8"}));
}

TEST(LessonFormat, WhatALaunchLacksIsToldAndTheRestGoesOn) {
    const std::string text = transcript(
        lesson_of("## A\n> open scale\n{lane}\n## B\n> select block 9,9\n## C\n> block 2000\n## D\n> open gone.cu\n"
                  "## E\n> open scale\n> code nowhere\n## F\n{blocks} blocks\n## G\n> select block 0 warp 0 lane 40"));
    EXPECT_TRUE(mentions(text, {"mine.lesson:1: {lane}: no thread is selected", ":4: there is no block (9, 9, 0)",
                                "at most 1024", "gone.cu", "no line with 'nowhere'", "20 blocks", "no lane 40"}));
}

TEST(LessonFormat, FilesAreSoughtBesideTheLesson) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "m.csv", "1,2,3\n4,5,6\n");
    write_file(folder.path() / "k.cu", "__global__ void k(float* m) { m[threadIdx.x] += 1; }");
    write_file(folder.path() / "a.lesson", "## A\n> open k.cu\n> arg m=m.csv\n> block 6\n> grid 1\n{size} {sum}");
    EXPECT_TRUE(mentions(transcript(read_lesson(folder.path() / "a.lesson")), {"3 × 2 27"}));
}

TEST(LessonFormat, TwoLaunchesOfARecordedProgramCanBeCompared) {
    const TemporaryDirectory folder;
    ProgramRecord record;
    std::vector<SavedCapture> captures;
    for (const std::uint32_t number : {1, 2, 3}) {
        Progress progress;
        const auto capture = Runner().run({.source = "hello", .grid = Dim3{number}, .device = "toy"}, progress).capture;
        captures.push_back({capture, std::make_shared<const Analysis>()});
        record.events.push_back({.launch = std::make_shared<const RecordedLaunch>(RecordedLaunch{.number = number})});
    }
    save_program(folder.path() / "p.gridlens", record, captures);
    EXPECT_TRUE(mentions(transcript(parse_lesson("## A\n> open p.gridlens\n> launch 2\n{blocks}\n"
                                                 "## B\n> launch 3\n> compare\n{beside blocks}, then {blocks}",
                                                 folder.path() / "a.lesson")),
                         {"\n2\n2, then 3\n"}));
}

TEST(Prose, MarksThatAreNotClosedStayText) {
    for (const char* text : {"2 * 3 * 4", "a*b and c*d", "one ` tick", "{ x }", "{Big}", "{open", "100% {0} %s"})
        EXPECT_EQ(plain_text(filled_in({parse_paragraph(text)}, [](const std::string&) { return "!"; })), text);
}

}  // namespace
}  // namespace gridlens::test
