#include "lesson/library.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "lesson/lesson.hpp"

namespace gridlens {
namespace {

std::vector<std::filesystem::path> lesson_files() {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& folder : {data_directory() / "assets/lessons", config_directory() / "lessons"})
        std::ranges::move(files_in(folder, is_lesson_file), std::back_inserter(files));
    return files;
}

}  // namespace

std::vector<LessonEntry> list_lessons() {
    std::vector<LessonEntry> entries;
    for (const std::filesystem::path& file : lesson_files()) {
        try {
            const Lesson lesson = read_lesson(file);
            entries.push_back({file, lesson.title, plain_text(lesson.summary)});
        } catch (const Error& error) {
            entries.push_back({.file = file, .title = file.stem().string(), .problem = error.what()});
        }
    }
    return entries;
}

bool is_lesson_file(const std::filesystem::path& path) { return lower_case(path.extension().string()) == ".lesson"; }

std::filesystem::path find_lesson(const std::string& name) {
    const std::vector<std::filesystem::path> files = lesson_files();
    if (const auto number = parse_number<std::size_t>(name)) {
        if (*number == 0 || *number > files.size())
            throw Error(fmt::format("there is no lesson {}; they go from 1 to {}", name, files.size()));
        return files[*number - 1];
    }
    const auto named =
        std::ranges::find(files, name, [](const std::filesystem::path& file) { return file.stem().string(); });
    return named == files.end() ? std::filesystem::path(name) : *named;
}

}  // namespace gridlens
