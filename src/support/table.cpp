#include "support/table.hpp"

#include "support/cell_numbers.hpp"
#include "support/files.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

#include <csv.h>

#include <algorithm>
#include <unordered_set>

namespace tdmacheck {
namespace {

/// The text of one row, which goes on over line ends inside quotes.
struct line {
  std::size_t number;
  std::string_view text;
  bool comment;
};

std::vector<line> content_lines(std::string_view text) {
  std::vector<line> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    if (text.starts_with(byte_order_mark)) // Of a file that was appended.
      text.remove_prefix(byte_order_mark.size());
    const auto end_from = [&](std::size_t start) { return std::min(text.find('\n', start), text.size()); };
    std::size_t end = end_from(0);
    const std::string_view content = trim(text.substr(0, end));
    line found{number, {}, content.starts_with('#')};
    for (bool open = !found.comment && ends_in_quotes(content, false); open && end < text.size(); ++number) {
      const std::size_t start = end + 1;
      end = end_from(start);
      open = ends_in_quotes(text.substr(start, end - start), true);
    }
    found.text = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    if (!content.empty() && !content.starts_with("sep=") && content != "\x1A")
      lines.push_back(found);
  }
  return lines;
}

std::optional<std::vector<std::string>> parse_row(std::string text, char separator, unsigned char options) {
  if (separator == ' ') {
    std::ranges::replace(text, '\t', ' ');
    text.erase(std::min(text.find(" # "), text.size()));
  }
  std::vector<std::string> cells;
  const auto add = [](void* cell, std::size_t size, void* to) {
    static_cast<std::vector<std::string>*>(to)->emplace_back(trim({static_cast<const char*>(cell), size}));
  };
  csv_parser parser{};
  csv_init(&parser, options);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  const bool parsed = csv_parse(&parser, text.data(), text.size(), add, nullptr, &cells) == text.size() &&
                      csv_fini(&parser, add, nullptr, &cells) == 0;
  csv_free(&parser);
  if (separator == ' ')
    std::erase(cells, "");
  while (!cells.empty() && cells.back().empty())
    cells.pop_back();
  if (!parsed)
    return std::nullopt;
  return cells;
}

/// As in "a b 2,5": every comma stands between digits, in a row that white space splits as well.
bool has_only_decimal_commas(const line& l) {
  const auto is_digit = [&](std::size_t k) {
    return k < l.text.size() && l.text[k] >= '0' && l.text[k] <= '9';
  };
  for (std::size_t k = l.text.find(','); k != std::string::npos; k = l.text.find(',', k + 1))
    if (!is_digit(k - 1) || !is_digit(k + 1))
      return false;
  return split(l.text, " \t").size() > 2;
}

char separator_of(std::span<const line> lines) {
  std::vector<line> sample;
  for (const bool comments : {false, true})
    for (std::size_t k = 0; k < lines.size() && sample.size() < 1000; ++k)
      if (lines[k].comment == comments && (!comments || sample.empty() || sample[0].comment))
        sample.push_back(lines[k]);
  char best = ' ';
  std::ptrdiff_t most = -1;
  for (const char candidate : {';', '\t', ',', '|', ' '}) {
    if (candidate == ',' && std::ranges::all_of(sample, has_only_decimal_commas))
      continue;
    const auto suited = std::ranges::count_if(sample, [&](const line& l) {
      const auto cells = cells_of(std::string(l.text), candidate);
      return cells && cells->size() > 1;
    });
    // A title splits at its spaces too, so white space has to win by more than the rows above a header.
    const bool titles_only = candidate == ' ' && most > 0 &&
                             sample.back().text.find(best) != std::string::npos &&
                             suited < std::ssize(sample);
    if (suited > most && !titles_only) {
      most = suited;
      best = candidate;
    }
  }
  return best;
}

bool starts_formula(std::string_view text) {
  return !text.empty() && std::string_view("=+-@").find(text[0]) != std::string_view::npos &&
         !parse_integer(text);
}

/// csv_cell guards a formula with an apostrophe, and so also whatever looks guarded already.
bool needs_guard(std::string_view text) {
  return starts_formula(text.substr(std::min(text.find_first_not_of('\''), text.size())));
}

bool is_hash_number(std::string_view cell) {
  return cell.starts_with('#') && parse_integer(cell.substr(1)).has_value();
}

/// A spreadsheet does not quote a name such as #12, and its row must not be skipped as a comment.
void restore_hash_names(table& content, std::vector<table::row> comments, std::string_view file) {
  std::unordered_set<std::string> mentioned;
  const auto note_names = [&](const table::row& r, std::size_t first_cell) {
    for (std::size_t k = first_cell; k < r.cells.size(); ++k)
      if (r.cells[k].size() > 1 && r.cells[k][0] == '#')
        mentioned.insert(r.cells[k]);
  };
  for (const table::row& r : content.rows)
    note_names(r, 0);
  for (const table::row& r : comments) // Its first cell is the one in doubt.
    note_names(r, 1);
  const auto is_mentioned = [&](const table::row& r) { return mentioned.contains(r.cells[0]); };
  std::erase_if(comments,
                [&](const table::row& r) { return !is_mentioned(r) && !is_hash_number(r.cells[0]); });
  if (comments.empty())
    return;
  if (std::ranges::none_of(comments, is_mentioned)) {
    if (std::ranges::any_of(content.rows,
                            [](const table::row& r) { return parse_integer(r.cell(0)).has_value(); }))
      return;
    if (std::ranges::none_of(mentioned, is_hash_number) && comments.size() <= content.rows.size())
      throw input_error(
          "{}:{}: '{}' may be a name or start a comment; put a name in quotation marks, or a space "
          "after the #",
          file, comments[0].line, comments[0].cells[0]);
  }
  std::ranges::move(comments, std::back_inserter(content.rows));
  std::ranges::sort(content.rows, {}, &table::row::line);
}

std::optional<table::row> caption_of(std::span<const line> lines, const table& content) {
  const auto first = std::ranges::find(lines, content.rows[0].line, &line::number);
  if (first == lines.begin() || !first[-1].comment)
    return std::nullopt;
  auto cells = cells_of(std::string(trim(trim(first[-1].text).substr(1))), content.separator);
  if (!cells || cells->size() != content.rows[0].cells.size())
    return std::nullopt;
  return table::row{first[-1].number, std::move(*cells)};
}

/// As in 19" rack, where no cell is quoted, or in a title that has no separator: quotes are then letters.
std::optional<std::vector<std::string>> cells_with_bare_quotes(std::string_view text, char separator) {
  if (text.find(separator) == std::string_view::npos && text.find_first_of("\t\n") == std::string_view::npos)
    return std::vector{std::string(trim(text))};
  if (std::ranges::any_of(split(text, std::string{separator, '\t'}),
                          [](const std::string& cell) { return cell[0] == '"'; }))
    return std::nullopt;
  return parse_row(std::string(text), separator, 0);
}

/// A semicolon or comma that ends a line, as in "0 1;", is no part of the last cell.
std::string_view without_end_mark(std::string_view text) {
  return text.substr(0, text.find_last_not_of(";, \t") + 1);
}

/// Files that were joined repeat their titles and headers. A repeated link is no loss.
void drop_repeated_headings(std::vector<table::row>& rows) {
  std::vector<table::row> headings;
  for (std::size_t k = 0; k < std::min(rows.size(), max_headings); ++k)
    if (std::ranges::none_of(rows[k].cells, looks_numeric))
      headings.push_back(rows[k]);
  std::erase_if(rows, [&](const table::row& r) {
    return std::ranges::any_of(headings,
                               [&](const table::row& h) { return h.line < r.line && h.cells == r.cells; });
  });
}

/// For a spreadsheet whose table does not begin in the first column.
void drop_empty_columns(std::vector<table::row>& rows) {
  std::ptrdiff_t empty = PTRDIFF_MAX;
  for (const table::row& r : rows)
    empty = std::min(empty, std::ranges::find_if_not(r.cells, &std::string::empty) - r.cells.begin());
  for (table::row& r : rows)
    r.cells.erase(r.cells.begin(), r.cells.begin() + empty);
}

} // namespace

