#include "gpu/cuda/device_query.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <string_view>

#include "core/presets.hpp"

namespace gridlens::gpu {
namespace {

void expect_answer(const Driver& driver, CUresult result) {
    if (result == CUDA_SUCCESS) return;
    throw Error(fmt::format("the NVIDIA driver cannot describe the GPU: {}", driver.words_for(result)), "engine");
}

/// Those of its preset, or else what the driver tells of its memory.
Rates rates_of(const Driver& driver, CUdevice device, const Device& limits) {
    if (const std::optional<Device> preset = preset_of(limits)) return preset->rates;
    const auto ask = [&](CUdevice_attribute attribute) {
        return query_attribute(driver, device, attribute).value_or(0);
    };
    Rates rates = assumed_rates(limits);
    // Data moves on both edges of a clock that is given in kHz.
    const double gb_per_s =
        2e-6 * ask(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) * ask(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
    if (gb_per_s < 1) return rates;
    rates.basis = Basis::published;
    rates.dram_gb_per_s = std::round(gb_per_s);
    rates.l2_bytes = ask(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    return rates;
}

}  // namespace

std::optional<int> query_attribute(const Driver& driver, CUdevice device, int attribute) {
    // CUDA 13 has about 150. A number far past them is no value of the enumeration.
    if (attribute < 1 || attribute > UINT8_MAX) return std::nullopt;
    int value = 0;
    const CUresult result = driver.device_attribute(&value, static_cast<CUdevice_attribute>(attribute), device);
    return result == CUDA_SUCCESS ? std::optional(value) : std::nullopt;
}

Identity query_identity(const Driver& driver, CUdevice device) {
    std::array<char, 256> name{};
    CUuuid uuid{};
    std::size_t memory_bytes = 0;
    expect_answer(driver, driver.device_name(name.data(), name.size() - 1, device));
    expect_answer(driver, driver.device_uuid(&uuid, device));
    expect_answer(driver, driver.device_memory(&memory_bytes, device));
    return {name.data(), std::bit_cast<decltype(Identity::uuid)>(uuid), memory_bytes, driver.version};
}

Device query_limits(const Driver& driver, CUdevice device) {
    const auto ask = [&](CUdevice_attribute attribute) {
        int value = 0;
        expect_answer(driver, driver.device_attribute(&value, attribute, device));
        return static_cast<std::uint32_t>(value);
    };

    Device limits;
    constexpr std::string_view maker = "NVIDIA ";
    limits.name = query_identity(driver, device).name;
    if (limits.name.starts_with(maker)) limits.name.erase(0, maker.size());
    limits.major = static_cast<int>(ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
    limits.minor = static_cast<int>(ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    if (limits.capability() < 75) {
        throw Error(fmt::format("the {} has compute capability {}.{}, and gridlens needs 7.5 or later", limits.name,
                                limits.major, limits.minor),
                    "engine");
    }
    limits.sms = ask(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    limits.blocks_per_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
    limits.warps_per_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / warp_size;
    limits.registers_per_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
    limits.shared_bytes_per_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
    limits.shared_bytes_per_block = ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    // The driver reports neither of these two; they follow from the compute capability.
    limits.schedulers = 4;
    limits.fp32_lanes = limits.capability() <= 80 ? 64 : 128;
    limits.clock_mhz = ask(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
    limits.threads_per_block = ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    limits.max_block = {ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                        ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)};
    limits.max_grid = {ask(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), ask(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                       ask(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)};
    limits.rates = rates_of(driver, device, limits);
    return limits;
}

}  // namespace gridlens::gpu
