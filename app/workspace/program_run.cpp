#include "workspace/program_run.hpp"

#include "core/text.hpp"

namespace gridlens {

bool can_run_program(const Workspace& workspace) {
    return workspace.source().has_main || (workspace.program.record && !workspace.setup().source.is<CaptureFile>());
}

void run_program(Workspace& workspace) {
    OpenProgram& open = workspace.program;
    Background& background = workspace.background;
    if (!open.record || workspace.setup().source == open.setup.source) open.setup = workspace.setup();
    open.setup.recorded.reset();
    ProgramSetup program{.setup = open.setup, .more_files = open.files, .collect_output = true};
    for (const std::string_view word : split(open.arguments, " ")) {
        if (!word.empty()) program.arguments.emplace_back(word);
    }
    program.on_launch = [&](std::uint64_t count) { background.post([&open, count] { open.launches = count; }); };
    background.launch([&, program, request = workspace.ask()](Runner& runner, Progress& progress) {
        program.on_launch(0);
        std::shared_ptr<const ProgramRecord> record;
        const auto error =
            attempt([&] { record = std::make_shared<const ProgramRecord>(runner.run_program(program, progress)); });
        background.post([&workspace, &open, record, error, request] {
            open.launches.reset();
            if (record && (open.record || workspace.setup().source == open.setup.source)) open.record = record;
            if (workspace.answer(request, error) && record && !record->kept_launches().empty())
                workspace.open_launch(record->kept_launches().front());
        });
    });
}

}  // namespace gridlens
