#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "core/error.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"

namespace gridlens::cli {
namespace {

using Reader = std::function<void(const std::string&)>;

/// An option that may be repeated, with each value handed to `read`.
CLI::Option* option(CLI::App& app, const std::string& name, const std::string& form, const std::string& help,
                    const Reader& read) {
    return app.add_option_function<std::string>(name, read, help)->type_name(form)->trigger_on_parse();
}

Reader into(std::string& target) {
    return [&target](const std::string& text) { target = text; };
}

template <typename Target>
Reader extent(Target& target, const std::string& what) {
    return [&target, what](const std::string& text) { target = parse_dim3(text, what); };
}

template <typename T, typename Target>
Reader number(Target& target, const std::string& what, T least = 0) {
    return [&target, what, least](const std::string& text) {
        const auto value = parse_number<T>(text);
        if (!value || !(*value >= least) || std::isinf(*value)) {
            throw Error(fmt::format("{}: '{}' is not a {} from {}{}", what, text,
                                    std::is_integral_v<T> ? "whole number" : "number", least,
                                    std::is_integral_v<T> ? " to 4294967295" : " up"));
        }
        const T checked = *value;
        target = checked;
    };
}

Reader pairs(std::map<std::string, std::string>& target, const std::string& what) {
    return [&target, what](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
            throw Error(fmt::format("{}: '{}' needs a name, = and a value", what, text));
        }
        target[text.substr(0, equals)] = text.substr(equals + 1);
    };
}

/// Sets an enumeration from the name at its position.
template <typename T, typename Target>
void choice(CLI::App& app, const std::string& name, const std::string& help, Target& target,
            const std::vector<std::string>& names) {
    option(app, name, "", help, [&target, names](const std::string& text) {
        target = static_cast<T>(std::ranges::find(names, text) - names.begin());
    })->check(CLI::IsMember(names));
}

void add_engine_choice(CLI::App& app, Setup& setup) {
    choice<EngineChoice>(app, "--engine", "auto takes the GPU where there is one", setup.engine,
                         {"auto", "gpu", "emulator"});
}

void add_engine_options(CLI::App& app, Setup& setup) {
    app.option_defaults()->group("Compiling");
    option(app, "-I", "DIR", "A folder of headers",
           [&](const std::string& text) { setup.include_directories.push_back(text); });
    option(app, "-D", "NAME[=VALUE]", "A macro", [&](const std::string& text) { setup.defines.push_back(text); });

    app.option_defaults()->group("Where it runs");
    add_engine_choice(app, setup);
    option(app, "--device", "PRESET", "The GPU that the emulator models; see `gridlens devices`", into(setup.device));
    option(app, "--sms", "N", "The modelled GPU's number of SMs", number<std::uint32_t>(setup.sms, "--sms", 1));
    option(app, "--seed", "N", "The seed of modelled placement and of random fills",
           number<std::uint32_t>(setup.seed, "--seed"));
    option(app, "--time-limit", "SECONDS", "When a kernel counts as stuck (10)",
           number<double>(setup.time_limit_s, "--time-limit", 0.001));

    app.option_defaults()->group("Checks");
    app.add_flag_callback(
        "--no-check", [&] { setup.check = false; }, "Skip the search for races and unset reads, and the memory counts");
}

void add_launch_options(CLI::App& app, RunOptions& options) {
    Setup& setup = options.setup;
    app.option_defaults()->group("The launch");
    option(app, "--kernel", "NAME", "Which kernel, where there are several; reduce<float> picks an instance",
           into(setup.kernel));
    option(app, "--grid", "X[,Y[,Z]]", "Blocks in the grid; without it, enough to cover the largest buffer",
           extent(setup.grid, "grid"));
    app.add_flag("--fit", setup.fit, "Cover the largest buffer, even where an example has a grid of its own");
    option(app, "--block", "X[,Y[,Z]]", "Threads in a block", extent(setup.block, "block"));
    option(app, "--shared", "BYTES", "Dynamic shared memory", number<std::uint32_t>(setup.shared_bytes, "--shared"));
    option(app, "--arg", "NAME=VALUE", "A parameter or variable: 76, 76x62:iota, photo.jpg:rgb, a.npy, m.csv",
           pairs(setup.arguments, "--arg"));
    add_engine_options(app, setup);
    option(app, "--expect", "NAME=FILE", "Compare a buffer with its right contents", pairs(setup.expected, "--expect"));
    option(app, "--tolerance", "T", "The largest difference that --expect accepts",
           number<double>(setup.tolerance, "--tolerance"));

    app.option_defaults()->group("What is drawn");
    option(app, "--show", "NAME", "The buffer", into(setup.shown));
    choice<Colouring>(app, "--color-by", "What an element's colour stands for", options.colouring,
                      {colouring_names.begin(), colouring_names.end()});
    option(app, "--size", "WxH", "The picture or window, in pixels", extent(options.size, "--size"));
}

void add_report_options(CLI::App& app, RunOptions& options) {
    app.option_defaults()->group("Output");
    app.add_flag("--json", options.json, "Print the report as JSON");
    option(app, "--fail-on", "", "The lightest finding that makes the exit status 1 (error)",
           [&](const std::string& text) { options.fail_on = text == "error" ? Severity::error : Severity::warning; })
        ->check(CLI::IsMember({"error", "warning"}));
    option(app, "--save", "FILE", "The capture, as a .gridlens file", into(options.save));
    app.add_flag("--handout", options.handout, "Leave the source and the PTX out of what is saved");
}

void add_figure_options(CLI::App& app, RunOptions& options) {
    app.option_defaults()->group("Figures");
    option(app, "--png", "FILE", "A picture, with its legend and caption", into(options.png));
    option(app, "--gif", "FILE", "An animation of the playback", into(options.gif));
    option(app, "--trace", "FILE", "The timeline as a Chrome trace, for Perfetto", into(options.trace));
    option(app, "--view", "NAME[,NAME]", "As the window's tabs name them: timeline, 3d, data,sms", into(options.views));
    option(app, "--select", "WHAT", "What lights up: 'block 2,1 thread 5,0', 'element 41,21', 'sm 3'",
           into(options.selected));
    option(app, "--at", "PERCENT", "The playhead's place in the launch", number<float>(options.at, "--at"));
    option(app, "--title", "TEXT", "The caption's first line", into(options.title));
    choice<ui::Look>(app, "--theme", "The colours (dark)", options.look,
                     {ui::look_names.begin(), ui::look_names.end()});
}

void add_output_options(CLI::App& app, RunOptions& options) {
    add_report_options(app, options);
    option(app, "--launch", "N", "Which launch of a recorded program",
           number<std::uint32_t>(options.launch, "--launch", 1));
    option(app, "--dump", "NAME=FILE", "A buffer after the run, as .npy, .csv or .png", pairs(options.dumps, "--dump"));
    option(app, "--writers", "NAME=FILE", "Each element's writer as int64 .npy: its global thread number, or -1",
           pairs(options.writers, "--writers"));
    option(app, "--threads", "FILE", "A CSV row for each thread", into(options.threads));
    app.add_flag("--unguarded", options.setup.unguarded)->group("");
}

void add_occupancy_options(CLI::App& app, OccupancyOptions& options) {
    option(app, "--device", "PRESET", "The GPU (h200)", into(options.device));
    option(app, "--block", "X[,Y[,Z]]", "Threads in a block", extent(options.block, "block"))->required();
    option(app, "--registers", "R", "Registers a thread (32)", number<std::uint32_t>(options.registers, "--registers"));
    option(app, "--shared", "BYTES", "Shared memory a block, static and dynamic (0)",
           number<std::uint32_t>(options.shared_bytes, "--shared"));
    app.add_flag("--json", options.json, "Print JSON");
}

}  // namespace

