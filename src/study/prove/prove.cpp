#include "study/prove/prove.hpp"

#include "proof/fixing.hpp"
#include "proof/prover.hpp"
#include "proof/reachable.hpp"
#include "protocol/assignment.hpp"
#include "study/prove/account.hpp"
#include "study/prove/data.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tdmacheck::study {
namespace {

/// Null if none of the protocol's parameters is set.
const setting* first_parameter_in(const settings& given, const protocol::definition& proved) {
  for (const protocol::parameter& each : proved.parameters())
    if (const setting* found = given.find(each.flag.name))
      return found;
  return nullptr;
}

proof::script_options script_options_of(const settings& given, bool is_configured) {
  proof::script_options options{.configured = is_configured};
  if (const setting* without = given.find("without"))
    options.without = split(without->text, ", \n");
  return options;
}

proof::script script_of(const protocol::definition& proved, const named_proof& named, bool is_own_model,
                        const proof::script_options& options) {
  if (!named.text)
    return proved.load_proof({.key = "proof", .text = named.name}, options);
  if (is_own_model)
    return {*named.text, proved.model().written, proof::no_extension(), options};
  return {*named.text, proved.model().written, proved.proof_extension(), options};
}

/// The verdict whose exit status and tone a proof's status has.
verdict like_verdict(proof::status overall) {
  if (overall == proof::status::proved)
    return verdict::safe;
  if (overall == proof::status::refuted)
    return verdict::unsafe;
  return verdict::unknown;
}

/// A name in a proof is an identifier, so none of these leads out of a folder.
std::map<std::string, std::string> queries_of(const proof::proof_result& result) {
  std::map<std::string, std::string> files;
  const auto add = [&](const std::string& stem, const std::string& query) {
    if (!query.empty())
      files[stem + ".smt2"] = query;
  };
  for (const proof::obligation& o : result.obligations)
    add(o.claim + "-" + o.action, o.smt2);
  for (const proof::obligation& o : result.lemmas)
    add("lemma-" + o.claim, o.smt2);
  for (const proof::obligation& o : result.theorems)
    add("theorem-" + o.claim, o.smt2);
  for (const proof::axiom_check& check : result.trusted)
    add("axioms-" + check.name, check.smt2);
  return files;
}

/// As a list in JSON, so that no two sets of inputs run together into the same text.
std::string inputs_of(const proof_run& run, const language::source& model_text, model::constants chosen) {
  if (run.values)
    chosen.insert(run.values->begin(), run.values->end());
  const document::value all{run.script.text.text, model_text.text, run.script.dropped, chosen};
  return all.dump(-1, ' ', false, document::value::error_handler_t::replace) + "\n";
}

} // namespace

proof_task::proof_task(const protocol::definition& proved, const named_proof& named,
                       bool has_configuration_file, protocol::request asked)
    : protocol_(proved), asked_(std::move(asked)),
      is_own_model_(proved.proof_extension().theory_for(proved.model().resolved) == nullptr),
      is_configured_(!is_own_model_ &&
                     (has_configuration_file || first_parameter_in(asked_.given, proved) != nullptr)),
      script_(script_of(proved, named, is_own_model_, script_options_of(asked_.given, is_configured_))) {
  proof::fix_constants(script_, protocol::constants_of(asked_.given, proved.model()));
  if (is_own_model_) {
    if (const setting* foreign = first_parameter_in(asked_.given, proved))
      foreign->refuse("this does not apply to {}; --set NAME=VALUE fixes one of its constants",
                      proved.model_title());
  } else if (is_configured_) {
    values_ = resolve_valid(proved, asked_.given, remarks_)->as_automata().constants;
    script_.leave_open(*values_);
  } else if (asked_.given.is_set("reachable")) {
    asked_.given.required("reachable").refuse("this needs a configuration");
  }
}

proof_answer proof_task::run() const {
  const settings& given = asked_.given;
  const proof::prover_options options{.values = values_,
                                      .has_chosen_constants = given.find("set") != nullptr,
                                      .keep_smt2 = given.find("smt2") != nullptr,
                                      .minimise = given.is_set("minimise")};
  proof_run done{.script = script_, .model_title = protocol_.model_title(), .values = values_};
  done.result = proof::prove(script_, options, asked_.limits);
  if (given.is_set("reachable"))
    done.on_reachable_states = proof::evaluate(script_, values_.value_or(model::constants{}), asked_.limits);

  const verdict outcome = like_verdict(done.result.overall());
  protocol::answer answer{.shown = document::result("prove", asked_.wanted),
                          .ends_in = protocol::status_of(outcome)};
  document::result& out = answer.shown;
  out.mood = protocol::tone_of(outcome);
  out.inputs = inputs_of(done, protocol_.model().text, protocol::constants_of(given, protocol_.model()));
  out.data() = data_of(done);
  add_account(out, done, given.is_set("dependencies"));
  return {.answer = std::move(answer), .queries = queries_of(done.result)};
}

} // namespace tdmacheck::study
