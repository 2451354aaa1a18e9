#include "network/readers/per_node_table.hpp"

#include "network/node_finder.hpp"
#include "network/readers/sheet.hpp"
#include "network/readers/vocabulary.hpp"
#include "network/tolerances.hpp"
#include "support/cell_numbers.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::network {
namespace {

/// Repeated flags are kept a line each.
settings gathered(std::span<const setting> flags) {
  settings result;
  for (setting flag : flags) {
    if (const setting* earlier = result.find(flag.key))
      flag.text = earlier->text + '\n' + flag.text;
    result.set(std::move(flag));
  }
  return result;
}

/// Where no column is called "node", the names are in one such as "mac".
std::optional<std::size_t> names_in(const table::row& header, const legend& fields) {
  if (const std::optional<std::size_t> column = cell_with(role::node, header, subject::device, fields))
    return column;
  return cell_with(role::label, header, subject::device, fields);
}

} // namespace

per_node_table::per_node_table(const setting& file, const settings& given)
    : file_(file.path().string()), content_(parse_table(read_text(file.path()), file_)) {
  for (const setting& flag : given.each("column")) {
    const std::size_t mark = flag.text.find('=');
    const std::string meaning = comparable(flag.text.substr(0, mark));
    if (mark != std::string::npos && (meaning == "ppm" || meaning == "sync-period") &&
        has_heading(flag.text.substr(mark + 1)))
      own_flags_.push_back(flag);
  }
  for (const setting& flag : given.each("ignore"))
    if (has_heading(flag.text))
      own_flags_.push_back(flag);
}

bool per_node_table::has_heading(std::string_view name) const {
  // A number stands for a column of the topology's file.
  if (looks_numeric(name))
    return false;
  const auto has_name = [&](const table::row& r) {
    return std::ranges::count(r.cells, comparable(name), comparable) != 0;
  };
  if (content_.caption && has_name(*content_.caption))
    return true;
  return std::ranges::any_of(row_span(content_.rows).first(std::min(content_.rows.size(), max_headings)),
                             has_name);
}

void per_node_table::apply_to(topology& graph, sync_periods* periods, notes& remarks) const {
  legend fields(file_, gathered(own_flags_));
  const auto is_header = [&](const table::row& r, row_span) {
    const bool has_periods = periods != nullptr && cell_with(role::sync_period, r, subject::device, fields);
    return names_in(r, fields) && (has_periods || cell_with(role::ppm, r, subject::device, fields));
  };
  const sheet list(content_, subject::device, is_header, fields);
  if (list.header == nullptr && periods != nullptr)
    throw input_error("{}: the header node,ppm or node,sync-period is missing; for another heading, give "
                      "--column ppm=NAME or --column sync-period=NAME",
                      file_);
  if (list.header == nullptr)
    throw input_error("{}: the header node,ppm is missing; if the tolerances have another heading, give "
                      "--column ppm=NAME",
                      file_);
  const std::size_t names = names_in(*list.header, fields).value();
  check_distinct(*list.header, std::array{names}, file_);
  list.columns[names]->meaning = role::node;
  fields.leave_unused(role::x);
  fields.leave_unused(role::y);
  if (periods == nullptr)
    fields.leave_unused(role::sync_period);
  fields.check_flags();

  const node_finder finder = finder_for(list.body, names, graph, file_);
  // Sorting a sheet can take its header along. No other check would miss the rows above it.
  const auto has_value = [&](const table::row& r, role wanted) {
    const std::optional<std::size_t> column = list.column_with(wanted);
    return column && is_value(r.cell(*column));
  };
  for (const table::row& r : list.titles)
    if (finder.find(std::string(r.cell(names))) &&
        (has_value(r, role::ppm) || has_value(r, role::sync_period)))
      throw input_error("{}:{}: this looks like a node's row, but the header is below it, in line {}; "
                        "move the header up, or start a title with #",
                        file_, r.line, list.header->line);
  std::vector<stated_value> stated;
  std::vector<stated_value> stated_periods;
  for (const table::row& r : list.body) {
    const role_values values = list.values_of(r);
    const std::optional<node_id> node = finder.find(std::string(r.cell(names)));
    if (!node)
      throw input_error("{}:{}: the topology has no node '{}'", file_, r.line, r.cell(names));
    if (!values[role::ppm].empty())
      stated.push_back({.node = *node, .text = values[role::ppm], .line = r.line});
    if (!values[role::sync_period].empty())
      stated_periods.push_back({.node = *node, .text = values[role::sync_period], .line = r.line});
  }
  if (stated.empty() && stated_periods.empty())
    throw input_error("{}: no node is given a {} below the header", file_,
                      periods == nullptr ? "ppm" : "ppm or sync-period");
  if (periods != nullptr)
    add_periods(*periods, graph, stated_periods, file_, content_.separator);
  add_tolerances(graph, stated, file_, content_.separator);
  list.list_titles(remarks);
  fields.list_unused(remarks);
}

} // namespace tdmacheck::network
