#include "grade/confine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens::grade {
namespace {

constexpr std::size_t nowhere = std::string::npos;

bool in_identifier(unsigned char letter) { return std::isalnum(letter) || letter == '_'; }

/// Thrust and CUB are not among them: they include files that macros name.
bool is_usual_header(std::string_view name) {
    constexpr auto with_ending = std::to_array<std::string_view>(
        {"assert.h", "ctype.h",     "errno.h",      "float.h",       "inttypes.h",       "limits.h",      "malloc.h",
         "math.h",   "memory.h",    "stdbool.h",    "stddef.h",      "stdint.h",         "stdio.h",       "stdlib.h",
         "string.h", "time.h",      "unistd.h",     "sys/time.h",    "sys/types.h",      "bits/stdc++.h", "mma.h",
         "cuda.h",   "cuda/atomic", "cuda/barrier", "cuda/pipeline", "math_constants.h", "vector_types.h"});
    const auto plain = [](unsigned char letter) { return in_identifier(letter) || letter == '/'; };
    const std::string_view stem = name.substr(0, name.size() - (name.ends_with(".h") ? 2 : 0));
    const bool of_cuda = name.starts_with("cuda_") || name.starts_with("device_") ||
                         name.starts_with("cooperative_groups") || name.starts_with("cuda/std/");
    return std::ranges::count(with_ending, name) > 0 || (!name.empty() && std::ranges::all_of(name, in_identifier)) ||
           (of_cuda && std::ranges::all_of(stem, plain));
}

/// The text with its continued lines joined, as the preprocessor reads it.
struct Joined {
    std::string text;
    std::vector<std::size_t> origins;  ///< Of each letter, and of the end.

    explicit Joined(std::string_view source) {
        for (std::size_t at = 0; at < source.size(); ++at) {
            const std::size_t next = source[at] == '\\' ? source.find_first_not_of(" \t\v\f", at + 1) : nowhere;
            if (next != nowhere && source[next] == '\n') {
                at = next;
                continue;
            }
            text += source[at];
            origins.push_back(at);
        }
        origins.push_back(source.size());
    }

    [[nodiscard]] std::size_t after_blanks(std::size_t at) const {
        while ((at = std::min(text.find_first_not_of(" \t\v\f", at), text.size())) < text.size() &&
               text.compare(at, 2, "/*") == 0) {
            at = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
        }
        return at;
    }

    /// False only where something visible that ends no comment stands before it on its line.
    [[nodiscard]] bool may_begin_line(std::size_t at) const {
        const std::size_t before = at == 0 ? nowhere : text.find_last_not_of(" \t\v\f", at - 1);
        return before == nowhere || text[before] == '/' || !std::isgraph(static_cast<unsigned char>(text[before]));
    }
};

std::string with_plain_line_ends(std::string_view text) {
    text = without_byte_order_mark(text);
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) != "\r\n") plain += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

}  // namespace

std::string confined_text(std::string_view text, const OwnHeader& own_header) {
    const std::string source = with_plain_line_ends(text);
    if (source.find('\0') != nowhere) throw Error("the file is not UTF-8 text; save it as UTF-8");
    const Joined joined(source);
    const std::string& code = joined.text;
    std::map<std::size_t, std::pair<std::size_t, std::string>> changes;  // By where each begins: its end and its text.
    for (std::size_t mark = 0; (mark = code.find_first_of("#%", mark)) != nowhere; ++mark) {
        const bool digraph = code.compare(mark, 2, "%:") == 0;
        if ((code[mark] != '#' && !digraph) || !joined.may_begin_line(mark)) continue;
        const std::size_t word_at = joined.after_blanks(mark + (digraph ? 2 : 1));
        const auto rest = std::string_view(code).substr(word_at);
        const std::string_view word = rest.substr(0, std::ranges::find_if_not(rest, in_identifier) - rest.begin());
        const bool names_lines = word == "line" || (!word.empty() && std::isdigit(static_cast<unsigned char>(word[0])));
        if (!names_lines && !word.starts_with("include") && word != "import" && word != "embed" && word != "using")
            continue;

        const std::size_t open = joined.after_blanks(word_at + word.size());
        const bool quoted = code[open] == '"';
        const std::size_t close = code.find_first_of(quoted ? "\"\n" : ">\n", open + 1);
        if (word == "include" && (quoted || code[open] == '<') && close != nowhere && code[close] != '\n') {
            const std::string name = code.substr(open + 1, close - open - 1);
            const std::optional<std::string> own = own_header(name);
            if (own || is_usual_header(name)) {
                changes[joined.origins[open]] = {joined.origins[close] + 1, own ? '"' + *own + '"' : '<' + name + '>'};
                continue;
            }
        }
        changes[joined.origins[word_at]] = {joined.origins[word_at],
                                            names_lines ? "error a submission may not use #"
                                                        : "error a submission may read only its own headers and the "
                                                          "usual ones of CUDA and C++, so not #"};
    }
    std::string confined;
    std::size_t done = 0;
    for (const auto& [begin, change] : changes) {
        if (begin < done) continue;  // Within a header's name, which is gone.
        confined.append(source, done, begin - done).append(change.second);
        done = change.first;
    }
    return confined.append(source, done);
}

std::string harmless_name(std::string_view name) {
    constexpr std::size_t longest = 120;
    std::string harmless;
    for (const unsigned char letter : name.substr(name.size() - std::min(name.size(), longest))) {
        const bool kept = in_identifier(letter) || (!harmless.empty() && (letter == '.' || letter == '-'));
        if (kept || !harmless.ends_with('_')) harmless += kept ? static_cast<char>(letter) : '_';
    }
    return harmless;
}

std::filesystem::path stage_submission(const Submission& submission, const std::filesystem::path& folder) {
    std::vector<std::string> wanted{submission.source};
    const auto staged_name = [&](std::size_t index) {
        const std::string name = harmless_name(split(wanted[index], "/").back());
        return index > 0 ? fmt::format("{}-{}", index, name) : name.ends_with(".cu") ? name : name + ".cu";
    };
    const auto plain = [](const std::string& path) { return std::filesystem::path(path).lexically_normal(); };
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const std::string beside = wanted[i].substr(0, wanted[i].rfind('/') + 1);
        const auto own_header = [&](const std::string& name) -> std::optional<std::string> {
            const auto found = std::ranges::find(submission.texts, plain(beside + name),
                                                 [&](const auto& text) { return plain(text.first); });
            if (found == submission.texts.end()) return std::nullopt;
            const auto index = static_cast<std::size_t>(std::ranges::find(wanted, found->first) - wanted.begin());
            if (index == wanted.size()) wanted.push_back(found->first);
            return staged_name(index);
        };
        const std::string text = confined_text(submission.texts.at(wanted[i]), own_header);
        write_file(folder / staged_name(i), text);
    }
    return folder / staged_name(0);
}

}  // namespace gridlens::grade
