#include "report/html/pages.hpp"

#include "protocols/gmac/runs/replay.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "report/check_report.hpp"
#include "report/html/page.hpp"
#include "report/sweep_report.hpp"
#include "support/text.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::report::html {
namespace {

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }
std::string in_full(const std::string& text) { return section("The result in full", preformatted(text)); }

std::string slots_text(const gmac::layout& net) {
  std::vector<std::string> slots;
  for (gmac::node_id k = 0; k < net.graph.size(); ++k)
    slots.push_back(fmt::format("node {} in {}", net.graph.names[k], net.tsn[k]));
  return enumerate(slots, 10);
}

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

std::string page_of(const analysis::sweep_summary& summary, const analysis::grid& points,
                    const sweep_map& map, const analysis::protocol_model& protocol, const notes& remarks) {
  const std::string text = render(summary, remarks, style::text);
  const verdict tone = summary.contradictions.count != 0 ? verdict::unsafe
                       : summary.safe == summary.points - summary.skipped && summary.safe != 0
                           ? verdict::safe
                           : verdict::unknown;
  page content{"sweep",
               tone,
               first_line(text),
               assumptions_for(summary.edited_model),
               {},
               remarks,
               points.identity() + (protocol.edited ? protocol.text.text : "")};
  const gmac::layout& net = points.first_layout();
  content.configuration.emplace_back("topology", net.graph.description());
  for (const analysis::axis& a : points.axes())
    content.configuration.emplace_back(a.key(), a.written().text);
  if (std::ranges::none_of(points.axes(),
                           [](const analysis::axis& a) { return a.key() == "nodes" && a.size() > 1; }))
    content.configuration.emplace_back("Slots", slots_text(net));
  content.configuration.emplace_back("Model", protocol.edited ? protocol.text.name : "gMAC, as shipped");
  content.body = section("The map", map.markup()) + in_full(text);
  return text_of(content);
}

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
