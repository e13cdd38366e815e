#include "grade/submissions.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens::grade {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_source_bytes = 1 << 20, most_student_bytes = 8 << 20, most_inner_zip_bytes = 64 << 20;
constexpr std::size_t most_rows_each = 8;

/// Notepad adds an ending of its own.
bool is_cuda_source(const std::string& path) {
    return lower_case(path).ends_with(".cu") || lower_case(path).ends_with(".cu.txt");
}

bool is_zip(const std::string& path) { return lower_case(path).ends_with(".zip"); }

bool is_code(const std::string& path) {
    constexpr auto endings = std::to_array<std::string_view>({".cuh", ".h", ".hpp", ".hh", ".inc", ".inl"});
    return is_cuda_source(path) ||
           std::ranges::any_of(endings, [&](std::string_view ending) { return lower_case(path).ends_with(ending); });
}

/// What a system or an editor leaves about.
bool is_litter(std::string_view path) {
    return std::ranges::any_of(split(path, "/"), [](std::string_view part) {
        return part == "__MACOSX" || (part.starts_with('.') && part != "." && part != "..");
    });
}

/// A file that has not been read yet.
struct Entry {
    std::string path;
    std::function<std::string(std::uint64_t limit)> read;
};

Error too_large(const std::string& path, std::uint64_t limit) {
    return Error(fmt::format("{} is larger than {} MiB", path, limit >> 20));
}

std::vector<Entry> zip_entries(zip_source_t* source, const std::shared_ptr<const std::string>& held) {
    zip_t* const opened = source ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr;
    if (!opened) {
        zip_source_free(source);
        throw Error("the file is damaged, or is no zip");
    }
    const std::shared_ptr<zip_t> zip(opened, [held](zip_t* archive) { zip_discard(archive); });
    std::vector<Entry> entries;
    for (zip_int64_t i = 0; i < zip_get_num_entries(opened, 0); ++i) {
        const char* name = zip_get_name(opened, i, 0);
        std::string path = name ? name : "";
        std::ranges::replace(path, '\\', '/');
        if (path.empty() || path.ends_with('/')) continue;
        entries.push_back({path, [zip, i, path](std::uint64_t limit) {
                               const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
                                   zip_fopen_index(zip.get(), i, 0), zip_fclose);
                               std::string text;
                               std::array<char, 1 << 16> piece{};
                               zip_int64_t size = -1;
                               while (file && (size = zip_fread(file.get(), piece.data(), piece.size())) > 0) {
                                   if (text.append(piece.data(), size).size() > limit) throw too_large(path, limit);
                               }
                               if (size < 0) throw Error(fmt::format("{} is damaged, or needs a password", path));
                               return text;
                           }});
    }
    return entries;
}

std::vector<Entry> folder_entries(const fs::path& folder, const Exercise& exercise) {
    std::vector<fs::path> own{exercise.file, exercise.starter.file};
    for (const auto& [name, listing] : exercise.kernels) own.push_back(listing.file);
    std::vector<Entry> entries;
    for (const fs::directory_entry& each :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
        std::error_code absent;
        const auto is_it = [&](const fs::path& file) { return fs::equivalent(file, each.path(), absent); };
        if (!fs::is_regular_file(each.symlink_status()) || std::ranges::any_of(own, is_it)) continue;
        entries.push_back({each.path().lexically_relative(folder).generic_string(),
                           [path = each.path()](std::uint64_t limit) { return read_file(path, limit); }});
    }
    return entries;
}

class Gatherer {
public:
    Gatherer(const Exercise& exercise, Pile& pile, std::string named)
        : exercise_(exercise), pile_(pile), named_(std::move(named)) {}

