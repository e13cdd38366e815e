// The estimate of registers beside the assembler's count, for every kernel of the given .cu and .ptx files.
#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/presets.hpp"
#include "engine/toolchain.hpp"
#include "ptx/estimate.hpp"
#include "ptx/names.hpp"
#include "ptx/parse.hpp"
#include "ptx/versions.hpp"

namespace gridlens {
namespace {

void compare(std::span<char*> files) {
    constexpr std::uint32_t block = 256;
    const Device device = device_preset(default_preset);
    const int architecture = ptx::architecture_for(device);
    std::vector<double> factors;
    int same_occupancy = 0, same_shared = 0;
    fmt::print("{:<40}{:>10}{:>10}\n", "Kernel", "Assembler", "Estimate");
    for (const std::filesystem::path file : files) {
        const std::string text = file.extension() == ".ptx"
                                     ? read_file(file)
                                     : toolchain::compile({file, read_file(file), architecture}).ptx;
        const ptx::Module module = ptx::parse(text);
        for (const ptx::Function& entry : module.functions) {
            if (!entry.is_entry) continue;
            const auto counted = toolchain::resources_of(text, entry.name, architecture);
            if (!counted) throw Error("there is no assembler to compare with");
            const KernelResources estimate = ptx::estimate_resources(module, entry);
            fmt::print("{:<40.39}{:>10}{:>10}\n", ptx::source_name(entry.name), counted->registers, estimate.registers);
            const auto [least, most] = std::minmax(counted->registers, estimate.registers);
            factors.push_back(static_cast<double>(most) / least);
            same_shared += counted->shared_bytes == estimate.shared_bytes;
            same_occupancy += occupancy(device, block, counted->registers, counted->shared_bytes).blocks_per_sm ==
                              occupancy(device, block, estimate.registers, estimate.shared_bytes).blocks_per_sm;
        }
    }
    if (factors.empty()) throw Error("usage: estimate_benchmark FILE.cu|FILE.ptx...");
    std::ranges::sort(factors);
    fmt::print("\n{} kernels for the {}: off by {:.2f}× in the median and {:.2f}× at worst\n", factors.size(),
               device.name, factors[factors.size() / 2], factors.back());
    fmt::print("The same shared memory in {}, and the same occupancy at {} threads in {}\n", same_shared, block,
               same_occupancy);
}

}  // namespace
}  // namespace gridlens

int main(int count, char** arguments) try {
    gridlens::compare({arguments + 1, arguments + count});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
