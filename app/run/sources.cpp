#include "run/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/beside.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/gpu_engine.hpp"
#include "engine/kernel_call.hpp"
#include "engine/toolchain.hpp"
#include "ptx/kernel_names.hpp"
#include "ptx/link.hpp"
#include "ptx/parse.hpp"
#include "ptx/shipped.hpp"
#include "ptx/torch_source.hpp"
#include "ptx/versions.hpp"
#include "run/carried.hpp"
#include "run/example_code.hpp"
#include "setup/examples.hpp"

namespace gridlens {
namespace {

/// Whether nothing but the request decides what it compiles to. A stray "include" in a comment only costs time.
bool is_self_contained(const toolchain::CompileRequest& request) {
    const std::string_view text = request.source, word = "include";
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos;) {
        const std::string_view header = trim(text.substr(at += word.size()));
        if (!header.starts_with('<') || header.starts_with("</") || header.starts_with("<.")) return false;
    }
    return request.include_directories.empty();
}

/// What Numba would link follows the kernel's module, each after a form feed.
std::string joined_modules(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, "\f");
    std::deque<ptx::Module> modules;
    std::vector<const ptx::Module*> others;
    for (std::size_t i = 1; i < parts.size(); ++i) others.push_back(&modules.emplace_back(ptx::parse(parts[i])));
    return others.empty() ? text : ptx::linked(std::string(parts[0]), others);
}

void read_python_code(CompiledSource& source, const Setup& setup) {
    const std::string stem = source.path.string();
    if (std::error_code absent; !std::filesystem::exists(stem + ".ptx", absent) ||
                                (setup.edited_source && *setup.edited_source != read_file(source.path)))
        throw Error(fmt::format("only Python can compile {}: give its kernel to gridlens.run there", source.name),
                    "source");
    source.ptx = joined_modules(read_file(stem + ".ptx", limits::source_bytes));
    source.ptx_as_written = joined_modules(read_file(stem + ".debug.ptx", limits::source_bytes));
}

/// Fills in the text and both PTX texts.
void produce_ptx(CompiledSource& source, const Setup& setup, toolchain::CompileRequest request, Progress& progress) {
    const std::string& instance = source.instance;
    source.path = request.path;
    source.name = setup.source.name();
    source.text = request.source;
    if (setup.defines.empty() && read_shipped(source, carried::code_name(source))) return;
    if (setup.source.is<PtxFile>()) {
        source.ptx = source.text;
        return;
    }
    if (setup.source.is<PythonFile>()) return read_python_code(source, setup);
    const bool as_shipped = (setup.source.is<ExampleName>() || (setup.may_be_example && setup.edited_source)) &&
                            setup.defines.empty() && instance.empty();
    if (as_shipped && (setup.edited_source ? read_example_code(source) : read_shipped(source))) return;

    progress.begin("Compiling");
    const auto has_torch = [](const std::filesystem::path& folder) { return is_directory(folder / "ATen"); };
    if (!setup.confined && is_torch_extension(request.source) &&
        std::ranges::none_of(request.include_directories, has_torch)) {
        request.source = without_torch(request.source);
    }

    if (!instance.empty()) {
        request.source +=
            fmt::format("\n\n#line 1 \"--kernel\"\nvoid* gridlens_instance() {{ return (void*){}; }}\n", instance);
    }
    auto optimised = std::async(beside_if_possible, [&] { return toolchain::compile(request, progress.stop_token()); });
    toolchain::CompileRequest as_written = request;
    as_written.as_written = true;
    source.ptx_as_written = toolchain::compile(as_written, progress.stop_token()).ptx;
    toolchain::Compiled compiled = optimised.get();
    source.ptx = std::move(compiled.ptx);
    source.warnings = std::move(compiled.warnings);
}

}  // namespace

toolchain::CompileRequest compile_request(const Setup& setup, int architecture) {
    const std::filesystem::path path = setup.source.file();
    if (setup.source.is<CaptureFile>())
        throw Error(fmt::format("{} is a capture, not a source to compile; `gridlens run` opens it", path.string()),
                    "source");
    const Example* example = setup.source.example();
    std::string text = setup.edited_source ? *setup.edited_source
                       : example           ? example->text
                                           : read_file(path, limits::source_bytes);
    text = without_byte_order_mark(text);
    if (text.find('\0') != std::string::npos)
        throw Error(fmt::format("{} is not UTF-8 text; save it as UTF-8", path.string()), "source");
    return {.path = path,
            .source = std::move(text),
            .architecture = architecture,
            .include_directories = setup.include_directories,
            .defines = setup.defines,
            .confined = setup.confined,
            .relocatable = setup.relocatable};
}

