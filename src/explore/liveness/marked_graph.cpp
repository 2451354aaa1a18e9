#include "explore/liveness/marked_graph.hpp"

#include <cassert>
#include <set>

namespace tdmacheck::explore {
namespace {

constexpr std::uint32_t transition_mark = 0;
constexpr std::uint32_t accept_mark = 1;
constexpr std::uint32_t first_process_mark = 2;

} // namespace

marked_graph::marked_graph(std::size_t served, const budget& limits)
    : marks_needed_(first_process_mark + static_cast<mark>(served)), limits_(limits) {}

void marked_graph::add(node_id source, bool is_accepting, const zone_graph::edge& e) {
  marks_.clear();
  if (e.is_transition)
    marks_.push_back(transition_mark);
  if (is_accepting)
    marks_.push_back(accept_mark);
  for (const model::participant& who : e.served)
    if (first_process_mark + who.process < marks_needed_)
      marks_.push_back(first_process_mark + who.process);
  const auto [entry, is_new] = mark_ids_.try_emplace(marks_, mark_sets_.size());
  if (is_new)
    mark_sets_.push_back(&entry->first);

  constexpr std::size_t negligible_arcs = 65'536;
  if (arcs_.size() == arcs_.capacity() && arcs_.size() > negligible_arcs)
    limits_.check(2 * arcs_.size() * (sizeof(arc) + sizeof(label)));
  arcs_.emplace_back(source, e.target);
  labels_.push_back({.ordinal = e.ordinal, .marks = entry->second & INT32_MAX, .is_exact = e.is_exact});
}

bool marked_graph::is_transition(std::size_t k) const {
  return std::ranges::count(marks_of(k), transition_mark) != 0;
}

void marked_graph::clear() {
  arcs_.clear();
  labels_.clear();
}

marked_graph::components marked_graph::split(node_id nodes,
                                             const std::function<node_id(node_id)>& stand_in_for) const {
  constexpr std::uint64_t working_bytes_per_node = 64;
  constexpr std::uint64_t working_bytes_per_arc = 16;
  constexpr std::uint64_t negligible_bytes = 100'000;
  const std::uint64_t bytes = working_bytes_per_node * nodes + working_bytes_per_arc * arcs_.size();
  if (bytes > negligible_bytes)
    limits_.check(bytes);

  components parts{.arcs = arcs_};
  for (arc& each : parts.arcs)
    each.second = stand_in_for(each.second);
  parts.number = strong_components(nodes, parts.arcs);

  std::unordered_map<std::uint32_t, std::set<mark>> marks_by_component;
  for (std::size_t k = 0; k < arcs_.size(); ++k) {
    const std::uint32_t component = parts.number[parts.arcs[k].first];
    if (component == parts.number[parts.arcs[k].second])
      marks_by_component[component].insert(marks_of(k).begin(), marks_of(k).end());
  }
  std::erase_if(marks_by_component, [&](const auto& entry) { return entry.second.size() < marks_needed_; });
  for (node_id node = 0; node < nodes; ++node)
    if (marks_by_component.contains(parts.number[node]))
      parts.accepted.push_back(node);
  return parts;
}

// Goes to the nearest arc with a missing mark until none is missing, and then home.
std::vector<std::size_t> marked_graph::cycle_through(node_id start, const components& parts) const {
  assert(std::ranges::binary_search(parts.accepted, start));
  std::set<mark> missing;
  for (mark m = 0; m < marks_needed_; ++m)
    missing.insert(m);
  const auto inside = [&](std::size_t k) {
    return parts.number[parts.arcs[k].first] == parts.number[parts.arcs[k].second];
  };
  const auto helps = [&](std::size_t k) {
    if (missing.empty())
      return parts.arcs[k].second == start;
    return std::ranges::any_of(marks_of(k), [&](mark m) { return missing.contains(m); });
  };
  const auto nodes = static_cast<node_id>(parts.number.size());
  std::vector<std::size_t> cycle;
  node_id at = start;
  while (!missing.empty() || at != start) {
    limits_.check_time();
    for (const std::size_t k : shortest_path({at}, nodes, parts.arcs, inside, helps)) {
      cycle.push_back(k);
      for (const mark m : marks_of(k))
        missing.erase(m);
      at = parts.arcs[k].second;
    }
  }
  return cycle;
}

} // namespace tdmacheck::explore
