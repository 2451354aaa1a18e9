#include "report/solve_report.hpp"

#include "report/check_report.hpp"
#include "report/margins.hpp"
#include "report/violation.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "tdma/trace_file.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::report {
namespace {

using analysis::boundary;
using analysis::safe_range;

std::string story_of(const std::optional<tdma::trace>& run) {
  return run ? "  " + join(explain(*run), "\n  ") + "\n" : "";
}

std::string boundary_text(std::string_view name, const boundary& end, std::string_view beyond) {
  if (!end.unsafe)
    return end.exact
               ? fmt::format("\nNo {} {} {} is valid.\n", name, beyond, end.safe.text())
               : fmt::format("\nEvery {} {} {} that was tried is unknown.\n", name, beyond, end.safe.text());
  const std::string gap =
      end.exact ? "" : fmt::format(" (the boundary lies between that and {})", end.safe.text());
  return fmt::format("\nAt {} {} it is unsafe{}:\n{}", name, end.unsafe->text(), gap,
                     story_of(end.counterexample));
}

std::string as_text(const safe_range& found, const tdma::notes& remarks) {
  const std::string_view name = name_of(found.solved);
  std::string text = found.smallest ? fmt::format("{} is safe from {} to {}", name,
                                                  found.smallest->safe.text(), found.largest->safe.text())
                                    : fmt::format("No {} is {}safe", name, found.exact ? "" : "proved ");
  text += found.exact ? ".\n\n" : fmt::format("; this is not exact, because {}.\n\n", found.doubt);
  text += describe(found.counterexample ? found.counterexample->config : found.config) +
          assumptions_text(remarks);
  if (found.smallest)
    return text + boundary_text(name, *found.smallest, "below") +
           boundary_text(name, *found.largest, "above");
  if (found.counterexample)
    text += "\nFor example:\n" + story_of(found.counterexample) +
            margins_text(lineage::diagnose(found.counterexample->config), found.counterexample->config);
  return text;
}

json number_of(const std::optional<decimal>& value) { return value ? json::parse(value->text()) : json(); }

json as_json(const safe_range& found, const tdma::notes& remarks) {
  json out{{"parameter", name_of(found.solved)}, {"exact", found.exact}};
  for (const auto& [key, beyond, end] : {std::tuple{"smallest", "unsafe_below", &found.smallest},
                                         {"largest", "unsafe_above", &found.largest}}) {
    out[key] = *end ? number_of((*end)->safe) : json();
    out[beyond] = *end ? number_of((*end)->unsafe) : json();
  }
  out.update({{"assumptions", assumptions}, {"notes", remarks}, {"config", tdma::to_json(found.config)}});
  return out;
}

} // namespace

std::string render(const safe_range& found, const tdma::notes& remarks, style as) {
  return as == style::data ? dumped(as_json(found, remarks)) : as_text(found, remarks);
}

std::string render(const analysis::slot_solution& found, const tdma::notes& remarks, style as) {
  if (!found.guards)
    return as == style::data
               ? dumped({{"guard", nullptr},
                         {"smallest", nullptr},
                         {"largest", nullptr},
                         {"exact", found.answer == verdict::unsafe},
                         {"reason", found.obstacle}})
               : fmt::format("{}: {}.\n",
                             found.answer == verdict::unsafe ? "No assignment exists" : "unknown",
                             found.obstacle);
  const tdma::configuration& config = found.guards->config;
  if (as == style::data) {
    json out{{"guard", config.time.guard}, {"tsn", config.net->tsn}};
    out.update(as_json(*found.guards, remarks));
    return dumped(out);
  }
  std::vector<std::string> slots;
  for (const tdma::slot s : config.net->tsn)
    slots.push_back(std::to_string(s));
  return fmt::format("These slots are checked to be safe with a guard from {} to {}. Others may need "
                     "less.\n\n{}{}Slots    {}\n",
                     config.time.guard, found.guards->largest->safe.text(), describe(config),
                     assumptions_text(remarks), join(slots, ",")) +
         margins_text(lineage::diagnose(config), config);
}

std::string slots_csv(const tdma::layout& net) {
  std::string text = "node,slot\n";
  for (tdma::node_id k = 0; k < net.graph.size(); ++k)
    text += fmt::format("{},{}\n", csv_cell(net.graph.names[k]), net.tsn[k]);
  return text;
}

} // namespace tdmacheck::report
