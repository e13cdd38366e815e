#include "toolchain/staging.hpp"

#include <fmt/format.h>

#include "core/conventions.hpp"
#include "core/text.hpp"
#include "toolchain/host.hpp"
#include "toolchain/preludes.hpp"

namespace gridlens::toolchain {
namespace {

namespace fs = std::filesystem;

std::string define_line(const std::string& define) {
    const std::size_t equals = define.find('=');
    if (define.empty() || equals == 0 || define.find_first_of("\r\n") != std::string::npos) {
        throw Error(fmt::format("the define '{}' is not NAME or NAME=VALUE", define), "source");
    }
    return fmt::format("#define {} {}\n", define.substr(0, equals),
                       equals == std::string::npos ? "1" : define.substr(equals + 1));
}

}  // namespace

Staging::Staging(const CompileRequest& request) {
    std::vector<fs::path> folders{platform::absolute(request.path).parent_path()};
    for (const std::string& folder : request.include_directories) {
        if (!fs::is_directory(folder))
            throw Error(fmt::format("the include folder {} does not exist", folder), "source");
        folders.push_back(platform::absolute(folder));
    }

    std::string defines;
    for (const std::string& define : request.defines) defines += define_line(define);

    std::string_view source = request.source;
    source = without_byte_order_mark(source);  // The compiler skips it only at the very start.
    const std::string name = request.path.filename().string(), line_name = host::line_name(name);
    const fs::path staged = file("gridlens-source.cu"), macros = file("gridlens-defines.h");
    try {
        // The checks read the compile with -G, so a submission must not be able to tell the two apart.
        write_file(staged, fmt::format("{}{}#line 1 \"{}\"\n{}\n", request.confined ? "#undef __CUDACC_DEBUG__\n" : "",
                                       request.launches_children ? device_runtime_prelude() : "", line_name, source));
        write_file(macros, defines);
    } catch (const Error& error) {
        throw Error(
            fmt::format("{}. {} chooses where the compiler's files go", error.what(), platform::temporary_variable),
            "source");
    }
    host::Includes includes = host::stage_includes(folder_.path(), staged, macros, folders);
    arguments_ = std::move(includes.arguments);
    if (request.relocatable) arguments_.emplace_back("-rdc=true");
    arguments_.push_back(staged.string());
    names_ = std::move(includes.names);
    names_.emplace_back(staged.string(), request.path.string());
    if (line_name.size() == name.size() && line_name != name) names_.emplace_back(line_name + '(', name + '(');
}

std::string Staging::restore_names(std::string text) const {
    for (const auto& [staged, own] : names_) {
        const std::string sought = host::comparable(staged), searched = host::comparable(text);
        std::string restored;
        std::size_t from = 0;
        for (std::size_t at = 0; (at = searched.find(sought, from)) != std::string::npos; from = at + sought.size())
            restored.append(text, from, at - from).append(own);
        text = restored.append(text, from);
    }
    return text;
}

}  // namespace gridlens::toolchain
