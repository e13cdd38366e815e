#include "analysis/causes/fault_causes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/causes/overflow.hpp"
#include "analysis/code_traits.hpp"
#include "analysis/races/race_words.hpp"
#include "analysis/trial.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ptx/names.hpp"
#include "ptx/parse.hpp"

namespace gridlens::analysis {
namespace {

void enlarge(Allocation& allocation, std::uint64_t bytes) {
    Bytes larger(std::min(bytes, limits::buffer_bytes));
    std::ranges::copy(allocation.contents.all(), larger.data());
    allocation.layout = {Scalar::u8, {static_cast<std::uint32_t>(larger.size())}};
    allocation.contents = Array<std::byte>(std::move(larger));
}

/// Each function gives the advice, or nothing if that is not the cause.
class Diagnosis {
public:
    Diagnosis(const Capture& capture, const Job& job, const Finding& fault, Progress& progress)
        : capture_(capture), job_(job), fault_(fault), progress_(progress) {}

    [[nodiscard]] std::string advice() const {
        if (fault_.kind == FindingKind::timeout) return endless_wait();
        if (fault_.kind != FindingKind::out_of_bounds || !fault_.element) return "";
        if (*fault_.element < 0) return overflow();
        return capture_.find_buffer(fault_.buffer) ? buffer_in_elements() : shared_in_elements();
    }

private:
    [[nodiscard]] BlockNumber own_block() const { return {job_.launch.grid.linear(fault_.block)}; }

    [[nodiscard]] std::string endless_wait() const {
        const ptx::Module module = job_.kernel.ptx_as_written ? ptx::parse(*job_.kernel.ptx_as_written) : *job_.module;
        const ptx::Function* entry = ptx::find_twin(module.functions, job_.kernel.entry);
        if (entry && plain_spins(module, *entry).contains(fault_.line)) return std::string(volatile_advice);

        const std::uint32_t room = capture_.device.sms * capture_.run_blocks_per_sm;
        if (job_.launch.blocks() <= room || !signals_of(job_).waits) return "";
        return fmt::format(
            "Only {} of the {} fit on this GPU at once, and the rest start as those end. So a wait for the whole grid "
            "never ends: end the kernel there, and do the rest in a second launch. If it is only slow, raise the time "
            "limit.",
            with_commas(room), counted(job_.launch.blocks(), "block"));
    }

    [[nodiscard]] std::string overflow() const {
        const auto line = overflow_before(job_, capture_.device, fault_, progress_);
        if (!line) return "";
        return fmt::format(
            "Its index overflows a 32-bit int on {}, and wraps to a negative number. Compute it in 64 bits, by casting "
            "a factor to long long or size_t before multiplying.",
            line_words(job_, *line));
    }

    /// Whether the size would do if it were `factor` times as large, but not with a quarter less.
    template <typename Resize>
    [[nodiscard]] bool needs_factor(std::uint32_t factor, const Resize& resize) const {
        const auto faults_with = [&](std::uint32_t quarters) {
            Job trial = job_;
            resize(trial, factor * quarters);
            emulator::Observer none;
            const auto run =
                run_trial(trial, capture_.device, {own_block(), {job_.launch.blocks() - 1}}, none, progress_);
            return std::ranges::count(describe_faults(run.faults, trial), fault_.buffer, &Finding::buffer) > 0;
        };
        return !faults_with(4) && faults_with(3);
    }

    [[nodiscard]] std::string buffer_in_elements() const {
        const Layout layout = capture_.buffer(fault_.buffer).layout;
        if (!job_.of_program || fault_.count < layout.elements() / 4 || layout.bytes() > limits::buffer_bytes / 16)
            return "";
        const auto resize = [&](Job& trial, std::uint32_t quarters) {
            for (Allocation& each : trial.allocations) {
                if (each.symbol.empty())
                    enlarge(each, each.layout.bytes() * (each.name == fault_.buffer ? quarters : 64) / 4);
            }
        };
        // A size that is no multiple of the element's has left the buffer as bytes.
        const auto element = static_cast<std::uint32_t>(layout.offset_of(1));
        for (const std::uint32_t size : element > 1 ? std::vector{element} : std::vector{4U, 8U}) {
            if (!needs_factor(size, resize)) continue;
            return fmt::format(
                "The allocation has {0} bytes, where the kernel needs about {0} elements of {1} bytes. Sizes are in "
                "bytes: multiply by sizeof in cudaMalloc, and in the copies.",
                with_commas(layout.bytes()), size);
        }
        return "";
    }

    [[nodiscard]] std::string shared_in_elements() const {
        const std::uint32_t given = job_.launch.shared_bytes;
        const auto resize = [&](Job& trial, std::uint32_t quarters) {
            trial.launch.shared_bytes = given * quarters / 4;
        };
        for (const std::uint32_t size : {4U, 8U}) {
            if (given == 0 || given * size > capture_.device.shared_bytes_per_block || !needs_factor(size, resize))
                continue;
            return fmt::format(
                "The launch gives {} bytes of dynamic shared memory, where the kernel needs about {} times that. The "
                "size is in bytes: multiply the number of elements by sizeof.",
                with_commas(given), size);
        }
        return "";
    }

    const Capture& capture_;
    const Job& job_;
    const Finding& fault_;
    Progress& progress_;
};

}  // namespace

void name_causes(Capture& capture, const Job& job, Progress& progress) try {
    for (Finding& fault : capture.faults) {
        if (const std::string advice = Diagnosis(capture, job, fault, progress).advice(); !advice.empty())
            give_advice(fault, advice);
    }
} catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // Only the GPU can run this kernel, and the general advice stands.
}

}  // namespace gridlens::analysis
