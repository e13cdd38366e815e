#include <numeric>

#include "data/image.hpp"
#include "promises/promise.hpp"

// The options that draw. What a picture looks like is not promised, but each value must give one of its own.
namespace gridlens::test {
namespace {

class PromisedFigures : public Promise {
protected:
    /// The caption is fixed, so that only what is drawn can tell two apart.
    [[nodiscard]] std::string figure(const Words& options) const {
        return drawn(joined({released("measured.gridlens"), "--title", "A title"}, options));
    }

    /// Returns the pictures by value.
    std::map<std::string, std::string> expect_distinct(const std::string& option, const Words& values,
                                                       const Words& more = {}) const {
        std::map<std::string, std::string> pictures;
        for (const std::string& value : values) {
            const std::string picture = figure(joined({option, value}, more));
            for (const auto& [other, earlier] : pictures)
                EXPECT_TRUE(picture != earlier) << value << " draws as " << other;
            pictures[value] = picture;
        }
        return pictures;
    }
};

TEST_F(PromisedFigures, Views) {
    const auto pictures =
        expect_distinct("--view", words_of("data threads 3d source schedulers code sms timeline occupancy "
                                           "sweep output findings warp program data,sms"));
    EXPECT_TRUE(figure({}) == pictures.at("data"));
    EXPECT_TRUE(figure({"--view", "SMs, Data"}) == pictures.at("data,sms"));
    EXPECT_TRUE(drawn({"h200-hello"}) == drawn({"h200-hello", "--view", "threads"}));
}

TEST_F(PromisedFigures, Colourings) {
    const auto pictures = expect_distinct("--color-by", words_of("block thread warp lane sm time writes reads value"));
    EXPECT_TRUE(figure({}) == pictures.at("block"));
}

TEST_F(PromisedFigures, Themes) {
    const auto pictures = expect_distinct("--theme", words_of("dark light contrast-dark contrast-light"));
    EXPECT_TRUE(figure({}) == pictures.at("dark"));
    for (const auto& [theme, png] : pictures) {
        const Buffer picture = read_image(put("theme.png", png));
        const auto values = picture.bytes.span<std::uint8_t>();
        EXPECT_EQ(std::reduce(values.begin(), values.end(), 0.0) / values.size() > 128, theme.ends_with("light"))
            << theme;
    }
}

TEST_F(PromisedFigures, SelectionsPlayheadsBuffersAndTitles) {
    expect_distinct("--select", {"block 2,1", "block 2,1 thread 5,0", "block 0 id 40", "block 0 warp 1",
                                 "block 1 warp 1 lane 8", "element 41,21", "sm of element 70,60"});
    expect_distinct("--at", {"0", "50", "100"});
    expect_distinct("--show", {"in", "out"});
    expect_distinct("--title", {"One", "Another"});
}

TEST_F(PromisedFigures, Sizes) {
    const Words words{"run", "h200-scale", "--png", file("a.png")};
    ASSERT_EQ(command(words).status, 0);
    EXPECT_EQ(read_image(file("a.png")).layout.extent, (Dim3{1280, 800}));
    ASSERT_EQ(command(joined(words, {"--size", "8192x200"})).status, 0);
    EXPECT_EQ(read_image(file("a.png")).layout.extent, (Dim3{8192, 200}));
}

TEST_F(PromisedFigures, AnAnimationAndATrace) {
    run({released("measured.gridlens"), "--size", "240x200", "--gif", file("a.gif"), "--trace", file("t.json")});
    EXPECT_EQ(read_file(file("a.gif")).substr(0, 10), std::string("GIF89a\xf0\0\xc8\0", 10));

    Json trace = Json::parse(read_file(file("t.json")));
    EXPECT_TRUE(
        holds(trace, R"({"traceEvents": ["#each", {"ph": "#text", "name": "#text", "pid": "#int", "tid": "#int"}],
        "otherData": {"kernel": "twice", "device": "H200", "placement": "measured", "grid": [5, 4, 1],
                      "block": [16, 16, 1]}})"));
    int working = 0;
    for (const Json& event : trace["traceEvents"]) {
        if (event["ph"] != "X") continue;
        EXPECT_TRUE(event.at("ts").is_number() && event.at("dur") > 0 && event.at("args").at("block") < 20) << event;
        working += event.at("args").at("working_threads").get<int>();
    }
    EXPECT_EQ(working, 4712);
}

}  // namespace
}  // namespace gridlens::test
