#include "report/chrome_trace.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

/// Process and thread 0 are the idle task to Perfetto, and a thread's id must not recur in another process.
struct Ids {
    std::uint32_t process;
    std::size_t thread;
};

void write_name(std::ostream& out, const char* kind, Ids ids, const char* field, const Json& value) {
    out << fmt::format(",\n{{\"ph\":\"M\",\"name\":\"{}\",\"pid\":{},\"tid\":{},\"args\":{{\"{}\":{}}}}}", kind,
                       ids.process, ids.thread, field, value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void write_track(std::ostream& out, const Capture& capture, const Track& track, Ids ids) {
    const std::span<const BlockRecord> blocks = capture.blocks.all();
    for (const Bar& bar : track) {
        // In whole nanoseconds, so that rounding cannot make neighbours overlap.
        const double start = std::round(bar.start_ns), end = std::round(bar.end_ns);
        out << fmt::format(
            ",\n{{\"ph\":\"X\",\"name\":\"block {}\",\"pid\":{},\"tid\":{},\"ts\":{:.3f},\"dur\":{:.3f},"
            "\"args\":{{\"block\":{},\"working_threads\":{}}}}}",
            to_string(capture.launch.grid.position(bar.block.value)), ids.process, ids.thread, start / 1000,
            (end - start) / 1000, bar.block.value, blocks[bar.block.value].working_threads);
    }
}

}  // namespace

void write_chrome_trace(const std::filesystem::path& path, const Capture& capture, const Schedule& schedule) {
    const Json about = {{"kernel", capture.kernel.name},
                        {"device", capture.device.name},
                        {"placement", placement_of(capture.engine)},
                        {"grid", capture.launch.grid},
                        {"block", capture.launch.block}};
    write_file(path, [&](std::ostream& out) {
        out << "{\"displayTimeUnit\":\"ns\",\"otherData\":" << json_text(about) << ",\"traceEvents\":[\n"
            << R"({"ph":"M","name":"gridlens","pid":1,"tid":1,"args":{}})";
        std::size_t thread = schedule.sms.size();
        for (const SmId sm : schedule.used) {
            const std::uint32_t process = sm.value + 1;
            write_name(out, "process_name", {process, process}, "name",
                       fmt::format("SM {} of {}, {}", sm.value, capture.device.name, placement_of(capture.engine)));
            write_name(out, "process_sort_index", {process, process}, "sort_index", sm.value);
            for (std::size_t slot = 0; slot < schedule.sms[sm.value].size(); ++slot) {
                write_name(out, "thread_name", {process, ++thread}, "name", fmt::format("block slot {}", slot));
                write_track(out, capture, schedule.sms[sm.value][slot], {process, thread});
            }
        }
        out << "\n]}\n";
    });
}

}  // namespace gridlens
