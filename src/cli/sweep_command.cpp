#include "analysis/sweep.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "report/html/pages.hpp"
#include "report/sweep_report.hpp"
#include "support/files.hpp"

namespace tdmacheck::cli {
namespace {

status outcome_of(const analysis::sweep_summary& summary) {
  if (summary.contradictions.count != 0)
    return status::no;
  return summary.unknown + summary.pending() != 0 || summary.has_undecided_lemmas() ? status::unknown
                                                                                    : status::yes;
}

} // namespace

status run_sweep(const invocation& call) {
  const auto page = output_file(call, "report");
  analysis::sweep_options options{.check = check_options_of(call.given), .out = output_file(call, "out")};
  if (const setting* shard = call.given.find("shard")) {
    if (!analysis::shard::parse(shard->text))
      shard->refuse("expected K/N with 1 <= K <= N <= 1,000,000");
    options.part = *analysis::shard::parse(shard->text);
  }
  notes remarks;
  const analysis::grid points(call.given, remarks);
  const analysis::protocol_model protocol = protocol_of(call.given);
  std::optional<proof::script> lemmas;
  if (const setting* file = call.given.find("lemmas"))
    options.lemmas = &lemmas.emplace(
        analysis::proof_text(file->text == "gmac-clique" ? std::filesystem::path(file->text) : file->path()),
        protocol.written, proof::script_options{.configured = true});
  report::html::sweep_map map(points);
  if (page)
    options.observe = [&](const analysis::sweep_row& row) { map.add(row); };
  const analysis::sweep_summary summary = analysis::sweep(points, protocol, options, call.limits);
  if (page)
    write_text(*page, report::html::page_of(summary, points, map, protocol, remarks));
  print(report::render(summary, remarks, old_style(call)));
  return conclude(outcome_of(summary));
}

status run_merge(const invocation& call) {
  const analysis::sweep_summary summary =
      analysis::merge(call.arguments.at("files"), output_file(call, "out"), call.limits);
  print(report::render(summary, {}, old_style(call)));
  return conclude(outcome_of(summary));
}

} // namespace tdmacheck::cli
