#pragma once

#include <optional>
#include <string>
#include <string_view>

// A store on disk for the compiler's results. It only saves time: where the disk refuses, the newest stay in memory.
namespace gridlens::toolchain {

[[nodiscard]] std::optional<std::string> read_cache(const std::string& key);
void write_cache(const std::string& key, std::string_view contents);

}  // namespace gridlens::toolchain