std::shared_ptr<const CompiledSource> Sources::open(const Setup& setup, int architecture, Progress& progress,
                                                    const std::string& instance) {
    toolchain::CompileRequest request = compile_request(setup, architecture);
    const auto same_request = [&](const Opened& old) {
        return old.source == setup.source && old.compiled->architecture == architecture &&
               old.compiled->text == request.source && old.defines == request.defines &&
               old.compiled->instance == instance &&
               (!setup.relocatable || old.compiled->ptx.ends_with(toolchain::relocatable_mark));
    };
    const bool self_contained = request.confined || (is_self_contained(request) && !setup.source.is<PythonFile>());
    const auto known =
        std::ranges::find_if(recent_, [&](const Opened& old) { return same_request(old) && old.self_contained; });
    if (self_contained && known != recent_.end()) return known->compiled;

    CompiledSource source{.instance = instance, .architecture = architecture};
    produce_ptx(source, setup, request, progress);
    const auto same = std::ranges::find_if(recent_, [&](const Opened& old) {
        return same_request(old) && old.compiled->ptx == source.ptx &&
               old.compiled->ptx_as_written == source.ptx_as_written;
    });
    if (same != recent_.end()) return same->compiled;
    read_ptx(source);
    if (recent_.size() == 8) recent_.pop_front();
    recent_.push_back(
        {setup.source, setup.defines, self_contained, std::make_shared<const CompiledSource>(std::move(source))});
    return recent_.back().compiled;
}

std::vector<std::shared_ptr<const CompiledSource>> Sources::open_together(std::vector<Setup> files, int architecture,
                                                                          Progress& progress) {
    std::vector<std::shared_ptr<const CompiledSource>> opened;
    opened.reserve(files.size());
    for (const Setup& file : files) opened.push_back(open(file, architecture, progress));
    const auto is_relocatable = [](const auto& source) { return source->ptx.ends_with(toolchain::relocatable_mark); };
    if (files.size() == 1 || std::ranges::none_of(opened, is_relocatable)) return opened;

    std::vector<const ptx::Module*> modules, as_written;
    for (std::size_t i = 0; i < files.size(); ++i) {
        files[i].relocatable = true;
        opened[i] = open(files[i], architecture, progress);
        modules.push_back(opened[i]->module.get());
        as_written.push_back(opened[i]->module_as_written.get());
    }
    std::vector<std::shared_ptr<const CompiledSource>> linked;
    for (const auto& each : opened) {
        CompiledSource source = *each;
        for (const ptx::Variable& variable : source.module->variables) {
            if (variable.is_visible) source.common_variables.insert(variable.name);
        }
        source.ptx = ptx::linked(source.ptx, modules);
        source.ptx_as_written = ptx::linked(source.ptx_as_written, as_written);
        read_ptx(source);
        linked.push_back(std::make_shared<const CompiledSource>(std::move(source)));
    }
    return linked;
}

ChosenKernel Sources::described(const std::shared_ptr<const CompiledSource>& source, const ptx::Function& entry,
                                Engine& engine, Progress& progress) {
    auto* const gpu = dynamic_cast<gpu::GpuEngine*>(&engine);
    auto& known = std::ranges::find(recent_, source, &Opened::compiled)->kernels;
    const std::pair key(&entry, gpu != nullptr);
    if (known.contains(key)) return known.at(key);
    KernelResources resources = resources_of(*source, entry, progress.stop_token());
    try {
        if (resources.estimated && gpu) resources = gpu->resources_of(source->ptx, entry.name);
    } catch (const gpu::ContextLost&) {  // NOLINT(bugprone-empty-catch): the launch can still go to a child process.
    }
    return known[key] = {source, &entry, resources, ptx::usage_of(*source->module, entry)};
}

ChosenKernel Sources::choose(const Setup& setup, Engine& engine, Progress& progress) {
    const int architecture = ptx::architecture_for(engine.device());
    const auto source = open(setup, architecture, progress);
    const auto names = kernel_names(*source);
    if (names.empty())
        throw Error(fmt::format("{} has no __global__ function, so there is nothing to launch", source->name),
                    "source");
    const auto refuse = [&](std::string_view problem) {
        return Error(fmt::format("{} {}; choose one (--kernel): {}", source->name, problem, fmt::join(names, ", ")),
                     "kernel");
    };
    if (setup.kernel.empty() && names.size() > 1) throw refuse(fmt::format("has {} kernels", names.size()));
    const std::string name = setup.kernel.empty() ? names[0] : setup.kernel;
    const auto found = kernels_named(*source->module, name);
    if (found.size() == 1) return described(source, *found[0], engine, progress);
    if (found.size() > 1) throw refuse(fmt::format("has {} kernels called {}", found.size(), name));

    std::string instance = name, remark;
    if (const auto bare = std::ranges::find(source->scan.templates, name, &KernelTemplate::name);
        bare != source->scan.templates.end()) {
        instance = bare->likely_instance;
        remark = fmt::format("The template arguments of {} are a guess; --kernel sets them.", instance);
    }
    if (!instance.ends_with('>') || !source->module_as_written)
        throw refuse(fmt::format("has no kernel called {}", name));
    const auto instantiated = open(setup, architecture, progress, instance);
    const ptx::Function* added = nullptr;
    for (const ptx::Function* entry : kernels_named(*instantiated->module, "")) {
        if (!source->module->find(entry->name)) added = entry;
    }
    if (!added) throw refuse(fmt::format("has {} under another spelling", name));
    ChosenKernel chosen = described(instantiated, *added, engine, progress);
    chosen.remark = remark;
    return chosen;
}

}  // namespace gridlens
