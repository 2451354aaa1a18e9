#include "render/text/text.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

namespace tdmacheck::render {
namespace {

constexpr std::size_t indent = 2;
constexpr std::size_t column_gap = 2;
constexpr std::size_t least_fact_name_width = 8;

std::size_t letters_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, begins_letter));
}

void add_passage(std::string& out, const document::passage& text) {
  for (const document::passage::line& each : text.lines) {
    out.append(indent * static_cast<std::size_t>(each.depth), ' ');
    out += each.text;
    out += '\n';
  }
}

void add_row(std::string& out, const std::vector<document::table::cell>& row, const document::table& cells,
             const std::vector<std::size_t>& widths) {
  out.append(indent, ' ');
  for (std::size_t k = 0; k < row.size(); ++k) {
    const std::size_t padding = widths[k] - letters_in(row[k].text);
    const std::size_t before = cells.columns[k].holds_numbers ? padding : 0;
    out.append(before, ' ');
    out += row[k].text;
    out.append(padding - before + column_gap, ' ');
  }
  out.erase(out.find_last_not_of(' ') + 1);
  out += '\n';
}

void add_table(std::string& out, const document::table& cells) {
  std::vector<document::table::cell> titles;
  std::vector<std::size_t> widths;
  bool has_titles = false;
  for (const document::table::column& column : cells.columns) {
    titles.emplace_back(column.title);
    widths.push_back(std::max(column.least_width, letters_in(column.title)));
    has_titles |= !column.title.empty();
  }
  for (const std::vector<document::table::cell>& row : cells.rows) {
    assert(row.size() <= widths.size());
    for (std::size_t k = 0; k < row.size(); ++k)
      widths[k] = std::max(widths[k], letters_in(row[k].text));
  }
  if (has_titles)
    add_row(out, titles, cells, widths);
  for (const std::vector<document::table::cell>& row : cells.rows)
    add_row(out, row, cells, widths);
}

} // namespace

std::string as_text(const document::result& shown) {
  std::string out;
  if (!shown.headline.empty() && !shown.headline_is_in_body)
    out = shown.headline + "\n";
  const auto leave_a_gap = [&] {
    if (!out.empty())
      out += '\n';
  };
  std::size_t fact_name_width = least_fact_name_width;
  for (const document::fact& each : shown.facts)
    if (each.shown_to != document::audience::reviewer)
      fact_name_width = std::max(fact_name_width, letters_in(each.name));
  bool is_first_fact = true;
  for (const document::fact& each : shown.facts) {
    if (each.shown_to == document::audience::reviewer)
      continue;
    if (is_first_fact)
      leave_a_gap();
    is_first_fact = false;
    out += fmt::format("{:<{}} {}\n", each.name, fact_name_width, each.text);
  }
  for (const document::block& part : shown.body) {
    if (part.shown_to == document::audience::reviewer)
      continue;
    if (!part.continues)
      leave_a_gap();
    if (const auto* text = std::get_if<document::passage>(&part.content))
      add_passage(out, *text);
    if (const auto* cells = std::get_if<document::table>(&part.content))
      add_table(out, *cells);
  }
  return out;
}

} // namespace tdmacheck::render
