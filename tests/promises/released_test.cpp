#include <algorithm>
#include <set>

#include "capture/archive.hpp"
#include "data/image.hpp"
#include "promises/promise.hpp"

// The files of promises/0.1.0. Values are checked against the arithmetic of the kernels that made them.
namespace gridlens::test {
namespace {

class Released : public Promise {
protected:
    Released() { variables["GRIDLENS_NVCC"] = file("no compiler"); }

    /// `option` is --dump or --writers.
    [[nodiscard]] Numbers exported(const std::string& name, const char* option, const std::string& buffer) const {
        run({released(name), option, buffer + "=" + file("exported.npy")});
        return numbers_in(file("exported.npy"));
    }

    /// Each thread has its own row, on the SM that the file records, and works if it lies over `data`.
    void expect_threads(const std::string& name, Dim3 grid, Dim3 block, Dim3 data) const {
        write_file(file("records.npy"), Archive(released(name), Archive::Mode::read).read_text("threads.npy"));
        const Numbers records = numbers_in(file("records.npy"));
        run({released(name), "--threads", file("threads.csv")});
        const Words rows = words_of(read_file(file("threads.csv")));
        ASSERT_EQ(rows.size(), 1 + grid.count() * block.count());
        for (std::uint32_t number = 0; number + 1 < rows.size(); ++number) {
            const std::uint32_t id = number % block.count();
            const auto place = static_cast<std::uint32_t>(records.at(4 * number + 3));
            const Index3 b = grid.position(number / block.count()), t = block.position(id);
            const std::uint32_t works = b.x * block.x + t.x < data.x && b.y * block.y + t.y < data.y;
            std::string row;
            for (const auto cell :
                 {b.x, b.y, b.z, t.x, t.y, t.z, id / 32, id % 32, place >> 8 & 255, place >> 16, works})
                row += std::to_string(cell) + ",";
            ASSERT_EQ((rows[number + 1] + ",").substr(0, row.size()), row);
        }
    }

    /// Saved again, it has lost no array, no text and no field of its manifest.
    void expect_whole(const std::string& name, const std::string& arrays) const {
        run({released(name), "--save", file("again.gridlens")});
        const Archive then(released(name), Archive::Mode::read), now(file("again.gridlens"), Archive::Mode::read);
        Json manifest = then.read_json("manifest.json");
        manifest.erase("format");
        EXPECT_TRUE(holds_json(now.read_json("manifest.json"), manifest));
        for (const std::string& array : words_of("threads warps " + arrays))
            EXPECT_TRUE(now.read_text(array + ".npy") == then.read_text(array + ".npy")) << array;
        for (const char* text : {"source.cu", "kernel.ptx", "printf.txt"})
            EXPECT_EQ(now.read_text(text), then.read_text(text)) << text;
    }

