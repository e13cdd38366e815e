#include "setup/link.hpp"

#include "core/error.hpp"
#include "fuzz/targets.hpp"

namespace gridlens::fuzz {

void link(std::string_view input) {
    Setup setup;
    for (const auto& [key, value] : link_from_json(input)) static_cast<void>(read_link_option(setup, key, value));
    const Link again = link_to(setup);
    require(link_from_json(link_json(again)) == again);
}

}  // namespace gridlens::fuzz
