#include "cli/outputs.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "engine/program_file.hpp"

namespace gridlens::cli {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code absent;
    if (fs::exists(a, absent)) return fs::is_regular_file(a, absent) && fs::equivalent(a, b, absent);
    return fs::absolute(a, absent).lexically_normal() == fs::absolute(b, absent).lexically_normal();
}

bool is_handwritten(const fs::path& path) {
    constexpr auto endings = std::to_array<std::string_view>(
        {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".inc", ".ptx", ".lesson", ".exercise"});
    std::error_code absent;
    return fs::is_regular_file(path, absent) &&
           std::ranges::count(endings, lower_case(fs::canonical(path, absent).extension().string())) > 0;
}

Error replaces_source(std::string_view option, const std::string& file) {
    return Error(fmt::format("{} would overwrite the source {}; give it another name", option, file));
}

}  // namespace

void check_outputs(const std::vector<std::pair<std::string_view, std::string>>& outputs,
                   const std::vector<fs::path>& sources) {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        const auto& [option, file] = *output;
        if (file.empty()) continue;
        const auto is_file = [&](const fs::path& other) { return !other.empty() && same_file(file, other); };
        if (is_handwritten(file) || std::ranges::any_of(sources, is_file)) throw replaces_source(option, file);
        const auto earlier =
            std::ranges::find_if(outputs.begin(), output, is_file, &std::pair<std::string_view, std::string>::second);
        if (earlier != output)
            throw Error(fmt::format("{} and {} would both write {}; give each a name of its own", earlier->first,
                                    option, file));
    }
}

void check_outputs(const RunOptions& options, const std::vector<std::string>& more_sources) {
    std::vector<std::pair<std::string_view, std::string>> outputs{
        {"--save", options.save},      {"--record", options.record}, {"--report", options.report},
        {"--html", options.html},      {"--png", options.png},       {"--svg", options.svg},
        {"--gif", options.gif},        {"--trace", options.trace},   {"--phases", options.phases},
        {"--threads", options.threads}};
    for (const auto& [buffer, file] : options.dumps) outputs.emplace_back("--dump", file);
    for (const auto& [buffer, file] : options.writers) outputs.emplace_back("--writers", file);
    std::erase_if(outputs, [](const auto& output) { return output.second.empty(); });

    const Setup& setup = options.setup;
    std::vector<fs::path> sources(more_sources.begin(), more_sources.end()), data;
    if (!setup.source.is<ExampleName>()) sources.push_back(setup.source.file());
    for (const auto& [buffer, file] : setup.expected) data.push_back(file);
    for (const auto& [name, value] : setup.arguments) {
        if (const auto buffer = value.buffer_if_any(); buffer && buffer->file())
            data.emplace_back(buffer->file()->path);
    }

    check_outputs(outputs, {});
    for (const auto& [option, file] : outputs) {
        const auto is_file = [&](const fs::path& other) { return same_file(file, other); };
        // A capture may be saved again with a new comparison, and --dump may bring a buffer's own file up to date.
        const bool saved_again = option == "--save" && setup.source.is<CaptureFile>() && !options.handout &&
                                 !load_program(setup.source.file());
        if (std::ranges::any_of(sources, is_file) && !saved_again) throw replaces_source(option, file);
        if (option != "--dump" && std::ranges::any_of(data, is_file))
            throw Error(fmt::format("{} would overwrite the data in {}; give it another name", option, file));
    }
}

}  // namespace gridlens::cli
