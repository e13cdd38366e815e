#pragma once

#include <string>
#include <vector>

#include "ui/editor/source_marks.hpp"
#include "ui/editor/syntax.hpp"

namespace gridlens::ui {

/// ImGui's text field with its own text hidden and the coloured code drawn in its place, between line numbers and
/// counts.
class CodeEditor {
public:
    struct Look {
        const SourceMarks& marks;
        int marked_line = 0;
        LineRange lit;  ///< All other lines are dimmed; from 0 for none.
        bool counts = true, read_only = false;
        Language language = Language::cuda;
    };

    /// `identity` changes whenever the text is replaced from outside, since an active field keeps a copy of its own.
    void draw(Rect rect, std::string& text, const std::string& identity, const Look& look);

    /// Brings a line into sight at the next draw, and takes it as the cursor's.
    void go_to(int line) { line_ = wanted_line_ = line; }
    /// Likewise, but with that line at the top.
    void start_at(int line) {
        go_to(line);
        at_top_ = true;
    }
    [[nodiscard]] int line() const { return line_; }
    [[nodiscard]] bool has_keyboard() const { return cursor_ >= 0; }

private:
    struct Line {
        std::size_t start, length;
        bool in_comment;
    };

    void read(const std::string& bytes);
    /// As large as lets the lines fit, comments apart; where no legible size would, they scroll.
    void choose_font(float width);
    /// ImGui's text field has no spacing between its lines.
    [[nodiscard]] float line_height() const { return render::px(font_.size); }
    void draw_remark(const render::Pen& pen, Rect row, float code_end, int number, const Look& look) const;
    void draw_field(std::string& text, ImVec2 room, bool read_only);
    void draw_code_lines(Rect view, ImVec2 origin, const Look& look) const;
    void draw_margins(Rect gutter, Rect counts, float top, const Look& look) const;
    /// The first that shows, and one past the last.
    [[nodiscard]] std::pair<int, int> visible_lines(Rect view, float top) const;
    [[nodiscard]] render::Colour tint_of(int line, const Look& look) const;

    std::string bytes_, text_;  ///< The second is the first made readable.
    render::Font font_ = render::code_font;
    std::pair<std::string, float> font_for_;  ///< An identity and a width.
    bool at_top_ = false;
    std::vector<Line> lines_;
    float widest_ = 0, measured_at_ = 0;  ///< The longest line's width, and the scale at which that holds.
    int line_ = 0, wanted_line_ = 0, cursor_ = -1;
};

}  // namespace gridlens::ui
