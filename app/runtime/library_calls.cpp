#include <fmt/format.h>

#include <algorithm>

#include "runtime/copy_ends.hpp"
#include "runtime/hazards.hpp"

// What the stand-ins for cuBLAS, cuRAND and cuFFT ask for. They do the arithmetic themselves.
namespace gridlens::runtime {
namespace {

/// A call of cuBLAS or its kin is one piece of work in its stream, for as long as the device's peak rates would take.
void begin_library_call(Session& session, Word name, Word handle, Word flops, Word bytes, Word on_tensor_cores) {
    session.library_call = session.call = session.get_text(name);
    const Streams::Id stream = session.stream_at(handle);
    if (stream == Streams::legacy) forbid_while_capturing(session, stream);
    if (capture_of(session, stream)) throw Error(fmt::format("gridlens cannot capture {} in a graph", session.call));
    const Device& device = session.plan.device;
    const double peak =
        2e-3 * device.sms * device.clock_mhz * (on_tensor_cores != 0 ? tensor_lanes(device) : device.fp32_lanes);
    const double ns =
        std::max(static_cast<double>(flops) / peak, static_cast<double>(bytes) / device.rates.dram_gb_per_s);
    session.library_work = session.enqueue(
        stream,
        {.name = session.call, .alone_ns = device.rates.launch_ns + ns, .sms = static_cast<double>(device.sms)});
    session.note(ProgramEvent::Kind::on_device, "on the CPU");
    session.journal.remark(
        "Calls of cuBLAS, cuRAND and cuFFT are worked out on the CPU. Their times are modelled, from the device's peak "
        "rates.");
}

void remark_of_library(Session& session, Word text) { session.journal.remark(session.get_text(text)); }

/// Between the device's memory and the dense copy that the library works on.
void move_for_library(Session& session, Word device, Word pitch, Word host, Word width, Word height, Word writes) {
    session.call = session.library_call;
    if (width == 0 || height == 0) return;
    const Rows rows = pitch == width ? Rows{width * height} : Rows{width, height};
    const End theirs =
        checked_end(session, device, pitch == width ? rows.width : pitch, rows, writes != 0 ? "result" : "input", true);
    const End own{host, rows.width};
    Use use{session.library_work, session.call, session.where};
    (writes != 0 ? use.written : use.read) = theirs.bytes(rows);
    add_use(session, *theirs.region, std::move(use));
    if (writes != 0) carry_unset(theirs, own, rows);
    for (Word row = 0; row < rows.height; ++row)
        move_row(session, writes != 0 ? theirs : own, writes != 0 ? own : theirs, row, rows.width);
}

}  // namespace

void add_library_calls(Calls& calls) {
    calls.add({"begin_library_call"}, begin_library_call);
    calls.add({"library_remark"}, remark_of_library);
    calls.add({"move_for_library"}, move_for_library);
}

}  // namespace gridlens::runtime
