#include "runtime/session.hpp"

#include <fmt/format.h>

#include "engine/kernel_call.hpp"
#include "ptx/versions.hpp"
#include "runtime/error_words.hpp"

namespace gridlens::runtime {

void Session::reply(stand_in::Reply::Kind kind, Word value, Word size) {
    const stand_in::Reply message{kind, value, size};
    child.send(std::as_bytes(std::span(&message, 1)), progress.stop_token());
}

void Session::map_on_host(Region& region) {
    reply(stand_in::Reply::Kind::map, region.allocation.address, region.bytes);
    std::byte mapped{};
    region.on_host = child.receive({&mapped, 1}, progress.stop_token()) && mapped == std::byte{1} &&
                     child.write_memory(region.allocation.address, region.allocation.contents.all());
    if (!region.on_host) throw CallFailed(cudaErrorMemoryAllocation);
}

std::string Session::get_text(Word address) const {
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
    kernel.shared_limit = limit - std::min(limit, kernel.resources.shared_bytes);
    return kernel;
}

int Session::runtime_version() const { return ptx::release_in(plan.sources.front()->ptx); }

void Session::synchronize() {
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
    session.call.assign(request.name.data(), strnlen(request.name.data(), request.name.size()));
    session.where = request.frames;
    const auto handler = handlers_.find(session.call);
    if (handler == handlers_.end()) throw Error("the program has overwritten gridlens's connection to it");
    try {
        return handler->second(session, request);
    } catch (const CallFailed& failure) {
        return session.last_error = failure.code;
    }
}

}  // namespace gridlens::runtime
