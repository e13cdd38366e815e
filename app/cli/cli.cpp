#include "cli/cli.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "ui/window.hpp"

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

void add_engine_options(CLI::App& app, Setup& setup) {
    app.option_defaults()->group("Compiling");
    option(app, "-I", "DIR", "A folder of headers",
           [&](const std::string& text) { setup.include_directories.push_back(text); });
    option(app, "-D", "NAME[=VALUE]", "A macro", [&](const std::string& text) { setup.defines.push_back(text); });

    app.option_defaults()->group("Where it runs");
    choice<EngineChoice>(app, "--engine", "auto takes the GPU where there is one", setup.engine,
                         {"auto", "gpu", "emulator"});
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
}

void add_output_options(CLI::App& app, RunOptions& options) {
    add_report_options(app, options);
    option(app, "--png", "FILE", "The picture, with its legend", into(options.png));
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

int dispatch(int argc, char** argv) {
    const std::string source_help = "An example's name, or a .cu, .cuh, .ptx or .gridlens file";
    CLI::App app("gridlens shows which CUDA thread did what. With no command, it opens its window.", "gridlens");
    app.set_version_flag("--version", "gridlens " GRIDLENS_VERSION);
    app.require_subcommand(0, 1);
    RunOptions options;
    OccupancyOptions occupancy{.device = std::string(default_preset)};
    bool devices_as_json = false;

    CLI::App* run = app.add_subcommand("run", "Run a kernel without a window and print a report");
    run->add_option("SOURCE", options.setup.source, source_help)->required();
    add_launch_options(*run, options);
    add_output_options(*run, options);

    ProgramSetup whole;
    CLI::App* program =
        app.add_subcommand("program", "Run a whole program and capture its launches; its own arguments follow --");
    program->add_option("FILE", whole.more_files, "Its .cu and .cpp files")->required();
    option(*program, "--keep", "N", "Launches of each kernel that are kept and checked (3)",
           number<std::uint32_t>(whole.keep, "--keep"));
    add_engine_options(*program, options.setup);
    add_report_options(*program, options);
    if (argc > 1 && argv[1] == program->get_name()) {
        char** const end = argv + argc;
        char** const dashes = std::find(argv, end, std::string_view("--"));
        whole.arguments.assign(std::min(dashes + 1, end), end);
        argc = static_cast<int>(dashes - argv);
    }

    add_occupancy_options(*app.add_subcommand("occupancy", "How many blocks an SM holds, and what limits them"),
                          occupancy);
    app.add_subcommand("examples", "List the examples");
    app.add_subcommand("devices", "List the GPUs that the emulator can model")
        ->add_flag("--json", devices_as_json, "Print JSON");
    app.add_subcommand("doctor", "What this machine has, and what to do about the rest");
    const CLI::Option* source = app.add_option("SOURCE", options.setup.source, source_help);
    add_launch_options(app, options);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (run->parsed()) return run_command(options);
    if (program->parsed()) {
        options.setup.source = whole.more_files.front();
        whole.more_files.erase(whole.more_files.begin());
        return program_command(options, whole);
    }
    if (app.got_subcommand("occupancy")) return occupancy_command(occupancy);
    if (app.got_subcommand("examples")) return examples_command();
    if (app.got_subcommand("devices")) return devices_command(devices_as_json);
    if (app.got_subcommand("doctor")) return doctor_command();
    return ui::run_window(options.setup,
                          {options.colouring, options.size, source->count() > 0 || options.setup != Setup{}});
}

}  // namespace

int run(int argc, char** argv) {
    try {
        const int status = dispatch(argc, argv);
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
