#include "gpu/cuda/library.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/text.hpp"
#include "gpu/cuda/context.hpp"

namespace gridlens::gpu {

Library::Library(std::string_view ptx, const std::string& entry, int most_registers)
    : code_(ptx, most_registers), kernel_(code_.function(entry)) {
    // A block gets more than 48 KiB of shared memory only if its kernel opts in.
    const auto room =
        static_cast<int>(Context::get().device().shared_bytes_per_block - code_.resources(entry).shared_bytes);
    check(cuda().set_function_attribute(kernel_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, room));
}

std::uint32_t Library::blocks_per_sm(const Launch& launch) const {
    int blocks = 0;
    check(cuda().blocks_per_sm(&blocks, kernel_, static_cast<int>(launch.threads_per_block()), launch.shared_bytes));
    return blocks;
}

void Library::launch(const Job& job, std::span<const std::byte> parameters, std::vector<std::uint64_t> more) const {
    std::vector<std::uint32_t> offsets = ptx::parameter_offsets(job.entry());
    require(offsets.back() <= parameters.size());
    offsets.pop_back();
    std::vector<void*> arguments;
    arguments.reserve(offsets.size());
    for (const std::uint32_t offset : offsets) arguments.push_back(const_cast<std::byte*>(parameters.data()) + offset);
    for (std::uint64_t& address : more) arguments.push_back(&address);

    const auto& [grid, block, shared_bytes, cluster, cooperative] = job.launch;
    std::vector<CUlaunchAttribute> attributes;
    if (cooperative) attributes.push_back({CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {}, {.cooperative = 1}});
    if (job.launch.has_clusters() || std::ranges::count(job.entry().attributes, ".explicitcluster") > 0)
        attributes.push_back(
            {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, {}, {.clusterDim = {cluster.x, cluster.y, cluster.z}}});
    if (job.launch.blocks_per_cluster() > portable_cluster_blocks)
        check(cuda().set_function_attribute(kernel_, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
    CUstream stream = Context::get().stream();
    const CUlaunchConfig config{
        grid.x,  grid.y,       grid.z, block.x,           block.y,
        block.z, shared_bytes, stream, attributes.data(), static_cast<unsigned>(attributes.size())};
    const CUresult result = attributes.empty() ? cuda().launch(kernel_, grid.x, grid.y, grid.z, block.x, block.y,
                                                               block.z, shared_bytes, stream, arguments.data(), nullptr)
                                               : cuda().launch_with(&config, kernel_, arguments.data(), nullptr);
    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES) {
        throw Error(fmt::format("the GPU refused blocks of {} threads ({}): check the kernel's __launch_bounds__",
                                to_string(block), cuda().words_for(result)),
                    "block");
    }
    check(result);
}

}  // namespace gridlens::gpu
