#pragma once

#include <filesystem>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"

// The files that are made from a launch. Each throws an Error if it cannot be written.
namespace gridlens {

enum class SaveAs { capture, handout, chrome_trace };

void save_as(SaveAs form, const std::filesystem::path& path, const Capture& capture, const Analysis& analysis);

/// int64 for each element: its writer's ThreadNumber, or -1.
void write_writers(const std::filesystem::path& path, const CapturedBuffer& buffer);

/// A CSV row for each thread.
void write_threads(const std::filesystem::path& path, const Capture& capture);

}  // namespace gridlens
