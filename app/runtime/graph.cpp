#include "runtime/graph.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/session.hpp"

namespace gridlens::runtime {
namespace {

Streams::Id branch_of(Session& session, Streams::Id stream, std::size_t number) {
    const auto [entry, fresh] =
        session.graph_branches.try_emplace({stream, session.graph_depth, number}, session.next_handle);
    if (fresh) {
        session.streams.create(session.next_handle++, false);
        session.clock.describe(entry->second, fmt::format("graph branch {}", session.graph_branches.size() + 1),
                               session.clock.priority_of(stream));
    }
    return entry->second;
}

/// While it lives, calls are those of a graph's nodes.
class InGraph {
public:
    explicit InGraph(Session& session) : session_(session), call_(session.call), where_(session.where) {
        ++session.graph_depth;
    }
    ~InGraph() {
        --session_.graph_depth;
        session_.call = std::move(call_);
        session_.where = where_;
    }
    InGraph(const InGraph&) = delete;
    InGraph& operator=(const InGraph&) = delete;

private:
    Session& session_;
    std::string call_;
    stand_in::Frames where_;
};

}  // namespace

StreamCapture* capture_of(Session& session, Streams::Id stream) {
    const auto found =
        std::ranges::find_if(session.captures, [&](const StreamCapture& each) { return each.tails.contains(stream); });
    return found == session.captures.end() ? nullptr : &*found;
}

void forbid_while_capturing(Session& session, std::optional<Streams::Id> stream) {
    const bool waits = session.call.ends_with("Synchronize");
    for (StreamCapture& capture : session.captures) {
        const bool implied = stream == Streams::legacy && session.streams.is_blocking(capture.origin);
        if (stream ? !implied && !capture.tails.contains(*stream) : capture.relaxed && !waits) continue;
        capture.invalidated = true;
        session.fail(implied ? cudaErrorStreamCaptureImplicit : cudaErrorStreamCaptureUnsupported, "bad-capture",
                     implied ? "uses the default stream while another is being captured, which ends that capture. Give "
                               "the call the captured stream, and use its Async form."
                             : "cannot be made while a stream is being captured, and ends that capture. Move it before "
                               "cudaStreamBeginCapture, or after cudaStreamEndCapture.");
    }
}

void do_or_capture(Session& session, std::uint64_t stream_handle, cudaGraphNodeType type, StreamWork work) {
    const Streams::Id stream = session.stream_at(stream_handle);
    if (stream == Streams::legacy) forbid_while_capturing(session, stream);
    StreamCapture* capture = capture_of(session, stream);
    if (!capture) return work(session, stream);
    if (capture->invalidated) throw CallFailed(cudaErrorStreamCaptureInvalidated);
    const Word handle = session.next_handle++;
    capture->graph.nodes[handle] = {type, std::move(work), session.call, session.where,
                                    std::exchange(capture->tails.at(stream), {handle})};
}

std::optional<std::vector<std::uint64_t>> order_of(const Graph& graph) {
    std::map<Word, std::size_t> missing;
    std::multimap<Word, Word> followers;
    std::set<Word> ready;
    for (const auto& [handle, node] : graph.nodes) {
        missing[handle] = node.after.size();
        if (node.after.empty()) ready.insert(handle);
        for (const Word earlier : node.after) followers.emplace(earlier, handle);
    }
    std::vector<Word> order;
    while (!ready.empty()) {
        order.push_back(ready.extract(ready.begin()).value());
        for (auto [edge, end] = followers.equal_range(order.back()); edge != end; ++edge) {
            if (--missing[edge->second] == 0) ready.insert(edge->second);
        }
    }
    return order.size() == graph.nodes.size() ? std::optional(order) : std::nullopt;
}

void run_graph(Session& session, const Graph& graph, Streams::Id stream) {
    const InGraph inside(session);
    Streams& streams = session.streams;
    const Streams::Point start = streams.end_of(stream);
    std::map<Word, Streams::Point> ends;
    std::vector<Word> tails;  // The last node in each branch; the first branch is the stream itself.
    const auto branch = [&](std::size_t number) { return number == 0 ? stream : branch_of(session, stream, number); };
    const std::vector<Word> order = order_of(graph).value();
    for (const Word handle : order) {
        const Graph::Node& node = graph.nodes.at(handle);
        const auto number = static_cast<std::size_t>(
            std::ranges::find_if(tails, [&](Word tail) { return node.after.contains(tail); }) - tails.begin());
        tails.resize(std::max(tails.size(), number + 1));
        tails[number] = handle;
        streams.make_wait(branch(number), start);
        for (const Word earlier : node.after) streams.make_wait(branch(number), ends.at(earlier));
        session.call = node.call;
        session.where = node.where;
        if (node.work) node.work(session, branch(number));
        ends[handle] = streams.end_of(branch(number));
    }
    for (const Word tail : tails) streams.make_wait(stream, ends.at(tail));
}

}  // namespace gridlens::runtime
