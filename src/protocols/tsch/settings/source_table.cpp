#include "protocols/tsch/settings/source_table.hpp"

#include "network/node_finder.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace tdmacheck::tsch {
namespace {

using network::node_id;
using network::role;

/// The first cell whose words, less those that say nothing, are one of `names`.
std::optional<std::size_t> column_called(const table::row& r, std::initializer_list<std::string_view> names) {
  for (std::size_t k = 0; k < r.cells.size(); ++k) {
    std::string name = join(split(lower_case(r.cells[k]), " \n_-.:"), "");
    for (const std::string_view ending : {"id", "name", "node"})
      if (name.ends_with(ending) && name != ending)
        name.resize(name.size() - ending.size());
    if (std::ranges::count(names, name) != 0)
      return k;
  }
  return std::nullopt;
}

std::optional<std::size_t> node_column(const table::row& r) {
  if (const std::optional<std::size_t> found = column_called(r, {"node", "child", "mote", "device"}))
    return found;
  return column_called(r, {"name", "id"});
}

std::optional<std::size_t> source_column(const table::row& r) {
  return column_called(r, {"source", "sources", "timesource", "parent", "timeparent", "preferredparent"});
}

bool is_header(const table::row& r, network::row_span /*below*/) {
  return node_column(r) && source_column(r);
}

/// The flags for columns are meant for other files too, so only --ignore applies, and need not fit.
settings ignored_columns(const settings& given) {
  settings result;
  if (const setting* ignored = given.find("ignore"))
    result.set(*ignored);
  return result;
}

} // namespace

source_table::source_table(const setting& file, const settings& given)
    : flag_(file), file_(file.path().string()), content_(parse_table(read_text(file.path()), file_)),
      fields_(file_, ignored_columns(given)), list_(content_, network::subject::device, is_header, fields_) {
  if (list_.header == nullptr)
    throw input_error("{}: the header node,source is missing; it says which column follows which", file_);
  node_column_ = node_column(*list_.header).value();
  source_column_ = source_column(*list_.header).value();
  check_distinct(*list_.header, std::array{node_column_, source_column_}, file_);
  list_.columns[node_column_]->meaning = role::node;
  list_.columns[source_column_]->meaning = role::source;
  fields_.leave_unused(role::x);
  fields_.leave_unused(role::y);
  if (list_.body.empty())
    throw input_error("{}: there is no row below the header", file_);
  for (const table::row& r : list_.body) {
    // A second source that was put beside the first would be lost.
    for (std::size_t k = 0; k < r.cells.size(); ++k) {
      const network::field& column = *list_.columns[k];
      const std::string heading = lower_case(column.name);
      const bool may_be_source = !column.named || heading.find("source") != std::string::npos ||
                                 heading.find("parent") != std::string::npos;
      if (column.meaning == role::unknown && may_be_source && !r.cells[k].empty())
        throw input_error("{}: {} has '{:.40}'; give each time source a row of its own, or give --ignore {}",
                          fields_.where(r.line), column.description(), r.cells[k], column.name);
    }
  }
}

std::vector<setting> source_table::own_flags(const settings& given) const {
  std::vector<setting> flags = given.each("ignore");
  std::erase_if(flags, [&](const setting& flag) {
    return std::ranges::none_of(list_.columns, [&](const network::field* column) {
      return network::comparable(column->name) == network::comparable(flag.text);
    });
  });
  return flags;
}

bool source_table::has_source(const table::row& r) const {
  constexpr std::array<std::string_view, 9> nothing{"", "-", "–", "—", "none", "null", "na", "n/a", "nan"};
  return std::ranges::count(nothing, lower_case(r.cell(source_column_))) == 0;
}

network::topology source_table::as_topology() const {
  // Nothing else lists the nodes, so two spellings of one name could silently become two nodes.
  std::vector<std::string> all;
  std::unordered_map<std::string, std::size_t> places;
  const auto add = [&](const table::row& r, std::size_t column) {
    std::string name(r.cell(column));
    network::check_name(name, fields_.where(r.line));
    // pandas saves whole numbers as 1.0 in a column that has a gap.
    if (name.ends_with(".0") && parse_integer(name.substr(0, name.size() - 2)))
      name.resize(name.size() - 2);
    const auto [entry, is_new] = places.try_emplace(network::loosely(name), all.size());
    if (is_new)
      all.push_back(name);
    else if (column == node_column_ && all[entry->second] != name)
      throw input_error(
          "{}: '{}' and '{}' may be one node or two; spell them alike, or name the nodes in a --topology",
          fields_.where(r.line), all[entry->second], name);
  };
  for (const table::row& r : list_.body)
    add(r, node_column_);
  // Only the root need not have a row. It comes first.
  const auto with_rows = std::ssize(all);
  for (const table::row& r : list_.body)
    if (has_source(r))
      add(r, source_column_);
  std::rotate(all.begin(), all.begin() + with_rows, all.end());
  if (std::ssize(all) > network::max_nodes)
    throw input_error("{}: there are more than the limit of {} nodes", file_,
                      with_thousands(network::max_nodes));
  if (std::ranges::all_of(all, [](const std::string& name) { return parse_integer(name).has_value(); }))
    std::ranges::stable_sort(all, {}, [](const std::string& name) { return parse_integer(name); });

  const network::node_finder finder(all);
  std::vector<network::link> links;
  for (const table::row& r : list_.body) {
    const std::optional<node_id> node = finder.find(std::string(r.cell(node_column_)));
    const std::optional<node_id> source = finder.find(std::string(r.cell(source_column_)));
    if (node && source && node != source)
      links.emplace_back(*node, *source);
  }
  return {flag_.text, std::move(all), links};
}

std::vector<std::vector<node_id>>
source_table::apply_to(network::topology& graph, network::sync_periods& periods, notes& remarks) const {
  const network::node_finder finder = network::finder_for(list_.body, node_column_, graph, file_);
  const auto node_in = [&](const table::row& r, std::size_t column) {
    const std::optional<node_id> node = finder.find(std::string(r.cell(column)));
    if (!node)
      throw input_error("{}:{}: the topology has no node '{}'", file_, r.line, r.cell(column));
    return *node;
  };
  // Sorting a sheet can take its header along.
  for (const table::row& r : list_.titles)
    if (finder.find(std::string(r.cell(source_column_))) || finder.find(std::string(r.cell(node_column_))))
      throw input_error(
          "{}:{}: this looks like a node's source, but the header is below it, in line {}; move "
          "the header up, or start a title with #",
          file_, r.line, list_.header->line);
  std::vector<std::vector<node_id>> sources(graph.size());
  std::vector<network::stated_value> tolerances;
  std::vector<network::stated_value> stated_periods;
  for (const table::row& r : list_.body) {
    const node_id node = node_in(r, node_column_);
    // A node may be called "NA".
    if (has_source(r) || finder.find(std::string(r.cell(source_column_))))
      sources[node].push_back(node_in(r, source_column_));
    const network::role_values values = list_.values_of(r);
    if (!values[role::ppm].empty())
      tolerances.push_back({.node = node, .text = values[role::ppm], .line = r.line});
    if (!values[role::sync_period].empty())
      stated_periods.push_back({.node = node, .text = values[role::sync_period], .line = r.line});
  }
  network::add_periods(periods, graph, stated_periods, file_, content_.separator);
  network::add_tolerances(graph, tolerances, file_, content_.separator);
  list_.list_titles(remarks);
  fields_.list_unused(remarks);
  return sources;
}

} // namespace tdmacheck::tsch
