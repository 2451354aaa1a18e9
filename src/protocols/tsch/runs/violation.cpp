#include "protocols/tsch/runs/violation.hpp"

#include "protocols/tsch/runs/cause.hpp"
#include "protocols/tsch/runs/configuration_data.hpp"
#include "protocols/tsch/runs/offset_chart.hpp"
#include "protocols/tsch/runs/replay.hpp"
#include "protocols/tsch/runs/trace_file.hpp"
#include "protocols/tsch/settings/deployment.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::tsch {
namespace {

std::vector<std::string> add_story(document::result& out, const trace& run, int depth, const budget& limits) {
  history offsets(run, limits);
  std::vector<std::string> sentences = cause_of(run, offsets);
  if (depth == 0)
    out.add(document::passage().add_all(sentences));
  else
    out.continue_with(document::passage().add_all(sentences, depth));
  if (out.wanted.review)
    out.add(picture_of(offset_chart(run, offsets)));
  return sentences;
}

} // namespace

violation::violation(trace run, const budget& limits) : run_(std::move(run)) {
  if (const replay_result replayed = replay(run_, limits); !replayed.is_violation())
    throw std::logic_error("the engine's run does not replay: " + replayed.rejection);
}

std::string violation::file_text() const { return tsch::file_text(run_); }

std::vector<std::string> violation::explain(document::result& out, int depth) const {
  return add_story(out, run_, depth, {});
}

protocol::answer replay_trace(const nlohmann::json& written, const std::filesystem::path& file,
                              const protocol::request& asked) {
  const trace run = trace_from(written, file);
  const replay_result replayed = replay(run, asked.limits);
  protocol::answer result{.shown = document::result("replay", asked.wanted)};
  document::result& out = result.shown;
  describe(out, deployment{.config = run.config});
  if (asked.wanted.review)
    out.inputs += file_text(run);
  document::value& data = out.data();
  if (asked.wanted.data)
    data["config"] = to_json(run.config);
  data["valid"] = replayed.is_violation();
  data["steps"] = written.at("steps").size();
  if (!replayed.is_violation()) {
    result.ends_in = protocol::status::no;
    out.headline = "The trace is rejected: " + replayed.rejection + ".";
    data["reason"] = replayed.rejection;
    return result;
  }
  out.mood = document::tone::bad;
  out.headline = "The trace is a real violation.";
  data["sender"] = run.config.graph().names[run.miss.sender];
  data["listener"] = run.config.graph().names[run.miss.listener];
  data["slot"] = run.miss.slot;
  out.add_heading("The violation");
  data["explanation"] = add_story(out, run, 0, asked.limits);
  return result;
}

} // namespace tdmacheck::tsch
