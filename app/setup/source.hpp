#pragma once

#include <filesystem>
#include <string>
#include <variant>

namespace gridlens {

struct Example;

struct ExampleName {
    std::string name = "scale";
    bool operator==(const ExampleName&) const = default;
};

template <typename Kind>
struct SourceFile {
    std::filesystem::path path;
    bool operator==(const SourceFile&) const = default;
};

using CudaFile = SourceFile<struct CudaKind>;
using PtxFile = SourceFile<struct PtxKind>;
/// Python has compiled its kernel, into NAME.py.ptx and NAME.py.debug.ptx.
using PythonFile = SourceFile<struct PythonKind>;
using CaptureFile = SourceFile<struct CaptureKind>;

/// What a kernel comes from. Its kind is settled when it is named, and nowhere else.
class Source {
public:
    Source() = default;
    /// A file by its ending, else a recording by its name, else the name of an example, which need not exist.
    Source(const std::string& text);
    Source(const char* text) : Source(std::string(text)) {}
    Source(const std::filesystem::path& file) : Source(file.string()) {}

    bool operator==(const Source&) const = default;

    template <typename Kind>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Kind>(kind_);
    }
    /// Null for a file, and for a name that no example has.
    [[nodiscard]] const Example* example() const;
    /// The file that holds it. Throws an Error for a name that no example has.
    [[nodiscard]] std::filesystem::path file() const;

    /// What gives the same source again.
    [[nodiscard]] std::string text() const;
    /// That without its folders.
    [[nodiscard]] std::string name() const;
    /// A file's relative path starts at the folder.
    [[nodiscard]] Source from(const std::filesystem::path& folder) const;
    /// Likewise at the current one.
    [[nodiscard]] Source absolute() const;

private:
    std::variant<ExampleName, CudaFile, PtxFile, PythonFile, CaptureFile> kind_;
};

}  // namespace gridlens
