#include "gpu/cuda/library.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/text.hpp"
#include "gpu/cuda/context.hpp"

namespace gridlens::gpu {

void Library::Unload::operator()(cudaLibrary_t library) const {
    if (Context::alive()) (void)cudaLibraryUnload(library);
}

Library::Library(std::string cubin, const std::string& entry) : cubin_(std::move(cubin)) {
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, cubin_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    library_.reset(library);
    check(cudaLibraryGetKernel(&kernel_, library, entry.c_str()));

    // A block gets more than 48 KiB of shared memory only if its kernel opts in.
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel_));
    const auto room = static_cast<int>(Context::get().device().shared_bytes_per_block - attributes.sharedSizeBytes);
    check(cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize, room));
}

void* Library::variable(const std::string& symbol) const {
    void* address = nullptr;
    std::size_t size = 0;
    const cudaError_t result = cudaLibraryGetGlobal(&address, &size, library_.get(), symbol.c_str());
    if (result == cudaErrorSymbolNotFound) {
        (void)cudaGetLastError();
        return nullptr;
    }
    check(result);
    return address;
}

std::uint32_t Library::blocks_per_sm(const Launch& launch) const {
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_, static_cast<int>(launch.threads_per_block()),
                                                        launch.shared_bytes));
    return blocks;
}

void Library::launch(const Job& job, std::span<const std::byte> parameters) const {
    std::vector<std::uint32_t> offsets = ptx::parameter_offsets(job.entry());
    require(offsets.back() <= parameters.size());
    offsets.pop_back();
    std::vector<void*> arguments;
    arguments.reserve(offsets.size());
    for (const std::uint32_t offset : offsets) arguments.push_back(const_cast<std::byte*>(parameters.data()) + offset);

    const auto& [grid, block, shared_bytes] = job.launch;
    const cudaError_t result = cudaLaunchKernel(kernel_, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z},
                                                arguments.data(), shared_bytes, Context::get().stream());
    if (result == cudaErrorInvalidValue || result == cudaErrorInvalidConfiguration ||
        result == cudaErrorLaunchOutOfResources) {
        (void)cudaGetLastError();
        throw Error(fmt::format("the GPU refused blocks of {} threads ({}): check the kernel's __launch_bounds__",
                                to_string(block), cudaGetErrorString(result)),
                    "block");
    }
    check(result);
}

}  // namespace gridlens::gpu
