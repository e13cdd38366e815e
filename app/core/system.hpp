#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <system_error>
#include <thread>

// The operating system's calls, which each platform's folder defines.
namespace gridlens {

/// False if it was stopped first. Not in a browser.
bool sleep_for(double seconds, const std::stop_token& stop);

/// While it lives, Ctrl+C calls `on_interrupt`, on another thread, rather than ending the process.
class InterruptWatch {
public:
    explicit InterruptWatch(std::function<void()> on_interrupt);
    ~InterruptWatch();
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;

private:
    std::jthread watcher_;
};

[[nodiscard]] std::filesystem::path executable_path();

/// Looks a program up on PATH.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name);

/// The variable's value; empty if it is not set.
[[nodiscard]] std::string environment_variable(const char* name);

/// HOME, else the account's own; empty where there is neither.
[[nodiscard]] std::filesystem::path home_directory();

/// Returns once the file's contents would survive a power cut. A network disk may report only here that it is full.
[[nodiscard]] std::error_code flush_to_disk(const std::filesystem::path& file);

/// From here on, this process and each that it starts can take only so much more memory and processor time.
void confine_process(std::uint64_t memory_bytes, double seconds);

[[nodiscard]] bool errors_go_to_terminal();

/// Keeps a shared library that is loaded from being closed.
void keep_library_loaded(const char* name);

/// Zeroed pages straight from the system. Throws std::bad_alloc.
[[nodiscard]] std::byte* map_pages(std::size_t size);
void unmap_pages(std::byte* pages, std::size_t size);

}  // namespace gridlens
