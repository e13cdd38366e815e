#pragma once

#include <cstdint>
#include <map>

namespace gridlens::runtime {

/// What is sure to come before what, among the work in a program's streams and its host code. All host threads count
/// as one, since how they wait for each other cannot be seen.
class Streams {
public:
    using Id = std::uint64_t;
    static constexpr Id legacy = 1;

    /// A copy, a memset or a launch.
    struct Work {
        Id stream = 0;
        std::uint64_t number = 0;
    };
    /// A point in the order: the last work before it in each stream.
    using Point = std::map<Id, std::uint64_t>;

    Streams() { create(legacy, true); }

    /// A blocking stream and the legacy one wait for each other.
    void create(Id stream, bool blocking) { streams_[stream].blocking = blocking; }
    /// Its work goes on.
    void destroy(Id stream) { streams_.at(stream).destroyed = true; }
    [[nodiscard]] bool exists(Id stream) const;

    [[nodiscard]] bool is_blocking(Id stream) const { return streams_.at(stream).blocking; }
    [[nodiscard]] bool has_only_legacy() const { return streams_.size() == 1; }
    /// Forgets all streams, but numbers work on.
    void reset();

    [[nodiscard]] Work enqueue(Id stream);
    /// Where an event recorded now would be.
    [[nodiscard]] Point end_of(Id stream);
    void make_wait(Id stream, const Point& point);
    void host_waits(const Point& point);
    [[nodiscard]] Point end_of_all() const;

    /// Whether the host has waited for it.
    [[nodiscard]] bool is_finished(Work work) const;
    [[nodiscard]] bool is_reached(const Point& point) const;
    /// Whether it comes before the stream's latest work.
    [[nodiscard]] bool comes_before(Work earlier, Id stream) const;

private:
    struct Stream {
        bool blocking = true, destroyed = false;
        Point after;
        std::uint64_t last = 0, finished = 0;
    };

    std::map<Id, Stream> streams_;
    std::uint64_t enqueued_ = 0;
};

}  // namespace gridlens::runtime
