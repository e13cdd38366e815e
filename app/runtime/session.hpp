#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "analysis/code_traits.hpp"
#include "engine/program_plan.hpp"
#include "ptx/usage.hpp"
#include "runtime/device_memory.hpp"
#include "runtime/executable.hpp"
#include "runtime/gpu_process.hpp"
#include "runtime/graph.hpp"
#include "runtime/journal.hpp"
#include "runtime/pools.hpp"
#include "runtime/stream_clock.hpp"
#include "toolchain/process.hpp"

namespace gridlens::runtime {

using Word = std::uint64_t;

/// Thrown by a call that fails, as the real runtime's would.
struct CallFailed : std::exception {
    explicit CallFailed(cudaError_t with) : code(with) {}
    cudaError_t code;
};

struct RegisteredKernel {
    std::size_t module = 0;
    const ptx::Function* entry = nullptr;
    std::vector<ptx::Parameter> parameters;
    std::uint32_t shared_limit = 0;  ///< For dynamic shared memory.
    bool loads_pointers = false;     ///< It may reach buffers that no parameter names.
    bool uses_heap = false;
    ptx::Usage usage;
    analysis::Signals signals;
    KernelResources resources;
    bool used = false;  ///< Until then it is not assembled, and has no resources and no limit.
    std::uint32_t cluster_limit = portable_cluster_blocks;

    /// A launch that was recorded and had no fault, with what it wrote of each allocation.
    struct Precedent {
        Launch launch;
        std::vector<std::byte> parameters;
        std::map<Word, ByteRanges> written;
    };
    std::deque<Precedent> precedents;  ///< The latest first.
};

struct Event {
    bool timed = true;
    std::optional<double> asked_ns;  ///< Empty until it is recorded.
    Streams::Point point;
    std::uint64_t capture = 0;  ///< The number of the one that it was recorded in, if any, and what it follows there.
    std::set<Word> nodes;
};

/// The state of the CUDA runtime in one run of a program, and the way to the program's own memory.
struct Session {
    const Plan& plan;
    Progress& progress;
    ProgramRecord& record;
    Executable& executable;
    Journal journal;
    ChildProcess child;

    std::string call;          ///< The one being carried out.
    stand_in::Frames where{};  ///< Its caller.
    Word thread = 0;           ///< And its thread.

    DeviceMemory memory;
    std::size_t modules = 0;
    std::map<Word, RegisteredKernel> kernels;  ///< By the address of the host's stub.
    std::map<Word, Word> symbols;              ///< Device addresses, by those of the host's shadows.
    std::map<Word, Texture> textures;          ///< And surfaces, by their handles.
    GpuProcess gpu_process;
    std::function<void(Word times)> repeat;  ///< Carries out the last repeatable launch again.
    Streams::Work library_work;              ///< Of the call of a library that is going on.
    std::string library_call;

    Streams streams;
    std::map<Word, Event> events;
    Word next_handle = 16;  ///< Past the special streams.
    std::uint32_t streams_made = 0;
    StreamClock clock{record};

    std::map<Word, Graph> graphs, ready_graphs;
    std::list<StreamCapture> captures;
    /// By the stream of the launch, the depth among child graphs, and a number.
    std::map<std::tuple<Streams::Id, int, std::size_t>, Streams::Id> graph_branches;
    int graph_depth = 0;

    std::map<Word, Pool> pools{{Pool::default_handle, {}}};
    Word current_pool = Pool::default_handle;
    std::set<Region*> in_use;  ///< By unfinished work.
    std::chrono::duration<double> time_on_footprints{};
    std::uint64_t steps = 0;          ///< Harmless faults on watched pages.
    std::set<Word> written_in_parts;  ///< The addresses of buffers that one kernel writes a part at a time.
    /// Each kernel with where a partly unset buffer of its launches was allocated.
    std::set<std::pair<const RegisteredKernel*, stand_in::Frames>> given_unset;

    /// What cudaDeviceSetLimit sets.
    struct Limits {
        std::uint32_t stack_bytes = default_stack_bytes;
        DeviceHeap heap;
        bool heap_used = false;
        std::map<int, Word> others;
    };
    Limits limits;

