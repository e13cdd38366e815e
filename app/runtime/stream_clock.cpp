#include "runtime/stream_clock.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace gridlens::runtime {
namespace {

constexpr std::size_t most_spans = 2000, most_lanes = 64;

std::uint64_t whole_ns(double time) { return static_cast<std::uint64_t>(std::llround(time)); }

}  // namespace

StreamClock::StreamClock(ProgramRecord& record) : record_(record) {
    record.lanes = {"host"};
    describe(Streams::legacy, "default stream", 0);
}

void StreamClock::describe(Streams::Id stream, std::string name, int priority) {
    lanes_.try_emplace(stream, Lane{std::move(name), priority});
}

int StreamClock::priority_of(Streams::Id stream) const { return lanes_.at(stream).priority; }

double StreamClock::copy_ns(ProgramEvent::Kind kind, std::uint64_t bytes, bool pageable) const {
    constexpr double start_ns = 2000, staged_gb_per_s = 10;
    const Device& device = record_.device;
    const double bus_gb_per_s = device.major >= 9 ? 50 : device.major == 8 ? 25 : 12;  // PCIe 5, 4 and 3.
    const double rate = kind == ProgramEvent::Kind::on_device ? device.rates.dram_gb_per_s / 2
                        : pageable                            ? staged_gb_per_s
                                                              : bus_gb_per_s;
    return start_ns + static_cast<double>(bytes) / rate;
}

void StreamClock::submit(Task task, const Streams::Point& after) {
    if (!task.from_graph) host_calls();
    ends_.resize(task.work.number + 1);
    ends_.back() = -1;
    Lane& lane = lanes_.at(task.work.stream);
    if (lane.queue.empty()) busy_.push_back(&lane);
    Waiting& waiting = lane.queue.emplace_back(Waiting{.asked_ns = host_ns_, .left_ns = task.alone_ns});
    waiting.task = std::move(task);
    for (const auto& [stream, number] : after) waiting.after.push_back(number);
}

std::vector<StreamClock::Lane*> StreamClock::share_out() {
    std::vector<Lane*> ready;
    std::ranges::copy_if(busy_, std::back_inserter(ready), [&](const Lane* lane) {
        const Waiting& first = lane->queue.front();
        return first.asked_ns <= device_ns_ &&
               std::ranges::all_of(first.after, [&](std::uint64_t work) { return has_ended(work); });
    });
    std::ranges::sort(ready, {}, [](const Lane* lane) {
        const Waiting& first = lane->queue.front();
        const bool is_kernel = first.task.kind == ProgramEvent::Kind::launch;
        return std::tuple(is_kernel ? lane->priority : 0, !first.started, first.task.work.number);
    });
    double free_sms = record_.device.sms;
    std::set<ProgramEvent::Kind> engines;
    for (Lane* lane : ready) {
        Waiting& first = lane->queue.front();
        if (first.task.kind == ProgramEvent::Kind::launch) {
            first.pace = std::min(free_sms / first.task.sms, 1.0);
            free_sms = first.pace < 1 ? 0 : free_sms - first.task.sms;
        } else {
            first.pace = first.task.alone_ns == 0 || engines.insert(first.task.kind).second ? 1 : 0;
        }
    }
    return ready;
}

void StreamClock::note_progress(Lane& lane, double until_ns) {
    Waiting& first = lane.queue.front();
    const Task& task = first.task;
    const bool is_new = first.pace > 0 && !std::exchange(first.started, true) && task.alone_ns > 0;
    if (is_new && !lane.number && record_.lanes.size() < most_lanes) {
        lane.number = record_.lanes.size();
        record_.lanes.push_back(lane.name);
    }
    if (is_new && lane.number && record_.spans.size() < most_spans) {
        first.span = record_.spans.size();
        record_.spans.push_back(
            {task.kind, task.name, *lane.number, whole_ns(first.asked_ns), whole_ns(device_ns_), 0, task.launch});
    } else if (is_new) {
        ++record_.spans_dropped;
    }
    if (first.span == SIZE_MAX) return;
    StreamSpan& span = record_.spans[first.span];
    span.end_ns = whole_ns(until_ns);
    if (task.kind != ProgramEvent::Kind::launch) return;
    const auto thousandths = static_cast<std::uint32_t>(std::ceil(1000 * first.pace * task.sms / record_.device.sms));
    if (span.shares.empty() || span.shares.back().thousandths != thousandths) span.shares.push_back({0, thousandths});
    span.shares.back().until_ns = span.end_ns;
}

void StreamClock::step() {
    const std::vector<Lane*> ready = share_out();
    const auto end_of = [&](const Waiting& first) {
        return first.pace > 0 ? device_ns_ + first.left_ns / first.pace : INFINITY;
    };
    double next_ns = INFINITY;
    for (const Lane* lane : ready) next_ns = std::min(next_ns, end_of(lane->queue.front()));
    for (const Lane* lane : busy_) {
        if (const double asked = lane->queue.front().asked_ns; asked > device_ns_) next_ns = std::min(next_ns, asked);
    }
    for (Lane* lane : ready) {
        Waiting& first = lane->queue.front();
        note_progress(*lane, next_ns);
        if (end_of(first) > next_ns) {
            first.left_ns -= (next_ns - device_ns_) * first.pace;
            continue;
        }
        ends_[first.task.work.number] = next_ns;
        lane->queue.pop_front();
    }
    std::erase_if(busy_, [](const Lane* lane) { return lane->queue.empty(); });
    device_ns_ = next_ns;
}

void StreamClock::host_waits(const Streams::Point& point, const std::string& call) {
    while (!std::ranges::all_of(point, [&](const auto& each) { return has_ended(each.second); })) step();
    const double from_ns = std::exchange(host_ns_, std::max(host_ns_, reached_ns(point)));
    if (host_ns_ > from_ns && record_.spans.size() < most_spans) {
        record_.spans.push_back(
            {ProgramEvent::Kind::synchronize, call, 0, whole_ns(from_ns), whole_ns(from_ns), whole_ns(host_ns_)});
    }
}

void StreamClock::finish() {
    while (!busy_.empty()) step();
}

double StreamClock::reached_ns(const Streams::Point& point) const {
    double latest = 0;
    for (const auto& [stream, number] : point) latest = std::max(latest, number > 0 ? ends_.at(number) : 0);
    return latest;
}

}  // namespace gridlens::runtime
