#include "gpu/cuda/cuda_processor.hpp"

#include <algorithm>
#include <cstddef>

#include "gpu/cuda/context.hpp"
#include "gpu/cuda/device_code.hpp"
#include "gpu/cuda/device_memory.hpp"
#include "gpu/cuda/library.hpp"
#include "gpu/probes/cells.hpp"
#include "gpu/recall.hpp"
#include "gpu/register_limit.hpp"

namespace gridlens::gpu {
namespace {

constexpr std::size_t recursion_stack_bytes = 8U << 10;

class CudaProgram final : public Program {
public:
    CudaProgram(const std::string& ptx, const Job& job, int most_registers, const std::weak_ptr<double>& time_ns)
        : library_(ptx, job.kernel.entry, most_registers),
          control_(library_.variable(Control::symbol)),
          time_ns_(time_ns) {
        require(control_ != 0);
    }

    double run(const Job& job, const Control& control, Progress& progress) override {
        Context& context = Context::get();
        const std::size_t used = offsetof(Control, slots) + (control.slot_count + 1) * sizeof(Slot);
        check(cuda().copy_to_device(control_, &control, used, context.stream()));
        start_clock(reinterpret_cast<Status*>(control.status), job.time_limit_s);

        // A copy needs no SM, so it gets through however full the kernel keeps them.
        const auto stop = [&] {
            static constexpr std::uint64_t now = 0;
            check(cuda().copy_to_device(control.status + offsetof(Status, deadline_ns), &now, sizeof now,
                                        CU_STREAM_PER_THREAD));
            check(cuda().synchronize(CU_STREAM_PER_THREAD));
        };
        const auto launch = [&] {
            for (std::uint32_t i = 0; i < job.times; ++i) library_.launch(job, job.parameters);
        };
        const std::shared_ptr<double> wanted = time_ns_.lock();
        if (!wanted) return context.timed(launch, job.time_limit_s, progress, stop);
        return *wanted = time_alone(launch, job.time_limit_s, progress, stop);
    }

    [[nodiscard]] std::uint32_t blocks_per_sm(const Launch& launch) const override {
        return library_.blocks_per_sm(launch);
    }

private:
    Library library_;
    CUdeviceptr control_;
    const std::weak_ptr<double>& time_ns_;
};

}  // namespace

const Device& CudaProcessor::device() const { return Context::get().device(); }

std::unique_ptr<Program> CudaProcessor::load(const std::string& ptx, const Job& job, bool deep_stack) {
    // Frames with probes are larger.
    if (deep_stack)
        check(
            cuda().set_limit(CU_LIMIT_STACK_SIZE, std::max<std::size_t>(recursion_stack_bytes, 3UL * job.stack_bytes)));
    // Once a kernel has used the heap this fails, and then the size is the same.
    if (job.heap.capacity != DeviceHeap::default_capacity)
        (void)cuda().set_limit(CU_LIMIT_MALLOC_HEAP_SIZE, job.heap.capacity);
    // A cooperative grid may fill the chip, so it must fit with its probes too.
    const auto limit = job.launch.cooperative ? registers_at_same_occupancy : register_limit;
    return std::make_unique<CudaProgram>(ptx, job, limit(device(), job.kernel.resources), time_ns_);
}

std::shared_ptr<const std::uint64_t> CudaProcessor::texture(const Texture& texture, const SharedMemory& contents) {
    constexpr std::size_t textures_kept = 16;
    const auto matches = [&](const std::shared_ptr<const DeviceTexture>& known) {
        return known->is_of(texture, contents);
    };
    const auto& made = recall(textures_, textures_kept, matches,
                              [&] { textures_.push_front(std::make_shared<DeviceTexture>(texture, contents)); });
    return {made, &made->handle()};
}

SharedMemory CudaProcessor::uninitialized(std::size_t size) { return std::make_shared<DeviceMemory>(size); }

SharedMemory CudaProcessor::zeros(std::size_t size) {
    SharedMemory memory = uninitialized(size);
    check(cuda().fill(memory->address(), 0, size, Context::get().stream()));
    return memory;
}

SharedMemory CudaProcessor::input(const Array<std::byte>& contents) {
    if (auto resident = std::dynamic_pointer_cast<const DeviceMemory>(contents.storage())) return resident;
    const auto known = std::ranges::find(inputs_, contents.storage(), &Input::source);
    if (known != inputs_.end()) return known->memory;
    SharedMemory memory = uninitialized(contents.size());
    check(cuda().copy_to_device(memory->address(), contents.all().data(), contents.size(), Context::get().stream()));
    inputs_.push_back({contents.storage(), memory});
    return memory;
}

SharedMemory CudaProcessor::copy(const Array<std::byte>& contents) {
    const SharedMemory source = input(contents);
    SharedMemory memory = uninitialized(contents.size());
    check(cuda().copy_on_device(memory->address(), source->address(), contents.size(), Context::get().stream()));
    return memory;
}

std::optional<LightRun> CudaProcessor::run_lightly(const Job& job, const Plan& plan, Progress& progress) {
    try {
        return bare.run_lightly(job, plan, progress);
    } catch (const ContextLost&) {
        throw;
    } catch (const Error&) {
        return std::nullopt;  // There is no room for the copies or the two parameters; the first run's times stand.
    }
}

LaunchSummary CudaProcessor::summarize(const Launch& launch, const Memory& notes, const Memory* places,
                                       const Memory& warps, const Memory& threads) {
    return summarize_on_device(launch, notes, places, warps, threads);
}

SharedMemory CudaProcessor::cells_by_rows(const Memory& cells, std::uint32_t columns, std::uint32_t count) {
    SharedMemory by_rows = uninitialized(std::size_t{count} * sizeof(Cell));
    transpose_cells(cells, columns, *by_rows);
    return by_rows;
}

void CudaProcessor::find_writers(const Launch& launch, const SharedMemory& cells, std::uint32_t cell_shift,
                                 CapturedBuffer& buffer) {
    const std::size_t size = buffer.layout.elements() * sizeof(Writer);
    const SharedMemory writers = cells->size() == size ? cells : uninitialized(size);
    buffer.writes = fold_cells(launch, buffer.layout, *cells, cell_shift, *writers);
    buffer.writers = Array<Writer>(writers);
}

ValueRange CudaProcessor::range_of(const Layout& layout, const Memory& contents) {
    return range_on_device(layout, contents);
}

void CudaProcessor::keep_inputs_of(const Job& job) {
    std::erase_if(inputs_, [&](const Input& input) {
        return std::ranges::none_of(job.allocations, [&](const Allocation& allocation) {
            return allocation.contents.storage() == input.source;
        });
    });
}

std::shared_ptr<const double> CudaProcessor::time_launches() {
    const auto time_ns = std::make_shared<double>();
    time_ns_ = time_ns;
    return time_ns;
}

void CudaProcessor::give_back_memory() {
    inputs_.clear();
    textures_.clear();
    Context::get().trim_pool();
}

}  // namespace gridlens::gpu
