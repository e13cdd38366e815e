#include <fmt/format.h>

#include <algorithm>

#include "runtime/error_words.hpp"
#include "runtime/host_watch.hpp"
#include "runtime/work.hpp"

// Streams, events, waiting and errors. Work is done as it is asked for, so a query always finds it finished.
namespace gridlens::runtime {
namespace {

constexpr int most_urgent = -5;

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

void wait_for_stream(Session& session, Word handle) {
    const Streams::Id stream = session.stream_at(handle);
    forbid_while_capturing(session, stream);
    wait_until(session, session.streams.end_of(stream));
}

void wait_for_event(Session& session, Word handle) {
    const Event& event = event_at(session, handle);
    if (event.capture != 0) throw CallFailed(cudaErrorCapturedEvent);
    wait_until(session, event.point);
}

void create_stream(Session& session, Word pointer, unsigned flags, int priority) {
    priority = std::clamp(priority, most_urgent, 0);
    session.put(pointer, session.next_handle);
    session.clock.describe(
        session.next_handle,
        fmt::format("stream {}{}", ++session.streams_made, priority == 0 ? "" : fmt::format(", priority {}", priority)),
        priority);
    session.streams.create(session.next_handle++, (flags & cudaStreamNonBlocking) == 0);
}

void priority_range(Session& session, Word least, Word greatest) {
    if (least != 0) session.put(least, 0);
    if (greatest != 0) session.put(greatest, most_urgent);
}

void stream_priority(Session& session, Word stream, Word priority) {
    session.put(priority, session.clock.priority_of(session.stream_at(stream)));
}

void stream_flags(Session& session, Word stream, Word flags) {
    session.put<unsigned>(flags, session.streams.is_blocking(session.stream_at(stream)) ? 0 : cudaStreamNonBlocking);
}

void launch_host_function(Session& session, Word stream, Word function, Word data) {
    do_or_capture(session, stream, cudaGraphNodeTypeHost, host_work(function, data));
}

void destroy_stream(Session& session, Word stream) {
    if (stream <= reinterpret_cast<Word>(cudaStreamPerThread)) throw CallFailed(cudaErrorInvalidResourceHandle);
    const Streams::Id id = session.stream_at(stream);
    std::erase_if(session.captures, [&](const StreamCapture& capture) { return capture.origin == id; });
    session.streams.destroy(id);
}

void create_event(Session& session, Word pointer, unsigned flags) {
    session.put(pointer, session.next_handle);
    session.events[session.next_handle++].timed = (flags & cudaEventDisableTiming) == 0;
}

void destroy_event(Session& session, Word event) {
    if (session.events.erase(event) == 0) throw CallFailed(cudaErrorInvalidResourceHandle);
}

void record_event(Session& session, Word handle, Word stream_handle) {
    Event& event = event_at(session, handle);
    const Streams::Id stream = session.stream_at(stream_handle);
    if (const StreamCapture* capture = capture_of(session, stream)) {
        event = {.timed = event.timed, .capture = capture->number, .nodes = capture->tails.at(stream)};
        return;
    }
    forbid_while_capturing(session, stream);
    event = {event.timed, session.clock.host_ns(), session.streams.end_of(stream)};
}

void order_after_event(Session& session, Word stream_handle, Word handle) {
    const Event& event = event_at(session, handle);
    const Streams::Id stream = session.stream_at(stream_handle);
    StreamCapture* const own = capture_of(session, stream);
    if (event.capture == 0 && !own) return session.streams.make_wait(stream, event.point);
    const auto capture = std::ranges::find(session.captures, event.capture, &StreamCapture::number);
    if (capture == session.captures.end() || (own && own != &*capture)) {
        if (own) own->invalidated = true;
        session.fail(own ? cudaErrorStreamCaptureIsolation : cudaErrorInvalidValue, "bad-capture",
                     "joins work inside a capture with work outside it. Record the event within the same capture.");
    }
    capture->tails[stream].insert(event.nodes.begin(), event.nodes.end());
}

void elapsed_time(Session& session, Word milliseconds, Word start, Word end) {
    const Event &from = event_at(session, start), &to = event_at(session, end);
    if (!from.asked_ns || !to.asked_ns || !from.timed || !to.timed) throw CallFailed(cudaErrorInvalidResourceHandle);
    if (!session.streams.is_reached(from.point) || !session.streams.is_reached(to.point)) {
        session.fail(cudaErrorNotReady, "unsynchronized",
                     "asks for the time of an event that the device may not have reached: call cudaEventSynchronize on "
                     "it first.");
    }
    const auto time_of = [&](const Event& event) {
        return std::max(*event.asked_ns, session.clock.reached_ns(event.point));
    };
    session.put(milliseconds, static_cast<float>((time_of(to) - time_of(from)) / 1e6));
    session.journal.remark(
        fmt::format("The program reads event times. They are not a real GPU's times: they come from a model of its "
                    "streams, with {}.",
                    session.plan.engine == EngineKind::gpu ? "the times of kernels under probes" : "modelled kernels"));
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

// Work is done when it is asked for, so a stream has always caught up. The host counts as having waited, since the
// function can tell it in ways that gridlens does not see.
StreamWork host_work(Word function, Word data) {
    return [=](Session& session, Streams::Id stream) {
        wait_until(session, session.streams.end_of(stream));
        watch_memory_in_use(session);
        session.reply(stand_in::Reply::Kind::call, function, data);
        session.serve_until_returned();
    };
}

void add_stream_calls(Calls& calls) {
    calls.add({"cudaLaunchHostFunc"}, launch_host_function);
    calls.add({"cudaDeviceGetStreamPriorityRange"}, priority_range);
    calls.add({"cudaStreamGetPriority"}, stream_priority);
    calls.add({"cudaStreamGetFlags"}, stream_flags);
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
