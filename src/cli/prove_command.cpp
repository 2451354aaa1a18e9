#include "analysis/zone_engine.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "proof/prover.hpp"
#include "proof/reachable.hpp"
#include "report/html/pages.hpp"
#include "report/proof_report.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::cli {
namespace {

void write_smt2(const proof::proof_result& result, const std::filesystem::path& folder) {
  // A name in a proof is an identifier, so it cannot lead out of the folder.
  for (const auto& [list, prefix] : {std::pair{&result.obligations, ""},
                                     {&result.lemmas, "lemma-"},
                                     {&result.theorems, "theorem-"},
                                     {&result.trusted, "axioms-"}})
    for (const proof::obligation& o : *list)
      if (!o.smt2.empty())
        write_text(folder / fmt::format("{}{}{}.smt2", prefix, o.claim,
                                        list == &result.obligations ? "-" + o.action : ""),
                   o.smt2);
}

} // namespace

status run_prove(const invocation& call) {
  const auto page = output_file(call, "report");
  const settings& given = call.given;
  const analysis::protocol_model protocol = protocol_of(given);
  proof::prover_options options{.keep_smt2 = given.find("smt2") != nullptr,
                                .minimise = is_set(given, "minimise")};
  const bool configured = call.argument("config") != nullptr ||
                          std::ranges::any_of(configuration_flags(),
                                              [&](const option& f) { return given.find(f.name) != nullptr; });
  proof::script_options reading{.configured = configured};
  if (const setting* without = given.find("without"))
    reading.without = split(without->text, ", \n");
  const proof::script script(analysis::proof_text(*call.argument("proof")), protocol.written, reading);
  notes remarks;
  if (configured)
    options.values = analysis::constants_of(gmac::resolve(given, remarks));
  else if (is_set(given, "reachable"))
    given.required("reachable").refuse("this needs a configuration");
  for (const std::string& remark : remarks)
    complain(remark);

  const auto smt2_folder = output_folder(call, "smt2", ".smt2");
  report::proof_run run{script, protocol.edited ? protocol.text.name : "the shipped model", configured,
                        proof::prove(script, options, call.limits)};
  if (is_set(given, "reachable"))
    run.on_reachable_states = proof::evaluate(script, *options.values, call.limits);
  if (smt2_folder)
    write_smt2(run.result, *smt2_folder);
  if (page)
    write_text(*page, report::html::page_of(run, protocol, options.values));
  print(report::render(run, is_set(given, "dependencies"), old_style(call)));
  const proof::status overall = run.result.overall();
  return conclude(overall == proof::status::proved    ? status::yes
                  : overall == proof::status::refuted ? status::no
                                                      : status::unknown);
}

} // namespace tdmacheck::cli
