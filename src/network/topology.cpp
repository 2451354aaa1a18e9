#include "network/topology.hpp"

#include "network/flags.hpp"
#include "network/readers/per_node_table.hpp"
#include "network/readers/readers.hpp"
#include "support/text.hpp"

// This adaptor must be declared before the search that uses it.
#include <boost/graph/vector_as_graph.hpp>

#include <boost/graph/breadth_first_search.hpp>
#include <utf8proc.h>

#include <algorithm>
#include <cassert>
#include <memory>
#include <numeric>

namespace tdmacheck::network {
namespace {

topology numbered(const std::string& source, node_id count, std::span<const link> links) {
  std::vector<std::string> names;
  names.reserve(count);
  for (node_id k = 0; k < count; ++k)
    names.push_back(std::to_string(k));
  topology result(source, std::move(names), links);
  result.built_in = true;
  return result;
}

topology grid(const setting& shape) {
  const std::string lower = lower_case(shape.text);
  const std::size_t x = lower.find('x');
  const auto width = parse_integer(trim(std::string_view(lower).substr(5, x - 5)));
  const auto height =
      x == std::string::npos ? std::nullopt : parse_integer(trim(std::string_view(lower).substr(x + 1)));
  if (!width || !height || *width < 1 || *height < 1)
    shape.refuse("a grid is written as grid:WxH, such as grid:5x4");
  if (wide{*width} * *height > max_nodes)
    shape.refuse("the grid has more than the limit of {} nodes", with_thousands(max_nodes));
  const auto columns = static_cast<node_id>(*width);
  const auto count = static_cast<node_id>(*width * *height);
  std::vector<link> links;
  std::vector<std::array<double, 2>> positions;
  for (node_id k = 0; k < count; ++k) {
    if (k % columns != 0)
      links.emplace_back(k - 1, k);
    if (k >= columns)
      links.emplace_back(k - columns, k);
    const node_id row = k / columns;
    positions.push_back({static_cast<double>(k % columns), -static_cast<double>(row)});
  }
  topology result = numbered(fmt::format("grid:{}x{}", *width, *height), count, links);
  result.positions = std::move(positions);
  return result;
}

topology regular(const std::string& shape, const setting& nodes) {
  const auto count = static_cast<node_id>(nodes.integer(2, max_nodes));
  if (shape == "clique" && std::int64_t{count} * (count - 1) / 2 > max_links)
    nodes.refuse("the clique has more than the limit of {} links", with_thousands(max_links));
  std::vector<link> links;
  for (node_id k = 1; k < count; ++k) {
    links.emplace_back(shape == "line" || shape == "ring" ? k - 1 : 0, k);
    for (node_id other = 1; shape == "clique" && other < k; ++other)
      links.emplace_back(other, k);
  }
  if (shape == "ring")
    links.emplace_back(0, count - 1);
  return numbered(shape, count, links);
}

void refuse_file_flags(const settings& given, std::span<const setting> excused) {
  for (const char* key : topology_file_keys)
    if (const setting* extra = given.find(key))
      extra->refuse("this applies to a topology file, not to a built-in topology");
  for (const char* key : column_keys)
    for (const setting& extra : given.each(key))
      if (std::ranges::count(excused, extra.text, &setting::text) == 0)
        extra.refuse(
            "this applies to a topology file or to a column of --per-node, not to a built-in topology");
}

/// The `excused` flags name columns of another file.
topology nodes_and_links(const settings& given, std::span<const setting> excused, sync_periods* periods,
                         notes& remarks) {
  const setting* chosen = given.find("topology");
  const std::string shape = chosen == nullptr ? "clique" : lower_case(chosen->text);
  const bool is_regular = shape == "clique" || shape == "line" || shape == "ring" || shape == "star";
  const bool is_grid = shape.starts_with("grid:");
  if (is_regular || is_grid)
    refuse_file_flags(given, excused);
  if (is_regular)
    return regular(shape, given.required("nodes"));
  if (std::error_code ignored; !is_grid && !std::filesystem::exists(chosen->path(), ignored))
    chosen->refuse("there is no file {}; the built-in topologies are clique, line, ring, star and grid:WxH",
                   chosen->path().string());
  topology result = is_grid ? grid(*chosen) : read_topology(*chosen, given, excused, periods, remarks);
  if (const setting* nodes = given.find("nodes");
      nodes != nullptr && nodes->integer(2, max_nodes) != result.size())
    nodes->refuse("the topology {} has {}", chosen->text, counted(result.size(), "node"));
  return result;
}

std::int64_t one_way_count(const topology& graph) {
  std::int64_t arcs = 0;
  for (node_id sender = 0; sender < graph.size(); ++sender)
    arcs += std::ssize(graph.listeners_of(sender));
  return 2 * graph.link_count() - arcs;
}

/// A link counts once, whether it is weak in one direction or in both.
std::int64_t weak_count(const topology& graph) {
  return std::ranges::count_if(graph.weak_arcs(), [&](arc each) {
    return each.sender < each.listener || !graph.is_weak({.sender = each.listener, .listener = each.sender});
  });
}

void report_faults(const topology& graph, const settings& given, notes& remarks) {
  if (!graph.weak_arcs().empty())
    remarks.push_back(fmt::format("Read {}, which may miss any number of messages.",
                                  counted(weak_count(graph), "weak link")));
  else if (given.find("weak-range") != nullptr || given.find("weak-threshold") != nullptr)
    remarks.emplace_back("No link is weak.");
  if (!graph.ppm.empty()) {
    const std::int64_t own =
        std::ranges::count_if(graph.ppm, [](const auto& ppm) { return ppm.has_value(); });
    remarks.push_back(
        fmt::format("Read a tolerance for {} of {}.", with_thousands(own), counted(graph.size(), "node")));
  }
}

} // namespace

topology::topology(std::string origin, std::vector<std::string> node_names, std::span<const link> links)
    : source(std::move(origin)), names(std::move(node_names)), neighbours(names.size()) {
  if (names.size() < 2)
    throw input_error("{}: the network has {}, but needs at least 2", source, counted(size(), "node"));
  for (const auto& [a, b] : links) {
    if (a == b)
      throw input_error("{}: node {} is linked to itself", source, names[a]);
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  for (std::vector<node_id>& around : neighbours) {
    std::ranges::sort(around);
    around.erase(std::unique(around.begin(), around.end()), around.end());
  }
}

void topology::set_directions(std::span<const arc> arcs) {
  std::vector<arc> sorted(arcs.begin(), arcs.end());
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  listeners_.clear();
  senders_.clear();
  if (std::ssize(sorted) == 2 * link_count())
    return;
  listeners_.resize(size());
  senders_.resize(size());
  for (const auto [sender, listener] : sorted) {
    assert(std::ranges::binary_search(neighbours[sender], listener));
    listeners_[sender].push_back(listener);
    senders_[listener].push_back(sender);
  }
}

void topology::set_weak(std::vector<arc> arcs) {
  assert(std::ranges::all_of(arcs, [&](arc each) { return has(each); }));
  std::ranges::sort(arcs);
  arcs.erase(std::unique(arcs.begin(), arcs.end()), arcs.end());
  weak_ = std::move(arcs);
}

bool topology::has(arc wanted) const {
  return std::ranges::binary_search(listeners_of(wanted.sender), wanted.listener);
}

std::string topology::description() const {
  std::vector<std::string> details = chosen_by;
  if (!is_symmetric())
    details.push_back(counted(one_way_count(*this), "one-way link"));
  if (!weak_.empty())
    details.push_back(counted(weak_count(*this), "weak link"));
  if (details.empty())
    return source;
  return fmt::format("{} ({})", source, join(details, ", "));
}

std::int64_t topology::link_count() const {
  const auto add = [](std::int64_t sum, const std::vector<node_id>& around) {
    return sum + std::ssize(around);
  };
  return std::accumulate(neighbours.begin(), neighbours.end(), std::int64_t{0}, add) / 2;
}

bool topology::is_clique() const { return 2 * link_count() == std::int64_t{size()} * (size() - 1); }

std::vector<std::vector<node_id>> topology::components() const {
  std::vector<std::vector<node_id>> result;
  std::vector<std::size_t> component(size());
  std::vector<boost::default_color_type> colours(size(), boost::white_color);
  boost::queue<node_id> waiting;
  for (node_id node = 0; node < size(); ++node) {
    if (colours[node] == boost::white_color) {
      const auto label = boost::put_property(component.data(), result.size(), boost::on_discover_vertex());
      boost::breadth_first_visit(neighbours, node, waiting, boost::make_bfs_visitor(label), colours.data());
      result.emplace_back();
    }
    result[component[node]].push_back(node);
  }
  return result;
}

std::unordered_map<std::string, node_id> topology::ids() const {
  std::unordered_map<std::string, node_id> result;
  for (node_id k = 0; k < size(); ++k)
    result.emplace(names[k], k);
  return result;
}

std::vector<std::string> topology::names_of(std::span<const node_id> nodes) const {
  std::vector<std::string> result;
  for (const node_id k : nodes)
    result.push_back(names[k]);
  return result;
}

bool is_name(std::string_view name) {
  return !name.empty() && std::ranges::none_of(name, [](unsigned char letter) { return letter < ' '; });
}

void check_name(std::string_view name, std::string_view file) {
  if (!is_name(name))
    throw input_error("{}: a node's name is empty, or has a line break or another control character", file);
}

std::string loosely(std::string_view name) {
  const std::optional<decimal> number =
      name.find_first_not_of("0123456789.") == std::string_view::npos ? parse_decimal(name) : std::nullopt;
  if (number && number->places == 0)
    return number->text();
  // Folding takes quadratic time on a run of accents.
  const std::string start(name.substr(0, 200));
  const std::unique_ptr<void, decltype(&std::free)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(start.c_str())), std::free);
  std::string text =
      (folded ? static_cast<const char*>(folded.get()) : start) + std::string(name.substr(start.size()));
  if (const std::size_t comment = text.find(" # ");
      comment != std::string::npos && !parse_integer(text.substr(comment + 3)))
    text.resize(comment);
  if (text.ends_with(':') || text.ends_with(';') || text.ends_with(',') || text.ends_with('.'))
    text.pop_back();
  return join(split(text, " \"()[]"), " ");
}

