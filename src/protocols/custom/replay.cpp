#include "protocols/custom/replay.hpp"

#include "replay/run_chart.hpp"
#include "replay/run_data.hpp"
#include "replay/story.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::custom {
namespace {

void add_review(document::result& out, const replay::model_trace& trace,
                const replay::model_replay& replayed) {
  replay::add_premises(out, trace.model, trace.constants, trace.asked.fair);
  out.add_fact("Property", trace.asked.title(), document::audience::reviewer);
  out.inputs = to_text(trace);
  out.add_heading("The run");
  add_chart(out, replayed);
}

} // namespace

bool is_model_trace(const nlohmann::json& trace) {
  return trace.contains("model") && !trace.contains("config");
}

protocol::answer replay_model_trace(const nlohmann::json& trace, const std::filesystem::path& file,
                                    const protocol::request& asked) {
  const replay::model_trace run = replay::model_trace_from(trace, file);
  const replay::model_replay replayed = replay::replay(run, asked.limits);
  protocol::answer result{.shown = document::result("replay", asked.wanted),
                          .ends_in = replayed.valid ? protocol::status::yes : protocol::status::no};
  document::result& out = result.shown;
  out.mood = replayed.valid ? document::tone::bad : document::tone::undecided;
  out.headline =
      fmt::format("The trace is {}: {}", replayed.valid ? "a real run" : "rejected", replayed.conclusion);
  out.headline_is_in_body = true;
  out.data()["valid"] = replayed.valid;
  out.data()["steps"] = replayed.steps.size();
  out.data()[replayed.valid ? "conclusion" : "reason"] = replayed.conclusion;
  out.data()["last_state"] = replayed.final_state;
  if (asked.wanted.data)
    out.data()["run"] = data_of(replayed, asked.wanted.processes);
  constexpr std::size_t most_entries = 2000;
  if (asked.wanted.prose)
    out.add(story_of(replayed, asked.wanted.processes, most_entries), document::audience::user);
  out.add_sentence(out.headline, document::audience::user);
  if (asked.wanted.review)
    add_review(out, run, replayed);
  return result;
}

} // namespace tdmacheck::custom
