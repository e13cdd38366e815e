#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

/// A stretch of a paragraph in one style.
struct Span {
    std::string text;
    bool code = false;    ///< Between backticks.
    bool term = false;    ///< Between stars; the glossary may explain it.
    bool figure = false;  ///< Between braces: `text` names the figure until it is filled in.
};

struct Paragraph {
    std::vector<Span> spans;
    bool listed = false;  ///< It began with a dash.
};

using Prose = std::vector<Paragraph>;

/// A mark that is not closed, and a brace that no lower-case letter follows, are plain text.
[[nodiscard]] Paragraph parse_paragraph(std::string_view text);

/// With each figure's name replaced by what `value` gives for it.
[[nodiscard]] Prose filled_in(Prose prose, const std::function<std::string(const std::string&)>& value);

/// A line for each paragraph.
[[nodiscard]] std::string plain_text(const Prose& prose);

}  // namespace gridlens
