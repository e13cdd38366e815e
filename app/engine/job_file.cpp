#include "engine/job_file.hpp"

#include "capture/archive.hpp"
#include "capture/capture_file.hpp"
#include "capture/json.hpp"
#include "ptx/parse.hpp"

namespace gridlens {
namespace {

Archive::Entry bytes_entry(std::string name, std::uint64_t size) { return {std::move(name), "|u1", {size}}; }

}  // namespace

void save_job(const std::filesystem::path& path, const Job& job) {
    Archive archive(path, Archive::Mode::write);
    Json json = {{"kernel", add_kernel(archive, job.kernel)},
                 {"launch", job.launch},
                 {"time_limit_s", job.time_limit_s},
                 {"of_program", job.of_program},
                 {"stack_bytes", job.stack_bytes},
                 {"frames", job.kernel.resources.frames},
                 {"heap", {job.heap.capacity, job.heap.pieces, job.heap.contents.size(), job.heap.is_on_gpu}},
                 {"allocations", Json::array()}};
    archive.add_array(bytes_entry("heap", job.heap.contents.size()), job.heap.contents.all());
    archive.add_array(bytes_entry("parameters", job.parameters.size()), job.parameters);
    for (const Allocation& each : job.allocations) {
        json["allocations"].push_back({{"name", each.name},
                                       {"address", each.address},
                                       {"layout", each.layout},
                                       {"symbol", each.symbol},
                                       {"constant", each.constant},
                                       {"internal", each.internal},
                                       {"in_parts", each.in_parts},
                                       {"pitch", each.pitch},
                                       {"row_bytes", each.row_bytes},
                                       {"unset", Json::array()}});
        for (const ByteRange range : each.unset)
            json["allocations"].back()["unset"].push_back({range.first, range.end});
        archive.add_array(bytes_entry(std::to_string(each.address), each.layout.bytes()), each.contents.all());
    }
    archive.add_text("job.json", json_text(json));
    archive.commit();
}

Job load_job(const std::filesystem::path& path) {
    const Archive archive(path, Archive::Mode::read);
    const Json json = Json::parse(archive.read_text("job.json"));
    Job job{.kernel = read_kernel(archive, json.at("kernel")),
            .launch = json.at("launch"),
            .time_limit_s = json.at("time_limit_s"),
            .of_program = json.at("of_program"),
            .stack_bytes = json.at("stack_bytes")};
    json.at("frames").get_to(job.kernel.resources.frames);
    const Json& heap = json.at("heap");
    job.heap = {heap.at(0), heap.at(1), Array<std::byte>(archive.read_array(bytes_entry("heap", heap.at(2)))),
                heap.at(3)};
    job.module = std::make_shared<const ptx::Module>(ptx::parse(job.kernel.ptx, job.kernel.source_name));
    const Bytes parameters = archive.read_array(bytes_entry("parameters", ptx::parameter_offsets(job.entry()).back()));
    job.parameters.assign(parameters.span().begin(), parameters.span().end());
    for (const Json& each : json.at("allocations")) {
        Allocation allocation{.name = each.at("name"),
                              .address = each.at("address"),
                              .layout = each.at("layout"),
                              .symbol = each.at("symbol"),
                              .constant = each.at("constant"),
                              .internal = each.at("internal"),
                              .in_parts = each.at("in_parts"),
                              .pitch = each.at("pitch"),
                              .row_bytes = each.at("row_bytes")};
        for (const Json& range : each.at("unset")) append(allocation.unset, {range.at(0), range.at(1)});
        allocation.contents = Array<std::byte>(
            archive.read_array(bytes_entry(std::to_string(allocation.address), allocation.layout.bytes())));
        allocation.range = value_range({allocation.layout, allocation.contents.all()});
        job.allocations.push_back(std::move(allocation));
    }
    return job;
}

}  // namespace gridlens
