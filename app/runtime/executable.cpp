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

/// NVIDIA's C functions are a library's name and then a capital: cuInit, cusparseCreate, nppiMirror_8u_C1R.
bool is_of_toolkit(std::string_view name) {
    const bool has_capital = name != lower_case(name);
    return (name.starts_with("cu") || name.starts_with("npp") || name.starts_with("nv")) && has_capital &&
           !name.ends_with(')');
}

/// Explains the linker's "undefined reference to `name'".
Error link_error(const std::string& output, const std::string& program) {
    constexpr std::string_view mark = "undefined reference to `";
    std::set<std::string_view> cuda, others;
    for (std::string_view line : split(output, "\n")) {
        const std::size_t at = line.find(mark);
        if (at == std::string_view::npos) continue;
        line = line.substr(at + mark.size(), line.rfind('\'') - at - mark.size());
        (is_of_toolkit(line) ? cuda : others).insert(line);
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

/// Relocatable code registers itself through a function that a link of its device code would define.
std::string linked_name(const fs::path& object) {
    const std::string bytes = read_file(object);
    const std::size_t at = std::min(bytes.rfind("__cudaRegisterLinkedBinary"), bytes.size());
    return bytes.substr(at, bytes.find('\0', at) - at);
}

}  // namespace

Executable::Executable(std::vector<toolchain::CompileRequest> files, const std::stop_token& stop)
    : files_(std::move(files)) {
    // A file with the name of C++ is that, as it is to nvcc, unless it compiles only as CUDA.
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const std::string ending = lower_case(files_[i].path.extension().string());
        const bool is_cpp = ending == ".cpp" || ending == ".cc" || ending == ".cxx";
        if ((!is_cpp && ending != ".c") || !compile(i, {"-x", is_cpp ? "c++" : "c"}, stop).empty())
            of_cuda_.push_back(i);
    }
    // The program needs one, for the toolkit's version.
    if (of_cuda_.empty()) of_cuda_.push_back(0);
}

fs::path Executable::object(std::size_t index) const { return folder_.path() / fmt::format("{}.o", index); }

std::string Executable::compile(std::size_t index, std::vector<std::string> arguments,
                                const std::stop_token& stop) const {
    const toolchain::Staging staging(files_[index]);
    arguments.insert(arguments.end(), staging.arguments().begin(), staging.arguments().end());
    arguments.insert(arguments.end(), {"-c", "-Xcompiler=-g1", "-o", object(index)});
    const ProcessResult result = toolchain::run_nvcc(arguments, stop);
    if (result.status == 0) return {};
    return fmt::format("{} does not compile:\n{}", files_[index].path.string(),
                       staging.restore_names(result.output + result.errors));
}

void Executable::build(bool relocatable, bool for_this_chip_only, const std::stop_token& stop) {
    // At fixed addresses, so that return addresses can be looked up in the file.
    std::vector<std::string> link{
        "-cudart=none", "-cudadevrt=none", "--no-device-link", "-Xcompiler=-no-pie,-pthread", "-o", path()};
    for (const std::size_t i : of_cuda_) {
        files_[i].relocatable = relocatable;
        const std::string target = fmt::format("compute_{}{}", toolchain::known_architecture(files_[i].architecture),
                                               for_this_chip_only ? "a" : "");
        if (const std::string why = compile(i, {"-arch=" + target, "-code=" + target}, stop); !why.empty())
            throw ptx::CompileError(why);
        if (relocatable)
            link.push_back(fmt::format("-Xlinker=--defsym,{}=gridlens_register_linked", linked_name(object(i))));
    }
    for (std::size_t i = 0; i < files_.size(); ++i) link.push_back(object(i));
    link.push_back(folder_.path() / "stand_in.a");
    fs::remove(link.back());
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
        known_[addresses[i]] = {std::string(name), line, std::string(line_of(file->source, line))};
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
