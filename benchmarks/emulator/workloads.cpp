#include "workloads.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "data/npy.hpp"
#include "toolchain/process.hpp"

namespace gridlens::benchmark {
namespace {

constexpr std::uint32_t block_side = 16;

}  // namespace

Dim3 Workload::grid() const { return {ceil_div(size.x, block_side), ceil_div(size.y, block_side)}; }

double Workload::threads() const { return static_cast<double>(grid().count() * block_side * block_side); }

double Workload::buffer_bytes() const {
    return static_cast<double>((inputs.size() + 1) * size.count() * sizeof(float));
}

Command Workload::gridlens_command(bool checks) const {
    Command command{executable_path().replace_filename("gridlens").string(),
                    "run",
                    fmt::format("{}/{}.cu", KERNELS, name),
                    "--device",
                    "h200",
                    "--grid",
                    to_string(grid(), "x"),
                    "--block",
                    fmt::format("{0}x{0}", block_side)};
    const auto add = [&](const std::string& argument) { command.insert(command.end(), {"--arg", argument}); };
    for (const std::string& input : inputs) add(fmt::format("{}={}x{}:iota", input, size.x, size.y));
    add(fmt::format("out={}x{}", size.x, size.y));
    for (std::size_t i = 0; i < extents.size(); ++i) add(fmt::format("{}={}", extents[i], i == 0 ? size.x : size.y));
    if (!checks) command.emplace_back("--no-check");
    return command;
}

Command Workload::oclgrind_command(const std::filesystem::path& folder, bool checks, bool prints) const {
    const std::uint64_t bytes = size.count() * sizeof(float);
    std::string launch = fmt::format("{0}.cl\n{0}\n{1} {2} 1\n{3} {3} 1\n", name, grid().x * block_side,
                                     grid().y * block_side, block_side);
    for (std::size_t i = 0; i < inputs.size(); ++i)
        launch += fmt::format("<size={} range=0:1:{}>\n", bytes, size.count() - 1);
    launch += fmt::format("<size={} fill=0{}>\n", bytes, prints ? " dump" : "");
    for (std::size_t i = 0; i < extents.size(); ++i) launch += fmt::format("<size=4> {}\n", i == 0 ? size.x : size.y);
    // The description cannot quote a path, so the kernel is put beside it and named from there.
    write_file(folder / (name + ".cl"), read_file(fmt::format("{}/{}.cl", KERNELS, name)));
    write_file(folder / "launch.sim", launch);

    Command command{"env", "-C", folder.string(), "oclgrind-kernel", "launch.sim"};
    if (checks) command.insert(command.end() - 1, {"--data-races", "--uninitialized"});
    return command;
}

void Workload::compare_results(const std::filesystem::path& folder) const {
    Command command = gridlens_command(true);
    command.insert(command.end(), {"--dump", "out=" + (folder / "out.npy").string()});
    static_cast<void>(measure(command, 1));
    const Tensor ours = read_npy(folder / "out.npy");

    // It prints lines of "out[7] = 14", to six digits.
    const std::string printed = run_process(oclgrind_command(folder, false, true)).output;
    std::size_t agreeing = 0, index = 0;
    for (const std::string_view line : split(printed, "\n")) {
        if (!trim(line).starts_with("out[") || index == size.count()) continue;
        const double theirs = parse_number<double>(line.substr(line.rfind(' ') + 1)).value_or(NAN);
        if (std::abs(theirs - ours.bytes.span<float>()[index++]) <= 1e-5 * std::abs(theirs)) ++agreeing;
    }
    if (agreeing != size.count()) {
        throw Error(fmt::format("{}: only {} of {} results agree with Oclgrind's", name, agreeing, size.count()));
    }
}

}  // namespace gridlens::benchmark
