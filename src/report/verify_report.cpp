#include "report/verify_report.hpp"

#include "report/replay_report.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::report {
namespace {

using analysis::property_result;
using form = explore::extreme::form;

std::string text_of(const property_result& r) {
  std::string text = fmt::format("{}: {}{}\n", name_of(r.verdict), r.asked.title(),
                                 r.asked.fair ? "  (under weak fairness)" : "");
  for (const auto& [quantity, found] : r.extremes)
    text +=
        found.kind == form::no_state ? fmt::format("  {}: no reachable state meets the condition\n", quantity)
        : found.kind == form::unbounded ? fmt::format("  {} is unbounded\n", quantity)
                                        : fmt::format("  {} {}{} {}\n", quantity, r.supremum ? '<' : '>',
                                                      found.kind == form::attained ? "=" : "", found.value);
  if (!r.reason.empty() && !r.story)
    text += "  " + r.reason.substr(0, r.reason.find('\n')) + "\n";
  if (r.story && r.verdict != property_result::answer::satisfied)
    text += run_text(*r.story, 30) + "  The run replays: " + r.story->conclusion + ".\n";
  else if (r.story)
    text += fmt::format("  A witness of {} replays; --trace keeps it.\n",
                        counted(std::ssize(r.story->steps), "step"));
  if (!r.refused)
    text += fmt::format("  {} stored, {} visited\n",
                        counted(static_cast<std::int64_t>(r.counts.zones_stored), "zone"),
                        with_thousands(static_cast<std::int64_t>(r.counts.zones_visited)));
  return text;
}

json data_of(const property_result& r) {
  json out{{"query", r.asked.title()}, {"verdict", name_of(r.verdict)}};
  if (!r.reason.empty())
    out[r.refused ? "error" : "reason"] = r.reason;
  for (const auto& [quantity, found] : r.extremes) {
    const bool finite = found.kind == form::attained || found.kind == form::approached;
    out["values"].push_back({{"expression", quantity},
                             {"value", finite ? json(found.value) : json()},
                             {"strict", found.kind == form::approached},
                             {"unbounded", found.kind == form::unbounded}});
  }
  if (r.story)
    out["trace"] = {{"steps", r.story->steps.size()},
                    {"conclusion", r.story->conclusion},
                    {"last_state", r.story->final_state}};
  out.update({{"discrete_states", r.counts.discrete_states},
              {"zones_stored", r.counts.zones_stored},
              {"zones_visited", r.counts.zones_visited}});
  return out;
}

} // namespace

std::string render(std::span<const property_result> results, style as) {
  std::string text;
  json out{{"results", json::array()}, {"zones_stored", 0}};
  for (const property_result& r : results) {
    text += text_of(r);
    out["results"].push_back(data_of(r));
    out["zones_stored"] = std::max(out["zones_stored"].get<std::uint64_t>(), r.counts.zones_stored);
  }
  return as == style::text ? text : dumped(out);
}

} // namespace tdmacheck::report
