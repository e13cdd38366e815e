#pragma once

#include <cuda.h>

#include <string>

// Stands in for the NVIDIA driver of a T4. It keeps a driver's rules and runs no kernel, so all results are zero.
//
//   MOCK_CUDA_VERSION, MOCK_CUDA_INIT   its version, and the result of cuInit
//   MOCK_CUDA_CAPABILITY                the device's, if not 75
//   MOCK_CUDA_LACKS                     "pools", "compiler", "cubins", or the name of an entry point
//   MOCK_CUDA_PTXAS                     a real ptxas, which judges PTX by the rules of its .version
//   MOCK_CUDA_FOLDER                    gets `jit.ptx`, the latest PTX, and `journal`: each load, launch and refusal
namespace mock {

[[nodiscard]] std::string setting(const char* name);
[[nodiscard]] int version();
[[nodiscard]] int capability();
void note(const std::string& line);

CUresult load_module(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values);
CUresult unload_module(CUmodule module);
CUresult module_function(CUfunction* function, CUmodule module, const char* name);
CUresult module_variable(CUdeviceptr* address, size_t* size, CUmodule module, const char* name);
CUresult function_attribute(int* value, CUfunction_attribute attribute, CUfunction function);
CUresult launch(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                unsigned block_y, unsigned block_z);

}  // namespace mock
