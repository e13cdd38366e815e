#include "core/limits.hpp"

#include <zlib.h>

#include <fstream>

#include "capture/archive.hpp"
#include "cli/command.hpp"
#include "data/npy.hpp"
#include "toolchain/process.hpp"

namespace gridlens::test {
namespace {

namespace fs = std::filesystem;

/// Whether the program, with 2 GB of address space, refuses in words that name the cause. Allocating first would make
/// it speak of memory instead.
testing::AssertionResult refused_under_cap(Words words, std::initializer_list<std::string_view> phrases) {
    words.insert(words.begin(), {"sh", "-c", "ulimit -v 1953125 && exec \"$@\"", "sh",
                                 executable_path().replace_filename("gridlens")});
    const ProcessResult result = run_process(words);
    if (result.status != 2) return testing::AssertionFailure() << "status " << result.status << ": " << result.errors;
    return mentions(result.errors, phrases);
}

Words own_kernel(const std::string& name, Words more) {
    more.insert(more.begin(), {"run", test_file("sturdiness/kernels.cu"), "--kernel", name});
    return more;
}

std::string big_endian(std::uint32_t number, int bytes = 4) {
    std::string text;
    while (bytes-- > 0) text += static_cast<char>(number >> 8 * bytes);
    return text;
}

class Limits : public testing::Test {
protected:
    /// With a size, the rest of the file is a hole.
    [[nodiscard]] std::string file(const std::string& name, std::string_view start, std::uint64_t size = 0) const {
        const fs::path path = folder_.path() / name;
        std::ofstream(path, std::ios::binary) << start;
        if (size > 0) fs::resize_file(path, size);
        return path;
    }