Request parse_command_line(int argc, char** argv) {
    const std::string source_help = "An example's or a recording's name, or a .cu, .cuh, .ptx or .gridlens file";
    CLI::App app("gridlens shows which CUDA thread did what. With no command, it opens its window.", "gridlens");
    app.set_version_flag("--version", "gridlens " GRIDLENS_VERSION);
    app.require_subcommand(0, 1);
    Request request{.occupancy = {.device = std::string(default_preset)}};
    RunOptions& options = request.options;

    CLI::App* run = app.add_subcommand("run", "Run a kernel without a window and print a report");
    run->add_option("SOURCE", options.setup.source, source_help)->required();
    add_launch_options(*run, options);
    add_output_options(*run, options);
    add_figure_options(*run, options);

    ProgramSetup& whole = request.program;
    CLI::App* program =
        app.add_subcommand("program", "Run a whole program and capture its launches; its own arguments follow --");
    program->add_option("FILE", whole.more_files, "Its .cu and .cpp files")->required();
    option(*program, "--keep", "N", "Launches of each kernel that are kept and checked (3)",
           number<std::uint32_t>(whole.keep, "--keep"));
    add_engine_options(*program, options.setup);
    add_report_options(*program, options);
    option(*program, "--record", "FILE", "The whole run in one .gridlens file: its calls, output and launches",
           into(options.record));
    if (argc > 1 && argv[1] == program->get_name()) {
        char** const end = argv + argc;
        char** const dashes = std::find(argv, end, std::string_view("--"));
        whole.arguments.assign(std::min(dashes + 1, end), end);
        argc = static_cast<int>(dashes - argv);
    }

    add_occupancy_options(*app.add_subcommand("occupancy", "How many blocks an SM holds, and what limits them"),
                          request.occupancy);
    app.add_subcommand("examples", "List the examples and the recordings");
    CLI::App* lessons = app.add_subcommand("lessons", "List the lessons, or play one and print it with its answers");
    lessons->add_option("LESSON", request.lesson, "Its number, or a .lesson file");
    add_engine_choice(*lessons, options.setup);
    app.add_subcommand("glossary", "Print the glossary");
    app.add_subcommand("devices", "List the GPUs that the emulator can model")
        ->add_flag("--json", options.json, "Print JSON");
    app.add_subcommand("doctor", "What this machine has, and what to do about the rest");
    const CLI::Option* source = app.add_option("SOURCE", options.setup.source, source_help + ", or a .lesson");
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
        options.setup.source = whole.more_files.front();
        whole.more_files.erase(whole.more_files.begin());
    }
    request.source_named = source->count() > 0 || options.setup != Setup{};
    return request;
}

}  // namespace gridlens::cli
