// Capturing, building and launching graphs.
#include <algorithm>
#include <ranges>

#include "runtime/work.hpp"

namespace gridlens::runtime {
namespace {

template <typename Map>
auto& known_in(Map& map, Word handle) {
    const auto found = map.find(handle);
    if (found == map.end()) throw CallFailed(cudaErrorInvalidValue);
    return found->second;
}

void add_handle(Session& session, std::map<Word, Graph>& graphs, Word pointer, Graph graph) {
    session.put(pointer, session.next_handle);
    graphs[session.next_handle++] = std::move(graph);
}

void begin_capture(Session& session, Word handle, int mode) {
    const Streams::Id stream = session.stream_at(handle);
    if (stream == Streams::legacy)
        session.fail(cudaErrorStreamCaptureUnsupported, "bad-capture",
                     "cannot capture the default stream: make one with cudaStreamCreate.");
    if (capture_of(session, stream)) throw CallFailed(cudaErrorIllegalState);
    session.captures.push_back({.number = session.next_handle++,
                                .origin = stream,
                                .relaxed = mode == cudaStreamCaptureModeRelaxed,
                                .tails = {{stream, {}}}});
}

/// Whether each node comes before the end of the stream in which the capture began.
bool is_joined(const StreamCapture& capture) {
    std::set<Word> reached = capture.tails.at(capture.origin);
    for (const auto& [handle, node] : std::views::reverse(capture.graph.nodes)) {
        if (!reached.contains(handle)) return false;
        reached.insert(node.after.begin(), node.after.end());
    }
    return true;
}

void end_capture(Session& session, Word handle, Word pointer) {
    const Streams::Id stream = session.stream_at(handle);
    StreamCapture* const open = capture_of(session, stream);
    if (!open) throw CallFailed(cudaErrorIllegalState);
    if (open->origin != stream) throw CallFailed(cudaErrorStreamCaptureUnmatched);
    StreamCapture capture = std::move(*open);
    std::erase_if(session.captures, [&](const StreamCapture& each) { return &each == open; });
    session.put<Word>(pointer, 0);
    if (capture.invalidated) throw CallFailed(cudaErrorStreamCaptureInvalidated);
    if (!is_joined(capture))
        session.fail(cudaErrorStreamCaptureUnjoined, "bad-capture",
                     "comes while another stream of the capture has work that this one does not wait for: record an "
                     "event there, and call cudaStreamWaitEvent here.");
    add_handle(session, session.graphs, pointer, std::move(capture.graph));
}

void is_capturing(Session& session, Word handle, Word status) {
    const StreamCapture* capture = capture_of(session, session.stream_at(handle));
    session.put(status, !capture               ? cudaStreamCaptureStatusNone
                        : capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                               : cudaStreamCaptureStatusActive);
}

void create_graph(Session& session, Word pointer) { add_handle(session, session.graphs, pointer, {}); }

void destroy_graph(Session& session, Word handle) {
    if ((session.call == "cudaGraphDestroy" ? session.graphs : session.ready_graphs).erase(handle) == 0)
        throw CallFailed(cudaErrorInvalidValue);
}

/// Where a node goes: the first four arguments of every call that adds one.
struct NodePlace {
    Word pointer, graph, dependencies, count;

