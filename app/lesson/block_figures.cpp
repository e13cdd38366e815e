#include "lesson/block_figures.hpp"

#include <fmt/format.h>

#include <map>

#include "analysis/trace/journey.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

analysis::Journey journey_in(const BlockScene& scene) {
    if (!scene.picked) throw Error("it needs a '> cell'");
    return journey_of(*scene.trace, *scene.picked, accesses_through(*scene.trace, scene.now.last));
}

/// Of a cell such as "tile[2][3]", of the selected thread's variable, or of the picked cell.
std::string value_in(const BlockScene& scene, std::string_view name) {
    const analysis::BlockTrace& trace = *scene.trace;
    std::optional<analysis::Number> number;
    if (std::ranges::count(variable_names(trace), name) > 0) {
        number = analysis::VariableLanes(trace, name, scene.thread / warp_size, scene.now.last)
                     .number(scene.thread % warp_size);
    } else if (scene.picked || !name.empty()) {
        number = number_at(trace, name.empty() ? *scene.picked : parse_spot(trace, name),
                           accesses_through(trace, scene.now.last));
    }
    if (!number) throw Error("it is not set here");
    return number->brief();
}

std::string writers_text(const BlockScene& scene, bool whole_warps) {
    std::uint64_t count = 0;
    for (const LaneMask lanes : writers_in(*scene.trace, scene.now))
        count += whole_warps ? lanes != 0 : std::popcount(lanes);
    return with_commas(count);
}

using BlockFigure = std::string (*)(const BlockScene&, std::string_view);

const std::map<std::string_view, BlockFigure>& block_figures() {
    using S = const BlockScene&;
    static const std::map<std::string_view, BlockFigure> table{
        {"phases", [](S s, std::string_view) { return with_commas(s.trace->phases.size()); }},
        {"phase", [](S s, std::string_view) { return with_commas(phase_of(*s.trace, s.now.last) + 1); }},
        {"writing-threads", [](S s, std::string_view) { return writers_text(s, false); }},
        {"writing-warps", [](S s, std::string_view) { return writers_text(s, true); }},
        {"cell-readers", [](S s, std::string_view) { return with_commas(journey_in(s).reader_count()); }},
        {"cell-sources", [](S s, std::string_view) { return with_commas(journey_in(s).from.size()); }},
        {"cell-origins", [](S s, std::string_view) { return with_commas(journey_in(s).origins.size()); }},
        {"cell-source",
         [](S s, std::string_view) {
             const analysis::Journey journey = journey_in(s);
             if (journey.from.empty()) throw Error("the cell's value came from no memory");
             return spot_words(*s.trace, journey.from[0]);
         }},
        {"value", value_in},
    };
    return table;
}

}  // namespace

bool is_block_figure(std::string_view figure) { return block_figures().contains(split(trim(figure), " ")[0]); }

std::string block_figure_value(std::string_view figure, const BlockScene& scene) {
    const std::string_view words = trim(figure), name = split(words, " ")[0];
    try {
        if (!scene.trace) throw Error("it needs a view of the Block place");
        return block_figures().at(name)(scene, trim(words.substr(name.size())));
    } catch (const Error& error) {
        throw Error(fmt::format("{{{}}}: {}", figure, error.what()));
    }
}

}  // namespace gridlens
