#include "engine/gpu_engine.hpp"

namespace gridlens::gpu {

bool is_lost(const Capture& /*capture*/) { return false; }

std::unique_ptr<GpuEngine> GpuEngine::open(Risk /*risk*/) {
    throw Error("this gridlens was built without the GPU engine", "engine");
}

}  // namespace gridlens::gpu
