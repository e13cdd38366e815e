#include "process.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "core/error.hpp"

namespace gridlens::benchmark {
namespace {

Cost measure_once(Command command) {
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    int status = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
    rusage usage{};
    if (status == 0) wait4(child, &status, 0, &usage);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0) throw Error(fmt::format("this failed: {}", fmt::join(command, " ")));
    return {elapsed.count(), static_cast<double>(usage.ru_maxrss) * 1024};
}

}  // namespace

Cost measure(const Command& command, int count) {
    std::vector<Cost> costs(count);
    std::ranges::generate(costs, [&] { return measure_once(command); });
    std::ranges::sort(costs, {}, &Cost::seconds);
    return costs[count / 2];
}

}  // namespace gridlens::benchmark