    void take_all(std::vector<Entry> entries) {
        std::erase_if(entries, [](const Entry& entry) { return is_litter(entry.path); });
        std::ranges::stable_sort(entries, {}, &Entry::path);
        if (entries.empty()) return;
        // A site may put the whole class in a folder, or in a few within each other.
        const std::string_view first = entries.front().path;
        const auto common = std::ranges::mismatch(first, entries.back().path).in1 - first.begin();
        const std::string top(first.substr(0, first.substr(0, common).rfind('/') + 1));

        const auto is_work = [](const Entry& entry) { return is_cuda_source(entry.path) || is_zip(entry.path); };
        const auto at_top = [&](const Entry& entry) { return entry.path.find('/', top.size()) == std::string::npos; };
        if (const auto only = std::ranges::find_if(entries, is_work);
            std::ranges::count_if(entries, is_work) == 1 && at_top(*only) && !is_zip(only->path)) {
            return take_student(top, entries);
        }
        for (auto entry = entries.begin(); entry != entries.end();) {
            const std::string folder = entry->path.substr(0, entry->path.find('/', top.size()) + 1);
            const auto end = at_top(*entry) ? entry + 1 : std::find_if(entry, entries.end(), [&](const Entry& other) {
                return !other.path.starts_with(folder);
            });
            if (at_top(*entry) && !is_work(*entry)) {
                pile_.passed_over.push_back(entry->path);
            } else {
                take_student(at_top(*entry) ? entry->path : folder, {entry, end});
            }
            entry = end;
        }
    }

private:
    void add(const std::string& path, Submission submission) {
        submission.file = fmt::format("{}{}{}", named_, named_.ends_with('/') ? "" : "/", path);
        submission.name = path;
        pile_.submissions.push_back(std::move(submission));
    }

    /// With the sources in the zips among them, though not in the zips within those.
    static std::map<std::string, std::string> texts_of(const std::vector<Entry>& entries) {
        std::map<std::string, std::string> texts;
        std::uint64_t bytes = 0;
        const auto take = [&](const std::string& path, const Entry& entry) {
            if (!is_code(path) || is_litter(path)) return;
            constexpr std::uint64_t for_an_entry = 1024;
            if (texts.contains(path)) throw Error(fmt::format("the zip holds two files called {}", path));
            bytes += for_an_entry + (texts[path] = entry.read(most_source_bytes)).size();
            if (bytes > most_student_bytes) throw too_large("all its code together", most_student_bytes);
        };
        for (const Entry& entry : entries) {
            take(entry.path, entry);
            if (!is_zip(entry.path)) continue;
            const auto packed = std::make_shared<const std::string>(entry.read(most_inner_zip_bytes));
            for (const Entry& inner :
                 zip_entries(zip_source_buffer_create(packed->data(), packed->size(), 0, nullptr), packed))
                take(entry.path + "/" + inner.path, inner);
        }
        return texts;
    }

    void take_student(const std::string& place, const std::vector<Entry>& entries) {
        try {
            const std::map<std::string, std::string> texts = texts_of(entries);
            const std::vector<std::string> sources = sources_among(texts);
            if (sources.empty()) throw Error("there is no .cu file in it");
            if (sources.size() > most_rows_each)
                throw Error(fmt::format("it has {} .cu files; one is wanted", sources.size()));
            for (const std::string& source : sources) add(source, {.texts = texts, .source = source});
        } catch (const Error& error) {
            add(place, {.problem = error.what()});
        }
    }

    /// Those that speak of a kernel and of its name, or else all.
    [[nodiscard]] std::vector<std::string> sources_among(const std::map<std::string, std::string>& texts) const {
        std::vector<std::string> all, likely;
        for (const auto& [path, text] : texts) {
            if (!is_cuda_source(path)) continue;
            all.push_back(path);
            const auto included = [&](const auto& other) {
                return other.second.find(fmt::format("include \"{}\"", split(path, "/").back())) != std::string::npos;
            };
            if (text.find("__global__") != std::string::npos && text.find(exercise_.kernel) != std::string::npos &&
                std::ranges::none_of(texts, included)) {
                likely.push_back(path);
            }
        }
        return likely.empty() ? all : likely;
    }

    const Exercise& exercise_;
    Pile& pile_;
    std::string named_;
};

}  // namespace

Pile gather(const std::vector<std::string>& paths, const Exercise& exercise) {
    Pile pile;
    for (const std::string& path : paths) {
        if (std::error_code absent; !fs::exists(path, absent))
            throw Error(fmt::format("there is no file or folder {}", path));
        try {
            if (fs::is_directory(path)) {
                Gatherer(exercise, pile, path).take_all(folder_entries(path, exercise));
            } else if (is_zip(path)) {
                Gatherer(exercise, pile, path)
                    .take_all(zip_entries(zip_source_file_create(path.c_str(), 0, -1, nullptr), nullptr));
            } else {
                const std::string source = fs::path(path).filename().string();
                pile.submissions.push_back({path, path, {{source, read_file(path, most_source_bytes)}}, source});
            }
        } catch (const Error& error) {
            pile.submissions.push_back({.file = path, .name = path, .problem = error.what()});
        }
    }
    return pile;
}

}  // namespace gridlens::grade
