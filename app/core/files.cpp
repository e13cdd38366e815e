#include "core/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "core/conventions.hpp"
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

Error read_error(const fs::path& path, std::error_code cause = {errno, std::generic_category()}) {
    return Error(fmt::format("cannot read {}: {}", path.string(), cause.message()));
}

Error write_error(const fs::path& path, std::error_code cause = {errno, std::generic_category()}) {
    const int code = cause.default_error_condition().value();
    const bool full = code == ENOSPC || code == platform::over_quota || code == EFBIG;
    const bool barred = code == EROFS || code == EACCES || code == EPERM;
    return Error(fmt::format("cannot write {}: {}{}", path.string(), cause.message(),
                             full     ? "; free some space, or use another disk"
                             : barred ? "; use a folder that you may write to"
                                      : ""));
}

void write_through(const fs::path& file, const fs::path& named, const std::function<void(std::ostream&)>& write) {
    std::ofstream out(file, std::ios::binary);
    if (out) write(out);
    if (out) out.close();
    if (!out) throw write_error(named);
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t limit) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(path, error);
    if (error) throw read_error(path, error);
    if (size > limit) {
        throw Error(fmt::format("{} is {}; the limit is {} MiB", path.string(), counted(size, "byte"), limit >> 20));
    }
    std::string contents(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(size))) {
        throw read_error(path);
    }
    return contents;
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::is_other(old)) return write_through(path, path, write);  // A pipe or a device cannot be replaced.

    const fs::path target = fs::exists(old) ? platform::canonical(path, error) : path;
    if (fs::exists(old) && error) throw write_error(path, error);
    const fs::path part = target.parent_path() / (".gridlens-" + unique_suffix());
    try {
        write_through(part, path, write);
        if (fs::exists(old)) fs::permissions(part, old.permissions(), error);
        error = flush_to_disk(part);
        if (!error) fs::rename(part, target, error);
        if (error) throw write_error(path, error);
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
    if (fs::is_directory(chosen)) return chosen;
    if (!chosen.empty())
        throw Error(fmt::format("there is no folder {}; mend GRIDLENS_DATA, or unset it", chosen.string()));
    const fs::path beside = executable_path().parent_path();
    for (const fs::path& root : {beside, beside.parent_path()}) {
        if (fs::path data = root / "share" / "gridlens"; fs::is_directory(data)) return data;
    }
    throw Error(
        fmt::format("there is no share/gridlens in or beside {}; keep the program in the folder that it came in, or "
                    "set GRIDLENS_DATA",
                    beside.string()));
}

fs::path cache_directory() { return platform::cache_root() / "gridlens"; }
fs::path config_directory() { return platform::config_root() / "gridlens"; }

TemporaryDirectory::TemporaryDirectory() : path_(platform::temporary_root() / ("gridlens-" + unique_suffix())) {
    std::error_code error;
    fs::create_directory(path_, error);
    if (!error) fs::permissions(path_, fs::perms::owner_all, error);
    if (error) {
        throw Error(fmt::format("cannot make a temporary folder in {}: {}; set {} to a folder that has room",
                                path_.parent_path().string(), error.message(), platform::temporary_variable));
    }
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::vector<fs::path> files_in(const fs::path& folder, bool (*wanted)(const fs::path&)) {
    std::vector<fs::path> files;
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(folder, absent)) {
        if (wanted(file) && !file.filename().string().starts_with('.')) files.push_back(file);
    }
    std::ranges::sort(files);
    return files;
}

void make_folder(const std::filesystem::path& path) {
    std::error_code error;
    create_directories(path, error);
    if (error) throw Error(fmt::format("cannot make {}: {}", path.string(), error.message()));
}

}  // namespace gridlens
