#include "ptx/assemble.hpp"

#include <fmt/format.h>
#include <nvPTXCompiler.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "ptx/cache.hpp"

namespace gridlens::ptx {
namespace {

struct DestroyCompiler {
    void operator()(nvPTXCompilerHandle handle) const { nvPTXCompilerDestroy(&handle); }
};

template <typename Size, typename Get>
std::string fetch(nvPTXCompilerHandle compiler, Size get_size, Get get) {
    std::size_t size = 0;
    if (!compiler || get_size(compiler, &size) != NVPTXCOMPILE_SUCCESS || size == 0) return {};
    std::string bytes(size, '\0');
    get(compiler, bytes.data());
    return bytes;
}

/// The assembler's log, a zero byte, then the cubin.
std::string run_assembler(std::string_view ptx, const std::vector<std::string>& options) {
    std::vector<const char*> arguments(options.size());
    std::ranges::transform(options, arguments.begin(), &std::string::c_str);
    const std::string text(ptx);
    nvPTXCompilerHandle handle = nullptr;
    nvPTXCompileResult result = nvPTXCompilerCreate(&handle, text.size(), text.c_str());
    const std::unique_ptr<nvPTXCompiler, DestroyCompiler> owner(handle);
    if (result == NVPTXCOMPILE_SUCCESS) result = nvPTXCompilerCompile(handle, std::ssize(arguments), arguments.data());
    if (result != NVPTXCOMPILE_SUCCESS) {
        const std::string log = fetch(handle, nvPTXCompilerGetErrorLogSize, nvPTXCompilerGetErrorLog);
        throw Error(fmt::format("the PTX does not assemble:\n{}", trim(log)), "source");
    }
    std::string log = fetch(handle, nvPTXCompilerGetInfoLogSize, nvPTXCompilerGetInfoLog);
    std::erase(log, '\0');
    return log + '\0' + fetch(handle, nvPTXCompilerGetCompiledProgramSize, nvPTXCompilerGetCompiledProgram);
}

/// The number that stands before `unit` in a line such as "Used 14 registers, 2048 bytes smem".
std::optional<std::uint32_t> figure(std::string_view line, std::string_view unit) {
    const std::size_t end = line.find(unit);
    if (end == std::string_view::npos) return std::nullopt;
    line = line.substr(0, end);
    return parse_number<std::uint32_t>(line.substr(line.rfind(' ') + 1));
}

std::map<std::string, KernelResources> resources_in(std::string_view log) {
    std::map<std::string, KernelResources> resources;
    std::string entry;
    for (const std::string_view line : split(log, "\n")) {
        if (const auto quoted = split(line, "'"); quoted.size() >= 3) entry = quoted[1];
        if (const auto registers = figure(line, " registers")) {
            resources[entry] = {*registers, figure(line, " bytes smem").value_or(0)};
        }
    }
    return resources;
}

}  // namespace

int architecture_for(const Device& device) {
    constexpr std::array known{75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121};
    return *(std::ranges::upper_bound(known, std::max(device.capability(), known.front())) - 1);
}

Assembly assemble(std::string_view ptx, int architecture, int register_limit) {
    std::vector<std::string> options{fmt::format("--gpu-name=sm_{}", architecture), "--verbose"};
    if (register_limit > 0) options.push_back(fmt::format("--maxrregcount={}", register_limit));
    unsigned major = 0, minor = 0;
    nvPTXCompilerGetVersion(&major, &minor);
    const std::string key =
        fmt::format("{}-{}.{}-{}-{}.cubin", digest(ptx), major, minor, architecture, register_limit);
    auto linked = read_cache(key);
    if (!linked) {
        linked = run_assembler(ptx, options);
        write_cache(key, *linked);
    }
    const std::size_t log_size = linked->find('\0');
    return {linked->substr(log_size + 1), resources_in(std::string_view(*linked).substr(0, log_size))};
}

}  // namespace gridlens::ptx
