#pragma once

#include <driver_types.h>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/streams.hpp"
#include "stand_in/protocol.hpp"

namespace gridlens::runtime {

struct Session;

using StreamWork = std::function<void(Session&, Streams::Id)>;

/// Work that is described now and done later, any number of times.
struct Graph {
    struct Node {
        cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
        StreamWork work;  ///< May be empty.
        std::string call;
        stand_in::Frames where{};
        std::set<std::uint64_t> after;
    };

    std::map<std::uint64_t, Node> nodes;  ///< By handle, so in the order in which they were added.
};

/// From cudaStreamBeginCapture to its end.
struct StreamCapture {
    std::uint64_t number = 0;
    Streams::Id origin = 0;
    bool relaxed = false, invalidated = false;
    Graph graph;
    std::map<Streams::Id, std::set<std::uint64_t>> tails;  ///< What the next work in each of its streams follows.
};

/// Does the work now, unless the stream is being captured; then it becomes a node.
void do_or_capture(Session& session, std::uint64_t stream_handle, cudaGraphNodeType type, StreamWork work);

/// Null unless the stream is being captured.
[[nodiscard]] StreamCapture* capture_of(Session& session, Streams::Id stream);

/// For a call that would wait for the device, or allocate: fails it, and the capture, if one is going on. `stream`
/// narrows that to its own capture.
void forbid_while_capturing(Session& session, std::optional<Streams::Id> stream = {});

/// Each runs in the stream of a node that it follows, or in a branch of its own, so only the edges order them.
void run_graph(Session& session, const Graph& graph, Streams::Id stream);

/// Empty if the edges make a circle.
[[nodiscard]] std::optional<std::vector<std::uint64_t>> order_of(const Graph& graph);

}  // namespace gridlens::runtime
