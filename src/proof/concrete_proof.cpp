#include "proof/concrete_proof.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

/// The channel that the edge sends on or, for an internal one, its process with square brackets.
std::string name_of_step(const model::network& net, const model::process& owner, const model::edge& e) {
  if (const auto channel = net.code.constant(e.channel); channel && e.kind == model::edge::action::send)
    return model::name_at(net.channel_names, static_cast<model::channel_id>(*channel));
  std::string name = owner.name;
  std::ranges::replace(name, '(', '[');
  std::ranges::replace(name, ')', ']');
  return name;
}

} // namespace

concrete_proof::concrete_proof(const script& proof, const model::constants& values, const budget& limits)
    : instance_(proof.model, values, limits), nodes_(node_count(values)) {
  for (const model::process& p : net().processes) {
    std::vector<std::string>& names = step_names_.emplace_back();
    for (const model::edge& e : p.edges)
      names.push_back(name_of_step(net(), p, e));
  }
}

void concrete_proof::watch(const fact& claim) {
  const typed::expression closed = claim.closed();
  if (!claim.on) {
    model::formula broken = instance_.predicate(closed, true);
    breaches_.push_back({.claim = &claim, .where = std::move(broken)});
    return;
  }
  std::vector<breach> added;
  for (std::int64_t actor = 0; actor < nodes_; ++actor) {
    model::step_predicate on_step = instance_.predicate_on_step(closed, *claim.on->actor, actor);
    breach each{.claim = &claim, .later = std::move(on_step.later)};
    each.where = instance_.negation(std::move(on_step.holds));
    each.step = fmt::format("{}[{}]", claim.on->action.name, actor);
    added.push_back(std::move(each));
  }
  std::ranges::move(added, std::back_inserter(breaches_));
}

bool concrete_proof::meets(const fact& assumption) try {
  assert(assumption.kind == role::assumption);
  const model::formula holds = instance_.predicate(assumption.closed());
  return model::machine(net().code, net().initial_memory).value(holds.test) != 0;
} catch (const model::fault& failure) {
  throw input_error("{}", failure.what());
}

std::string concrete_proof::step_name(model::participant starter) const {
  return step_names_[starter.process][starter.edge];
}

bool concrete_proof::needs_exact_zones(const fact& claim) const {
  bool varies = false;
  for (const breach& b : breaches_)
    if (b.claim == &claim)
      b.where.for_each_leaf(
          [&](const model::formula& leaf) { varies |= !net().code.constant(leaf.atom.limit); });
  return varies;
}

void concrete_proof::observe(const fact& claim, explore::question& asked) const {
  if (needs_exact_zones(claim)) {
    asked.needs = explore::precision::exact;
    return;
  }
  for (const breach& b : breaches_)
    if (b.claim == &claim)
      asked.observed.push_back(b.where);
}

std::optional<explore::conjunction> concrete_proof::find(const breach& b, explore::stepper& steps,
                                                         const zone::dbm& z) const {
  if (b.step.empty())
    return explore::meet(z, b.where, steps);
  for (const explore::stepper::move& m : steps.moves()) {
    const model::participant starter = steps.participants(m)[0];
    if (step_names_[starter.process][starter.edge] != b.step)
      continue;
    const std::optional<explore::conjunction> enabling = steps.enabling(m);
    zone::dbm from = z;
    if (!enabling || !from.constrain(*enabling))
      continue;
    // The claim is judged in the state before the step, with what `after` reads put into cells of its own.
    model::machine& state = steps.state();
    steps.fire(m);
    std::vector<std::int64_t> values;
    values.reserve(b.later.size());
    for (const model::step_predicate::later_value& each : b.later)
      values.push_back(state.value(each.value));
    state.undo();
    for (std::size_t k = 0; k < values.size(); ++k)
      state.set(b.later[k].cell, values[k]);
    std::optional<explore::conjunction> hit = explore::meet(from, b.where, steps);
    state.undo();
    if (hit)
      return hit;
  }
  return std::nullopt;
}

} // namespace tdmacheck::proof
