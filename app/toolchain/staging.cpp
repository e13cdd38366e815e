#include "toolchain/staging.hpp"

#include <fmt/format.h>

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
    std::vector<fs::path> folders{fs::absolute(request.path).parent_path()};
    for (const std::string& folder : request.include_directories) {
        if (!fs::is_directory(folder))
            throw Error(fmt::format("the include folder {} does not exist", folder), "source");
        folders.push_back(fs::absolute(folder));
    }
    for (const fs::path& folder : folders) {
        links_.emplace_back(file(fmt::format("gridlens-{}.include", links_.size())), folder);
    }

    std::string defines;
    for (const std::string& define : request.defines) defines += define_line(define);

    std::string_view source = request.source;
    if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);  // The compiler skips it only at the very start.
    std::string name = request.path.filename();
    std::erase_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; });
    try {
        write_file(file("gridlens-source.cu"), fmt::format("#line 1 \"{}\"\n{}\n", name, source));
        write_file(file("gridlens-defines.h"), defines);
    } catch (const Error& error) {
        throw Error(fmt::format("{}. TMPDIR chooses where the compiler's files go", error.what()), "source");
    }
    for (const auto& [link, folder] : links_) fs::create_directory_symlink(folder, link);
    links_.emplace_back(file("gridlens-source.cu"), request.path);
}

std::vector<std::string> Staging::arguments() const {
    std::vector<std::string> arguments{"-Xcompiler", "-iquote," + links_.front().first, "-Xcompiler",
                                       "-imacros," + file("gridlens-defines.h").string()};
    // A conda environment has no headers of cuBLAS, cuRAND and their kin, but a full toolkit beside it does.
    arguments.insert(arguments.end(), {"-Xcompiler", "-idirafter,/usr/local/cuda/include"});
    for (std::size_t i = 1; i + 1 < links_.size(); ++i) arguments.push_back("-I" + links_[i].first);
    arguments.push_back(file("gridlens-source.cu"));
    return arguments;
}

std::string Staging::restore_names(std::string text) const {
    for (const auto& [link, target] : links_) {
        for (std::size_t at = text.find(link); at != std::string::npos; at = text.find(link, at + target.size())) {
            text.replace(at, link.size(), target);
        }
    }
    return text;
}

}  // namespace gridlens::toolchain