bool ends_in_quotes(std::string_view line, bool starts_in_quotes) {
  const auto is_at = [&](std::size_t k, std::string_view letters) {
    return k < line.size() && letters.find(line[k]) != std::string_view::npos;
  };
  bool open = starts_in_quotes;
  std::string_view before_opening = ",;\t| \"";
  for (std::size_t k = 0; k < line.size(); ++k)
    if (line[k] == '"')
      open = !open && (k == 0 || is_at(k - 1, before_opening));
    else if (!open && line[k] == '#' && is_at(k - 1, " \t") && is_at(k + 1, " \t"))
      before_opening =
          ",;\t|\""; // This may be a comment, whose quoted words must not swallow the rows below.
  return open;
}

std::optional<std::vector<std::string>> cells_of(std::string text, char separator) {
  return parse_row(std::move(text), separator, CSV_STRICT_FINI | CSV_STRICT);
}

std::optional<std::size_t> table::row::column(std::initializer_list<std::string_view> names) const {
  for (std::size_t k = 0; k < cells.size(); ++k)
    if (std::ranges::count(names, lower_case(cells[k])) != 0)
      return k;
  return std::nullopt;
}

void check_width(const table::row& r, const table::row& header, std::string_view file) {
  for (std::size_t k = header.cells.size(); k < r.cells.size(); ++k)
    if (looks_numeric(r.cells[k]))
      throw input_error(
          "{}:{}: '{}' stands to the right of the header's last column; name that column, or put "
          "quotation marks around a cell that has a decimal comma or a space",
          file, r.line, r.cells[k]);
}

