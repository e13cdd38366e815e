#include "data/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "data/csv_cells.hpp"

namespace gridlens {
namespace {

constexpr auto npos = std::string_view::npos;

/// The cell without the marks that only ever group digits, and with an ASCII minus.
std::string plain(std::string_view cell) {
    std::string text(cell);
    if (text.starts_with("\u2212")) text.replace(0, 3, "-");
    if (text.starts_with('+')) text.erase(0, 1);
    if (text.size() > 2 && text.starts_with('(') && text.ends_with(')')) text = "-" + text.substr(1, text.size() - 2);
    for (const std::string_view mark : {" ", "'", "\u00a0", "\u202f", "\u2019"}) {
        for (std::size_t at = text.find(mark); at != npos; at = text.find(mark, at + 1)) {
            if (std::min(text.find_first_not_of("0123456789", at + mark.size()), text.size()) == at + mark.size() + 3) {
                text.erase(at, mark.size());
            }
        }
    }
    return text;
}

/// The cell as C would write it, if it is a number under that decimal mark: the other mark may only group thousands.
std::optional<std::string> number_text(std::string_view cell, char decimal) {
    std::string text = plain(cell);
    const char grouping = decimal == '.' ? ',' : '.';
    if (text.find(grouping) != npos) {
        const std::size_t sign = text.starts_with('-');
        const std::string_view whole = std::string_view(text).substr(sign, text.find(decimal) - sign);
        const auto groups = split(whole, {&grouping, 1});
        const bool leads = !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0';
        const auto full = [](std::string_view group) { return group.size() == 3 && parse_number<unsigned>(group); };
        if (!leads || text.rfind(grouping) > sign + whole.size() ||
            !std::all_of(groups.begin() + 1, groups.end(), full)) {
            return std::nullopt;
        }
        std::erase(text, grouping);
    }
    std::ranges::replace(text, ',', '.');
    return parse_number<double>(text) ? std::optional(text) : std::nullopt;
}

bool is_number(std::string_view cell) {
    return parse_number<double>(cell) || number_text(cell, '.') || number_text(cell, ',');
}

/// How spreadsheets, R, pandas and databases write that there is no value.
bool is_missing(std::string_view cell) {
    constexpr auto marks = std::to_array<std::string_view>(
        {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "null", "none", "nil", "missing", "\\n", "-", "?", "."});
    return std::ranges::count(marks, lower_case(cell)) > 0 ||
           (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')));
}

/// The separator, judged on the last line with a digit that is no comment, since titles and headers may hold anything.
char separator_of(std::string_view text) {
    std::string_view line = "#";
    while (is_csv_comment(line) && !text.empty()) {
        text = text.substr(0, text.find_first_of("\r\n", text.find_last_of("0123456789")));
        const std::size_t start = text.find_last_of("\r\n") + 1;
        line = trim(text.substr(start));
        text = text.substr(0, start == 0 ? 0 : start - 1);
    }
    std::string unquoted;
    bool quoted = false;
    for (const char letter : line) {
        quoted ^= letter == '"';
        if (!quoted) unquoted += letter;
    }
    for (const char separator : {';', '|', '\t', ','}) {
        if (unquoted.find(separator) != npos) return separator;
    }
    return unquoted.find(' ') != npos ? ' ' : ',';
}

class Table {
public:
    Table(std::string_view text, std::string name) : text_(text), name_(std::move(name)) {
        text_ = without_byte_order_mark(text_);
        if (text_.find('\0') != npos) throw Error(fmt::format("{} is not UTF-8 text; save it as \"CSV UTF-8\"", name_));
        separator_ = text_.starts_with("sep=") && text_.size() > 4 ? text_[4] : separator_of(text_);
        check_count(text_.substr(0, text_.find_first_of("\r\n")),
                    false);  // A first line that is too long must not even be split.
        find_start();
        measure();
        if (width_ == 1 && first_column_ == 0) refuse_gaps();
    }

    [[nodiscard]] Tensor read(Scalar scalar) const {
        check_layout({scalar, {width_, height_}}, name_);
        Tensor tensor{scalar, {height_, width_}, Bytes(std::size_t{height_} * width_ * size_of(scalar))};
        if (height_ == 1 || width_ == 1) tensor.shape = {std::uint64_t{height_} * width_};
        std::byte* to = tensor.bytes.data();
        for_each_cell([&](const CsvRow& row, std::size_t column) {
            const auto number = number_text(row.cells[column], decimal_);
            if (!number) fail(row, column, "is not a number");
            if (!parse_scalar(scalar, to, *number))
                fail(row, column, fmt::format("does not fit the buffer's type, {}", name_of(scalar)));
            to += size_of(scalar);
        });
        return tensor;
    }

private:
    [[noreturn]] void fail(const CsvRow& row, std::size_t column, std::string_view problem) const {
        throw Error(fmt::format("{}:{}: '{}' in column {} {}", name_, row.line, row.cells[column].substr(0, 40),
                                column + 1, problem));
    }

    /// Passes over titles and a header, and a first column of labels, which is text or lies under an empty corner.
    void find_start() {
        CsvRows rows(text_, separator_, name_);
        bool corner = false;
        std::optional<CsvRow> without_values;
        for (CsvRow row; rows.next(row);) {
            const auto filled = std::ranges::find_if_not(row.cells, &std::string_view::empty);
            const std::size_t indent = filled - row.cells.begin();
            const bool numbers = std::any_of(filled, row.cells.end(), is_number);
            if (!numbers ||
                (indent == 1 && !corner && counts_columns(row) && next_is_labelled(rows, row.cells.size()))) {
                corner = indent == 1 && next_is_labelled(rows, row.cells.size());
                if (!std::ranges::all_of(row.cells, is_missing)) {
                    without_values.reset();
                } else if (!without_values) {
                    without_values = row;
                }
                continue;
            }
            if (without_values)
                fail(*without_values, without_values->cells.size() - 1,
                     "is a missing value; put a number there, or remove the line");
            const bool labelled = !is_number(*filled) && filled->find_first_of("#0123456789") != 0;
            if (labelled && !next_is_labelled(rows, row.cells.size(), true)) {
                fail(row, indent, "is not a number, and the rest of its line is not a header");
            }
            first_line_ = row.line;
            indent_ = indent;
            first_column_ = indent + (corner || labelled);
            check_count(text_.substr(filled->data() - text_.data()), corner || labelled);
            return;
        }
        throw Error(fmt::format("{} holds no numbers", name_));
    }

    void refuse_gaps() const {
        if (text_.find(R"("")") == npos) return;
        CsvRows rows(text_, separator_, name_);
        CsvRow row;
        for (bool more = true; more;) {
            more = rows.next(row);
            if (rows.line_of_gap() > 0 && (!more || row.line >= first_line_))
                throw Error(fmt::format(R"({}:{}: "" is a missing value; put a number there, or remove the line)",
                                        name_, rows.line_of_gap()));
        }
    }

    /// Counting the cells that end in a digit refuses a table that is too large in a fraction of the time to read it.
    void check_count(std::string_view rows, bool labelled) const {
        if (rows.size() / 2 < limits::elements) return;
        std::uint64_t inner = 0, last = 0;
        for (std::size_t i = 1; i < rows.size(); ++i) {
            const bool ends_number = rows[i - 1] >= '0' && rows[i - 1] <= '9';
            inner += ends_number && rows[i] == separator_;
            last += ends_number && (rows[i] == '\n' || rows[i] == '\r');
        }
        if (const std::uint64_t numbers = inner + (labelled ? 0 : last); numbers > limits::elements) {
            throw Error(fmt::format("{} has {} or more, past the limit of {} (2^26) in a table", name_,
                                    counted(numbers, "number"), with_commas(limits::elements)));
        }
    }

    /// ",0,1,2", the header that pandas gives a table with no names.
    [[nodiscard]] static bool counts_columns(const CsvRow& row) {
        std::size_t column = 1;
        while (column < row.cells.size() && row.cells[column] == std::to_string(column - 1)) ++column;
        return column == row.cells.size();
    }

    [[nodiscard]] static bool next_is_labelled(CsvRows rows, std::size_t width, bool by_text = false) {
        CsvRow row;
        if (!rows.next(row)) return by_text;
        return row.cells.size() == width && !row.cells[0].empty() && !(by_text && is_number(row.cells[0]));
    }

    template <typename Visit>
    void for_each_cell(const Visit& visit) const {
        CsvRows rows(text_, separator_, name_);
        for (CsvRow row; rows.next(row);) {
            if (row.line < first_line_) continue;
            for (std::size_t column = std::min(first_column_, row.cells.size() - 1); column < row.cells.size();
                 ++column)
                visit(row, column);
        }
    }

    /// Finds the table's size and its decimal mark. One cell that has only one reading settles the mark for all.
    void measure() {
        std::optional<char> settled;
        std::optional<std::pair<CsvRow, std::size_t>> doubtful;
        for_each_cell([&](const CsvRow& row, std::size_t column) {
            if (column + 1 == row.cells.size()) count_row(row);
            const std::string_view cell = row.cells[column];
            if (settled || cell.find_first_of(".,") == npos) return;
            const bool point = number_text(cell, '.').has_value(), comma = number_text(cell, ',').has_value();
            if (point != comma) settled = point ? '.' : ',';
            if (point && comma && !doubtful && (separator_ == ';' || cell.find(',') != npos)) doubtful = {row, column};
        });
        if (!settled && doubtful) {
            fail(doubtful->first, doubtful->second,
                 "could have a decimal mark or a thousands separator; save the numbers without grouping, or with a "
                 "decimal point and commas between cells");
        }
        decimal_ = settled.value_or('.');
    }

    void count_row(const CsvRow& row) {
        for (std::size_t column = 0; column < std::min(indent_, row.cells.size()); ++column) {
            if (!row.cells[column].empty())
                fail(row, column, fmt::format("has nothing above it on line {}", first_line_));
        }
        const auto width = static_cast<std::uint32_t>(row.cells.size() - std::min(first_column_, row.cells.size()));
        if (height_++ == 0) width_ = width;
        if (width != width_) {
            throw Error(fmt::format("{}:{}: this row has {}, but line {} has {}; the numbers must fill a rectangle",
                                    name_, row.line, counted(width, "cell"), first_line_, width_));
        }
    }

    std::string_view text_;
    std::string name_;
    char separator_ = ',', decimal_ = '.';
    int first_line_ = 0;
    std::size_t indent_ = 0, first_column_ = 0;
    std::uint32_t width_ = 0, height_ = 0;
};

}  // namespace

Tensor parse_csv(std::string_view text, Scalar scalar, const std::string& name) {
    return Table(text, name).read(scalar);
}

void write_csv(const std::filesystem::path& path, BufferView buffer) {
    const Layout& layout = buffer.layout;
    const std::uint64_t per_line =
        (layout.extent.rank() == 1 ? 1 : layout.extent.x) * std::uint64_t{layout.planar ? 1 : layout.channels};
    write_file(path, [&](std::ostream& out) {
        for (std::uint64_t i = 0; i < layout.scalars(); ++i) {
            out << scalar_text(layout.scalar, &buffer.bytes[i * size_of(layout.scalar)])
                << ((i + 1) % per_line == 0 ? '\n' : ',');
        }
    });
}

}  // namespace gridlens
