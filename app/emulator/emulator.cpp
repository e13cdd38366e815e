#include "emulator/emulator.hpp"

#include "core/beside.hpp"
#include "emulator/decode/decode.hpp"
#include "emulator/machine/grid.hpp"
#include "emulator/recorder.hpp"

namespace gridlens::emulator {
namespace {

enum class Purpose { capture, cost, raw, observe, observe_insides };

Telling telling_for(Purpose purpose) {
    constexpr std::array tellings{Telling::costs, Telling::costs, Telling::nothing, Telling::events, Telling::insides};
    return tellings.at(static_cast<std::size_t>(purpose));
}

/// A launch, decoded and ready to run once.
struct Run {
    Run(const Job& job, const Device& modelled, u32 seed, Purpose purpose, model::Placer::OnEnd on_end = {})
        : device(modelled),
          blocks_per_sm(resident_blocks(job, device)),
          program(decode(job, device, telling_for(purpose))),
          memory(job, purpose == Purpose::capture ? std::optional(program.smallest_store) : std::nullopt),
          machine{job, program, memory, model::Timing(device, job.launch, blocks_per_sm), Heap(job.heap)},
          placer(device, blocks_per_sm, seed, std::move(on_end)) {}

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

/// A run whose blocks are counted, placed and timed.
struct RecordedRun {
    RecordedRun(const Job& job, const Device& device, u32 seed, Purpose purpose)
        : recorder(job.launch), run(job, device, seed, purpose, std::bind_front(&Recorder::end, &recorder)) {}

    /// Gives the capture its records and its cost.
    GridResult execute(GridOptions options, Capture& capture, Progress& progress) {
        std::vector<Meter> meters;
        options.meters = &meters;
        options.on_block_end = [&](const Block& block) { recorder.record(block); };
        GridResult result = run.execute(options, progress);

        const Job& job = run.machine.job;
        const model::Timing& timing = run.machine.timing;
        const model::LaunchWork work = Meter::sum_of(meters);
        recorder.place_rest(run.placer, timing, model::surroundings_of(timing, work, recorder.times()), progress);
        recorder.finish(capture);
        capture.run_blocks_per_sm = run.blocks_per_sm;
        if (result.blocks_done == job.launch.blocks()) {
            capture.cost = model::explain(timing, work, recorder.times(), capture.counts.duration_ns);
            for (CostlyLine& line : capture.cost->lines) line.header = job.module->header_at(line.line);
        }
        return result;
    }

    Recorder recorder;
    Run run;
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
        RecordedRun recorded(job, device_, seed_, Purpose::capture);
        Capture capture = begin_capture(job, EngineKind::emulator, device_);
        GridResult result = recorded.execute({}, capture, progress);
        Run& run = recorded.run;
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

std::optional<Cost> cost_within_limit(const Job& job, const Device& device, Progress& progress) {
    Capture capture{.device = device};
    GridOptions options;
    options.budget = std::chrono::duration<double>(job.time_limit_s);
    RecordedRun(job, device, 0, Purpose::cost).execute(options, capture, progress);
    return capture.cost;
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