    void expect_drawn(const std::string& name) const {
        EXPECT_TRUE(drawn({released(name), "--color-by", "block"}) != drawn({released(name), "--color-by", "lane"}));
        EXPECT_EQ(read_image(file("drawn.png")).layout.extent, (Dim3{640, 400}));
    }
};

/// The writers of a picture under blocks of 16 × 16, with one thread for each pixel.
Numbers pixel_writers(int width, int height) {
    return tabulated(width * height, [&](int i) {
        const int x = i % width, y = i / width, block = y / 16 * ceil_div(width, 16) + x / 16;
        const int thread = block * 256 + y % 16 * 16 + x % 16;
        return thread;
    });
}

TEST_F(Released, AMeasuredCapture) {
    const std::string name = "measured.gridlens";
    EXPECT_TRUE(holds(run({released(name)}), R"({
        "engine": "gpu", "placement": "measured", "device": "H200", "findings": [], "printf": "",
        "launch": {"kernel": "twice", "grid": [5, 4, 1], "block": [16, 16, 1], "blocks": 20, "threads": 5120,
                   "warps": 160, "shared_bytes": 0, "duration_ns": 1024},
        "kernel": {"registers": 10, "static_shared_bytes": 0},
        "arguments": [{"name": "in", "type": "const float*", "value": "76x62:iota"}, {"name": "out", "value": "76x62"},
                      {"name": "width", "value": "76"}, {"name": "height", "value": "62"}],
        "threads": {"working": 4712, "idle": 408, "not_writing": 0}, "warps": {"full": 124, "partial": 31, "idle": 5},
        "occupancy": {"blocks_per_sm": 8, "limited_by": ["warps"]}, "sms": {"available": 132, "used": 20},
        "buffers": {"in": {"size": [76, 62, 1], "type": "f32", "written": 0}, "out": {"written": 4712, "unwritten": 0}},
        "memory": {"global_load_sectors": 744, "global_store_sectors": 744},
        "lines": [{"line": 2}, {"line": 3}, {"line": 4}, {"line": 5, "warp_steps": 4245}, {"line": 6}]})"));
    EXPECT_TRUE(mentions(output({"run", released(name)}), {"measured"}));
    EXPECT_EQ(exported(name, "--dump", "in"), tabulated(4712, [](int i) { return i; }));
    EXPECT_EQ(exported(name, "--dump", "out"), tabulated(4712, [](int i) { return 2 * i; }));
    EXPECT_EQ(exported(name, "--writers", "out"), pixel_writers(76, 62));
    expect_threads(name, {5, 4}, {16, 16}, {76, 62});
    expect_whole(name, "in/before in/reads out/before out/after out/writers");
    expect_drawn(name);
}

TEST_F(Released, ACaptureWithARace) {
    const std::string name = "with_race.gridlens";
    EXPECT_TRUE(holds(run({released(name)}), R"({
        "engine": "emulator", "placement": "modelled",
        "launch": {"kernel": "tally", "grid": [12, 1, 1], "block": [32, 1, 1]}, "threads": {"working": 384, "idle": 0},
        "buffers": {"sums": {"type": "i32", "elements": 32, "written": 32, "multiply_written": 32}},
        "memory": {"global_load_sectors": 48, "global_store_sectors": 48},
        "findings": [{"kind": "race", "severity": "error", "line": 3, "count": 704, "block": [1, 0, 0],
                      "thread": [0, 0, 0], "buffer": "sums", "element": 0}]})"));
    const ProcessResult text = command({"run", released(name)});
    EXPECT_EQ(text.status, 1);
    EXPECT_TRUE(mentions(text.output, {"modelled", "lost_update.cu:3", "Thread 0 of block 1 reads sums[0]"}));
    EXPECT_EQ(exported(name, "--dump", "sums"), Numbers(32, 66));
    EXPECT_EQ(exported(name, "--writers", "sums"), tabulated(32, [](int i) { return 11 * 32 + i; }));
    expect_threads(name, {12}, {32}, {384});
    expect_whole(name, "sums/before sums/after sums/writers sums/reads");
    expect_drawn(name);
}

TEST_F(Released, AHandout) {
    const std::string name = "handout.gridlens";
    const Json result = run({released(name)});
    EXPECT_TRUE(holds(result, R"({
        "engine": "emulator", "placement": "modelled", "findings": [], "kernel": {"registers": 23},
        "launch": {"kernel": "blur", "grid": [8, 6, 1], "block": [16, 16, 1], "fitted_to": "in"},
        "threads": {"working": 10800, "idle": 1488}, "buffers": {"out": {"size": [120, 90, 1], "written": 10800}},
        "memory": {"global_load_sectors": 15812, "global_store_sectors": 1350}})"));
    EXPECT_EQ(result.value("lines", Json::array()), Json::array());
    const Numbers in = exported(name, "--dump", "in");
    ASSERT_GT(std::set(in.begin(), in.end()).size(), 100U);
    const auto mean_around = [&](int i) {
        float sum = 0, count = 0;
        for (int y = std::max(i / 120 - 1, 0); y <= std::min(i / 120 + 1, 89); ++y) {
            for (int x = std::max(i % 120 - 1, 0); x <= std::min(i % 120 + 1, 119); ++x, ++count)
                sum += in.at(y * 120 + x);
        }
        return sum / count;
    };
    EXPECT_EQ(exported(name, "--dump", "out"), tabulated(10800, mean_around));
    EXPECT_EQ(exported(name, "--writers", "out"), pixel_writers(120, 90));
    expect_threads(name, {8, 6}, {16, 16}, {120, 90});
    expect_whole(name, "in/before in/reads out/before out/after out/writers");
    const Archive again(file("again.gridlens"), Archive::Mode::read);
    EXPECT_EQ(again.read_text("source.cu") + again.read_text("kernel.ptx"), "");
    expect_drawn(name);
}

TEST_F(Released, ARecordedProgram) {
    const std::string name = "program.gridlens";
    const Json result = run({released(name), "--launch", "1"});
    EXPECT_TRUE(holds(result, R"({
        "engine": "emulator", "placement": "modelled", "findings": [], "threads": {"working": 300, "idle": 84},
        "launch": {"kernel": "smooth<1>", "grid": [3, 1, 1], "block": [128, 1, 1]},
        "arguments": [{"name": "in.values"}, {"name": "in.size", "value": "300"}, {"name": "out"}],
        "memory": {"global_load_sectors": 132, "global_store_sectors": 38}})"));
    EXPECT_EQ(run({released(name)}), result);
    EXPECT_EQ(command({"run", released(name), "--launch", "2"}).status, 2);
    EXPECT_EQ(exported(name, "--dump", "weights"), (Numbers{1, 2, 1}));
    EXPECT_EQ(exported(name, "--dump", "in.values"), tabulated(302, [](int i) { return i % 11; }));
    EXPECT_EQ(exported(name, "--dump", "out"),
              tabulated(300, [](int i) { return i % 11 + 2 * ((i + 1) % 11) + (i + 2) % 11; }));
    EXPECT_EQ(exported(name, "--writers", "out"), tabulated(300, [](int i) { return i; }));
    expect_threads(name, {3}, {128}, {300});
    expect_whole(name,
                 "in.values/before in.values/reads out/before out/after out/writers weights/before weights/reads");
    expect_drawn(name);
}

TEST_F(Released, ALesson) {
    const std::string played = output({"lessons", released("own.lesson"), "--engine", "emulator"});
    EXPECT_TRUE(
        mentions(played, {"A teacher's own lesson", "Too few blocks", "Where they ran", "Inside a block",
                          "The picture is 76 × 62, and 1,640 pixels have no thread.", "What should the grid be?",
                          "5 × 4", "column 34, row 17", "It loads 3,136 sectors."}));
    put("config/gridlens/lessons/own.lesson", read_file(released("own.lesson")));
    EXPECT_TRUE(mentions(output({"lessons"}), {"A teacher's own lesson", "Three steps, with settings"}));
}

TEST_F(Released, ADevicePreset) {
    const std::string text = read_file(released("lab_card.json"));
    put("config/gridlens/devices/lab_card.json", text);
    for (const std::string& device : {released("lab_card.json"), std::string("lab_card")}) {
        EXPECT_TRUE(holds(run({"scale", "--device", device, "--save", file("a.gridlens")}),
                          R"({"device": "Lab card", "sms": {"available": 14}, "occupancy": {"blocks_per_sm": 4}})"));
        EXPECT_TRUE(holds(Archive(file("a.gridlens"), Archive::Mode::read).read_json("manifest.json")["device"], text));
        EXPECT_TRUE(holds(Json::parse(output({"occupancy", "--device", device, "--block", "32", "--json"})),
                          R"({"blocks_per_sm": 16, "limited_by": ["blocks"]})"));
    }
    const Json listed = Json::parse(output({"devices", "--json"}));
    EXPECT_EQ(
        std::ranges::count_if(listed, [&](const Json& each) { return each["id"] == "lab_card" && holds(each, text); }),
        1);
}

}  // namespace
}  // namespace gridlens::test
