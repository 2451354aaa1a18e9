#include "study/verify/presentation.hpp"

#include "replay/run_chart.hpp"
#include "replay/run_data.hpp"
#include "replay/story.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::study {
namespace {

using form = explore::extreme::form;

/// The depth of all that stands under a property's verdict.
constexpr int detail = 1;
constexpr std::size_t most_entries = 30;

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

void add_run(document::passage& text, const replay::model_replay& story, property_result::answer verdict,
             const document::demand& wanted) {
  if (verdict == property_result::answer::satisfied) {
    text.add(
        fmt::format("A witness of {} replays; --trace keeps it.", counted(std::ssize(story.steps), "step")),
        detail);
    return;
  }
  const document::passage steps = replay::story_of(story, wanted.processes, most_entries, detail);
  text.lines.insert(text.lines.end(), steps.lines.begin(), steps.lines.end());
  text.add(fmt::format("The run replays: {}.", story.conclusion), detail);
}

/// An `E<>` or `E[]` that fails is the one violation without a run, and may be just what the user hoped for.
bool lacks_witness(const property_result& result) {
  return result.verdict == property_result::answer::violated && !result.run;
}

std::string verdict_of(const property_result& result) {
  std::string_view word = name_of(result.verdict);
  if (lacks_witness(result))
    word = "not satisfied";
  std::string verdict = fmt::format("{}: {}", word, result.asked.title());
  if (result.asked.fair)
    verdict += "  (under weak fairness)";
  return verdict;
}

/// What stands under the verdict, apart from a run.
document::passage details_of(const property_result& result) {
  document::passage text;
  for (const property_result::bound& bound : result.bounds)
    text.add(sentence_of(bound, result.supremum), detail);
  if (lacks_witness(result))
    text.add("The search is complete, and the model has no such run.", detail);
  if (!result.run && !result.reason.empty()) // The lines that quote the source go to standard error.
    text.add(result.reason.substr(0, result.reason.find('\n')), detail);
  if (!result.refused)
    text.add(fmt::format("{} stored, {} visited",
                         counted(static_cast<std::int64_t>(result.counts.zones_stored), "zone"),
                         with_thousands(static_cast<std::int64_t>(result.counts.zones_visited))),
             detail);
  return text;
}

void add_for_user(document::result& out, const property_result& result) {
  document::passage text;
  text.add(verdict_of(result));
  if (result.run)
    add_run(text, result.run->story, result.verdict, out.wanted);
  std::ranges::move(details_of(result).lines, std::back_inserter(text.lines));
  out.body.push_back({.content = std::move(text), .shown_to = document::audience::user, .continues = true});
}

void add_for_reviewer(document::result& out, const property_result& result) {
  out.add_heading(verdict_of(result));
  out.add(details_of(result), document::audience::reviewer);
  if (result.run)
    add_chart(out, result.run->story);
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

document::value data_of(const property_result& result, const document::demand& wanted) {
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
    if (wanted.data)
      data["trace"]["run"] = replay::data_of(story, wanted.processes);
  }
  data["discrete_states"] = result.counts.discrete_states;
  data["zones_stored"] = result.counts.zones_stored;
  data["zones_visited"] = result.counts.zones_visited;
  return data;
}

} // namespace

void add_summary(document::result& out, const loaded_model& model, std::span<const property_result> results) {
  using answer = property_result::answer;
  const auto count = [&](answer verdict) {
    return std::ranges::count(results, verdict, &property_result::verdict);
  };
  std::vector<std::string> counts;
  const auto without_witness = std::ranges::count_if(results, lacks_witness);
  if (count(answer::violated) != without_witness)
    counts.push_back(fmt::format("{} violated", count(answer::violated) - without_witness));
  if (without_witness != 0)
    counts.push_back(fmt::format("{} not satisfied", without_witness));
  for (const answer verdict : {answer::unknown, answer::satisfied})
    if (count(verdict) != 0)
      counts.push_back(fmt::format("{} {}", count(verdict), name_of(verdict)));
  out.headline =
      fmt::format("{}: {}", std::filesystem::path(model.text.name).filename().string(), enumerate(counts));
  out.headline_is_in_body = true;
  if (count(answer::violated) != without_witness)
    out.mood = document::tone::bad;
  else if (count(answer::satisfied) == std::ssize(results))
    out.mood = document::tone::good;

  const bool is_fair =
      std::ranges::any_of(results, [](const property_result& each) { return each.asked.fair; });
  replay::add_premises(out, model.text, model.constants, is_fair);
  out.inputs = fmt::format("{}\n{}\n", model.text.text, is_fair);
  for (const auto& [name, values] : model.constants)
    out.inputs += fmt::format("{}={}\n", name, fmt::join(values, ","));
  for (const property_result& result : results)
    out.inputs += result.asked.title() + "\n";
}

void add_results(document::result& out, std::span<const property_result> results) {
  document::value list = document::value::array();
  std::uint64_t most_zones = 0;
  for (const property_result& result : results) {
    if (out.wanted.prose)
      add_for_user(out, result);
    if (out.wanted.review)
      add_for_reviewer(out, result);
    list.push_back(data_of(result, out.wanted));
    most_zones = std::max(most_zones, result.counts.zones_stored);
  }
  out.data()["results"] = std::move(list);
  out.data()["zones_stored"] = most_zones;
}

} // namespace tdmacheck::study
