#include "runtime/executable.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/system.hpp"
#include "core/text.hpp"
#include "ptx/diagnostics.hpp"
#include "ptx/names.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/process.hpp"
#include "toolchain/staging.hpp"

namespace gridlens::runtime {
namespace {

namespace fs = std::filesystem;

/// Explains the linker's "undefined reference to `name'".
Error link_error(const std::string& output, const std::string& program) {
    constexpr std::string_view mark = "undefined reference to `";
    std::set<std::string_view> cuda, others;
    for (std::string_view line : split(output, "\n")) {
        const std::size_t at = line.find(mark);
        if (at == std::string_view::npos) continue;
        line = line.substr(at + mark.size(), line.rfind('\'') - at - mark.size());
        const bool of_cuda =
            (line.starts_with("cu") || line.starts_with("npp") || line.starts_with("nv")) && !line.ends_with(')');
        (of_cuda ? cuda : others).insert(line);
    }
    if (others.contains("main"))
        return Error(fmt::format("{} has no main(); `gridlens run` runs its kernels by hand", program), "source");
    if (cuda.empty() && others.empty())
        return Error(fmt::format("{} does not link:\n{}", program, trim(output)), "source");
    const std::string_view by_hand = "The file's kernels can still be run by hand, with `gridlens run`";
    if (!cuda.empty()) {
        return Error(fmt::format("{} calls {}, which gridlens's stand-in for the CUDA runtime does not have. {}",
                                 program, fmt::join(cuda, ", "), by_hand),
                     "source");
    }
    return Error(
        fmt::format("{} needs {}, which none of the given files defines: name all of the program's files; other "
                    "libraries are not linked. {}",
                    program, fmt::join(others, ", "), by_hand),
        "source");
}

}  // namespace

Executable::Executable(std::vector<toolchain::CompileRequest> files, const std::stop_token& stop)
    : files_(std::move(files)) {
    // At fixed addresses, so that return addresses can be looked up in the file.
    std::vector<std::string> link{
        "-cudart=none", "-cudadevrt=none", "--no-device-link", "-Xcompiler=-no-pie,-pthread", "-o", path()};
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const toolchain::Staging staging(files_[i]);
        std::vector<std::string> arguments = staging.arguments();
        link.push_back(folder_.path() / fmt::format("{}.o", i));
        const std::string target = fmt::format("compute_{}", toolchain::known_architecture(files_[i].architecture));
        arguments.insert(arguments.end(),
                         {"-c", "-Xcompiler=-g1", "-arch=" + target, "-code=" + target, "-o", link.back()});
        const ProcessResult result = toolchain::run_nvcc(arguments, stop);
        if (result.status != 0) {
            throw ptx::CompileError(fmt::format("{} does not compile:\n{}", files_[i].path.string(),
                                                staging.restore_names(result.output + result.errors)));
        }
    }
    link.push_back(folder_.path() / "stand_in.a");
    fs::create_symlink(fs::absolute(data_directory() / "lib/libgridlens_stand_in.a"), link.back());
    const ProcessResult result = toolchain::run_nvcc(link, stop);
    if (result.status != 0) throw link_error(result.errors, files_.front().path.filename());
}

void Executable::look_up(const std::vector<std::uint64_t>& addresses) {
    const fs::path beside = toolchain::nvcc_path().parent_path() / "x86_64-conda-linux-gnu-addr2line";
    const auto tool = fs::exists(beside) ? beside : find_program("addr2line");
    if (!tool || addresses.empty()) return;
    std::vector<std::string> command{*tool, "--basenames", "--functions", "-e", path()};
    // A return address is just past its call, perhaps already on the next line.
    for (const std::uint64_t address : addresses) command.push_back(fmt::format("{:x}", address - 1));
    const std::string output = run_process(command).output;
    const auto answers = split(output, "\n");
    for (std::size_t i = 0; i < std::min(answers.size() / 2, addresses.size()); ++i) {
        const std::string_view function = answers[2 * i], place = answers[2 * i + 1];
        const std::size_t colon = place.rfind(':');
        const std::string_view name = place.substr(0, colon);
        const auto file = std::ranges::find(
            files_, name, [](const toolchain::CompileRequest& each) { return each.path.filename().string(); });
        const int line = parse_number<int>(split(place.substr(colon + 1), " ")[0]).value_or(0);
        // A kernel's launch stub has the line of the kernel itself; its caller has the <<< >>>.
        if (file == files_.end() || line < 1 || kernels_.contains(ptx::source_name(function))) continue;
        const auto lines = split(file->source, "\n");
        const std::string_view text = line <= std::ssize(lines) ? trim(lines[line - 1]) : "";
        known_[addresses[i]] = {std::string(name), line, std::string(text)};
    }
}

std::vector<HostLine> Executable::lines_of(std::span<const stand_in::Frames> stacks) {
    std::vector<std::uint64_t> unknown;
    for (const stand_in::Frames& stack : stacks) {
        for (const std::uint64_t address : stack) {
            if (known_.try_emplace(address).second && address != 0) unknown.push_back(address);
        }
    }
    look_up(unknown);
    std::vector<HostLine> lines;
    for (const stand_in::Frames& stack : stacks) {
        const auto own = std::ranges::find_if(stack, [&](std::uint64_t address) { return known_[address].line > 0; });
        lines.push_back(own == stack.end() ? HostLine{files_.front().path.filename()} : known_[*own]);
    }
    return lines;
}

}  // namespace gridlens::runtime
