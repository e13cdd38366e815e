#include "query/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "capture/verdict.hpp"
#include "core/text.hpp"
#include "query/clusters.hpp"
#include "query/overlap.hpp"
#include "query/products.hpp"
#include "query/schedule.hpp"
#include "query/speed.hpp"

namespace gridlens {
namespace {

/// One run of what is shown, and the parts of it that a figure may need. Each throws where there is none.
struct Subject {
    const FigureScene& shown;
    const SavedCapture& run;
    const Capture& capture;
    const Launch& launch;
    const Selection selection;
    std::string_view buffer_name;

    [[nodiscard]] const CapturedBuffer& buffer() const {
        const CapturedBuffer* found = capture.buffer_or_main(buffer_name);
        if (!found) throw Error("this kernel has no buffer");
        return *found;
    }
    [[nodiscard]] const ProgramRecord& program() const {
        if (!shown.program) throw Error("this is not a recorded program");
        return *shown.program;
    }
    [[nodiscard]] const Capture& beside() const {
        if (!shown.beside) throw Error("nothing is beside this launch; add '> compare'");
        return *shown.beside->capture;
    }

    template <typename T>
    [[nodiscard]] T selected(std::optional<T> Selection::* part, std::string_view name) const {
        if (!(selection.*part)) throw Error(fmt::format("no {} is selected", name));
        return *(selection.*part);
    }
    [[nodiscard]] std::uint32_t element() const { return selected(&Selection::element, "element").value; }
    [[nodiscard]] Index3 position() const {
        const std::uint32_t number = element();
        return capture.buffer(selection.buffer).layout.extent.position(number);
    }
    [[nodiscard]] ThreadRecord thread() const {
        return capture.threads.at(selected(&Selection::thread, "thread").value);
    }

