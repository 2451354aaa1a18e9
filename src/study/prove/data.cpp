#include "study/prove/data.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::study {
namespace {

using document::value;
using proof::obligation;

value truth_or_null(std::optional<bool> known) {
  if (!known)
    return nullptr;
  return *known;
}

value parameters_data(const proof::script& script, const model::constants& values) {
  value out = value::object();
  for (const auto& [name, numbers] : values) {
    const proof::symbol* constant = script.parameter(name);
    if (constant != nullptr && constant->of->is_number())
      out[name] = numbers[0];
    else
      out[name] = numbers;
  }
  return out;
}

value refutation_data(const proof::script& script, const proof::refutation& found) {
  value out;
  out["parameters"] = parameters_data(script, found.parameters);
  out["step"] = found.step;
  out["before"] = std::map(found.before.begin(), found.before.end());
  out["after"] = std::map(found.after.begin(), found.after.end());
  out["reachable"] = truth_or_null(found.reachable);
  out["claim_false"] = truth_or_null(found.claim_false);
  return out;
}

/// `kind` is the key of each claim's name.
value obligations_data(const proof::script& script, const std::vector<obligation>& obligations,
                       const char* kind) {
  value all = value::array();
  for (const obligation& o : obligations) {
    value entry{{kind, o.claim}, {"action", o.action}, {"status", name_of(o.state)}, {"depends_on", o.used}};
    if (o.state == proof::status::open)
      entry["reason"] = o.why_open;
    if (o.counter)
      entry["counterexample"] = refutation_data(script, *o.counter);
    all.push_back(std::move(entry));
  }
  return all;
}

/// A configuration fixes the symbolic constants too.
void add_constants(value& out, const proof_run& run) {
  std::vector<std::string> symbolic = names_of(run.script.symbolic);
  std::vector<std::string> fixed = names_of(run.script.fixed);
  if (run.values) {
    fixed.insert(fixed.begin(), symbolic.begin(), symbolic.end());
    symbolic.clear();
  }
  out["symbolic"] = symbolic;
  out["fixed"] = fixed;
}

} // namespace

value data_of(const proof_run& run) {
  const proof::proof_result& result = run.result;
  value out;
  out["status"] = name_of(result.overall());
  out["assumptions"] = run.assumptions();
  add_constants(out, run);
  out["without"] = run.script.dropped;
  out["unmet"] = result.unmet;
  out["instance"] = nullptr;
  if (result.instance)
    out["instance"] = parameters_data(run.script, *result.instance);
  out["obligations"] = obligations_data(run.script, result.obligations, "invariant");
  out["lemmas"] = obligations_data(run.script, result.lemmas, "lemma");
  out["theorems"] = obligations_data(run.script, result.theorems, "theorem");
  out["redundant"] = result.redundant;
  if (!result.stopped.empty())
    out["reason"] = result.stopped;
  if (const std::optional<proof::opinion>& seen = result.explored)
    out["second_opinion"] = {{"confirmed", seen->confirmed},
                             {"zones", seen->zones},
                             {"shortfall", seen->shortfall},
                             {"run_time_error", seen->run_time_error}};
  for (const proof::axiom_check& check : result.trusted)
    out["trusted"].push_back(
        {{"axioms", check.name}, {"status", name_of(check.state)}, {"extent", check.extent}});
  if (const std::optional<proof::evaluation>& seen = run.on_reachable_states) {
    for (const auto& [claim, holds] : seen->holds)
      out["reachable"]["holds"][claim] = truth_or_null(holds);
    out["reachable"]["break_first"] = seen->break_first;
  }
  return out;
}

} // namespace tdmacheck::study
