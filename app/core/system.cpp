#include "core/system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <new>
#include <system_error>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

class Pipe {
public:
    Pipe() {
        if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw Error("cannot start a program: too many files are open");
    }
    ~Pipe() {
        close(ends_[0]);
        close_writing_end();
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    [[nodiscard]] int reading_end() const { return ends_[0]; }
    [[nodiscard]] int writing_end() const { return ends_[1]; }
    void close_writing_end() {
        if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
    }

private:
    std::array<int, 2> ends_{};
};

/// The child leads a process group of its own, so that a kill reaches the programs it starts.
pid_t spawn(const std::vector<std::string>& command, const Pipe& output, const Pipe& errors) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output.writing_end(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.writing_end(), STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Error(fmt::format("cannot start {}: {}", command[0], std::generic_category().message(error)));
    return child;
}

/// Appends what is ready, and retires the stream at its end.
void drain(pollfd& stream, std::string& text) {
    if (stream.revents == 0) return;
    std::array<char, 65536> chunk;
    const ssize_t size = read(stream.fd, chunk.data(), chunk.size());
    if (size > 0) text.append(chunk.data(), size);
    if (size == 0) stream.fd = -1;
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& command, const std::stop_token& stop,
                          std::chrono::duration<double> limit) {
    Pipe output, errors;
    const pid_t child = spawn(command, output, errors);
    output.close_writing_end();
    errors.close_writing_end();

    ProcessResult result;
    const auto deadline = std::chrono::steady_clock::now() + limit;
    std::array streams{pollfd{output.reading_end(), POLLIN, 0}, pollfd{errors.reading_end(), POLLIN, 0}};
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        result.timed_out = std::chrono::steady_clock::now() > deadline;
        if (result.timed_out || stop.stop_requested()) {
            kill(-child, SIGKILL);
            break;
        }
        if (poll(streams.data(), streams.size(), 20) <= 0) continue;
        drain(streams[0], result.output);
        drain(streams[1], result.errors);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (stop.stop_requested()) throw Cancelled();
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return result;
}

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::optional<std::filesystem::path> find_program(const std::string& name) {
    const std::string folders = environment_variable("PATH");
    for (const std::string_view folder : split(folders, ":")) {
        const auto path = std::filesystem::path(folder) / name;
        if (!folder.empty() && access(path.c_str(), X_OK) == 0) return path;
    }
    return std::nullopt;
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

void flush_to_disk(const std::filesystem::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    fdatasync(descriptor);
    close(descriptor);
}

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
