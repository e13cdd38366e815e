#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <list>
#include <map>
#include <sstream>
#include <vector>

#include "mock.hpp"

namespace mock {
namespace {

struct Module;

struct Function {
    Module* module;
    std::string name;
};

struct Module {
    std::string image, log;
    std::list<Function> functions;
    std::map<std::string, std::vector<CUdeviceptr>> variables;
};

/// The number after the first `mark` from `start` on; 0 if there is none.
double number_after(const std::string& text, const std::string& mark, std::size_t start = 0) {
    const std::size_t at = text.find(mark, start);
    return at == std::string::npos ? 0 : std::strtod(text.c_str() + at + mark.size(), nullptr);
}

/// From the release notes of the PTX manual.
double newest_ptx() {
    const std::map<int, double> by_release{{12000, 8.0}, {12020, 8.2}, {12040, 8.4},
                                           {12060, 8.5}, {12080, 8.7}, {13000, 9.0}};
    return by_release.at(version());
}

CUresult take_cubin(Module& module, const char* image) {
    if (setting("LACKS") == "cubins") return CUDA_ERROR_NO_BINARY_FOR_GPU;
    Elf64_Ehdr header;
    std::memcpy(&header, image, sizeof header);
    module.image.assign(image, std::max(header.e_shoff + header.e_shnum * header.e_shentsize,
                                        header.e_phoff + header.e_phnum * header.e_phentsize));
    // Later toolkits name themselves in a note; earlier ones put 124 for 12.4 into the header.
    const int toolkit = header.e_version > 1 ? static_cast<int>(header.e_version / 10)
                                             : static_cast<int>(number_after(module.image, "release "));
    if (toolkit > version() / 1000) {
        note("refused a cubin of CUDA " + std::to_string(toolkit));
        return CUDA_ERROR_INVALID_IMAGE;
    }
    note("loaded a cubin of CUDA " + std::to_string(toolkit));
    return CUDA_SUCCESS;
}

CUresult take_ptx(Module& module, const char* text, std::map<CUjit_option, void*> options) {
    if (setting("LACKS") == "compiler") return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    module.image = text;
    const std::string stated = module.image.substr(module.image.find(".version ") + 9, 3);
    if (std::stod(stated) > newest_ptx()) {
        note("refused PTX " + stated);
        return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    }
    const auto limit = reinterpret_cast<std::uintptr_t>(options[CU_JIT_MAX_REGISTERS]);
    std::ofstream(setting("FOLDER") + "/jit.ptx") << text;
    const std::string command = R"(cd "$MOCK_CUDA_FOLDER" && "$MOCK_CUDA_PTXAS" -v jit.ptx >jit.log 2>&1 -arch=sm_)" +
                                std::to_string(capability()) + (limit ? " -maxrregcount=" + std::to_string(limit) : "");
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor): no user's text is in it.
    module.log = (std::ostringstream() << std::ifstream(setting("FOLDER") + "/jit.log").rdbuf()).str();
    if (status != 0) {
        const auto room = reinterpret_cast<std::uintptr_t>(options[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]);
        if (room > 0) std::strncpy(static_cast<char*>(options[CU_JIT_ERROR_LOG_BUFFER]), module.log.c_str(), room);
        return CUDA_ERROR_INVALID_PTX;
    }
    note("compiled PTX " + stated + (limit ? " within " + std::to_string(limit) + " registers" : ""));
    return CUDA_SUCCESS;
}

}  // namespace

CUresult load_module(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
    std::map<CUjit_option, void*> given;
    for (unsigned i = 0; i < count; ++i) given[options[i]] = values[i];
    Module loaded;
    const auto* bytes = static_cast<const char*>(image);
    const CUresult result =
        std::strncmp(bytes, ELFMAG, SELFMAG) == 0 ? take_cubin(loaded, bytes) : take_ptx(loaded, bytes, given);
    if (result == CUDA_SUCCESS) *module = reinterpret_cast<CUmodule>(new Module(std::move(loaded)));
    return result;
}

CUresult unload_module(CUmodule module) {
    delete reinterpret_cast<Module*>(module);
    return CUDA_SUCCESS;
}

CUresult module_function(CUfunction* function, CUmodule module, const char* name) {
    auto* loaded = reinterpret_cast<Module*>(module);
    if (loaded->image.find(name) == std::string::npos) return CUDA_ERROR_NOT_FOUND;
    *function = reinterpret_cast<CUfunction>(&loaded->functions.emplace_back(Function{loaded, name}));
    return CUDA_SUCCESS;
}

CUresult module_variable(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
    auto* loaded = reinterpret_cast<Module*>(module);
    if (loaded->image.find(name) == std::string::npos) return CUDA_ERROR_NOT_FOUND;
    *size = 64 << 10;
    loaded->variables[name].resize(*size / sizeof(CUdeviceptr));
    *address = reinterpret_cast<CUdeviceptr>(loaded->variables[name].data());
    return CUDA_SUCCESS;
}

CUresult function_attribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    const auto& [module, name] = *reinterpret_cast<Function*>(function);
    const double registers = number_after(module->log, "Used ", module->log.find("'" + name + "'"));
    *value = attribute == CU_FUNC_ATTRIBUTE_NUM_REGS ? static_cast<int>(registers) : 0;
    return CUDA_SUCCESS;
}

CUresult launch(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                unsigned block_y, unsigned block_z) {
    const auto& [module, name] = *reinterpret_cast<Function*>(function);
    // The probes' table starts with the address of the threads' records.
    const auto control = module->variables.find("__gridlens_control");
    const bool probed = control != module->variables.end() && control->second[0] != 0;
    std::ostringstream line;
    line << "launched " << (probed ? "with probes " : "") << grid_x << 'x' << grid_y << 'x' << grid_z << " blocks of "
         << block_x << 'x' << block_y << 'x' << block_z << ": " << name;
    note(line.str());
    return CUDA_SUCCESS;
}

}  // namespace mock
