#include "report/replay_report.hpp"

#include "support/text.hpp"

namespace tdmacheck::report {

std::string run_text(const replay::model_replay& replayed, std::size_t most) {
  const std::size_t skipped = replayed.steps.size() - std::min(most, replayed.steps.size());
  std::string text = skipped == 0 ? ""
                                  : fmt::format("  ({}; --trace keeps them)\n",
                                                counted(static_cast<std::int64_t>(skipped), "earlier step"));
  for (std::size_t k = skipped; k < replayed.steps.size(); ++k) {
    const replay::model_replay::step& s = replayed.steps[k];
    if (k == replayed.loop)
      text += "        The loop:\n";
    text += fmt::format("  {:>4}  at {:<8} {}{}\n", k + 1, s.time, s.action,
                        s.changes.empty() ? "" : "  {" + s.changes + "}");
  }
  return replayed.final_state.empty() ? text : text + "  Last state: " + replayed.final_state + "\n";
}

} // namespace tdmacheck::report
