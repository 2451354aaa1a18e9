#include "explore/cycles.hpp"

#include "support/text.hpp"

#include <deque>
#include <numeric>
#include <set>

namespace tdmacheck::explore {
namespace {

constexpr std::uint32_t transition_mark = 0;
constexpr std::uint32_t accept_mark = 1;
constexpr std::uint32_t first_process_mark = 2;

} // namespace

cycle_search::cycle_search(const edge_index& index, const abstraction& abstract,
                           const model::persistence& rules, const zone::space& zones, const budget& limits)
    : rules_(rules), limits_(limits), graph_(index, abstract, rules, zones, limits),
      marks_needed_(first_process_mark + static_cast<mark>(rules.fair ? index.net.actors() : 0)) {}

void cycle_search::expand(node_id node) {
  const std::size_t first = arcs_.size();
  const bool accepting = graph_.visit(node).state().value(rules_.accept) != 0;
  std::vector<mark> marks;
  graph_.for_each_edge([&](const zone_graph::edge& e) {
    marks.assign(e.is_transition ? 1 : 0, transition_mark);
    if (accepting)
      marks.push_back(accept_mark);
    for (const model::participant& who : e.served)
      if (first_process_mark + who.process < marks_needed_)
        marks.push_back(first_process_mark + who.process);
    const auto [entry, is_new] = mark_ids_.try_emplace(marks, mark_sets_.size());
    if (is_new)
      mark_sets_.push_back(&entry->first);
    arcs_.emplace_back(node, e.target);
    labels_.push_back({e.ordinal, entry->second});
  });
  outgoing_.resize(graph_.size());
  outgoing_[node] = {first, arcs_.size()};
}

std::optional<lasso> cycle_search::from(const model::machine& state, const zone::dbm& z) {
  roots_ = graph_.add_roots(state, z);
  std::deque<node_id> waiting;
  for (node_id known = 0, expanded = 0;;) {
    for (; known < graph_.size(); ++known)
      waiting.push_back(known);
    if (known == 0)
      return std::nullopt;
    // Looking for cycles each time the graph doubles finds them early, at a constant factor.
    if (waiting.empty() || (expanded >= 256 && std::has_single_bit(expanded)))
      if (std::optional<lasso> found = find_cycle())
        return found;
    if (waiting.empty())
      break;
    // Breadth first gives small models short lassos; depth first closes cycles in large ones.
    const bool deep = ++expanded > 4096;
    const node_id node = deep ? waiting.back() : waiting.front();
    deep ? waiting.pop_back() : waiting.pop_front();
    if (++visited_ % 1024 == 0 && limits_.progress)
      limits_.progress(counted(static_cast<std::int64_t>(visited_), "zone") + " searched for cycles");
    expand(node);
    if (const std::optional<conjunction> end = graph_.ending()) {
      lasso found{stem_to(node), {}};
      found.stem.back().guard = *end;
      return found;
    }
  }
  graph_.abandon();
  arcs_.clear();
  labels_.clear();
  outgoing_.clear();
  return std::nullopt;
}

std::vector<std::size_t> cycle_search::shortest(const std::vector<node_id>& sources, const arc_test& allowed,
                                                const arc_test& wanted) {
  std::unordered_map<node_id, std::size_t> reached_by;
  std::deque<node_id> waiting(sources.begin(), sources.end());
  for (const node_id source : sources)
    reached_by[source] = SIZE_MAX;
  for (; !waiting.empty(); waiting.pop_front())
    for (std::size_t k = outgoing_[waiting.front()].first; k < outgoing_[waiting.front()].second; ++k) {
      if (!allowed(k))
        continue;
      if (wanted(k)) {
        std::vector<std::size_t> path;
        for (std::size_t back = k; back != SIZE_MAX; back = reached_by[arcs_[back].first])
          path.push_back(back);
        return {path.rbegin(), path.rend()};
      }
      if (reached_by.emplace(arcs_[k].second, k).second)
        waiting.push_back(arcs_[k].second);
    }
  throw std::logic_error("a node of the zone graph has no path to it");
}

std::vector<leg> cycle_search::stem_to(node_id node) {
  std::vector<node_id> sources;
  for (const auto& root : roots_)
    sources.push_back(root.first);
  std::vector<std::size_t> arcs;
  if (std::ranges::count(sources, node) == 0)
    arcs = shortest(
        sources, [](std::size_t) { return true; }, [&](std::size_t k) { return arcs_[k].second == node; });
  const auto root = std::ranges::find(sources, arcs.empty() ? node : arcs_[arcs[0]].first) - sources.begin();
  std::vector<leg> path{roots_[static_cast<std::size_t>(root)].second};
  for (const std::size_t k : arcs)
    graph_.link_of(arcs_[k].first, labels_[k].ordinal).append_to(path);
  return path;
}

std::optional<lasso> cycle_search::find_cycle() {
  limits_.check(64 * std::uint64_t{graph_.size()});
  const std::vector<std::uint32_t> component = strong_components(graph_.size(), arcs_);
  const auto inside = [&](std::size_t k) { return component[arcs_[k].first] == component[arcs_[k].second]; };
  std::unordered_map<std::uint32_t, std::set<mark>> seen;
  for (std::size_t k = 0; k < arcs_.size(); ++k)
    if (inside(k))
      seen[component[arcs_[k].first]].insert(mark_sets_[labels_[k].marks]->begin(),
                                             mark_sets_[labels_[k].marks]->end());
  std::erase_if(seen, [&](const auto& entry) { return entry.second.size() < marks_needed_; });
  if (seen.empty())
    return std::nullopt;

  node_id start = 0;
  while (!seen.contains(component[start]))
    ++start;
  lasso found{stem_to(start), {}};
  std::set<mark> missing = seen[component[start]];
  for (node_id at = start; !missing.empty() || at != start;) {
    const auto helps = [&](std::size_t k) {
      return missing.empty() ? arcs_[k].second == start
                             : std::ranges::any_of(*mark_sets_[labels_[k].marks],
                                                   [&](mark m) { return missing.contains(m); });
    };
    for (const std::size_t k : shortest({at}, inside, helps)) {
      found.cycle.push_back(graph_.link_of(at, labels_[k].ordinal));
      for (const mark m : *mark_sets_[labels_[k].marks])
        missing.erase(m);
      at = arcs_[k].second;
    }
  }
  return found;
}

} // namespace tdmacheck::explore
