#include "analysis/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/check.hpp"
#include "core/text.hpp"
#include "data/data_file.hpp"
#include "engine/wording.hpp"

namespace gridlens::analysis {
namespace {

bool agree(Scalar scalar, const std::byte* got, const std::byte* wanted, std::optional<double> tolerance) {
    if (std::equal(got, got + size_of(scalar), wanted)) return true;
    if (!is_real(scalar) && tolerance.value_or(0) < 1) return false;
    const double a = load_scalar(scalar, got), b = load_scalar(scalar, wanted);
    if (!std::isfinite(a) || !std::isfinite(b)) return std::isnan(a) && std::isnan(b);
    const double rounding = !is_real(scalar) || tolerance == 0.0 ? 0
                            : size_of(scalar) == 2               ? 1e-2
                            : size_of(scalar) == 4               ? 1e-5
                                                                 : 1e-9;
    return std::abs(a - b) <= tolerance.value_or(rounding / 10) + rounding * std::abs(b);
}

/// Finds the line of the last write to one element.
class WriteFinder : public emulator::Observer {
public:
    WriteFinder(const Job& job, const Finding& finding) : job_(job), finding_(finding), line_(finding.line) {}

    void access(const MemoryAccess& access) override {
        if (access.kind == Fault::Access::load || access.space != ptx::Space::global) return;
        const Allocation& allocation = job_.allocations[access.allocation];
        if (allocation.name != finding_.buffer) return;
        const auto element = static_cast<std::uint64_t>(*finding_.element);
        for_each_lane(access.step.active, [&](std::uint32_t lane) {
            const std::uint32_t offset = access.offsets[lane];
            if (allocation.layout.element_at(offset) <= element &&
                element <= allocation.layout.element_at(offset + access.size - 1)) {
                line_ = access.step.line;
            }
        });
    }

    [[nodiscard]] int line() const { return line_; }

private:
    const Job& job_;
    const Finding& finding_;
    int line_;
};

int line_of_write(const Capture& capture, const Job& job, const Finding& finding, Progress& progress) {
    Job brief = job;
    brief.time_limit_s = std::min(job.time_limit_s, 1.0);
    WriteFinder finder(brief, finding);
    try {
        emulator::run_observed(
            brief, capture.device, {.workers = 1, .blocks = {{job.launch.grid.linear(finding.block)}}},
            [&](std::uint32_t) -> emulator::Observer& { return finder; }, progress);
    } catch (const Error&) {
        return finding.line;  // Only the GPU can run this kernel.
    }
    return finder.line();
}

}  // namespace

void compare_buffer(const Capture& capture, const CapturedBuffer& buffer, const std::filesystem::path& reference,
                    std::optional<double> tolerance, const Job* job, Analysis& analysis, Progress& progress) {
    const Layout& layout = buffer.layout;
    const Buffer wanted = read_data_file(reference, layout);
    const Dim3 extent = wanted.layout.extent;
    if (extent.count() != layout.elements() ||
        (extent != layout.extent && extent.rank() > 1 && layout.extent.rank() > 1)) {
        throw Error(fmt::format("{} is {}, so it cannot be compared with {}, which is {}", reference.string(),
                                to_string(extent), buffer.name, to_string(layout.extent)),
                    "expect " + buffer.name);
    }
    const std::byte* got = buffer.after.all().data();
    Bytes differs(layout.elements());
    std::optional<std::uint64_t> first;  // A byte offset.
    for (std::uint64_t offset = 0; offset < layout.bytes(); offset += size_of(layout.scalar)) {
        if (agree(layout.scalar, got + offset, wanted.bytes.data() + offset, tolerance)) continue;
        differs.data()[layout.element_at(offset)] = std::byte{1};
        if (!first) first = offset;
    }
    const std::uint64_t differing = std::ranges::count(differs.span(), std::byte{1});
    analysis.comparisons[buffer.name] = {reference.filename().string(), differing,
                                         Array<std::uint8_t>(std::move(differs))};
    if (!first) return;

    const std::uint64_t element = layout.element_at(*first);
    const Writer writer = buffer.writes.written > 0 ? buffer.writers.at(element) : Writer{};
    Finding finding = finding_at(FindingKind::wrong_result, job ? job->entry().line : 0, capture.launch,
                                 writer.written() ? writer.thread() : ThreadNumber{});
    finding.count = differing;
    finding.buffer = buffer.name;
    finding.element = element;
    if (job && writer.written()) finding.line = line_of_write(capture, *job, finding, progress);
    finding.message =
        fmt::format("The value at {} is {}, but {} has {}; {} of {} differ. {}",
                    element_words(buffer.name, layout, element), scalar_text(layout.scalar, got + *first),
                    reference.filename().string(), scalar_text(layout.scalar, wanted.bytes.data() + *first),
                    with_commas(differing), counted(layout.elements(), "element"),
                    writer.written() ? fmt::format("{} wrote it: check which inputs it reads, and its arithmetic.",
                                                   thread_words(capture.launch, writer.thread(), true))
                                     : "No thread wrote it: check the grid, the guard and the index.");
    analysis.findings.push_back(std::move(finding));
}

}  // namespace gridlens::analysis
