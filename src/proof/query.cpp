#include "proof/query.hpp"

#include <algorithm>

namespace tdmacheck::proof {
namespace {

constexpr unsigned effort = 40'000'000;
const std::string slot_axioms_name = "slot axioms";

bool is_timeless(const goal& wanted) {
  return wanted.action.empty() && (wanted.claim == nullptr || !wanted.claim->body.reads_state);
}

std::optional<int> node_count(const model::constants& values, bool exact) {
  if (!exact)
    return std::nullopt;
  return static_cast<int>(values.at("N")[0]);
}

z3::expr has_value(const z3::expr& constant, std::int64_t value) {
  return constant ==
         (constant.is_bool() ? constant.ctx().bool_val(value != 0) : constant.ctx().int_val(value));
}

std::string text_of(const z3::expr& value) {
  if (value.is_bool())
    return value.is_true() ? "1" : "0";
  return Z3_get_numeral_string(value.ctx(), value);
}

} // namespace

query::query(const script& proof, const family& model, const goal& wanted, const premises& given,
             const model::constants& values, bool exact)
    : proof_(proof), model_(model), action_(wanted.action), slots_by_(given.slots_by),
      terms_(node_count(values, exact), exact || is_timeless(wanted)),
      encode_(proof, model, terms_, exact ? values : model::constants{}),
      solver_({.effort = effort, .older_arithmetic = is_timeless(wanted) && values.size() <= 1}) {
  if (!is_timeless(wanted))
    step_.emplace(encode_, wanted.action);
  if (step_ && wanted.action != initial_action)
    now_ = &step_->before;
  // The goal and the hints come first, since they name the nodes at which the rest is instantiated.
  deny_goal(wanted);
  if (now_ != nullptr)
    assume_hints(given);
  assume_facts(wanted, given);
  if (step_)
    add(step_->conditions());
  assume_constants(values, exact || wanted.kind == goal::form::no_instance);
  if (exact) {
    assume_sensible_protocol(values);
  } else {
    if (given.slots_by)
      asserted_.push_back({slot_axioms_name, all_of(terms_.z, encode_.slots->axioms())});
    add(terms_.product_axioms());
  }
  add(terms_.side_conditions);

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

void query::deny_goal(const goal& wanted) {
  if (wanted.kind != goal::form::claim) {
    const z3::expr a = terms_.fresh_node("i");
    const z3::expr b = terms_.fresh_node("j");
    if (wanted.kind == goal::form::proper_slots)
      add(!encode_.slots->proper(a, b));
    return;
  }
  const fact& f = *wanted.claim;
  environment in;
  if (step_)
    in.now = f.kind == role::invariant ? &step_->after : &step_->before;
  if (f.on) {
    in = in.with(f.on->actor, *step_->actor);
    in.next = &step_->after;
  }
  add(!encode_.quantified(true, f.parameters, f.body, in, polarity::denied));
}

bool query::is_usable(const fact& f, const premises& given) const {
  const bool needs_a_state = f.kind == role::invariant || (f.kind == role::lemma && f.body.reads_state);
  return std::ranges::count(given.facts, &f) != 0 && (now_ != nullptr || !needs_a_state);
}

/// An assumption gets no state, so that one that reads it is refused.
environment query::environment_of(const fact& f) const {
  return {.now = f.kind == role::assumption ? nullptr : now_};
}

void query::assume_hints(const premises& given) {
  std::vector<std::pair<const hint*, environment>> instances;
  for (const hint& h : proof_.hints) {
    if (h.on && h.on->action.name != action_)
      continue;
    environment in{.now = now_};
    if (h.on)
      in = in.with(h.on->actor, *step_->actor);
    if (h.fact_name.empty())
      terms_.add_node_term(encode_.node(h.arguments[0], in));
    else
      instances.emplace_back(&h, in);
  }
  for (const auto& [h, in] : instances) {
    const fact& f = *proof_.find(h->fact_name);
    if (!is_usable(f, given))
      continue;
    environment bound = environment_of(f);
    z3::expr allowed = terms_.z.bool_val(true);
    for (std::size_t k = 0; k < f.parameters.size(); ++k) {
      const typed::type& type = *f.parameters[k]->of;
      const z3::expr value = proof_.is_node_type(type) ? encode_.node(h->arguments[k], in)
                                                       : encode_.integer(h->arguments[k], in);
      allowed = allowed && encode_.within(type, value, bound);
      bound = bound.with(f.parameters[k], value);
    }
    asserted_.push_back({f.name, z3::implies(allowed, encode_.truth(f.body, bound, polarity::asserted))});
  }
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
    const z3::expr instances =
        encode_.quantified(true, f->parameters, f->body, environment_of(*f), polarity::asserted);
    asserted_.push_back({f->name, instances});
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

/// Only narrows the search for a counterexample. The definitions of PREV and M need slots within the frame.
void query::assume_sensible_protocol(const model::constants& values) {
  const auto keep_within = [&](const char* name, const char* limit_name, int below) {
    const symbol* constant = proof_.parameter(name);
    const symbol* limit = proof_.parameter(limit_name);
    if (constant == nullptr || limit == nullptr || !limit->of->is_number() || values.contains(name))
      return;
    const z3::expr most = encode_.values_of(limit)[0];
    for (const z3::expr& value : encode_.values_of(constant))
      if (value.is_int() && most.is_int())
        add(0 <= value && value <= most - below);
  };
  keep_within("tsn", "C", 1);
  keep_within("n", "C", 0);
  keep_within("g", "k0", 0);
  keep_within("t", "k0", 0);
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
  if (used.contains(slot_axioms_name))
    used.insert(slots_by_->begin(), slots_by_->end());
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

valuation query::values_in(const z3::model& found, const symbolic_state& state) {
  valuation result;
  for (std::size_t k = 0; k < state.size(); ++k) {
    const family::variable& v = model_.variables[k];
    const symbol& declared = *v.declared;
    if (!v.per_node) {
      result.emplace_back(declared.name, text_of(found.eval(state[k](encode_.no_node), true)));
      continue;
    }
    for (int node = 0; node < *terms_.nodes; ++node) {
      const z3::expr value = found.eval(state[k](terms_.z.int_val(node)), true);
      if (v.kind == family::variable::sort::location)
        result.emplace_back(fmt::format("{}({})", declared.name, node),
                            declared.maker->body->locations.at(value.get_numeral_uint()).name);
      else if (declared.owner != nullptr)
        result.emplace_back(fmt::format("{}({}).{}", declared.owner->name->name, node, declared.name),
                            text_of(value));
      else
        result.emplace_back(fmt::format("{}[{}]", declared.name, node), text_of(value));
    }
  }
  return result;
}

/// Replaces `found` by a model that also meets `formulas` and all earlier preferences, if there is one.
void query::prefer(const std::vector<z3::expr>& formulas, z3::model& found, const budget& limits) {
  const z3::expr wish = all_of(terms_.z, formulas);
  const z3::expr toggle = terms_.fresh("preferred", terms_.z.bool_sort());
  solver_.add(z3::implies(toggle, wish));
  switched_on_.push_back(toggle);
  if (found.eval(wish, true).is_true())
    return;
  if (solver_.check(limits, switched_on_) == z3::sat)
    found = solver_.model();
  else
    switched_on_.pop_back();
}

refutation query::counterexample(const budget& limits) {
  constexpr int small = 40;
  z3::model found = solver_.model();
  std::vector<z3::expr> are_small;
  for (const symbol* constant : proof_.symbolic)
    for (const z3::expr& value : encode_.values_of(constant))
      if (value.is_int() && !value.is_numeral())
        are_small.push_back(0 <= value && value <= small);
  prefer(are_small, found, limits);
  std::vector<z3::expr> are_whole;
  for (std::size_t k = 0; step_ && k < model_.variables.size(); ++k)
    if (model_.variables[k].kind == family::variable::sort::clock)
      for (const z3::expr& u : terms_.node_terms())
        are_whole.push_back(step_->before[k](u) == z3::to_real(terms_.fresh("whole", terms_.z.int_sort())));
  prefer(are_whole, found, limits);

  refutation result;
  for (const symbol* constant : proof_.symbolic)
    for (const z3::expr& unknown : encode_.values_of(constant)) {
      const z3::expr value = found.eval(unknown, true);
      result.parameters[constant->name].push_back(value.is_bool() ? value.is_true()
                                                                  : value.get_numeral_int64());
    }
  if (!step_)
    return result;
  result.step = action_;
  if (step_->actor)
    result.step += fmt::format("[{}]", text_of(found.eval(*step_->actor, true)));
  if (step_->delay)
    result.step += " " + text_of(found.eval(*step_->delay, true));
  result.before = values_in(found, step_->before);
  result.after = values_in(found, step_->after);
  return result;
}

std::vector<obligation> check_axioms(bool with_slots, bool keep_smt2, const budget& limits) {
  std::vector<obligation> checks;
  const auto check = [&](std::string name, std::string extent, const z3::expr& counterexample) {
    obligation& added =
        checks.emplace_back(obligation{.claim = std::move(name), .action = std::move(extent)});
    if (keep_smt2)
      added.smt2 = smt::to_smt2({&counterexample, 1});
    smt::solver solver({.effort = effort});
    solver.add(counterexample);
    if (const z3::check_result answer = solver.check(limits); answer != z3::unknown)
      added.state = answer == z3::unsat ? status::proved : status::refuted;
  };
  theory integers(std::nullopt, true);
  z3::context& z = integers.z;
  const std::array factors{integers.fresh_parameter("p"), integers.fresh_parameter("q")};
  for (const z3::expr& argument : {integers.fresh("a", z.int_sort()), integers.fresh("b", z.int_sort())})
    for (const z3::expr& factor : factors)
      integers.product(argument, factor);
  check("products", "for all integers", !all_of(z, integers.product_axioms()));
  if (!with_slots)
    return checks;

  constexpr int most_nodes = 3;
  z3::expr wrong = z.bool_val(false);
  for (int nodes = 1; nodes <= most_nodes; ++nodes) {
    theory terms(nodes, true);
    const z3::expr frame = terms.fresh_parameter("C");
    slot_theory slots(terms, z.int_val(nodes), frame,
                      terms.fresh_function("tsn", {z.int_sort()}, z.int_sort()));
    slots.previous(terms.fresh("s", z.int_sort()));
    const z3::expr axioms = all_of(z, slots.axioms());
    z3::expr presupposed = all_of(z, terms.side_conditions);
    for (const z3::expr& a : terms.node_terms())
      for (const z3::expr& b : terms.node_terms())
        presupposed = presupposed && slots.proper(a, b);
    wrong = wrong || (presupposed && !axioms);
  }
  check("slots", fmt::format("for up to {} nodes in any frame", most_nodes), wrong);
  return checks;
}

} // namespace tdmacheck::proof
