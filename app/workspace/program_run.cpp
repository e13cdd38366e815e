#include "workspace/program_run.hpp"

#include "core/text.hpp"

namespace gridlens {

bool can_run_program(const Workspace& workspace) {
    return workspace.source().has_main || (workspace.program.record && !workspace.setup().source.is<CaptureFile>());
}

void run_program(Workspace& workspace) {
    OpenProgram& open = workspace.program;
    if (!open.record || workspace.setup().source == open.setup.source) open.setup = workspace.setup();
    open.setup.recorded.reset();
    ProgramSetup program{.setup = open.setup, .more_files = open.files, .collect_output = true};
    for (const std::string_view word : split(open.arguments, " ")) {
        if (!word.empty()) program.arguments.emplace_back(word);
    }
    const auto recorded = std::make_shared<std::shared_ptr<const ProgramRecord>>();
    workspace.background.submit(
        errand::Program{std::move(program)}, [&open](LaunchesBegun begun) { open.launches = begun.count; },
        [recorded](std::shared_ptr<const ProgramRecord> record) { *recorded = std::move(record); },
        [&workspace, &open, recorded, request = workspace.ask()](const Ended& end) {
            const std::shared_ptr<const ProgramRecord>& record = *recorded;
            open.launches.reset();
            if (record && (open.record || workspace.setup().source == open.setup.source)) open.record = record;
            if (workspace.answer(request, end.error) && record && !record->kept_launches().empty())
                workspace.open_launch(record->kept_launches().front());
        });
}

}  // namespace gridlens
