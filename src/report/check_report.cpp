#include "report/check_report.hpp"

#include "report/margins.hpp"
#include "report/replay_report.hpp"
#include "report/violation.hpp"
#include "support/text.hpp"
#include "tdma/constraints.hpp"
#include "tdma/trace_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::report {
namespace {

std::string_view headline(const analysis::check_result& result) {
  if (result.vacuous == analysis::vacuity::time_lock)
    return "time can stop for good in this model";
  if (result.vacuous == analysis::vacuity::inactive)
    return "the invariant holds only vacuously in this model, so it is not shown to be safe";
  switch (result.answer) {
  case verdict::safe: return "whenever a node sends, its neighbours are in the same slot";
  case verdict::unsafe: return "a node can send while a neighbour is in another slot";
  default: return "neither a proof nor a counterexample was found";
  }
}

std::string constraints_text(const analysis::check_result& result) {
  const tdma::clique_constraints constraints = tdma::constraints_of(result.config);
  std::string text =
      fmt::format("\nThe published constraints for a clique, with M = {}:\n", constraints.longest_gap);
  for (std::size_t k = 0; k < 3; ++k) {
    const tdma::inequality& c = constraints.c.at(k);
    text += fmt::format("  C{} {}  {:<35}  {} {} {}\n", k + 1, c.holds() ? "holds" : "fails",
                        tdma::constraint_formulas.at(k), c.left, c.holds() ? "<" : ">=", c.right);
  }
  if (result.config.graph().size() == 2 && !constraints.c[0].holds())
    text += "  With two nodes C1 is not necessary.\n";
  return text;
}

std::string components_text(const tdma::topology& graph) {
  const std::vector<std::vector<tdma::node_id>> components = graph.components();
  if (components.size() == 1)
    return {};
  std::string text =
      fmt::format("\nThe network is disconnected. Its {} components do not synchronise with each other:\n",
                  components.size());
  for (const std::vector<tdma::node_id>& part : components)
    text += fmt::format("  {}: {}\n", counted(std::ssize(part), "node"), enumerate(graph.names_of(part), 60));
  return text;
}

std::string as_text(const analysis::check_result& result, const tdma::notes& remarks) {
  std::string text =
      fmt::format("{}: {}.\n\n{}", name_of(result.answer), headline(result), describe(result.config));
  if (result.edited_model)
    text += fmt::format("Model    {}\n", *result.edited_model);
  text += fmt::format("{:<9}{} (engine: {})\n", result.answer == verdict::unknown ? "Cause" : "Basis",
                      result.basis, name_of(result.used));
  if (const auto& zones = result.zones)
    text += fmt::format("Zones    {} stored, {} visited, on {}\n",
                        with_thousands(static_cast<std::int64_t>(zones->zones_stored)),
                        with_thousands(static_cast<std::int64_t>(zones->zones_visited)),
                        counted(static_cast<std::int64_t>(zones->discrete_states), "discrete state"));
  text += assumptions_text(remarks, result.edited_model);
  if (result.counterexample)
    text += "\n" + join(explain(*result.counterexample), "\n") + "\n";
  if (result.model_story)
    text += "\n" + run_text(*result.model_story, 12);
  if (result.vacuous == analysis::vacuity::time_lock)
    text += fmt::format("Time stops: {}.\n", result.model_story->conclusion);
  // The rest is theory of the shipped protocol.
  if (result.edited_model)
    return text;
  if (result.margins)
    text += margins_text(*result.margins, result.config, result.answer != verdict::unknown);
  if (result.margins && result.answer == verdict::safe && !result.margins->links.empty() &&
      result.margins->links[0].least() <= 0)
    text += "A margin at or below zero is not reached here: no run has the clocks' phases that its bound "
            "assumes.\n";
  if (result.config.graph().is_clique())
    text += constraints_text(result);
  return text + components_text(result.config.graph());
}

/// A number where JSON readers can hold it exactly as an integer, else its digits as text.
json exact(wide value) {
  return value <= INT64_MAX && value >= INT64_MIN ? json(static_cast<std::int64_t>(value))
                                                  : json(fmt::to_string(value));
}

json as_json(const analysis::check_result& result, const tdma::notes& remarks) {
  const tdma::topology& graph = result.config.graph();
  json out{{"verdict", name_of(result.answer)},
           {"engine", name_of(result.used)},
           {"basis", result.basis},
           {"nodes", graph.size()},
           {"links", graph.link_count()},
           {"assumptions", assumptions_for(result.edited_model)},
           {"notes", remarks}};
  if (result.edited_model)
    out["model"] = *result.edited_model;
  if (result.vacuous == analysis::vacuity::time_lock)
    out["vacuous"] = "time-lock";
  if (result.vacuous == analysis::vacuity::inactive)
    out["vacuous"] = "inactive";
  if (const auto& zones = result.zones)
    out.update({{"zones_stored", zones->zones_stored},
                {"zones_visited", zones->zones_visited},
                {"discrete_states", zones->discrete_states}});
  if (result.counterexample)
    out["explanation"] = explain(*result.counterexample);
  if (result.model_story)
    out["explanation"] = json::array({result.model_story->conclusion, result.model_story->final_state});
  if (result.margins)
    add_margins(out, *result.margins, result.config);
  if (graph.is_clique())
    for (int k = 1; const tdma::inequality& c : tdma::constraints_of(result.config).c)
      out["constraints"][fmt::format("c{}", k++)] = {
          {"holds", c.holds()}, {"left", exact(c.left)}, {"right", exact(c.right)}};
  for (const std::vector<tdma::node_id>& part : graph.components())
    out["components"].push_back(graph.names_of(part));
  out["config"] = tdma::to_json(result.config);
  return out;
}

} // namespace

std::string describe(const tdma::configuration& config) {
  const tdma::topology& graph = config.graph();
  const tdma::timing& time = config.time;
  const double ppm =
      1e6 * static_cast<double>(time.max - time.min) / static_cast<double>(time.max + time.min);
  return fmt::format("Network  {}: {}, {}\nTiming   frame {} slots ({} active), k0 {}, guard {}, tail {}, "
                     "min:max {}:{} (±{:.6g} ppm){}\n",
                     graph.description(), counted(graph.size(), "node"), counted(graph.link_count(), "link"),
                     time.frame, time.active, time.k0, time.guard, time.tail, time.min, time.max, ppm,
                     config.clock ? ", clock " + config.clock->text() + " Hz" : "");
}

std::vector<std::string> assumptions_for(const std::optional<std::string>& edited_model) {
  if (edited_model)
    return {"the model as written"};
  return {assumptions.begin(), assumptions.end()};
}

std::string assumptions_text(const tdma::notes& remarks, const std::optional<std::string>& edited_model) {
  std::string text = fmt::format("Assumes  {}\n", join(assumptions_for(edited_model), "; "));
  for (const std::string& remark : remarks)
    text += fmt::format("Note     {}\n", remark);
  return text;
}

std::string render(const analysis::check_result& result, const tdma::notes& remarks, style as) {
  return as == style::data ? dumped(as_json(result, remarks)) : as_text(result, remarks);
}

} // namespace tdmacheck::report
