#include "ui/shell/panel.hpp"

#include <array>

namespace gridlens::ui {

// Each is defined in the file of its name; those of a lesson and an exercise are with their cards.
std::unique_ptr<Panel> launch_panel();
std::unique_ptr<Panel> data_panel();
std::unique_ptr<Panel> threads_panel();
std::unique_ptr<Panel> cubes_panel();
std::unique_ptr<Panel> result_panel();
std::unique_ptr<Panel> source_panel();
std::unique_ptr<Panel> schedulers_panel();
std::unique_ptr<Panel> lesson_panel();
std::unique_ptr<Panel> exercise_panel();
std::unique_ptr<Panel> memory_panel();
std::unique_ptr<Panel> tree_panel();
std::unique_ptr<Panel> variables_panel();
std::unique_ptr<Panel> fragments_panel();
bool has_fragments(const Context& context);
std::unique_ptr<Panel> sms_panel();
std::unique_ptr<Panel> timeline_panel();
std::unique_ptr<Panel> occupancy_panel();
std::unique_ptr<Panel> speed_panel();
std::unique_ptr<Panel> fetches_panel();
std::unique_ptr<Panel> compare_panel();
std::unique_ptr<Panel> sweep_panel();
std::unique_ptr<Panel> output_panel();
std::unique_ptr<Panel> program_panel();
std::unique_ptr<Panel> streams_panel();
std::unique_ptr<Panel> grids_panel();
std::unique_ptr<Panel> findings_panel();
std::unique_ptr<Panel> warp_panel();
std::unique_ptr<Panel> inspector_panel();

std::span<const PanelKind> panel_kinds() {
    static constexpr auto kinds = std::to_array<PanelKind>({
        {.name = "Source", .place = Place::code, .make = source_panel, .needs_run = false},
        {.name = "Data", .place = Place::grid, .make = data_panel, .coloured = true, .timed = true},
        {.name = "Threads", .place = Place::grid, .make = threads_panel, .coloured = true, .timed = true},
        {.name = "3D", .place = Place::grid, .make = cubes_panel, .coloured = true, .timed = true},
        {.name = "Result",
         .place = Place::grid,
         .make = result_panel,
         .offered =
             [](const Context& c) { return c.workspace.current() && has_expected_values(*c.workspace.current()); }},
        {.name = "Block", .place = Place::block, .make = memory_panel, .timed = true, .label = "Memory"},
        {.name = "Tree", .place = Place::block, .make = tree_panel, .timed = true},
        {.name = "Variables", .place = Place::block, .make = variables_panel, .timed = true},
        {.name = "Warp", .place = Place::block, .make = warp_panel, .timed = true},
        {.name = "Fragments", .place = Place::block, .make = fragments_panel, .offered = has_fragments},
        {.name = "SMs", .place = Place::gpu, .make = sms_panel, .timed = true, .under_picture = true},
        {.name = "Timeline",
         .place = Place::gpu,
         .make = timeline_panel,
         .coloured = true,
         .timed = true,
         .under_picture = true},
        {.name = "Occupancy", .place = Place::gpu, .make = occupancy_panel},
        {.name = "Schedulers", .place = Place::gpu, .make = schedulers_panel, .timed = true},
        {.name = "Program",
         .place = Place::gpu,
         .make = program_panel,
         .under_picture = true,
         .needs_run = false,
         .offered = [](const Context& c) { return c.workspace.source().has_main || c.workspace.program.record; }},
        {.name = "Streams",
         .place = Place::gpu,
         .make = streams_panel,
         .needs_run = false,
         .offered =
             [](const Context& c) { return c.workspace.program.record && !c.workspace.program.record->spans.empty(); }},
        {.name = "Grids",
         .place = Place::gpu,
         .make = grids_panel,
         .under_picture = true,
         .offered =
             [](const Context& c) {
                 return c.workspace.current() && !c.workspace.current()->capture().children.empty();
             }},
        {.name = "Speed", .place = Place::speed, .make = speed_panel, .label = "Traffic"},
        {.name = "Fetches", .place = Place::speed, .make = fetches_panel},
        {.name = "Compare", .place = Place::speed, .make = compare_panel},
        {.name = "Sweep", .place = Place::speed, .make = sweep_panel},
        {.name = "Lesson",
         .place = Place::notes,
         .make = lesson_panel,
         .needs_run = false,
         .offered = [](const Context& c) { return c.classroom.player() != nullptr; }},
        {.name = "Exercise",
         .place = Place::notes,
         .make = exercise_panel,
         .needs_run = false,
         .offered = [](const Context& c) { return c.classroom.attempt() != nullptr; }},
        {.name = "Launch", .place = Place::notes, .make = launch_panel, .needs_run = false},
        {.name = "Findings", .place = Place::notes, .make = findings_panel, .needs_run = false},
        {.name = "Output", .place = Place::notes, .make = output_panel},
        {.name = "Inspector", .place = Place::inspector, .make = inspector_panel},
    });
    return kinds;
}

}  // namespace gridlens::ui
