#include "analysis/causes/index_slips.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/code_traits.hpp"
#include "analysis/trial.hpp"
#include "ptx/usage.hpp"

namespace gridlens::analysis {
namespace {

/// Which elements of one buffer a run stores to.
class StoreTally final : public emulator::Observer {
public:
    StoreTally(const Job& job, const CapturedBuffer& buffer)
        : job_(job), buffer_(buffer), writers_(buffer.layout.elements()) {}

    void enter(BlockNumber block) override { first_thread_ = block.value * job_.launch.threads_per_block(); }
    void access(const emulator::MemoryAccess& access) override {
        if (access.kind != Fault::Access::store || access.space != ptx::Space::global ||
            job_.allocations[access.allocation].address != buffer_.address)
            return;
        if (line == 0) line = access.step.line;
        for_each_lane(access.step.active, [&](std::uint32_t lane) {
            const std::uint32_t writer = first_thread_ + access.step.warp * warp_size + lane + 1;
            const std::uint32_t before =
                std::exchange(writers_[buffer_.layout.element_at(access.offsets[lane])], writer);
            written += before == 0;
            collided |= before != 0 && before != writer;
        });
    }

    int line = 0;
    std::uint64_t written = 0;
    bool collided = false;

private:
    const Job& job_;
    const CapturedBuffer& buffer_;
    std::vector<std::uint32_t> writers_;
    std::uint32_t first_thread_ = 0;
};

/// A slip is undone by reading other special registers. Each comes from a `mov` of its own.
struct Slip {
    std::string_view read, meant;
    enum { replaced, swapped, multiplied } how;
    std::string_view words;
};

constexpr std::array slips{
    Slip{"%nctaid", "%ntid", Slip::replaced, "gridDim stands where blockDim should"},
    Slip{"%ctaid", "%ntid", Slip::multiplied, "blockIdx is not multiplied by blockDim"},
    Slip{"%ctaid", "%tid", Slip::swapped, "blockIdx and threadIdx have changed places"},
};

/// Null where the kernel has nothing to change along those axes.
std::shared_ptr<const ptx::Module> undone(ptx::Module module, const Slip& slip, std::string_view axes) {
    bool changed = false;
    for (ptx::Function& function : module.functions) {
        function.locals.clear();
        for (ptx::Statement& statement : function.body) {
            auto* move = std::get_if<ptx::Instruction>(&statement);
            if (!move || move->opcode != "mov" || move->operands.size() != 2) continue;
            std::string& name = move->operands[1].name;
            if (name.size() < 2 || axes.find(name.back()) == std::string_view::npos) continue;
            const std::string stem = name.substr(0, name.size() - 2), axis = name.substr(name.size() - 2);
            if (stem != slip.read && (slip.how != Slip::swapped || stem != slip.meant)) continue;
            changed = true;
            name = std::string(stem == slip.read ? slip.meant : slip.read) + axis;
            if (slip.how != Slip::multiplied) continue;
            *move = {"mul",
                     {"lo", "u32"},
                     {move->operands[0], move->operands[1], {ptx::Operand::Kind::special, stem + axis}},
                     {},
                     move->line};
        }
    }
    return changed ? std::make_shared<const ptx::Module>(std::move(module)) : nullptr;
}

std::string unread_index(const Launch& launch, const ptx::Usage& usage) {
    for (const auto& [axis, along] : {std::pair('x', &Dim3::x), {'y', &Dim3::y}, {'z', &Dim3::z}}) {
        for (const bool of_block : {true, false}) {
            if ((of_block ? launch.grid : launch.block).*along == 1 ||
                usage.specials.contains(fmt::format("{}.{}", of_block ? "%ctaid" : "%tid", axis)))
                continue;
            return fmt::format(
                "The kernel never reads {0}Idx.{1}, so {0}s that differ only in that do the same work. A thread's "
                "place along {1} is blockIdx.{1} * blockDim.{1} + threadIdx.{1}.",
                of_block ? "block" : "thread", axis);
        }
    }
    return "";
}

/// A kernel that gives each block one item, and its threads a part in it, would cover more with the two swapped.
bool works_by_block(const Capture& capture, const Job& job, const CapturedBuffer& buffer) {
    bool cooperates = false;
    job.module->for_each_instruction(job.entry(), [&](const ptx::Instruction& each) {
        cooperates |= each.opcode.starts_with("bar") || each.has("sync");
    });
    return cooperates || (buffer.writes.written <= capture.launch.blocks() && buffer.writes.collided == 0);
}

}  // namespace

std::optional<IndexSlip> find_index_slip(const Capture& capture, const Job& job, const CapturedBuffer& buffer,
                                         Progress& progress) {
    const ptx::Usage usage = ptx::usage_of(*job.module, job.entry());
    if (std::string advice = unread_index(job.launch, usage);
        !advice.empty() && buffer.writes.collided > 0 && buffer.writes.written > 1) {
        const Writer writer = *std::ranges::find_if(buffer.writers.all(), &Writer::collided);
        StoreTally tally(job, buffer);
        run_trial(job, capture.device, {job.launch.block_of(writer.thread())}, tally, progress);
        return IndexSlip{tally.line, std::move(advice)};
    }
    for (const Slip& slip : slips) {
        if (slip.how == Slip::swapped && works_by_block(capture, job, buffer)) continue;
        for (const std::string_view axes : usage.rank == 1 ? std::vector{"x"} : std::vector{"xyz", "x", "y"}) {
            Job trial = job;
            trial.module = undone(*job.module, slip, axes);
            if (!trial.module) continue;
            StoreTally tally(trial, buffer);
            const emulator::ObservedRun run = run_trial(trial, capture.device, {}, tally, progress);
            if (run.blocks_done < job.launch.blocks() && run.faults.empty())
                return std::nullopt;  // It is too large to try.
            // A stencil leaves its border.
            const bool covers_all =
                tally.written > buffer.writes.written && 10 * tally.written >= 9 * buffer.layout.elements();
            if (!covers_all || tally.collided || !run.faults.empty()) continue;
            return IndexSlip{tally.line, fmt::format("The grid is large enough, but {1}: a thread's place along {0} is "
                                                     "blockIdx.{0} * blockDim.{0} + threadIdx.{0}.",
                                                     axes[0], slip.words)};
        }
    }
    return std::nullopt;
}

}  // namespace gridlens::analysis
