#include "explore/liveness/cycles.hpp"

#include "support/text.hpp"

#include <cassert>
#include <ranges>

namespace tdmacheck::explore {
namespace {

/// So many nodes are expanded before the first look for a cycle.
constexpr std::uint64_t first_look = 16;

std::size_t processes_to_serve(const cycle_question& asked) {
  if (asked.rules.fair)
    return asked.index.net.actors();
  return 0;
}

void count_visit(cycle_question& asked) {
  constexpr std::uint64_t nodes_per_report = 1024;
  if (++asked.visited > asked.most_visited)
    throw limit_reached("the search grew too large");
  if (asked.visited % nodes_per_report == 0 && asked.limits.progress)
    asked.limits.progress(counted(static_cast<std::int64_t>(asked.visited), "zone") + " searched for cycles");
}

/// `rest` begins in the stay in which `first` ends.
lasso joined(lasso first, lasso rest) {
  rest.stem.front().invariant = first.stem.back().invariant;
  rest.stem.front().may_delay = first.stem.back().may_delay;
  first.stem.pop_back();
  first.stem.insert(first.stem.end(), rest.stem.begin(), rest.stem.end());
  first.cycle = std::move(rest.cycle);
  return first;
}

} // namespace

cycle_search::cycle_search(cycle_question& asked, order by, bool covers)
    : asked_(asked), order_(by), covers_(covers),
      graph_(asked.index, asked.abstract, asked.rules, asked.zones, asked.limits),
      marks_(processes_to_serve(asked), asked.limits), next_look_(first_look) {
  if (covers)
    graph_.cover(asked.options.alu && asked.abstract.allows_simulation());
}

void cycle_search::add_roots(const model::machine& state, const zone::dbm& z) {
  for (auto& [node, stay] : graph_.add_roots(state, z)) {
    roots_.push_back(node);
    first_stays_.push_back(std::move(stay));
    waiting_.push_back(node);
  }
  is_expanded_.resize(graph_.size());
}

void cycle_search::restart_from(const zone_graph& other) {
  assert(is_idle() && !covers_);
  for (node_id node = 0; node < graph_.size(); ++node)
    graph_.nodes().abandon(node);
  graph_.nodes().clear();
  path_.clear();
  marks_.clear();
  expanded_ = 0;
  next_look_ = first_look;
  graph_.add_visited(other);
  is_expanded_.assign(graph_.size(), false);
  roots_.assign(graph_.size(), 0);
  first_stays_.assign(graph_.size(), leg{});
  waiting_.assign(roots_.begin(), roots_.end());
}

void cycle_search::expand(node_id node) {
  count_visit(asked_);
  ++expanded_;
  is_expanded_[node] = true;
  const bool is_accepting = graph_.visit(node).state().value(asked_.rules.accept) != 0;
  const auto waited = std::ssize(waiting_);
  const std::size_t first_arc = marks_.arcs().size();
  graph_.for_each_edge([&](const zone_graph::edge& e) {
    marks_.add(node, is_accepting, e);
    queue_target_of(e);
  });
  if (order_ == order::first_edge)
    std::reverse(waiting_.begin(), waiting_.end() - waited);
  if (abandons_)
    path_.push_back({.node = node,
                     .waiting = static_cast<std::size_t>(waited),
                     .first_arc = first_arc,
                     .end_arc = marks_.arcs().size()});
}

// A run with infinitely many transitions leaves a node by some edge other than a silent one to itself.
void cycle_search::backtrack() {
  for (; !path_.empty() && path_.back().waiting >= waiting_.size(); path_.pop_back()) {
    const step& last = path_.back();
    const auto leads_nowhere = [&](std::size_t k) {
      const node_id target = marks_.arcs()[k].second;
      if (target == last.node)
        return !marks_.is_transition(k);
      return graph_.nodes().is_abandoned(target);
    };
    if (std::ranges::all_of(std::views::iota(last.first_arc, last.end_arc), leads_nowhere))
      graph_.nodes().abandon(last.node);
  }
}

void cycle_search::queue_target_of(const zone_graph::edge& e) {
  const bool is_new = e.target == is_expanded_.size();
  if (is_new)
    is_expanded_.push_back(false);
  if (order_ != order::breadth) {
    // Also a node that waits already, since it may lead back to the path.
    if (!is_expanded_[e.target])
      waiting_.push_front(e.target);
  } else if (e.replaced != node_table::none && is_expanded_[e.replaced]) {
    // The sooner its successors replace those of the smaller node, the fewer of them are expanded in vain.
    waiting_.push_front(e.target);
  } else if (is_new) {
    waiting_.push_back(e.target);
  }
}

node_id cycle_search::stand_in_for(node_id node) {
  while (!is_expanded_[node] && graph_.nodes().replacement_of(node) != node_table::none)
    node = graph_.nodes().replacement_of(node);
  return node;
}

std::optional<lasso> cycle_search::advance() {
  assert(!is_idle());
  backtrack();
  const node_id node = waiting_.front();
  waiting_.pop_front();
  if (is_expanded_[node] || stand_in_for(node) != node || (abandons_ && graph_.nodes().is_abandoned(node)))
    return std::nullopt;
  expand(node);
  if (const std::optional<conjunction> end = graph_.ending()) {
    lasso found = path_to(node);
    found.stem.back().guard = *end;
    return found;
  }
  // Looking each time the graph has doubled finds cycles early, at a constant factor.
  if (expanded_ < next_look_)
    return std::nullopt;
  next_look_ = 2 * expanded_;
  constexpr std::uint64_t nodes_per_effort = 8;
  return find_cycle(expanded_ / nodes_per_effort);
}

std::optional<lasso> cycle_search::conclude() {
  assert(is_idle());
  if (marks_.arcs().empty())
    return std::nullopt;
  return find_cycle(UINT64_MAX);
}

std::vector<timed_edge> cycle_search::timing_of(const std::vector<std::size_t>& arcs) {
  std::vector<timed_edge> edges;
  edges.reserve(arcs.size());
  for (const std::size_t k : arcs)
    edges.push_back(graph_.timing_of(marks_.arcs()[k].first, marks_.ordinal_of(k)));
  return edges;
}

lasso cycle_search::path_to(node_id node) {
  std::vector<std::size_t> arcs;
  node_id first = node;
  if (!std::ranges::binary_search(roots_, node)) {
    const auto is_exact = [&](std::size_t k) { return marks_.is_exact(k); };
    const auto arrives = [&](std::size_t k) { return marks_.arcs()[k].second == node; };
    arcs = shortest_path(roots_, graph_.size(), marks_.arcs(), is_exact, arrives);
    first = marks_.arcs()[arcs.front()].first;
  }
  const auto root = static_cast<std::size_t>(std::ranges::lower_bound(roots_, first) - roots_.begin());
  lasso found{.memory = graph_.visit(first).state().memory};
  found.stem.push_back(first_stays_.at(root));
  for (const timed_edge& next : timing_of(arcs))
    next.append_to(found.stem);
  return found;
}

std::optional<lasso> cycle_search::find_cycle(std::uint64_t effort) {
  const marked_graph::components parts =
      marks_.split(graph_.size(), [&](node_id node) { return stand_in_for(node); });
  if (parts.accepted.empty())
    return std::nullopt;
  const node_id start = parts.accepted.front();
  std::vector<timed_edge> cycle = timing_of(marks_.cycle_through(start, parts));
  graph_.visit(start);
  if (covers_ && !surely_repeats(cycle, graph_.current(), asked_.limits))
    return search_suspects(parts.accepted, effort);
  lasso found = path_to(start);
  found.cycle = std::move(cycle);
  return found;
}

// From some moment on, a run with infinitely many transitions passes through suspects only.
std::optional<lasso> cycle_search::search_suspects(const std::vector<node_id>& suspects,
                                                   std::uint64_t effort) {
  const std::uint64_t before = asked_.visited;
  cycle_search exact(asked_, order::last_edge, false);
  exact.abandons_ = true;
  exact.graph_.nodes().confine_to(graph_.nodes(), suspects);
  for (const node_id suspect : suspects) {
    graph_.visit(suspect);
    exact.restart_from(graph_);
    std::optional<lasso> found;
    while (!found && !exact.is_idle()) {
      if (asked_.visited - before > effort)
        return std::nullopt;
      found = exact.advance();
    }
    if (!found)
      found = exact.conclude();
    if (found)
      return joined(path_to(suspect), std::move(*found));
  }
  return std::nullopt;
}

} // namespace tdmacheck::explore
