#include "workspace/file_watch.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace gridlens {
namespace {

auto stamp_of(const std::filesystem::path& path) {
    std::error_code absent;
    return std::pair(last_write_time(path, absent), file_size(path, absent));
}

}  // namespace

FileWatch::FileWatch(const std::filesystem::path& path, std::function<void()> wake)
    : thread_([this, path, wake = std::move(wake), seen = stamp_of(path)](const std::stop_token& stop) mutable {
          std::mutex mutex;
          std::condition_variable_any sleep;
          std::unique_lock lock(mutex);
          while (!sleep.wait_for(lock, stop, std::chrono::milliseconds(250), [&] { return stop.stop_requested(); })) {
              const auto now = stamp_of(path);
              if (std::exchange(seen, now) == now) continue;
              changed_ = true;
              wake();
          }
      }) {}

}  // namespace gridlens
