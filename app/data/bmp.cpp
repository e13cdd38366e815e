#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/error.hpp"
#include "data/codecs.hpp"

namespace gridlens {
namespace {

class Bmp {
public:
    Bmp(std::string_view file, const std::string& name)
        : file_(file),
          name_(name),
          header_bytes_(number(14, 4)),
          is_os2_(header_bytes_ == 12),
          pixels_at_(number(10, 4)),
          bits_(number(is_os2_ ? 24 : 28, 2)),
          packing_(is_os2_ ? plain : number(30, 4)) {
        const std::int64_t height = is_os2_ ? number(20, 2) : std::int64_t{static_cast<std::int32_t>(number(22, 4))};
        top_down_ = height < 0;
        extent_ = {number(18, is_os2_ ? 2 : 4), static_cast<std::uint32_t>(std::abs(height))};
        check_layout({Scalar::u8, extent_, 4}, name);
        const bool known = packing_ == plain       ? (std::has_single_bit(bits_) && bits_ <= 32) || bits_ == 24
                           : packing_ == runs_of_8 ? bits_ == 8
                           : packing_ == runs_of_4
                               ? bits_ == 4
                               : (packing_ == masked || packing_ == masked_with_alpha) && (bits_ == 16 || bits_ == 32);
        if (!known)
            throw Error(
                fmt::format("{} is a kind of BMP that gridlens cannot read; save it with 24 bits, or as a PNG", name));
    }

    [[nodiscard]] Buffer decode() const {
        const std::vector<std::uint32_t> values =
            packing_ == runs_of_8 || packing_ == runs_of_4 ? unpack_runs() : unpack_rows();
        const std::vector<std::uint32_t> colours = palette();
        const std::array<std::uint32_t, 4> parts = masks();
        const bool grey = bits_ <= 8 && std::ranges::all_of(
                                            colours, [](std::uint32_t rgb) { return rgb == (rgb & 0xff) * 0x010101; });
        Buffer image({Scalar::u8, extent_, grey ? 1U : parts[3] != 0 ? 4U : 3U});
        std::byte* to = image.bytes.data();
        for (std::uint32_t y = 0; y < extent_.y; ++y) {
            for (std::uint32_t value :
                 std::span(values).subspan(std::size_t{top_down_ ? y : extent_.y - 1 - y} * extent_.x, extent_.x)) {
                if (bits_ <= 8 && value >= colours.size()) fail("a pixel's colour is not in its palette");
                if (bits_ <= 8) value = colours[value];
                for (const std::uint32_t mask : std::span(parts).first(image.layout.channels))
                    *to++ =
                        static_cast<std::byte>(mask == 0 ? 0 : (std::uint64_t{value & mask} * 255 + mask / 2) / mask);
            }
        }
        return image;
    }

private:
    enum Packing : std::uint32_t { plain, runs_of_8, runs_of_4, masked, masked_with_alpha = 6 };

    [[noreturn]] void fail(std::string_view how) const {
        throw Error(fmt::format("{} is a damaged BMP: {}", name_, how));
    }

    [[nodiscard]] std::uint32_t number(std::uint64_t at, std::uint32_t size) const {
        if (at + size > file_.size()) fail("it ends early");
        std::uint32_t value = 0;
        for (std::uint32_t i = size; i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(file_[at + i]);
        return value;
    }

    /// Pixel `x` of those that start at a byte.
    [[nodiscard]] std::uint32_t pixel(std::uint64_t start, std::uint64_t x) const {
        const std::uint32_t bytes = number(start + x * bits_ / 8, ceil_div(bits_, 8U));
        return bits_ >= 8 ? bytes : bytes >> (8 - bits_ - x * bits_ % 8) & ((1U << bits_) - 1);
    }

    /// Of red, green, blue and alpha.
    [[nodiscard]] std::array<std::uint32_t, 4> masks() const {
        if (packing_ >= masked)
            return {number(54, 4), number(58, 4), number(62, 4),
                    header_bytes_ >= 56 || packing_ == masked_with_alpha ? number(66, 4) : 0};
        return bits_ == 16 ? std::array{0x7c00U, 0x3e0U, 0x1fU, 0U} : std::array{0xff0000U, 0xff00U, 0xffU, 0U};
    }

    [[nodiscard]] std::vector<std::uint32_t> palette() const {
        const std::uint64_t start = 14 + std::uint64_t{header_bytes_}, each = is_os2_ ? 3 : 4;
        std::vector<std::uint32_t> colours;
        for (std::uint64_t at = start; bits_ <= 8 && colours.size() < 1U << bits_ && at + each <= pixels_at_;
             at += each)
            colours.push_back(number(at, 3));
        return colours;
    }

    [[nodiscard]] std::vector<std::uint32_t> unpack_rows() const {
        const std::uint64_t pitch = round_up<std::uint64_t>(std::uint64_t{extent_.x} * bits_, 32) / 8;
        static_cast<void>(pixel(pixels_at_ + (extent_.y - 1) * pitch, extent_.x - 1));  // Before taking any memory.
        std::vector<std::uint32_t> values;
        values.reserve(extent_.count());
        for (std::uint32_t y = 0; y < extent_.y; ++y) {
            for (std::uint32_t x = 0; x < extent_.x; ++x) values.push_back(pixel(pixels_at_ + y * pitch, x));
        }
        return values;
    }

    /// Pairs of a count and a value. A count of 0 ends the row or the picture, skips ahead, or starts plain pixels.
    [[nodiscard]] std::vector<std::uint32_t> unpack_runs() const {
        std::vector<std::uint32_t> values(extent_.count());
        for (std::uint64_t at = pixels_at_, x = 0, y = 0; y < extent_.y; at += 2) {
            const auto put = [&](std::uint32_t value) {
                if (x < extent_.x) values[y * extent_.x + x] = value;
                ++x;
            };
            const std::uint32_t count = number(at, 1), second = number(at + 1, 1);
            if (count > 0) {
                for (std::uint32_t i = 0; i < count; ++i) put(pixel(at + 1, i % (8 / bits_)));
            } else if (second < 2) {
                x = 0;
                y = second == 0 ? y + 1 : extent_.y;
            } else if (second == 2) {
                at += 2;
                x += number(at, 1);
                y += number(at + 1, 1);
            } else {
                for (std::uint32_t i = 0; i < second; ++i) put(pixel(at + 2, i));
                at += round_up(second * bits_, 16U) / 8;
            }
        }
        return values;
    }

    std::string_view file_;
    const std::string& name_;
    std::uint32_t header_bytes_;
    bool is_os2_, top_down_ = false;
    std::uint32_t pixels_at_, bits_, packing_;
    Dim3 extent_;
};

}  // namespace

DecodedImage decode_bmp(std::string_view file, const std::string& name) { return {Bmp(file, name).decode()}; }

}  // namespace gridlens
