#include "analysis/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/check.hpp"
#include "analysis/trial.hpp"
#include "core/text.hpp"
#include "data/data_file.hpp"
#include "engine/wording.hpp"

namespace gridlens::analysis {
namespace {

Buffer buffer_of(const Layout& layout, const Array<std::byte>& values) {
    Buffer buffer(layout);
    values.read(0, buffer.bytes.span());
    return buffer;
}

/// The right contents of a buffer, and how near to them is near enough.
class Reference {
public:
    Reference(const std::filesystem::path& file, const Layout& layout, std::optional<double> tolerance)
        : Reference(read_data_file(file, layout), tolerance) {
        if (!is_real(scalar_) && holds_reals(file))
            unrounded_ = read_data_file(file, {Scalar::f64, {}, layout.channels, layout.planar});
    }
    Reference(const Layout& layout, const Array<std::byte>& values, std::optional<double> tolerance)
        : Reference(buffer_of(layout, values), tolerance) {}
    Reference(Buffer values, std::optional<double> tolerance)
        : values_(std::move(values)), scalar_(values_.layout.scalar), tolerance_(tolerance.value_or(0)) {
        if (!is_real(scalar_) || tolerance == 0.0) return;
        rounding_ = size_of(scalar_) == 2 ? 1e-2 : size_of(scalar_) == 4 ? 1e-5 : 1e-9;
        if (!tolerance) tolerance_ = rounding_ / 10 * usual_size();
    }

    [[nodiscard]] Dim3 extent() const { return values_.layout.extent; }
    [[nodiscard]] Array<std::byte> copy() const { return Array<std::byte>(Bytes(values_.bytes.span())); }

    [[nodiscard]] bool agrees(const std::byte* got, std::uint64_t offset) const {
        const double a = load_scalar(scalar_, got), b = value_at(offset);
        if (a == b && std::equal(got, got + size_of(scalar_), values_.bytes.data() + offset)) return true;
        if (!std::isfinite(a) || !std::isfinite(b)) return std::isnan(a) && std::isnan(b);
        // Two large integers can differ and still be the same double.
        if (!is_real(scalar_) && a == b) return tolerance_ >= 1;
        return std::abs(a - b) <= tolerance_ + rounding_ * std::abs(b);
    }

    [[nodiscard]] std::string text_at(std::uint64_t offset) const {
        return unrounded_ ? fmt::format("{:.7g}", value_at(offset))
                          : scalar_text(scalar_, values_.bytes.data() + offset);
    }

private:
    [[nodiscard]] double value_at(std::uint64_t offset) const {
        return unrounded_ ? unrounded_->bytes.span<double>()[offset / size_of(scalar_)]
                          : load_scalar(scalar_, values_.bytes.data() + offset);
    }

    /// The median size of the values other than 0. A sum that cancels is off by the rounding of terms of that size.
    [[nodiscard]] double usual_size() const {
        std::vector<double> sizes;
        for (std::uint64_t offset = 0; offset < values_.layout.bytes(); offset += size_of(scalar_)) {
            if (const double value = value_at(offset); value != 0 && std::isfinite(value))
                sizes.push_back(std::abs(value));
        }
        if (sizes.empty()) return 1;
        const auto median = sizes.begin() + (std::ssize(sizes) - 1) / 2;
        std::ranges::nth_element(sizes, median);
        return *median;
    }

