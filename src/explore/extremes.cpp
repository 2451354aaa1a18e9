#include "explore/extremes.hpp"

#include "explore/components.hpp"
#include "explore/search.hpp"
#include "explore/zone_graph.hpp"

namespace tdmacheck::explore {
namespace {

namespace syntax = language::syntax;
using form = extreme::form;

/// A clock grows without bound in `where` exactly if a cycle that takes time, and a path from it into
/// `where`, both leave the clock alone. A timer of its own marks the cycles that take time.
outcome find_growth(model::instance& system, const model::formula& where, zone::clock_id clock,
                    std::int64_t period, const search_options& options, const budget& limits) {
  const model::formula tick = system.add_timer(period);
  const model::network& net = system.net();
  const edge_index index(net);
  const abstraction abstract(net, std::array{where, tick}, precision::bisimulation);
  const model::persistence anything;
  return in_some_width(net, abstract, options, [&](const zone::space& zones, outcome& result) {
    stepper steps(index);
    zone_graph graph(index, abstract, anything, zones, limits, evaluate(tick.atom, steps.state()));
    steps.for_each_initial([&] { graph.add_roots(steps.state(), zone::dbm(zones)); });
    std::vector<arc> backwards;
    std::vector<arc> ticks;
    std::vector<node_id> leading;
    for (node_id node = 0; node < graph.size(); ++node) {
      if (stepper& there = graph.visit(node); meet(graph.current(), where, there))
        leading.push_back(node);
      graph.for_each_edge([&](const zone_graph::edge& e) {
        if (std::ranges::count(e.resets, clock, &model::clock_reset::clock) == 0)
          backwards.emplace_back(e.target, node);
        if (!e.is_transition)
          ticks.emplace_back(node, e.target);
      });
    }
    const std::vector<bool> leads = reachable_from(std::move(leading), graph.size(), backwards);
    const std::vector<std::uint32_t> component = strong_components(graph.size(), backwards);
    if (std::ranges::any_of(
            ticks, [&](arc a) { return leads[a.first] && component[a.first] == component[a.second]; }))
      result.kind = outcome::end::found;
    result.counts = {0, graph.size(), graph.size()};
  });
}

std::pair<extreme, outcome> of_integer(const model::network& net, const model::formula& where,
                                       model::term_id quantity, bool supremum, const search_options& options,
                                       const budget& limits) {
  extreme best;
  const auto inspect = [&](stepper& steps, const zone::dbm& z) {
    if (meet(z, where, steps))
      if (const std::int64_t value = steps.state().value(quantity);
          best.kind == form::no_state || (supremum ? value > best.value : value < best.value))
        best = {form::attained, value};
    return std::nullopt;
  };
  outcome done = search(net, {inspect, {where}}, options, limits);
  return {best, std::move(done)};
}

} // namespace

std::pair<extreme, outcome> extreme_of(model::instance& system, const syntax::expression& where,
                                       const syntax::expression& quantity, bool supremum,
                                       const search_options& options, const budget& limits) {
  const model::network& net = system.net();
  const model::formula condition = system.predicate(where);
  const auto compared = [&](syntax::op relation, std::int64_t limit) {
    return system.predicate(syntax::make(relation, quantity.where, {quantity, {.value = limit}}));
  };
  const model::formula probe = compared(syntax::op::less_equal, 0);
  if (probe.kind == model::formula::form::test)
    return of_integer(net, condition, system.integer(quantity), supremum, options, limits);
  if (probe.atom.right != model::program::zero || probe.atom.limit != model::program::zero ||
      !net.code.constant(probe.atom.left))
    quantity.where.refuse(
        "sup and inf take an integer or a single clock; other expressions over clocks are not supported");
  const auto clock = static_cast<zone::clock_id>(*net.code.constant(probe.atom.left));

  // Extrapolation keeps the clock exact up to a horizon, which grows until the answer lies within it.
  const std::int64_t first =
      abstraction(net, std::array{condition}, precision::simulation).largest_constant() + 1;
  for (std::int64_t horizon = first;; horizon *= 4) {
    std::optional<zone::bound> best;
    bool endless = false;
    const auto inspect = [&](stepper& steps, const zone::dbm& z) -> std::optional<conjunction> {
      for (const conjunction& piece : pieces_of(condition, steps, z))
        if (zone::dbm part = z; part.constrain(piece)) {
          const zone::bound b = supremum ? part.at(clock, 0) : part.at(0, clock);
          best = std::max(best.value_or(b), b);
          // Waiting can turn a state into a deadlock, and so end the piece.
          endless |= supremum && !condition.mentions_deadlock() && is_endless(piece, steps);
        }
      return endless ? std::optional(conjunction{}) : std::nullopt;
    };
    const model::formula kept =
        compared(supremum ? syntax::op::greater_equal : syntax::op::less_equal, horizon);
    outcome done = search(net, {inspect, {condition, kept}}, options, limits);
    const bool beyond =
        best && (supremum ? *best >= zone::bound::less(horizon) : *best <= zone::bound::at_most(-horizon));
    if (done.kind == outcome::end::exhausted && beyond && supremum && horizon == 4 * first)
      done = find_growth(system, condition, clock, first, options, limits);
    if (done.kind == outcome::end::found)
      return {{form::unbounded, first}, {.counts = done.counts}};
    if (done.kind != outcome::end::exhausted || !best)
      return {extreme{}, std::move(done)};
    if (!beyond)
      return {extreme{best->is_strict() ? form::approached : form::attained, std::abs(best->value())},
              std::move(done)};
  }
}

} // namespace tdmacheck::explore
