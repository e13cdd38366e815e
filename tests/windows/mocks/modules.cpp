// The half of the mock driver that takes code. With no assembler to ask, it takes any.
#include <list>
#include <map>
#include <vector>

#include "mock.hpp"

namespace mock {
namespace {

struct Module {
    std::list<std::string> functions;
    std::map<std::string, std::vector<CUdeviceptr>> variables;
};

}  // namespace

CUresult load_module(CUmodule* module, const void* image, unsigned /*count*/, CUjit_option* /*options*/,
                     void** /*values*/) {
    note(*static_cast<const char*>(image) == '\x7f' ? "loaded a cubin" : "compiled PTX");
    *module = reinterpret_cast<CUmodule>(new Module);
    return CUDA_SUCCESS;
}

CUresult unload_module(CUmodule module) {
    delete reinterpret_cast<Module*>(module);
    return CUDA_SUCCESS;
}

CUresult module_function(CUfunction* function, CUmodule module, const char* name) {
    *function = reinterpret_cast<CUfunction>(&reinterpret_cast<Module*>(module)->functions.emplace_back(name));
    return CUDA_SUCCESS;
}

CUresult module_variable(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
    std::vector<CUdeviceptr>& words = reinterpret_cast<Module*>(module)->variables[name];
    *size = 64 << 10;
    words.resize(*size / sizeof(CUdeviceptr));
    *address = reinterpret_cast<CUdeviceptr>(words.data());
    return CUDA_SUCCESS;
}

CUresult function_attribute(int* value, CUfunction_attribute attribute, CUfunction /*function*/) {
    *value = attribute == CU_FUNC_ATTRIBUTE_NUM_REGS ? 16 : 0;
    return CUDA_SUCCESS;
}

CUresult launch(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                unsigned block_y, unsigned block_z) {
    note("launched " + std::to_string(grid_x * grid_y * grid_z) + " blocks of " +
         std::to_string(block_x * block_y * block_z) + ": " + *reinterpret_cast<std::string*>(function));
    return CUDA_SUCCESS;
}

}  // namespace mock
