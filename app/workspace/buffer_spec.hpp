#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/fill.hpp"
#include "engine/job.hpp"

namespace gridlens {

/// The value of a buffer argument: `76x62:rgb:iota`, `photo.jpg:planar`, `[height,width]`, `random` or `{1,2,3}`.
struct BufferSpec {
    Layout layout;
    bool has_extent = false;           ///< The text gives a size.
    bool has_channels = false;         ///< The text gives channels.
    std::vector<std::string> formula;  ///< The names or numbers in [ ], of which the size is made.
    std::string file;
    std::vector<std::string> values;  ///< A list of numbers.
    std::optional<Fill> fill;

    /// `element` is the parameter's own element type. Throws an Error that names the part it cannot read.
    [[nodiscard]] static BufferSpec parse(std::string_view text, const Layout& element);

    /// Text that parses to the same buffer.
    [[nodiscard]] std::string text(const Layout& element) const;
};

/// Makes buffers, and hands the same contents out again for as long as they are asked for on every run.
class BufferStore {
public:
    /// Sets the layout, contents and range. `stream` tells the random fills of one launch apart.
    [[nodiscard]] Allocation get(const BufferSpec& spec, std::uint64_t stream);

    /// Forgets what has not been asked for since the last call.
    void sweep();

private:
    std::map<std::string, Allocation> current_, previous_;
};

}  // namespace gridlens
