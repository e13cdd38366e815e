#include "core/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "core/error.hpp"
#include "core/system.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

std::string unique_suffix() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

Error file_error(std::string_view verb, const fs::path& path,
                 std::error_code cause = {errno, std::generic_category()}) {
    return Error(fmt::format("cannot {} {}: {}", verb, path.string(), cause.message()));
}

fs::path user_directory(const char* variable, const char* under_home) {
    const fs::path chosen = environment_variable(variable);
    return (chosen.empty() ? fs::path(environment_variable("HOME")) / under_home : chosen) / "gridlens";
}

void write_through(const fs::path& file, const fs::path& named, const std::function<void(std::ostream&)>& write) {
    std::ofstream out(file, std::ios::binary);
    if (out) write(out);
    if (out) out.close();
    if (!out) throw file_error("write", named);
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t limit) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(path, error);
    if (error) throw file_error("read", path, error);
    if (size > limit) {
        throw Error(fmt::format("{} is {}; the limit is {} MiB", path.string(), counted(size, "byte"), limit >> 20));
    }
    std::string contents(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(size))) {
        throw file_error("read", path);
    }
    return contents;
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::is_other(old)) return write_through(path, path, write);  // A pipe or a device cannot be replaced.

    const fs::path target = fs::exists(old) ? fs::canonical(path) : path;
    const fs::path part = target.parent_path() / (".gridlens-" + unique_suffix());
    try {
        write_through(part, path, write);
        if (fs::exists(old)) fs::permissions(part, old.permissions(), error);
        flush_to_disk(part);
        fs::rename(part, target, error);
        if (error) throw file_error("write", path, error);
    } catch (...) {
        fs::remove(part, error);
        throw;
    }
}

void write_file(const fs::path& path, std::string_view contents) {
    write_file(path, [&](std::ostream& out) { out << contents; });
}

fs::path data_directory() {
    fs::path chosen = environment_variable("GRIDLENS_DATA");
    if (!chosen.empty()) return chosen;
    const fs::path beside = executable_path().parent_path();
    for (const fs::path& root : {beside, beside.parent_path()}) {
        if (fs::is_directory(root / "share/gridlens")) return root / "share/gridlens";
    }
    throw Error(fmt::format("there is no share/gridlens in or beside {}; set GRIDLENS_DATA to it", beside.string()));
}

fs::path cache_directory() { return user_directory("XDG_CACHE_HOME", ".cache"); }
fs::path config_directory() { return user_directory("XDG_CONFIG_HOME", ".config"); }

TemporaryDirectory::TemporaryDirectory() {
    std::error_code error;
    path_ = fs::temp_directory_path(error) / ("gridlens-" + unique_suffix());
    if (!error) fs::create_directory(path_, error);
    if (!error) fs::permissions(path_, fs::perms::owner_all, error);
    if (error) throw file_error("make the temporary folder", path_, error);
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace gridlens
