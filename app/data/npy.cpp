#include "data/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint64_t most_header_bytes = 1U << 17;
constexpr std::size_t most_axes = 64;  ///< NumPy's own limit.

void read_part(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> into) {
    std::ifstream file(path, std::ios::binary);
    if (!file.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(into.data()), std::ssize(into)))
        throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
}

/// The text that follows a key of the header's dictionary, between the given marks.
std::string_view value_of(std::string_view header, std::string_view key, std::string_view opening,
                          std::string_view closing) {
    const std::size_t start = header.find_first_of(opening, header.find(':', header.find(key)));
    if (start == std::string_view::npos) return "?";
    return header.substr(start + 1, header.find_first_of(closing, start + 1) - start - 1);
}

Scalar scalar_of(const std::string& type, const std::string& name) {
    const char kind = type.size() == 3 ? type[1] : '?';
    const auto scalar = scalar_named(fmt::format("{}{}", kind == 'b' ? 'u' : kind, (type.back() - '0') * 8));
    if (!scalar) {
        throw Error(
            fmt::format("{} holds '{}', which is no integer, float or boolean type; save it with "
                        "array.astype('float32')",
                        name, type));
    }
    return *scalar;
}

/// Copies from an array whose first axis varies fastest.
void copy_from_fortran(const std::byte* from, Tensor& to) {
    const std::size_t size = size_of(to.scalar), count = to.bytes.size() / size;
    for (std::size_t i = 0; i < count; ++i) {
        std::size_t rest = i, target = 0;
        for (const std::uint64_t length : to.shape) {
            target = target * length + rest % length;
            rest /= length;
        }
        std::copy_n(from + i * size, size, to.bytes.data() + target * size);
    }
}

}  // namespace

NpyHeader parse_npy_header(std::string_view start, const std::string& name) {
    if (!start.starts_with(magic) || start.size() < 12) throw Error(fmt::format("{} is not a .npy file", name));
    const auto* length = reinterpret_cast<const std::byte*>(&start[8]);
    NpyHeader header;
    const std::uint64_t bytes =
        start[6] == 1 ? 10 + load_as<std::uint16_t>(length) : std::uint64_t{12} + load_as<std::uint32_t>(length);
    const Error damaged(fmt::format("{} has a damaged .npy header", name));
    if (bytes > start.size()) throw Error(damaged);
    header.size = bytes;
    const std::string_view text = start.substr(10, header.size - 10);
    header.type =
        trim(value_of(text, "descr", ":", ",")).starts_with('[') ? "records" : value_of(text, "descr", "'\"", "'\"");
    header.fortran_order = trim(value_of(text, "fortran_order", ":", ",}")) == "True";
    for (const std::string_view part : split(value_of(text, "shape", "(", ")"), ",")) {
        if (trim(part).empty()) continue;
        const auto size = parse_number<std::uint64_t>(trim(part));
        if (!size) throw Error(damaged);
        header.shape.push_back(*size);
    }
    if (header.type.empty() || header.shape.size() > most_axes) throw Error(damaged);
    return header;
}

std::string npy_header(std::string_view type, std::span<const std::uint64_t> shape) {
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    text.resize(round_up<std::size_t>(text.size() + 11, 64) - 11, ' ');
    text += '\n';
    return std::string(magic) + std::string{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)} +
           text;
}

std::string npy_type(Scalar scalar) {
    const char kind = scalar == Scalar::bf16 ? 'u' : name_of(scalar)[0];
    return fmt::format("{}{}{}", size_of(scalar) == 1 ? '|' : '<', kind, size_of(scalar));
}

std::vector<std::uint64_t> npy_shape(const Layout& layout) {
    std::vector<std::uint64_t> shape{layout.extent.z, layout.extent.y, layout.extent.x};
    shape.erase(shape.begin(), shape.end() - layout.extent.rank());
    if (layout.channels > 1) shape.insert(layout.planar ? shape.begin() : shape.end(), layout.channels);
    return shape;
}

NpyHeader read_npy_header(const std::filesystem::path& path) {
    std::error_code error;
    const std::uint64_t file_size = std::filesystem::file_size(path, error);
    if (error) throw Error(fmt::format("cannot read {}: {}", path.string(), error.message()));
    std::string start(std::min(file_size, most_header_bytes), '\0');
    read_part(path, 0, std::as_writable_bytes(std::span(start)));
    NpyHeader header = parse_npy_header(start, path.string());
    auto claimed = static_cast<double>(size_of(scalar_of(header.type, path.string())));
    for (const std::uint64_t length : header.shape) claimed *= static_cast<double>(length);
    if (claimed == 0) throw Error(fmt::format("{} is an empty array", path.string()));
    if (!(claimed <= static_cast<double>(file_size - header.size))) {
        throw Error(fmt::format("{} is cut short: its shape ({}) needs {:.0f} bytes, and it has {}", path.string(),
                                fmt::join(header.shape, ", "), claimed, file_size - header.size));
    }
    return header;
}

Tensor read_npy(const std::filesystem::path& path) {
    const NpyHeader header = read_npy_header(path);
    Tensor tensor{scalar_of(header.type, path.string()), header.shape};
    const std::uint64_t size = size_of(tensor.scalar);
    const std::uint64_t bytes = std::accumulate(header.shape.begin(), header.shape.end(), size, std::multiplies());
    if (bytes > limits::buffer_bytes)
        throw Error(fmt::format("{} is {}, past the limit of 2 GiB a buffer", path.string(), counted(bytes, "byte")));
    tensor.bytes = Bytes(bytes);
    read_part(path, header.size, tensor.bytes.span());
    if (header.fortran_order) {
        const Bytes stored = std::exchange(tensor.bytes, Bytes(bytes));
        copy_from_fortran(stored.data(), tensor);
    }
    if (header.type[0] == '>') {
        for (std::size_t at = 0; at < tensor.bytes.size(); at += size)
            std::ranges::reverse(tensor.bytes.span().subspan(at, size));
    }
    return tensor;
}

void write_npy(const std::filesystem::path& path, BufferView buffer) {
    write_file(path, [&](std::ostream& out) {
        out << npy_header(npy_type(buffer.layout.scalar), npy_shape(buffer.layout));
        out.write(reinterpret_cast<const char*>(buffer.bytes.data()), std::ssize(buffer.bytes));
    });
}

}  // namespace gridlens
