#include "cli/options.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "core/error.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "lesson/exercises/catalogue.hpp"
#include "lesson/library.hpp"
#include "setup/options.hpp"

namespace gridlens::cli {
namespace {

using Reader = std::function<void(const std::string&)>;

/// An option that may be repeated, with each value handed to `read`. An Error that names no setting is given its name.
CLI::Option* option(CLI::App& app, const std::string& name, const std::string& form, const std::string& help,
                    const Reader& read) {
    const auto named = [name, read](const std::string& text) {
        try {
            read(text);
        } catch (const Error& error) {
            if (!error.subject().empty()) throw;
            throw Error(fmt::format("{}: {}", name, error.what()));
        }
    };
    return app.add_option_function<std::string>(name, named, help)->type_name(form)->trigger_on_parse();
}

Reader into(std::string& target) {
    return [&target](const std::string& text) { target = text; };
}

template <typename Target>
Reader extent(Target& target, const std::string& what) {
    return [&target, what](const std::string& text) { target = parse_dim3(text, what); };
}

template <typename Target>
Reader whole(Target& target, std::uint32_t least = 0) {
    return [&target, least](const std::string& text) { target = read_whole(text, least); };
}

Reader pairs(std::map<std::string, std::string>& target) {
    return [&target](const std::string& text) {
        const auto [name, file] = read_named(text);
        target[name] = file;
    };
}

/// Sets an enumeration from the name at its position.
template <typename T, typename Target>
void choice(CLI::App& app, const std::string& name, const std::string& help, Target& target,
            std::span<const std::string_view> names) {
    option(app, name, fmt::to_string(fmt::join(names, "|")), help,
           [&target, names](const std::string& text) { target = static_cast<T>(read_choice(text, names)); });
}

void add_setup_option(CLI::App& app, Setup& setup, const SetupOption& each) {
    const std::string name(each.name), help(each.help);
    if (each.form.empty()) {
        app.add_flag_callback(name, [&] { each.read(setup, ""); }, help);
    } else {
        option(app, name, std::string(each.form), help, [&](const std::string& text) { each.read(setup, text); });
    }
}

void add_group(CLI::App& app, Setup& setup, SetupOption::Group group, const std::string& title) {
    app.option_defaults()->group(title);
    for (const SetupOption& each : setup_options()) {
        if (each.group == group) add_setup_option(app, setup, each);
    }
}

void add_engine_options(CLI::App& app, Setup& setup) {
    add_group(app, setup, SetupOption::Group::compiling, "Compiling");
    add_group(app, setup, SetupOption::Group::place, "Where it runs");
    add_group(app, setup, SetupOption::Group::checks, "Checks");
}

void add_launch_options(CLI::App& app, RunOptions& options) {
    add_group(app, options.setup, SetupOption::Group::launch, "The launch");
    add_engine_options(app, options.setup);
    add_group(app, options.setup, SetupOption::Group::reference, "Checks");
    add_group(app, options.setup, SetupOption::Group::drawn, "What is drawn");
    choice<Colouring>(app, "--color-by", "What an element's colour stands for", options.colouring, colouring_names);
    option(app, "--size", "WxH", "The picture or window, in pixels", extent(options.size, "--size"));
}

void add_page_option(CLI::App& app, RunOptions& options) {
    option(app, "--html", "FILE", "One page that opens in any browser, where students can change the launch",
           into(options.html));
}

void add_verdict_options(CLI::App& app, RunOptions& options) {
    app.option_defaults()->group("Output");
    app.add_flag("--json", options.json, "Print the report as JSON");
    option(app, "--fail-on", "", "The lightest finding that makes the exit status 1 (error)",
           [&](const std::string& text) { options.fail_on = text == "error" ? Severity::error : Severity::warning; })
        ->check(CLI::IsMember({"error", "warning"}));
}

void add_report_options(CLI::App& app, RunOptions& options) {
    add_verdict_options(app, options);
    option(app, "--total-time", "SECONDS", "A bound on the whole command, host code included",
           [&](const std::string& text) { options.total_time_s = read_real(text, 0.001); });
    option(app, "--save", "FILE", "The capture, as a .gridlens file", into(options.save));
    add_page_option(app, options);
    app.add_flag("--handout", options.handout, "Leave the source and the PTX out of what is saved");
}

void add_figure_options(CLI::App& app, RunOptions& options) {
    app.option_defaults()->group("Figures");
    option(app, "--png", "FILE", "A picture, with its legend and caption", into(options.png));
    option(app, "--svg", "FILE", "The same, with its text as text", into(options.svg));
    option(app, "--gif", "FILE", "An animation of the playback", into(options.gif));
    option(app, "--trace", "FILE", "The timeline as a Chrome trace, for Perfetto", into(options.trace));
    option(app, "--phases", "FILE.json", "The selected block's shared memory and variables at each barrier",
           into(options.phases));
    option(app, "--view", "NAME[,NAME]", "As the window names them: block, tree, timeline, 3d, data,sms",
           into(options.views));
    option(app, "--select", "WHAT", "What lights up: 'block 2,1 thread 5,0', 'element 41,21', 'sm 3'",
           into(options.selected));
    option(app, "--at", "PERCENT", "The playhead's place in the launch, or in the block",
           [&](const std::string& text) { options.at = read_real(text); });
    option(app, "--title", "TEXT", "The caption's first line", into(options.title));
    choice<ui::Look>(app, "--theme", "The colours (dark)", options.look, ui::look_names);
}

void add_output_options(CLI::App& app, RunOptions& options) {
    add_report_options(app, options);
    option(app, "--launch", "N", "Which launch of a recorded program", whole(options.setup.launch, 1));
    option(app, "--dump", "NAME=FILE", "A buffer after the run, as .npy, .csv or .png", pairs(options.dumps));
    option(app, "--writers", "NAME=FILE", "Each element's writer as int64 .npy: its global thread number, or -1",
           pairs(options.writers));
    option(app, "--threads", "FILE", "A CSV row for each thread", into(options.threads));
}

void add_occupancy_options(CLI::App& app, OccupancyOptions& options) {
    option(app, "--device", "PRESET", "The GPU (h200)", into(options.device));
    option(app, "--block", "X[,Y[,Z]]", "Threads in a block", extent(options.block, "block"))->required();
    option(app, "--registers", "R", "Registers a thread (32)", whole(options.registers));
    option(app, "--shared", "BYTES", "Shared memory a block, static and dynamic (0)", whole(options.shared_bytes));
    app.add_flag("--json", options.json, "Print JSON");
}

void add_exercise_commands(CLI::App& app, Request& request) {
    const std::string help = "An exercise's name, or its .exercise file or folder";
    app.add_subcommand("exercises", "List the exercises")->add_flag("--json", request.options.json, "Print JSON");

    CLI::App& exercise = *app.add_subcommand("exercise", "Open an exercise in the window, or write its files");
    exercise.add_option("EXERCISE", request.exercise.name, help)->required();
    exercise.add_option("WORK", request.exercise.work,
                        "The .cu file to solve it in, if not the one that is kept for you");
    option(exercise, "--start", "FILE.cu", "Only write the starter", into(request.exercise.start));
    option(exercise, "--copy", "FILE.exercise", "Only write the exercise, to make one's own from it",
           into(request.exercise.copy));
    option(exercise, "--handout", "FILE.exercise", "Only write a copy for students, without the reference",
           into(request.exercise.handout));
    CLI::Option* json = exercise.add_flag("--json", request.exercise.json, "Only print it, with the checks of WORK");
    exercise.add_option("--html", request.exercise.html, "With those, a page of the first size that fails")
        ->type_name("FILE")
        ->needs(json);
    exercise.add_option("--save", request.exercise.save, "Likewise its capture")->type_name("FILE")->needs(json);
    option(exercise, "--size", "WxH", "The window, in pixels", extent(request.options.size, "--size"));

    GradeOptions& options = request.grade;
    CLI::App& grade = *app.add_subcommand("grade", "Grade solutions to an exercise, on all cores");
    grade.add_option("EXERCISE", options.exercise, help)->required();
    grade.add_option("FILE", options.submissions, ".cu files, folders, or a course site's zip")->required();
    option(grade, "--csv", "FILE", "A row for each submission", into(options.csv));
    grade.add_flag("--json", options.json, "Print JSON in place of the table");
    option(grade, "--feedback", "FOLDER", "A page for each submission", into(options.feedback));
    option(grade, "--gradescope", "FILE", "results.json, for what one student sent", into(options.gradescope));
    option(grade, "--seed", "N", "Other random data than the students saw", whole(options.seed));
    option(grade, "--time-limit", "SECONDS", "When a kernel counts as stuck (the exercise's, or 5)",
           [&](const std::string& text) { options.time_limit_s = read_real(text, 0.001); });
    option(grade, "--total-time", "SECONDS", "A bound on the whole command",
           [&](const std::string& text) { options.total_time_s = read_real(text, 0.001); });
}

}  // namespace

Request parse_command_line(int argc, char** argv) {
    const std::string source_help = "An example's or a recording's name, or a .cu, .cuh, .ptx or .gridlens file";
    CLI::App app("gridlens shows which CUDA thread did what. With no command, it opens its window.", "gridlens");
    app.set_version_flag("--version", "gridlens " GRIDLENS_VERSION);
    app.require_subcommand(0, 1);
    Request request{.occupancy = {.device = std::string(default_preset)}};
    RunOptions& options = request.options;
    std::string source;

    CLI::App* run = app.add_subcommand("run", "Run a kernel without a window and print a report");
    run->add_option("SOURCE", source, source_help)->required();
    add_launch_options(*run, options);
    add_output_options(*run, options);
    add_figure_options(*run, options);

    std::vector<std::string>& files = request.program.more_files;
    CLI::App* program =
        app.add_subcommand("program", "Run a whole program and capture its launches; its own arguments follow --");
    program->add_option("FILE", files, "Its .cu and .cpp files")->required();
    option(*program, "--keep", "N", "Launches of each kernel that are kept and checked (3)",
           whole(request.program.keep));
    add_engine_options(*program, options.setup);
    add_report_options(*program, options);
    option(*program, "--record", "FILE", "The whole run in one .gridlens file: its calls, output and launches",
           into(options.record));
    option(*program, "--report", "FILE", "The JSON report, apart from the program's own output", into(options.report));
    if (argc > 1 && argv[1] == program->get_name()) {
        char** const end = argv + argc;
        char** const dashes = std::find(argv, end, std::string_view("--"));
        request.program.arguments.assign(std::min(dashes + 1, end), end);
        argc = static_cast<int>(dashes - argv);
    }

    CLI::App* compare =
        app.add_subcommand("compare", "Run several kernels on the same data, and say why one is faster");
    compare->add_option("SOURCE", request.rivals, "Each is SOURCE[:KERNEL][@[GRID/]BLOCK], or a ladder of examples")
        ->required();
    add_group(*compare, options.setup, SetupOption::Group::launch, "The launch");
    add_engine_options(*compare, options.setup);
    add_group(*compare, options.setup, SetupOption::Group::reference, "Checks");
    add_verdict_options(*compare, options);
    app.add_subcommand("calibrate", "Measure this machine's GPU, and write its preset")
        ->add_flag("--json", options.json, "Print JSON");

    add_occupancy_options(*app.add_subcommand("occupancy", "How many blocks an SM holds, and what limits them"),
                          request.occupancy);
    app.add_subcommand("examples", "List the examples and the recordings");
    CLI::App* lessons = app.add_subcommand("lessons", "List the lessons, or play one and print it with its answers");
    lessons->add_option("LESSON", request.lesson, "Its number, or a .lesson file");
    add_setup_option(*lessons, options.setup, setup_option("--engine"));
    add_page_option(*lessons, options);
    add_exercise_commands(app, request);
    app.add_subcommand("glossary", "Print the glossary");
    CLI::App& devices = *app.add_subcommand("devices", "List the GPUs that the emulator can model");
    devices.add_flag("--json", options.json, "Print JSON");
    devices.add_flag("--chosen", request.only_chosen, "Only the one that a launch would get, as JSON");
    add_group(devices, options.setup, SetupOption::Group::place, "With --chosen");
    app.add_subcommand("doctor", "What this machine has, and what to do about the rest");
    app.add_option("SOURCE", source, source_help + ", or a .lesson or .exercise");
    option(app, "--lesson", "LESSON", "Start a lesson, by its number or its file", into(request.lesson));
    app.add_flag("--present", request.presenting, "Start in full screen, with large type");
    add_launch_options(app, options);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return {.status = app.exit(error) == 0 ? 0 : 2};
    }
    if (!app.get_subcommands().empty()) request.command = app.get_subcommands().front()->get_name();
    if (program->parsed()) {
        options.setup.source = files.front();
        files.erase(files.begin());
    }
    if (is_lesson_file(source)) {
        if (run->parsed())
            throw Error(fmt::format("{} is a lesson; 'gridlens lessons FILE' plays it without a window", source));
        request.lesson = source;
    } else if (is_exercise_file(source) && !run->parsed()) {
        request.exercise.name = source;
    } else if (!source.empty() || run->parsed()) {
        options.setup.source = source;
    }
    request.source_named =
        !source.empty() || !request.lesson.empty() || !request.exercise.name.empty() || options.setup != Setup{};
    return request;
}

}  // namespace gridlens::cli
