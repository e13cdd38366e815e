#pragma once

#include <algorithm>
#include <list>

namespace gridlens::gpu {

/// Moves the item that matches to the front, or has `add` put a new one there.
template <typename T, typename Matches, typename Add>
T& recall(std::list<T>& items, std::size_t kept, const Matches& matches, const Add& add) {
    if (const auto found = std::ranges::find_if(items, matches); found != items.end()) {
        items.splice(items.begin(), items, found);
    } else {
        add();
        if (items.size() > kept) items.pop_back();
    }
    return items.front();
}

}  // namespace gridlens::gpu