    void add(Session& session, cudaGraphNodeType type, StreamWork work, const char* name = nullptr) const {
        Graph& into = known_in(session.graphs, graph);
        Graph::Node node{type, std::move(work), name ? name : session.call, session.where};
        for (Word i = 0; i < count; ++i) {
            const Word earlier = session.get<Word>(dependencies + i * sizeof(Word));
            if (!into.nodes.contains(earlier) || !node.after.insert(earlier).second)
                throw CallFailed(cudaErrorInvalidValue);
        }
        session.put(pointer, session.next_handle);
        into.nodes[session.next_handle++] = std::move(node);
    }
};

StreamWork kernel_in(Session& session, Word parameters) {
    const auto asked = session.get<cudaKernelNodeParams>(parameters);
    const auto extent = [](dim3 size) { return Dim3{size.x, size.y, size.z}; };
    return kernel_work(session, reinterpret_cast<Word>(asked.func),
                       {extent(asked.gridDim), extent(asked.blockDim), asked.sharedMemBytes},
                       reinterpret_cast<Word>(asked.kernelParams));
}

void add_node(Session& session, Word pointer, Word graph, Word dependencies, Word count, Word what) {
    const NodePlace place{pointer, graph, dependencies, count};
    const std::string& call = session.call;
    if (call == "cudaGraphAddKernelNode") {
        place.add(session, cudaGraphNodeTypeKernel, kernel_in(session, what));
    } else if (call == "cudaGraphAddMemcpyNode") {
        place.add(session, cudaGraphNodeTypeMemcpy, copy_work(session.get<cudaMemcpy3DParms>(what)), "memcpy node");
    } else if (call == "cudaGraphAddMemsetNode") {
        place.add(session, cudaGraphNodeTypeMemset, memset_work(session.get<cudaMemsetParams>(what)), "memset node");
    } else if (call == "cudaGraphAddHostNode") {
        const auto host = session.get<cudaHostNodeParams>(what);
        place.add(session, cudaGraphNodeTypeHost,
                  host_work(reinterpret_cast<Word>(host.fn), reinterpret_cast<Word>(host.userData)));
    } else if (call == "cudaGraphAddChildGraphNode") {
        const Graph& child = known_in(session.graphs, what);
        if (!order_of(child)) throw CallFailed(cudaErrorInvalidValue);
        place.add(session, cudaGraphNodeTypeGraph,
                  [child](Session& later, Streams::Id stream) { run_graph(later, child, stream); });
    } else {
        place.add(session, cudaGraphNodeTypeEmpty, {});
    }
}

void add_edges(Session& session, Word handle, Word from, Word to, Word count, Word count_after_edge_data) {
    Graph& graph = known_in(session.graphs, handle);
    if (session.call.ends_with("_v2") || session.runtime_version() >= 13000) count = count_after_edge_data;
    for (Word i = 0; i < count; ++i) {
        const Word earlier = session.get<Word>(from + i * sizeof(Word));
        if (!graph.nodes.contains(earlier) ||
            !known_in(graph.nodes, session.get<Word>(to + i * sizeof(Word))).after.insert(earlier).second)
            throw CallFailed(cudaErrorInvalidValue);
    }
}

Graph::Node& node_at(Session& session, Word handle) {
    for (auto& [graph_handle, graph] : session.graphs) {
        if (graph.nodes.contains(handle)) return graph.nodes.at(handle);
    }
    throw CallFailed(cudaErrorInvalidValue);
}

void list_nodes(Session& session, Word handle, Word nodes, Word count) {
    const Graph& graph = known_in(session.graphs, handle);
    const Word room = nodes == 0 ? graph.nodes.size() : session.get<Word>(count);
    auto node = graph.nodes.begin();
    for (Word i = 0; nodes != 0 && i < room; ++i)
        session.put<Word>(nodes + i * sizeof(Word), node == graph.nodes.end() ? 0 : node++->first);
    session.put<Word>(count, std::min<Word>(room, graph.nodes.size()));
}

void node_type(Session& session, Word node, Word type) { session.put(type, node_at(session, node).type); }

void set_kernel(Session& session, Graph::Node& node, Word parameters) {
    if (node.type != cudaGraphNodeTypeKernel) throw CallFailed(cudaErrorInvalidValue);
    node.work = kernel_in(session, parameters);
}

void set_kernel_node(Session& session, Word node, Word parameters) {
    set_kernel(session, node_at(session, node), parameters);
}

void set_ready_kernel_node(Session& session, Word ready, Word node, Word parameters) {
    set_kernel(session, known_in(known_in(session.ready_graphs, ready).nodes, node), parameters);
}

void instantiate(Session& session, Word pointer, Word handle) {
    const Graph& graph = known_in(session.graphs, handle);
    if (!order_of(graph))
        session.fail(cudaErrorInvalidValue, "bad-capture", "is given a graph whose edges make a circle.");
    add_handle(session, session.ready_graphs, pointer, graph);
}

/// Each node's type, and the positions of those that it follows.
std::vector<std::pair<cudaGraphNodeType, std::vector<std::ptrdiff_t>>> shape_of(const Graph& graph) {
    std::vector<std::pair<cudaGraphNodeType, std::vector<std::ptrdiff_t>>> shape;
    std::map<Word, std::ptrdiff_t> positions;
    for (const auto& [handle, node] : graph.nodes) positions.emplace(handle, positions.size());
    for (const auto& [handle, node] : graph.nodes) {
        auto& earlier = shape.emplace_back(node.type, std::vector<std::ptrdiff_t>{}).second;
        for (const Word each : node.after) earlier.push_back(positions.at(each));
    }
    return shape;
}

void update_ready(Session& session, Word ready_handle, Word handle, Word result) {
    Graph& ready = known_in(session.ready_graphs, ready_handle);
    const Graph& graph = known_in(session.graphs, handle);
    const bool fits = shape_of(ready) == shape_of(graph);
    session.put(result, cudaGraphExecUpdateResultInfo{fits ? cudaGraphExecUpdateSuccess
                                                           : cudaGraphExecUpdateErrorTopologyChanged});
    if (!fits) throw CallFailed(cudaErrorGraphExecUpdateFailure);
    auto newer = graph.nodes.begin();
    for (auto& [own, node] : ready.nodes) node.work = newer++->second.work;
}

void launch_graph(Session& session, Word handle, Word stream_handle) {
    const Graph& graph = known_in(session.ready_graphs, handle);
    const Streams::Id stream = session.stream_at(stream_handle);
    forbid_while_capturing(session, stream);
    if (session.call == "cudaGraphUpload") return;
    session.clock.host_calls();
    run_graph(session, graph, stream);
}

}  // namespace

void add_graph_calls(Calls& calls) {
    calls.add({"cudaStreamBeginCapture"}, begin_capture);
    calls.add({"cudaStreamEndCapture"}, end_capture);
    calls.add({"cudaStreamIsCapturing"}, is_capturing);
    calls.add({"cudaGraphCreate"}, create_graph);
    calls.add({"cudaGraphDestroy", "cudaGraphExecDestroy"}, destroy_graph);
    calls.add({"cudaGraphAddKernelNode", "cudaGraphAddMemcpyNode", "cudaGraphAddMemsetNode", "cudaGraphAddHostNode",
               "cudaGraphAddChildGraphNode", "cudaGraphAddEmptyNode"},
              add_node);
    calls.add({"cudaGraphAddDependencies", "cudaGraphAddDependencies_v2"}, add_edges);
    calls.add({"cudaGraphGetNodes"}, list_nodes);
    calls.add({"cudaGraphNodeGetType"}, node_type);
    calls.add({"cudaGraphKernelNodeSetParams"}, set_kernel_node);
    calls.add({"cudaGraphExecKernelNodeSetParams"}, set_ready_kernel_node);
    calls.add({"cudaGraphInstantiate"}, instantiate);
    calls.add({"cudaGraphExecUpdate"}, update_ready);
    calls.add({"cudaGraphLaunch", "cudaGraphUpload"}, launch_graph);
}

}  // namespace gridlens::runtime
