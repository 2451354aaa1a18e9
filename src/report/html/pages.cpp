#include "report/html/pages.hpp"

#include "protocols/gmac/runs/replay.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "report/check_report.hpp"
#include "report/html/page.hpp"
#include "support/text.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::report::html {
namespace {

std::string in_full(const std::string& text) { return section("The result in full", preformatted(text)); }

std::string matrix_of(const proof::proof_result& result) {
  const auto cell = [](const proof::obligation& o) {
    const char* sign = o.state == proof::status::proved ? "✓" : o.state == proof::status::refuted ? "✕" : "?";
    return fmt::format(R"(<td class="{0}" title="{1}">{2} {0}</td>)", name_of(o.state),
                       escaped(o.used.empty() ? o.why_open : "uses " + join(o.used, ", ")), sign);
  };
  std::string text = "<table><tr><th>invariant</th>";
  for (const std::string& action : result.actions)
    text += "<th>" + escaped(action) + "</th>";
  for (const proof::obligation& o : result.obligations)
    text += (o.action == result.actions[0] ? "</tr>\n<tr><th>" + escaped(o.claim) + "</th>" : "") + cell(o);
  text += "</tr></table>\n<p></p><table>";
  for (const auto& [kind, list] :
       {std::pair{"lemma", &result.lemmas}, {"theorem", &result.theorems}, {"axioms of", &result.trusted}})
    for (const proof::obligation& o : *list)
      text += fmt::format("<tr><th>{} {}</th>{}</tr>\n", kind, escaped(o.claim), cell(o));
  return text + "</table>\n";
}

} // namespace

std::string page_of(const proof_run& run, const analysis::protocol_model& protocol,
                    const std::optional<model::constants>& values) {
  const proof::status overall = run.result.overall();
  const std::string scope = values ? parameters_text(run.script, *values) : scope_of(run);
  page content{"prove",
               overall == proof::status::proved    ? verdict::safe
               : overall == proof::status::refuted ? verdict::unsafe
                                                   : verdict::unknown,
               headline(run),
               assumptions_of(run),
               {{"Proof", run.script.text.name}, {"Model", run.model_name}, {"For", scope}},
               {},
               dumped({run.script.text.text, protocol.text.text, run.script.dropped,
                       values.value_or(model::constants{})})};
  if (!run.script.dropped.empty())
    content.configuration.emplace_back("Without", join(run.script.dropped, ", "));
  content.body = section("The obligations", matrix_of(run.result)) + in_full(render(run, true, style::text));
  return text_of(content);
}

} // namespace tdmacheck::report::html
