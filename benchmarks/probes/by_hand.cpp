#include "by_hand.hpp"

#include <algorithm>

#include "by_hand_arrays.hpp"
#include "gpu/cuda/device_code.hpp"
#include "gpu/cuda/device_memory.hpp"
#include "gpu/cuda/kernel.hpp"

extern const char* const by_hand_ptx;

namespace gridlens {

std::vector<std::pair<std::string_view, double>> time_probes_by_hand(std::uint32_t width, std::uint32_t height,
                                                                     int repeats) {
    using namespace gpu;
    const std::size_t count = std::size_t{width} * height;
    const DeviceMemory in(count * sizeof(float)), out(in.size()), cells(count * sizeof(Cell)),
        threads(count * sizeof(ThreadRecord)), warps(count / warp_size * sizeof(WarpRecord));
    const Arrays arrays{pointer_to<float>(in), pointer_to<float>(out), pointer_to<ThreadRecord>(threads),
                        pointer_to<WarpRecord>(warps), pointer_to<std::uint32_t>(cells)};
    const LoadedCode code(by_hand_ptx);
    Context& context = Context::get();
    const auto median_ns = [&](const char* name) {
        const Kernel<void(Arrays, std::uint32_t, std::uint32_t)> kernel(code, name);
        const Dim3 block{32, 8}, grid{width / block.x, height / block.y};
        std::vector<double> times(repeats);
        for (double& time : times) {
            for (const Memory* fresh : {&out, &cells})
                check(cuda().fill(fresh->address(), 0, fresh->size(), context.stream()));
            time = time_alone([&] { kernel.launch(grid, block, arrays, width, height); }, 10, {});
        }
        std::ranges::sort(times);
        return times[repeats / 2];
    };
    return {{"plain", median_ns("add_nothing")},
            {"with thread and warp records", median_ns("add_records")},
            {"and a writer map by columns", median_ns("add_map_by_columns")},
            {"or a writer map by rows", median_ns("add_map_by_rows")}};
}

}  // namespace gridlens
