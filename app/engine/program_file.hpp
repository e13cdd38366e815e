#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>

#include "capture/capture_file.hpp"
#include "engine/program_record.hpp"

// A whole program's run as a .gridlens file: the capture of its first launch, with the rest beside it.
namespace gridlens {

/// For the file and the report alike.
[[nodiscard]] nlohmann::ordered_json timeline_json(const ProgramRecord& record);

/// `captures` are those of the record's kept launches, in order. Throws an Error if there are none.
void save_program(const std::filesystem::path& path, const ProgramRecord& record,
                  std::span<const SavedCapture> captures);

/// Null for a file that holds one launch alone. The launches have a capture and an analysis, and cannot run again.
[[nodiscard]] std::shared_ptr<const ProgramRecord> load_program(const std::filesystem::path& path);

/// Throws an Error that lists the launches which were kept if this is none of them. `record` may be null.
[[nodiscard]] std::shared_ptr<const RecordedLaunch> launch_numbered(const ProgramRecord* record, std::uint64_t number);

}  // namespace gridlens
