#include "gpu/cuda/loaded_code.hpp"

#include <fmt/format.h>

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "gpu/cuda/context.hpp"
#include "ptx/versions.hpp"

namespace gridlens::gpu {
namespace {

/// PTX runs on its own architecture and later ones; that for sm_90a only on its own, and for sm_100f in its family.
void check_target(std::string_view ptx, const Device& device) {
    constexpr std::string_view mark = "\n.target sm_";
    const std::size_t at = ptx.find(mark);
    if (at == std::string_view::npos) return;
    const std::string_view rest = ptx.substr(at + mark.size()), name = rest.substr(0, rest.find_first_of(", \t\r\n"));
    const int target = ptx::architecture_of(name);
    const bool runs = name.ends_with('a')   ? target == device.capability()
                      : name.ends_with('f') ? target <= device.capability() && target / 10 == device.major
                                            : target <= device.capability();
    if (runs) return;
    throw Error(fmt::format("the PTX is for sm_{}, which the {} with compute capability {}.{} cannot run: compile it "
                            "with -arch=sm_{}, or use --engine emulator",
                            name, device.name, device.major, device.minor, ptx::architecture_for(device)),
                "source");
}

/// Null where the driver or the GPU is not one that the assembler knew of.
CUmodule load_cubin(const std::string& cubin) {
    CUmodule module = nullptr;
    const CUresult result = cuda().load_module(&module, cubin.data(), 0, nullptr, nullptr);
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU || result == CUDA_ERROR_INVALID_IMAGE) return nullptr;
    check(result);
    return module;
}

CUmodule compile_in_driver(const std::string& ptx, int most_registers, bool version_lowered) {
    std::string log(16U << 10, '\0');
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_MAX_REGISTERS};
    std::array<void*, 3> values{log.data(), reinterpret_cast<void*>(log.size() - 1),
                                reinterpret_cast<void*>(static_cast<std::uintptr_t>(most_registers))};
    CUmodule module = nullptr;
    const CUresult result =
        cuda().load_module(&module, ptx.c_str(), most_registers > 0 ? 3 : 2, options.data(), values.data());
    if (result == CUDA_ERROR_JIT_COMPILER_NOT_FOUND || result == CUDA_ERROR_JIT_COMPILATION_DISABLED) {
        throw Error(fmt::format("the NVIDIA driver cannot compile PTX ({}): install all of the driver and unset "
                                "CUDA_DISABLE_PTX_JIT, or install the CUDA Toolkit {}",
                                cuda().words_for(result), ptx::cuda_version_text(cuda().version)),
                    "engine");
    }
    log.resize(log.find('\0'));
    if (result == CUDA_ERROR_INVALID_PTX || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION ||
        result == CUDA_ERROR_NO_BINARY_FOR_GPU) {
        const std::string words = log.empty() ? cuda().words_for(result) : std::string(trim(log));
        if (!version_lowered) throw Error(fmt::format("the PTX does not assemble:\n{}", words), "source");
        throw Error(fmt::format("the PTX does not assemble with this NVIDIA driver, which supports CUDA {0} and no "
                                "instruction newer than that: update the driver, compile with nvcc {0}, or use "
                                "--engine emulator. It said:\n{1}",
                                ptx::cuda_version_text(cuda().version), words),
                    "source");
    }
    check(result);
    return module;
}

}  // namespace

void LoadedCode::Unload::operator()(CUmodule module) const {
    if (Context::alive()) (void)cuda().unload_module(module);
}

LoadedCode::LoadedCode(std::string_view ptx, int most_registers) {
    const Device& device = Context::get().device();
    check_target(ptx, device);
    if (auto cubin = toolchain::cubin_of(ptx, ptx::architecture_for(device), most_registers, cuda().version)) {
        image_ = std::move(*cubin);
        module_.reset(load_cubin(image_));
        if (module_) return;
    }
    image_ = ptx::within_cuda(ptx, cuda().version);
    module_.reset(compile_in_driver(image_, most_registers, image_ != ptx));
}

CUfunction LoadedCode::function(const std::string& entry) const {
    CUfunction found = nullptr;
    const CUresult result = cuda().module_function(&found, module_.get(), entry.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) throw Error(fmt::format("the PTX has no kernel {}", entry), "kernel");
    check(result);
    return found;
}

KernelResources LoadedCode::resources(const std::string& entry) const {
    CUfunction kernel = function(entry);
    int registers = 0, shared_bytes = 0;
    check(cuda().function_attribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, kernel));
    check(cuda().function_attribute(&shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel));
    return {static_cast<std::uint32_t>(registers), static_cast<std::uint32_t>(shared_bytes)};
}

CUdeviceptr LoadedCode::variable(const std::string& symbol) const {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    const CUresult result = cuda().module_variable(&address, &size, module_.get(), symbol.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) return 0;
    check(result);
    return address;
}

}  // namespace gridlens::gpu
