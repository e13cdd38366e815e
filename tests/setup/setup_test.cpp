#include <set>

#include "setup/examples.hpp"
#include "setup/options.hpp"
#include "support/errors.hpp"

namespace gridlens {
namespace {

using test::refuses;

TEST(Source, ItsKindFollowsFromItsName) {
    EXPECT_TRUE(Source("a/b.CU").is<CudaFile>());
    EXPECT_TRUE(Source("b.cuh").is<CudaFile>());
    EXPECT_TRUE(Source("b.cu.ptx").is<PtxFile>());
    EXPECT_TRUE(Source("b.gridlens").is<CaptureFile>());
    EXPECT_TRUE(Source("a/.gridlens").is<CaptureFile>());
    EXPECT_TRUE(Source("h200-scale").is<CaptureFile>()) << "a recording";
    EXPECT_EQ(Source("blur").example(), find_example("blur"));
    EXPECT_EQ(Source("blur.cu").example(), nullptr);
    EXPECT_TRUE(refuses([] { return Source("notes.txt").file(); }, {"'notes.txt' is neither an example"}));

    EXPECT_EQ(Source("b.cu").from("/a"), Source("/a/b.cu"));
    EXPECT_EQ(Source("/c/b.cu").from("/a"), Source("/c/b.cu"));
    EXPECT_EQ(Source("blur").from("/a"), Source("blur"));
}

TEST(Value, EachFormIsReadIntoItsParts) {
    EXPECT_TRUE(Value(" null ").is_null());
    for (const char* text : {"76", "-0.5", "1.5f", "+3", "0xff", "true", "1e3", "1, 2,1"})
        EXPECT_TRUE(Value(text).numbers()) << text;
    EXPECT_EQ(Value("76").whole(), 76U);
    EXPECT_FALSE(Value("76,62").whole());
    EXPECT_EQ(Value("76,62").buffer(), (BufferValue{.size = Dim3{76, 62}}));
    EXPECT_EQ(Value("Iota:RGB:76x62").buffer(), (BufferValue{Dim3{76, 62}, Fill::iota, {}, 3}));
    EXPECT_EQ(Value("a:b, c.npy:4x2:f16:planar").buffer(),
              (BufferValue{Dim3{4, 2}, DataFile{"a:b, c.npy"}, Scalar::f16, {}, true}));
    EXPECT_EQ(Value("[height, 2]:{1, 2}").buffer(), (BufferValue{SizeFormula{{"height", "2"}}, Numbers{{"1", "2"}}}));
    EXPECT_EQ(Value("76x62:iota, 76").fields(), (std::vector<Value>{"76x62:iota", "76"}));
}

TEST(Value, WhatIsPrintedReadsBack) {
    for (const char* text : {"", "1000", "76x62:u8:rgb:picture", "photo.jpg:76x62:rgba:planar", "[blocks]:{1,2}"})
        EXPECT_EQ(Value(text).buffer().text(), text);
}

TEST(Value, TextThatIsNoValueIsKeptAndRefusedOnUse) {
    const Value value("76x62:iotta");
    EXPECT_EQ(value.text(), "76x62:iotta");
    EXPECT_TRUE(refuses([&] { return value.buffer(); }, {"'iotta' is not a size"}));
    EXPECT_TRUE(refuses([] { return Value("0.5").buffer(); }, {"'0.5' is not a size"}));
    EXPECT_TRUE(refuses([] { return Value("a.csv:ones").buffer(); }, {"a.csv gives the contents"}));
}

TEST(SetupOptions, WhatIsPrintedReadsBack) {
    const gridlens::Setup full{.source = "my kernel.cu",
                               .kernel = "reduce<float, 4>",
                               .grid = Dim3{5, 4},
                               .block = Dim3{8, 1, 2},
                               .cluster = Dim3{1, 2},
                               .per_thread = Dim3{4, 2},
                               .cover = "in",
                               .shared_bytes = 0,
                               .arguments = {{"in", "a=b.png:rgb"}, {"1", "7"}},
                               .include_directories = {"a", "b c"},
                               .defines = {"N=4"},
                               .shown = "out",
                               .engine = EngineChoice::emulator,
                               .device = "t4",
                               .sms = 3,
                               .seed = 9,
                               .time_limit_s = 0.25,
                               .check = false,
                               .expected = {{"out", "right.npy"}},
                               .tolerance = 1e-7};
    std::set<std::string> seen;
    for (const gridlens::Setup& setup : {full, gridlens::Setup{.fit = true}}) {
        const std::vector<std::string> words = setup_words(setup);
        gridlens::Setup again{.source = words.front()};
        for (auto word = words.begin() + 1; word != words.end(); ++word) {
            const SetupOption& option = setup_option(*word);
            seen.insert(*word);
            option.read(again, option.form.empty() ? "" : *++word);
        }
        EXPECT_EQ(again, setup) << launch_command(setup);
    }
    EXPECT_EQ(seen.size(), setup_options().size()) << "a new option belongs in this test";
    EXPECT_EQ(launch_command({.source = "it's.cu", .block = Dim3{8, 4}}), R"(gridlens run 'it'\''s.cu' --block 8,4)");
}

}  // namespace
}  // namespace gridlens
