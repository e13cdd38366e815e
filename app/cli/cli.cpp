#include "cli/cli.hpp"

#include <cstdio>

#include "cli/options.hpp"
#include "core/error.hpp"
#include "desktop/application.hpp"
#include "engine/job_file.hpp"
#include "engine/program_plan.hpp"
#include "grade/grader.hpp"
#include "lesson/exercises/catalogue.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "lesson/lesson.hpp"
#include "lesson/library.hpp"

namespace gridlens::cli {
namespace {

int run_window(const Request& request) {
    std::filesystem::path lesson;  // It is read here, so that a mistake in it opens no window.
    if (!request.lesson.empty()) lesson = read_lesson(find_lesson(request.lesson)).file;
    if (!request.exercise.name.empty()) lesson = read_exercise(find_exercise(request.exercise.name)).file;
    return desktop::run_window(request.options.setup,
                               {request.options.colouring, request.options.size, request.source_named, lesson.string(),
                                request.exercise.work, request.presenting});
}

int dispatch(const Request& request) {
    if (request.status) return *request.status;
    const RunOptions& options = request.options;
    if (request.command == "doctor") return doctor_command();
    if (request.command == "run") return run_command(options);
    if (request.command == "program") return program_command(options, request.program);
    if (request.command == "compare") return compare_command(options, request.rivals);
    if (request.command == "calibrate") return calibrate_command(options.json);
    if (request.command == "occupancy") return occupancy_command(request.occupancy);
    if (request.command == "examples") return examples_command();
    if (request.command == "lessons") return lessons_command(request.lesson, options);
    if (request.command == "exercises") return exercises_command(options.json);
    if (request.command == "grade") return grade_command(request.grade);
    if (const ExerciseOptions& files = request.exercise; !(files.start + files.copy + files.handout).empty())
        return write_exercise_files(files);
    if (request.exercise.json) return check_exercise(request.exercise);
    if (request.command == "glossary") return glossary_command();
    if (request.only_chosen) return chosen_device_command(options.setup);
    if (request.command == "devices") return devices_command(options.json);
    return run_window(request);
}

}  // namespace

int run(int argc, char** argv, const std::function<void(const std::string&)>& on_failure) {
    std::string message = "gridlens: ";
    try {
        if (argc == 3 && argv[1] == runtime::serve_command) {
            runtime::serve_jobs(argv[2]);
            return 0;
        }
        if (argc == 3 && argv[1] == grade::child_command) {
            grade::grade_in_child(argv[2]);
            return 0;
        }
        const int status = argc == 4 && argv[1] == child_command ? job_command(argv[2], argv[3])
                                                                 : dispatch(parse_command_line(argc, argv));
        if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
        return status;
    } catch (const std::bad_alloc&) {
        message += "there is not enough memory; try smaller data or fewer threads";
    } catch (const std::exception& error) {
        message += error.what();
    }
    std::fprintf(stderr, "%s\n", message.c_str());
    if (on_failure) on_failure(message);
    return 2;
}

}  // namespace gridlens::cli
