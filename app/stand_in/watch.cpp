#include "stand_in/watch.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <span>

#include "stand_in/call.hpp"
#include "stand_in/protocol.hpp"

namespace gridlens::stand_in {
namespace {

constexpr greg_t trap_flag = 0x100, write_fault = 2;

/// All that has ever been protected lies between these.
std::atomic<std::uint64_t> watched_from = UINT64_MAX, watched_to = 0;

struct OpenedPage {
    void* address;
    int protection;
};
/// One instruction can reach two operands, each across the end of a page.
thread_local std::array<OpenedPage, 4> opened;
thread_local std::size_t opened_count = 0;

void on_bad_access(int number, siginfo_t* info, void* context) {
    auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const int error = errno;
    const auto after = static_cast<AfterFault>(
        send_call("host_access", {word(info->si_addr), word((registers[REG_ERR] & write_fault) != 0)}));
    if (after == AfterFault::crash) {
        std::signal(number, SIG_DFL);
        std::raise(number);
    } else if (after != AfterFault::go_on) {
        void* const page = reinterpret_cast<void*>(word(info->si_addr) / page_bytes * page_bytes);
        mprotect(page, page_bytes, PROT_READ | PROT_WRITE);
        if (opened_count < opened.size())
            opened[opened_count++] = {page, after == AfterFault::step_then_allow_reading ? PROT_READ : PROT_NONE};
        registers[REG_EFL] |= trap_flag;
    }
    errno = error;
}

void on_step(int number, siginfo_t* /*info*/, void* context) {
    if (opened_count == 0) {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
    for (; opened_count > 0; --opened_count)
        mprotect(opened[opened_count - 1].address, page_bytes, opened[opened_count - 1].protection);
    static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL] &= ~trap_flag;
}

/// The system does not fault on a protected page; it only fails the call. So input and output ask first.
void before_transfer(const void* address, std::size_t size, bool into) {
    if (word(address) < watched_to && word(address) + size > watched_from)
        send_call("host_transfer", {word(address), size, word(into)});
}

}  // namespace

void catch_faults() {
    for (const auto [number, handler] : {std::pair(SIGSEGV, &on_bad_access), {SIGTRAP, &on_step}}) {
        struct sigaction action{};
        action.sa_sigaction = handler;
        action.sa_flags = SA_SIGINFO;
        sigaction(number, &action, nullptr);
    }
}

bool protect(void* address, std::size_t size, int protection) {
    watched_from = std::min(watched_from.load(), word(address));
    watched_to = std::max(watched_to.load(), word(address) + size);
    return mprotect(address, size, protection) == 0;
}

std::size_t write_unwatched(const void* from, std::size_t size, std::size_t count, std::FILE* file) {
    flockfile(file);
    count = fwrite_unlocked(from, size, count, file);
    funlockfile(file);
    return count;
}

// These take the place of the C library's, for the program and for the C++ library's streams.
#define GRIDLENS_IN_PLACE_OF(name) __asm__(#name) __attribute__((weak, visibility("default")))
std::size_t watched_fread(void* into, std::size_t size, std::size_t count, std::FILE* file) GRIDLENS_IN_PLACE_OF(fread);
std::size_t watched_fwrite(const void* from, std::size_t size, std::size_t count, std::FILE* file)
    GRIDLENS_IN_PLACE_OF(fwrite);
ssize_t watched_read(int file, void* into, std::size_t size) GRIDLENS_IN_PLACE_OF(read);
ssize_t watched_pread(int file, void* into, std::size_t size, off_t at) GRIDLENS_IN_PLACE_OF(pread);
ssize_t watched_write(int file, const void* from, std::size_t size) GRIDLENS_IN_PLACE_OF(write);
ssize_t watched_pwrite(int file, const void* from, std::size_t size, off_t at) GRIDLENS_IN_PLACE_OF(pwrite);
ssize_t watched_writev(int file, const iovec* parts, int count) GRIDLENS_IN_PLACE_OF(writev);

std::size_t watched_fread(void* into, std::size_t size, std::size_t count, std::FILE* file) {
    before_transfer(into, size * count, true);
    flockfile(file);
    count = fread_unlocked(into, size, count, file);
    funlockfile(file);
    return count;
}

std::size_t watched_fwrite(const void* from, std::size_t size, std::size_t count, std::FILE* file) {
    before_transfer(from, size * count, false);
    return write_unwatched(from, size, count, file);
}

ssize_t watched_read(int file, void* into, std::size_t size) {
    before_transfer(into, size, true);
    return syscall(SYS_read, file, into, size);
}

ssize_t watched_pread(int file, void* into, std::size_t size, off_t at) {
    before_transfer(into, size, true);
    return syscall(SYS_pread64, file, into, size, at);
}

ssize_t watched_write(int file, const void* from, std::size_t size) {
    before_transfer(from, size, false);
    return syscall(SYS_write, file, from, size);
}

ssize_t watched_pwrite(int file, const void* from, std::size_t size, off_t at) {
    before_transfer(from, size, false);
    return syscall(SYS_pwrite64, file, from, size, at);
}

ssize_t watched_writev(int file, const iovec* parts, int count) {
    for (const iovec& part : std::span(parts, std::max(count, 0))) before_transfer(part.iov_base, part.iov_len, false);
    return syscall(SYS_writev, file, parts, count);
}

}  // namespace gridlens::stand_in
