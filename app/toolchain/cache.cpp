#include "toolchain/cache.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens::toolchain {
namespace {

/// The newest entries that a read-only home or a full disk refused. The window asks for the PTX at every launch.
struct Unwritten {
    static constexpr std::size_t most = 32;
    std::mutex turn;
    std::deque<std::pair<std::string, std::string>> entries;
};

Unwritten& unwritten() {
    static Unwritten kept;
    return kept;
}

}  // namespace

// An entry starts with the digest of the rest, so a damaged one is not found.
std::optional<std::string> read_cache(const std::string& key) {
    constexpr std::size_t digest_size = 32;
    {
        const std::scoped_lock lock(unwritten().turn);
        for (const auto& [name, contents] : unwritten().entries) {
            if (name == key) return contents;
        }
    }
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
    const std::scoped_lock lock(unwritten().turn);
    auto& entries = unwritten().entries;
    std::erase_if(entries, [&](const auto& entry) { return entry.first == key; });
    std::error_code ignored;
    std::filesystem::create_directories(cache_directory(), ignored);
    try {
        write_file(cache_directory() / key, digest(contents).append(contents));
    } catch (const Error&) {
        if (entries.size() == Unwritten::most) entries.pop_front();
        entries.emplace_back(key, contents);
    }
}

}  // namespace gridlens::toolchain
