#include "report/html/pages.hpp"

#include "report/check_report.hpp"
#include "report/html/network_picture.hpp"
#include "report/html/page.hpp"
#include "report/html/timeline.hpp"
#include "report/replay_report.hpp"
#include "report/solve_report.hpp"
#include "report/sweep_report.hpp"
#include "report/violation.hpp"
#include "support/text.hpp"
#include "tdma/replay.hpp"
#include "tdma/trace_file.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::report::html {
namespace {

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }
std::string in_full(const std::string& text) { return section("The result in full", preformatted(text)); }

std::string slots_text(const tdma::layout& net) {
  std::vector<std::string> slots;
  for (tdma::node_id k = 0; k < net.graph.size(); ++k)
    slots.push_back(fmt::format("node {} in {}", net.graph.names[k], net.tsn[k]));
  return enumerate(slots, 10);
}

page page_on(const tdma::configuration& config, std::string command, verdict tone, std::string headline,
             const tdma::notes& remarks) {
  // The digest is of what the files said, and not of where they lay.
  json inputs = tdma::to_json(config);
  if (!config.graph().built_in)
    inputs.erase("topology");
  page result{
      std::move(command), tone, std::move(headline), {assumptions.begin(), assumptions.end()}, {}, remarks,
      dumped(inputs)};
  for (const std::string& line : split(describe(config), "\n"))
    result.configuration.emplace_back(line.substr(0, line.find(' ')),
                                      trim(line.substr(std::min(line.find(' '), line.size()))));
  result.configuration.emplace_back("Slots", slots_text(*config.net));
  return result;
}

std::string violation_section(const std::string& title, const tdma::trace& run) {
  return section(title, paragraph(join(explain(run), " ")) + timeline(run));
}

std::string steps_section(const analysis::model_replay& replayed) {
  constexpr std::size_t most = 2000;
  const std::size_t skipped = replayed.steps.size() - std::min(most, replayed.steps.size());
  std::vector<std::vector<std::string>> rows{{"step", "time", "transition", "changes"}};
  for (std::size_t k = skipped; k < replayed.steps.size(); ++k)
    rows.push_back({fmt::format("{}{}", k + 1, replayed.loop && k >= *replayed.loop ? " (loop)" : ""),
                    replayed.steps[k].time, replayed.steps[k].action, replayed.steps[k].changes});
  return section("The run",
                 (skipped == 0 ? "" : paragraph(fmt::format("These are the last {} steps.", most))) +
                     table(rows) + paragraph("Last state: " + replayed.final_state));
}

std::string range_sections(const analysis::safe_range& found) {
  const tdma::configuration& shown = found.counterexample ? found.counterexample->config : found.config;
  std::string text = section("The network", network_picture(shown, lineage::diagnose(shown)));
  for (const auto* end : {&found.smallest, &found.largest})
    if (*end && (*end)->counterexample)
      text += violation_section(
          fmt::format("The violation at {} {}", name_of(found.solved), (*end)->unsafe->text()),
          *(*end)->counterexample);
  return text + (found.counterexample ? violation_section("A violation", *found.counterexample) : "");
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

std::string page_of(const analysis::check_result& result, const analysis::protocol_model& protocol,
                    const tdma::notes& remarks) {
  const std::string text = render(result, remarks, style::text);
  page content = page_on(result.config, "check", result.answer, first_line(text), remarks);
  content.assumptions = assumptions_for(result.edited_model);
  content.configuration.emplace_back("Model", protocol.edited ? protocol.text.name : "gMAC, as shipped");
  content.configuration.emplace_back(result.answer == verdict::unknown ? "Cause" : "Basis", result.basis);
  content.inputs += protocol.edited ? protocol.text.text : "";
  content.body = (result.counterexample ? violation_section("The violation", *result.counterexample) : "") +
                 section("The network", network_picture(result.config, result.margins)) +
                 (result.model_story ? steps_section(*result.model_story) : "") + in_full(text);
  return text_of(content);
}

std::string page_of(const analysis::safe_range& found, const tdma::notes& remarks) {
  const std::string text = render(found, remarks, style::text);
  page content = page_on(found.counterexample ? found.counterexample->config : found.config,
                         fmt::format("solve {}", name_of(found.solved)),
                         found.smallest ? verdict::safe
                         : found.exact  ? verdict::unsafe
                                        : verdict::unknown,
                         first_line(text), remarks);
  content.body = range_sections(found) + in_full(text);
  return text_of(content);
}

std::string page_of(const analysis::slot_solution& found, const tdma::configuration& asked,
                    const tdma::notes& remarks) {
  const std::string text = render(found, remarks, style::text);
  page content = page_on(found.guards ? found.guards->config : asked, "solve slots", found.answer,
                         first_line(text), remarks);
  if (!found.guards)
    content.configuration.pop_back();
  content.body = (found.guards ? range_sections(*found.guards) : "") + in_full(text);
  return text_of(content);
}

std::string page_of(const analysis::sweep_summary& summary, const analysis::grid& points,
                    const sweep_map& map, const analysis::protocol_model& protocol,
                    const tdma::notes& remarks) {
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
  const tdma::layout& net = points.first_layout();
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

std::string page_of(const tdma::trace& run) {
  const tdma::replay_result end = tdma::replay(run);
  page content = page_on(run.config, "replay", end.found ? verdict::unsafe : verdict::unknown,
                         end.found ? "unsafe: the trace is a real violation."
                                   : "The trace is rejected: " + end.rejection + ".",
                         {});
  if (!run.clocks.empty())
    content.inputs += to_text(run);
  for (const tdma::trace::step& s : run.steps)
    content.inputs += fmt::format("{} {} {} {}\n", s.time, s.node, s.count, s.period);
  content.body = (end.found ? violation_section("The violation", run) : "") +
                 section("The network", network_picture(run.config, lineage::diagnose(run.config)));
  return text_of(content);
}

std::string page_of(const analysis::model_trace& trace, const analysis::model_replay& replayed) {
  page content{
      "replay",
      replayed.valid ? verdict::unsafe : verdict::unknown,
      fmt::format("The trace is {}: {}.", replayed.valid ? "a real run" : "rejected", replayed.conclusion),
      {trace.asked.fair ? "the model as written, and weak fairness" : "the model as written"},
      {{"Model", trace.model.name}, {"Property", trace.asked.title()}},
      {},
      to_text(trace),
      steps_section(replayed)};
  for (const auto& [name, values] : trace.constants)
    content.configuration.emplace_back(name, fmt::format("{}", fmt::join(values, ", ")));
  return text_of(content);
}

} // namespace tdmacheck::report::html
