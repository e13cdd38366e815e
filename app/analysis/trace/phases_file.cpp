#include "analysis/trace/phases_file.hpp"

#include <cmath>

#include "analysis/trace/values.hpp"
#include "core/files.hpp"
#include "core/json.hpp"

namespace gridlens::analysis {
namespace {

/// JSON has no number for a NaN or an infinity, and null means unset.
Json number_json(const std::optional<Number>& number) {
    if (!number) return nullptr;
    return std::isfinite(number->real()) ? Json::parse(number->exact()) : Json(number->exact());
}

Json phase_json(const BlockTrace& trace, const Phase& phase) {
    Json json = {{"line", number_in_file(phase.line != 0 ? phase.line : trace.steps[phase.last_step].line)},
                 {"shared", Json::object()},
                 {"variables", Json::object()}};
    for (std::uint32_t index = 0; index < trace.arrays.size(); ++index) {
        const TracedArray& array = trace.arrays[index];
        if (!array.shared) continue;
        std::string name = array.name;
        while (json["shared"].contains(name)) name += '\'';
        Json& entry = json["shared"][name] = {{"shape", array.shape}, {"values", Json::array()}};
        if (array.layout.channels > 1) entry["channels"] = array.layout.channels;
        Json& values = entry["values"];
        for (Spot spot{index}; spot.index < array.layout.scalars(); ++spot.index)
            values.push_back(number_json(number_at(trace, spot, accesses_through(trace, phase.last_step))));
    }
    const std::uint32_t threads = trace.job->launch.threads_per_block();
    for (const std::string& name : variable_names(trace)) {
        Json& values = json["variables"][name];
        for (std::uint32_t first = 0; first < threads; first += warp_size) {
            const VariableLanes lanes(trace, name, first / warp_size, phase.last_step);
            for (std::uint32_t lane = 0; lane < std::min(warp_size, threads - first); ++lane)
                values.push_back(number_json(lanes.number(lane)));
        }
    }
    return json;
}

}  // namespace

void write_phases(const std::filesystem::path& path, const BlockTrace& trace) {
    write_file(path, [&](std::ostream& out) {
        out << R"({"block": )" << Json(trace.job->launch.grid.position(trace.block.value)) << R"(, "complete": )"
            << Json(trace.complete) << R"(, "phases": [)";
        for (const Phase& phase : trace.phases)
            out << (&phase == trace.phases.data() ? "\n" : ",\n")
                << phase_json(trace, phase).dump(-1, ' ', false, Json::error_handler_t::replace);
        out << "\n]}\n";
    });
}

}  // namespace gridlens::analysis
