#include "workspace/file_watch.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace gridlens {

FileWatch::FileWatch(const std::filesystem::path& path, std::function<void()> wake)
    : path_(path), seen_(stamp_of(path)), thread_([this, wake = std::move(wake)](const std::stop_token& stop) {
          std::mutex mutex;
          std::condition_variable_any sleep;
          std::unique_lock lock(mutex);
          while (!sleep.wait_for(lock, stop, std::chrono::milliseconds(250), [&] { return stop.stop_requested(); })) {
              const auto now = stamp_of(path_);
              if (std::exchange(seen_, now) == now) continue;
              changed_ = true;
              wake();
          }
      }) {}

bool FileWatch::changed() { return changed_.exchange(false); }

}  // namespace gridlens
