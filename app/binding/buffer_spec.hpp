#pragma once

#include <map>
#include <string>

#include "engine/job.hpp"
#include "setup/value.hpp"

namespace gridlens {

/// A buffer's value, as one parameter takes it.
struct BufferSpec {
    /// `element` is the parameter's own element type.
    BufferSpec(BufferValue given, const Layout& element);

    BufferValue value;
    Layout layout;
    bool has_extent = false;  ///< The value gives a size, or a list whose length is the size.

    /// Text that gives the same buffer.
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
