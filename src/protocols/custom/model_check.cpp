#include "protocols/custom/model_check.hpp"

#include "explore/liveness/time_lock.hpp"
#include "explore/reach/search.hpp"
#include "language/priorities.hpp"
#include "protocols/custom/activity.hpp"
#include "replay/run_chart.hpp"
#include "replay/run_data.hpp"
#include "replay/story.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::custom {
namespace {

using end = explore::outcome::end;
using replay::property;

class model_run final : public protocol::counterexample {
public:
  model_run(replay::model_trace trace, replay::model_replay replayed)
      : trace_(std::move(trace)), replayed_(std::move(replayed)) {}

  std::string file_text() const override { return to_text(trace_); }

  std::vector<std::string> explain(document::result& out, int depth) const override {
    constexpr std::size_t most_entries = 20;
    out.add(story_of(replayed_, out.wanted.processes, most_entries, depth + 1), document::audience::user);
    if (trace_.asked.kind == property::form::time_lock)
      out.continue_with(document::passage().add(fmt::format("Time stops: {}.", replayed_.conclusion), depth));
    if (out.wanted.review)
      add_chart(out, replayed_);
    if (out.wanted.data && out.command == "check") // Other commands may explain several runs.
      out.data()["run"] = data_of(replayed_, out.wanted.processes);
    return {replayed_.conclusion, replayed_.final_state};
  }

private:
  replay::model_trace trace_;
  replay::model_replay replayed_;
};

class model_check {
public:
  model_check(const protocol::model_file& model, const protocol::automata& configured,
              const explore::search_options& options, const budget& limits)
      : model_(model), configured_(configured), options_(options), limits_(limits) {}

  protocol::finding run() && {
    try {
      search();
    } catch (const limit_reached& limit) {
      conclude(verdict::unknown, limit.what());
    }
    return std::move(result_);
  }

private:
  void conclude(verdict answer, std::string basis) {
    result_.answer = answer;
    result_.basis = std::move(basis);
  }

  void search() {
    model::instance system(model_.resolved, configured_.constants, limits_);
    const model::formula broken = protocol::violation(system, configured_.invariant, model_.text.name);
    activity seen(system, configured_.signs_of_life);
    explore::question asked{.goals = seen.goals()};
    asked.goals.push_back({.holds = broken});
    std::optional<explore::outcome> violation;
    const auto note = [&](std::size_t goal, explore::outcome reached) {
      if (goal + 1 == asked.goals.size())
        violation = std::move(reached);
      else if (reached.kind == end::found)
        seen.note_reached(goal);
    };
    const model::network& net = system.net();
    explore::outcome found = explore::search_each(net, asked, options_, limits_, note);
    if (violation)
      found = std::move(*violation);
    result_.zones = found.counts;
    if (found.kind == end::exhausted)
      return rule_out_vacuity(net, seen.what_never_happens());
    const language::source invariant{"the invariant", configured_.invariant};
    conclude_from(found, {.kind = property::form::query, .text = invariant}, net);
  }

  /// Concludes from a search that found a run against `asked`, a run-time error, or a limit.
  void conclude_from(const explore::outcome& found, const property& asked, const model::network& net) {
    if (found.kind == end::unknown)
      return conclude(verdict::unknown, found.reason);
    replay::model_trace trace{model_.text, configured_.constants, asked, found.kind == end::fault};
    trace.set_run(found.run, net);
    replay::model_replay replayed = replay::replay(trace, model_.resolved, limits_);
    if (!replayed.valid)
      throw std::logic_error("the zone engine's run does not replay: " + replayed.conclusion);
    if (found.kind == end::fault) {
      result_.run_time_error = replayed.conclusion;
      conclude(verdict::unknown, found.reason);
    } else {
      conclude(verdict::unsafe, "a run from the zone graph, replayed");
    }
    result_.run = std::make_shared<model_run>(std::move(trace), std::move(replayed));
  }

  /// A time-lock comes first, because it is a cause, and has a run to show.
  void rule_out_vacuity(const model::network& net, const std::optional<std::string>& inactivity) {
    const explore::outcome lock = explore::find_time_lock(net, options_, limits_);
    if (lock.kind == end::found) {
      conclude_from(lock, {.kind = property::form::time_lock}, net);
      result_.vacuous = protocol::vacuity::time_lock;
      if (inactivity)
        result_.basis += "; also, " + *inactivity;
    } else if (inactivity) {
      conclude(verdict::unknown, *inactivity);
      result_.vacuous = protocol::vacuity::inactive;
    } else if (lock.kind == end::exhausted) {
      conclude(verdict::safe, "the whole zone graph, in which no state breaks the invariant; time can always "
                              "pass, and every node takes part");
    } else {
      conclude(verdict::unknown,
               "no state breaks the invariant, but whether time can stop is not known: " + lock.reason);
    }
  }

  const protocol::model_file& model_;
  const protocol::automata& configured_;
  const explore::search_options& options_;
  const budget& limits_;
  protocol::finding result_{.used = protocol::engine::zones, .zones = explore::zone_counts{}};
};

} // namespace

protocol::finding check_model(const protocol::model_file& model, const protocol::automata& configured,
                              const explore::search_options& options, const budget& limits) {
  if (const auto* order = language::priorities_without_default(model.resolved))
    language::refuse_missing_default(*order);
  return model_check(model, configured, options, limits).run();
}

} // namespace tdmacheck::custom
