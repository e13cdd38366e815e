#include "setup/link.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "setup/options.hpp"
#include "setup/recordings.hpp"

namespace gridlens {
namespace {

bool goes_in_links(const SetupOption& option) {
    return option.group != SetupOption::Group::compiling && option.name != "--engine";
}

}  // namespace

Link link_to(const Setup& setup) {
    const auto recording =
        std::ranges::find(recordings(), std::filesystem::path(setup.source.text()), &Recording::path);
    Link link{{"open", recording == recordings().end() ? setup.source.text() : recording->name}};
    if (setup.launch > 0) link.emplace_back("launch", std::to_string(setup.launch));
    for (const SetupOption& option : setup_options()) {
        if (!goes_in_links(option)) continue;
        for (std::string& value : option.print(setup)) link.emplace_back(option.name.substr(2), std::move(value));
    }
    return link;
}

bool read_link_option(Setup& setup, std::string_view key, std::string_view value) {
    for (const SetupOption& option : setup_options()) {
        if (!goes_in_links(option) || option.name.substr(2) != key) continue;
        option.read(setup, value);
        return true;
    }
    return false;
}

std::string link_json(const Link& link) {
    Json pairs = Json::array();
    for (const auto& [key, value] : link) pairs.push_back(Json::array({key, value}));
    return json_text(pairs);
}

Link link_from_json(std::string_view json) { return Json::parse(json).get<Link>(); }

}  // namespace gridlens
