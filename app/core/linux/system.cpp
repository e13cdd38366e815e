#include "core/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <new>

#include "core/text.hpp"

namespace gridlens {
namespace {

// A write past `ulimit -f` then fails as on a full disk, rather than ending the process. Children inherit no handler.
const auto on_oversized_file = std::signal(SIGXFSZ, [](int) {});

}  // namespace

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::optional<std::filesystem::path> find_program(const std::string& name) {
    const std::string folders = environment_variable("PATH");
    for (const std::string_view folder : split(folders, ":")) {
        auto path = std::filesystem::path(folder) / name;
        if (!folder.empty() && access(path.c_str(), X_OK) == 0) return path;
    }
    return std::nullopt;
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::filesystem::path home_directory() {
    if (std::string home = environment_variable("HOME"); !home.empty()) return home;
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 16384> strings{};
    getpwuid_r(getuid(), &entry, strings.data(), strings.size(), &found);
    return found ? found->pw_dir : "";
}

std::error_code flush_to_disk(const std::filesystem::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return {};
    const bool failed = fdatasync(descriptor) != 0 && errno != EINVAL;  // Some file systems cannot be asked.
    const std::error_code cause(failed ? errno : 0, std::generic_category());
    close(descriptor);
    return cause;
}

void confine_process(std::uint64_t memory_bytes, double seconds) {
    std::array<std::uint64_t, 6> pages{};  // The last is the data so far, which a sanitizer makes vast.
    std::ifstream counts("/proc/self/statm");
    for (std::uint64_t& each : pages) counts >> each;
    const auto lower = [](auto resource, rlim_t most) {
        rlimit limit{};
        getrlimit(resource, &limit);
        limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, most);
        setrlimit(resource, &limit);
    };
    lower(RLIMIT_DATA, pages.back() * getpagesize() + memory_bytes);
    lower(RLIMIT_FSIZE, memory_bytes / 8);  // A temporary folder may be in memory.
    lower(RLIMIT_CPU, static_cast<rlim_t>(std::min(2 * seconds, 1e9)));
    lower(RLIMIT_CORE, 0);
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

void keep_library_loaded(const char* name) { dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE); }

/// Linux aligns a mapping for huge pages only where its length is a multiple of them.
static std::size_t mapped_size(std::size_t size) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    return size < huge_page / 2 ? size : (size + huge_page - 1) / huge_page * huge_page;
}

std::byte* map_pages(std::size_t size) {
    size = mapped_size(size);
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    madvise(pages, size, MADV_HUGEPAGE);  // Faulting in 4 KiB at a time costs more than filling the records.
    return static_cast<std::byte*>(pages);
}

void unmap_pages(std::byte* pages, std::size_t size) { munmap(pages, mapped_size(size)); }

}  // namespace gridlens
