#include "data/data_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "data/csv.hpp"
#include "data/image.hpp"
#include "data/npy.hpp"
#include "data/picture.hpp"
#include "data/scalar_types.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr auto picture_endings =
    std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".pnm"});

std::string ending(const fs::path& path) { return lower_case(path.extension().string()); }

Buffer from_picture(const Buffer& picture, Layout layout, const fs::path& path) {
    const Layout& from = picture.layout;
    if (layout.channels == 2 || layout.channels > 4) {
        throw Error(
            fmt::format("{} is a picture, which fills 1, 3 or 4 channels, not {}", path.string(), layout.channels));
    }
    layout.extent = from.extent;
    check_layout(layout, path.string());
    // A 16-bit picture keeps its depth in any type that can hold it.
    const bool deep = from.scalar == Scalar::u16;
    const bool narrowed = deep && size_of(layout.scalar) <= 2 && layout.scalar != Scalar::u16;
    const float gain = narrowed ? 1.0F / 257 : 1, opaque = deep && !narrowed ? 65535 : 255;
    Buffer buffer(layout);
    std::vector<Rgba> row(from.extent.x);
    for (std::uint64_t y = 0; y < from.extent.y; ++y) {
        for (std::uint32_t x = 0; x < row.size(); ++x) {
            const auto channel = [&](std::uint32_t c) {
                const std::byte* at =
                    picture.bytes.data() + from.offset_of(y * row.size() + x, std::min(c, from.channels - 1));
                return gain * static_cast<float>(deep ? load_as<std::uint16_t>(at) : load_as<std::uint8_t>(at));
            };
            row[x] = {channel(0), channel(1), channel(2), from.channels == 4 ? channel(3) : opaque};
        }
        store_pixels(buffer, y * row.size(), row);
    }
    return buffer;
}

/// Takes the channels out of a shape: an axis of their own, or side by side along a row or in stacked planes.
Dim3 extent_of(std::vector<std::uint64_t> shape, const Layout& wanted, const fs::path& path) {
    const std::string described = fmt::format("{} has the shape ({})", path.string(), fmt::join(shape, ", "));
    if (shape.empty()) shape = {1};
    std::uint64_t& with_channels = wanted.planar ? shape.front() : shape.back();
    if (with_channels % wanted.channels != 0) {
        throw Error(fmt::format("{}, which does not divide into elements of {} channels", described, wanted.channels));
    }
    with_channels /= wanted.channels;
    std::erase(shape, 1);
    while (shape.size() > 3) {  // Further axes are stacked in depth.
        shape[1] *= shape[0];
        shape.erase(shape.begin());
    }
    shape.insert(shape.begin(), 3 - shape.size(), 1);
    const auto side = [&](int axis) {
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(shape[axis], UINT32_MAX));
    };
    return {side(2), side(1), side(0)};
}

Buffer converted(BufferView from, Scalar scalar, const std::string& name) {
    Layout layout = from.layout;
    layout.scalar = scalar;
    check_layout(layout, name);
    Buffer to(layout);
    if (scalar == from.layout.scalar) {
        std::ranges::copy(from.bytes, to.bytes.data());
        return to;
    }
    const bool integers = !is_real(scalar) && !is_real(from.layout.scalar);
    for (std::uint64_t i = 0; i < layout.scalars(); ++i) {
        const std::byte* source = &from.bytes[i * size_of(from.layout.scalar)];
        std::byte* target = to.bytes.data() + i * size_of(scalar);
        const double value = load_scalar(from.layout.scalar, source);
        store_scalar(scalar, target, value);
        const double kept = load_scalar(scalar, target);
        bool fits = is_real(scalar) ? std::isinf(kept) == std::isinf(value) : std::abs(kept - value) <= 0.5;
        // Past 2^53 a double drops digits, so those go by way of their text.
        if (integers && std::abs(value) >= 0x1p53)
            fits = parse_scalar(scalar, target, scalar_text(from.layout.scalar, source));
        if (!fits) {
            throw Error(fmt::format("{}: value number {} is {}, which does not fit the buffer's type, {}", name, i,
                                    scalar_text(from.layout.scalar, source), name_of(scalar)));
        }
    }
    return to;
}

}  // namespace

bool is_picture_file(const fs::path& path) { return std::ranges::count(picture_endings, ending(path)) > 0; }

bool is_data_file(const fs::path& path) { return std::ranges::count(data_file_endings(), ending(path)) > 0; }

std::vector<std::string> data_file_endings() {
    std::vector<std::string> endings{".npy", ".csv", ".tsv", ".txt"};
    for (const std::string_view each : picture_endings) endings.emplace_back(each);
    return endings;
}

bool holds_reals(const fs::path& path) {
    return ending(path) == ".npy" && read_npy_header(path).type.find('f') != std::string::npos;
}

Buffer read_data_file(const fs::path& path, const Layout& wanted) {
    if (!is_data_file(path))
        throw Error(fmt::format("{} is not a .png, .jpg, .bmp, .pgm, .ppm, .npy or .csv file", path.string()));
    if (is_picture_file(path)) return from_picture(read_image(path), wanted, path);
    const bool is_npy = ending(path) == ".npy";
    if (is_npy)
        check_layout({wanted.scalar, extent_of(read_npy_header(path).shape, wanted, path), wanted.channels},
                     path.string());
    const Tensor tensor =
        is_npy ? read_npy(path) : parse_csv(read_file(path, limits::buffer_bytes), wanted.scalar, path.string());
    const Layout layout{tensor.scalar, extent_of(tensor.shape, wanted, path), wanted.channels, wanted.planar};
    return converted({layout, tensor.bytes.span()}, wanted.scalar, path.string());
}

void write_data_file(const fs::path& path, BufferView buffer) {
    const std::string kind = ending(path);
    if (kind == ".png") return write_png(path, buffer);
    if (kind == ".csv") return write_csv(path, buffer);
    if (kind != ".npy")
        throw Error(fmt::format("cannot write {}: the name must end in .npy, .csv or .png", path.string()));
    if (buffer.layout.scalar == Scalar::bf16)
        return write_npy(path, converted(buffer, Scalar::f32, path.string()).view());
    write_npy(path, buffer);
}

}  // namespace gridlens
