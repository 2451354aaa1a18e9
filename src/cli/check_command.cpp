#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "report/check_report.hpp"
#include "report/html/pages.hpp"
#include "support/files.hpp"
#include "tdma/trace_file.hpp"

namespace tdmacheck::cli {

status run_check(const invocation& call) {
  const auto trace_file = output_file(call, "trace");
  const auto page = output_file(call, "report");
  const analysis::check_options options = check_options_of(call.given);
  tdma::notes remarks;
  const tdma::configuration config = tdma::resolve(call.given, remarks);
  const analysis::protocol_model protocol = protocol_of(call.given);
  const analysis::check_result result = analysis::check_and_diagnose(config, protocol, options, call.limits);
  if (trace_file && (result.counterexample || result.model_run))
    write_text(*trace_file,
               result.counterexample ? to_text(*result.counterexample) : to_text(*result.model_run));
  if (page)
    write_text(*page, report::html::page_of(result, protocol, remarks));
  print(report::render(result, remarks, call.style));
  if (result.model_run && result.model_run->faults) {
    complain(result.model_story->conclusion);
    return status::bad_input;
  }
  if (result.vacuous == analysis::vacuity::inactive) {
    complain(protocol.text.name + ": " + result.basis);
    return status::bad_input;
  }
  return conclude(status_of(result.answer));
}

} // namespace tdmacheck::cli
