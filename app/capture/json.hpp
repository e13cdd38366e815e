#pragma once

#include "capture/analysis.hpp"
#include "capture/capture.hpp"
#include "core/json.hpp"

// JSON for the parts of a capture, as the report and the capture file both have them. For .cpp files only.
namespace gridlens {

void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);
void to_json(Json& json, const Argument& argument);
void from_json(const Json& json, Argument& argument);
void to_json(Json& json, const Layout& layout);
void from_json(const Json& json, Layout& layout);
void to_json(Json& json, const Texture& texture);
void from_json(const Json& json, Texture& texture);
void to_json(Json& json, const ChildGrid& child);
void from_json(const Json& json, ChildGrid& child);
void to_json(Json& json, const MemoryCounts& counts);
void from_json(const Json& json, MemoryCounts& counts);
void to_json(Json& json, const LineCounts& counts);
void from_json(const Json& json, LineCounts& counts);
void to_json(Json& json, const Cost& cost);
void from_json(const Json& json, Cost& cost);
void to_json(Json& json, const Occupancy& occupancy);

}  // namespace gridlens
