#include "proof/concrete_proof.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

/// "[2]" for the process "P(2)", and nothing for a single one.
std::string bracketed_id(const model::process& owner) {
  const std::size_t opening = owner.name.find('(');
  if (opening == std::string::npos)
    return "";
  return "[" + owner.name.substr(opening + 1, owner.name.size() - opening - 2) + "]";
}

/// The action, and in square brackets the index of the channel or else the id of the process.
std::string name_of_step(const model::network& net, const model::process& owner, const model::edge& e) {
  if (e.kind != model::edge::action::send)
    return owner.name.substr(0, owner.name.find('(')) + bracketed_id(owner);
  const auto channel = net.code.constant(e.channel);
  if (!channel)
    return "";
  std::string name = model::name_at(net.channel_names, static_cast<model::channel_id>(*channel));
  if (!name.ends_with(']'))
    name += bracketed_id(owner);
  return name;
}

/// 2 for "tick[2]".
std::optional<std::int64_t> actor_of(const std::string& step) {
  const std::size_t opening = step.find('[');
  if (opening == std::string::npos)
    return std::nullopt;
  return parse_integer(step.substr(opening + 1, step.size() - opening - 2));
}

} // namespace

std::string action_of(const std::string& step) { return step.substr(0, step.find_first_of("[ ")); }

concrete_proof::concrete_proof(const script& proof, const model::constants& values, const budget& limits)
    : instance_(proof.model, values, limits) {
  for (const model::process& p : net().processes) {
    std::vector<std::string>& names = step_names_.emplace_back();
    for (const model::edge& e : p.edges)
      names.push_back(name_of_step(net(), p, e));
  }
}

std::set<std::string> concrete_proof::steps_of(const std::string& action) const {
  std::set<std::string> steps;
  for (const std::vector<std::string>& names : step_names_)
    steps.insert(names.begin(), names.end());
  for (model::channel_id channel = 0; channel < net().channels.size(); ++channel)
    if (const std::string name = model::name_at(net().channel_names, channel); name.ends_with(']'))
      steps.insert(name);
  std::erase_if(steps, [&](const std::string& step) { return action_of(step) != action; });
  return steps;
}

void concrete_proof::watch(const fact& claim) {
  const typed::expression closed = claim.closed();
  if (!claim.on) {
    model::formula broken = instance_.predicate(closed, true);
    breaches_.push_back({.claim = &claim, .where = std::move(broken)});
    return;
  }
  std::vector<breach> added;
  for (const std::string& step : steps_of(claim.on->action.name)) {
    const std::optional<std::int64_t> actor = actor_of(step);
    if (!actor && !claim.on->actor->name.empty())
      claim.on->action.where.refuse("the step {} has no one id or index to name", step);
    model::step_predicate on_step = instance_.predicate_on_step(closed, *claim.on->actor, actor.value_or(0));
    breach each{.claim = &claim, .later = std::move(on_step.later)};
    each.where = instance_.negation(std::move(on_step.holds));
    each.step = step;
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

std::string concrete_proof::step_name(model::participant starter, model::machine& before) const {
  if (const std::string& known = step_names_[starter.process][starter.edge]; !known.empty())
    return known;
  const model::term_id channel = net().processes[starter.process].edges[starter.edge].channel;
  return model::name_at(net().channel_names, static_cast<model::channel_id>(before.value(channel)));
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
    if (step_name(starter, steps.state()) != b.step)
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
