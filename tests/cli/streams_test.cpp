#include "cli/command.hpp"

namespace gridlens::test {
namespace {

/// The spans of programs/mistakes/timing.cu on a chip of two SMs, by lane.
struct Lanes {
    explicit Lanes(const std::string& how) {
        const ProcessResult result =
            gridlens({"program", test_file("programs/mistakes/timing.cu"), "--json", "--sms", "2", "--", how});
        report = Json::parse(result.errors);
        printed = result.output;
        for (const Json& span : report["timeline"]["spans"]) spans[span["lane"]].push_back(span);
    }

    [[nodiscard]] std::pair<double, double> of(const std::string& lane, std::size_t index) const {
        return {spans.at(lane).at(index)["start_ns"], spans.at(lane).at(index)["end_ns"]};
    }

    Json report;
    std::string printed;
    std::map<std::string, std::vector<Json>> spans;
};

TEST(StreamModel, SmallKernelsRunTogetherAndEventsTimeThat) {
    const Lanes lanes("small");
    EXPECT_EQ(lanes.report["timeline"]["placement"], "modelled");
    EXPECT_LT(lanes.of("stream 2", 0).first, lanes.of("stream 1", 0).second);
    EXPECT_NEAR(std::stod(lanes.printed), lanes.of("stream 2", 0).second, 2);
    EXPECT_EQ(lanes.of("host", 0).second, lanes.of("stream 2", 0).second);
}

TEST(StreamModel, AKernelThatFillsTheChipAndTheDefaultStreamKeepOthersWaiting) {
    const Lanes full("full"), legacy("default");
    EXPECT_EQ(full.of("stream 2", 0).first, full.of("stream 1", 0).second);
    EXPECT_EQ(legacy.of("default stream", 0).first, legacy.of("stream 1", 0).second);
}

TEST(StreamModel, AnUrgentKernelOvertakes) {
    const Lanes lanes("urgent");
    EXPECT_LT(lanes.of("stream 2, priority -1", 0).second, lanes.of("stream 1", 0).second);
}

TEST(StreamModel, CopiesQueueForTheirEngineAndOnlyPageableOnesHoldTheHost) {
    const Lanes pinned("pinned"), pageable("pageable");
    EXPECT_EQ(pinned.of("stream 2", 0).first, pinned.of("stream 1", 0).second);
    EXPECT_EQ(pinned.of("stream 1", 1).first, pinned.of("stream 2", 0).first);
    EXPECT_EQ(pinned.spans.at("host").size(), 1);
    EXPECT_EQ(pageable.spans.at("host").size(), 3);
    EXPECT_GT(std::stod(pageable.printed), 2 * std::stod(pinned.printed));
}

TEST(Graphs, AMissingEdgeIsFound) {
    const Lanes lanes("no-edge");
    ASSERT_EQ(lanes.report["findings"].size(), 1);
    EXPECT_EQ(lanes.report["findings"][0]["kind"], "unsynchronized");
    EXPECT_TRUE(mentions(lanes.report["findings"][0]["message"].get<std::string>(), {"graph", "depend"}));
    EXPECT_EQ(lanes.of("graph branch 2", 0).first, lanes.of("stream 1", 0).first);
}

}  // namespace
}  // namespace gridlens::test
