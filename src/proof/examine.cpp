#include "proof/examine.hpp"

#include "proof/concrete_proof.hpp"
#include "proof/transition.hpp"
#include "replay/simulator.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace tdmacheck::proof {
namespace {

using end = explore::outcome::end;
using state = replay::simulator::state;

constexpr std::uint64_t most_visited = 400'000;
/// Exact zones seldom cover each other, so that storing them takes quadratic time.
constexpr std::uint64_t most_visited_exactly = 20'000;

std::string fraction(std::int64_t value, std::int64_t scale) {
  assert(scale > 0);
  const std::int64_t common = std::gcd(value, scale);
  if (common == scale)
    return std::to_string(value / scale);
  return fmt::format("{}/{}", value / common, scale / common);
}

/// The values in `s` of the names that `like` has.
valuation named(const model::network& net, const state& s, std::int64_t scale, const valuation& like) {
  std::map<std::string, std::string> values;
  for (model::cell_id k = 0; k < s.memory.size(); ++k)
    if (net.code.cells[k].kind == model::cell::role::state)
      values[model::name_at(net.code.variables, k)] = std::to_string(s.memory[k]);
  for (const model::process& p : net.processes)
    values[p.name] = p.locations[static_cast<std::size_t>(s.memory[p.at])].name;
  for (std::size_t x = 1; x < s.clocks.size(); ++x)
    values[net.clock_names[x]] = fraction(s.clocks[x], scale);
  valuation result = like;
  for (auto& [name, value] : result)
    value = values.at(name);
  return result;
}

/// Takes the run's first step that breaks the claim, if all invariants hold before it and its action is the
/// same.
bool adopt(refutation& found, const concrete_proof& concrete, const fact& claim, const model::run& run) {
  const model::network& net = concrete.net();
  replay::simulator plain(net, run.scale);
  const auto breaks = [&](const state& s, const auto& is_wanted) {
    return std::ranges::any_of(concrete.breaches(), [&](const concrete_proof::breach& b) {
      return is_wanted(*b.claim) && plain.holds(s, b.where);
    });
  };
  state now = plain.start(run.initial).value();
  const auto is_claim = [&](const fact& f) { return &f == &claim; };
  const auto is_invariant = [](const fact& f) { return f.kind == role::invariant; };
  const auto adopt_or_pass = [&](const state& next, const std::string& step) {
    if (action_of(step) == action_of(found.step) && breaks(next, is_claim) && !breaks(now, is_invariant)) {
      found.step = step;
      found.after = named(net, next, run.scale, found.before);
      found.before = named(net, now, run.scale, found.before);
      found.reachable = true;
      return true;
    }
    now = next;
    return false;
  };
  for (const model::run::step& s : run.steps) {
    const std::string waiting = fmt::format("{} {}", delay_action, fraction(s.delay, run.scale));
    if (s.delay != 0 && adopt_or_pass(plain.after_delay(now, s.delay).value(), waiting))
      return true;
    if (s.edges.empty())
      continue;
    model::machine before(net.code, now.memory);
    if (adopt_or_pass(plain.after(now, s.edges).value(), concrete.step_name(s.edges[0], before)))
      return true;
  }
  return false;
}

/// Whether the search found what it looked for; unset if it was cut short.
std::optional<bool> answer_of(const explore::outcome& done) {
  if (done.kind != end::found && done.kind != end::exhausted)
    return std::nullopt;
  return done.kind == end::found;
}

/// Unset if a clock's value is not whole, a long array is not shown in full, or a limit is reached.
std::optional<bool> is_reachable(const valuation& wanted, const model::network& net, const budget& limits) {
  std::map<std::string, std::string> values(wanted.begin(), wanted.end());
  for (const model::process& p : net.processes)
    values[p.name] = std::to_string(std::ranges::find(p.locations, values[p.name], &model::location::name) -
                                    p.locations.begin());
  std::vector<std::pair<model::cell_id, std::int64_t>> integers;
  for (model::cell_id k = 0; k < net.code.cells.size(); ++k)
    if (net.code.cells[k].kind == model::cell::role::state) {
      const auto shown = values.find(model::name_at(net.code.variables, k));
      if (shown == values.end())
        return std::nullopt;
      const std::optional<std::int64_t> value = parse_integer(shown->second);
      if (!value || !net.code.cells[k].range.contains(*value))
        return false;
      integers.emplace_back(k, *value);
    }
  explore::conjunction clocks;
  for (zone::clock_id x = 1; x <= net.clocks(); ++x) {
    const std::optional<std::int64_t> value = parse_integer(values[net.clock_names[x]]);
    if (!value)
      return std::nullopt;
    clocks.push_back({x, 0, zone::bound::at_most(*value)});
    clocks.push_back({0, x, zone::bound::at_most(-*value)});
  }
  const auto inspect = [&](explore::stepper& steps,
                           const zone::dbm& z) -> std::optional<explore::conjunction> {
    for (const auto& [cell, value] : integers)
      if (steps.state().memory[cell] != value)
        return std::nullopt;
    if (!zone::dbm(z).constrain(clocks))
      return std::nullopt;
    return clocks;
  };
  return answer_of(explore::search(net, {.inspect = inspect, .needs = explore::precision::exact},
                                   {.want_run = false, .max_visited = most_visited_exactly}, limits));
}

explore::outcome search_for_breach(const concrete_proof& concrete, const fact& claim, const budget& limits) {
  explore::question asked{.inspect = [&](explore::stepper& steps, const zone::dbm& z) {
    for (const concrete_proof::breach& b : concrete.breaches())
      if (b.claim == &claim)
        if (std::optional<explore::conjunction> hit = concrete.find(b, steps, z))
          return hit;
    return std::optional<explore::conjunction>();
  }};
  concrete.observe(claim, asked);
  return explore::search(concrete.net(), asked,
                         {.want_run = claim.kind == role::invariant, .max_visited = most_visited}, limits);
}

} // namespace

void examine(refutation& found, const script& proof, const fact& claim, const budget& limits) try {
  if (found.before.empty() || found.step == initial_action) {
    found.claim_false = true;
    found.reachable = true;
    return;
  }
  concrete_proof concrete(proof, found.parameters, limits);
  for (const fact& f : proof.facts)
    if (f.kind == role::invariant || &f == &claim)
      concrete.watch(f);
  const explore::outcome breach = search_for_breach(concrete, claim, limits);
  found.claim_false = answer_of(breach);
  if (found.claim_false == false) { // The step from a reachable state would break the claim.
    found.reachable = false;
    return;
  }
  if (found.claim_false == true && claim.kind == role::invariant && adopt(found, concrete, claim, breach.run))
    return;
  found.reachable = is_reachable(found.before, concrete.net(), limits);
} catch (const input_error&) {
  // The solver's parameters make no model, as when a range is empty. Reachability stays unknown.
} catch (const zone::bound_overflow&) {
  // So it does if the solver's clock values are too large for a zone.
} catch (const model::fault&) {
  // And if another invariant cannot be evaluated along the run.
}

} // namespace tdmacheck::proof
