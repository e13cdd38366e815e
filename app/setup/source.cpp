#include "setup/source.hpp"

#include <fmt/format.h>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "setup/examples.hpp"
#include "setup/recordings.hpp"

namespace gridlens {

Source::Source(const std::string& text) {
    const std::string ending = lower_case(std::filesystem::path(text).extension().string());
    if (ending == ".cu" || ending == ".cuh" || ending == ".cpp") {
        kind_ = CudaFile{text};
    } else if (ending == ".ptx") {
        kind_ = PtxFile{text};
    } else if (ending == ".py") {
        kind_ = PythonFile{text};
    } else if (lower_case(text).ends_with(".gridlens")) {
        kind_ = CaptureFile{text};
    } else if (const Recording* recording = find_recording(text)) {
        kind_ = CaptureFile{recording->path};
    } else {
        kind_ = ExampleName{text};
    }
}

const Example* Source::example() const { return is<ExampleName>() ? find_example(text()) : nullptr; }

std::filesystem::path Source::file() const {
    if (!is<ExampleName>()) return text();
    if (const Example* found = example()) return found->path;
    throw Error(fmt::format("'{}' is neither an example nor a .cu, .cuh, .ptx or .gridlens file; `gridlens examples` "
                            "lists the examples",
                            text()),
                "source");
}

std::string Source::text() const {
    const auto text_of = []<typename Kind>(const Kind& kind) -> std::string {
        if constexpr (std::is_same_v<Kind, ExampleName>) {
            return kind.name;
        } else {
            return kind.path.string();
        }
    };
    return std::visit(text_of, kind_);
}

std::string Source::name() const { return std::filesystem::path(text()).filename().string(); }

Source Source::from(const std::filesystem::path& folder) const {
    Source moved = *this;
    const auto move = [&]<typename Kind>(Kind& kind) {
        if constexpr (!std::is_same_v<Kind, ExampleName>) kind.path = folder / kind.path;
    };
    std::visit(move, moved.kind_);
    return moved;
}

Source Source::absolute() const { return is<ExampleName>() ? *this : Source(platform::absolute(file())); }

}  // namespace gridlens
