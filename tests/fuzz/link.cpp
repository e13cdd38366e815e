#include "setup/link.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "fuzz/targets.hpp"

namespace gridlens::fuzz {

void link(std::string_view input) {
    Setup setup, again;
    for (const std::string_view pair : split(input, "&")) {
        const std::size_t equals = std::min(pair.find('='), pair.size());
        static_cast<void>(
            read_link_option(setup, pair.substr(0, equals), pair.substr(std::min(equals + 1, pair.size()))));
    }
    for (const auto& [key, value] : link_from_json(link_json(link_to(setup))))
        require(key == "open" || read_link_option(again, key, value));
}

}  // namespace gridlens::fuzz
