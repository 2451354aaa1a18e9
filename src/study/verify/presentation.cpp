#include "study/verify/presentation.hpp"

#include "replay/story.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::study {
namespace {

using form = explore::extreme::form;

/// The depth of all that stands under a property's verdict.
constexpr int detail = 1;
constexpr std::size_t most_steps_shown = 30;

std::string sentence_of(const property_result::bound& bound, bool supremum) {
  if (bound.found.kind == form::no_state)
    return bound.quantity + ": no reachable state meets the condition";
  if (bound.found.kind == form::unbounded)
    return bound.quantity + " is unbounded";
  std::string comparison = supremum ? "<" : ">";
  if (bound.found.kind == form::attained)
    comparison += '=';
  return fmt::format("{} {} {}", bound.quantity, comparison, bound.found.value);
}

void add_run(document::passage& text, const replay::model_replay& story, property_result::answer verdict) {
  if (verdict == property_result::answer::satisfied) {
    text.add(
        fmt::format("A witness of {} replays; --trace keeps it.", counted(std::ssize(story.steps), "step")),
        detail);
    return;
  }
  const document::passage steps = replay::story_of(story, most_steps_shown, detail);
  text.lines.insert(text.lines.end(), steps.lines.begin(), steps.lines.end());
  text.add(fmt::format("The run replays: {}.", story.conclusion), detail);
}

document::passage passage_of(const property_result& result) {
  std::string verdict = fmt::format("{}: {}", name_of(result.verdict), result.asked.title());
  if (result.asked.fair)
    verdict += "  (under weak fairness)";
  document::passage text;
  text.add(std::move(verdict));
  for (const property_result::bound& bound : result.bounds)
    text.add(sentence_of(bound, result.supremum), detail);
  if (result.run)
    add_run(text, result.run->story, result.verdict);
  else if (!result.reason.empty()) // The lines that quote the source go to standard error.
    text.add(result.reason.substr(0, result.reason.find('\n')), detail);
  if (!result.refused)
    text.add(fmt::format("{} stored, {} visited",
                         counted(static_cast<std::int64_t>(result.counts.zones_stored), "zone"),
                         with_thousands(static_cast<std::int64_t>(result.counts.zones_visited))),
             detail);
  return text;
}

document::value data_of(const property_result::bound& bound) {
  document::value data{{"expression", bound.quantity},
                       {"value", nullptr},
                       {"strict", bound.found.kind == form::approached},
                       {"unbounded", bound.found.kind == form::unbounded}};
  if (bound.found.kind == form::attained || bound.found.kind == form::approached)
    data["value"] = bound.found.value;
  return data;
}

document::value data_of(const property_result& result) {
  document::value data{{"query", result.asked.title()}, {"verdict", name_of(result.verdict)}};
  if (result.refused)
    data["error"] = result.reason;
  else if (!result.reason.empty())
    data["reason"] = result.reason;
  for (const property_result::bound& bound : result.bounds)
    data["values"].push_back(data_of(bound));
  if (result.run) {
    const replay::model_replay& story = result.run->story;
    data["trace"] = {
        {"steps", story.steps.size()}, {"conclusion", story.conclusion}, {"last_state", story.final_state}};
  }
  data["discrete_states"] = result.counts.discrete_states;
  data["zones_stored"] = result.counts.zones_stored;
  data["zones_visited"] = result.counts.zones_visited;
  return data;
}

} // namespace

void add_results(document::result& out, std::span<const property_result> results) {
  document::value list = document::value::array();
  std::uint64_t most_zones = 0;
  for (const property_result& result : results) {
    out.continue_with(passage_of(result));
    list.push_back(data_of(result));
    most_zones = std::max(most_zones, result.counts.zones_stored);
  }
  out.data()["results"] = std::move(list);
  out.data()["zones_stored"] = most_zones;
}

} // namespace tdmacheck::study
