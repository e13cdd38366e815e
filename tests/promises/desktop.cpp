#include "promises/desktop.hpp"

#include <xcb/xcb.h>

#include <cstdlib>
#include <span>

#include "core/error.hpp"

namespace gridlens::test {
namespace {

/// Null where the window has gone in the meantime.
template <typename Reply>
std::shared_ptr<Reply> owned(Reply* reply) {
    return {reply, std::free};
}

}  // namespace

Desktop::Desktop() : display_(xcb_connect(nullptr, nullptr), xcb_disconnect) {
    if (xcb_connection_has_error(display_.get()) != 0) throw Error("this test needs an X display");
    root_ = xcb_setup_roots_iterator(xcb_get_setup(display_.get())).data->root;
}

std::optional<Desktop::Window> Desktop::find_under(Window window, std::string_view title) const {
    xcb_connection_t* const x = display_.get();
    const auto name = owned(
        xcb_get_property_reply(x, xcb_get_property(x, 0, window, atom("_NET_WM_NAME"), XCB_ATOM_ANY, 0, 256), nullptr));
    const auto tree = owned(xcb_query_tree_reply(x, xcb_query_tree(x, window), nullptr));
    if (!name || !tree) return std::nullopt;
    const std::string_view text(static_cast<const char*>(xcb_get_property_value(name.get())),
                                xcb_get_property_value_length(name.get()));
    if (text.find(title) != std::string_view::npos) return window;
    for (const Window child : std::span(xcb_query_tree_children(tree.get()), tree->children_len)) {
        if (const auto found = find_under(child, title)) return found;
    }
    return std::nullopt;
}

Dim3 Desktop::size_of(Window window) const {
    const auto geometry =
        owned(xcb_get_geometry_reply(display_.get(), xcb_get_geometry(display_.get(), window), nullptr));
    if (!geometry) throw Error("the window has gone");
    return {geometry->width, geometry->height};
}

void Desktop::close(Window window) const {
    const xcb_client_message_event_t message{.response_type = XCB_CLIENT_MESSAGE,
                                             .format = 32,
                                             .window = window,
                                             .type = atom("WM_PROTOCOLS"),
                                             .data = {.data32 = {atom("WM_DELETE_WINDOW")}}};
    xcb_send_event(display_.get(), 0, window, XCB_EVENT_MASK_NO_EVENT, reinterpret_cast<const char*>(&message));
    xcb_flush(display_.get());
}

std::uint32_t Desktop::atom(std::string_view name) const {
    xcb_connection_t* const x = display_.get();
    return owned(xcb_intern_atom_reply(x, xcb_intern_atom(x, 0, name.size(), name.data()), nullptr))->atom;
}

}  // namespace gridlens::test
