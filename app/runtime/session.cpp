#include "runtime/session.hpp"

#include <fmt/format.h>

#include "engine/kernel_call.hpp"
#include "ptx/versions.hpp"
#include "runtime/error_words.hpp"
#include "runtime/hazards.hpp"
#include "runtime/host_watch.hpp"

namespace gridlens::runtime {
namespace {

/// The protection of the program's pages holds for gridlens too.
void open_range(Session& session, Word address, Word size) {
    for (Region* region : session.in_use) {
        if (address < region->host_address + region->bytes && region->host_address < address + size)
            open_pages(session, *region);
    }
}

bool has_stream_per_thread(const Plan& plan) {
    return std::ranges::any_of(plan.files.front().defines, [](std::string_view define) {
        return define.substr(0, define.find('=')) == "CUDA_API_PER_THREAD_DEFAULT_STREAM";
    });
}

}  // namespace

void Session::reply(stand_in::Reply::Kind kind, Word value, Word size) {
    const stand_in::Reply message{kind, value, size};
    child.send(std::as_bytes(std::span(&message, 1)), progress.stop_token());
}

bool Session::ask(stand_in::Reply::Kind kind, Word address, Word size) {
    reply(kind, address, size);
    std::byte answer{};
    return child.receive({&answer, 1}, progress.stop_token()) && answer == std::byte{1};
}

void Session::map_on_host(Region& region) {
    const Word address = region.allocation.address;
    if (!ask(stand_in::Reply::Kind::map, address, region.bytes) || !write(address, region.allocation.contents.all()))
        throw CallFailed(cudaErrorMemoryAllocation);
    region.host_address = address;
}

bool Session::read(Word address, std::span<std::byte> into) {
    open_range(*this, address, into.size());
    return child.read_memory(address, into);
}

bool Session::write(Word address, std::span<const std::byte> bytes) {
    open_range(*this, address, bytes.size());
    return child.write_memory(address, bytes);
}

std::string Session::get_text(Word address) {
    std::string text;
    for (char letter = 0; (letter = get<char>(address++)) != 0;) text += letter;
    return text;
}

RegisteredKernel& Session::kernel_at(Word stub) {
    const auto found = kernels.find(stub);
    if (found == kernels.end()) throw CallFailed(cudaErrorInvalidDeviceFunction);
    RegisteredKernel& kernel = found->second;
    if (std::exchange(kernel.used, true)) return kernel;
    kernel.resources = resources_of(*plan.sources[kernel.module], *kernel.entry, progress.stop_token());
    const std::uint32_t limit = std::min(default_shared_limit, plan.device.shared_bytes_per_block);
    kernel.cluster_limit = portable_cluster_blocks;
    kernel.shared_limit = limit - std::min(limit, kernel.resources.shared_bytes);
    return kernel;
}

int Session::runtime_version() const { return ptx::release_in(plan.sources.front()->ptx); }

Streams::Id Session::stream_at(Word handle) {
    if (handle == 0)
        handle = reinterpret_cast<Word>(has_stream_per_thread(plan) ? cudaStreamPerThread : cudaStreamLegacy);
    if (handle == reinterpret_cast<Word>(cudaStreamPerThread)) {
        streams.create(handle = Word{1} << 63 | thread, true);
        clock.describe(handle, fmt::format("host thread {}", thread), 0);
    }
    if (streams.exists(handle)) return handle;
    fail(cudaErrorInvalidResourceHandle, "use-after-free",
         "is given a stream that has been destroyed, or was never created.");
}

Pool& Session::pool_at(Word handle) {
    if (!pools.contains(handle)) throw CallFailed(cudaErrorInvalidValue);
    return pools.at(handle);
}

Streams::Work Session::enqueue(Streams::Id stream, StreamClock::Task task) {
    const Streams::Point after = streams.end_of(stream);
    const Streams::Work work = task.work = streams.enqueue(stream);
    task.from_graph = graph_depth > 0;
    clock.submit(std::move(task), after);
    return work;
}

void Session::synchronize(const std::optional<Streams::Point>& point) {
    if (!point) forbid_while_capturing(*this);
    const Streams::Point reached = point.value_or(streams.end_of_all());
    streams.host_waits(reached);
    clock.host_waits(reached, call);
    for (auto& [handle, pool] : pools) pool.trim_to(pool.threshold);
    forget_finished_uses(*this);
    if (!pending_output.empty()) {
        reply(stand_in::Reply::Kind::print, 0, pending_output.size());
        child.send(std::as_bytes(std::span(pending_output)), progress.stop_token());
        pending_output.clear();
    }
    sticky_error = pending_fault;
    if (sticky_error != cudaSuccess) throw CallFailed(sticky_error);
}

void Session::fail(cudaError_t code, const std::string& kind, const std::string& message) {
    journal.add_finding(kind, Severity::error, where,
                        fmt::format("{} {} The call returns {}.", call, message, error_words(code).name));
    throw CallFailed(code);
}

Word Calls::carry_out(Session& session, const stand_in::Request& request) const {
    if (request.repeats > 0 && session.repeat) session.repeat(request.repeats);  // The session is still at that call.
    session.call.assign(request.name.data(), strnlen(request.name.data(), request.name.size()));
    session.where = request.frames;
    session.thread = request.thread;
    const auto handler = handlers_.find(session.call);
    if (handler == handlers_.end()) throw Error("the program has overwritten gridlens's connection to it");
    try {
        return handler->second(session, request);
    } catch (const CallFailed& failure) {
        // Work that is not done yet is no error to remember.
        if (failure.code != cudaErrorNotReady) session.last_errors[session.thread] = failure.code;
        return failure.code;
    }
}

}  // namespace gridlens::runtime
