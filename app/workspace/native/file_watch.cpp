#include "workspace/file_watch.hpp"

#include <utility>

#include "core/system.hpp"

namespace gridlens {

FileWatch::FileWatch(const std::filesystem::path& path, std::function<void()> wake)
    : path_(path), seen_(stamp_of(path)), thread_([this, wake = std::move(wake)](const std::stop_token& stop) {
          while (sleep_for(0.25, stop)) {
              const auto now = stamp_of(path_);
              if (std::exchange(seen_, now) == now) continue;
              changed_ = true;
              wake();
          }
      }) {}

bool FileWatch::changed() { return changed_.exchange(false); }

}  // namespace gridlens
