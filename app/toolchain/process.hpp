#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace gridlens {

struct ProcessResult {
    int status = 0;  ///< The exit status, or 128 + the signal.
    bool timed_out = false;
    std::string output;  ///< Standard output.
    std::string errors;  ///< Standard error.
};

/// Runs a program to its end, with no shell. It is killed at `limit`, or on `stop`, which throws Cancelled.
/// It has our environment, with `variables` set on top. On Windows, the program and all files need whole paths.
[[nodiscard]] ProcessResult run_process(const std::vector<std::string>& command, const std::stop_token& stop = {},
                                        std::chrono::duration<double> limit = std::chrono::hours(24),
                                        const std::map<std::string, std::string>& variables = {});

/// A running program with a socket to it at its descriptor 3, whose memory can be read and written.
/// It is killed if it is still running when this is destroyed. Only Linux has it.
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

}  // namespace gridlens
