#include "data/csv_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

/// Spreadsheets pad with no-break spaces too, and put an apostrophe before a number that they keep as text.
std::string_view bare(std::string_view cell) {
    constexpr std::string_view no_break = "\u00a0";
    cell = trim(cell);
    while (cell.starts_with(no_break)) cell = trim(cell.substr(no_break.size()));
    while (cell.ends_with(no_break)) cell = trim(cell.substr(0, cell.size() - no_break.size()));
    if (cell.starts_with('\'')) cell = cell.substr(1, cell.size() - (cell.size() > 1 && cell.ends_with('\'') ? 2 : 1));
    return cell;
}

}  // namespace

CsvRows::CsvRows(std::string_view text, char separator, std::string name)
    : rest_(text), separator_(separator), name_(std::move(name)) {}

std::string_view CsvRows::take_cell() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (rest_.starts_with("=\"")) rest_.remove_prefix(1);
    std::size_t closing = 0;
    if (rest_.starts_with('"')) {
        closing = rest_.find('"', 1);
        while (closing != std::string_view::npos && rest_.substr(closing).starts_with("\"\""))
            closing = rest_.find('"', closing + 2);
        if (closing == std::string_view::npos) throw Error(fmt::format("{}:{}: a quote is never closed", name_, line_));
    }
    const std::array ends{separator_, '\r', '\n'};
    std::string_view cell = rest_.substr(0, rest_.find_first_of(ends.data(), closing, ends.size()));
    rest_.remove_prefix(cell.size());
    line_ += static_cast<int>(std::ranges::count(cell, '\n'));
    if (closing > 0 && trim(cell).size() == closing + 1) cell = cell.substr(1, closing - 1);
    return bare(cell);
}

bool is_csv_comment(std::string_view line) {
    const auto as_in_errors = [](char letter) { return letter == '/' || (letter >= 'A' && letter <= 'Z'); };
    return line.starts_with('#') && !(line.size() > 2 && std::ranges::all_of(line.substr(1, 2), as_in_errors));
}

bool CsvRows::next(CsvRow& row) {
    row.cells.clear();
    line_of_gap_ = 0;
    while (row.cells.empty() && !rest_.empty()) {
        row.line = line_;
        if (line_of_gap_ == 0 && trim(rest_.substr(0, rest_.find_first_of("\r\n"))) == R"("")") line_of_gap_ = line_;
        if (is_csv_comment(rest_)) rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
        for (row.cells.push_back(take_cell()); rest_.starts_with(separator_); row.cells.push_back(take_cell())) {
            rest_.remove_prefix(1);
        }
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
        ++line_;
        while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    }
    return !row.cells.empty();
}

}  // namespace gridlens
