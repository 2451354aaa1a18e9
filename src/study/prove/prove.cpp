#include "study/prove/prove.hpp"

#include "proof/prover.hpp"
#include "proof/reachable.hpp"
#include "study/prove/account.hpp"
#include "study/prove/data.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tdmacheck::study {
namespace {

bool sets_a_parameter(const settings& given, const protocol::definition& proved) {
  return std::ranges::any_of(proved.parameters(), [&](const protocol::parameter& each) {
    return given.find(each.flag.name) != nullptr;
  });
}

proof::script_options script_options_of(const settings& given, bool is_configured) {
  proof::script_options options{.configured = is_configured};
  if (const setting* without = given.find("without"))
    options.without = split(without->text, ", \n");
  return options;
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
std::string inputs_of(const proof_run& run, const language::source& model_text) {
  const document::value all{run.script.text.text, model_text.text, run.script.dropped,
                            run.values.value_or(model::constants{})};
  return all.dump(-1, ' ', false, document::value::error_handler_t::replace) + "\n";
}

} // namespace

proof_task::proof_task(const protocol::definition& proved, const std::string& proof_name,
                       bool has_configuration_file, protocol::request asked)
    : protocol_(proved), asked_(std::move(asked)),
      is_configured_(has_configuration_file || sets_a_parameter(asked_.given, proved)),
      script_(proved.load_proof({.key = "proof", .text = proof_name},
                                script_options_of(asked_.given, is_configured_))) {
  if (is_configured_) {
    values_ = resolve_valid(proved, asked_.given, remarks_)->as_automata().constants;
    script_.leave_open(*values_);
  } else if (asked_.given.is_set("reachable")) {
    asked_.given.required("reachable").refuse("this needs a configuration");
  }
}

proof_answer proof_task::run() const {
  const settings& given = asked_.given;
  const proof::prover_options options{
      .values = values_, .keep_smt2 = given.find("smt2") != nullptr, .minimise = given.is_set("minimise")};
  proof_run done{.script = script_, .model_title = protocol_.model_title(), .values = values_};
  done.result = proof::prove(script_, options, asked_.limits);
  if (values_ && given.is_set("reachable"))
    done.on_reachable_states = proof::evaluate(script_, *values_, asked_.limits);

  const verdict outcome = like_verdict(done.result.overall());
  protocol::answer answer{.shown = document::result("prove", asked_.wanted),
                          .ends_in = protocol::status_of(outcome)};
  document::result& out = answer.shown;
  out.mood = protocol::tone_of(outcome);
  out.inputs = inputs_of(done, protocol_.model().text);
  out.data() = data_of(done);
  add_account(out, done, given.is_set("dependencies"));
  return {.answer = std::move(answer), .queries = queries_of(done.result)};
}

} // namespace tdmacheck::study
