#include "capture/capture_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "capture/archive.hpp"
#include "capture/json.hpp"
#include "core/error.hpp"
#include "data/npy.hpp"

namespace gridlens {
namespace {

using Entry = Archive::Entry;

Entry threads_entry(const Launch& launch) { return {"threads", "<u4", {launch.threads(), 4}}; }
Entry warps_entry(const Launch& launch) { return {"warps", "<u8", {launch.warps(), 2}}; }

Entry contents_entry(const CapturedBuffer& buffer, const char* part) {
    return {buffer.name + "/" + part, npy_type(buffer.layout.scalar), npy_shape(buffer.layout)};
}

/// An array with one number for each of the buffer's elements.
Entry map_entry(const CapturedBuffer& buffer, const char* part, Scalar type) {
    return {buffer.name + "/" + part, npy_type(type), npy_shape({type, buffer.layout.extent})};
}

template <typename T>
void add(Archive& archive, const Entry& entry, const Array<T>& array) {
    archive.add_array(entry, std::as_bytes(array.all()));
}

Json save_buffer(Archive& archive, const CapturedBuffer& buffer, const Analysis& analysis) {
    const bool written = buffer.writes.written > 0;
    const auto reads = analysis.reads.find(buffer.name);
    Json json = {{"name", buffer.name},
                 {"address", buffer.address},
                 {"layout", buffer.layout},
                 {"written", written},
                 {"reads", reads != analysis.reads.end()}};
    add(archive, contents_entry(buffer, "before"), buffer.before);
    if (written || buffer.changed()) add(archive, contents_entry(buffer, "after"), buffer.after);
    if (written) add(archive, map_entry(buffer, "writers", Scalar::u32), buffer.writers);
    if (!written && buffer.changed()) json["changed"] = true;
    if (reads != analysis.reads.end()) add(archive, map_entry(buffer, "reads", Scalar::u32), reads->second);
    if (const auto compared = analysis.comparisons.find(buffer.name); compared != analysis.comparisons.end()) {
        json["compared_with"] = compared->second.reference;
        add(archive, map_entry(buffer, "differs", Scalar::u8), compared->second.differs);
    }
    return json;
}

CapturedBuffer load_buffer(const Archive& archive, const Json& json, const Launch& launch, Analysis& analysis) {
    CapturedBuffer buffer{.name = json.at("name"), .address = json.at("address"), .layout = json.at("layout")};
    check_layout(buffer.layout, buffer.name);
    buffer.before = buffer.after = Array<std::byte>(archive.read_array(contents_entry(buffer, "before")));
    buffer.range_before = buffer.range_after = value_range({buffer.layout, buffer.before.all()});
    if (json.at("written") || json.value("changed", false)) {
        buffer.after = Array<std::byte>(archive.read_array(contents_entry(buffer, "after")));
        buffer.range_after = value_range({buffer.layout, buffer.after.all()});
    }
    if (json.at("written")) {
        buffer.writers = Array<Writer>(archive.read_array(map_entry(buffer, "writers", Scalar::u32)));
        const auto stray = [&](Writer writer) { return writer.written() && writer.thread().value >= launch.threads(); };
        if (std::ranges::any_of(buffer.writers.all(), stray)) archive.damaged("a writer is not in the launch");
        buffer.writes = count_writes(launch, buffer.layout, buffer.writers.all());
    }
    if (json.at("reads")) {
        analysis.reads[buffer.name] = Array<std::uint32_t>(archive.read_array(map_entry(buffer, "reads", Scalar::u32)));
    }
    if (json.contains("compared_with")) {
        const Array<std::uint8_t> differs(archive.read_array(map_entry(buffer, "differs", Scalar::u8)));
        analysis.comparisons[buffer.name] = {json["compared_with"],
                                             differs.size() - std::ranges::count(differs.all(), 0), differs};
    }
    return buffer;
}

Json analysis_json(const Analysis& analysis) {
    Json json = {{"findings", analysis.findings}, {"lines", analysis.lines}, {"remarks", analysis.remarks}};
    if (analysis.memory) json["memory"] = *analysis.memory;
    if (analysis.blocks_checked) json["blocks_checked"] = *analysis.blocks_checked;
    if (analysis.plain_ns) json["plain_ns"] = *analysis.plain_ns;
    return json;
}

Analysis load_analysis(const Json& json) {
    Analysis analysis{.findings = json.at("findings"), .remarks = json.at("remarks")};
    json.at("lines").get_to(analysis.lines);
    if (json.contains("memory")) analysis.memory = json["memory"].get<MemoryCounts>();
    if (json.contains("blocks_checked")) analysis.blocks_checked = json["blocks_checked"].get<std::uint64_t>();
    if (json.contains("plain_ns")) analysis.plain_ns = json["plain_ns"].get<std::uint64_t>();
    return analysis;
}

/// These are apart from the manifest, which has only whole numbers.
Json model_json(const Capture& capture, const Analysis& analysis) {
    Json json = {{"device", preset_json(capture.device)}};
    if (const std::optional<Cost>& cost = capture.cost ? capture.cost : analysis.cost) json["cost"] = *cost;
    return json;
}

void load_model(const Json& json, Capture& capture, Analysis& analysis) {
    capture.device.rates = json.at("device").get<Device>().rates;
    if (json.contains("cost"))
        (capture.engine == EngineKind::emulator ? capture.cost : analysis.cost) = json["cost"].get<Cost>();
}

/// Loads the records, and derives from them what the file leaves out.
void load_records(const Archive& archive, Capture& capture) {
    capture.threads = Array<ThreadRecord>(archive.read_array(threads_entry(capture.launch)));
    capture.warps = Array<WarpRecord>(archive.read_array(warps_entry(capture.launch)));
    if (std::ranges::any_of(capture.threads.all(), [](const ThreadRecord& r) { return r.sm().value >= 4 * max_sms; }) ||
        std::ranges::any_of(capture.warps.all(), [](const WarpRecord& r) { return r.end_ns < r.start_ns; })) {
        archive.damaged("its records are impossible");
    }
    auto summary = summarize_launch(capture.launch, capture.device.sms, capture.threads.all(), capture.warps.all());
    capture.counts = std::move(summary.counts);
    capture.counts.duration_ns = std::max<std::uint64_t>(capture.counts.duration_ns, capture.timer_step_ns);
    capture.blocks = std::move(summary.blocks);
}

SavedCapture load(const Archive& archive, const Json& manifest) {
    Capture capture{.engine = manifest.at("engine") == "gpu" ? EngineKind::gpu : EngineKind::emulator,
                    .device = manifest.at("device"),
                    .kernel = read_kernel(archive, manifest.at("kernel")),
                    .launch = manifest.at("launch"),
                    .parameters = manifest.value("parameters", std::vector<std::byte>()),
                    .run_blocks_per_sm = manifest.at("run_blocks_per_sm"),
                    .timer_step_ns = manifest.at("timer_step_ns"),
                    .light_probes = manifest.value("light_probes", false),
                    .all_writers_known = manifest.value("all_writers_known", true),
                    .children = manifest.value("children", std::vector<ChildGrid>()),
                    .children_left_out = manifest.value("children_left_out", std::uint64_t{0}),
                    .printf_text = archive.read_text("printf.txt"),
                    .printf_calls_dropped = manifest.at("printf_calls_dropped"),
                    .faults = manifest.at("faults"),
                    .remarks = manifest.at("remarks")};
    const KernelResources& resources = capture.kernel.resources;
    check_launch(capture.launch, capture.device);
    check_resources(capture.launch, resources, capture.device);
    capture.occupancy = occupancy(capture.device, capture.launch.threads_per_block(), resources.registers,
                                  resources.shared_bytes + capture.launch.shared_bytes);
    capture.run_blocks_per_sm = std::clamp(capture.run_blocks_per_sm, 1U, capture.device.blocks_per_sm);
    load_records(archive, capture);
    for (std::uint32_t depth = 0; const ChildGrid& child : capture.children) {
        if (child.depth - 1 > std::exchange(depth, child.depth) || child.ancestor.value >= capture.launch.threads())
            archive.damaged("its tree of grids is impossible");
    }
    Analysis analysis = load_analysis(manifest.at("analysis"));
    if (archive.has("model.json")) load_model(archive.read_json("model.json", true), capture, analysis);
    for (const Json& buffer : manifest.at("buffers")) {
        if (capture.find_buffer(buffer.at("name").get<std::string>())) archive.damaged("it lists a buffer twice");
        capture.buffers.push_back(load_buffer(archive, buffer, capture.launch, analysis));
    }
    return {std::make_shared<const Capture>(std::move(capture)), std::make_shared<const Analysis>(std::move(analysis))};
}

}  // namespace

Json add_kernel(Archive& archive, const KernelCall& kernel) {
    archive.add_text("source.cu", kernel.source);
    archive.add_text("kernel.ptx", kernel.ptx);
    if (kernel.ptx_as_written) archive.add_text("debug.ptx", *kernel.ptx_as_written);
    Json json = {{"name", kernel.name},
                 {"entry", kernel.entry},
                 {"source_name", kernel.source_name},
                 {"registers", kernel.resources.registers},
                 {"registers_estimated", kernel.resources.estimated},
                 {"static_shared_bytes", kernel.resources.shared_bytes},
                 {"arguments", kernel.arguments},
                 {"fitted_to", kernel.fitted_to},
                 {"per_thread", kernel.per_thread},
                 {"shown", kernel.shown}};
    if (!kernel.textures.empty()) json["textures"] = kernel.textures;
    return json;
}

KernelCall read_kernel(const Archive& archive, const Json& json) {
    return {
        .name = json.at("name"),
        .entry = json.at("entry"),
        .source_name = json.at("source_name"),
        .source = archive.read_text("source.cu"),
        .ptx = archive.read_text("kernel.ptx"),
        .ptx_as_written =
            archive.has("debug.ptx") ? std::make_shared<const std::string>(archive.read_text("debug.ptx")) : nullptr,
        .resources = {json.at("registers"), json.at("static_shared_bytes"), json.value("registers_estimated", false)},
        .arguments = json.at("arguments"),
        .fitted_to = json.at("fitted_to"),
        .per_thread = json.value("per_thread", Dim3{}),
        .shown = json.at("shown"),
        .textures = json.value("textures", std::vector<Texture>())};
}

void add_capture(Archive& archive, const Capture& capture, const Analysis& analysis) {
    Json manifest = {{"format", capture_format},
                     {"engine", name_of(capture.engine)},
                     {"device", capture.device},
                     {"kernel", add_kernel(archive, capture.kernel)},
                     {"launch", capture.launch},
                     {"parameters", capture.parameters},
                     {"run_blocks_per_sm", capture.run_blocks_per_sm},
                     {"timer_step_ns", capture.timer_step_ns},
                     {"buffers", Json::array()},
                     {"printf_calls_dropped", capture.printf_calls_dropped},
                     {"faults", capture.faults},
                     {"remarks", capture.remarks},
                     {"analysis", analysis_json(analysis)}};
    if (capture.light_probes) manifest["light_probes"] = true;
    if (!capture.all_writers_known) manifest["all_writers_known"] = false;
    if (!capture.children.empty()) manifest["children"] = capture.children;
    if (capture.children_left_out > 0) manifest["children_left_out"] = capture.children_left_out;

    add(archive, threads_entry(capture.launch), capture.threads);
    add(archive, warps_entry(capture.launch), capture.warps);
    for (const CapturedBuffer& buffer : capture.buffers)
        manifest["buffers"].push_back(save_buffer(archive, buffer, analysis));
    archive.add_text("manifest.json", json_text(manifest));
    archive.add_text("model.json", json_text(model_json(capture, analysis)));
    archive.add_text("printf.txt", capture.printf_text);
}

SavedCapture read_capture(const Archive& archive) {
    try {
        const Json manifest = archive.read_json("manifest.json");
        if (const std::int64_t format = manifest.at("format"); format > capture_format) {
            throw Error(fmt::format("{} was saved by a newer gridlens, in format {}; this one reads up to format {}. "
                                    "Update gridlens to open it",
                                    archive.path().string(), format, capture_format),
                        "source");
        }
        return load(archive, manifest);
    } catch (const Json::exception& error) {
        archive.damaged(fmt::format("its manifest is not as expected ({})", error.what()));
    } catch (const Error& error) {
        if (error.subject() == "source") throw;
        archive.damaged(error.what());
    }
}

void save_capture(const std::filesystem::path& path, const Capture& capture, const Analysis& analysis) {
    Archive archive(path, Archive::Mode::write);
    add_capture(archive, capture, analysis);
    archive.commit();
}

SavedCapture load_capture(const std::filesystem::path& path) {
    return read_capture(Archive(path, Archive::Mode::read));
}

}  // namespace gridlens