    std::map<Word, cudaError_t> last_errors;  ///< By thread.
    /// A kernel's fault is reported by the next call that waits for the device, and by every call after that.
    /// Even so, cudaGetLastError clears the last error until the next such call.
    cudaError_t pending_fault = cudaSuccess, sticky_error = cudaSuccess;
    std::set<std::size_t> unchecked;  ///< Findings of failed launches whose error the program has not fetched.
    std::string pending_output;
    stand_in::Frames printed_at{};

    void reply(stand_in::Reply::Kind kind, Word value, Word size = 0);
    /// A reply that the program answers with yes or no.
    [[nodiscard]] bool ask(stand_in::Reply::Kind kind, Word address, Word size);
    /// After a Reply::Kind::call, carries out the calls that the function makes.
    std::function<void()> serve_until_returned;
    /// Maps a region into the program, which holds its contents from then on.
    void map_on_host(Region& region);

    /// False where the program has no such memory.
    [[nodiscard]] bool read(Word address, std::span<std::byte> into);
    [[nodiscard]] bool write(Word address, std::span<const std::byte> bytes);
    /// These fail the call with cudaErrorInvalidValue where the program has no such memory.
    template <typename T>
    [[nodiscard]] T get(Word address) {
        T value{};
        if (!read(address, std::as_writable_bytes(std::span(&value, 1)))) throw CallFailed(cudaErrorInvalidValue);
        return value;
    }
    template <typename T>
    void put(Word address, const T& value) {
        if (!write(address, std::as_bytes(std::span(&value, 1)))) throw CallFailed(cudaErrorInvalidValue);
    }
    [[nodiscard]] std::string get_text(Word address);

    [[nodiscard]] RegisteredKernel& kernel_at(Word stub);

    /// The CUDART_VERSION that the program was built with.
    [[nodiscard]] int runtime_version() const;

    /// The stream that a handle stands for in the current thread. Fails the call if there is none.
    [[nodiscard]] Streams::Id stream_at(Word handle);
    [[nodiscard]] Pool& pool_at(Word handle);

    /// Puts work at the end of a stream, and on the clock.
    Streams::Work enqueue(Streams::Id stream, StreamClock::Task task);

    /// What every call does that waits for the device, up to a point or for all of it: prints what kernels printed, and
    /// fails if one faulted.
    void synchronize(const std::optional<Streams::Point>& point = {});
    void note(ProgramEvent::Kind kind, const std::string& detail) { journal.add_event({kind, call, detail}, where); }
    /// Reports a mistake in the current call, and fails it.
    [[noreturn]] void fail(cudaError_t code, const std::string& kind, const std::string& message);
};

/// The calls that a program can make, by name.
class Calls {
public:
    /// `handler` takes the session and the first few of the call's arguments. Unless `always`, the call fails at once
    /// after a kernel's fault has been reported.
    template <typename Result, typename... Words>
    void add(std::initializer_list<const char*> names, Result (*handler)(Session&, Words...), bool always = false) {
        for (const char* name : names) {
            handlers_[name] = [=](Session& session, const stand_in::Request& request) -> Word {
                if (!always && session.sticky_error != cudaSuccess) throw CallFailed(session.sticky_error);
                const auto invoke = [&]<std::size_t... I>(std::index_sequence<I...>) {
                    return handler(session, static_cast<Words>(request.arguments[I])...);
                };
                if constexpr (std::is_void_v<Result>) {
                    invoke(std::index_sequence_for<Words...>{});
                    return cudaSuccess;
                } else {
                    return invoke(std::index_sequence_for<Words...>{});
                }
            };
        }
    }

    [[nodiscard]] Word carry_out(Session& session, const stand_in::Request& request) const;

private:
    std::map<std::string, std::function<Word(Session&, const stand_in::Request&)>> handlers_;
};

void add_memory_calls(Calls& calls);
void add_copy_calls(Calls& calls);
void add_library_calls(Calls& calls);
void add_launch_calls(Calls& calls);
void add_stream_calls(Calls& calls);
void add_graph_calls(Calls& calls);
void add_pool_calls(Calls& calls);
void add_query_calls(Calls& calls);
void add_texture_calls(Calls& calls);
void add_watch_calls(Calls& calls);

/// Reports a copy to or from the region whose size was in elements, not bytes. Call it when the region's use is over.
void check_short_copies(Session& session, const Region& region);
/// Reports a memset of the region with a byte that makes no useful float, once its type is known.
void check_memset(Session& session, Region& region);

}  // namespace gridlens::runtime
