#include "core/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

struct Field {
    const char* name;
    std::uint32_t Device::* member;
    std::uint32_t most;
};

constexpr std::array fields{
    Field{"sms", &Device::sms, max_sms},
    Field{"blocks_per_sm", &Device::blocks_per_sm, 64},
    Field{"warps_per_sm", &Device::warps_per_sm, 128},
    Field{"registers_per_sm", &Device::registers_per_sm, 1U << 20},
    Field{"shared_bytes_per_sm", &Device::shared_bytes_per_sm, 1U << 20},
    Field{"shared_bytes_per_block", &Device::shared_bytes_per_block, 1U << 20},
    Field{"schedulers", &Device::schedulers, 8},
    Field{"fp32_lanes", &Device::fp32_lanes, 1024},
    Field{"clock_mhz", &Device::clock_mhz, 100'000},
    Field{"threads_per_block", &Device::threads_per_block, 1024},
};

struct RateField {
    const char* name;
    double Rates::* member;
    double least, most;
};

constexpr std::array rate_fields{
    RateField{"fp64_lanes", &Rates::fp64_lanes, 0.01, 1024},
    RateField{"l1_bytes", &Rates::l1_bytes, 0, 1 << 24},
    RateField{"l2_bytes", &Rates::l2_bytes, 0, Rates::most_l2_bytes},
    RateField{"dram_gb_per_s", &Rates::dram_gb_per_s, Rates::least_rate, Rates::most_rate},
    RateField{"l2_read_gb_per_s", &Rates::l2_read_gb_per_s, Rates::least_rate, Rates::most_rate},
    RateField{"l2_write_gb_per_s", &Rates::l2_write_gb_per_s, Rates::least_rate, Rates::most_rate},
    RateField{"l2_latency_ns", &Rates::l2_latency_ns, 0, 1e6},
    RateField{"dram_latency_ns", &Rates::dram_latency_ns, 0, 1e6},
    RateField{"atomic_ns", &Rates::atomic_ns, 0.01, 1e6},
    RateField{"float_atomic_ns", &Rates::float_atomic_ns, 0.01, 1e6},
    RateField{"launch_ns", &Rates::launch_ns, 0, 1e7},
    RateField{"block_start_ns", &Rates::block_start_ns, 0, 1e6},
    RateField{"block_setup_ns", &Rates::block_setup_ns, 0, 1e6},
};

const Json& field(const Json& json, const char* name) {
    if (!json.contains(name)) throw Error(fmt::format("\"{}\" is missing", name));
    return json[name];
}

std::uint32_t count(const Json& value, const char* name, std::uint32_t most) {
    if (!value.is_number_unsigned() || value < 1 || value > most) {
        throw Error(fmt::format("\"{}\" has {}, where a whole number from 1 to {} belongs", name, value.dump(), most));
    }
    return value;
}

Dim3 extent(const Json& json, const char* name, Dim3 most) {
    const Json& sizes = field(json, name);
    if (!sizes.is_array() || sizes.size() != 3) throw Error(fmt::format("\"{}\" must be [x, y, z]", name));
    return {count(sizes[0], name, most.x), count(sizes[1], name, most.y), count(sizes[2], name, most.z)};
}

std::string text(const Json& json, const char* name) {
    if (!field(json, name).is_string()) throw Error(fmt::format("\"{}\" must be text in quotes", name));
    return json[name];
}

Rates rates_from(const Json& json, Rates rates) {
    if (json.contains("rates")) {
        const auto named = std::ranges::find(basis_names, text(json, "rates"));
        if (named == basis_names.end())
            throw Error(fmt::format("\"rates\" has {}, where one of {} belongs", json["rates"].dump(), basis_names));
        rates.basis = static_cast<Basis>(named - basis_names.begin());
    }
    for (const auto& [name, member, least, most] : rate_fields) {
        if (!json.contains(name)) continue;
        const Json& value = json[name];
        if (!value.is_number() || value < least || value > most) {
            throw Error(
                fmt::format("\"{}\" has {}, where a number from {} to {} belongs", name, value.dump(), least, most));
        }
        rates.*member = value;
    }
    return rates;
}

}  // namespace

void to_json(Json& json, const Dim3& extent) { json = {extent.x, extent.y, extent.z}; }
void from_json(const Json& json, Dim3& extent) { extent = {json.at(0), json.at(1), json.at(2)}; }
void to_json(Json& json, const Launch& launch) {
    json = {{"grid", launch.grid}, {"block", launch.block}, {"shared_bytes", launch.shared_bytes}};
    if (launch.has_clusters()) json["cluster"] = launch.cluster;
    if (launch.cooperative) json["cooperative"] = true;
}
void from_json(const Json& json, Launch& launch) {
    launch = {json.at("grid"), json.at("block"), json.at("shared_bytes"), json.value("cluster", Dim3{}),
              json.value("cooperative", false)};
}
void to_json(Json& json, const Index3& position) { json = {position.x, position.y, position.z}; }
void from_json(const Json& json, Index3& position) { position = {json.at(0), json.at(1), json.at(2)}; }

void to_json(Json& json, const Device& device) {
    json = {{"id", device.id},
            {"name", device.name},
            {"compute_capability", fmt::format("{}.{}", device.major, device.minor)}};
    for (const Field& each : fields) json[each.name] = device.*each.member;
    json["max_block"] = device.max_block;
    json["max_grid"] = device.max_grid;
}

Json preset_json(const Device& device) {
    Json json = device;
    json["rates"] = basis_names[static_cast<std::size_t>(device.rates.basis)];
    for (const RateField& each : rate_fields) json[each.name] = device.rates.*each.member;
    return json;
}

void from_json(const Json& json, Device& device) {
    device.id = json.contains("id") ? text(json, "id") : "";
    device.name = text(json, "name");
    const std::string capability = text(json, "compute_capability");
    const auto parts = split(capability, ".");
    device.major = parse_number<int>(parts.front()).value_or(0);
    device.minor = parse_number<int>(parts.back()).value_or(-1);
    if (parts.size() != 2 || device.major < 1 || device.major > 99 || device.minor < 0 || device.minor > 9) {
        throw Error(fmt::format(R"("compute_capability" is "{}"; write it like "8.6")", capability));
    }
    for (const Field& each : fields) device.*each.member = count(field(json, each.name), each.name, each.most);
    device.max_block = extent(json, "max_block", {1024, 1024, 64});
    device.max_grid = extent(json, "max_grid", {INT32_MAX, 65535, 65535});
    device.rates = rates_from(json, assumed_rates(device));
}

std::string json_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace gridlens
