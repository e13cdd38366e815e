#include "data/data_file.hpp"

#include "core/files.hpp"
#include "data/csv.hpp"
#include "data/fill.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"

namespace gridlens {
namespace {

using test::refuses;

template <typename T>
std::vector<T> values(const Bytes& bytes) {
    return {bytes.span<T>().begin(), bytes.span<T>().end()};
}

Buffer sample(const std::string& name, const Layout& wanted) {
    return read_data_file(test::test_file("data/files/" + name), wanted);
}

const std::vector<std::uint8_t> six{0, 50, 100, 150, 200, 250};

TEST(DataFile, EveryFormOfOnePictureReadsTheSame) {
    for (const char* name :
         {"grey.png", "palette.png", "grey_alpha.png", "rgba.png", "deep.png", "fortran.npy", "big_endian.npy",
          "half.npy", "grey.bmp", "colour.bmp", "alpha.bmp", "runs.bmp", "sixteen_colours.bmp", "os2.bmp", "binary.pgm",
          "text.pgm", "deep.pgm", "binary.ppm", "text.ppm"}) {
        const Buffer buffer = sample(name, {Scalar::u8});
        EXPECT_EQ(buffer.layout.extent, (Dim3{3, 2})) << name;
        EXPECT_EQ(values<std::uint8_t>(buffer.bytes), six) << name;
    }
    EXPECT_EQ(values<float>(sample("deep.png", {Scalar::f32}).bytes)[1], 50 * 257);
}

TEST(DataFile, PicturesAsCoursesHandThemOutKeepTheirColours) {
    const TemporaryDirectory folder;
    const auto read = [&](const std::string& name, const std::string& contents) {
        write_file(folder.path() / name, contents);
        return values<std::uint8_t>(read_data_file(folder.path() / name, {Scalar::u8, {}, 3}).bytes);
    };
    const std::vector<std::uint8_t> red_over_blue{255, 0, 0, 0, 0, 255};
    EXPECT_EQ(read("a.PPM", "\xEF\xBB\xBFP3 # by hand\r\n1 2\r\n# white:\r\n15\r\n15 0 0\r\n0 0 15"), red_over_blue);
    EXPECT_EQ(read("a.ppm", std::string("P6\r\n1 2\r\n255\r\n\xff\0\0\0\0\xff", 20)), red_over_blue);
    EXPECT_EQ(read("a.pgm", "P5 1 1 255\n\n"), std::vector<std::uint8_t>(3, '\n'));
    for (const char* name : {"red_over_blue.bmp", "red_over_blue_565.bmp"})
        EXPECT_EQ(values<std::uint8_t>(sample(name, {Scalar::u8, {}, 3}).bytes), red_over_blue) << name;

    EXPECT_TRUE(refuses([&] { read("a.pgm", "P2 2 1 9 3 10"); }, {"a.pgm", "value 10"}));
    EXPECT_TRUE(refuses([&] { read("a.pgm", "P5 60000 60000 255 "); }, {"past the limit"}));
    for (const std::string name : {"colour.bmp", "runs.bmp", "binary.ppm", "text.pgm"}) {
        const std::string whole = read_file(test::test_file("data/files/" + name));
        for (std::size_t size = 2; size + 6 < whole.size(); size += 3)
            EXPECT_TRUE(refuses([&] { read(name, whole.substr(0, size)); }, {name})) << size;
    }
}

TEST(Csv, AMissingValueInOneColumnIsNotDropped) {
    for (const auto [text, line] : {std::pair("x\nNA\n2\n3\n", ":2:"),
                                    {"x\r\n\"\"\r\n2\r\n", ":2:"},
                                    {"1\n\"\"\n3\n", ":2:"},
                                    {"1\n2\n\"\"\n", ":3:"},
                                    {"\"x\"\n#N/A\nnull\n2\n", ":2:"},
                                    {"a,b\nNA,NA\n1,2\n", ":2:"}})
        EXPECT_TRUE(refuses([&] { return parse_csv(text, Scalar::f32, "t.csv"); }, {line, "missing value"})) << text;
    EXPECT_EQ(values<float>(parse_csv("Title\n\"\"\nx\n\n1\n\n2\n", Scalar::f32, "t.csv").bytes),
              (std::vector<float>{1, 2}));
}

TEST(DataFile, AJpegIsTurnedUpright) {
    std::vector<std::string> names{"progressive.jpg"};
    for (int orientation = 2; orientation <= 8; ++orientation)
        names.push_back("turned" + std::to_string(orientation) + ".jpg");
    for (const std::string& name : names) {
        const Buffer buffer = sample(name, {Scalar::u8});
        ASSERT_EQ(buffer.layout.extent, (Dim3{24, 16})) << name;
        for (int i = 0; i < 6; ++i)
            EXPECT_NEAR(buffer.bytes.span<std::uint8_t>()[(i / 3 * 24 + i % 3) * 8], six[i], 1) << name;
    }
}

TEST(DataFile, ChannelsAreInterleavedOrPlanar) {
    EXPECT_EQ(values<std::uint8_t>(sample("grey.png", {Scalar::u8, {}, 4}).bytes)[4], 50);
    EXPECT_EQ(values<std::uint8_t>(sample("grey.png", {Scalar::u8, {}, 4}).bytes)[7], 255);
    EXPECT_EQ(values<std::uint8_t>(sample("grey.png", {Scalar::u8, {}, 3, true}).bytes)[7], 50);
}

TEST(DataFile, WhatIsWrittenReadsBack) {
    const TemporaryDirectory folder;
    for (const Layout& layout :
         {Layout{Scalar::f32, {7, 5}}, Layout{Scalar::u8, {7, 5}, 3}, Layout{Scalar::i64, {7, 5}, 3, true}}) {
        const Buffer original = filled_buffer(layout, Fill::picture);
        for (const char* name : {"a.npy", "a.csv", "A.PNG"}) {
            write_data_file(folder.path() / name, original.view());
            const Buffer copy = read_data_file(folder.path() / name, layout);
            EXPECT_EQ(copy.layout, layout) << name;
            EXPECT_EQ(values<char>(copy.bytes), values<char>(original.bytes)) << name;
        }
    }
}

TEST(DataFile, BadFilesAreNamed) {
    const TemporaryDirectory folder;
    for (const char* name : {"rgba.png", "progressive.jpg", "fortran.npy"}) {
        const std::string whole = read_file(test::test_file("data/files") / name);
        for (std::size_t size = 0; size + 2 < whole.size(); size += 7) {
            write_file(folder.path() / name, whole.substr(0, size));
            EXPECT_TRUE(refuses([&] { return read_data_file(folder.path() / name, {}); }, {name})) << size;
        }
    }
    const std::vector<std::uint64_t> enormous{1ULL << 40, 1ULL << 40};
    write_file(folder.path() / "big.npy", npy_header("<f4", enormous));
    EXPECT_TRUE(refuses([&] { return read_data_file(folder.path() / "big.npy", {}); }, {"cut short"}));
    EXPECT_TRUE(refuses([] { return sample("complex.npy", {}); }, {"<c8"}));
    EXPECT_TRUE(refuses([] { return sample("fortran.npy", {Scalar::i8}); }, {"150", "i8"}));
}

TEST(Csv, EveryWayOfSavingOneTableReadsTheSame) {
    for (const char* text : {
             "1.5,2,-3\n4,1250.25,6\n",
             "\uFEFF1.5,2,-3\r\n4,1250.25,6",
             "1.5,2,-3\r4,1250.25,6\r",
             "1,5;2;-3\n4;1250,25;6\n",
             "1,5;2;-3\n4;1.250,25;6\n",
             "1,5;2;\u22123\n4;1\u00a0250,25;6\n",
             "1.5;2;-3\n4;1250.25;6\n",
             "sep=;\n1.5;2;-3\n4;1250.25;6\n",
             "1.5\t2\t-3\n4\t1250.25\t6\n",
             "1.5e0  2 -3\n 4 1250.25 6\n",
             "\"1.5\", \"2\" ,-3,\n4,\"1,250.25\",+6,\n",
             "Matrix A; week 3,,\n\nx,y,z\n1.5,2,-3\n,,\n\n4,1250.25,6\n\n",
             "# made by a script\n1.5,2,-3\n4,1250.25,6\n",
             "1.5,2,-3\n4,1250.25,6\n# saved in 2024\n",
             "1.5 2 -3\r\n4 1250.25 6\r\n# rows 2, columns 3\r\n# page 1; end",
             ",0,1,2\n0,1.5,2,-3\n1,4,1250.25,6\n",
             "name,x,y,z\nfirst,1.5,2,-3\nsecond,4,1250.25,6\n",
             ",1.5,2,-3\n,4,1250.25,6\n",
         }) {
        const Tensor table = parse_csv(text, Scalar::f32, "m.csv");
        EXPECT_EQ(table.shape, (std::vector<std::uint64_t>{2, 3})) << text;
        EXPECT_EQ(values<float>(table.bytes), (std::vector<float>{1.5, 2, -3, 4, 1250.25, 6})) << text;
    }
}

TEST(Csv, WhatIsWrongOrAmbiguousIsNamedWithItsLine) {
    const auto parsing = [](const char* text, Scalar scalar = Scalar::f32) {
        return [=] { return parse_csv(text, scalar, "m.csv"); };
    };
    EXPECT_TRUE(refuses(parsing("1;2\n3;1.234\n"), {"m.csv:2", "1.234", "thousands"}));
    EXPECT_TRUE(refuses(parsing("1,2\n\n3\n4,5\n"), {"m.csv:3", "1 cell", "2"}));
    EXPECT_TRUE(refuses(parsing("1,2\n3,oops\n"), {"m.csv:2", "oops"}));
    EXPECT_TRUE(refuses(parsing("oops,2\n3,4\n"), {"m.csv:1", "oops"}));
    EXPECT_TRUE(refuses(parsing("1,2,3\n4,,6\n"), {"m.csv:2", "column 2"}));
    EXPECT_TRUE(refuses(parsing("1,2.5\n", Scalar::i32), {"2.5", "i32"}));
    EXPECT_TRUE(refuses(parsing("a,b,c\n,2,3\n4,5,6\n"), {"m.csv:3", "line 2"}));
    EXPECT_TRUE(refuses(parsing("Run 1\n#N/A;2\n#DIV/0!;3\n"), {"m.csv:2", "#N/A"}));
    EXPECT_TRUE(refuses(parsing("a,b\n"), {"no numbers"}));
    EXPECT_TRUE(refuses(parsing("\"1,2\n"), {"quote"}));
}

TEST(Fill, IotaWrapsAndRandomFollowsItsSeed) {
    EXPECT_EQ(values<std::uint8_t>(filled_buffer({Scalar::u8, {300}}, Fill::iota).bytes)[299], 43);
    const auto random = [](int seed) {
        return values<float>(filled_buffer({Scalar::f32, {64}}, Fill::random, seed).bytes);
    };
    EXPECT_EQ(random(1), random(1));
    EXPECT_NE(random(1), random(2));
}

}  // namespace
}  // namespace gridlens
