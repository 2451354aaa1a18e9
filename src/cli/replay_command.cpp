#include "cli/terminal.hpp"
#include "report/html/pages.hpp"
#include "report/replay_report.hpp"
#include "support/files.hpp"
#include "tdma/trace_file.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::cli {

status run_replay(const invocation& call) {
  const auto page = output_file(call, "report");
  const std::filesystem::path file = *call.argument("trace");
  const nlohmann::json document = tdma::read_trace_document(file);
  if (document.contains("model") && !document.contains("config")) {
    const analysis::model_trace trace = analysis::model_trace_from(document, file);
    const analysis::model_replay replayed = analysis::replay(trace, call.limits);
    if (page)
      write_text(*page, report::html::page_of(trace, replayed));
    print(report::render_replay(replayed, call.style));
    return conclude(replayed.valid ? status::yes : status::no);
  }
  const tdma::trace run = tdma::trace_from(document, file);
  if (page)
    write_text(*page, report::html::page_of(run));
  const report::explained_run replayed = report::replay_and_explain(run);
  print(report::render_replay(run, replayed, call.style));
  return conclude(replayed.end.found ? status::yes : status::no);
}

} // namespace tdmacheck::cli
