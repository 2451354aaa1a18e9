#include "proof/query.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

/// Whether the goal speaks of constants alone.
bool is_timeless(const goal& wanted) {
  return wanted.action.empty() && (wanted.claim == nullptr || !wanted.claim->body.reads_state);
}

term_factory factory_for(const family& model, const goal& wanted, const model::constants& values,
                         encoding how) {
  if (how == encoding::exact)
    return terms_for(model, static_cast<int>(model.ids.count(values)), products::native);
  // A goal without a state is small enough for Z3's non-linear arithmetic.
  if (is_timeless(wanted))
    return terms_for(model, std::nullopt, products::native);
  return terms_for(model, std::nullopt, products::uninterpreted);
}

/// The constants that are written as numerals.
model::constants numerals_for(const model::constants& values, encoding how) {
  if (how == encoding::exact)
    return values;
  return {};
}

smt::settings settings_for(const goal& wanted, const model::constants& values) {
  const bool fixes_at_most_the_node_count = values.size() <= 1;
  return {.effort = solver_effort, .older_arithmetic = is_timeless(wanted) && fixes_at_most_the_node_count};
}

z3::expr has_value(const z3::expr& constant, std::int64_t value) {
  if (constant.is_bool())
    return constant == constant.ctx().bool_val(value != 0);
  return constant == constant.ctx().int_val(value);
}

} // namespace

query::query(const script& proof, const family& model, const goal& wanted, const premises& given,
             const model::constants& values, encoding how)
    : proof_(proof), model_(model), action_(wanted.action), theory_rests_on_(given.theory_rests_on),
      terms_(factory_for(model, wanted, values, how)),
      encode_(proof, model, terms_, numerals_for(values, how)), solver_(settings_for(wanted, values)) {
  assert((wanted.kind == goal::form::claim) == (wanted.claim != nullptr));
  encode_.notes_nodes = model.has_numbered_nodes;
  if (!is_timeless(wanted))
    step_.emplace(encode_, wanted.action);
  if (step_ && wanted.action != initial_action)
    now_ = &step_->before;
  // The goal and the hints come first, since they name the nodes at which the rest is instantiated.
  deny_goal(wanted);
  encode_.notes_nodes = false;
  if (now_ != nullptr) {
    add_held_ids();
    assume_hints(given);
  }
  assume_facts(wanted, given);
  if (step_)
    add(step_->conditions());
  assume_constants(values, how == encoding::exact || wanted.kind == goal::form::no_instance);
  if (how == encoding::exact)
    assume_natural_ranges(values);
  else
    assume_axioms();
  add(terms_.side_conditions);
  hand_to_solver();
}

/// Only once all other terms are built, since the axioms are instantiated at them.
void query::assume_axioms() {
  if (theory_rests_on_) {
    assert(proof_.background != nullptr);
    const z3::expr axioms = all_of(terms_.z, encode_.background->axioms());
    asserted_.push_back({.name = proof_.background->words().as_premise, .formula = axioms});
  }
  add(terms_.product_axioms());
}

/// The instances of each fact go behind one switch, so that an unsatisfiable core names facts.
void query::hand_to_solver() {
  for (const assertion& each : asserted_) {
    if (each.name.empty()) {
      solver_.add(each.formula);
      continue;
    }
    auto toggle = std::ranges::find(switches_, each.name, &assertion::name);
    if (toggle == switches_.end())
      toggle = switches_.insert(toggle, {each.name, terms_.fresh(each.name, terms_.z.bool_sort())});
    solver_.add(z3::implies(toggle->formula, each.formula));
  }
}

void query::add(const std::vector<z3::expr>& formulas) {
  for (const z3::expr& formula : formulas)
    add(formula);
}

/// What is known of the process that a shared variable names is nearly always needed.
void query::add_held_ids() {
  for (std::size_t k = 0; k < model_.variables.size(); ++k)
    if (const family::variable& v = model_.variables[k]; v.kind == family::variable::sort::integer &&
                                                         !v.is_indexed() &&
                                                         model_.id_holders.contains(v.declared))
      terms_.add_node_term((*now_)[k](encode_.no_node));
}

void query::deny_goal(const goal& wanted) {
  if (wanted.kind != goal::form::claim) {
    // These are also the nodes at which the assumptions are instantiated.
    const z3::expr a = terms_.fresh_node("i");
    const z3::expr b = terms_.fresh_node("j");
    if (wanted.kind == goal::form::presupposition) {
      assert(encode_.background != nullptr);
      add(!encode_.background->presupposition(a, b));
    }
    return;
  }
  const fact& f = *wanted.claim;
  environment in;
  if (step_ && f.kind == role::invariant)
    in.now = &step_->after;
  else if (step_)
    in.now = &step_->before;
  if (f.on) {
    assert(step_);
    if (step_->actor)
      in = in.with(f.on->actor, *step_->actor);
    in.next = &step_->after;
  }
  add(!encode_.quantified(quantifier::universal, f.parameters, f.body, in, polarity::denied));
}

bool query::is_usable(const fact& f, const premises& given) const {
  const bool needs_a_state = f.kind == role::invariant || (f.kind == role::lemma && f.body.reads_state);
  return std::ranges::count(given.facts, &f) != 0 && (now_ != nullptr || !needs_a_state);
}

/// An assumption gets no state, so that one that reads it is refused.
environment query::environment_of(const fact& f) const {
  if (f.kind == role::assumption)
    return {};
  return {.now = now_};
}

