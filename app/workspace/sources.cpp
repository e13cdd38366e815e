#include "workspace/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <future>

#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "ptx/names.hpp"
#include "ptx/parse.hpp"
#include "ptx/shipped.hpp"
#include "workspace/examples.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

fs::path path_of(const Setup& setup) {
    if (const Example* example = find_example(setup.source)) return example->path;
    const fs::path path = setup.source;
    const std::string kind = lower_case(path.extension().string());
    if (kind == ".cu" || kind == ".cuh" || kind == ".ptx" || kind == ".cpp") return path;
    throw Error(
        fmt::format("'{}' is neither an example nor a .cu, .cuh, .ptx or .gridlens file; `gridlens examples` lists "
                    "the examples",
                    setup.source),
        "source");
}

/// Whether nothing but the request decides what it compiles to. A stray "include" in a comment only costs time.
bool is_self_contained(const toolchain::CompileRequest& request) {
    const std::string_view text = request.source, word = "include";
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos;) {
        const std::string_view header = trim(text.substr(at += word.size()));
        if (!header.starts_with('<') || header.starts_with("</") || header.starts_with("<.")) return false;
    }
    return request.include_directories.empty();
}

/// Fills in the text and both PTX texts.
void produce_ptx(CompiledSource& source, const Setup& setup, toolchain::CompileRequest request,
                 const std::string& instance, Progress& progress) {
    const fs::path path = source.path = request.path;
    source.name = find_example(setup.source) ? setup.source : path.filename().string();
    source.text = request.source;
    if (lower_case(path.extension().string()) == ".ptx") {
        source.ptx = source.text;
        return;
    }
    const bool as_shipped =
        find_example(setup.source) && !setup.edited_source && setup.defines.empty() && instance.empty();
    if (as_shipped && read_shipped(source)) return;

    progress.begin("Compiling");

    if (!instance.empty()) {
        request.source +=
            fmt::format("\n\n#line 1 \"--kernel\"\nvoid* gridlens_instance() {{ return (void*){}; }}\n", instance);
    }
    auto optimised = std::async(std::launch::async, toolchain::compile, request, progress.stop_token());
    request.as_written = true;
    source.ptx_as_written = toolchain::compile(request, progress.stop_token());
    source.ptx = optimised.get();
}

void digest_ptx(CompiledSource& source) {
    source.module = std::make_shared<const ptx::Module>(ptx::parse(source.ptx, source.name));
    if (source.ptx_as_written.empty()) {
        source.signatures = ptx::Signatures(source.ptx);
        return;
    }
    source.module_as_written = std::make_shared<const ptx::Module>(ptx::parse(source.ptx_as_written, source.name));
    source.signatures = ptx::Signatures(source.ptx_as_written);
    source.scan = scan_source(source.text);
}

/// A name without the spaces and number suffixes in which people and the demangler differ.
std::string normal(std::string_view name) {
    std::string text;
    bool in_number = false;
    for (const char letter : name) {
        const bool starts_word =
            text.empty() || !(std::isalnum(static_cast<unsigned char>(text.back())) || text.back() == '_');
        if (in_number && (letter == 'u' || letter == 'l')) continue;
        in_number = std::isdigit(static_cast<unsigned char>(letter)) && (in_number || starts_word);
        if (letter != ' ') text += letter;
    }
    for (std::size_t at = 0; (at = text.find("unsignedint")) != std::string::npos;) text.erase(at + 8, 3);
    return text;
}

/// Overloads share a name, so they are told apart by their names in the PTX.
std::string listed_name(const ptx::Module& module, const ptx::Function& entry) {
    const std::string name = ptx::source_name(entry.name);
    const auto namesakes = std::ranges::count_if(module.functions, [&](const ptx::Function& other) {
        return other.is_entry && ptx::source_name(other.name) == name;
    });
    return namesakes > 1 ? entry.name : name;
}

