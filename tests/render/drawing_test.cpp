#include <gtest/gtest.h>

#include <algorithm>

#include "desktop/headless.hpp"
#include "render/data_picture.hpp"
#include "run/runner.hpp"

namespace gridlens::render {
namespace {

std::shared_ptr<const Capture> capture_of(const std::string& example) {
    Progress progress;
    return Runner().run({.source = example, .engine = EngineChoice::emulator}, progress).capture;
}

/// The colours that the first pass gives a scene's cells, row by row.
std::vector<Colour> cell_colours(const Scene& scene, std::size_t part_bytes = Records::default_part_bytes) {
    const desktop::HeadlessContext context;
    Gui gui;
    Shaders shaders;
    Records records(part_bytes);
    CellCanvas canvas;
    const DataMap map(scene.capture.launch, *scene.buffer, 0);
    const Rect rect{{}, {500, 400}};
    ImGui::GetIO().DisplaySize = rect.size();
    gui.begin_frame();
    draw_data({shaders, records}, canvas, scene, map, {rect, fit_data(map.size, rect)});
    ImGui::EndFrame();
    std::vector<Colour> colours(map.size.x * map.size.y);
    for (int i = 0; i < std::ssize(colours); ++i) colours[i] = canvas.colour_of({i % map.size.x, i / map.size.x});
    return colours;
}

TEST(Drawing, AnArraySplitOverSeveralBuffersGivesTheSamePicture) {
    const auto capture = capture_of("scale");
    const Scene scene{*capture, nullptr, capture->main_buffer(), Colouring::lane};
    const std::vector<Colour> whole = cell_colours(scene);
    ASSERT_NE(whole.at(0), whole.at(15)) << "two blank pictures would be the same too";
    EXPECT_EQ(cell_colours(scene, 16000), whole);
}

TEST(Drawing, EveryScalarTypeAndChannelOrderIsRead) {
    const auto capture = capture_of("scale");
    for (int type = 0; type <= static_cast<int>(Scalar::f64); ++type) {
        const auto scalar = static_cast<Scalar>(type);
        const double low = is_real(scalar) || type % 2 == 1 ? -100 : 0;
        const bool in_colour = type % 3 > 0, planar = type % 3 == 2;
        Buffer data({scalar, {3, 2}, in_colour ? 3U : 1U, planar});
        store_scalar(scalar, data.bytes.data() + data.layout.offset_of(4), low + 51);
        const ValueRange range{low, low + 255};
        const Array<std::byte> values(std::move(data.bytes));
        const CapturedBuffer buffer{"values", 0, data.layout, values, values, range, range};

        const Colour colour = cell_colours({*capture, nullptr, &buffer, Colouring::value}).at(4);
        EXPECT_EQ(colour & 255, 51U) << name_of(scalar);
        EXPECT_EQ(colour >> 8 & 255, in_colour ? -low : 51) << name_of(scalar);
    }
}

}  // namespace
}  // namespace gridlens::render
