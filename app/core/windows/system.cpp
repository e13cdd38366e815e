#include "core/system.hpp"

#include <new>

#include "core/text.hpp"
#include "core/windows/win32.hpp"

namespace gridlens {

std::filesystem::path executable_path() {
    return win32::text_from([](wchar_t* text, DWORD room) { return GetModuleFileNameW(nullptr, text, room); });
}

// Unlike Windows's own search, this leaves out the current folder, which may hold anyone's files.
std::optional<std::filesystem::path> find_program(const std::string& name) {
    std::string folders = environment_variable("PATH");
    std::erase(folders, '"');
    for (const std::string_view folder : split(folders, ";")) {
        auto path = std::filesystem::path(folder) / (name + ".exe");
        if (std::error_code absent; path.has_root_directory() && is_regular_file(path, absent)) return path;
    }
    return std::nullopt;
}

std::string environment_variable(const char* name) {
    return win32::narrow(win32::text_from(
        [&](wchar_t* text, DWORD room) { return GetEnvironmentVariableW(win32::wide(name).c_str(), text, room); }));
}

std::filesystem::path home_directory() { return environment_variable("USERPROFILE"); }

std::error_code flush_to_disk(const std::filesystem::path& file) {
    const win32::Handle handle = win32::own(CreateFileW(file.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                                        nullptr, OPEN_EXISTING, 0, nullptr));
    if (!handle || FlushFileBuffers(handle.get())) return {};
    const std::error_code cause = win32::last_error();
    const bool cannot_ask = cause.value() == ERROR_INVALID_FUNCTION || cause.value() == ERROR_NOT_SUPPORTED;
    return cannot_ask ? std::error_code() : cause;
}

// The processes of a job end with it, so they need no bound on their time.
void confine_process(std::uint64_t memory_bytes, double /*seconds*/) {
    static const win32::Handle job = win32::own(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.ProcessMemoryLimit = memory_bytes;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job.get(), GetCurrentProcess());
}

bool errors_go_to_terminal() { return GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_CHAR; }

void keep_library_loaded(const char* name) {
    HMODULE pinned = nullptr;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, name, &pinned);
}

std::byte* map_pages(std::size_t size) {
    void* pages = VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!pages) throw std::bad_alloc();
    return static_cast<std::byte*>(pages);
}

void unmap_pages(std::byte* pages, std::size_t /*size*/) { VirtualFree(pages, 0, MEM_RELEASE); }

}  // namespace gridlens