    /// A capture with a changed manifest, and with records that are as small as they were.
    [[nodiscard]] std::string capture_with(const std::string& pointer, const Json& value) const {
        const Archive original(test_file("captures/scale-h100.gridlens"), Archive::Mode::read);
        Json manifest = original.read_json("manifest.json");
        manifest.at(Json::json_pointer(pointer)) = value;
        const fs::path path = folder_.path() / "changed.gridlens";
        Archive changed(path, Archive::Mode::write);
        changed.add_text("manifest.json", json_text(manifest));
        for (const char* name : {"source.cu", "kernel.ptx", "printf.txt", "threads.npy", "warps.npy", "in/before.npy"})
            changed.add_text(name, original.read_text(name));
        changed.commit();
        return path;
    }

private:
    TemporaryDirectory folder_;
};

TEST_F(Limits, ALaunchAndABufferExactlyAtTheLimitWork) {
    const Json result = report({test_file("sturdiness/kernels.cu"), "--kernel", "byte_each", "--block", "1024", "--arg",
                                "out=" + std::to_string(limits::elements), "--no-check"});
    EXPECT_EQ(result["launch"]["threads"], limits::threads);
    EXPECT_EQ(result["threads"]["working"], limits::threads);
    EXPECT_EQ(result["buffers"]["out"]["written"], limits::elements);
    EXPECT_EQ(result["findings"], Json::array());
}

TEST_F(Limits, TooManyThreads) {
    for (const char* grid : {"65537", "2147483647,65535,65535"}) {
        EXPECT_TRUE(refused_under_cap({"run", "hello", "--grid", grid, "--block", "1024"}, {"2^26", "threads"}));
        EXPECT_TRUE(refused_under_cap({"run", "vector_add", "--grid", grid, "--block", "1024"}, {"2^26"}));
    }
    EXPECT_TRUE(refused_under_cap({"run", "hello", "--grid", "67108865", "--block", "1"}, {"2^26", "threads"}));
    // The data is within its limit, but not the grid that is rounded up to cover it.
    EXPECT_TRUE(
        refused_under_cap({"run", "scale", "--arg", "in=8192x8192:iota", "--block", "31,31"}, {"2^26", "threads"}));
}

TEST_F(Limits, TooLargeABuffer) {
    for (const char* value : {"in=67108865:iota", "in=8193x8192", "in=4294967295x4294967295x4294967295"})
        EXPECT_TRUE(refused_under_cap({"run", "scale", "--arg", value}, {"2^26", "elements"}));
    EXPECT_TRUE(refused_under_cap({"run", "scale", "--arg", "width=99999", "--arg", "height=99999"}, {"2^26"}));
    EXPECT_TRUE(refused_under_cap(own_kernel("wide", {"--arg", "out=33554433"}), {"2 GiB"}));
    EXPECT_TRUE(refused_under_cap(own_kernel("variable", {"-DLARGE_VARIABLE"}), {"large", "2^26"}));
}

TEST_F(Limits, TooLongASource) {
    EXPECT_TRUE(refused_under_cap({"run", file("long.cu", "", limits::source_bytes + 1)}, {"long.cu", "16 MiB"}));
    EXPECT_TRUE(refused_under_cap({"run", file("long.ptx", "", 1ULL << 33)}, {"long.ptx", "16 MiB"}));
    EXPECT_TRUE(refused_under_cap({"program", file("long.cu", "", 1ULL << 33)}, {"long.cu", "16 MiB"}));
}

TEST_F(Limits, APictureThatClaimsAnEnormousSize) {
    std::string png = read_file(test_file("data/files/rgba.png"));
    png.replace(16, 8, big_endian(INT32_MAX) + big_endian(INT32_MAX));
    png.replace(29, 4, big_endian(crc32(0, reinterpret_cast<const Bytef*>(&png[12]), 17)));
    EXPECT_TRUE(refused_under_cap({"run", "scale", "--arg", "in=" + file("a.png", png)}, {"a.png", "2^26"}));
    EXPECT_TRUE(refused_under_cap({"run", "scale", "--expect", "out=" + file("a.png", png)}, {"a.png", "2^26"}));

    std::string jpeg = read_file(test_file("data/files/progressive.jpg"));
    jpeg.replace(jpeg.find("\xFF\xC2") + 5, 4, big_endian(65500, 2) + big_endian(65500, 2));
    EXPECT_TRUE(refused_under_cap({"run", "scale", "--arg", "in=" + file("a.jpg", jpeg)}, {"a.jpg", "2^26"}));
    EXPECT_TRUE(refused_under_cap({"run", "scale", "--png", file("out.png", ""), "--size", "99999x99999"}, {"99999"}));
}

TEST_F(Limits, AnArrayOrTableThatIsEnormousOrClaimsToBe) {
    const auto npy = [&](const std::vector<std::uint64_t>& shape, std::uint64_t size) {
        return Words{"run", "scale", "--arg", "in=" + file("a.npy", npy_header("<f4", shape), size)};
    };
    EXPECT_TRUE(refused_under_cap(npy({8192, 8192}, 1000), {"a.npy", "cut short"}));
    EXPECT_TRUE(refused_under_cap(npy({1ULL << 62, 1ULL << 62}, 1000), {"a.npy", "cut short"}));
    EXPECT_TRUE(refused_under_cap(npy({20000, 20000}, 1ULL << 31), {"a.npy", "2^26"}));
    EXPECT_TRUE(refused_under_cap(npy({(1ULL << 32) + 1}, 1ULL << 35), {"a.npy", "2^26"}));

    std::string table = "1\n";
    while (table.size() / 2 < limits::elements) table += table;
    EXPECT_TRUE(refused_under_cap({"run", "scale", "--arg", "in=" + file("a.csv", table + "1\n")}, {"a.csv", "2^26"}));
    std::ranges::replace(table, '\n', ',');
    EXPECT_TRUE(
        refused_under_cap({"run", "scale", "--arg", "in=" + file("a.csv", table + "1,1\n")}, {"a.csv", "2^26"}));
}

TEST_F(Limits, ACaptureThatClaimsAnEnormousSize) {
    EXPECT_TRUE(refused_under_cap({"run", capture_with("/launch/grid", {INT32_MAX, 65535, 1})}, {"damaged", "2^26"}));
    EXPECT_TRUE(refused_under_cap({"run", capture_with("/launch/grid", {512, 512, 1})}, {"damaged", "threads.npy"}));
    EXPECT_TRUE(refused_under_cap({"run", capture_with("/buffers/0/layout/size", {99999, 99999, 1})}, {"2^26"}));
    EXPECT_TRUE(refused_under_cap({"run", capture_with("/buffers/0/layout/channels", UINT32_MAX)}, {"2 GiB"}));
    EXPECT_TRUE(refused_under_cap({"run", capture_with("/buffers/0/layout/channels", 100000)}, {"in/before.npy"}));

    // The zip's own directory, whose entry has the size 22 bytes before the name.
    std::string zip = read_file(test_file("captures/scale-h100.gridlens"));
    zip.replace(zip.rfind("manifest.json") - 22, 4, "\xF0\xFF\xFF\xFF");
    EXPECT_TRUE(refused_under_cap({"run", file("a.gridlens", zip)}, {"damaged", "manifest.json"}));
}

}  // namespace
}  // namespace gridlens::test