void query::assume_hints(const premises& given) {
  std::vector<std::pair<const hint*, environment>> instances;
  for (const hint& h : proof_.hints) {
    if (h.on && h.on->action.name != action_)
      continue;
    environment in{.now = now_};
    if (h.on && step_->actor)
      in = in.with(h.on->actor, *step_->actor);
    if (h.fact_name.empty())
      terms_.add_node_term(encode_.node(h.arguments[0], in));
    else
      instances.emplace_back(&h, in);
  }
  // After all the nodes that hints name, at which these are instantiated too.
  for (const auto& [h, in] : instances)
    if (is_usable(*proof_.find(h->fact_name), given))
      assume_instance(*h, in);
}

/// The hint's fact for the hint's arguments, provided that they lie in the ranges of its parameters.
void query::assume_instance(const hint& given, const environment& in) {
  const fact& f = *proof_.find(given.fact_name);
  assert(given.arguments.size() == f.parameters.size());
  environment bound = environment_of(f);
  z3::expr allowed = terms_.z.bool_val(true);
  for (std::size_t k = 0; k < f.parameters.size(); ++k) {
    const typed::type& type = *f.parameters[k]->of;
    const z3::expr value = encode_.index(type, given.arguments[k], in);
    allowed = allowed && encode_.within(type, value, bound);
    bound = bound.with(f.parameters[k], value);
  }
  const z3::expr holds = encode_.truth(f.body, bound, polarity::asserted);
  asserted_.push_back({.name = f.name, .formula = z3::implies(allowed, holds)});
}

void query::assume_facts(const goal& wanted, const premises& given) {
  const auto is_node = [&](const symbol* parameter) { return proof_.is_node_type(*parameter->of); };
  for (const fact* f : given.facts) {
    // A lemma counts where a hint or a 'by' names it; that keeps the queries small.
    const bool is_named = wanted.claim != nullptr && std::ranges::count(wanted.claim->by, f->name) != 0;
    const bool is_wanted =
        f->kind != role::lemma || (is_named && std::ranges::all_of(f->parameters, is_node));
    if (!is_wanted || !is_usable(*f, given))
      continue;
    const z3::expr instances = encode_.quantified(quantifier::universal, f->parameters, f->body,
                                                  environment_of(*f), polarity::asserted);
    asserted_.push_back({.name = f->name, .formula = instances});
  }
}

/// A constant lies in its declared range, or there is no model to speak of.
void query::assume_constants(const model::constants& values, bool within_64_bits) {
  for (const symbol* constant : proof_.symbolic) {
    const typed::type& type = constant->of->leaf();
    const std::vector<z3::expr> unknowns = encode_.values_of(constant);
    // For all node counts a table's entries have no numbers to go by.
    const bool is_given = values.contains(constant->name) && (terms_.nodes || constant->of->is_number());
    for (std::size_t k = 0; k < unknowns.size(); ++k) {
      if (is_given)
        add(has_value(unknowns[k], values.at(constant->name).at(k)));
      else if (within_64_bits && unknowns[k].is_int())
        add(terms_.z.int_val(-INT64_MAX) <= unknowns[k] && unknowns[k] <= terms_.z.int_val(INT64_MAX));
      if (type.values)
        add(encode_.within(type, unknowns[k], {}));
    }
  }
}

/// Only narrows the search for a counterexample. It leaves given values alone, so that for a whole
/// configuration an unsatisfiable query is a proof.
void query::assume_natural_ranges(const model::constants& values) {
  for (const natural_range& range : proof_.protocol->natural_ranges()) {
    const symbol* constant = proof_.parameter(range.constant);
    const symbol* limit = proof_.parameter(range.limit);
    if (constant == nullptr || limit == nullptr || !limit->of->is_number() || values.contains(range.constant))
      continue;
    const z3::expr most = encode_.values_of(limit)[0];
    const int margin = range.includes_limit ? 0 : 1;
    for (const z3::expr& value : encode_.values_of(constant))
      if (value.is_int() && most.is_int())
        add(0 <= value && value <= most - margin);
  }
}

z3::check_result query::solve(const budget& limits, const std::set<std::string>& without) {
  names_on_.clear();
  switched_on_.clear();
  for (const assertion& toggle : switches_)
    if (!without.contains(toggle.name)) {
      names_on_.push_back(toggle.name);
      switched_on_.push_back(toggle.formula);
    }
  return solver_.check(limits, switched_on_);
}

std::vector<std::string> query::core() {
  std::set<std::string> used;
  for (const std::size_t k : solver_.core())
    used.insert(names_on_[k]);
  if (theory_rests_on_ && used.contains(proof_.background->words().as_premise))
    used.insert(theory_rests_on_->begin(), theory_rests_on_->end());
  // In the order in which they were assumed.
  std::vector<std::string> ordered;
  for (const assertion& toggle : switches_)
    if (used.erase(toggle.name) != 0)
      ordered.push_back(toggle.name);
  ordered.insert(ordered.end(), used.begin(), used.end());
  return ordered;
}

std::string query::to_smt2() {
  std::vector<z3::expr> formulas;
  formulas.reserve(asserted_.size());
  for (const assertion& each : asserted_)
    formulas.push_back(each.formula);
  return smt::to_smt2(formulas);
}

} // namespace tdmacheck::proof
