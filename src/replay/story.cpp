#include "replay/story.hpp"

#include "support/text.hpp"

namespace tdmacheck::replay {

document::passage story_of(const model_replay& replayed, std::size_t most, int depth) {
  const std::size_t skipped = replayed.steps.size() - std::min(most, replayed.steps.size());
  document::passage story;
  if (skipped != 0)
    story.add(
        fmt::format("({}; --trace keeps them)", counted(static_cast<std::int64_t>(skipped), "earlier step")),
        depth);
  for (std::size_t k = skipped; k < replayed.steps.size(); ++k) {
    const model_replay::step& step = replayed.steps[k];
    if (k == replayed.loop)
      story.add("The loop:", depth + 3);
    std::string line = fmt::format("{:>4}  at {:<8} {}", k + 1, step.time, step.action);
    if (!step.changes.empty())
      line += "  {" + step.changes + "}";
    story.add(std::move(line), depth);
  }
  if (!replayed.final_state.empty())
    story.add("Last state: " + replayed.final_state, depth);
  return story;
}

void add_steps(document::result& out, const model_replay& replayed) {
  constexpr std::size_t most = 2000;
  constexpr document::audience reviewer = document::audience::reviewer;
  const std::size_t skipped = replayed.steps.size() - std::min(most, replayed.steps.size());
  out.add_heading("The run");
  if (skipped != 0)
    out.add_sentence(fmt::format("These are the last {} steps.", most), reviewer);
  document::table steps{.columns = {{"step"}, {"time"}, {"transition"}, {"changes"}}};
  for (std::size_t k = skipped; k < replayed.steps.size(); ++k) {
    const model_replay::step& step = replayed.steps[k];
    std::string number = std::to_string(k + 1);
    if (replayed.loop && k >= *replayed.loop)
      number += " (loop)";
    steps.rows.push_back({number, step.time, step.action, step.changes});
  }
  out.add(std::move(steps), reviewer);
  out.add_sentence("Last state: " + replayed.final_state, reviewer);
}

} // namespace tdmacheck::replay
