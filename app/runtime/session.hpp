#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "engine/program_plan.hpp"
#include "runtime/device_memory.hpp"
#include "runtime/executable.hpp"
#include "runtime/journal.hpp"
#include "toolchain/process.hpp"

namespace gridlens::runtime {

using Word = std::uint64_t;

/// The shared memory that a block gets unless the program opts in to more.
inline constexpr std::uint32_t default_shared_limit = 48 << 10;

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
    KernelResources resources;
    bool used = false;  ///< Until then it is not assembled, and has no resources and no limit.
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

    DeviceMemory memory;
    std::size_t modules = 0;
    std::map<Word, RegisteredKernel> kernels;  ///< By the address of the host's stub.
    std::map<Word, Word> symbols;              ///< Device addresses, by those of the host's shadows.
    std::set<Word> streams;
    std::map<Word, std::optional<std::uint64_t>> events;  ///< When each was last recorded.
    Word next_handle = 16;                                ///< Past the special streams.
    std::uint64_t clock_ns = 0;

    cudaError_t last_error = cudaSuccess;
    /// A kernel's fault is reported by the next call that waits for the device, and by every call after that.
    /// Even so, cudaGetLastError clears the last error until the next such call.
    cudaError_t pending_fault = cudaSuccess, sticky_error = cudaSuccess;
    std::set<std::size_t> unchecked;  ///< Findings of failed launches whose error the program has not fetched.
    std::string pending_output;
    stand_in::Frames printed_at{};

    void reply(stand_in::Reply::Kind kind, Word value, Word size = 0);
    /// Maps a region into the program, which holds its contents from then on.
    void map_on_host(Region& region);

    /// These fail the call with cudaErrorInvalidValue where the program has no such memory.
    template <typename T>
    [[nodiscard]] T get(Word address) const {
        T value{};
        if (!child.read_memory(address, std::as_writable_bytes(std::span(&value, 1))))
            throw CallFailed(cudaErrorInvalidValue);
        return value;
    }
    template <typename T>
    void put(Word address, const T& value) const {
        if (!child.write_memory(address, std::as_bytes(std::span(&value, 1)))) throw CallFailed(cudaErrorInvalidValue);
    }
    [[nodiscard]] std::string get_text(Word address) const;

    [[nodiscard]] RegisteredKernel& kernel_at(Word stub);

    /// The CUDART_VERSION that the program was built with.
    [[nodiscard]] int runtime_version() const;

    /// What every call does that waits for the device: prints what kernels printed, and fails if one faulted.
    void synchronize();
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
void add_launch_calls(Calls& calls);
void add_stream_calls(Calls& calls);
void add_query_calls(Calls& calls);

/// Reports a copy to or from the region whose size was in elements, not bytes. Call it when the region's use is over.
void check_short_copies(Session& session, const Region& region);

}  // namespace gridlens::runtime
