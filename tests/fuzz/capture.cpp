#include <zip.h>

#include <algorithm>
#include <set>

#include "capture/handout.hpp"
#include "capture/verdict.hpp"
#include "core/error.hpp"
#include "engine/program_file.hpp"
#include "fuzz/targets.hpp"

namespace gridlens::fuzz {
namespace {

/// Unlike an Archive it does not compress, which would take most of the fuzzer's time.
std::filesystem::path zipped(std::string_view entries) {
    std::filesystem::path path = scratch_file("input.gridlens", "");
    std::filesystem::remove(path);
    zip_t* zip = zip_open(path.c_str(), ZIP_CREATE, nullptr);
    require(zip != nullptr);
    while (entries.starts_with("=== ") && entries.find('\n') != std::string_view::npos) {
        const std::string name(entries.substr(4, entries.find('\n') - 4));
        entries.remove_prefix(4 + name.size() + 1);
        const std::string_view contents = entries.substr(0, entries.find("\n=== "));
        entries.remove_prefix(std::min(contents.size() + 1, entries.size()));
        zip_source_t* source = zip_source_buffer(zip, contents.data(), contents.size(), 0);
        const zip_int64_t index = zip_file_add(zip, name.c_str(), source, 0);
        index < 0 ? zip_source_free(source) : void(zip_set_file_compression(zip, index, ZIP_CM_STORE, 0));
    }
    if (zip_close(zip) != 0) zip_discard(zip);
    return path;
}

/// What the views take for granted.
void check(const Capture& capture, const Analysis& analysis) {
    const Launch& launch = capture.launch;
    require(capture.threads.size() == launch.threads() && capture.warps.size() == launch.warps());
    require(capture.blocks.size() == launch.blocks() && capture.occupancy.blocks_per_sm > 0);
    for (const BlockRecord& block : capture.blocks.all()) require(capture.counts.blocks_on_sm.at(block.sm.value) > 0);
    std::set<std::string> names;
    for (const CapturedBuffer& buffer : capture.buffers) {
        require(names.insert(buffer.name).second);
        require(buffer.before.size() == buffer.layout.bytes() && buffer.after.size() == buffer.layout.bytes());
        require(buffer.writes.written == 0 || buffer.writers.size() == buffer.layout.elements());
    }
    for (const auto& [name, reads] : analysis.reads) require(reads.size() == capture.buffer(name).layout.elements());
    for (const auto& [name, comparison] : analysis.comparisons)
        require(comparison.differs.size() == capture.buffer(name).layout.elements());
    require(verdict(capture, analysis) == verdict(*handout_of(capture, analysis).capture, analysis));
}

}  // namespace

void capture(std::string_view input) {
    const auto path = input.starts_with("=== ") ? zipped(input) : scratch_file("input.gridlens", input);
    if (const auto program = load_program(path)) {
        for (const auto& launch : program->kept_launches()) check(*launch->capture, *launch->saved_analysis);
    } else {
        const SavedCapture saved = load_capture(path);
        check(*saved.capture, *saved.analysis);
    }
}

}  // namespace gridlens::fuzz
