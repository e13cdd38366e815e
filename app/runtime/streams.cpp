#include "runtime/streams.hpp"

#include <algorithm>

namespace gridlens::runtime {

bool Streams::exists(Id stream) const { return streams_.contains(stream) && !streams_.at(stream).destroyed; }

Streams::Work Streams::enqueue(Id stream) {
    static_cast<void>(end_of(stream));
    Stream& own = streams_.at(stream);
    own.after[stream] = own.last = ++enqueued_;
    return {stream, own.last};
}

Streams::Point Streams::end_of(Id stream) {
    if (stream == legacy) {
        for (const auto& [id, other] : streams_) {
            if (other.blocking && id != legacy) make_wait(legacy, other.after);
        }
    } else if (streams_.at(stream).blocking) {
        make_wait(stream, streams_.at(legacy).after);
    }
    return streams_.at(stream).after;
}

void Streams::make_wait(Id stream, const Point& point) {
    Point& after = streams_.at(stream).after;
    for (const auto [id, number] : point) {
        if (!is_finished({id, number})) after[id] = std::max(after[id], number);
    }
}

void Streams::host_waits(const Point& point) {
    for (const auto [id, number] : point) {
        if (!is_finished({id, number})) streams_.at(id).finished = number;
    }
    std::erase_if(streams_,
                  [](const auto& each) { return each.second.destroyed && each.second.finished == each.second.last; });
    for (auto& [id, stream] : streams_)
        std::erase_if(stream.after, [&](const auto& each) { return is_finished({each.first, each.second}); });
}

void Streams::reset() {
    streams_.clear();
    create(legacy, true);
}

Streams::Point Streams::end_of_all() const {
    Point all;
    for (const auto& [id, stream] : streams_) all[id] = stream.last;
    return all;
}

bool Streams::is_finished(Work work) const {
    const auto found = streams_.find(work.stream);
    return found == streams_.end() || work.number <= found->second.finished;
}

bool Streams::is_reached(const Point& point) const {
    return std::ranges::all_of(point, [&](const auto& each) { return is_finished({each.first, each.second}); });
}

bool Streams::comes_before(Work earlier, Id stream) const {
    const Point& after = streams_.at(stream).after;
    const auto found = after.find(earlier.stream);
    return is_finished(earlier) || (found != after.end() && earlier.number <= found->second);
}

}  // namespace gridlens::runtime