    /// Of the line that is pointed at, or else of the whole kernel.
    [[nodiscard]] MemoryCounts memory() const {
        if (run.analysis->blocks_checked)
            throw Error("the counts cover only some of this launch's blocks; make it smaller");
        if (shown.line > 0) return line().memory;
        if (!run.analysis->memory) throw Error("this launch has no memory counts");
        return *run.analysis->memory;
    }
    [[nodiscard]] LineCounts line() const {
        if (!run.analysis->lines.contains(shown.line)) throw Error("it needs a '> line' that the kernel runs");
        return run.analysis->lines.at(shown.line);
    }
    [[nodiscard]] Finding finding() const {
        const std::vector<Finding> findings = all_findings(capture, *run.analysis);
        if (findings.empty()) throw Error("this launch has no finding");
        return findings.front();
    }
    [[nodiscard]] std::uint32_t blocks_per_sm() const { return capture.occupancy.blocks_per_sm; }
    [[nodiscard]] IssueModel model() const { return {capture, shown.pattern}; }
};

/// Whole numbers with commas, and others to one decimal.
std::string rounded(double value) {
    if (value >= 0 && value < 1e15 && value == std::floor(value)) return with_commas(static_cast<std::uint64_t>(value));
    return fmt::format("{:.1f}", value);
}
std::string ratio(std::uint64_t total, std::uint64_t count) {
    return rounded(count == 0 ? 0 : static_cast<double>(total) / static_cast<double>(count));
}
std::string each(const AccessCounts& counts) { return ratio(counts.cost, counts.accesses); }
std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string sum_of(const CapturedBuffer& buffer) {
    const std::span<const std::byte> bytes = buffer.after.all();
    double sum = 0;
    for (std::size_t at = 0; at < bytes.size(); at += size_of(buffer.layout.scalar))
        sum += load_scalar(buffer.layout.scalar, &bytes[at]);
    return rounded(sum);
}

std::string limits_of(const Occupancy& occupancy) {
    std::vector<std::string> names;
    for (const Limiter limiter : occupancy.limited_by()) names.push_back(lower_case(resource_name(limiter)));
    return fmt::to_string(fmt::join(names, " and "));
}

std::string copies_of(const ProgramRecord& program) {
    std::uint64_t copies = 0;
    for (const ProgramEvent& event : program.events) {
        if (event.kind == ProgramEvent::Kind::to_device || event.kind == ProgramEvent::Kind::to_host)
            copies += event.repeats;
    }
    return with_commas(copies);
}

std::string_view printed(const Subject& s) { return s.shown.program ? s.shown.program->output : s.capture.printf_text; }

struct Figure {
    std::string (*value)(const Subject&);
    bool needs_checks = false;
};

using S = const Subject&;
using Table = std::map<std::string_view, Figure>;

Table launch_figures() {
    return {
        {"kernel", {[](S s) { return s.capture.kernel.name; }}},
        {"grid", {[](S s) { return to_string(s.launch.grid); }}},
        {"block", {[](S s) { return to_string(s.launch.block); }}},
        {"blocks", {[](S s) { return with_commas(s.launch.blocks()); }}},
        {"warps", {[](S s) { return with_commas(s.launch.warps()); }}},
        {"threads", {[](S s) { return with_commas(s.launch.threads()); }}},
        {"threads-per-block", {[](S s) { return with_commas(s.launch.threads_per_block()); }}},
        {"warps-per-block", {[](S s) { return with_commas(s.launch.warps_per_block()); }}},
        {"missing-lanes",
         {[](S s) { return with_commas(s.launch.warps_per_block() * warp_size - s.launch.threads_per_block()); }}},
        {"cluster", {[](S s) { return to_string(s.launch.cluster); }}},
        {"clusters", {[](S s) { return with_commas(s.launch.clusters().count()); }}},
        {"cluster-sms",
         {[](S s) { return with_commas(sms_of_cluster(s.capture, cluster_in_view(s.capture, s.selection)).size()); }}},
        {"child-grids", {[](S s) { return with_commas(s.capture.child_grids()); }}},
        {"elements-per-lane", {[](S s) {
             const auto products = tensor_products(s.capture.kernel);
             if (products.empty()) throw Error("this kernel makes no product on the tensor cores");
             return with_commas(products.front().first.fragments.front().per_lane());
         }}},
        {"working", {[](S s) { return with_commas(s.capture.counts.working_threads); }}},
        {"idle", {[](S s) { return with_commas(s.capture.idle_threads()); }}},
        {"full-warps", {[](S s) { return with_commas(s.capture.counts.full_warps); }}},
        {"partial-warps", {[](S s) { return with_commas(s.capture.counts.partial_warps); }}},
        {"idle-warps", {[](S s) { return with_commas(s.capture.counts.idle_warps); }}},
        {"printed-lines", {[](S s) { return with_commas(std::ranges::count(printed(s), '\n')); }}},
        {"first-word", {[](S s) { return std::string(split(trim(printed(s)), " :,\n").front()); }}},
        {"launches", {[](S s) { return with_commas(s.program().launches); }}},
        {"program-time", {[](S s) { return duration_text(static_cast<double>(overlap_of(s.program()).end_ns)); }}},
        {"most-at-once", {[](S s) { return with_commas(overlap_of(s.program()).most_at_once); }}},
        {"kernels-at-once", {[](S s) { return with_commas(overlap_of(s.program()).most_kernels_at_once); }}},
        {"copies", {[](S s) { return copies_of(s.program()); }}},
    };
}

Table chip_figures() {
    return {
        {"device", {[](S s) { return s.capture.device.name; }}},
        {"placement", {[](S s) { return std::string(placement_of(s.capture.engine)); }}},
        {"time", {[](S s) { return duration_text(s.capture.counts.duration_ns); }}},
        {"sms", {[](S s) { return with_commas(s.capture.device.sms); }}},
        {"sms-used", {[](S s) { return with_commas(s.capture.counts.sms_used()); }}},
        {"schedulers", {[](S s) { return with_commas(s.capture.device.schedulers); }}},
        {"block-slots", {[](S s) { return with_commas(s.capture.device.blocks_per_sm); }}},
        {"warp-slots", {[](S s) { return with_commas(s.capture.device.warps_per_sm); }}},
        {"sm-registers", {[](S s) { return with_commas(s.capture.device.registers_per_sm); }}},
        {"sm-shared-kb", {[](S s) { return ratio(s.capture.device.shared_bytes_per_sm, 1024); }}},
        {"largest-block", {[](S s) { return with_commas(s.capture.device.threads_per_block); }}},
        {"chip-threads", {[](S s) {
             return with_commas(std::uint64_t{s.capture.device.sms} * s.capture.device.warps_per_sm * warp_size);
         }}},
        {"registers", {[](S s) { return with_commas(s.capture.kernel.resources.registers); }}},
        {"shared-kb", {[](S s) { return ratio(s.capture.occupancy.shared_bytes_per_block, 1024); }}},
        {"blocks-per-sm", {[](S s) { return with_commas(s.blocks_per_sm()); }}},
        {"threads-per-sm", {[](S s) { return with_commas(s.blocks_per_sm() * s.launch.threads_per_block()); }}},
        {"occupancy", {[](S s) {
             return percent(occupied_share(s.capture.device, s.capture.occupancy, s.launch.threads_per_block()));
         }}},
        {"limit", {[](S s) { return limits_of(s.capture.occupancy); }}},
        {"wave", {[](S s) { return with_commas(wave_size(s.capture)); }}},
        {"waves", {[](S s) { return with_commas(ceil_div(s.launch.blocks(), wave_size(s.capture))); }}},
        {"tail", {[](S s) { return with_commas(s.launch.blocks() % wave_size(s.capture)); }}},
        {"moved", {[](S s) {
             if (s.beside().launch.grid != s.launch.grid) throw Error("the launch beside this one has another grid");
             return with_commas(blocks_moved(s.beside(), *s.shown.run.capture));
         }}},
        {"resident-warps", {[](S s) { return with_commas(s.model().warps()); }}},
        {"warps-per-scheduler", {[](S s) { return ratio(s.model().warps(), s.model().schedulers()); }}},
        {"work", {[](S s) { return with_commas(s.shown.pattern.work); }}},
        {"latency", {[](S s) { return with_commas(s.shown.pattern.latency); }}},
        {"busy", {[](S s) { return percent(s.model().busy()); }}},
        {"warps-needed", {[](S s) { return with_commas(warps_to_hide(s.shown.pattern)); }}},
    };
}

Table data_figures() {
    return {
        {"size", {[](S s) { return to_string(s.buffer().layout.extent); }}},
        {"width", {[](S s) { return with_commas(s.buffer().layout.extent.x); }}},
        {"height", {[](S s) { return with_commas(s.buffer().layout.extent.y); }}},
        {"elements", {[](S s) { return with_commas(s.buffer().layout.elements()); }}},
        {"bytes", {[](S s) { return with_commas(s.buffer().layout.bytes()); }}},
        {"written", {[](S s) { return with_commas(s.buffer().writes.written); }}},
        {"unwritten", {[](S s) { return with_commas(s.buffer().layout.elements() - s.buffer().writes.written); }}},
        {"multiply-written", {[](S s) { return with_commas(s.buffer().writes.collided); }}},
        {"sum", {[](S s) { return sum_of(s.buffer()); }}},
        {"element", {[](S s) { return with_commas(s.element()); }}},
        {"byte-offset", {[](S s) { return with_commas(s.buffer().layout.offset_of(s.element())); }}},
        {"column", {[](S s) { return with_commas(s.position().x); }}},
        {"row", {[](S s) { return with_commas(s.position().y); }}},
        {"slice", {[](S s) { return with_commas(s.position().z); }}},
        {"block-idx", {[](S s) {
             const BlockNumber block = s.selected(&Selection::block, "block");
             return position_text(s.launch.grid.position(block.value), s.launch.grid);
         }}},
        {"thread-idx", {[](S s) { return position_text(s.thread().thread_idx(), s.launch.block); }}},
        {"linear-id", {[](S s) { return with_commas(s.launch.block.linear(s.thread().thread_idx())); }}},
        {"lane", {[](S s) { return with_commas(s.thread().lane()); }}},
        {"warp-slot", {[](S s) { return with_commas(s.thread().warp_slot()); }}},
        {"warp",
         {[](S s) { return with_commas(s.selected(&Selection::warp, "warp").value % s.launch.warps_per_block()); }}},
        {"sm", {[](S s) { return with_commas(s.selected(&Selection::sm, "SM").value); }}},
    };
}

Table check_figures() {
    return {
        {"load-sectors", {[](S s) { return with_commas(s.memory().global_loads.cost); }, true}},
        {"store-sectors", {[](S s) { return with_commas(s.memory().global_stores.cost); }, true}},
        {"sectors-per-load", {[](S s) { return each(s.memory().global_loads); }, true}},
        {"sectors-per-store", {[](S s) { return each(s.memory().global_stores); }, true}},
        {"passes-per-load", {[](S s) { return each(s.memory().shared_loads); }, true}},
        {"passes-per-store", {[](S s) { return each(s.memory().shared_stores); }, true}},
        {"active-lanes", {[](S s) { return ratio(s.line().active_lanes, s.line().warp_steps); }, true}},
        {"reads",
         {[](S s) {
              const auto reads = s.run.analysis->reads.find(s.buffer().name);
              if (reads == s.run.analysis->reads.end() || s.element() >= reads->second.size())
                  throw Error("the reads of that element were not counted");
              return with_commas(reads->second.at(s.element()));
          },
          true}},
        {"findings", {[](S s) { return with_commas(all_findings(s.capture, *s.run.analysis).size()); }, true}},
        {"finding", {[](S s) { return std::string(name_of(s.finding().kind)); }, true}},
        {"finding-line", {[](S s) { return with_commas(number_in_file(s.finding().line)); }, true}},
    };
}

/// Of the last of the kernels that are compared, or of one so many before it.
const Contender& contender(S s, std::size_t back = 0) {
    const std::vector<Contender>& all = s.shown.compared;
    if (all.size() <= back) throw Error(fmt::format("it needs '> kernels' with at least {}", back + 1));
    const Contender& found = all[all.size() - 1 - back];
    if (!found.problem.empty()) throw Error(fmt::format("{}: {}", found.name, found.problem));
    if (!found.cost) throw Error(fmt::format("{} did not finish", found.name));
    return found;
}

double speed_up_since(S s, std::size_t back) {
    return speed_up(contender(s, back), contender(s), time_kind_of(s.shown.compared)).value_or(1);
}

Table speed_figures() {
    return {
        {"speed-up", {[](S s) { return ratio_text(speed_up_since(s, 1)); }}},
        {"whole-speed-up",
         {[](S s) { return ratio_text(speed_up_since(s, std::max<std::size_t>(s.shown.compared.size(), 2) - 1)); }}},
        {"rough-speed-up", {[](S s) {
             const auto off = [ratio = speed_up_since(s, 1)](int choice) { return std::abs(std::log(ratio / choice)); };
             return with_commas(std::ranges::min({1, 2, 5, 20, 100}, {}, off));
         }}},
        {"time-kind", {[](S s) { return std::string(name_of(time_kind_of(s.shown.compared))); }}},
        {"kernel-time",
         {[](S s) { return duration_text(time_of(contender(s), time_kind_of(s.shown.compared)).value_or(0)); }}},
        {"bound", {[](S s) { return std::string(title_of(contender(s).cost->bound)); }}},
        {"asked-bytes", {[](S s) { return bytes_text(contender(s).cost->asked_bytes); }}},
        {"l1-bytes", {[](S s) { return bytes_text(contender(s).cost->l1_bytes); }}},
        {"dram-bytes", {[](S s) { return bytes_text(contender(s).cost->dram_bytes); }}},
        {"atomics", {[](S s) { return amount_text(contender(s).cost->atomics); }}},
        {"instructions", {[](S s) { return amount_text(contender(s).cost->warp_instructions); }}},
    };
}

/// "[beside] NAME [BUFFER]".
struct Request {
    const Figure& figure;
    bool beside;
    std::string_view buffer;
};

Request read_request(std::string_view text) {
    static const Table table = [] {
        Table all;
        for (const auto part : {launch_figures, chip_figures, data_figures, check_figures, speed_figures})
            all.merge(part());
        return all;
    }();
    std::vector<std::string_view> words = split(text, " ");
    std::erase(words, "");
    const bool beside = words.size() > 1 && words[0] == "beside";
    if (beside) words.erase(words.begin());
    if (words.empty() || words.size() > 2 || !table.contains(words[0])) {
        throw Error(
            fmt::format("there is no figure {{{}}}; there are {}", text, fmt::join(std::views::keys(table), ", ")));
    }
    return {table.at(words[0]), beside, words.size() > 1 ? words[1] : ""};
}

}  // namespace

void check_figure(std::string_view figure) { read_request(figure); }

std::optional<std::string> figure_value(std::string_view figure, const FigureScene& shown) {
    const Request request = read_request(figure);
    try {
        if (request.beside && !shown.beside) throw Error("nothing is beside this launch; add '> compare'");
        const SavedCapture& run = request.beside ? *shown.beside : shown.run;
        if (request.figure.needs_checks && !run.analysis) return std::nullopt;
        return request.figure.value({shown, run, *run.capture, run.capture->launch,
                                     carried_over(shown.selection, run.capture), request.buffer});
    } catch (const Error& error) {
        throw Error(fmt::format("{{{}}}: {}", figure, error.what()));
    }
}

}  // namespace gridlens
