#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/buffer.hpp"

namespace gridlens {

/// Numbers in C order, as a file has them, before they are given a Layout.
struct Tensor {
    Scalar scalar = Scalar::f32;
    std::vector<std::uint64_t> shape;  ///< Slowest axis first.
    Bytes bytes;
};

struct NpyHeader {
    std::string type;  ///< "<f4".
    bool fortran_order = false;
    std::vector<std::uint64_t> shape;
    std::size_t size = 0;  ///< The bytes before the data.
};

/// `start` is the file, or enough of it to hold the header. Errors begin with `name`.
[[nodiscard]] NpyHeader parse_npy_header(std::string_view start, const std::string& name);
[[nodiscard]] std::string npy_header(std::string_view type, std::span<const std::uint64_t> shape);

/// NumPy's name for the type. It has no bf16, whose bits are given as "<u2".
[[nodiscard]] std::string npy_type(Scalar scalar);
/// (height, width), with a depth before and channels after, or first where they are planar.
[[nodiscard]] std::vector<std::uint64_t> npy_shape(const Layout& layout);

/// Reads only the header, and checks that the file is as long as that says.
[[nodiscard]] NpyHeader read_npy_header(const std::filesystem::path& path);
/// Reads integers, floats and booleans of either byte order and either axis order.
[[nodiscard]] Tensor read_npy(const std::filesystem::path& path);
void write_npy(const std::filesystem::path& path, BufferView buffer);

}  // namespace gridlens
