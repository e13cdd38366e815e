#include <fmt/format.h>

#include "runtime/error_words.hpp"
#include "runtime/session.hpp"

// Streams, events, waiting and errors. Each call is carried out as it is made, which is one of the orders that streams
// allow.
namespace gridlens::runtime {
namespace {

void check_stream(const Session& session, Word stream) {
    const bool is_default = stream <= reinterpret_cast<Word>(cudaStreamPerThread);
    if (!is_default && !session.streams.contains(stream)) throw CallFailed(cudaErrorInvalidResourceHandle);
}

std::optional<std::uint64_t>& event_time(Session& session, Word event) {
    const auto found = session.events.find(event);
    if (found == session.events.end()) throw CallFailed(cudaErrorInvalidResourceHandle);
    return found->second;
}

void wait(Session& session) {
    session.note(ProgramEvent::Kind::synchronize, "");
    session.synchronize();
}

void wait_for_stream(Session& session, Word stream) {
    check_stream(session, stream);
    wait(session);
}

void wait_for_event(Session& session, Word event) {
    event_time(session, event);
    wait(session);
}

void create_stream(Session& session, Word pointer) {
    session.put(pointer, *session.streams.insert(session.next_handle++).first);
}

void destroy_stream(Session& session, Word stream) {
    if (session.streams.erase(stream) == 0) throw CallFailed(cudaErrorInvalidResourceHandle);
}

void create_event(Session& session, Word pointer) {
    session.put(pointer, session.events.try_emplace(session.next_handle++).first->first);
}

void destroy_event(Session& session, Word event) {
    if (session.events.erase(event) == 0) throw CallFailed(cudaErrorInvalidResourceHandle);
}

void record_event(Session& session, Word event, Word stream) {
    check_stream(session, stream);
    event_time(session, event) = session.clock_ns;
}

void order_after_event(Session& session, Word stream, Word event) {
    check_stream(session, stream);
    event_time(session, event);
}

void elapsed_time(Session& session, Word milliseconds, Word start, Word end) {
    const auto from = event_time(session, start), to = event_time(session, end);
    if (!from || !to) throw CallFailed(cudaErrorInvalidResourceHandle);
    session.put(milliseconds, static_cast<float>((static_cast<double>(*to) - static_cast<double>(*from)) / 1e6));
    session.journal.remark(fmt::format(
        "The program reads event times. They are not a real GPU's times for the plain kernel: they "
        "add up {}, and a fixed rate for copies.",
        session.plan.engine == EngineKind::gpu ? "the times of kernels slowed by probes" : "modelled times"));
}

Word peek_error(Session& session) {
    session.unchecked.clear();
    return session.last_error;
}

Word take_error(Session& session) {
    const Word error = peek_error(session);
    session.last_error = cudaSuccess;
    return error;
}

void error_text(Session& session, int error, Word text, Word room) {
    const std::string_view words =
        session.call == "cudaGetErrorName" ? error_words(error).name : error_words(error).text;
    static_cast<void>(session.child.write_memory(text, std::as_bytes(std::span(words.substr(0, room - 1)))));
}

}  // namespace

void add_stream_calls(Calls& calls) {
    calls.add({"cudaDeviceSynchronize"}, wait);
    calls.add({"cudaStreamSynchronize", "cudaStreamQuery"}, wait_for_stream);
    calls.add({"cudaEventSynchronize", "cudaEventQuery"}, wait_for_event);
    calls.add({"cudaStreamCreate", "cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority"}, create_stream);
    calls.add({"cudaStreamDestroy"}, destroy_stream);
    calls.add({"cudaStreamWaitEvent"}, order_after_event);
    calls.add({"cudaEventCreate", "cudaEventCreateWithFlags"}, create_event);
    calls.add({"cudaEventDestroy"}, destroy_event);
    calls.add({"cudaEventRecord"}, record_event);
    calls.add({"cudaEventElapsedTime"}, elapsed_time);
    calls.add({"cudaPeekAtLastError"}, peek_error, true);
    calls.add({"cudaGetLastError"}, take_error, true);
    calls.add({"cudaGetErrorName", "cudaGetErrorString"}, error_text, true);
}

}  // namespace gridlens::runtime
