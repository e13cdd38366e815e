#include "core/platform.hpp"
#include "engine/gpu_engine.hpp"

namespace gridlens::gpu {
namespace {

[[noreturn]] void refuse() {
    throw Error(in_browser ? "a browser cannot reach CUDA, so the emulator runs the kernels"
                           : "this gridlens was built without the GPU engine",
                "engine");
}

}  // namespace

bool is_lost(const Capture& /*capture*/) { return false; }

bool interop_available() { return false; }

Identity device_identity() { refuse(); }

std::optional<int> device_attribute(int /*attribute*/) { refuse(); }

std::unique_ptr<GpuEngine> GpuEngine::open(Risk /*risk*/) { refuse(); }

}  // namespace gridlens::gpu
