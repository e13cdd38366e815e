#include "run/capture_cache.hpp"

#include "engine/program_file.hpp"

namespace gridlens {

const OpenedCapture& CaptureCache::open(const std::filesystem::path& file) {
    std::error_code absent;
    const std::tuple stamp(file, last_write_time(file, absent), file_size(file, absent));
    if (stamp == stamp_) return opened_;
    const auto program = load_program(file);
    const auto launch = program ? program->kept_launches().front() : nullptr;
    opened_ = {launch ? SavedCapture{launch->capture, launch->saved_analysis} : load_capture(file), program};
    stamp_ = stamp;
    return opened_;
}

}  // namespace gridlens
