#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "setup/exercise.hpp"

// Finds the submissions in files, folders and the zips that course sites export. Nothing is unpacked to the disk.
namespace gridlens::grade {

struct Submission {
    std::string file;  ///< As it was named, with its path inside a folder or a zip after that.
    std::string name;  ///< Only that path, where there is one.
    /// The source and what it may include, by their paths within the student's own folder.
    std::map<std::string, std::string> texts;
    std::string source;   ///< Its key there.
    std::string problem;  ///< Why there is nothing to grade, if so.
};

struct Pile {
    std::vector<Submission> submissions;
    std::vector<std::string> passed_over;  ///< Files beside the submissions that are no CUDA source.
};

/// In a folder or a zip, each .cu file at the top is a student's, and so is each folder or zip there. Links and the
/// exercise's own files are left out. Throws an Error for a path that does not exist.
[[nodiscard]] Pile gather(const std::vector<std::string>& paths, const Exercise& exercise);

}  // namespace gridlens::grade
