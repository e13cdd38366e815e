#include "workspace/file_watch.hpp"

// A page's files change only by what the user does, after which it draws anyway.
namespace gridlens {

// NOLINTNEXTLINE(performance-unnecessary-value-param): a thread takes it elsewhere.
FileWatch::FileWatch(const std::filesystem::path& path, std::function<void()> /*wake*/)
    : path_(path), seen_(stamp_of(path)) {}

bool FileWatch::changed() {
    const FileStamp now = stamp_of(path_);
    return std::exchange(seen_, now) != now;
}

}  // namespace gridlens
