#include "explore/reach/extremes.hpp"

#include "explore/digraph.hpp"
#include "explore/liveness/zone_graph.hpp"
#include "explore/reach/search.hpp"
#include "model/clocks.hpp"

#include <cassert>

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
      stepper& there = graph.visit(node);
      if (meet(graph.current(), where, there))
        leading.push_back(node);
      graph.for_each_edge([&](const zone_graph::edge& e) {
        if (std::ranges::count(e.resets, clock, &model::clock_reset::clock) == 0)
          backwards.emplace_back(e.target, node);
        if (!e.is_transition)
          ticks.emplace_back(node, e.target);
      });
    }
    const std::vector<bool> leads = reachable_from(leading, graph.size(), backwards);
    const std::vector<std::uint32_t> component = strong_components(graph.size(), backwards);
    if (std::ranges::any_of(
            ticks, [&](arc a) { return leads[a.first] && component[a.first] == component[a.second]; }))
      result.kind = outcome::end::found;
    result.counts = {.zones_stored = graph.size(), .zones_visited = graph.size()};
  });
}

std::pair<extreme, outcome> of_integer(const model::network& net, const model::formula& where,
                                       model::term_id quantity, bool supremum, const search_options& options,
                                       const budget& limits) {
  extreme best;
  const auto inspect = [&](stepper& steps, const zone::dbm& z) {
    if (!meet(z, where, steps))
      return std::nullopt;
    const std::int64_t value = steps.state().value(quantity);
    const bool is_better = (supremum && value > best.value) || (!supremum && value < best.value);
    if (best.kind == form::no_state || is_better)
      best = {.kind = form::attained, .value = value};
    return std::nullopt;
  };
  outcome done = search(net, {.inspect = inspect, .observed = {where}}, options, limits);
  return {best, std::move(done)};
}

model::formula compared(model::instance& system, const syntax::expression& quantity, syntax::op relation,
                        std::int64_t limit) {
  return system.predicate(syntax::make(relation, quantity.where, {quantity, {.value = limit}}));
}

/// Extrapolation keeps a clock exact only up to a horizon, so the search is repeated with a growing horizon
/// until the answer lies within it. A supremum is the loosest bound on x - 0, and an infimum that on 0 - x.
class clock_extreme {
public:
  clock_extreme(model::instance& system, const model::formula& where, const syntax::expression& quantity,
                zone::clock_id clock, bool supremum, const search_options& options, const budget& limits)
      : system_(system), where_(where), quantity_(quantity), clock_(clock), supremum_(supremum),
        options_(options), limits_(limits) {}

  std::pair<extreme, outcome> find() {
    constexpr std::int64_t growth = 4;
    const std::int64_t first =
        abstraction(system_.net(), std::array{where_}, precision::simulation).largest_constant() + 1;
    for (std::int64_t horizon = first;; horizon *= growth) {
      outcome done = search_up_to(horizon);
      // A supremum that has passed two horizons may pass them all.
      if (done.kind == outcome::end::exhausted && supremum_ && passes(horizon) && horizon == growth * first &&
          !has_stopwatches_)
        done = find_growth(system_, where_, clock_, first, options_, limits_);
      if (done.kind == outcome::end::found)
        return {extreme{.kind = form::unbounded, .value = first}, outcome{.counts = done.counts}};
      if (done.kind != outcome::end::exhausted || !loosest_)
        return {extreme{}, std::move(done)};
      if (!passes(horizon))
        return {extreme_at(*loosest_), std::move(done)};
      if (horizon == growth * growth * first)
        give_up_unless_plain(horizon);
    }
  }

private:
  /// Only for an ordinary clock is it known that some horizon ends the search.
  void give_up_unless_plain(std::int64_t horizon) const {
    if (has_stopwatches_)
      throw limit_reached(fmt::format("with stopwatches, no bound was found below {}", horizon));
    if (supremum_ && model::clock_copies(system_.net()).is_target(clock_))
      throw limit_reached(
          fmt::format("the clock is assigned a clock's value, and has no bound below {}", horizon));
  }

  static extreme extreme_at(zone::bound limit) {
    assert(limit.is_finite());
    if (limit.is_strict())
      return {.kind = form::approached, .value = std::abs(limit.value())};
    return {.kind = form::attained, .value = std::abs(limit.value())};
  }

  [[nodiscard]] zone::bound bound_in(const zone::dbm& z) const {
    if (supremum_)
      return z.at(clock_, 0);
    return z.at(0, clock_);
  }

  [[nodiscard]] bool passes(std::int64_t horizon) const {
    if (!loosest_)
      return false;
    if (supremum_)
      return *loosest_ >= zone::bound::less(horizon);
    return *loosest_ <= zone::bound::at_most(-horizon);
  }

  /// Ends in `found` if the clock can grow for ever by waiting alone.
  outcome search_up_to(std::int64_t horizon) {
    loosest_.reset();
    syntax::op relation = syntax::op::less_equal;
    if (supremum_)
      relation = syntax::op::greater_equal;
    const model::formula kept_exact = compared(system_, quantity_, relation, horizon);
    const auto inspect = [&](stepper& steps, const zone::dbm& z) { return note_bounds(steps, z); };
    return search(system_.net(), {.inspect = inspect, .observed = {where_, kept_exact}}, options_, limits_);
  }

  std::optional<conjunction> note_bounds(stepper& steps, const zone::dbm& z) {
    for (const conjunction& piece : pieces_of(where_, steps, z)) {
      zone::dbm part = z;
      if (!part.constrain(piece))
        continue;
      const zone::bound here = bound_in(part);
      loosest_ = std::max(loosest_.value_or(here), here);
      // Waiting can turn a state into a deadlock, and so end the piece.
      if (supremum_ && !has_stopwatches_ && !where_.mentions_deadlock() && is_endless(piece, steps))
        return conjunction{};
    }
    return std::nullopt;
  }

  model::instance& system_;
  const model::formula& where_;
  const syntax::expression& quantity_;
  zone::clock_id clock_;
  bool supremum_;
  const search_options& options_;
  const budget& limits_;
  bool has_stopwatches_ = model::has_stopwatches(system_.net());
  std::optional<zone::bound> loosest_;
};

} // namespace

std::pair<extreme, outcome> extreme_of(model::instance& system, const syntax::expression& where,
                                       const syntax::expression& quantity, bool supremum,
                                       const search_options& options, const budget& limits) {
  const model::network& net = system.net();
  const model::formula condition = system.predicate(where);
  // What a comparison with the quantity compiles to tells whether that is an integer or a clock.
  const model::formula probe = compared(system, quantity, syntax::op::less_equal, 0);
  if (probe.kind == model::formula::form::test)
    return of_integer(net, condition, system.integer(quantity), supremum, options, limits);
  const std::optional<std::int64_t> clock = net.code.constant(probe.atom.left);
  if (probe.atom.right != model::program::zero || probe.atom.limit != model::program::zero || !clock)
    quantity.where.refuse(
        "sup and inf take an integer or a single clock; other expressions over clocks are not supported");
  return clock_extreme(system, condition, quantity, static_cast<zone::clock_id>(*clock), supremum, options,
                       limits)
      .find();
}

} // namespace tdmacheck::explore
