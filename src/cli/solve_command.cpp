#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "report/html/pages.hpp"
#include "report/solve_report.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tdma/trace_file.hpp"

#include <algorithm>

namespace tdmacheck::cli {
namespace {

using analysis::parameter;

void refuse_any(const invocation& call, std::initializer_list<const char*> keys, std::string_view reason) {
  for (const char* key : keys)
    if (const tdma::setting* given = call.given.find(key))
      given->refuse("{}", reason);
}

status outcome_of(const analysis::safe_range& found, const budget& limits) {
  if (found.exact)
    return found.smallest ? status::yes : status::no;
  const bool cut_short = limits.expired() || found.doubt == limit_reached::by_memory;
  return found.smallest && !cut_short ? status::yes : status::unknown;
}

status solve_for_slots(invocation call) {
  refuse_any(call, {"trace", "trace-above"}, "'solve slots' has no counterexample");
  call.given.erase("tsn");
  const auto out = output_file(call, "out");
  const auto page = output_file(call, "report");
  const tdma::settings given = analysis::with_placeholder(call.given, parameter::guard);
  tdma::notes remarks;
  tdma::configuration config = tdma::resolve_timing(given, tdma::resolve_layout(given, remarks), remarks);
  if (given.find("active") == nullptr)
    config.time.active = std::min(config.time.active, config.time.frame);
  if (const auto rule = tdma::broken_rule(config.time))
    throw input_error("{}", *rule);

  analysis::slot_options options{config.time.active};
  if (const tdma::setting* seed = given.find("seed"))
    options.seed = static_cast<std::uint64_t>(seed->integer(0, INT64_MAX));
  if (const tdma::setting* effort = given.find("effort"))
    options.effort = effort->integer(1, 10'000);
  const analysis::slot_solution found = analysis::solve_slots(config, options, call.limits);
  if (out && found.guards)
    write_text(*out, report::slots_csv(*found.guards->config.net));
  if (page)
    write_text(*page, report::html::page_of(found, config, remarks));
  print(report::render(found, remarks, call.style));
  return conclude(status_of(found.answer));
}

} // namespace

status run_solve(const invocation& call) {
  const std::vector<std::string> targets{"guard", "tail", "ppm", "frame", "slots"};
  const auto target = std::ranges::find(targets, lower_case(*call.argument("what")));
  if (target == targets.end())
    throw input_error("cannot solve for '{}'; choose one of {}", *call.argument("what"), join(targets, ", "));
  if (*target == "slots")
    return solve_for_slots(call);
  refuse_any(call, {"out", "seed", "effort"}, "this applies only to 'solve slots'");

  const auto solved = static_cast<parameter>(target - targets.begin());
  const auto trace_file = output_file(call, "trace");
  const auto trace_above = output_file(call, "trace-above");
  const auto page = output_file(call, "report");
  const tdma::settings given = analysis::with_placeholder(call.given, solved);
  tdma::notes remarks;
  tdma::configuration config = tdma::resolve_timing(given, tdma::resolve_layout(given, remarks), remarks);
  if (solved == parameter::frame)
    config.time.frame = config.time.active;
  if (const auto rule = tdma::broken_rule(config.time, *config.net))
    throw input_error("{}", *rule);

  const analysis::safe_range found = analysis::solve(config, solved, check_options_of(given), call.limits);
  const auto& above = found.largest ? found.largest->counterexample : found.counterexample;
  const auto& first =
      found.smallest && found.smallest->counterexample ? found.smallest->counterexample : above;
  if (trace_file && first)
    write_text(*trace_file, to_text(*first));
  if (trace_above && above)
    write_text(*trace_above, to_text(*above));
  if (page)
    write_text(*page, report::html::page_of(found, remarks));
  print(report::render(found, remarks, call.style));
  return conclude(outcome_of(found, call.limits));
}

} // namespace tdmacheck::cli
