#include "network/readers/sheet.hpp"

#include "network/readers/vocabulary.hpp"
#include "support/cell_numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::network {
namespace {

/// Such as ",m,m". It has a gap, since names have no unit.
bool is_row_of_units(const table::row& r, const table::row& header) {
  const bool has_gap = r.cells.size() < header.cells.size() || std::ranges::count(r.cells, "") != 0;
  return has_gap && std::ranges::all_of(r.cells, is_unit);
}

/// Whether a row above a table without a header has neither its shape nor any of its names.
bool is_title(const table::row& r, row_span below) {
  if (below.empty() || r.cells.size() == below.back().cells.size() || looks_numeric(r.cell(0)))
    return false;
  if (r.cells.size() > 1 && looks_numeric(r.cell(1)) && (r.cells.size() == 2 || looks_numeric(r.cell(2))))
    return false;
  // Only the first few cells are compared, so that a long row takes no long time.
  const auto words = std::span(r.cells).first(std::min(r.cells.size(), max_headings));
  return std::ranges::none_of(below, [&](const table::row& other) {
    return other.cells.size() == below.back().cells.size() &&
           std::ranges::any_of(words, [&](const std::string& word) {
             return !word.empty() && !looks_numeric(word) && (other.cell(0) == word || other.cell(1) == word);
           });
  });
}

} // namespace

sheet::sheet(const table& content, subject of, const header_test& is_header, legend& meanings)
    : body(content.rows), separator(content.separator), fields(&meanings) {
  const row_span rows = content.rows;
  std::size_t above = 0;
  const std::size_t most_above = std::min(rows.size(), max_headings);
  while (above < most_above && !is_header(rows[above], rows.subspan(above + 1)))
    ++above;
  if (above < most_above) {
    header = &rows[above];
    body = rows.subspan(above + 1);
  } else if (above = 0; content.caption && is_header(*content.caption, rows)) {
    header = &*content.caption;
  } else {
    while (above < most_above && is_title(rows[above], rows.subspan(above + 1)))
      ++above;
    body = rows.subspan(above);
  }
  titles = rows.first(above);
  if (header != nullptr && !body.empty() && is_row_of_units(body[0], *header)) {
    units = &body[0];
    body = body.subspan(1);
  }
  check_no_total(body, meanings.where(0));

  std::size_t width = header != nullptr ? header->cells.size() : 0;
  for (const table::row& r : body)
    width = std::max(width, r.cells.size());
  for (std::size_t k = 0; k < width; ++k)
    columns.push_back(&meanings.column(of, header != nullptr ? header->cell(k) : "", k));
  if (const std::optional<std::size_t> periods = column_with(role::sync_period);
      periods && units != nullptr && columns[*periods]->time_unit.empty())
    columns[*periods]->time_unit = time_unit_of(units->cell(*periods));
  // pandas and R number the rows in a first column without a name.
  if (header != nullptr && !columns[0]->named && columns[0]->meaning == role::unknown && counts_rows(0))
    columns[0]->meaning = role::label;
}

std::optional<std::size_t> sheet::column_with(role wanted) const {
  const auto found = std::ranges::find(columns, wanted, &field::meaning);
  if (found == columns.end())
    return std::nullopt;
  return found - columns.begin();
}

void sheet::deal_out(std::initializer_list<role> roles) {
  for (const role dealt : roles)
    if (const std::optional<std::size_t> free = column_with(role::unknown); free && !column_with(dealt))
      columns[*free]->meaning = dealt;
}

bool sheet::counts_rows(std::size_t column) const {
  std::vector<std::int64_t> numbers;
  for (const table::row& r : body)
    numbers.push_back(parse_integer(r.cell(column)).value_or(-1));
  std::ranges::sort(numbers);
  return !numbers.empty() && (numbers[0] == 0 || numbers[0] == 1) &&
         numbers.back() - numbers[0] == std::ssize(numbers) - 1 &&
         std::ranges::adjacent_find(numbers) == numbers.end();
}

role_values sheet::values_of(const table::row& r) const {
  role_values values;
  for (std::size_t k = 0; k < r.cells.size(); ++k) {
    const bool astray =
        header != nullptr && k >= header->cells.size() && columns[k]->meaning == role::unknown;
    if (astray && (separator == ' ' || is_value(r.cells[k])))
      throw input_error(
          "{}: '{}' stands to the right of the header's last column; put quotation marks around "
          "a cell that has a decimal comma or a space, name that column, or give --ignore {}",
          fields->where(r.line), r.cells[k], k + 1);
    fields->take(values, *columns[k], r.cells[k], r.line);
  }
  return values;
}

void sheet::list_titles(notes& remarks) const {
  for (const table::row& r : titles)
    remarks.push_back(fmt::format("Line {} of {} was read as a title.", r.line, fields->where(0)));
}

std::optional<std::size_t> cell_with(role wanted, const table::row& r, subject of, const legend& fields) {
  // A number in a flag stands for a column, not for a cell that holds it.
  for (std::size_t k = 0; k < r.cells.size(); ++k)
    if (!looks_numeric(r.cells[k]) && fields.role_of(of, r.cells[k]) == wanted)
      return k;
  return std::nullopt;
}

bool is_position_header(const table::row& r, const legend& fields) {
  return cell_with(role::x, r, subject::place, fields) && cell_with(role::y, r, subject::place, fields);
}

} // namespace tdmacheck::network
