#include "plain_explorer.hpp"

#include "explore/components.hpp"

namespace tdmacheck::test {

using model::formula;

plain_explorer::plain_explorer(const model::network& net, const formula& watched, bool whole_units)
    : net_(net), scale_(whole_units ? 1 : 2 * static_cast<std::int64_t>(net.clocks() + 1)),
      simulator_(net, scale_) {
  std::vector<model::participant> edges;
  std::vector<model::location_id> initial;
  for (model::process_id p = 0; p < net.processes.size(); ++p) {
    initial.push_back(net.processes[p].initial[0]);
    for (model::edge_id e = 0; e < net.processes[p].edges.size(); ++e)
      edges.push_back({p, e});
  }
  const state start = simulator_.start(initial).value();
  regions_.emplace(net, scale_, start, edges, watched);
  for (std::uint32_t k = add(start); k < nodes_.size(); ++k) {
    node expanded{nodes_[k].at};
    for (const model::simulator::transition& t : simulator_.offered(expanded.at))
      if (const std::optional<state> next = simulator_.after(expanded.at, t))
        expanded.moves.emplace_back(add(*next), t);
    // A clock past every constant changes its fraction without changing the region.
    std::optional<state> later = next_moment(expanded.at);
    for (std::int64_t tries = 0; later && tries < 2 * scale_ && add(*later) == k; ++tries)
      later = next_moment(*later);
    if (later)
      expanded.later = add(*later);
    nodes_[k] = std::move(expanded);
  }
}

std::uint32_t plain_explorer::add(state s) {
  const auto [entry, is_new] = ids_.emplace(regions_->name_of(s), nodes_.size());
  if (is_new)
    nodes_.push_back({std::move(s)});
  return entry->second;
}

std::optional<plain_explorer::state> plain_explorer::next_moment(const state& s) {
  // With the fractions two apart and the last one at the top, one unit leads to the very next region.
  std::set<std::int64_t, std::greater<>> fractions;
  for (const std::int64_t clock : s.clocks)
    fractions.insert(clock % scale_);
  const bool on_integer =
      std::any_of(s.clocks.begin() + 1, s.clocks.end(), [&](auto clock) { return clock % scale_ == 0; });
  state spaced = s;
  for (std::int64_t& clock : spaced.clocks)
    if (const std::int64_t fraction = clock % scale_; fraction != 0)
      clock += scale_ - fraction - 2 * std::distance(fractions.begin(), fractions.find(fraction)) -
               (on_integer ? 2 : 1);
  return simulator_.after_delay(spaced, 1);
}

bool plain_explorer::is_deadlocked(std::uint32_t k) const {
  while (nodes_[k].moves.empty() && nodes_[k].later.value_or(k) != k)
    k = *nodes_[k].later;
  return nodes_[k].moves.empty();
}

bool plain_explorer::holds(std::uint32_t k, const formula& f) {
  const auto part_holds = [&](const formula& part) { return holds(k, part); };
  if (!f.mentions_deadlock())
    return simulator_.holds(nodes_[k].at, f);
  if (f.parts.empty())
    return is_deadlocked(k) == (f.kind == formula::form::deadlock);
  return f.kind == formula::form::all ? std::ranges::all_of(f.parts, part_holds)
                                      : std::ranges::any_of(f.parts, part_holds);
}

bool plain_explorer::reaches(const formula& f) { return doubled_extreme(f, 0, true).has_value(); }

std::optional<std::int64_t> plain_explorer::doubled_extreme(const formula& where, std::size_t clock,
                                                            bool supremum) {
  std::set<std::int64_t> values;
  for (std::uint32_t k = 0; k < nodes_.size(); ++k)
    if (const std::int64_t value = nodes_[k].at.clocks[clock]; holds(k, where))
      values.insert(2 * (value / scale_) + (value % scale_ != 0 ? 1 : 0));
  return values.empty() ? std::nullopt : std::optional(supremum ? *values.rbegin() : *values.begin());
}

bool plain_explorer::persists(const model::persistence& rules) {
  using ending = model::persistence::ending;
  std::vector<bool> inside(nodes_.size());
  std::vector<std::uint32_t> waiting;
  for (std::uint32_t k = 0; k < nodes_.size(); ++k)
    if (rules.start ? holds(k, *rules.start) : k == 0)
      waiting.push_back(k);
  while (!waiting.empty()) {
    const std::uint32_t k = waiting.back();
    waiting.pop_back();
    if (inside[k] || !holds(k, rules.stay))
      continue;
    inside[k] = true;
    const node& n = nodes_[k];
    const bool stuck = n.moves.empty() && n.later.value_or(k) == k;
    const bool idles = n.later == k && rules.may_end == ending::idling && !rules.fair;
    if (rules.may_end != ending::none && (stuck || idles) && holds(k, {.test = rules.accept}))
      return true;
    waiting.push_back(n.later.value_or(k));
    for (const auto& move : n.moves)
      waiting.push_back(move.first);
  }
  return has_cycle(inside, rules);
}

bool plain_explorer::has_cycle(const std::vector<bool>& inside, const model::persistence& rules) {
  std::vector<explore::arc> arcs;
  for (std::uint32_t k = 0; k < nodes_.size(); ++k)
    if (inside[k]) {
      arcs.emplace_back(k, nodes_[k].later.value_or(k));
      for (const auto& move : nodes_[k].moves)
        arcs.emplace_back(k, move.first);
    }
  const std::vector<std::uint32_t> component =
      explore::strong_components(static_cast<std::uint32_t>(nodes_.size()), arcs);
  struct seen {
    bool transition = false;
    bool accepting = false;
    std::set<model::process_id> served;
  };
  std::map<std::uint32_t, seen> components;
  for (std::uint32_t k = 0; k < nodes_.size(); ++k) {
    seen& here = components[component[k]];
    here.accepting |= inside[k] && holds(k, {.test = rules.accept});
    std::set<model::process_id> able;
    for (const auto& [target, taken] : nodes_[k].moves)
      for (const model::participant& who : taken) {
        able.insert(who.process);
        here.transition |= component[target] == component[k];
        if (component[target] == component[k])
          here.served.insert(who.process);
      }
    for (model::process_id p = 0; p < net_.processes.size(); ++p)
      if (!able.contains(p) || !rules.fair || p == net_.actors())
        here.served.insert(p);
  }
  return std::ranges::any_of(components, [&](const auto& entry) {
    return entry.second.transition && entry.second.accepting &&
           entry.second.served.size() == net_.processes.size();
  });
}

} // namespace tdmacheck::test