/// The kernels that go by a name exactly, or else with their namespace or template arguments left out.
std::vector<const ptx::Function*> kernels_named(const ptx::Module& module, const std::string& name) {
    const std::string wanted = normal(name);
    std::vector<const ptx::Function*> exact, loose;
    for (const ptx::Function& function : module.functions) {
        if (!function.is_entry) continue;
        const std::string full = normal(ptx::source_name(function.name));
        if (name.empty() || function.name == name || full == wanted) exact.push_back(&function);
        for (const std::string& form : {full, full.substr(0, full.find('<'))}) {
            if (form != wanted && !form.ends_with("::" + wanted)) continue;
            loose.push_back(&function);
            break;
        }
    }
    return exact.empty() ? loose : exact;
}

}  // namespace

toolchain::CompileRequest compile_request(const Setup& setup, int architecture) {
    const fs::path path = path_of(setup);
    std::string text = setup.edited_source ? *setup.edited_source : read_file(path, limits::source_bytes);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.find('\0') != std::string::npos)
        throw Error(fmt::format("{} is not UTF-8 text; save it as UTF-8", path.string()), "source");
    return {.path = path,
            .source = std::move(text),
            .architecture = architecture,
            .include_directories = setup.include_directories,
            .defines = setup.defines};
}

std::vector<std::string> kernel_names(const CompiledSource& source) {
    const ptx::Module& module = *source.module;
    std::vector<std::string> names;
    for (const ptx::Function* entry : kernels_named(module, "")) names.push_back(listed_name(module, *entry));
    for (const KernelTemplate& each : source.scan.templates) {
        if (kernels_named(module, each.name).empty()) names.push_back(each.name);
    }
    return names;
}

std::shared_ptr<const CompiledSource> Sources::open(const Setup& setup, int architecture, Progress& progress,
                                                    const std::string& instance) {
    toolchain::CompileRequest request = compile_request(setup, architecture);
    const auto same_request = [&](const Opened& old) {
        return old.name == setup.source && old.source->architecture == architecture &&
               old.source->text == request.source && old.defines == request.defines && old.instance == instance;
    };
    const bool self_contained = is_self_contained(request);
    const auto known =
        std::ranges::find_if(recent_, [&](const Opened& old) { return same_request(old) && old.self_contained; });
    if (self_contained && known != recent_.end()) return known->source;

    CompiledSource source{.architecture = architecture};
    produce_ptx(source, setup, request, instance, progress);
    const auto same = std::ranges::find_if(recent_, [&](const Opened& old) {
        return same_request(old) && old.source->ptx == source.ptx &&
               old.source->ptx_as_written == source.ptx_as_written;
    });
    if (same != recent_.end()) return same->source;
    digest_ptx(source);
    if (recent_.size() == 8) recent_.pop_front();
    recent_.push_back({setup.source, instance, setup.defines, self_contained,
                       std::make_shared<const CompiledSource>(std::move(source))});
    return recent_.back().source;
}

ChosenKernel Sources::choose(const Setup& setup, int architecture, Progress& progress) {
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
    if (found.size() == 1) return {source, found[0]};
    if (found.size() > 1) throw refuse(fmt::format("has {} kernels called {}", found.size(), name));

    ChosenKernel chosen;
    std::string instance = name;
    if (const auto bare = std::ranges::find(source->scan.templates, name, &KernelTemplate::name);
        bare != source->scan.templates.end()) {
        instance = bare->likely_instance;
        chosen.remark = fmt::format("The template arguments of {} are a guess; --kernel sets them.", instance);
    }
    if (!instance.ends_with('>') || !source->module_as_written)
        throw refuse(fmt::format("has no kernel called {}", name));
    chosen.source = open(setup, architecture, progress, instance);
    for (const ptx::Function* entry : kernels_named(*chosen.source->module, "")) {
        if (!source->module->find(entry->name)) chosen.entry = entry;
    }
    if (!chosen.entry) throw refuse(fmt::format("has {} under another spelling", name));
    return chosen;
}

bool is_capture_file(const std::string& source) { return lower_case(source).ends_with(".gridlens"); }

}  // namespace gridlens
