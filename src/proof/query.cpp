#include "proof/query.hpp"

#include "smt/solve.hpp"

#include <algorithm>

namespace tdmacheck::proof {
namespace {

constexpr unsigned effort = 40'000'000;
const std::string slot_axioms_name = "slot axioms";

bool is_timeless(const family& model, const goal& wanted) {
  return wanted.action.empty() && (wanted.claim == nullptr || !model.reads_state(wanted.claim->body));
}

std::string smt2_of(z3::solver& solver) { return "(set-logic ALL)\n" + solver.to_smt2("unknown"); }

} // namespace

query::query(const script& proof, const family& model, const goal& wanted, const premises& given,
             const model::constants& values, bool exact)
    : model_(model), action_(wanted.action), slots_by_(given.slots_by),
      theory_(z_, exact ? std::optional(static_cast<int>(values.at("N")[0])) : std::nullopt,
              exact || is_timeless(model, wanted)),
      encoder_(model, theory_), solver_(z_, z3::solver::simple()) {
  for (const auto& [name, value] : values)
    if (exact && name != "N" && std::ranges::count(scalar_parameters, name) != 0)
      theory_.fix(name, value[0]);
  const bool timeless = is_timeless(model, wanted);
  // On products Z3's newer arithmetic can search for minutes, deaf to limits and interrupts.
  if (timeless && !values.contains("k0"))
    solver_.set("arith.solver", 2U);
  if (!timeless)
    step_.emplace(encoder_, wanted.action);
  const environment now{.now = step_ && wanted.action != "init" ? &step_->before : nullptr};
  deny_goal(wanted, timeless);

  const auto usable = [&](const fact& f) {
    return std::ranges::count(given.facts, &f) != 0 &&
           (now.now != nullptr || (f.kind != role::invariant && !model.reads_state(f.body)) ||
            f.kind == role::assumption);
  };
  std::vector<std::pair<const hint*, environment>> instances;
  for (const hint& h : proof.hints) {
    if (now.now == nullptr || (h.on && h.on->action.name != wanted.action))
      continue;
    const environment in = h.on ? now.with(h.on->actor, *step_->actor) : now;
    if (h.fact_name.empty())
      theory_.add_node_term(encoder_.node(h.arguments[0], in));
    else
      instances.emplace_back(&h, in);
  }
  for (const auto& [h, in] : instances)
    if (const fact& f = *proof.find(h->fact_name); usable(f)) {
      environment bound = f.kind == role::assumption ? environment{} : now;
      z3::expr allowed = z_.bool_val(true);
      for (std::size_t k = 0; k < f.parameters.size(); ++k) {
        const z3::expr value = model.is_node_type(f.parameters[k].of) ? encoder_.node(h->arguments[k], in)
                                                                      : encoder_.integer(h->arguments[k], in);
        allowed = allowed && encoder_.within(f.parameters[k], value, bound);
        bound = bound.with(f.parameters[k].name, value);
      }
      assume(f, z3::implies(allowed, encoder_.truth(f.body, bound, polarity::asserted)));
    }
  for (const fact* f : given.facts) {
    // A lemma counts where a hint or a 'by' names it; that keeps the queries small.
    const bool named = wanted.claim != nullptr && std::ranges::count(wanted.claim->by, f->name) != 0;
    if (usable(*f) &&
        (f->kind != role::lemma || (named && std::ranges::all_of(f->parameters, [&](const auto& p) {
                                      return model.is_node_type(p.of);
                                    }))))
      assume(*f, encoder_.quantified(true, f->parameters, f->body,
                                     f->kind == role::assumption ? environment{} : now, polarity::asserted));
  }
  if (step_)
    assume_all(step_->conditions());
  fix_values(values);
  if (!exact && given.slots_by)
    asserted_.emplace_back(slot_axioms_name, z3::mk_and(theory_.slot_axioms()));
  if (!exact)
    assume_all(theory_.product_axioms());
  assume_all(theory_.ranges);

  for (const auto& [name, formula] : asserted_) {
    solver_.add(name.empty() ? formula : z3::implies(z_.bool_const(name.c_str()), formula));
    if (!name.empty() && std::ranges::count(names_, name) == 0)
      names_.push_back(name);
  }
}

void query::deny_goal(const goal& wanted, bool timeless) {
  if (wanted.claim == nullptr) {
    const z3::expr a = theory_.fresh_node("i");
    const z3::expr b = theory_.fresh_node("j");
    if (wanted.slots_proper)
      asserted_.emplace_back("", !theory_.slots_proper(a, b));
    return;
  }
  const fact& f = *wanted.claim;
  environment in{.now = timeless ? nullptr : f.kind == role::invariant ? &step_->after : &step_->before};
  if (f.on) {
    in = in.with(f.on->actor, *step_->actor);
    in.next = &step_->after;
  }
  asserted_.emplace_back("", !encoder_.quantified(true, f.parameters, f.body, in, polarity::denied));
}

void query::assume(const fact& f, const z3::expr& instance) { asserted_.emplace_back(f.name, instance); }

void query::assume_all(const z3::expr_vector& formulas) {
  for (const z3::expr& formula : formulas)
    asserted_.emplace_back("", formula);
}

void query::fix_values(const model::constants& values) {
  const auto add = [&](const z3::expr& formula) { asserted_.emplace_back("", formula); };
  for (const auto& [name, value] : values)
    if (!theory_.nodes && std::ranges::count(scalar_parameters, name) != 0)
      add(theory_.parameter(name) == z_.int_val(value[0]));
  const std::vector<z3::expr>& nodes = theory_.node_terms();
  for (std::size_t i = 0; theory_.nodes && i < nodes.size(); ++i) {
    // The definitions of PREV and M, and any configuration, need slots within the frame.
    add(values.contains("tsn")
            ? theory_.tsn(nodes[i]) == z_.int_val(values.at("tsn")[i])
            : 0 <= theory_.tsn(nodes[i]) && theory_.tsn(nodes[i]) < theory_.parameter("C"));
    for (std::size_t j = 0; values.contains("link") && j < nodes.size(); ++j)
      add(theory_.link(nodes[i], nodes[j]) == z_.bool_val(values.at("link")[i * nodes.size() + j] != 0));
  }
  for (const char* name : {"n", "g", "t"})
    if (theory_.nodes && !values.contains(name))
      add(0 <= theory_.parameter(name) &&
          theory_.parameter(name) <= theory_.parameter(name[0] == 'n' ? "C" : "k0"));
}

z3::check_result query::solve(const budget& limits, const std::set<std::string>& without) {
  z3::expr_vector switches(z_);
  for (const std::string& name : names_)
    if (!without.contains(name))
      switches.push_back(z_.bool_const(name.c_str()));
  return smt::solve(solver_, effort, limits, &switches);
}

std::vector<std::string> query::core() {
  std::set<std::string> used;
  for (const z3::expr& literal : solver_.unsat_core())
    used.insert(literal.decl().name().str());
  if (used.contains(slot_axioms_name))
    used.insert(slots_by_->begin(), slots_by_->end());
  std::vector<std::string> ordered = names_;
  std::erase_if(ordered, [&](const std::string& name) { return used.erase(name) == 0; });
  ordered.insert(ordered.end(), used.begin(), used.end());
  return ordered;
}

std::string query::to_smt2() {
  z3::solver plain(z_, z3::solver::simple());
  for (const auto& entry : asserted_)
    plain.add(entry.second);
  return smt2_of(plain);
}

valuation query::values_in(const z3::model& found, const symbolic_state& state) {
  using sort = family::variable::sort;
  valuation result;
  for (const family::variable& v : model_.variables)
    for (int k = 0; k < (v.per_node ? *theory_.nodes : 1); ++k) {
      const z3::expr value =
          found.eval(state.at(v.key)(v.per_node ? z_.int_val(k) : encoder_.no_node()), true);
      const std::string name = v.owner != nullptr ? fmt::format("{}({}){}", v.owner->subject.name, k,
                                                                v.key.substr(v.owner->subject.name.size()))
                               : v.per_node       ? fmt::format("{}[{}]", v.key, k)
                                                  : v.key;
      result.emplace_back(name, v.kind == sort::location
                                    ? v.owner->locations.at(value.get_numeral_uint()).name
                                : v.kind == sort::boolean ? std::string(value.is_true() ? "1" : "0")
                                                          : Z3_get_numeral_string(z_, value));
    }
  return result;
}

refutation query::counterexample(const budget& limits) {
  z3::model found = solver_.get_model();
  for (const family::variable& v : step_ ? std::span(model_.variables) : std::span<const family::variable>())
    for (const z3::expr& u : theory_.node_terms())
      if (v.kind == family::variable::sort::clock)
        solver_.add(step_->before.at(v.key)(u) == z3::to_real(theory_.fresh_integer("whole")));
  if (step_ && solve(limits) == z3::sat)
    found = solver_.get_model();

  const auto number = [&](const z3::expr& e) { return found.eval(e, true).get_numeral_int64(); };
  refutation result;
  for (const std::string_view name : scalar_parameters)
    result.parameters[std::string(name)] = {number(theory_.parameter(std::string(name)))};
  for (const z3::expr& i : theory_.node_terms()) {
    result.parameters["tsn"].push_back(number(theory_.tsn(i)));
    for (const z3::expr& j : theory_.node_terms())
      result.parameters["link"].push_back(found.eval(theory_.link(i, j), true).is_true() ? 1 : 0);
  }
  if (!step_)
    return result;
  result.step = step_->actor ? fmt::format("{}[{}]", action_, number(*step_->actor))
                : step_->delay
                    ? fmt::format("delay {}", Z3_get_numeral_string(z_, found.eval(*step_->delay, true)))
                    : action_;
  result.before = values_in(found, step_->before);
  result.after = values_in(found, step_->after);
  return result;
}

std::vector<obligation> check_axioms(const budget& limits) {
  std::vector<obligation> checks;
  const auto check = [&](std::string name, std::string extent, const z3::expr& counterexample) {
    z3::solver solver(counterexample.ctx(), z3::solver::simple());
    solver.add(counterexample);
    obligation& added = checks.emplace_back(
        obligation{.claim = std::move(name), .action = std::move(extent), .smt2 = smt2_of(solver)});
    const z3::check_result answer = smt::solve(solver, effort, limits);
    added.state = answer == z3::unsat ? status::proved : answer == z3::sat ? status::refuted : status::open;
  };
  z3::context z;
  theory integers(z, std::nullopt, true);
  for (const char* argument : {"a", "b"})
    for (const char* factor : {"min", "max"})
      integers.product(z.int_const(argument), integers.parameter(factor));
  check("products", "for all integers", !z3::mk_and(integers.product_axioms()));

  z3::expr wrong = z.bool_val(false);
  for (int nodes = 1; nodes <= 3; ++nodes) {
    theory slots(z, nodes, true);
    slots.previous(z.int_const("s"));
    const z3::expr axioms = z3::mk_and(slots.slot_axioms());
    z3::expr presupposed = z3::mk_and(slots.ranges);
    for (const z3::expr& a : slots.node_terms())
      for (const z3::expr& b : slots.node_terms())
        presupposed = presupposed && slots.slots_proper(a, b);
    wrong = wrong || (presupposed && !axioms);
  }
  check("slots", "for up to 3 nodes in any frame", wrong);
  return checks;
}

} // namespace tdmacheck::proof
