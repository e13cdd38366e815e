#include "query/views.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {

std::vector<std::string> parse_views(std::string_view text) {
    static const std::map<std::string, std::string> other_names{
        {"grid", "data"}, {"memory", "block"}, {"gpu", "sms"}, {"traffic", "speed"}};
    std::vector<std::string> views;
    for (const std::string_view word : split(text, ",")) {
        const std::string name = lower_case(trim(word));
        const auto found =
            std::ranges::find(view_names, other_names.contains(name) ? other_names.at(name) : name, lower_case);
        if (found == view_names.end())
            throw Error(fmt::format("there is no view '{}'; there are {}", trim(word), fmt::join(view_names, ", ")));
        views.emplace_back(*found);
    }
    const auto upper = [](std::string_view view) {
        return std::ranges::find(view_names, view) < std::ranges::find(view_names, "Code");
    };
    if (views.size() > 2 || (views.size() == 2 && upper(views[0]) == upper(views[1]))) {
        throw Error(
            fmt::format("'{}': name one view, or one of Data, Threads, 3D, Result, Source and Schedulers with one of "
                        "the others",
                        text));
    }
    if (!upper(views.front())) std::ranges::reverse(views);
    return views;
}

}  // namespace gridlens
