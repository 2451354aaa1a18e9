// The part of a query that turns the solver's model into a counterexample which a reader can follow.

#include "proof/query.hpp"

#include <cassert>

namespace tdmacheck::proof {
namespace {

std::string text_of(const z3::expr& value) {
  if (value.is_true())
    return "1";
  if (value.is_false())
    return "0";
  return Z3_get_numeral_string(value.ctx(), value);
}

std::int64_t number_of(const z3::expr& value) {
  if (value.is_bool())
    return static_cast<std::int64_t>(value.is_true());
  return value.get_numeral_int64();
}

/// As the explorer has it: "clk[0]", "Radio(0)", "Clock(0).x".
std::string name_of(const family::variable& v, const z3::expr& index) {
  std::string name;
  if (v.process != nullptr)
    name = v.process->name;
  if (v.per_node)
    name += fmt::format("({})", text_of(index));
  if (v.kind == family::variable::sort::location)
    return name;
  if (v.process != nullptr)
    name += ".";
  name += v.declared->name;
  if (v.index != nullptr)
    name += fmt::format("[{}]", text_of(index));
  return name;
}

} // namespace

/// Of a long array, only the first are shown.
std::vector<z3::expr> query::indices_of(const family::variable& v, const z3::model& found) {
  constexpr std::size_t most_shown = 1'000;
  if (!v.is_indexed())
    return {encode_.no_node};
  if (v.per_node || proof_.is_node_type(*v.index))
    return terms_.node_terms();
  z3::expr index = terms_.z.int_val(0);
  if (v.index->values)
    index = found.eval(encode_.integer(v.index->values->low, {}), true);
  std::vector<z3::expr> all;
  while (all.size() < most_shown && found.eval(encode_.within(*v.index, index, {}), true).is_true()) {
    all.push_back(index);
    index = (index + 1).simplify();
  }
  return all;
}

valuation query::values_in(const z3::model& found, const symbolic_state& state) {
  assert(terms_.nodes);
  valuation result;
  for (std::size_t k = 0; k < state.size(); ++k) {
    const family::variable& v = model_.variables[k];
    for (const z3::expr& index : indices_of(v, found)) {
      const z3::expr value = found.eval(state[k](index), true);
      if (v.kind == family::variable::sort::location)
        result.emplace_back(name_of(v, index),
                            v.declared->maker->body->locations.at(value.get_numeral_uint()).name);
      else
        result.emplace_back(name_of(v, index), text_of(value));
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

std::vector<z3::expr> query::constants_are_small() {
  constexpr int small = 40;
  std::vector<z3::expr> all;
  for (const symbol* constant : proof_.symbolic)
    for (const z3::expr& value : encode_.values_of(constant))
      if (value.is_int() && !value.is_numeral())
        all.push_back(0 <= value && value <= small);
  return all;
}

/// The explorer can look for a state only if they are.
std::vector<z3::expr> query::clocks_are_whole() {
  if (!step_)
    return {};
  std::vector<z3::expr> all;
  for (std::size_t k = 0; k < model_.variables.size(); ++k)
    if (model_.variables[k].kind == family::variable::sort::clock)
      for (const z3::expr& u : terms_.node_terms())
        all.push_back(step_->before[k](u) == z3::to_real(terms_.fresh("whole", terms_.z.int_sort())));
  return all;
}

model::constants query::constants_in(const z3::model& found) {
  model::constants values;
  for (const symbol* constant : proof_.symbolic)
    for (const z3::expr& unknown : encode_.values_of(constant))
      values[constant->name].push_back(number_of(found.eval(unknown, true)));
  return values;
}

refutation query::counterexample(const budget& limits) {
  assert(terms_.nodes);
  z3::model found = solver_.model();
  prefer(constants_are_small(), found, limits);
  prefer(clocks_are_whole(), found, limits);

  refutation result{.parameters = constants_in(found)};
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

} // namespace tdmacheck::proof
