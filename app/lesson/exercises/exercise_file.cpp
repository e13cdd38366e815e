#include "lesson/exercises/exercise_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "core/conventions.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "lesson/exercises/student_copy.hpp"
#include "lesson/lines.hpp"
#include "query/budgets.hpp"
#include "setup/examples.hpp"
#include "setup/options.hpp"
#include "setup/stated_launch.hpp"

namespace gridlens {
namespace {

constexpr double usual_time_limit_s = 5;

bool is_name(std::string_view word) {
    return !word.empty() && !std::isdigit(static_cast<unsigned char>(word[0])) &&
           std::ranges::all_of(word, [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; });
}

ExerciseSize read_size_line(std::string_view text, int line) {
    ExerciseSize size{.line = line};
    std::string spaced(text);
    std::ranges::replace(spaced, '=', ' ');
    std::vector<std::string_view> words = split(spaced, " \t,");
    std::erase(words, "");
    if (words.empty() || words.size() != 2 * static_cast<std::size_t>(std::ranges::count(text, '=')))
        throw Error(fmt::format("'{}' is not a size such as 'width=76 height=62'", text));
    for (std::size_t i = 0; i < words.size(); i += 2) {
        if (!is_name(words[i])) throw Error(fmt::format("'{}' is not a name", words[i]));
        if (!size.values.emplace(words[i], read_whole(words[i + 1])).second)
            throw Error(fmt::format("{} is given twice", words[i]));
        size.name += fmt::format("{}{}={}", i == 0 ? "" : " ", words[i], words[i + 1]);
    }
    return size;
}

Budget read_budget(std::string_view text, int line) {
    const std::size_t sign = std::min(text.find("<="), text.find(">="));
    if (sign == std::string_view::npos)
        throw Error(fmt::format("'{}' is not a budget such as 'load-sectors <= 2 * reference'", text));
    return {std::string(budget_figure(trim(text.substr(0, sign))).name), text[sign] == '>',
            std::string(trim(text.substr(sign + 2))), line};
}

/// Without its `//!` lines and the empty ones before them.
std::string code_of_example(std::string_view name) {
    const Example* example = find_example(name);
    if (!example) throw Error(fmt::format("there is no example '{}'; `gridlens examples` lists them", name));
    return example->text.substr(0, example->text.find("\n\n//!")) + "\n\n";
}

/// Takes an exercise in line by line.
class ExerciseReader {
public:
    explicit ExerciseReader(const std::filesystem::path& file) : exercise_{.file = file, .name = file.stem().string()} {
        const std::size_t dash = exercise_.name.find_first_not_of("0123456789");
        if (dash > 0 && dash < exercise_.name.size() && exercise_.name[dash] == '-') exercise_.name.erase(0, dash + 1);
        exercise_.title = exercise_.name;
        exercise_.common.time_limit_s = usual_time_limit_s;
    }

    void read(std::string_view whole, int number) {
        const std::string_view line = trim(whole);
        number_ = number;
        if (!fenced_ && line.starts_with("//")) return;
        if (!fenced_ && line.starts_with("## ")) return begin_section(trim(line.substr(3)));
        if (!listing_) exercise_.open_text.append(whole) += '\n';
        if (line.starts_with("```")) {
            fenced_ = !fenced_;
            if (fenced_ && listing_ && listing_->text.empty()) listing_->line = number + 1;
        } else if (fenced_ && listing_) {
            listing_->text.append(whole) += '\n';
        } else if (fenced_) {
            if (!line.empty()) prose().push_back(fmt::format("`{}`", whole));
        } else if (line.starts_with('>')) {
            const auto [key, value] = setting_in(trim(line.substr(1)));
            listing_ ? read_code_setting(key, value) : read_setting(key, value);
        } else if (!line.empty()) {
            return read_text(line);
        }
        in_paragraph_ = false;
    }

    Exercise finish() {
        if (fenced_) throw Error("the code has no closing ``` line");
        if (exercise_.kernel.empty()) throw Error("the exercise names no kernel; add a line such as '> kernel blur'");
        if (exercise_.sizes.empty()) throw Error("the exercise has no size; add lines such as '> size n=1000'");
        std::ranges::stable_sort(exercise_.sizes, {}, [](const ExerciseSize& size) {
            double product = 1;
            for (const auto& [name, value] : size.values) product *= static_cast<double>(value);
            return product;
        });
        if (!stated_launch(exercise_.starter.text, "the starter").contains("block"))
            throw Error("the exercise needs '## Starter', with code that has a line such as '//! block: 256'");
        if (!exercise_.kernels.contains("reference") && answers_.text.empty())
            throw Error("the exercise has no '## Reference', whose results are the right ones");
        for (auto& [name, listing] : exercise_.kernels) {
            if (trim(listing.text).empty())
                throw Error(fmt::format("the {} has no code; put it between two ``` lines", name));
            if (exercise_.launch_only) listing.text = with_launch_of(listing.text);
        }
        if (!exercise_.kernels.contains("reference")) exercise_.answers = read_answers(answers_.text, exercise_);
        exercise_.open_text += fmt::format("## Starter\n```cuda\n{}```\n", exercise_.starter.text);
        return std::move(exercise_);
    }

private:
    Exercise::Paragraphs& prose() { return exercise_.hints.empty() ? exercise_.task : exercise_.hints.back(); }

