#include "toolchain/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace gridlens {
namespace {

/// A pipe from a child, or a socket to and from it.
class Link {
public:
    explicit Link(bool both_ways = false) {
        const int failed = both_ways ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data())
                                     : pipe2(ends_.data(), O_CLOEXEC);
        if (failed != 0) throw Error("cannot start a program: too many files are open");
    }
    ~Link() {
        close(ends_[0]);
        close_theirs();
    }
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    [[nodiscard]] int ours() const { return ends_[0]; }
    [[nodiscard]] int theirs() const { return ends_[1]; }
    void close_theirs() {
        if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
    }

private:
    std::array<int, 2> ends_{};
};

using Variables = std::map<std::string, std::string>;

std::vector<char*> c_strings(const std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(const Variables& variables) {
    std::vector<std::string> entries;
    for (char** each = environ; *each; ++each) {
        const std::string entry = *each;
        if (!variables.contains(entry.substr(0, entry.find('=')))) entries.push_back(entry);
    }
    for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

/// Starts a program with each link at its descriptor. One that is `apart` has no input and leads a process group of
/// its own, so that a kill reaches the programs it starts.
pid_t spawn(const std::vector<std::string>& command, const std::vector<std::pair<Link*, int>>& links, bool apart,
            const Variables& variables = {}) {
    const std::vector<std::string> entries = environment_with(variables);
    const std::vector<char*> arguments = c_strings(command), environment = c_strings(entries);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (apart) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (const auto& [link, descriptor] : links) posix_spawn_file_actions_adddup2(&actions, link->theirs(), descriptor);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (apart) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environment.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Error(fmt::format("cannot start {}: {}", command[0], std::generic_category().message(error)));
    for (const auto& [link, descriptor] : links) link->close_theirs();
    return child;
}

/// Appends what is ready, and retires the stream at its end.
void drain(pollfd& stream, std::string& text, std::size_t limit = SIZE_MAX) {
    if (stream.revents == 0) return;
    std::array<char, 65536> chunk;
    const ssize_t size = read(stream.fd, chunk.data(), chunk.size());
    if (size > 0 && text.size() < limit) text.append(chunk.data(), size);
    if (size == 0) stream.fd = -1;
}

/// The exit status, or 128 + the signal; with WNOHANG, empty while it runs.
std::optional<int> reap(pid_t child, int options = 0) {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(child, &status, options)) < 0 && errno == EINTR) continue;
    if (ended == 0) return std::nullopt;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

constexpr int poll_ms = 20;

template <typename Copy>
bool copy_memory(Copy copy, pid_t child, std::uint64_t address, const std::byte* ours, std::size_t size) {
    while (size > 0) {
        const iovec local{const_cast<std::byte*>(ours), size}, remote{reinterpret_cast<void*>(address), size};
        const ssize_t done = copy(child, &local, 1, &remote, 1, 0);
        if (done < 0 && (errno == EPERM || errno == ENOSYS)) {
            throw Error(
                "this system does not let gridlens reach the memory of a program that it started; see "
                "kernel.yama.ptrace_scope, or the container's rules");
        }
        if (done <= 0) return false;
        address += done;
        ours += done;
        size -= done;
    }
    return true;
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& command, const std::stop_token& stop,
                          std::chrono::duration<double> limit, const Variables& variables) {
    Link output, errors;
    const pid_t child = spawn(command, {{&output, STDOUT_FILENO}, {&errors, STDERR_FILENO}}, true, variables);
    ProcessResult result;
    const auto deadline = std::chrono::steady_clock::now() + limit;
    std::array streams{pollfd{output.ours(), POLLIN, 0}, pollfd{errors.ours(), POLLIN, 0}};
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        result.timed_out = std::chrono::steady_clock::now() > deadline;
        if (result.timed_out || stop.stop_requested()) {
            kill(-child, SIGKILL);
            break;
        }
        if (poll(streams.data(), streams.size(), poll_ms) <= 0) continue;
        drain(streams[0], result.output);
        drain(streams[1], result.errors);
    }
    result.status = *reap(child);
    if (stop.stop_requested()) throw Cancelled();
    return result;
}

struct ChildProcess::State {
    std::string* output = nullptr;
    Link socket{true}, streams;
    pollfd collected{-1, POLLIN, 0};
    pid_t id = 0;
    std::optional<int> status;

    /// Waits a moment for the socket to allow `events`, and collects output meanwhile, lest the program block on it.
    bool ready(short events, const std::stop_token& stop) {
        if (stop.stop_requested()) throw Cancelled();
        std::array watched{pollfd{events == 0 ? -1 : socket.ours(), events, 0}, collected};
        if (poll(watched.data(), watched.size(), events == 0 ? 2 : poll_ms) <= 0) return false;
        if (output) drain(collected = watched[1], *output, limits::printf_bytes);
        return watched[0].revents != 0;
    }
};

ChildProcess::ChildProcess(const std::vector<std::string>& command, std::string* output)
    : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.output = output;
    std::vector<std::pair<Link*, int>> links;
    if (output) {
        links = {{&state.streams, STDOUT_FILENO}, {&state.streams, STDERR_FILENO}};
        state.collected.fd = state.streams.ours();
    }
    links.emplace_back(&state.socket, 3);
    state.id = spawn(command, links, output != nullptr);
}

ChildProcess::~ChildProcess() {
    if (state_->status) return;
    kill(state_->output ? -state_->id : state_->id, SIGKILL);
    reap(state_->id);
}

bool ChildProcess::receive(std::span<std::byte> into, const std::stop_token& stop) {
    while (!into.empty()) {
        if (!state_->ready(POLLIN, stop)) continue;
        const ssize_t size = recv(state_->socket.ours(), into.data(), into.size(), 0);
        if (size == 0 || (size < 0 && errno != EINTR)) return false;
        into = into.subspan(std::max<ssize_t>(size, 0));
    }
    return true;
}

void ChildProcess::send(std::span<const std::byte> bytes, const std::stop_token& stop) {
    while (!bytes.empty()) {
        if (!state_->ready(POLLOUT, stop)) continue;
        const ssize_t size = ::send(state_->socket.ours(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (size < 0 && errno != EINTR && errno != EAGAIN) return;
        bytes = bytes.subspan(std::max<ssize_t>(size, 0));
    }
}

bool ChildProcess::read_memory(std::uint64_t address, std::span<std::byte> into) const {
    return copy_memory(process_vm_readv, state_->id, address, into.data(), into.size());
}

bool ChildProcess::write_memory(std::uint64_t address, std::span<const std::byte> bytes) const {
    return copy_memory(process_vm_writev, state_->id, address, bytes.data(), bytes.size());
}

int ChildProcess::wait(const std::stop_token& stop) {
    while (state_->collected.fd >= 0) state_->ready(0, stop);
    while (!(state_->status = reap(state_->id, WNOHANG))) state_->ready(0, stop);
    return *state_->status;
}

}  // namespace gridlens
