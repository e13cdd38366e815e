#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/dim3.hpp"

struct xcb_connection_t;

namespace gridlens::test {

/// Other programs' windows on the X display.
class Desktop {
public:
    using Window = std::uint32_t;

    Desktop();

    /// The one whose title has those words.
    [[nodiscard]] std::optional<Window> find(std::string_view title) const { return find_under(root_, title); }
    [[nodiscard]] Dim3 size_of(Window window) const;
    /// As its close button does.
    void close(Window window) const;

private:
    [[nodiscard]] std::optional<Window> find_under(Window window, std::string_view title) const;
    [[nodiscard]] std::uint32_t atom(std::string_view name) const;

    std::shared_ptr<xcb_connection_t> display_;
    Window root_ = 0;
};

}  // namespace gridlens::test