void check_distinct(const table::row& header, std::span<const std::size_t> used, std::string_view file) {
  for (const std::size_t k : used)
    if (std::ranges::count(header.cells, lower_case(header.cells[k]), lower_case) > 1)
      throw input_error("{}:{}: there are two columns called {}; keep one, and put all rows below one header",
                        file, header.line, header.cells[k]);
}

void check_no_total(std::span<const table::row> body, std::string_view file) {
  if (body.empty())
    return;
  const auto label = body.back().column({"total", "totals", "grand total", "sum", "average", "mean"});
  if (label == 0U && std::ranges::none_of(body.first(body.size() - 1), [&](const table::row& r) {
        return std::ranges::count(r.cells, body.back().cells[0]) != 0;
      }))
    throw input_error(
        "{}:{}: the last row, '{}', looks like a summary; remove it or, if that is a node, move it up", file,
        body.back().line, body.back().cells[0]);
}

table parse_table(std::string_view text, std::string_view file) {
  const std::vector<line> lines = content_lines(text);
  table result;
  if (lines.empty())
    return result;
  result.separator = separator_of(lines);
  std::vector<table::row> comments;
  for (const line& l : lines) {
    std::optional<std::vector<std::string>> cells =
        cells_of(std::string(without_end_mark(l.text)), result.separator);
    if (l.comment) {
      if (cells && cells->size() > 1 && cells->front().find_first_not_of("# ") == 1)
        comments.push_back({l.number, std::move(*cells)});
      continue;
    }
    if (!cells)
      cells = cells_with_bare_quotes(l.text, result.separator);
    if (!cells)
      throw input_error("{}:{}: a quotation mark is misplaced or not closed", file, l.number);
    for (std::string& cell : *cells)
      if (cell.starts_with('\'') && needs_guard(cell))
        cell.erase(0, 1);
    if (!cells->empty())
      result.rows.push_back({l.number, std::move(*cells)});
  }
  restore_hash_names(result, std::move(comments), file);
  drop_repeated_headings(result.rows);
  drop_empty_columns(result.rows);
  if (!result.rows.empty())
    result.caption = caption_of(lines, result);
  return result;
}

std::string csv_cell(std::string_view text) {
  std::string guarded(text);
  if (needs_guard(text))
    guarded.insert(0, 1, '\'');
  if (guarded.find_first_of(",;|\"\t\n #") == std::string::npos && !guarded.starts_with("sep=") &&
      !guarded.starts_with(byte_order_mark))
    return guarded;
  std::string quoted(csv_write(nullptr, 0, guarded.data(), guarded.size()), '\0');
  csv_write(quoted.data(), quoted.size(), guarded.data(), guarded.size());
  return quoted;
}

} // namespace tdmacheck
