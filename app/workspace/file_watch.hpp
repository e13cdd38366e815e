#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <thread>

#include "core/file_stamp.hpp"

namespace gridlens {

/// Notices when a file is written, replaced or removed. It looks at the name a few times a second, which also works on
/// network drives and with editors that save by renaming.
class FileWatch {
public:
    /// `wake` is called from another thread at each change.
    FileWatch(const std::filesystem::path& path, std::function<void()> wake);

    /// Whether the file has changed since the last call.
    [[nodiscard]] bool changed();

private:
    std::filesystem::path path_;
    FileStamp seen_;
    std::atomic<bool> changed_ = false;
    std::jthread thread_;
};

}  // namespace gridlens
