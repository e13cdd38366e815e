#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

struct CsvRow {
    int line = 0;
    std::vector<std::string_view> cells;  ///< Without quotes and surrounding space; empty ones at the end are dropped.
};

/// It starts with #, and not with one of a spreadsheet's errors, such as #N/A.
[[nodiscard]] bool is_csv_comment(std::string_view line);

/// Reads the rows that have any content, one at a time, and passes over comments.
class CsvRows {
public:
    /// A space as the separator stands for any run of spaces.
    CsvRows(std::string_view text, char separator, std::string name);

    /// False at the end. Throws an Error for a quote that is never closed.
    bool next(CsvRow& row);
    /// Where the last call passed over a line with only "" on it: a missing value, in a table of one column. Else 0.
    [[nodiscard]] int line_of_gap() const { return line_of_gap_; }

private:
    std::string_view take_cell();

    std::string_view rest_;
    char separator_;
    std::string name_;
    int line_ = 1, line_of_gap_ = 0;
};

}  // namespace gridlens
