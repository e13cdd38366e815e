#include "ui/shell/panel.hpp"

#include <array>

namespace gridlens::ui {

// Each is defined in the file of its name.
std::unique_ptr<Panel> launch_panel();
std::unique_ptr<Panel> data_panel();
std::unique_ptr<Panel> threads_panel();
std::unique_ptr<Panel> cubes_panel();
std::unique_ptr<Panel> source_panel();
std::unique_ptr<Panel> schedulers_panel();
std::unique_ptr<Panel> code_panel();
std::unique_ptr<Panel> sms_panel();
std::unique_ptr<Panel> timeline_panel();
std::unique_ptr<Panel> occupancy_panel();
std::unique_ptr<Panel> sweep_panel();
std::unique_ptr<Panel> output_panel();
std::unique_ptr<Panel> program_panel();
std::unique_ptr<Panel> findings_panel();
std::unique_ptr<Panel> warp_panel();
std::unique_ptr<Panel> inspector_panel();

std::span<const PanelKind> panel_kinds() {
    static constexpr auto kinds = std::to_array<PanelKind>({
        {.name = "Launch", .place = Place::left, .make = launch_panel, .needs_run = false},
        {.name = "Data", .place = Place::centre, .make = data_panel, .coloured = true},
        {.name = "Threads", .place = Place::centre, .make = threads_panel, .coloured = true},
        {.name = "3D", .place = Place::centre, .make = cubes_panel, .coloured = true},
        {.name = "Source", .place = Place::centre, .make = source_panel, .needs_run = false},
        {.name = "Schedulers", .place = Place::centre, .make = schedulers_panel},
        {.name = "Code", .place = Place::dock, .make = code_panel},
        {.name = "SMs", .place = Place::dock, .make = sms_panel},
        {.name = "Timeline", .place = Place::dock, .make = timeline_panel},
        {.name = "Occupancy", .place = Place::dock, .make = occupancy_panel},
        {.name = "Sweep", .place = Place::dock, .make = sweep_panel},
        {.name = "Output", .place = Place::dock, .make = output_panel},
        {.name = "Findings", .place = Place::dock, .make = findings_panel},
        {.name = "Warp", .place = Place::dock, .make = warp_panel},
        {.name = "Program", .place = Place::dock, .make = program_panel, .needs_run = false},
        {.name = "Inspector", .place = Place::right, .make = inspector_panel},
    });
    return kinds;
}

}  // namespace gridlens::ui
