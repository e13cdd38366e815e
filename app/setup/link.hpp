#pragma once

#include <string>
#include <utility>
#include <vector>

#include "setup/setup.hpp"

namespace gridlens {

/// The settings in a page's address, each a key and its value; docs/browser.md lists them.
using Link = std::vector<std::pair<std::string, std::string>>;

/// Those that give the set-up again. What only nvcc or a GPU could heed is left out.
[[nodiscard]] Link link_to(const Setup& setup);

/// Applies one that is an option of the command line; false for any other key. Throws an Error for a bad value.
[[nodiscard]] bool read_link_option(Setup& setup, std::string_view key, std::string_view value);

/// As a JSON array of pairs.
[[nodiscard]] std::string link_json(const Link& link);
[[nodiscard]] Link link_from_json(std::string_view json);

}  // namespace gridlens
