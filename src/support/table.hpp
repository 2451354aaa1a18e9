#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tdmacheck {

/// How many rows a header and the titles above it may take.
constexpr std::size_t max_headings = 12;

/// Rows of trimmed cells, without blank rows, comments, repeated headings, or empty cells at a row's end.
struct table {
  struct row {
    std::size_t line;
    std::vector<std::string> cells;

    /// The first cell that is one of `names`, whatever its letter case.
    [[nodiscard]] std::optional<std::size_t> column(std::initializer_list<std::string_view> names) const;
    /// Empty past the row's end.
    [[nodiscard]] std::string_view cell(std::size_t k) const {
      return k < cells.size() ? cells[k] : std::string_view();
    }
  };

  std::vector<row> rows;
  char separator = ',';
  /// The comment above the first row if it has as many cells, since NumPy writes a header so.
  std::optional<row> caption;
};

/// Refuses a row with a number to the right of the header's last cell. Its cells have probably shifted.
void check_width(const table::row& r, const table::row& header, std::string_view file);

/// Refuses a header in which another column has the name of one that is `used`.
void check_distinct(const table::row& header, std::span<const std::size_t> used, std::string_view file);

/// Refuses a last row that is called "Total" or the like, as no other row's cell is.
void check_no_total(std::span<const table::row> body, std::string_view file);

/// Whether a quoted cell is open at the end of `line`, given whether one was at its start.
bool ends_in_quotes(std::string_view line, bool starts_in_quotes);

/// The trimmed cells of one row, without empty ones at its end. Nothing if its quotes do not match.
std::optional<std::vector<std::string>> cells_of(std::string text, char separator);

/// Splits text at whichever of semicolon, tab, comma, bar and white space suits most of its rows.
table parse_table(std::string_view text, std::string_view file);

/// A CSV cell that a spreadsheet will not take for a formula.
std::string csv_cell(std::string_view text);

} // namespace tdmacheck
