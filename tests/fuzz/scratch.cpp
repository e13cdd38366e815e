#include <fstream>

#include "core/files.hpp"
#include "fuzz/targets.hpp"

namespace gridlens::fuzz {

std::filesystem::path scratch_file(const std::string& name, std::string_view contents) {
    static const TemporaryDirectory folder;
    std::filesystem::path path = folder.path() / name;
    // write_file would wait for the disk, and so does a file system on which a file is emptied and written again.
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << contents;
    return path;
}

}  // namespace gridlens::fuzz
