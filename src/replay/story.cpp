#include "replay/story.hpp"

#include "replay/outline.hpp"
#include "replay/state_text.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace tdmacheck::replay {
namespace {

constexpr std::size_t most_participants = 4;
constexpr std::size_t most_changes = 8;
constexpr std::size_t most_processes = 30;

void add_entries(document::passage& story, const model_replay& run, const outline& shown, int depth) {
  const auto time_of = [&](const stretch& entry) {
    return time_text(shown.step(entry.end() - 1).time, run.scale);
  };
  std::size_t number_width = 4;
  std::size_t time_width = 1;
  for (const stretch& entry : shown.entries()) {
    number_width = std::max(number_width, shown.numbers(entry.first, entry.length).size());
    time_width = std::max(time_width, time_of(entry).size());
  }
  bool is_in_loop = false;
  for (const stretch& entry : shown.entries()) {
    if (shown.is_in_loop(entry) && !is_in_loop)
      story.add("The loop:", depth);
    is_in_loop = shown.is_in_loop(entry);
    std::string_view preposition = "at";
    std::string action;
    if (entry.distance) {
      preposition = "to";
      action = "(" + shown.caption(entry) + ")";
    } else {
      action = transition_text(run, shown.step(entry.first), most_participants);
    }
    if (const std::vector<std::string> changes = shown.changes(entry); !changes.empty())
      action += "  {" + abridged(changes, most_changes) + "}";
    const std::string head = fmt::format("{:>{}}  {} {:<{}}  ", shown.numbers(entry.first, entry.length),
                                         number_width, preposition, time_of(entry), time_width);
    add_wrapped(story, head + action, head.size() + 2, depth);
  }
}

} // namespace

document::passage story_of(const model_replay& run, std::span<const std::string> processes,
                           std::size_t most_entries, int depth) {
  const outline shown(run, processes, most_entries);
  document::passage story;
  story.add_all(shown.omissions(), depth);
  add_entries(story, run, shown, depth);
  if (run.first_state) {
    run_cursor last(run);
    last.advance_to(run.steps.size());
    story.add(fmt::format("Last state, at {}:", time_text(last.time(), run.scale)), depth);
    std::ranges::move(state_text(last, processes, most_processes, depth + 1).lines,
                      std::back_inserter(story.lines));
  }
  return story;
}

void add_premises(document::result& out, const language::source& model, const model::constants& constants,
                  bool is_fair) {
  constexpr document::audience reviewer = document::audience::reviewer;
  std::string assumed = "the model as written";
  if (is_fair)
    assumed += ", and weak fairness";
  out.add_fact("Assumes", std::move(assumed), reviewer);
  out.add_fact("Model", model.name, reviewer);
  constexpr std::size_t most_letters = 400;
  for (const auto& [name, values] : constants)
    out.add_fact(name, shortened(fmt::format("{}", fmt::join(values, ", ")), most_letters), reviewer);
}

} // namespace tdmacheck::replay
