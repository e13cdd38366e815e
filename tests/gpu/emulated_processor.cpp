#include "emulated_processor.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "emulator/emulator.hpp"
#include "engine/toolchain.hpp"
#include "gpu/probes/cells.hpp"
#include "gpu/register_limit.hpp"
#include "ptx/parse.hpp"
#include "ptx/versions.hpp"

namespace gridlens::test {
namespace {

using namespace gpu;

struct HostMemory final : Memory {
    HostMemory(std::size_t size, std::uint32_t in_slot) : bytes(size), slot(in_slot) {}

    [[nodiscard]] std::size_t size() const override { return bytes.size(); }
    void read(std::size_t offset, std::span<std::byte> into) const override {
        std::ranges::copy(host().subspan(offset, into.size()), into.begin());
    }
    [[nodiscard]] std::span<const std::byte> host() const override { return std::as_const(bytes).span(); }
    [[nodiscard]] std::uint64_t address() const override { return address_space::base_of(slot); }

    Bytes bytes;
    std::uint32_t slot;
};

using Memories = std::vector<std::weak_ptr<HostMemory>>;

Allocation allocation_of(std::uint64_t address, Array<std::byte> contents) {
    const Layout layout{Scalar::u8, {static_cast<std::uint32_t>(contents.size())}};
    return {.name = "memory", .address = address, .layout = layout, .contents = std::move(contents)};
}

template <typename T>
std::span<const T> items_of(const Memory& memory) {
    return {reinterpret_cast<const T*>(memory.host().data()), memory.size() / sizeof(T)};
}

class EmulatedProgram final : public Program {
public:
    EmulatedProgram(const std::string& ptx, const Device& device, const Memories& memories)
        : module_(std::make_shared<const ptx::Module>(ptx::parse(ptx))), device_(device), memories_(memories) {}

    double run(const Job& job, const Control& control, Progress& progress) override {
        Job probed{module_, job.kernel, job.launch, job.parameters};
        std::vector<std::shared_ptr<HostMemory>> live;
        for (const auto& known : memories_) {
            const auto memory = known.lock();
            if (!memory) continue;
            // The emulator's clock starts at zero, and runs thousands of times slower than a GPU's.
            const auto deadline_ns = static_cast<std::uint64_t>(job.time_limit_s * 1e6);
            if (memory->address() == control.status) store_as(memory->bytes.data(), Status{deadline_ns});
            probed.allocations.push_back(allocation_of(memory->address(), Array<std::byte>(memory)));
            live.push_back(memory);
        }
        Allocation& table = probed.allocations.emplace_back(
            allocation_of(address_space::base_of(address_space::slots - 1),
                          Array<std::byte>(Bytes(std::as_bytes(std::span(&control, 1))))));
        table.symbol = Control::symbol;
        table.constant = true;

        emulator::RawResult result = emulator::run_raw(probed, device_);
        for (const Finding& fault : describe_faults(result.faults, probed)) {
            ADD_FAILURE() << "line " << fault.line << " of the probed PTX would end a GPU's context: " << fault.message;
        }
        for (std::size_t i = 0; i < live.size(); ++i) live[i]->bytes = std::move(result.contents[i]);
        progress.throw_if_cancelled();
        return 0;
    }

    [[nodiscard]] std::uint32_t blocks_per_sm(const Launch& /*launch*/) const override { return device_.blocks_per_sm; }

private:
    std::shared_ptr<const ptx::Module> module_;
    const Device& device_;
    const Memories& memories_;
};

class EmulatedProcessor final : public Processor {
public:
    explicit EmulatedProcessor(Device device) : device_(std::move(device)) {}

    [[nodiscard]] const Device& device() const override { return device_; }

    [[nodiscard]] std::unique_ptr<Program> load(const std::string& ptx, const Job& job, bool /*deep_stack*/) override {
        const auto resources = toolchain::resources_of(ptx, job.kernel.entry, ptx::architecture_for(device_),
                                                       register_limit(device_, job.kernel.resources));
        check_resources(job.launch, resources.value(), device_);
        return std::make_unique<EmulatedProgram>(ptx, device_, memories_);
    }

    [[nodiscard]] SharedMemory uninitialized(std::size_t size) override {
        const auto memory = allocate(size);
        std::fill_n(memory->bytes.data(), std::min<std::size_t>(size, 1U << 20), std::byte{0xa5});
        return memory;
    }
    [[nodiscard]] SharedMemory zeros(std::size_t size) override { return allocate(size); }
    [[nodiscard]] SharedMemory input(const Array<std::byte>& contents) override { return copy(contents); }
    [[nodiscard]] SharedMemory copy(const Array<std::byte>& contents) override {
        const auto memory = allocate(contents.size());
        contents.read(0, memory->bytes.span());
        return memory;
    }

    [[nodiscard]] std::shared_ptr<const std::uint64_t> texture(const Texture& /*texture*/,
                                                               const SharedMemory& /*contents*/) override {
        throw Error("Only a real GPU has the textures that probed code reads.");
    }

    [[nodiscard]] LaunchSummary summarize(const Launch& launch, const Memory& notes, const Memory* /*places*/,
                                          const Memory& warps, const Memory& threads) override {
        auto* records = const_cast<ThreadRecord*>(items_of<ThreadRecord>(threads).data());
        for (std::uint32_t i = 0; i < launch.threads(); ++i)
            records[i] = items_of<ThreadNote>(notes)[i].record(launch.block_idx({i}),
                                                               ThreadRecord::packed(launch.thread_idx({i})));
        return summarize_launch(launch, device_.sms, items_of<ThreadRecord>(threads), items_of<WarpRecord>(warps));
    }
    [[nodiscard]] SharedMemory cells_by_rows(const Memory& cells, std::uint32_t columns, std::uint32_t count) override {
        const auto by_rows = allocate(count * sizeof(Cell));
        for (std::uint32_t i = 0; i < count; ++i)
            by_rows->bytes.span<Cell>()[i] =
                items_of<Cell>(cells)[i % columns * ceil_div(count, columns) + i / columns];
        return by_rows;
    }
    void find_writers(const Launch& launch, const SharedMemory& cells, std::uint32_t cell_shift,
                      CapturedBuffer& buffer) override {
        Bytes writers(buffer.layout.elements() * sizeof(Writer));
        for (std::uint64_t i = 0; i < buffer.layout.elements(); ++i) {
            writers.span<Writer>()[i] = writer_of(buffer.layout, items_of<Cell>(*cells).data(), cell_shift, i);
        }
        buffer.writes = count_writes(launch, buffer.layout, writers.span<Writer>());
        buffer.writers = Array<Writer>(std::move(writers));
    }
    [[nodiscard]] ValueRange range_of(const Layout& layout, const Memory& contents) override {
        return value_range({layout, contents.host()});
    }

private:
    /// In slots that no job here uses, so that an address which the probes fail to translate is a fault.
    std::shared_ptr<HostMemory> allocate(std::size_t size) {
        auto memory = std::make_shared<HostMemory>(size, 500 + memories_.size());
        memories_.push_back(memory);
        return memory;
    }

    Device device_;
    Memories memories_;
};

}  // namespace

std::unique_ptr<gpu::Processor> make_emulated_processor(const Device& device) {
    return std::make_unique<EmulatedProcessor>(device);
}

}  // namespace gridlens::test
