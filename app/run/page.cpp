#include "run/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "capture/capture_file.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "engine/job_file.hpp"
#include "engine/kernel_call.hpp"
#include "ptx/shipped.hpp"
#include "ptx/versions.hpp"
#include "report/files.hpp"
#include "report/page_file.hpp"
#include "run/carried.hpp"
#include "run/sources.hpp"
#include "setup/changes.hpp"
#include "setup/recordings.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// Calls `move` with each data file, reference and device file that the set-up names, and puts its answer in that
/// place.
void move_data_files(Setup& setup, const std::function<std::string(const fs::path&)>& move) {
    for (auto& [name, value] : setup.arguments) {
        std::optional<BufferValue> buffer = value.buffer_if_any();
        if (!buffer || !buffer->file()) continue;
        buffer->contents = DataFile{move(buffer->file()->path)};
        value = *buffer;
    }
    for (auto& [name, reference] : setup.expected) reference = move(reference);
    if (is_preset_file(setup.device)) setup.device = move(setup.device);
}

/// Gathers a page's files. None keeps the folder that it has on this machine.
class Packer {
public:
    Packer(Runner& runner, Progress& progress) : runner_(runner), progress_(progress) {}

    [[nodiscard]] PageFiles finish(const Link& start) {
        add_data(carried::start_name, link_json(start));
        return std::move(files_);
    }

    /// Each of these gives the link that opens what it has added.
    Link add_run(const Run& run, bool handout) {
        const Capture& capture = run.capture();
        if (handout || !run.repeatable() || run.setup.recorded || run.setup.source.is<CaptureFile>()) {
            if (!handout) add_job(run.outcome);
            const std::string file = add_saved(capture, [&](const fs::path& path) {
                save_as(handout ? SaveAs::handout : SaveAs::capture, path, without_folders(capture),
                        analysis_so_far(run));
            });
            return link_to({.source = file, .shown = run.setup.shown});
        }
        add_launch(run.setup, run.outcome);
        if (!run.setup.names_a_model()) add_data(carried::device_name, json_text(preset_json(capture.device)));
        Setup setup = run.setup;
        if (setup.source.example() && setup.edited_source) setup = with_settings(setup, &capture);
        if (!setup.source.example() || setup.edited_source)
            setup.source = add_own(setup.source.file().filename(), run.outcome.source->text);
        move_data_files(setup, [&](const fs::path& file) { return add_own(file.filename(), read_file(file)); });
        return link_to(setup);
    }

    Link add_program(const PagePlan& plan, std::uint64_t opened) {
        std::vector<CheckedLaunch> checked = plan.checked;
        for (const auto& launch : plan.program->kept_launches()) {
            const Outcome outcome = runner_.reopen({}, *launch, progress_);
            if (!plan.handout) add_job(outcome);
            if (plan.checked.empty()) checked.push_back({launch, analyze({}, outcome, progress_)});
        }
        if (checked.empty()) throw Error("there is nothing to put in a page: no launch was captured");
        const std::string file = add_saved(*checked.front().launch->capture, [&](const fs::path& path) {
            save_recording(path, *plan.program, checked, plan.handout);
        });
        return link_to({.source = file, .launch = opened});
    }

    Link add_lesson(const fs::path& lesson, const std::vector<Setup>& stages) {
        std::string text = read_file(lesson);
        const std::string folder = (lesson.parent_path() / "").string();
        // Where the lesson's own words lead in the page; words that hold a whole path are replaced.
        const auto add_named = [&](const fs::path& file) {
            const std::string whole = file.string();
            if (file.is_absolute() && text.find(whole) != std::string::npos) {
                std::string place = add_own(file.filename(), read_file(file));
                for (std::size_t at = 0; (at = text.find(whole, at)) != std::string::npos; at += place.size())
                    text.replace(at, whole.size(), place);
                return place;
            }
            std::string place = std::string(page_own_folder) +
                                fs::path(whole.substr(whole.starts_with(folder) ? folder.size() : 0)).generic_string();
            if (file.is_relative() || whole.starts_with(folder)) files_[place] = read_file(file);
            return place;
        };
        for (Setup setup : stages) {
            const Outcome outcome = runner_.run(setup, progress_);
            if (outcome.job) add_launch(setup, outcome);
            const auto recording = std::ranges::find(recordings(), setup.source.file(), &Recording::path);
            if (recording != recordings().end()) {
                add_data(fmt::format("assets/recordings/{}.gridlens", recording->name), read_file(recording->path));
            } else if (!setup.source.example()) {
                add_named(setup.source.file());
            }
            move_data_files(setup, add_named);
        }
        return {{"lesson", add_own(lesson.filename(), std::move(text))}};
    }

private:
    static Capture without_folders(Capture capture) {
        for (Argument& argument : capture.kernel.arguments) {
            std::optional<BufferValue> buffer = Value(argument.value).buffer_if_any();
            if (!buffer || !buffer->file()) continue;
            buffer->contents = DataFile{fs::path(buffer->file()->path).filename().string()};
            argument.value = buffer->text();
        }
        return capture;
    }

    void add_data(std::string_view name, std::string contents) {
        files_[std::string(page_data_folder).append(name)] = std::move(contents);
    }

