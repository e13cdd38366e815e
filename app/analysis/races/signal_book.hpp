#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "core/launch.hpp"

namespace gridlens::analysis {

/// A flag, a counter or a lock.
using SignalPlace = std::uint64_t;

/// The signals that a thread has heard of, directly or through others. Signals are numbered as they are sent, and
/// hearing of one at a place is hearing of all before it there.
class Heard {
public:
    [[nodiscard]] bool empty() const { return floor_ == 0 && latest_.empty(); }
    [[nodiscard]] bool has(SignalPlace place, std::uint64_t signal) const;
    void add(SignalPlace place, std::uint64_t signal);
    void add(const Heard& more);

private:
    /// It tells only so many places apart. Beyond that, it counts as having heard of all signals up to this one.
    std::uint64_t floor_ = 0;
    std::vector<std::pair<SignalPlace, std::uint64_t>> latest_;
};

/// The times before which a fence has made accesses visible, to the block and to the whole device.
struct Fenced {
    std::uint32_t for_block = 0, for_device = 0;

    bool operator==(const Fenced&) const = default;
};

[[nodiscard]] Fenced later_of(Fenced a, Fenced b);

/// Which accesses each signal of a launch stands for.
class SignalBook {
public:
    /// `own` is of the thread's accesses, and `others` of all of its block's.
    void send(SignalPlace place, const Heard& heard, ThreadNumber thread, Fenced own, BlockNumber block, Fenced others);
    /// Null where nothing was sent.
    [[nodiscard]] const Heard* at(SignalPlace place) const;
    /// Whether a signal among those heard stands for what the thread did at that time.
    [[nodiscard]] bool tells_of(const Heard& heard, ThreadNumber thread, BlockNumber block, std::uint32_t time,
                                bool same_block) const;
    void forget_places_from(SignalPlace first) { places_.erase(places_.lower_bound(first), places_.end()); }

private:
    struct Sent {
        SignalPlace place;
        std::uint64_t signal;
        Fenced fenced;
    };
    using Senders = std::unordered_map<std::uint32_t, std::vector<Sent>>;

    Senders by_thread_, by_block_;
    std::map<SignalPlace, Heard> places_;
    std::uint64_t sent_ = 0;
};

}  // namespace gridlens::analysis
