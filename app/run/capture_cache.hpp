#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <tuple>

#include "capture/capture_file.hpp"
#include "engine/program_record.hpp"

namespace gridlens {

struct OpenedCapture {
    SavedCapture first;
    std::shared_ptr<const ProgramRecord> program;  ///< Null for a file of one launch.
};

/// The capture file that was read last, for as long as it is unchanged.
class CaptureCache {
public:
    /// Throws as load_capture does.
    [[nodiscard]] const OpenedCapture& open(const std::filesystem::path& file);

private:
    std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::uintmax_t> stamp_;
    OpenedCapture opened_;
};

}  // namespace gridlens
