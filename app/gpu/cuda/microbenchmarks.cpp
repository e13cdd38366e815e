#include "gpu/cuda/microbenchmarks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/cuda/device_code.hpp"
#include "gpu/cuda/device_memory.hpp"
#include "gpu/cuda/kernel.hpp"
#include "gpu/cuda/rate_kernels.hpp"

extern const char* const rate_kernels_ptx;

#define GRIDLENS_RATE(name) Kernel<decltype(rate::name)>(rate_code(), #name)

namespace gridlens::gpu {
namespace {

constexpr std::uint32_t bytes_in_line = 128;

/// Like the context, it is never torn down.
const LoadedCode& rate_code() {
    static const auto* const code = new LoadedCode(rate_kernels_ptx);
    return *code;
}

/// The blocks that fill the chip.
std::uint32_t full_wave() {
    const Device& device = Context::get().device();
    return device.sms * device.warps_per_sm * warp_size / rate::block_threads;
}

std::size_t l2_size() {
    return std::max<std::size_t>(static_cast<std::size_t>(Context::get().device().rates.l2_bytes), 1 << 20);
}

void read_through(const Memory& memory) {
    GRIDLENS_RATE(read_all).launch({full_wave()}, {rate::block_threads}, pointer_to(memory), memory.size() / 16,
                                   pointer_to<float>(memory));
}

double three_figures(double value) {
    const double scale = std::pow(10, 2 - std::floor(std::log10(value)));
    return scale >= 1 ? std::round(value * scale) / scale : std::round(value * scale) * std::round(1 / scale);
}

class Bench {
public:
    explicit Bench(Progress& progress) : progress_(progress) {
        check(cuda().fill(data_.address(), 0, data_.size(), Context::get().stream()));
        empty_ns_ = time([] { GRIDLENS_RATE(do_nothing).launch({}, {warp_size}); });
    }

    Device measure() {
        constexpr std::uint32_t long_spin = 20'000'000;  // Long enough for the clock to rise.
        const double cycle_ns =
            time([] { GRIDLENS_RATE(spin).launch({full_wave()}, {warp_size}, long_spin); }) / long_spin;
        device_.clock_mhz = std::lround(std::clamp(1000 / cycle_ns, 1.0, 100'000.0));
        device_.rates.basis = Basis::calibrated;
        for (const auto part : {&Bench::blocks, &Bench::bandwidths, &Bench::latencies, &Bench::arithmetic})
            (this->*part)();
        return device_;
    }

private:
    void blocks() {
        constexpr std::uint32_t many = 100'000, waves = 20, cycles = 10'000;
        set(&Rates::block_start_ns, time([] { GRIDLENS_RATE(do_nothing).launch({many}, {warp_size}); }) / many);
        const double each =
            time([] { GRIDLENS_RATE(spin).launch({waves * full_wave()}, {rate::block_threads}, cycles); }) / waves;
        set(&Rates::block_setup_ns, each - cycles * 1000.0 / device_.clock_mhz);
        set(&Rates::launch_ns, empty_ns_ - device_.rates.block_setup_ns);
    }

    void bandwidths() {
        set(&Rates::dram_gb_per_s, static_cast<double>(data_.size()) / time([&] { read_through(data_); }));
        constexpr std::uint32_t rounds = 256;
        const auto lines = static_cast<std::uint32_t>(std::bit_floor(l2_size() / 4 / bytes_in_line));
        const double bytes = 4.0 * rounds * full_wave() * rate::block_threads;
        const Dim3 grid{full_wave()}, block{rate::block_threads};
        set(&Rates::l2_read_gb_per_s,
            bytes / time([&] { GRIDLENS_RATE(read_lines).launch(grid, block, floats(), lines, rounds, floats()); }));
        set(&Rates::l2_write_gb_per_s,
            bytes / time([&] { GRIDLENS_RATE(write_lines).launch(grid, block, floats(), lines, rounds); }));
    }

    void latencies() {
        constexpr std::uint32_t step = 33 * warp_size, rounds = 1024;
        const auto chase = [&] { GRIDLENS_RATE(chase).launch({}, {warp_size}, words(), step, rounds, floats()); };
        set(&Rates::l2_latency_ns, time(chase) / rounds);
        set(&Rates::dram_latency_ns, time(chase, evict_l2) / rounds);
    }

    void arithmetic() {
        const Dim3 grid{full_wave()}, block{rate::block_threads};
        const double threads = static_cast<double>(grid.x) * block.x;
        set(&Rates::atomic_ns, time([&] { GRIDLENS_RATE(add_integers).launch(grid, block, words(), 0); }) / threads);
        set(&Rates::float_atomic_ns,
            time([&] { GRIDLENS_RATE(add_floats).launch(grid, block, floats(), 0); }) / threads);
        constexpr std::uint32_t rounds = 256;
        const double cycles =
            time([&] { GRIDLENS_RATE(multiply_doubles).launch(grid, block, 0.5, rounds, floats()); }) *
            device_.clock_mhz / 1000;
        const double lanes = threads * rounds * rate::double_chains / device_.sms / cycles;
        device_.rates.fp64_lanes = std::exp2(std::clamp(std::round(std::log2(lanes)), 0.0, 10.0));
    }

    /// The median of a few, less the time of an empty launch.
    double time(const std::function<void()>& launch, const std::function<void()>& before = [] {}) {
        constexpr double limit_s = 10;
        std::array<double, 5> times{};
        for (double& each : times) {
            before();
            each = time_alone(launch, limit_s, progress_);
        }
        std::ranges::sort(times);
        return std::max(times[times.size() / 2] - empty_ns_, 1.0);
    }

    /// Another program on the GPU can make a difference of two times meaningless; a preset must still load.
    void set(double Rates::* rate, double value) { device_.rates.*rate = three_figures(std::clamp(value, 0.01, 1e6)); }

    [[nodiscard]] float* floats() const { return pointer_to<float>(data_); }
    [[nodiscard]] std::uint32_t* words() const { return pointer_to<std::uint32_t>(data_); }

    Progress& progress_;
    Device device_ = Context::get().device();
    DeviceMemory data_{std::max<std::size_t>(8 * l2_size(), 128 << 20)};
    double empty_ns_ = 0;
};

}  // namespace

Device measure_rates(Progress& progress) {
    progress.begin("Measuring");
    return Bench(progress).measure();
}

void evict_l2() { read_through(DeviceMemory(2 * l2_size())); }

}  // namespace gridlens::gpu