topology resolve_topology(const settings& given, notes& remarks) {
  return resolve_topology(given, {}, nullptr, remarks);
}

topology resolve_topology(const settings& given, std::span<const setting> excused, sync_periods* periods,
                          notes& remarks) {
  const setting* file = given.find("per-node");
  std::optional<per_node_table> per_node;
  std::vector<setting> of_other_files(excused.begin(), excused.end());
  if (file != nullptr)
    std::ranges::copy(per_node.emplace(*file, given).own_flags(), std::back_inserter(of_other_files));
  topology result = nodes_and_links(given, of_other_files, periods, remarks);
  if (per_node) {
    per_node->apply_to(result, periods, remarks);
    result.chosen_by.push_back("per-node " + file->text);
  }
  report_faults(result, given, remarks);
  return result;
}

void check_connected(const topology& graph, const settings& given) {
  if (given.is_set("allow-disconnected") || graph.built_in)
    return;
  std::vector<std::vector<node_id>> parts = graph.components();
  if (parts.size() == 1)
    return;
  // The slip is most likely in the smallest.
  std::ranges::stable_sort(parts, {}, &std::vector<node_id>::size);
  constexpr std::size_t most_named = 8;
  std::vector<std::string> named;
  named.reserve(parts.size());
  for (const std::vector<node_id>& part : parts)
    named.push_back(fmt::format("{{{}}}", enumerate(graph.names_of(part), most_named)));
  std::string advice = "look for a missing link, a misspelt name or a header that was read as a link";
  if (given.find("range") != nullptr)
    advice = "see that --range is in the unit of the positions";
  else if (given.find("threshold") != nullptr)
    advice = "look for a missing link, or lower --threshold";
  throw input_error("{}: the network {}falls into {} parts, {}; {}, or give --allow-disconnected",
                    graph.description(), graph.link_count() == 0 ? "has no links and " : "",
                    with_thousands(std::ssize(parts)), enumerate(named, most_named), advice);
}

} // namespace tdmacheck::network
