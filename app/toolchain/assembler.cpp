#include "toolchain/assembler.hpp"

#include <fmt/format.h>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "ptx/driver_state.hpp"
#include "ptx/versions.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/host.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/process.hpp"

namespace gridlens::toolchain {
namespace {

namespace fs = std::filesystem;

struct Assembler {
    fs::path path;
    std::string identity;  ///< Changes when the file is replaced.
    int cuda_version = 0;  ///< 12040 for 12.4.
};

/// The ptxas of the machine's nvcc, if there is one that starts.
std::optional<Assembler> find_assembler() try {
    const fs::path nvcc = nvcc_path();
    std::error_code absent;
    for (const fs::path& beside : {nvcc, platform::canonical(nvcc, absent)}) {
        Assembler found{.path = beside.parent_path() / host::program_file("ptxas")};
        const auto changed = fs::last_write_time(found.path, absent);
        if (absent) continue;
        found.identity = digest(fmt::format("{} {}", found.path.string(), changed.time_since_epoch().count()));
        const std::string key = found.identity + ".version";
        const auto known = read_cache(key);
        const std::string words = known ? *known : run_process({found.path.string(), "--version"}).output;
        found.cuda_version = ptx::release_in(words);
        if (found.cuda_version == 0) continue;
        if (!known) write_cache(key, words);
        return found;
    }
    return std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

struct Assembly {
    std::string log, cubin;
};

/// Empty where the PTX needs a newer assembler than this.
std::optional<Assembly> assemble(const Assembler& assembler, std::string_view ptx, int architecture, int register_limit,
                                 const std::string& entry, const std::stop_token& stop) {
    const bool specific = ptx.find(fmt::format("\n.target sm_{}a", architecture)) != std::string_view::npos;
    std::vector<std::string> command{assembler.path.string(),
                                     fmt::format("--gpu-name=sm_{}{}", architecture, specific ? "a" : ""), "--verbose"};
    if (register_limit > 0) command.push_back(fmt::format("--maxrregcount={}", register_limit));
    if (!entry.empty()) command.push_back("--entry=" + entry);
    const std::string key =
        digest(fmt::format("{} {} {} {} {}", digest(ptx), assembler.identity, architecture, register_limit, entry)) +
        ".cubin";
    // An entry is the log, a zero byte, then the cubin.
    if (const auto known = read_cache(key)) {
        const std::size_t end = known->find('\0');
        return Assembly{known->substr(0, end), known->substr(end + 1)};
    }

    const TemporaryDirectory folder;
    const std::string input = (folder.path() / "PTX").string(), output = (folder.path() / "cubin").string();
    const std::string lowered = ptx::within_cuda(ptx, assembler.cuda_version);
    write_file(input, lowered);
    command.insert(command.end(), {input, "--output-file", output});
    const ProcessResult result = run_process(command, stop, std::chrono::minutes(10));
    std::string log = result.output + result.errors;
    if (result.status != 0) {
        if (lowered != ptx) return std::nullopt;
        for (std::size_t at = 0; (at = log.find(input)) != std::string::npos;) log.replace(at, input.size(), "PTX");
        throw Error(fmt::format("the PTX does not assemble:\n{}", trim(log)), "source");
    }
    Assembly assembly{log, read_file(output)};
    write_cache(key, assembly.log + '\0' + assembly.cubin);
    return assembly;
}

/// The number that stands before `unit` in a line such as "Used 14 registers, 2048 bytes smem".
std::optional<std::uint32_t> figure(std::string_view line, std::string_view unit) {
    const std::size_t end = line.find(unit);
    if (end == std::string_view::npos) return std::nullopt;
    line = line.substr(0, end);
    return parse_number<std::uint32_t>(line.substr(line.rfind(' ') + 1));
}

}  // namespace

int known_architecture(int architecture) {
    const auto assembler = find_assembler();
    return assembler ? ptx::architecture_within(architecture, assembler->cuda_version) : architecture;
}

std::optional<KernelResources> resources_of(std::string_view ptx, const std::string& entry, int architecture,
                                            int register_limit, const std::stop_token& stop) {
    const auto assembler = find_assembler();
    if (!assembler) return std::nullopt;
    const int known = ptx::architecture_within(architecture, assembler->cuda_version);
    // A kernel that launches others does not assemble without them.
    const bool alone = ptx.find(ptx::child_queue) == std::string_view::npos;
    const auto assembly = assemble(*assembler, ptx, known, register_limit, alone ? entry : "", stop);
    if (!assembly) return std::nullopt;
    std::optional<KernelResources> resources;
    std::map<std::string, std::uint32_t> frames;
    std::string_view before;  // "Function properties for NAME" is the line before a frame's.
    bool reached = alone;
    for (const std::string_view line : split(assembly->log, "\n")) {
        reached |= line.find(fmt::format("entry function '{}'", entry)) != std::string_view::npos;
        if (const auto registers = figure(line, " registers"); registers && reached && !resources)
            resources = {*registers, figure(line, " bytes smem").value_or(0), known != architecture};
        if (const auto bytes = figure(line, " bytes stack frame"); bytes > 0U)
            frames.emplace(before.substr(before.rfind(' ') + 1), *bytes);
        before = trim(line);
    }
    if (resources) resources->frames = std::move(frames);
    return resources;
}

std::optional<std::string> cubin_of(std::string_view ptx, int architecture, int register_limit, int driver_version) {
    const auto assembler = find_assembler();
    if (!assembler || assembler->cuda_version / 1000 > driver_version / 1000 ||
        ptx::architecture_within(architecture, assembler->cuda_version) != architecture)
        return std::nullopt;
    auto assembly = assemble(*assembler, ptx, architecture, register_limit, {}, {});
    return assembly ? std::optional(std::move(assembly->cubin)) : std::nullopt;
}

}  // namespace gridlens::toolchain
