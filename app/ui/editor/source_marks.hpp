#pragma once

#include <map>
#include <string>
#include <vector>

#include "ui/shell/context.hpp"

namespace gridlens::ui {

struct LineNote {
    Severity severity = Severity::note;
    std::string title, message;
};

/// What is known about the lines of the text in the editor.
struct SourceMarks {
    std::map<int, std::vector<LineNote>> notes;  ///< The gravest first.
    std::map<int, LineCounts> counts;
    bool counts_partial = false;                              ///< They are of only some blocks.
    std::vector<std::pair<int, std::string>> compile_errors;  ///< With line 0 where that is in another file.
    std::map<int, std::string> values;  ///< One thread's variables, each at the line that set it last.
    int barrier_before = 0;             ///< The line before which the open race lacks a barrier.
    bool current = false;               ///< The text is the very one that ran.
};

/// The findings and counts of the last run and the compiler's messages, moved to where their lines now are in `text`.
[[nodiscard]] SourceMarks marks_for(const Context& context, std::string_view text);

/// The columns of counts beside the code: only those that some line has a figure for.
class CountColumns {
public:
    explicit CountColumns(const SourceMarks& marks);

    [[nodiscard]] float width() const;
    void draw_headings(Rect rect) const;
    void draw_line(Rect rect, int line) const;

private:
    const SourceMarks& marks_;
    std::vector<std::size_t> columns_;
};

}  // namespace gridlens::ui
