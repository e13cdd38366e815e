#include "emulator/emulator.hpp"

#include "core/beside.hpp"
#include "emulator/decode/decode.hpp"
#include "emulator/machine/grid.hpp"
#include "emulator/recorder.hpp"

namespace gridlens::emulator {
namespace {

enum class Purpose { capture, raw, observe, observe_insides };

/// A launch, decoded and ready to run once.
struct Run {
    Run(const Job& job, const Device& modelled, u32 seed, Purpose purpose)
        : device(modelled),
          blocks_per_sm(resident_blocks(job, device)),
          program(decode(job, device,
                         purpose == Purpose::observe_insides ? Telling::insides
                         : purpose == Purpose::observe       ? Telling::events
                                                             : Telling::nothing)),
          memory(job, purpose == Purpose::capture ? std::optional(program.smallest_store) : std::nullopt),
          machine{job, program, memory, model::Timing(device, job.launch, blocks_per_sm), Heap(job.heap)},
          placer(device, blocks_per_sm, seed) {}

    GridResult execute(GridOptions options, Progress& progress) {
        if (program.reads_placement) options.placer = &placer;
        return run_grid(machine, device, options, progress);
    }

    const Device& device;
    u32 blocks_per_sm;
    Program program;
    GlobalMemory memory;
    Machine machine;
    model::Placer placer;
};

void capture_buffers(GlobalMemory& memory, Capture& capture) {
    auto captured = capture.buffers.begin();
    for (GlobalBuffer& buffer : memory.buffers()) {
        if (buffer.allocation.internal) continue;
        CapturedBuffer& result = *captured++;
        if (!buffer.written()) continue;
        result.after = Array<std::byte>(buffer.take_contents());
        constexpr u32 worth_a_thread = 1 << 20;
        std::future<ValueRange> range =
            std::async(buffer.size < worth_a_thread ? std::launch::deferred : beside_if_possible,
                       [&] { return value_range({result.layout, result.after.all()}); });
        result.writers = Array<Writer>(buffer.writers()->finish());
        result.writes = count_writes(capture.launch, result.layout, result.writers.all());
        result.range_after = range.get();
    }
}

class Emulator final : public Engine {
public:
    Emulator(Device device, u32 seed) : device_(std::move(device)), seed_(seed) {}

    [[nodiscard]] const Device& device() const override { return device_; }

    [[nodiscard]] Capture run(const Job& job, Progress& progress) override {
        Run run(job, device_, seed_, Purpose::capture);
        Recorder recorder(job.launch, run.machine.timing, run.program.reads_placement);
        GridOptions options;
        options.on_block_end = [&](const Block& block) { recorder.record(block); };
        GridResult result = run.execute(options, progress);

        Capture capture = begin_capture(job, EngineKind::emulator, device_);
        capture.run_blocks_per_sm = run.blocks_per_sm;
        recorder.finish(run.placer, capture, progress);
        capture_buffers(run.memory, capture);
        capture.heap = run.machine.heap.left();
        capture.printf_text = std::move(result.printout.text);
        capture.printf_calls_dropped = result.printout.calls_dropped;
        capture.faults = describe_faults(std::move(result.faults), job);
        return capture;
    }

private:
    Device device_;
    u32 seed_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(Device device, std::uint32_t seed) {
    return std::make_unique<Emulator>(std::move(device), seed);
}

RawResult run_raw(const Job& job, const Device& device, std::uint32_t seed) {
    Run run(job, device, seed, Purpose::raw);
    Progress progress;
    GridResult result = run.execute({}, progress);
    RawResult raw{.printf_text = std::move(result.printout.text), .faults = std::move(result.faults)};
    for (GlobalBuffer& buffer : run.memory.buffers()) raw.contents.push_back(buffer.take_contents());
    return raw;
}

ObservedRun run_observed(const Job& job, const Device& device, const ObserveOptions& options,
                         const std::function<Observer&(std::uint32_t worker)>& observer_for, Progress& progress) {
    for (const BlockNumber block : options.blocks) require(block.value < job.launch.blocks());
    GridResult result =
        Run(job, device, options.seed, options.inside_threads ? Purpose::observe_insides : Purpose::observe)
            .execute({options, observer_for}, progress);
    return {result.blocks_done, std::move(result.faults), std::move(result.printout.text)};
}

}  // namespace gridlens::emulator
