#include "ptx/cache.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "core/error.hpp"
#include "core/files.hpp"

namespace gridlens::ptx {

std::string digest(std::string_view text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// An entry starts with the digest of the rest, so a damaged one is not found.
std::optional<std::string> read_cache(const std::string& key) {
    constexpr std::size_t digest_size = 32;
    try {
        const std::string entry = read_file(cache_directory() / key);
        std::string contents = entry.substr(std::min(digest_size, entry.size()));
        if (entry.starts_with(digest(contents))) return contents;
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

void write_cache(const std::string& key, std::string_view contents) {
    std::error_code ignored;
    std::filesystem::create_directories(cache_directory(), ignored);
    try {
        write_file(cache_directory() / key, digest(contents).append(contents));
    } catch (const Error&) {
        return;  // A read-only home or a full disk costs only the next compile.
    }
}

}  // namespace gridlens::ptx
