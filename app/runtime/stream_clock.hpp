#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "engine/program_record.hpp"
#include "runtime/streams.hpp"

namespace gridlens::runtime {

/// Models when the work of a program's streams would run; docs/hierarchy.md has the rules. Host code takes no time.
class StreamClock {
public:
    struct Task {
        Streams::Work work;
        ProgramEvent::Kind kind = ProgramEvent::Kind::launch;
        std::string name;
        double alone_ns = 0;
        double sms = 0;            ///< That a kernel's blocks would fill.
        std::uint64_t launch = 0;  ///< Its number.
        bool from_graph = false;   ///< The host has no call of its own to make for it.
    };

    explicit StreamClock(ProgramRecord& record);

    /// Each stream has a lane from its first work on. Lower numbers are more urgent.
    void describe(Streams::Id stream, std::string name, int priority);
    [[nodiscard]] int priority_of(Streams::Id stream) const;

    void submit(Task task, const Streams::Point& after);
    void host_calls() { host_ns_ += call_ns; }
    void host_waits(const Streams::Point& point, const std::string& call);
    /// Lets all work end.
    void finish();

    [[nodiscard]] double host_ns() const { return host_ns_; }
    /// When the work before a point had ended; the host must have waited for it.
    [[nodiscard]] double reached_ns(const Streams::Point& point) const;
    [[nodiscard]] double copy_ns(ProgramEvent::Kind kind, std::uint64_t bytes, bool pageable) const;

private:
    static constexpr double call_ns = 2500;

    struct Waiting {
        Task task;
        std::vector<std::uint64_t> after;
        double asked_ns = 0, left_ns = 0;
        double pace = 0;  ///< The share of its own speed that it has now.
        bool started = false;
        std::size_t span = SIZE_MAX;
    };
    struct Lane {
        std::string name;
        int priority = 0;
        std::optional<std::uint32_t> number;  ///< In ProgramRecord::lanes.
        std::deque<Waiting> queue;
    };

    [[nodiscard]] bool has_ended(std::uint64_t work) const { return work >= ends_.size() || ends_[work] >= 0; }
    /// Gives the copy engines and the SMs to the first work of each stream that may run.
    std::vector<Lane*> share_out();
    /// To the next end of some work, or the next call of the host's.
    void step();
    void note_progress(Lane& lane, double until_ns);

    ProgramRecord& record_;
    std::map<Streams::Id, Lane> lanes_;
    std::vector<Lane*> busy_;
    std::vector<double> ends_;  ///< By the work's number; negative until then.
    double host_ns_ = 0, device_ns_ = 0;
};

}  // namespace gridlens::runtime
