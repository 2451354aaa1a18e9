#include "support/table.hpp"

#include "support/input_error.hpp"
#include "support/text.hpp"

#include <csv.h>

#include <algorithm>

namespace tdmacheck {
namespace {

struct line {
  std::size_t number;
  std::string text;
};

std::vector<line> content_lines(std::string_view text) {
  std::vector<line> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    const std::string_view content = trim(whole);
    if (!content.empty() && !content.starts_with('#') && !content.starts_with("sep=") && content != "\x1A")
      lines.push_back({number, std::string(whole)});
  }
  return lines;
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

char separator_of(std::span<const line> sample) {
  char best = ' ';
  std::ptrdiff_t most = -1;
  for (const char candidate : {';', '\t', ',', '|', ' '}) {
    if (candidate == ',' && std::ranges::all_of(sample, has_only_decimal_commas))
      continue;
    const auto suited = std::ranges::count_if(sample, [&](const line& l) {
      const auto cells = cells_of(l.text, candidate);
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

} // namespace

std::optional<std::vector<std::string>> cells_of(std::string text, char separator) {
  if (separator == ' ') {
    std::ranges::replace(text, '\t', ' ');
    text.erase(std::min(text.find(" # "), text.size()));
  }
  std::vector<std::string> cells;
  const auto add = [](void* cell, std::size_t size, void* to) {
    static_cast<std::vector<std::string>*>(to)->emplace_back(trim({static_cast<const char*>(cell), size}));
  };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  const bool parsed = csv_parse(&parser, text.data(), text.size(), add, nullptr, &cells) == text.size() &&
                      csv_fini(&parser, add, nullptr, &cells) == 0;
  csv_free(&parser);
  if (separator == ' ')
    std::erase(cells, "");
  while (!cells.empty() && cells.back().empty())
    cells.pop_back();
  return parsed ? std::optional(std::move(cells)) : std::nullopt;
}

std::optional<std::size_t> table::row::column(std::initializer_list<std::string_view> names) const {
  for (std::size_t k = 0; k < cells.size(); ++k)
    if (std::ranges::count(names, lower_case(cells[k])) != 0)
      return k;
  return std::nullopt;
}

table parse_table(std::string_view text, std::string_view file) {
  const std::vector<line> lines = content_lines(text);
  table result;
  if (lines.empty())
    return result;
  const char separator = separator_of(std::span(lines).first(std::min<std::size_t>(lines.size(), 1000)));
  for (const line& l : lines) {
    std::optional<std::vector<std::string>> cells = cells_of(l.text, separator);
    if (!cells)
      throw input_error("{}:{}: a quotation mark is misplaced or not closed on its line", file, l.number);
    for (std::string& cell : *cells)
      if (cell.starts_with('\'') && needs_guard(cell))
        cell.erase(0, 1);
    if (!cells->empty())
      result.rows.push_back({l.number, std::move(*cells)});
  }
  // A spreadsheet whose table does not begin in the first column.
  while (!result.rows.empty() &&
         std::ranges::all_of(result.rows, [](const auto& r) { return r.cells[0].empty(); }))
    for (table::row& r : result.rows)
      r.cells.erase(r.cells.begin());
  return result;
}

std::string with_decimal_point(std::string_view number) {
  std::string result(number);
  std::ranges::replace(result, ',', '.');
  if (constexpr std::string_view minus = "−"; result.starts_with(minus))
    result.replace(0, minus.size(), 1, '-');
  return result;
}

std::string csv_cell(std::string_view text) {
  std::string guarded = (needs_guard(text) ? "'" : "") + std::string(text);
  if (guarded.find_first_of(",;|\"\t\n #") == std::string::npos && !guarded.starts_with("sep="))
    return guarded;
  std::string quoted(csv_write(nullptr, 0, guarded.data(), guarded.size()), '\0');
  csv_write(quoted.data(), quoted.size(), guarded.data(), guarded.size());
  return quoted;
}

} // namespace tdmacheck
