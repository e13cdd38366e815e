#include "cli/cli.hpp"

#include <cstdio>
#include <utility>

#include "cli/options.hpp"
#include "core/error.hpp"
#include "lesson/library.hpp"
#include "ui/shell/window.hpp"
#include "workspace/recordings.hpp"

namespace gridlens::cli {
namespace {

int open_window(Request request) {
    Setup& setup = request.options.setup;
    if (is_lesson_file(setup.source)) request.lesson = std::exchange(setup.source, Setup{}.source);
    return ui::run_window(
        setup, {request.options.colouring, request.options.size, request.source_named || !request.lesson.empty(),
                request.lesson.empty() ? "" : find_lesson(request.lesson), request.presenting});
}

int dispatch(Request request) {
    if (request.status) return *request.status;
    RunOptions& options = request.options;
    if (request.command == "doctor") return doctor_command();  // It must work where the data files are missing.
    if (const Recording* recording = find_recording(options.setup.source)) options.setup.source = recording->path;
    if (request.command == "run") return run_command(options);
    if (request.command == "program") return program_command(options, request.program);
    if (request.command == "occupancy") return occupancy_command(request.occupancy);
    if (request.command == "examples") return examples_command();
    if (request.command == "lessons") return lessons_command(request.lesson, options.setup.engine);
    if (request.command == "glossary") return glossary_command();
    if (request.command == "devices") return devices_command(options.json);
    return open_window(std::move(request));
}

}  // namespace

int run(int argc, char** argv) {
    try {
        const int status = dispatch(parse_command_line(argc, argv));
        if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
        return status;
    } catch (const std::bad_alloc&) {
        std::fputs("gridlens: there is not enough memory; try smaller data or fewer threads\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gridlens: %s\n", error.what());
    }
    return 2;
}

}  // namespace gridlens::cli
