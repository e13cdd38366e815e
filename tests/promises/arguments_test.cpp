#include <algorithm>
#include <set>

#include "promises/promise.hpp"

// Each form of --arg in docs/data.md.
namespace gridlens::test {
namespace {

class PromisedArguments : public Promise {
protected:
    /// The contents of a kernel's parameter `data`, whose entry in the report must hold `pattern`.
    Numbers given(const std::string& kernel, const std::string& value, std::string_view pattern,
                  const Words& more = {}) const {
        const Json result =
            run_kernel(kernel, joined({"--arg", "data=" + value, "--dump", "data=" + file("data.npy")}, more));
        EXPECT_TRUE(holds(result["buffers"]["data"], pattern)) << value;
        return numbers_in(file("data.npy"));
    }

    [[nodiscard]] Json printed(const std::string& kernel, const Words& arguments) const {
        Words words;
        for (const std::string& argument : arguments) words.insert(words.end(), {"--arg", argument});
        return run_kernel(kernel, words)["printf"];
    }
};

TEST_F(PromisedArguments, ScalarsFieldsAndVariables) {
    EXPECT_EQ(printed("scalars", words_of("whole=76 real=0.5 bits=0xff flag=true pointer=null")), "76 0.5 255 1 1");
    EXPECT_EQ(printed("scalars", words_of("0=-3 1=1e3 2=7 3=false 4=10")), "-3 1000 7 0 0");
    EXPECT_EQ(printed("fields", words_of("m.width=3 m.elements={5,6} offset=2,4")), "3 6 2 4");
    EXPECT_EQ(printed("globals", {"weights=1,2,1"}), "1 2 1 40");
    EXPECT_EQ(printed("globals", {"weights=iota", "total=7"}), "0 1 2 7");
    EXPECT_EQ(printed("globals", {"weights=" + put("w.csv", "4,5,6\n")}), "4 5 6 40");
}

TEST_F(PromisedArguments, SizesFillsAndLists) {
    EXPECT_EQ(given("floats", "1000", R"({"size": [1000, 1, 1], "type": "f32"})"), Numbers(1000));
    EXPECT_EQ(given("floats", "76x62", R"({"size": [76, 62, 1]})"), Numbers(4712));
    EXPECT_EQ(given("floats", "11x7x5", R"({"size": [11, 7, 5]})"), Numbers(385));
    EXPECT_EQ(given("floats", "3:zeros", R"({"elements": 3})"), Numbers(3));
    EXPECT_EQ(given("floats", "3:ones", R"({"elements": 3})"), Numbers(3, 1));
    EXPECT_EQ(given("floats", "2x2:iota", R"({"size": [2, 2, 1]})"), (Numbers{0, 1, 2, 3}));
    EXPECT_EQ(given("floats", "{1,2,3}", R"({"size": [3, 1, 1]})"), (Numbers{1, 2, 3}));
    EXPECT_EQ(given("floats", "2x2:{1,2,3,4}", R"({"size": [2, 2, 1]})"), (Numbers{1, 2, 3, 4}));
    const Words sides = words_of("--arg width=3 --arg height=2");
    EXPECT_EQ(given("sized", "iota", R"({"elements": 6})", sides), (Numbers{0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(given("sized", "[height,width]", R"({"size": [2, 3, 1]})", sides), Numbers(6));
    EXPECT_EQ(given("floats", "[blocks]", R"({"size": [6, 1, 1]})", {"--grid", "3,2"}), Numbers(6));

    for (const auto& [kernel, fill, below] :
         {std::tuple{"floats", "random", 1}, {"untyped", "random:i32", 256}, {"floats", "picture", 256}}) {
        const Numbers values = given(kernel, std::string("76x62:") + fill, R"({"elements": 4712})");
        EXPECT_GT(std::set(values.begin(), values.end()).size(), 100U) << fill;
        EXPECT_GE(std::ranges::min(values), 0) << fill;
        EXPECT_GT(std::ranges::max(values), 0.8 * below) << fill;
        EXPECT_LT(std::ranges::max(values), below) << fill;
    }
}

TEST_F(PromisedArguments, Files) {
    EXPECT_EQ(given("floats", put("m.csv", "1,2,3\n4,5,6\n"), R"({"size": [3, 2, 1]})"), (Numbers{1, 2, 3, 4, 5, 6}));
    const std::string npy = put("a.npy", read_file(file("data.npy")));
    EXPECT_EQ(given("bytes", npy, R"({"size": [3, 2, 1], "type": "u8"})"), (Numbers{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(given("floats", npy + ":2x3", R"({"size": [2, 3, 1]})"), (Numbers{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(given("floats", test_file("data/files/grey.png"), R"({"size": [3, 2, 1]})"),
              (Numbers{0, 50, 100, 150, 200, 250}));

    const std::string photo = test_file("data/files/progressive.jpg");
    const Numbers grey = given("floats", photo, R"({"channels": 1})");
    const Numbers rgb = given("bytes", photo + ":rgb", R"({"channels": 3, "planar": false})");
    const Numbers planar = given("bytes", photo + ":planar", R"({"channels": 3, "planar": true})");
    ASSERT_GT(std::ranges::max(grey), 1);
    for (std::size_t i = 0; i < grey.size(); ++i) {
        EXPECT_NEAR(grey[i], 0.299 * rgb.at(3 * i) + 0.587 * rgb.at(3 * i + 1) + 0.114 * rgb.at(3 * i + 2), 1);
        EXPECT_EQ(planar.at(grey.size() + i), rgb.at(3 * i + 1));
    }
}

TEST_F(PromisedArguments, ChannelsAndTypes) {
    for (const auto& [word, channels] :
         std::map<std::string, std::size_t>{{"grey", 1}, {"gray", 1}, {"rgb", 3}, {"rgba", 4}, {"planar", 3}}) {
        const Json pattern{{"elements", 6}, {"channels", channels}, {"planar", word == "planar"}};
        EXPECT_EQ(given("bytes", "3x2:" + word, pattern.dump()).size(), 6 * channels);
    }
    EXPECT_EQ(given("pixels", "3x2", R"({"elements": 6, "channels": 4, "type": "u8"})").size(), 24U);
    for (const std::string& type : words_of("u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64")) {
        EXPECT_EQ(given("untyped", "2:ones:" + type, Json{{"type", type}}.dump()), Numbers(2, 1)) << type;
    }
}

}  // namespace
}  // namespace gridlens::test