    void read_text(std::string_view line) {
        if (listing_) throw Error("code goes between two ``` lines, and a comment begins with //");
        if (line.starts_with("# ")) {
            exercise_.title = trim(line.substr(2));
        } else if (std::exchange(in_paragraph_, true) && !line.starts_with("- ")) {
            prose().back().append(" ").append(line);
        } else {
            prose().emplace_back(line);
        }
    }

    void begin_section(std::string_view heading) {
        const auto [kind, name] = setting_in(heading);
        in_paragraph_ = false;
        listing_ = kind == "starter"     ? &exercise_.starter
                   : kind == "reference" ? &exercise_.kernels["reference"]
                   : kind == "baseline"  ? &exercise_.kernels[std::string(name)]
                   : kind == "answers"   ? &answers_
                                         : nullptr;
        if (kind == "hint") {
            exercise_.hints.emplace_back();
            exercise_.open_text += "## Hint\n";
            return;
        }
        if (!listing_)
            throw Error(
                fmt::format("there is no section '{}'; there are Hint, Starter, Reference and Baseline NAME", heading));
        if (kind == "baseline" && !is_name(name)) throw Error("a baseline needs a name, as in '## Baseline naive'");
        if (!listing_->file.empty()) throw Error(fmt::format("'{}' comes twice", heading));
        *listing_ = {.file = exercise_.file, .line = number_};
    }

    void read_code_setting(const std::string& key, std::string_view value) {
        if (key == "example") {
            listing_->text += code_of_example(value);
        } else if (key == "file") {
            *listing_ = {.file = exercise_.file.parent_path() / value};
            read_lines(
                read_file(listing_->file, limits::source_bytes), listing_->file,
                [&](std::string_view line, int /*number*/) { listing_->text.append(line) += '\n'; }, [] {});
            if (listing_->text.ends_with("\n\n")) listing_->text.pop_back();
        } else {
            throw Error(fmt::format("code comes from '> file NAME' or '> example NAME'; put '> {}' above it", key));
        }
    }

    void read_setting(const std::string& key, std::string_view value) {
        if (key == "format") {
            if (parse_number<int>(value) != exercise_format)
                throw Error(
                    fmt::format("this exercise is in format {}; this gridlens reads format {}. Update gridlens "
                                "to open it",
                                value, exercise_format));
        } else if (key == "kernel") {
            exercise_.kernel = value;
            exercise_.kernel_line = number_;
        } else if (key == "size") {
            add_size(read_size_line(value, number_));
        } else if (key == "arg") {
            const auto [name, text] = read_named(value);
            if (!exercise_.arguments.try_emplace(name, Exercise::Argument{std::string(trim(text)), number_}).second)
                throw Error(fmt::format("{} is given twice", name));
        } else if (key == "budget") {
            exercise_.budgets.push_back(read_budget(value, number_));
        } else if (key == "check") {
            for (const std::string_view name : split(value, ",")) exercise_.checked.emplace(trim(name), number_);
        } else if (key == "cover") {
            exercise_.cover = {std::string(value), number_};
        } else if (key == "launch-only") {
            exercise_.launch_only = true;
        } else if (key == "points") {
            exercise_.points = std::min(read_real(value, 0.01), 1e6);
        } else if (key == "budget-share") {
            exercise_.budget_share = read_whole(trim(value.substr(0, value.find('%'))), 1, 99) / 100.0;
        } else if (key == "device" || key == "seed" || key == "tolerance" || key == "time-limit") {
            if (key == "device") static_cast<void>(device_preset(value));
            setup_option("--" + key).read(exercise_.common, value);
        } else {
            throw Error(
                fmt::format("there is no setting '{}'; there are format, kernel, size, arg, budget, check, "
                            "cover, launch-only, points, budget-share, device, seed, tolerance and time-limit",
                            key));
        }
    }

    void add_size(ExerciseSize size) {
        constexpr std::size_t most_sizes = 32;
        std::vector<ExerciseSize>& sizes = exercise_.sizes;
        if (sizes.size() == most_sizes) throw Error(fmt::format("an exercise has at most {} sizes", most_sizes));
        if (!sizes.empty() && !std::ranges::equal(size.values | std::views::keys, sizes[0].values | std::views::keys))
            throw Error(fmt::format("every size gives the same names as the first, '{}'", sizes[0].name));
        sizes.push_back(std::move(size));
    }

    /// The starter's code with another's `//!` lines.
    [[nodiscard]] std::string with_launch_of(std::string_view lines) const {
        std::string text = exercise_.starter.text;
        for (const auto& [key, line] : stated_launch(lines, "the launch")) text = with_stated(text, key, line.value);
        return text;
    }

    Exercise exercise_;
    Listing answers_;
    Listing* listing_ = nullptr;  ///< Null in the task and the hints.
    bool fenced_ = false, in_paragraph_ = false;
    int number_ = 0;
};

}  // namespace

Exercise parse_exercise(std::string_view text, const std::filesystem::path& file) {
    ExerciseReader reader(file);
    Exercise exercise;
    read_lines(
        text, file, [&](std::string_view line, int number) { reader.read(line, number); },
        [&] { exercise = reader.finish(); });
    return exercise;
}

Exercise read_exercise(const std::filesystem::path& file) {
    constexpr std::uint64_t most_bytes = 64 << 20;
    return parse_exercise(read_file(file, most_bytes), platform::absolute(file));
}

}  // namespace gridlens
