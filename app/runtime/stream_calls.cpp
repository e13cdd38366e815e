#include <fmt/format.h>

#include "runtime/error_words.hpp"
#include "runtime/session.hpp"

// Streams, events, waiting and errors. Work is done as it is asked for, so a query always finds it finished.
namespace gridlens::runtime {
namespace {

Event& event_at(Session& session, Word handle) {
    const auto found = session.events.find(handle);
    if (found == session.events.end()) throw CallFailed(cudaErrorInvalidResourceHandle);
    return found->second;
}

void wait_until(Session& session, const std::optional<Streams::Point>& point) {
    session.note(ProgramEvent::Kind::synchronize, "");
    session.synchronize(point);
}

void wait(Session& session) { wait_until(session, std::nullopt); }

void wait_for_stream(Session& session, Word stream) {
    wait_until(session, session.streams.end_of(session.stream_at(stream)));
}

void wait_for_event(Session& session, Word event) { wait_until(session, event_at(session, event).point); }

void create_stream(Session& session, Word pointer, unsigned flags) {
    session.put(pointer, session.next_handle);
    session.streams.create(session.next_handle++, (flags & cudaStreamNonBlocking) == 0);
}

void destroy_stream(Session& session, Word stream) {
    if (stream <= reinterpret_cast<Word>(cudaStreamPerThread)) throw CallFailed(cudaErrorInvalidResourceHandle);
    session.streams.destroy(session.stream_at(stream));
}

void create_event(Session& session, Word pointer, unsigned flags) {
    session.put(pointer, session.next_handle);
    session.events[session.next_handle++].timed = (flags & cudaEventDisableTiming) == 0;
}

void destroy_event(Session& session, Word event) {
    if (session.events.erase(event) == 0) throw CallFailed(cudaErrorInvalidResourceHandle);
}

void record_event(Session& session, Word handle, Word stream) {
    Event& event = event_at(session, handle);
    event.point = session.streams.end_of(session.stream_at(stream));
    event.time_ns = session.clock_ns;
}

void order_after_event(Session& session, Word stream, Word event) {
    session.streams.make_wait(session.stream_at(stream), event_at(session, event).point);
}

void elapsed_time(Session& session, Word milliseconds, Word start, Word end) {
    const Event &from = event_at(session, start), &to = event_at(session, end);
    if (!from.time_ns || !to.time_ns || !from.timed || !to.timed) throw CallFailed(cudaErrorInvalidResourceHandle);
    if (!session.streams.is_reached(from.point) || !session.streams.is_reached(to.point)) {
        session.fail(cudaErrorNotReady, "unsynchronized",
                     "asks for the time of an event that the device may not have reached: call cudaEventSynchronize on "
                     "it first.");
    }
    session.put(milliseconds,
                static_cast<float>((static_cast<double>(*to.time_ns) - static_cast<double>(*from.time_ns)) / 1e6));
    session.journal.remark(fmt::format(
        "The program reads event times. They are not a real GPU's times for the plain kernel: they "
        "add up {}, and a fixed rate for copies.",
        session.plan.engine == EngineKind::gpu ? "the times of kernels slowed by probes" : "modelled times"));
}

Word peek_error(Session& session) {
    session.unchecked.clear();
    return session.last_errors[session.thread];
}

Word take_error(Session& session) {
    const Word error = peek_error(session);
    session.last_errors.erase(session.thread);
    return error;
}

void error_text(Session& session, int error, Word text, Word room) {
    const std::string_view words =
        session.call == "cudaGetErrorName" ? error_words(error).name : error_words(error).text;
    static_cast<void>(session.write(text, std::as_bytes(std::span(words.substr(0, room - 1)))));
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
