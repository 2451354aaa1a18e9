#include "replay/regions.hpp"

#include "model/clocks.hpp"
#include "support/numbers.hpp"

namespace tdmacheck::replay {
namespace {

/// A region's name holds twice a constant, plus one.
constexpr std::int64_t largest_constant = INT64_MAX / 4;

} // namespace

regions::regions(const model::network& net, std::int64_t scale, const simulator::state& start,
                 std::span<const model::participant> moved, const model::formula& watched)
    : net_(net), scale_(scale), largest_(net.clocks() + 1, -1) {
  model::refuse_stopwatches(net, "a trace with a loop");
  model::value_analysis values(net);
  largest_reset_ = values.reset_values().high;
  note(watched, values);
  std::set<std::pair<model::process_id, std::int64_t>> visited;
  for (const model::participant& who : moved)
    visited.emplace(who.process, net.processes[who.process].edges[who.edge].target);
  for (model::process_id p = 0; p < net.processes.size(); ++p) {
    const model::process& automaton = net.processes[p];
    visited.emplace(p, start.memory[automaton.at]);
    for (model::location_id l = 0; l < automaton.locations.size(); ++l)
      if (visited.contains({p, l}))
        note(automaton.locations[l].invariant, values);
    // Edges that the loop does not take count too: priorities, broadcasts and fairness depend on them.
    for (const model::edge& e : automaton.edges)
      if (visited.contains({p, e.source})) {
        note(e.guard, values);
        note(automaton.locations[e.target].invariant, values);
      }
  }
  const model::clock_copies copies(net);
  for (const auto& [clocks, ends] : differences_)
    copies.refuse_difference(clocks.first, clocks.second);
  copies.raise_sources(largest_, largest_);
}

void regions::note(const model::formula& f, model::value_analysis& values) {
  f.for_each_leaf([&](const model::formula& leaf) {
    if (leaf.kind != model::formula::form::atom)
      return;
    const model::interval lefts = net_.code.range_of(leaf.atom.left);
    const model::interval rights = net_.code.range_of(leaf.atom.right);
    const model::interval limits = values.values_of(leaf.atom.limit).range;
    const wide reach = std::max<wide>(-wide{limits.low}, limits.high);
    for (auto x = static_cast<std::size_t>(lefts.low); std::cmp_less_equal(x, lefts.high); ++x)
      for (auto y = static_cast<std::size_t>(rights.low); std::cmp_less_equal(y, rights.high); ++y) {
        const bool diagonal = x != 0 && y != 0;
        wide needed = reach;
        if (diagonal) // Once one clock is reset, the difference compares the other with this much more.
          needed += largest_reset_;
        const auto most = static_cast<std::int64_t>(std::min<wide>(needed, largest_constant));
        largest_[x] = std::max(largest_[x], most);
        largest_[y] = std::max(largest_[y], most);
        if (diagonal) {
          model::interval& known = differences_[{x, y}];
          known = {std::min(known.low, -most), std::max(known.high, most)};
        }
      }
  });
}

std::vector<std::int64_t> regions::name_of(const simulator::state& s) const {
  // Even for a whole number, odd for the stretch between two, and the same for all that lie past an end.
  const auto place = [&](std::int64_t value, model::interval ends) {
    const wide doubled = floor_div(value, scale_) + ceil_div(value, scale_);
    return static_cast<std::int64_t>(
        std::clamp<wide>(doubled, 2 * wide{ends.low} - 1, 2 * wide{ends.high} + 1));
  };
  std::vector<std::int64_t> name = s.memory;
  std::map<std::int64_t, std::vector<std::int64_t>> by_fraction;
  for (std::size_t x = 1; x < s.clocks.size(); ++x) {
    name.push_back(place(s.clocks[x], {0, largest_[x]}));
    if (name.back() <= 2 * largest_[x])
      by_fraction[s.clocks[x] % scale_].push_back(static_cast<std::int64_t>(x));
  }
  for (const auto& group : by_fraction) {
    name.insert(name.end(), group.second.begin(), group.second.end());
    name.push_back(0);
  }
  for (const auto& [clocks, ends] : differences_)
    name.push_back(place(s.clocks[clocks.first] - s.clocks[clocks.second], ends));
  return name;
}

} // namespace tdmacheck::replay
