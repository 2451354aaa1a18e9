#include "network/readers/nearby.hpp"
#include "network/readers/readers.hpp"
#include "network/readers/sheet.hpp"
#include "network/readers/vocabulary.hpp"
#include "support/cell_numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::network {
namespace {

/// Lengths are whole multiples of 10^-60, so that a distance equal to the range is equal here too.
std::optional<exact_length> length_of(std::string_view text) {
  constexpr int places = 60;
  const std::optional<scaled_number> number = scaled(text, places);
  if (!number || !number->exact)
    return std::nullopt;
  return exact_length(number->digits);
}

bool has_values(const sheet& list, std::size_t column) {
  return std::ranges::any_of(list.body, [&](const table::row& r) { return looks_numeric(r.cell(column)); });
}

/// A name and 2 or 3 coordinates. Numbers in the first column could be a coordinate as well, unless they
/// count the rows beside two others that vary.
void assume_columns(sheet& list, const legend& fields) {
  const table::row& first = list.body[0];
  if (first.column({"lat", "latitude"}))
    throw input_error("{}: latitude and longitude are not supported; give x and y in the unit of --range",
                      fields.where(first.line));
  if (std::ranges::none_of(first.cells, looks_numeric))
    throw input_error("{}: --range needs positions, but '{}' has none and names no axes; if it is a header, "
                      "give --column x=NAME --column y=NAME",
                      fields.where(first.line), join(first.cells, " "));
  fields.check_flags();
  const bool first_is_free = list.columns[0]->meaning == role::unknown && !fields.is_given(role::node);
  if (first_is_free)
    list.deal_out({role::node});
  list.deal_out({role::x, role::y, role::z});
  const auto varies = [&](role axis) {
    const std::optional<std::size_t> k = list.column_with(axis);
    return k &&
           std::ranges::any_of(list.body, [&](const table::row& r) { return r.cell(*k) != first.cell(*k); });
  };
  const bool numbers_first =
      first_is_free && !fields.is_given(role::x) &&
      std::ranges::all_of(list.body, [](const table::row& r) { return length_of(r.cell(0)).has_value(); });
  if (!list.column_with(role::y) || list.column_with(role::unknown) ||
      (numbers_first &&
       (!list.counts_rows(0) || std::ranges::count_if(std::array{role::x, role::y, role::z}, varies) < 2)))
    throw input_error(
        "{}: the columns are not plainly a name and 2 or 3 coordinates; add a header such as "
        "node,x,y, or say what they are by number, as in --column node=1, --column x=1 or --ignore 5",
        fields.where(first.line));
}

/// Where no column is called so, the names are in one such as "mac", or else in the first that has words.
void choose_names(sheet& list) {
  if (list.column_with(role::node))
    return;
  std::optional<std::size_t> found = list.column_with(role::label);
  for (std::size_t k = 0; !found && k < list.header->cells.size(); ++k)
    if (list.columns[k]->meaning == role::unknown && !has_values(list, k))
      found = k;
  if (found)
    list.columns[*found]->meaning = role::node;
}

void check_headings(const sheet& list, std::span<const std::size_t> axes, const std::string& file) {
  // Sorting a sheet can take its header along, and the rows above it are then no titles.
  for (const table::row& r : list.titles)
    if (std::ranges::count_if(axes, [&](std::size_t k) { return looks_numeric(r.cell(k)); }) >= 2)
      throw input_error("{}:{}: this looks like a position, but the header is below it, in line {}; move the "
                        "header up, or start a title with #",
                        file, r.line, list.header->line);
  std::map<std::string, std::string> by_unit;
  for (const std::size_t k : axes)
    for (const table::row* r : {list.header, list.units})
      if (r != nullptr && !unit_of(r->cell(k)).empty())
        by_unit.emplace(unit_of(r->cell(k)), list.columns[k]->description());
  if (by_unit.size() > 1)
    throw input_error("{}:{}: {} and {} have different units; give all in the unit of --range", file,
                      list.header->line, by_unit.begin()->second, by_unit.rbegin()->second);
}

/// `plain` is the cell as plain_numbers gives it.
exact_length coordinate_of(const table::row& r, std::size_t column, const std::optional<std::string>& plain,
                           const std::string& file) {
  if (!plain)
    throw input_error(
        "{}:{}: the coordinate '{}' may be thousands or a fraction; write it without a separator "
        "of thousands, or with a fourth decimal place",
        file, r.line, r.cell(column));
  if (plain->empty())
    throw input_error("{}:{}: '{}' lacks a coordinate; if the line is a remark, start it with #", file,
                      r.line, join(r.cells, " "));
  const std::optional<exact_length> value = length_of(*plain);
  if (!value)
    throw input_error("{}:{}: the coordinate '{}' is not a plain number", file, r.line, r.cell(column));
  return *value;
}

exact_length reach_of(const setting& range) {
  const std::optional<exact_length> reach = length_of(range.text);
  if (!reach || *reach <= 0 || range.text.find(',') != std::string::npos)
    range.refuse("expected one distance above 0 in the unit of the positions, such as 6 or 6.5");
  return *reach;
}

} // namespace

