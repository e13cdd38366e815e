#include "stand_in/call.hpp"

#include <execinfo.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <vector>

#include "stand_in/protocol.hpp"
#include "stand_in/repeats.hpp"
#include "stand_in/watch.hpp"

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
        write_unwatched(text.data(), 1, part, stdout);
    }
}

void answer(bool yes) {
    const char byte = yes ? 1 : 0;
    transfer_all(send, &byte, 1);
}

bool map(void* address, std::size_t size) {
    return mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) ==
           address;
}

bool is_touched(void* address, std::size_t size) {
    std::vector<unsigned char> resident((size + page_bytes - 1) / page_bytes);
    return mincore(address, size, resident.data()) != 0 ||
           std::ranges::any_of(resident, [](unsigned char page) { return (page & 1) != 0; });
}

/// It outlives the program's own destructors, which may make calls.
Repeats& repeats() {
    static auto* const only = new Repeats;
    return *only;
}

void allow_repeats(const Request& request, const Reply& reply) {
    std::vector<Span> spans(reply.size);
    transfer_all(recv, reinterpret_cast<char*>(spans.data()), spans.size() * sizeof(Span));
    repeats().allow(request, reply.value, std::move(spans));
}

/// Before the program's own constructors, which may never end.
[[gnu::constructor(101)]] void end_with_gridlens() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pollfd socket{channel, 0, 0};
    if (poll(&socket, 1, 0) > 0) _exit(1);  // It has ended already.
}

}  // namespace

std::uint64_t send_call(const char* name, std::initializer_list<std::uint64_t> arguments) {
    static std::recursive_mutex one_at_a_time;
    static std::once_flag started;
    static std::atomic<std::uint64_t> threads = 0;
    thread_local const std::uint64_t thread = ++threads;
    std::call_once(started, catch_faults);
    const std::lock_guard lock(one_at_a_time);

    Request request{.name = {}, .arguments = {}, .frames = {}, .thread = thread, .repeats = 0};
    std::strncpy(request.name.data(), name, request.name.size() - 1);
    std::ranges::copy(arguments, request.arguments.begin());
    std::array<void*, Frames().size() + 1> frames{};
    backtrace(frames.data(), frames.size());
    std::transform(frames.begin() + 1, frames.end(), request.frames.begin(), word<void*>);
    if (repeats().absorbs(request)) return 0;
    request.repeats = repeats().take();
    transfer_all(send, reinterpret_cast<const char*>(&request), sizeof request);

    for (Reply reply{};;) {
        transfer_all(recv, reinterpret_cast<char*>(&reply), sizeof reply);
        void* const address = reinterpret_cast<void*>(reply.value);
        switch (reply.kind) {
            case Reply::Kind::done: return reply.value;
            case Reply::Kind::print: print(reply.size); break;
            case Reply::Kind::map: answer(map(address, reply.size)); break;
            case Reply::Kind::call:
                reinterpret_cast<void (*)(void*)>(address)(reinterpret_cast<void*>(reply.size));
                request.name = {};
                transfer_all(send, reinterpret_cast<const char*>(&request), sizeof request);
                break;
            case Reply::Kind::repeatable: allow_repeats(request, reply); break;
            case Reply::Kind::unmap: munmap(address, reply.size); break;
            case Reply::Kind::touched: answer(is_touched(address, reply.size)); break;
            case Reply::Kind::allow_all: answer(protect(address, reply.size, PROT_READ | PROT_WRITE)); break;
            case Reply::Kind::allow_reading: answer(protect(address, reply.size, PROT_READ)); break;
            case Reply::Kind::allow_nothing: answer(protect(address, reply.size, PROT_NONE)); break;
        }
    }
}

void send_repeats() {
    if (repeats().any()) send_call("repeats", {});
}

}  // namespace gridlens::stand_in
