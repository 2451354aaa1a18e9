#include "protocols/gmac/story/replay_result.hpp"

#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/pictures/timeline.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "protocols/gmac/story/description.hpp"
#include "protocols/gmac/story/times.hpp"
#include "protocols/gmac/story/violation.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

using document::audience;

std::string action_of(const trace::step& taken, const topology& graph) {
  if (taken.fails)
    return "fails";
  if (!taken.lost.empty())
    return "starts its message, missed by " + enumerate(graph.names_of(taken.lost));
  if (taken.is_send())
    return "starts its message";
  return fmt::format("{} of {}", counted(taken.count, "tick"), taken.period);
}

document::table steps_table(const trace& run) {
  constexpr std::array modes{"WAIT", "GO_SEND", "SENDING"};
  const configuration& config = run.config;
  document::table steps{.columns = {{.title = "step", .least_width = 4, .holds_numbers = true},
                                    {.title = "time", .least_width = 13, .holds_numbers = true},
                                    {.title = "node", .least_width = 9},
                                    {.title = "action", .least_width = 25},
                                    {.title = "then"}}};
  if (config.clock)
    steps.columns.insert(steps.columns.begin() + 2, {.title = "real time", .holds_numbers = true});
  replay(run, [&](const trace::step& taken, std::span<const node_state> nodes) {
    const node_state& after = nodes[taken.node];
    steps.rows.push_back({std::to_string(steps.rows.size() + 1), std::to_string(taken.time),
                          config.graph().names[taken.node], action_of(taken, config.graph()),
                          fmt::format("slot {}, tick {}, {}", after.slots % config.time.frame, after.clk,
                                      modes.at(static_cast<std::size_t>(after.mode)))});
    if (config.clock)
      steps.rows.back().emplace(steps.rows.back().begin() + 2, time_text(taken.time, config));
  });
  return steps;
}

void add_data(document::value& data, const trace& run, const explained_run& replayed) {
  const replay_result& end = replayed.end;
  data["valid"] = end.found.has_value();
  data["steps"] = run.clocks.empty() ? run.steps.size() : end.steps;
  if (!end.found) {
    data["reason"] = end.rejection;
    return;
  }
  data["sender"] = run.config.graph().names[end.found->sender];
  data["neighbour"] = run.config.graph().names[end.found->neighbour];
  data["explanation"] = replayed.sentences;
}

void add_review(document::result& out, const std::shared_ptr<const violating_run>& stored,
                const budget& limits) {
  const trace& run = stored->run();
  const explained_run& replayed = stored->explained();
  out.add_fact("Assumes", join(assumptions_of(run.config), "; "), audience::reviewer);
  if (run.clocks.empty() && run.config.is_ideal()) {
    for (const trace::step& each : run.steps)
      out.inputs += fmt::format("{} {} {} {}\n", each.time, each.node, each.count, each.period);
  } else {
    out.inputs += to_text(run);
  }
  protocol::picture_request known;
  if (replayed.end.found) {
    known.answer = verdict::unsafe;
    known.violations.push_back({.run = stored});
    out.add_heading("The violation");
    out.add(document::passage().add_all(replayed.sentences), audience::reviewer);
    add_timeline(out, run);
  }
  out.add_heading("The network");
  configured(run.config).add_picture(out, known, limits);
}

} // namespace

protocol::answer replay_trace(const nlohmann::json& written, const std::filesystem::path& file,
                              const protocol::request& asked) {
  const auto stored = std::make_shared<const violating_run>(trace_from(written, file));
  const trace& run = stored->run();
  const explained_run& replayed = stored->explained();
  const bool is_real = replayed.end.found.has_value();
  protocol::answer result{.shown = document::result("replay", asked.wanted),
                          .ends_in = is_real ? protocol::status::yes : protocol::status::no};
  document::result& out = result.shown;
  out.mood = is_real ? document::tone::bad : document::tone::undecided;
  out.headline =
      is_real ? "The trace is a real violation." : "The trace is rejected: " + replayed.end.rejection + ".";
  out.headline_is_in_body = true;
  describe(out, run.config);
  add_data(out.data(), run, replayed);
  if (asked.wanted.prose && run.clocks.empty())
    out.add(steps_table(run), audience::user);
  if (!run.clocks.empty())
    out.add_sentence(fmt::format("The clocks' schedules give {}, which are not listed.",
                                 counted(static_cast<std::int64_t>(replayed.end.steps), "step")));
  out.add(document::passage().add(out.headline).add_all(replayed.sentences), audience::user);
  if (asked.wanted.review)
    add_review(out, stored, asked.limits);
  return result;
}

} // namespace tdmacheck::gmac