void read_positions(std::string_view text, const setting& range, const setting* weak_range, raw_graph& graph,
                    notes& remarks) {
  const exact_length reach = reach_of(range);
  exact_length weak_reach = reach;
  if (weak_range != nullptr) {
    weak_reach = reach_of(*weak_range);
    if (weak_reach < reach)
      weak_range->refuse("this is below {}, but weak links are those past the range", range.label());
  }
  const table content = parse_table(text, graph.file);
  const auto is_header = [&](const table::row& r, row_span) { return is_position_header(r, graph.fields); };
  sheet list(content, subject::place, is_header, graph.fields);
  if (list.body.empty())
    throw input_error(
        "{}: --range needs positions (a name and 2 or 3 coordinates a line), and there are none", graph.file);
  if (list.header != nullptr)
    choose_names(list);
  else
    assume_columns(list, graph.fields);
  std::vector<std::size_t> axes;
  for (const role axis : {role::x, role::y, role::z})
    if (const std::optional<std::size_t> column = list.column_with(axis))
      axes.push_back(*column);
  if (list.header != nullptr)
    check_headings(list, axes, graph.file);

  std::vector<std::string_view> written;
  for (const table::row& r : list.body)
    for (const std::size_t column : axes)
      written.push_back(r.cell(column));
  const std::vector<std::optional<std::string>> plain = plain_numbers(written, content.separator);
  const std::optional<std::size_t> names = list.column_with(role::node);
  std::vector<exact_point> points;
  for (const table::row& r : list.body) {
    role_values values = list.values_of(r);
    if (names && r.cell(*names).empty())
      throw input_error("{}:{}: the node has no name", graph.file, r.line);
    const node_id node =
        graph.node(names ? std::string(r.cell(*names)) : std::to_string(points.size()), r.line);
    if (node != points.size())
      throw input_error("{}:{}: node {} is given a second position", graph.file, r.line, graph.names[node]);
    exact_point& p = points.emplace_back();
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const std::optional<std::string>& number = plain[node * axes.size() + axis];
      p.at(axis) = coordinate_of(r, axes[axis], number, graph.file);
      if (number && *number != r.cell(axes[axis]))
        graph.fields.take(values, *list.columns[axes[axis]], *number, r.line);
    }
    graph.nodes[node].values = std::move(values);
  }
  const exact_length firm_squared = reach * reach;
  for_each_pair_within(points, weak_reach, [&](node_id a, node_id b, const exact_length& squared) {
    graph.add({.from = a, .to = b, .directed = false, .distant = squared > firm_squared});
  });
  graph.separator = content.separator;
  list.list_titles(remarks);
}

} // namespace tdmacheck::network