    /// Gives its path; another file of the same name goes into a folder.
    std::string add_own(const fs::path& name, std::string contents) {
        std::string path = std::string(page_own_folder) + name.string();
        for (int copy = 2; files_.contains(path) && files_.at(path) != contents; ++copy)
            path = fmt::format("{}{}/{}", page_own_folder, copy, name.string());
        files_[path] = std::move(contents);
        return path;
    }

    std::string contents_of(const std::function<void(const fs::path&)>& write) {
        progress_.begin("Saving");
        const fs::path file = scratch_.path() / "part";
        write(file);
        return read_file(file);
    }

    std::string add_saved(const Capture& capture, const std::function<void(const fs::path&)>& write) {
        add_data(carried::device_name, json_text(preset_json(capture.device)));
        return add_own(fs::path(capture.kernel.source_name).replace_extension(".gridlens"), contents_of(write));
    }

    /// What it takes to run a set-up again, and what a GPU made of it.
    void add_launch(const Setup& setup, const Outcome& outcome) {
        add_code(setup, outcome);
        if (!setup.device.empty() && !is_preset_file(setup.device))
            add_data(fmt::format("assets/devices/{}.json", lower_case(setup.device)),
                     json_text(preset_json(device_preset(setup.device))));
        if (outcome.capture->engine != EngineKind::gpu) return;
        add_data(carried::device_name, json_text(preset_json(outcome.capture->device)));
        add_data(carried::capture_name(*outcome.job, setup.seed),
                 contents_of([&](const fs::path& path) { save_capture(path, without_folders(*outcome.capture), {}); }));
    }

    /// For a launch that no set-up gives, since a program made its data.
    void add_job(const Outcome& outcome) {
        if (!outcome.job) return;
        add_code({}, outcome);
        add_data(carried::job_name(without_folders(*outcome.capture)),
                 contents_of([&](const fs::path& path) { save_job(path, *outcome.job); }));
    }

    void add_code(const Setup& setup, const Outcome& outcome) {
        const CompiledSource& source = *outcome.source;
        if (setup.source.example() && !setup.edited_source && source.path == setup.source.file() &&
            !source.shipped_resources.empty() &&
            !exists(data_directory() / (carried::code_name(source) + ".resources")))
            return;  // The viewer has it.
        // A template's instance is sought once the source has been found to lack it.
        if (!source.instance.empty()) add_ptx(*Sources().open(setup, source.architecture, progress_), false);
        std::string& table = add_ptx(source, outcome.capture->engine == EngineKind::gpu);
        const KernelCall& kernel = outcome.job->kernel;
        CompiledSource other{.ptx = source.ptx, .module = source.module};
        std::set<int> architectures{source.architecture};
        for (const Device& device : device_presets()) architectures.insert(ptx::architecture_for(device));
        for (const int architecture : architectures) {
            if (table.find(fmt::format("{} {} ", kernel.entry, architecture)) != std::string::npos) continue;
            other.architecture = architecture;
            const KernelResources resources = architecture == source.architecture
                                                  ? kernel.resources
                                                  : resources_of(other, outcome.job->entry(), progress_.stop_token());
            if (!resources.estimated) table += resources_line(kernel.entry, architecture, resources);
        }
    }

    /// Gives its table of resources. A source has one PTX in a page, whatever it was compiled for: one that was
    /// measured comes first, since its capture holds for no other.
    std::string& add_ptx(const CompiledSource& source, bool measured) {
        const std::string stem = std::string(page_data_folder) + carried::code_name(source);
        if (measured || !files_.contains(stem + ".ptx")) {
            files_[stem + ".ptx"] = source.ptx;
            files_[stem + ".debug.ptx"] = source.ptx_as_written;
        }
        return files_[stem + ".resources"];
    }

    Runner& runner_;
    Progress& progress_;
    TemporaryDirectory scratch_;
    PageFiles files_;
};

/// The number of the program's launch that the run shows unchanged.
std::optional<std::uint64_t> launch_shown(const ProgramRecord& program, const Run& run) {
    if (run.setup.source.is<CaptureFile>() && (!run.repeatable() || run.outcome.carried)) return run.setup.launch;
    const auto launches = program.kept_launches();
    const auto same = std::ranges::find(launches, run.outcome.capture, &RecordedLaunch::capture);
    return same == launches.end() ? std::nullopt : std::optional((*same)->number);
}

}  // namespace

void write_page(const fs::path& path, const PagePlan& plan, Runner& runner, Progress& progress) {
    const std::string viewer = read_viewer();
    progress.begin("Saving");
    Packer packer(runner, progress);
    const std::optional<std::uint64_t> launch = !plan.program ? std::nullopt
                                                : plan.run    ? launch_shown(*plan.program, *plan.run)
                                                              : 0;
    Link start = !plan.lesson.empty() ? packer.add_lesson(plan.lesson, plan.stages)
                 : launch             ? packer.add_program(plan, *launch)
                                      : packer.add_run(*plan.run, plan.handout);
    start.insert(start.end(), plan.view.begin(), plan.view.end());
    write_page_file(path, viewer, packer.finish(start));
}

}  // namespace gridlens
