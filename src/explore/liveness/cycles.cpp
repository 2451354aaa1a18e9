#include "explore/liveness/cycles.hpp"

#include "support/text.hpp"

#include <bit>
#include <cassert>
#include <deque>
#include <set>

namespace tdmacheck::explore {
namespace {

constexpr std::uint32_t transition_mark = 0;
constexpr std::uint32_t accept_mark = 1;
constexpr std::uint32_t first_process_mark = 2;

std::uint32_t marks_needed_by(const model::persistence& rules, const model::network& net) {
  if (rules.fair)
    return first_process_mark + static_cast<std::uint32_t>(net.actors());
  return first_process_mark;
}

/// Breadth first gives small models short lassos; depth first closes cycles in large ones.
node_id take_next(std::deque<node_id>& waiting, std::uint32_t expanded) {
  constexpr std::uint32_t breadth_first_nodes = 4096;
  if (expanded < breadth_first_nodes) {
    const node_id oldest = waiting.front();
    waiting.pop_front();
    return oldest;
  }
  const node_id newest = waiting.back();
  waiting.pop_back();
  return newest;
}

/// Looking for cycles each time the graph doubles finds them early, at a constant factor.
bool has_doubled(std::uint32_t expanded) {
  constexpr std::uint32_t first_look = 256;
  return expanded >= first_look && std::has_single_bit(expanded);
}

} // namespace

cycle_search::cycle_search(const edge_index& index, const abstraction& abstract,
                           const model::persistence& rules, const zone::space& zones, const budget& limits)
    : rules_(rules), limits_(limits), graph_(index, abstract, rules, zones, limits),
      marks_needed_(marks_needed_by(rules, index.net)) {}

void cycle_search::expand(node_id node) {
  constexpr std::uint64_t nodes_per_report = 1024;
  ++visited_;
  if (visited_ % nodes_per_report == 0 && limits_.progress)
    limits_.progress(counted(static_cast<std::int64_t>(visited_), "zone") + " searched for cycles");

  const bool accepting = graph_.visit(node).state().value(rules_.accept) != 0;
  std::vector<mark> marks;
  graph_.for_each_edge([&](const zone_graph::edge& e) {
    marks.clear();
    if (e.is_transition)
      marks.push_back(transition_mark);
    if (accepting)
      marks.push_back(accept_mark);
    for (const model::participant& who : e.served)
      if (first_process_mark + who.process < marks_needed_)
        marks.push_back(first_process_mark + who.process);
    const auto [entry, is_new] = mark_ids_.try_emplace(marks, mark_sets_.size());
    if (is_new)
      mark_sets_.push_back(&entry->first);
    arcs_.emplace_back(node, e.target);
    labels_.push_back({.ordinal = e.ordinal, .marks = entry->second});
  });
}

std::optional<lasso> cycle_search::ending_in(node_id node) {
  const std::optional<conjunction> end = graph_.ending();
  if (!end)
    return std::nullopt;
  lasso found{.stem = stem_to(node), .cycle = {}};
  found.stem.back().guard = *end;
  return found;
}

std::optional<lasso> cycle_search::from(const model::machine& state, const zone::dbm& z) {
  assert(graph_.size() == 0 && arcs_.empty());
  roots_ = graph_.add_roots(state, z);
  if (roots_.empty())
    return std::nullopt;

  std::deque<node_id> waiting;
  node_id queued = 0;
  for (std::uint32_t expanded = 0; expanded < graph_.size(); ++expanded) {
    for (; queued < graph_.size(); ++queued)
      waiting.push_back(queued);
    if (has_doubled(expanded))
      if (std::optional<lasso> found = find_cycle())
        return found;
    const node_id node = take_next(waiting, expanded);
    expand(node);
    if (std::optional<lasso> found = ending_in(node))
      return found;
  }
  if (std::optional<lasso> found = find_cycle())
    return found;
  graph_.abandon();
  arcs_.clear();
  labels_.clear();
  return std::nullopt;
}

std::vector<leg> cycle_search::stem_to(node_id node) {
  std::vector<node_id> sources;
  sources.reserve(roots_.size());
  for (const auto& root : roots_)
    sources.push_back(root.first);
  std::vector<std::size_t> arcs;
  node_id first = node;
  if (std::ranges::count(sources, node) == 0) {
    const auto any = [](std::size_t) { return true; };
    const auto arrives = [&](std::size_t k) { return arcs_[k].second == node; };
    arcs = shortest_path(sources, graph_.size(), arcs_, any, arrives);
    first = arcs_[arcs.front()].first;
  }
  const auto root = std::ranges::find(roots_, first, &std::pair<node_id, leg>::first);
  assert(root != roots_.end());
  std::vector<leg> path{root->second};
  for (const std::size_t k : arcs)
    graph_.timing_of(arcs_[k].first, labels_[k].ordinal).append_to(path);
  return path;
}

// Goes to the nearest arc with a missing mark until none is missing, and then home.
std::vector<timed_edge> cycle_search::cycle_through(node_id start, std::set<mark> missing,
                                                    const arc_test& inside) {
  const auto helps = [&](std::size_t k) {
    if (missing.empty())
      return arcs_[k].second == start;
    return std::ranges::any_of(marks_of(k), [&](mark m) { return missing.contains(m); });
  };
  std::vector<timed_edge> cycle;
  node_id at = start;
  while (!missing.empty() || at != start) {
    limits_.check_time();
    for (const std::size_t k : shortest_path({at}, graph_.size(), arcs_, inside, helps)) {
      cycle.push_back(graph_.timing_of(at, labels_[k].ordinal));
      for (const mark m : marks_of(k))
        missing.erase(m);
      at = arcs_[k].second;
    }
  }
  return cycle;
}

std::optional<lasso> cycle_search::find_cycle() {
  constexpr std::uint64_t working_bytes_per_node = 64;
  limits_.check(working_bytes_per_node * graph_.size());
  const std::vector<std::uint32_t> component = strong_components(graph_.size(), arcs_);
  const auto inside = [&](std::size_t k) { return component[arcs_[k].first] == component[arcs_[k].second]; };
  std::unordered_map<std::uint32_t, std::set<mark>> marks_by_component;
  for (std::size_t k = 0; k < arcs_.size(); ++k)
    if (inside(k))
      marks_by_component[component[arcs_[k].first]].insert(marks_of(k).begin(), marks_of(k).end());
  std::erase_if(marks_by_component, [&](const auto& entry) { return entry.second.size() < marks_needed_; });
  if (marks_by_component.empty())
    return std::nullopt;

  node_id start = 0;
  while (!marks_by_component.contains(component[start]))
    ++start;
  lasso found;
  found.stem = stem_to(start);
  found.cycle = cycle_through(start, marks_by_component.at(component[start]), inside);
  return found;
}

} // namespace tdmacheck::explore
