#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

// The operating system's calls, kept in one place so that another platform needs only another system.cpp and
// process.cpp.
namespace gridlens {

struct ProcessResult {
    int status = 0;  ///< The exit status, or 128 + the signal.
    bool timed_out = false;
    std::string output;  ///< Standard output.
    std::string errors;  ///< Standard error.
};

/// Runs a program to its end, with no shell. It is killed at `limit`, or on `stop`, which throws Cancelled.
/// It has our environment, with `variables` set on top.
[[nodiscard]] ProcessResult run_process(const std::vector<std::string>& command, const std::stop_token& stop = {},
                                        std::chrono::duration<double> limit = std::chrono::hours(24),
                                        const std::map<std::string, std::string>& variables = {});

/// A running program with a socket to it at its descriptor 3, whose memory can be read and written.
/// It is killed if it is still running when this is destroyed.
class ChildProcess {
public:
    /// With `output`, both its streams are collected there up to a limit; without, it shares ours and our input.
    ChildProcess(const std::vector<std::string>& command, std::string* output);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Waits for exactly that many bytes. False once the program has ended; throws Cancelled on `stop`.
    [[nodiscard]] bool receive(std::span<std::byte> into, const std::stop_token& stop);
    /// Does nothing once the program has ended.
    void send(std::span<const std::byte> bytes, const std::stop_token& stop);

    /// False if the program does not own all of that range.
    [[nodiscard]] bool read_memory(std::uint64_t address, std::span<std::byte> into) const;
    [[nodiscard]] bool write_memory(std::uint64_t address, std::span<const std::byte> bytes) const;

    /// After receive returned false: the exit status, or 128 + the signal.
    [[nodiscard]] int wait(const std::stop_token& stop);

private:
    struct State;
    std::unique_ptr<State> state_;
};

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

/// Zeroed pages straight from the system. Throws std::bad_alloc.
[[nodiscard]] std::byte* map_pages(std::size_t size);
void unmap_pages(std::byte* pages, std::size_t size);

}  // namespace gridlens
