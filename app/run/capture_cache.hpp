#pragma once

#include <filesystem>
#include <memory>

#include "core/file_stamp.hpp"
#include "engine/program_record.hpp"
#include "setup/setup.hpp"

namespace gridlens {

/// The capture file that was read last, for as long as it is unchanged.
class CaptureCache {
public:
    /// The launch of its file that the set-up asks for. Throws as load_capture and launch_numbered do.
    [[nodiscard]] std::shared_ptr<const RecordedLaunch> launch(const Setup& setup);
    /// Of that file; null where it holds one launch alone.
    [[nodiscard]] const std::shared_ptr<const ProgramRecord>& program() const { return program_; }

private:
    std::filesystem::path file_;
    FileStamp stamp_;
    std::shared_ptr<const RecordedLaunch> first_;
    std::shared_ptr<const ProgramRecord> program_;
};

}  // namespace gridlens
