#pragma once

#include <optional>
#include <string>

#include "engine/job.hpp"
#include "ptx/compiled_source.hpp"

// What a page from --html carries in place of nvcc and a GPU: compiled code, measured launches, and the jobs of a
// program's launches. Each file is named by a digest of all that decides its contents, so it never stands for anything
// else. Names are within the data directory; outside such a page there are no such files.
namespace gridlens::carried {

inline constexpr const char* device_name = "page/device.json";  ///< What is modelled where no device is named.
inline constexpr const char* start_name = "page/start.json";    ///< The Link that the page opens with.

/// The stem for read_shipped.
[[nodiscard]] std::string code_name(const CompiledSource& source);
/// Of the capture that the job gave on a GPU. It goes by the contents of data files, wherever they lie.
[[nodiscard]] std::string capture_name(const Job& job, std::uint32_t seed);
/// Of the job that a saved capture came from.
[[nodiscard]] std::string job_name(const Capture& capture);

// Each is empty where the page has no such thing.
[[nodiscard]] std::optional<Device> device();
[[nodiscard]] std::optional<Capture> capture_of(const Job& job, std::uint32_t seed);
[[nodiscard]] std::optional<Job> job_of(const Capture& capture);

}  // namespace gridlens::carried
