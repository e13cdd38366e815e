#include "render/animation.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"

namespace gridlens::render {
namespace {

int append(GifFileType* gif, const GifByteType* bytes, int count) {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

/// Squared, and weighted by the eye's sensitivity.
int distance(std::array<std::uint8_t, 3> a, std::array<std::uint8_t, 3> b) {
    const int red = a[0] - b[0], green = a[1] - b[1], blue = a[2] - b[2];
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

void check(int status) {
    if (status != GIF_OK) throw Error("the animation could not be encoded; try a smaller size");
}

}  // namespace

Animation::Animation(std::span<const Buffer> samples) {
    choose_palette(samples);
    const Dim3 size = samples.front().layout.extent;
    shown_.assign(size.count(), unchanged);

    std::array<GifColorType, 256> colours{};
    std::ranges::transform(palette_, colours.begin(), [](Rgb rgb) { return GifColorType{rgb[0], rgb[1], rgb[2]}; });
    const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .Colors = colours.data()};
    gif_ = EGifOpen(&bytes_, append, nullptr);
    if (!gif_) throw std::bad_alloc();
    EGifSetGifVersion(gif_, true);
    check(EGifPutScreenDesc(gif_, static_cast<int>(size.x), static_cast<int>(size.y), 8, 0, &map));
    constexpr std::array<GifByteType, 3> loop_for_ever{1, 0, 0};
    check(EGifPutExtensionLeader(gif_, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_, 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(gif_, loop_for_ever.size(), loop_for_ever.data()));
    check(EGifPutExtensionTrailer(gif_));
}

Animation::~Animation() {
    if (gif_) EGifCloseFile(gif_, nullptr);
}

/// Takes, again and again, the colour whose absence shows most. The large flat areas so keep their exact colours.
void Animation::choose_palette(std::span<const Buffer> samples) {
    constexpr std::size_t most_pixels = 1 << 19;
    std::map<Rgb, int> counts;
    for (const Buffer& sample : samples) {
        const std::span<const Rgb> pixels = sample.bytes.span<Rgb>();
        for (std::size_t i = 0; i < pixels.size(); i += pixels.size() / most_pixels + 1) ++counts[pixels[i]];
    }
    struct Candidate {
        Rgb colour;
        double weight, error;
    };
    std::vector<Candidate> candidates;
    candidates.reserve(counts.size());
    for (const auto& [colour, count] : counts) candidates.push_back({colour, std::sqrt(count), 1e9 * count});
    while (palette_.size() < std::min<std::size_t>(unchanged, candidates.size())) {
        palette_.push_back(std::ranges::max(candidates, {}, &Candidate::error).colour);
        for (Candidate& each : candidates)
            each.error = std::min(each.error, each.weight * distance(each.colour, palette_.back()));
    }
}

std::uint8_t Animation::index_of(Rgb colour) {
    const auto [entry, fresh] = nearest_.try_emplace(colour[0] << 16 | colour[1] << 8 | colour[2]);
    if (!fresh) return entry->second;
    const auto off = [colour](Rgb other) { return distance(colour, other); };
    return entry->second = static_cast<std::uint8_t>(std::ranges::min_element(palette_, {}, off) - palette_.begin());
}

void Animation::add(const Buffer& picture, int hundredths) {
    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = hundredths, .TransparentColor = unchanged};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    check(EGifPutImageDesc(gif_, 0, 0, gif_->SWidth, gif_->SHeight, false, nullptr));

    const std::span<const Rgb> pixels = picture.bytes.span<Rgb>();
    std::vector<GifPixelType> changes(shown_.size());
    std::uint8_t index = 0;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        if (i == 0 || pixels[i] != pixels[i - 1]) index = index_of(pixels[i]);
        changes[i] = std::exchange(shown_[i], index) == index ? unchanged : index;
    }
    check(EGifPutLine(gif_, changes.data(), static_cast<int>(changes.size())));
}

void Animation::save(const std::filesystem::path& path) {
    check(EGifCloseFile(std::exchange(gif_, nullptr), nullptr));
    write_file(path, bytes_);
}

}  // namespace gridlens::render
