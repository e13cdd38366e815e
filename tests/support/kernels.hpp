#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "engine/job.hpp"

namespace gridlens::test {

/// A file under tests/. GRIDLENS_TESTS overrides where that folder is sought.
[[nodiscard]] std::filesystem::path test_file(const std::string& relative);

/// PTX of CUDA source, for sm_90, through the compile cache.
[[nodiscard]] std::string ptx_of(const std::string& source, bool as_written = false,
                                 const std::vector<std::string>& options = {});

/// A scalar or struct by its bytes, or a buffer.
using Value = std::variant<std::vector<std::byte>, Allocation>;

template <typename T>
[[nodiscard]] Value scalar(T value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return std::vector<std::byte>(bytes.begin(), bytes.end());
}

/// A buffer that starts with `contents`, or is all zeros.
[[nodiscard]] Value buffer(const std::string& name, const Layout& layout, std::span<const std::byte> contents = {});

template <typename T>
[[nodiscard]] Value buffer(const std::string& name, Scalar type, const std::vector<T>& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return buffer(name, {type, {static_cast<std::uint32_t>(bytes.size() / size_of(type))}}, bytes);
}

/// A launch of the first entry whose name contains `kernel`, with resources as on an H200.
[[nodiscard]] Job make_job(const std::string& ptx, const Launch& launch, const std::vector<Value>& arguments,
                           const std::string& kernel = "");

/// A buffer's contents after the run.
template <typename T>
[[nodiscard]] std::vector<T> values_of(const Capture& capture, const std::string& name) {
    const Array<T> values(capture.buffer(name).after.storage());
    return {values.all().begin(), values.all().end()};
}

}  // namespace gridlens::test
