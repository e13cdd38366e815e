#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>

#include "core/files.hpp"
#include "core/text.hpp"
#include "lesson/glossary.hpp"
#include "lesson/library.hpp"
#include "lesson/player.hpp"
#include "setup/recordings.hpp"
#include "support/kernels.hpp"

namespace gridlens::test {
namespace {

constexpr std::string_view recorded = "(not to be worked out)";

/// Each lesson's answers, worked out from its words and CUDA's rules rather than from a run.
const std::vector<std::vector<std::string_view>> worked_answers{{"Host", "1", "8"},
                                                                {"3", "c[9]", "4", "3"},
                                                                {"5 × 4", "column 34, row 17", "1,326", "408", "486"},
                                                                {"4,608", "1,807", "51", "block 0, thread (5, 1, 2)"},
                                                                {"6", "block (0, 0), warp 3", "2", "4"},
                                                                {recorded, recorded, "5", "69", "1"},
                                                                {"256", "1", "8", "67%", "4", "3"},
                                                                {"17%", "50%", "6", "100%"},
                                                                {"16", "32", "1"},
                                                                {"4", "32", "32"},
                                                                {"4", "6", "4", "32", "1"},
                                                                {recorded, "4,712", "7 × 5", "8 × 4", "408"},
                                                                {"56", "16", "9"},
                                                                {"4", "8", "4"},
                                                                {"12", "0"},
                                                                {"L1 and L2", "5", "64", "2", "2"},
                                                                {"L1 and L2", "2", "2", "2"},
                                                                {"atomics", "100", "1", "5"},
                                                                {"atomics", "20", "5"},
                                                                {"3", "2", "6"},
                                                                {"15", "4"},
                                                                {"8"}};

/// An answer that no rule gives, read straight from the records.
std::string from_records(const Player& player) {
    const Shown& shown = *player.shown();
    const Capture& capture = shown.run.capture();
    const std::string& figure = player.step().question->figure;
    if (figure == "sum bins") {
        const std::vector<int> bins = values_of<int>(capture, "bins");
        const int sum = std::accumulate(bins.begin(), bins.end(), 0);
        EXPECT_LT(sum, capture.buffer("in").layout.elements() / 2) << "the lesson says far fewer";
        return with_commas(sum);
    }
    EXPECT_EQ(capture.engine, EngineKind::gpu);
    if (figure.empty()) {
        EXPECT_NE(capture.threads.at(0).sm().value, 0U) << "the lesson says that block 0 need not go to SM 0";
        return fmt::format("SM {}", capture.threads.at(0).sm().value);
    }
    std::uint32_t moved = 0;
    for (std::uint32_t first = 0; first < capture.launch.threads(); first += capture.launch.threads_per_block())
        moved += capture.threads.at(first).sm() != shown.beside->capture().threads.at(first).sm();
    EXPECT_GT(moved, 0U) << "the lesson says that placement changes";
    return with_commas(moved);
}

void check_words(Player& player) {
    const Step& step = player.step();
    std::vector<Prose> all{player.revealed() ? step.question->explanation : step.text};
    if (step.question) all.push_back(step.question->text);
    EXPECT_FALSE(all.front().empty());
    for (const Prose& prose : all) {
        for (const Paragraph& paragraph : player.words(prose)) {
            for (const Span& span : paragraph.spans) {
                EXPECT_TRUE(!span.figure || (span.text != "…" && span.text != "?"));
                EXPECT_TRUE(!span.term || find_term(span.text)) << span.text << " is not in the glossary";
            }
        }
    }
    EXPECT_EQ(player.problem(), "");
}

/// Goes back to the question and gives `right`, then something else.
void check_guesses(Workspace& workspace, Player& player, const std::string& right) {
    const Selection answer = player.shown()->selection;
    std::vector<std::pair<std::string, bool>> guesses{{"7" + right, false}};
    if (parse_number<int>(right) > 0) guesses.insert(guesses.end(), {{"-" + right, false}, {right + ",0", true}});
    guesses.emplace_back(right, true);
    for (const auto& [guess, correct] : guesses) {
        player.previous();
        player.settle();
        if (player.step().question->place) {
            const CapturePtr capture = workspace.current()->outcome.capture;
            const Selection other = selection_of(capture, ThreadNumber{capture->launch.threads() - 1});
            workspace.selection = correct ? carried_over(answer, capture) : other;
        } else {
            player.guess(guess);
        }
        player.settle();
        ASSERT_TRUE(player.result());
        EXPECT_EQ(player.result()->right, correct) << player.result()->guess;
    }
}

class Lessons : public testing::TestWithParam<std::size_t> {};

TEST_P(Lessons, PlayWithoutAGpuAndEachAnswerAgreesWithTheCapture) {
    Workspace workspace;
    Player player(workspace, read_lesson(find_lesson(std::to_string(GetParam() + 1))), EngineChoice::emulator);
    std::span<const std::string_view> expected = worked_answers[GetParam()];
    for (;; player.next()) {
        SCOPED_TRACE(player.step().title);
        player.settle();
        ASSERT_TRUE(player.shown()) << player.problem();
        check_words(player);
        if (const auto result = player.result()) {
            ASSERT_FALSE(expected.empty());
            EXPECT_EQ(result->answer, expected[0] == recorded ? from_records(player) : std::string(expected[0]));
            if (expected[0] != recorded) check_guesses(workspace, player, result->answer);
            expected = expected.subspan(1);
        }
        if (player.at_end()) break;
    }
    EXPECT_TRUE(expected.empty());
}

INSTANTIATE_TEST_SUITE_P(Shipped, Lessons, testing::Range<std::size_t>(0, worked_answers.size()));

TEST(Library, EveryShippedLessonHasWorkedAnswers) {
    const std::filesystem::directory_iterator files(data_directory() / "assets/lessons");
    EXPECT_EQ(std::distance(begin(files), end(files)), std::ssize(worked_answers));
}

TEST(Library, TheRecordingsAreMeasuredAndSmall) {
    std::uintmax_t bytes = 0;
    for (const Recording& recording : recordings()) {
        Progress progress;
        const CapturePtr capture = Runner().run({.source = recording.path}, progress).capture;
        EXPECT_EQ(capture->engine, EngineKind::gpu) << recording.name;
        EXPECT_GT(capture->timer_step_ns, 0U) << recording.name;
        bytes += file_size(recording.path);
    }
    EXPECT_GT(bytes, 0U);
    EXPECT_LE(bytes, 6'000'000U);
}

TEST(Player, KeepsTheStepsWordsWhileTheUserStrays) {
    Workspace workspace;
    Player player(workspace, parse_lesson("## A\n> open scale\n{blocks}", "a.lesson"), EngineChoice::emulator);
    player.settle();
    EXPECT_FALSE(player.strayed());
    workspace.change({.source = "vector_add", .engine = EngineChoice::emulator});
    player.settle();
    EXPECT_TRUE(player.strayed());
    EXPECT_EQ(plain_text(player.words(player.step().text)), "20");
    player.restore();
    player.settle();
    EXPECT_FALSE(player.strayed());
    EXPECT_EQ(workspace.current()->capture().kernel.name, "scale");
}

TEST(IssueModel, KeepsItsRulesAndFollowsTheFormula) {
    for (const IssuePattern pattern : {IssuePattern{1, 1}, {4, 20}, {3, 10}, {60, 400}}) {
        for (std::uint32_t each = 1; each <= 16; ++each) {
            const IssueModel model(4 * each, 4, pattern);
            const double share = std::min(1.0, 1.0 * each * pattern.work / (pattern.work + pattern.latency));
            EXPECT_DOUBLE_EQ(model.busy(), share);
            EXPECT_EQ(share == 1, each >= warps_to_hide(pattern));
            for (std::uint32_t cycle = 0; cycle < model.cycles(); ++cycle) {
                std::map<WarpState, int> counts;
                for (std::uint32_t warp = 1; warp < model.warps(); warp += 4) ++counts[model.state(warp, cycle)];
                ASSERT_LE(counts[WarpState::issuing], 1);
                ASSERT_TRUE(counts[WarpState::issuing] == 1 || counts[WarpState::eligible] == 0);
            }
        }
    }
    EXPECT_DOUBLE_EQ(IssueModel(1, 4, {1, 1}).busy(), 0.125) << "three schedulers have no warp";
}

}  // namespace
}  // namespace gridlens::test
