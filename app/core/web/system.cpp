#include "core/system.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

// A page's files are in its memory, laid out as an installed gridlens has them.
namespace gridlens {

std::filesystem::path executable_path() { return "/gridlens"; }

std::string environment_variable(const char* /*name*/) { return {}; }

std::filesystem::path home_directory() { return "/home"; }

std::error_code flush_to_disk(const std::filesystem::path& /*file*/) { return {}; }

std::byte* map_pages(std::size_t size) {
    constexpr std::size_t alignment = 64;
    void* pages = nullptr;
    if (posix_memalign(&pages, alignment, size) != 0) throw std::bad_alloc();
    return static_cast<std::byte*>(std::memset(pages, 0, size));
}

void unmap_pages(std::byte* pages, std::size_t /*size*/) { std::free(pages); }

}  // namespace gridlens
