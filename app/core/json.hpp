#pragma once

#include <nlohmann/json.hpp>

#include "core/device.hpp"

// JSON for the core types. This header is slow to compile: include it from .cpp files only.
namespace gridlens {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const Dim3& extent);
void from_json(const Json& json, Dim3& extent);
void to_json(Json& json, const Launch& launch);
void from_json(const Json& json, Launch& launch);
void to_json(Json& json, const Index3& position);
void from_json(const Json& json, Index3& position);

/// A preset file; the rates are written only by `preset_json`, and are optional.
/// Reading throws an Error that names a field which is missing or out of range.
void to_json(Json& json, const Device& device);
void from_json(const Json& json, Device& device);
[[nodiscard]] Json preset_json(const Device& device);

/// Indented text, with U+FFFD for bytes that are not UTF-8.
[[nodiscard]] std::string json_text(const Json& json);

}  // namespace gridlens
