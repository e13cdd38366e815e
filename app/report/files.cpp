#include "report/files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "capture/handout.hpp"
#include "core/files.hpp"
#include "data/data_file.hpp"
#include "report/chrome_trace.hpp"

namespace gridlens {

void save_as(SaveAs form, const std::filesystem::path& path, const Capture& capture, const Analysis& analysis) {
    if (form == SaveAs::chrome_trace) return write_chrome_trace(path, capture, Schedule(capture, Progress()));
    if (form == SaveAs::capture) return save_capture(path, capture, analysis);
    const SavedCapture handout = handout_of(capture, analysis);
    save_capture(path, *handout.capture, *handout.analysis);
}

void write_writers(const std::filesystem::path& path, const CapturedBuffer& buffer) {
    Buffer numbers({Scalar::i64, buffer.layout.extent});
    std::ranges::fill(numbers.bytes.span<std::int64_t>(), -1);
    std::ranges::transform(buffer.writers.all(), numbers.bytes.span<std::int64_t>().begin(),
                           [](Writer writer) { return writer.written() ? std::int64_t{writer.thread().value} : -1; });
    write_data_file(path, numbers.view());
}

void write_threads(const std::filesystem::path& path, const Capture& capture) {
    write_file(path, [&](std::ostream& out) {
        out << "block_x,block_y,block_z,thread_x,thread_y,thread_z,warp,lane,warp_slot,sm,working\n";
        for (const ThreadRecord& record : capture.threads.all()) {
            const Index3 block = record.block_idx(), thread = record.thread_idx();
            out << fmt::format("{},{},{},{},{},{},{},{},{},{},{:d}\n", block.x, block.y, block.z, thread.x, thread.y,
                               thread.z, capture.launch.block.linear(thread) / warp_size, record.lane(),
                               record.warp_slot(), record.sm().value, record.working());
        }
    });
}

}  // namespace gridlens
