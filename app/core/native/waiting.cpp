#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include "core/system.hpp"

namespace gridlens {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

bool sleep_for(double seconds, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(std::min(seconds, 1e9)),
                                           [] { return false; });
    return !stop.stop_requested();
}

InterruptWatch::InterruptWatch(std::function<void()> on_interrupt)
    : watcher_([on_interrupt = std::move(on_interrupt)](const std::stop_token& stop) {
          while (!stop.stop_requested() && !interrupted.exchange(false))
              std::this_thread::sleep_for(std::chrono::milliseconds(10));
          if (!stop.stop_requested()) on_interrupt();
      }) {
    std::signal(SIGINT, [](int) { interrupted = true; });
}

InterruptWatch::~InterruptWatch() { std::signal(SIGINT, SIG_DFL); }

}  // namespace gridlens
