#include "stand_in/call.hpp"

#include <execinfo.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "stand_in/protocol.hpp"

namespace gridlens::stand_in {
namespace {

template <typename Transfer, typename Byte>
void transfer_all(Transfer transfer, Byte* data, std::size_t size) {
    while (size > 0) {
        const ssize_t done = transfer(channel, data, size, MSG_NOSIGNAL);
        if (done < 0 && errno == EINTR) continue;
        if (done <= 0) _exit(1);
        data += done;
        size -= done;
    }
}

void print(std::size_t size) {
    std::array<char, 4096> text;
    for (std::size_t part = 0; size > 0; size -= part) {
        part = std::min(size, text.size());
        transfer_all(recv, text.data(), part);
        std::fwrite(text.data(), 1, part, stdout);
    }
}

void map(void* address, std::size_t size) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    const char mapped = mmap(address, size, PROT_READ | PROT_WRITE, flags, -1, 0) == address ? 1 : 0;
    transfer_all(send, &mapped, 1);
}

/// Tells gridlens the address, which shows whether the host used a device pointer, and then crashes as it would have.
void on_bad_access(int signal, siginfo_t* info, void* /*context*/) {
    send_call("crash", {word(info->si_addr)});
    std::raise(signal);
}

void start() {
    struct sigaction action{};
    action.sa_sigaction = on_bad_access;
    action.sa_flags = SA_SIGINFO | SA_RESETHAND;
    sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

std::uint64_t send_call(const char* name, std::initializer_list<std::uint64_t> arguments) {
    static std::recursive_mutex one_at_a_time;
    static std::once_flag started;
    std::call_once(started, start);
    const std::lock_guard lock(one_at_a_time);

    Request request{};
    std::strncpy(request.name.data(), name, request.name.size() - 1);
    std::ranges::copy(arguments, request.arguments.begin());
    std::array<void*, Frames().size() + 1> frames{};
    backtrace(frames.data(), frames.size());
    std::transform(frames.begin() + 1, frames.end(), request.frames.begin(), word<void*>);
    transfer_all(send, reinterpret_cast<const char*>(&request), sizeof request);

    for (Reply reply{};;) {
        transfer_all(recv, reinterpret_cast<char*>(&reply), sizeof reply);
        switch (reply.kind) {
            case Reply::Kind::done: return reply.value;
            case Reply::Kind::print: print(reply.size); break;
            case Reply::Kind::map: map(reinterpret_cast<void*>(reply.value), reply.size); break;
            case Reply::Kind::unmap: munmap(reinterpret_cast<void*>(reply.value), reply.size); break;
        }
    }
}

}  // namespace gridlens::stand_in