    Buffer values_;
    std::optional<Buffer> unrounded_;  ///< Of floats that are held against integers.
    Scalar scalar_;
    double tolerance_, rounding_ = 0;
};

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
    WriteFinder finder(job, finding);
    try {
        run_trial(job, capture.device, {{job.launch.grid.linear(finding.block)}}, finder, progress);
    } catch (const Error&) {
        return finding.line;  // Only the GPU can run this kernel.
    }
    return finder.line();
}

void hold_against(const Capture& capture, const CapturedBuffer& buffer, const Reference& wanted,
                  const std::string& name, const Job* job, Analysis& analysis, Progress& progress) {
    const Layout& layout = buffer.layout;
    const std::byte* got = buffer.after.all().data();
    Bytes differs(layout.elements());
    std::optional<std::uint64_t> first;  // A byte offset.
    for (std::uint64_t offset = 0; offset < layout.bytes(); offset += size_of(layout.scalar)) {
        if (wanted.agrees(got + offset, offset)) continue;
        differs.data()[layout.element_at(offset)] = std::byte{1};
        if (!first) first = offset;
    }
    const std::uint64_t differing = std::ranges::count(differs.span(), std::byte{1});
    analysis.comparisons[buffer.name] = {name, differing, Array<std::uint8_t>(std::move(differs)), wanted.copy()};
    if (!first) return;

    const std::uint64_t element = layout.element_at(*first);
    const Writer writer = buffer.writes.written > 0 ? buffer.writers.at(element) : Writer{};
    Finding finding = finding_at(FindingKind::wrong_result, job ? job->entry().line : 0, capture.launch,
                                 writer.written() ? writer.thread() : ThreadNumber{});
    finding.count = differing;
    finding.buffer = buffer.name;
    finding.element = element;
    if (job && writer.written()) finding.line = line_of_write(capture, *job, finding, progress);
    finding.message = fmt::format(
        "The value at {} is {}, but {} has {}; {} of {} {}. {}", element_words(buffer.name, layout, element),
        scalar_text(layout.scalar, got + *first), name, wanted.text_at(*first), with_commas(differing),
        counted(layout.elements(), "element"), differing == 1 ? "differs" : "differ",
        writer.written() ? fmt::format("{} wrote it: check which inputs it reads, and its arithmetic.",
                                       thread_words(capture.launch, writer.thread(), true))
                         : "No thread wrote it: check the grid, the guard and the index.");
    analysis.findings.push_back(std::move(finding));
}

}  // namespace

std::string difference_between(const CapturedBuffer& buffer, const CapturedBuffer& right,
                               std::optional<double> tolerance) {
    const Layout& layout = buffer.layout;
    if (layout.scalar != right.layout.scalar || layout.bytes() != right.layout.bytes())
        return fmt::format("{} is {}, not {}", buffer.name, to_string(layout), to_string(right.layout));
    const std::span<const std::byte> got = buffer.after.all();
    if (std::ranges::equal(got, right.after.all())) return {};
    const Reference wanted(right.layout, right.after, tolerance);
    std::uint64_t differing = 0, first = 0;
    for (std::uint64_t offset = 0; offset < layout.bytes(); offset += size_of(layout.scalar)) {
        if (!wanted.agrees(&got[offset], offset) && differing++ == 0) first = offset;
    }
    if (differing == 0) return {};
    return fmt::format("{} of {} differ; {} is {}, not {}", with_commas(differing), counted(layout.scalars(), "value"),
                       element_words(buffer.name, layout, layout.element_at(first)),
                       scalar_text(layout.scalar, &got[first]), wanted.text_at(first));
}

void compare_buffer(const Capture& capture, const CapturedBuffer& buffer, const std::filesystem::path& reference,
                    std::optional<double> tolerance, const Job* job, Analysis& analysis, Progress& progress) {
    const Layout& layout = buffer.layout;
    const Reference wanted(reference, layout, tolerance);
    const Dim3 extent = wanted.extent();
    if (extent.count() != layout.elements() ||
        (extent != layout.extent && extent.rank() > 1 && layout.extent.rank() > 1)) {
        throw Error(fmt::format("{} is {}, so it cannot be compared with {}, which is {}", reference.string(),
                                to_string(extent), buffer.name, to_string(layout.extent)),
                    "expect " + buffer.name);
    }
    hold_against(capture, buffer, wanted, reference.filename().string(), job, analysis, progress);
}

void compare_buffer(const Capture& capture, const CapturedBuffer& buffer, const Array<std::byte>& right,
                    std::optional<double> tolerance, const Job* job, Analysis& analysis, Progress& progress) {
    hold_against(capture, buffer, {buffer.layout, right, tolerance}, "the reference", job, analysis, progress);
}

}  // namespace gridlens::analysis
