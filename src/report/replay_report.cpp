#include "report/replay_report.hpp"

#include "report/check_report.hpp"
#include "report/violation.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::report {
namespace {

json verdict_on(bool valid, std::size_t steps) { return {{"valid", valid}, {"steps", steps}}; }

std::string steps_text(const tdma::trace& run) {
  const tdma::configuration& config = run.config;
  std::string text =
      fmt::format("\n{:>6} {:>14}  {:<10} {:<26} {}\n", "step", "time", "node", "action", "then");
  std::size_t number = 0;
  tdma::replay(run, [&](const tdma::trace::step& s, std::span<const tdma::node_state> nodes) {
    constexpr std::array modes{"WAIT", "GO_SEND", "SENDING"};
    const tdma::node_state& n = nodes[s.node];
    text += fmt::format(
        "{:>6} {:>14}  {:<10} {:<26} slot {}, tick {}, {}\n", ++number, s.time, config.graph().names[s.node],
        s.is_send() ? "starts its message" : fmt::format("{} of {}", counted(s.count, "tick"), s.period),
        n.slots % config.time.frame, n.clk, modes.at(static_cast<std::size_t>(n.mode)));
  });
  return text;
}

} // namespace

std::string render_replay(const tdma::trace& run, const explained_run& replayed, style as) {
  const tdma::replay_result& end = replayed.end;
  if (as == style::text) {
    std::string text = describe(run.config);
    if (run.clocks.empty())
      text += steps_text(run);
    else
      text += fmt::format("\nThe clocks' schedules give {}, which are not listed.\n",
                          counted(static_cast<std::int64_t>(end.steps), "step"));
    if (!end.found)
      return text + "\nThe trace is rejected: " + end.rejection + ".\n";
    return text + "\nThe trace is a real violation.\n" + join(replayed.sentences, "\n") + "\n";
  }
  json out = verdict_on(end.found.has_value(), run.clocks.empty() ? run.steps.size() : end.steps);
  if (end.found)
    out.update({{"sender", run.config.graph().names[end.found->sender]},
                {"neighbour", run.config.graph().names[end.found->neighbour]},
                {"explanation", replayed.sentences}});
  else
    out["reason"] = end.rejection;
  return dumped(out);
}

std::string run_text(const analysis::model_replay& replayed, std::size_t most) {
  const std::size_t skipped = replayed.steps.size() - std::min(most, replayed.steps.size());
  std::string text = skipped == 0 ? ""
                                  : fmt::format("  ({}; --trace keeps them)\n",
                                                counted(static_cast<std::int64_t>(skipped), "earlier step"));
  for (std::size_t k = skipped; k < replayed.steps.size(); ++k) {
    const analysis::model_replay::step& s = replayed.steps[k];
    if (k == replayed.loop)
      text += "        The loop:\n";
    text += fmt::format("  {:>4}  at {:<8} {}{}\n", k + 1, s.time, s.action,
                        s.changes.empty() ? "" : "  {" + s.changes + "}");
  }
  return replayed.final_state.empty() ? text : text + "  Last state: " + replayed.final_state + "\n";
}

std::string render_replay(const analysis::model_replay& replayed, style as) {
  if (as == style::text)
    return fmt::format("{}\nThe trace is {}: {}\n", run_text(replayed, replayed.steps.size()),
                       replayed.valid ? "a real run" : "rejected", replayed.conclusion);
  json out = verdict_on(replayed.valid, replayed.steps.size());
  out[replayed.valid ? "conclusion" : "reason"] = replayed.conclusion;
  out["last_state"] = replayed.final_state;
  return dumped(out);
}

} // namespace tdmacheck::report
