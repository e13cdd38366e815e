#include "ptx/declarations.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"

namespace gridlens::ptx {
namespace {

constexpr std::size_t most_declared_axes = 32, most_declared_channels = 1024;

Parameter declared_entry(const Json& json) {
    Parameter entry{.name = json.at("name"), .type = json.at("type"), .shape = json.at("shape")};
    const std::optional<Scalar> scalar = scalar_named(json.at("scalar").get<std::string>());
    const std::uint32_t channels = json.at("channels");
    if (!scalar || channels < 1 || channels > most_declared_channels || entry.shape.size() > most_declared_axes)
        throw Error(fmt::format("the PTX declares {} with a type or a shape that cannot be", entry.name), "source");
    entry.layout = {*scalar, {}, channels};
    return entry;
}

Parameter declared_parameter(const Json& json, std::uint32_t position) {
    Parameter parameter = declared_entry(json);
    parameter.position = position;
    parameter.offset = json.at("offset");
    parameter.is_pointer = json.contains("shape_at");
    if (!parameter.is_pointer) return parameter;
    parameter.fields = {json.at("count_at"), json.at("shape_at")};
    if (json.contains("item_at")) parameter.fields->item_bytes = json.at("item_at").get<std::uint32_t>();
    return parameter;
}

}  // namespace

Declarations read_declarations(std::string_view ptx) try {
    constexpr std::string_view mark = "// gridlens: ";
    Declarations declared;
    if (!ptx.starts_with(mark)) return declared;
    const Json json = Json::parse(ptx.substr(0, ptx.find('\n')).substr(mark.size()));
    for (const Json& each : json.at("parameters"))
        declared.parameters.push_back(declared_parameter(each, declared.parameters.size()));
    for (const auto& [symbol, each] : json.at("shared").items()) declared.shared[symbol] = declared_entry(each);
    return declared;
} catch (const Json::exception& error) {
    throw Error(fmt::format("the declarations on the PTX's first line cannot be read: {}", error.what()), "source");
}

bool lies_within(const Parameter& parameter, std::uint64_t bytes) {
    constexpr std::uint64_t word = 8;
    if (parameter.offset + (parameter.is_pointer ? word : parameter.layout.bytes()) > bytes) return false;
    const auto& fields = parameter.fields;
    return !fields || (fields->count + word <= bytes && fields->item_bytes.value_or(0) + word <= bytes &&
                       fields->shape + 2 * word * parameter.shape.size() <= bytes);
}

}  // namespace gridlens::ptx
