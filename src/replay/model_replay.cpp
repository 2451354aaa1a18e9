#include "replay/model_replay.hpp"

#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "replay/persistence_check.hpp"
#include "replay/simulator.hpp"
#include "replay/time_lock_check.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <numeric>

namespace tdmacheck::replay {
namespace {

using state = simulator::state;

struct rejection {
  std::string why;
};

std::string time_text(wide time, std::int64_t scale) {
  for (int places = 0; places <= 12; ++places)
    if (const wide digits = time * power_of_ten(places);
        digits % scale == 0 && digits / scale < power_of_ten(18))
      return decimal{static_cast<std::int64_t>(digits / scale), places}.text();
  return fmt::format("{}/{}", time, scale);
}

class model_replayer {
public:
  model_replayer(const model_trace& trace, const model::network& net)
      : run{2 * trace.scale}, trace_(trace), net_(net), simulator_(net, run.scale),
        is_location_(net.code.cells.size()) {
    for (model::process_id p = 0; p < net.processes.size(); ++p) {
      process_ids_[net.processes[p].name] = p;
      is_location_[net.processes[p].at] = true;
    }
  }

  void start() {
    std::vector<model::location_id> locations;
    for (std::size_t p = 0; p < std::min(trace_.initial.size(), net_.processes.size()); ++p) {
      const std::vector<model::location>& all = net_.processes[p].locations;
      locations.push_back(static_cast<model::location_id>(
          std::ranges::find(all, trace_.initial[p], &model::location::name) - all.begin()));
    }
    move_to(simulator_.start(locations), "it does not begin in an initial state");
    run.states.push_back(now);
  }

  void take(const model_trace::step& s, model_replay::step& shown) {
    run.delays.push_back(2 * std::clamp<std::int64_t>(s.delay, -1, INT64_MAX / 2));
    simulator::transition& taken = run.transitions.emplace_back();
    move_to(simulator_.after_delay(now, run.delays.back()), "an invariant or urgency forbids the delay");
    elapsed_ += s.delay;
    shown = {time_text(elapsed_, trace_.scale), "time passes", {}};
    if (s.edges.empty())
      return;
    std::ranges::transform(s.edges, std::back_inserter(taken),
                           [&](const auto& e) { return participant_of(e); });
    if (std::ranges::count(simulator_.offered(now), taken) == 0)
      throw rejection{"the transition is not enabled"};
    shown.action = describe(taken);
    const state before = now;
    move_to(simulator_.after(now, taken), "the transition breaks an invariant");
    shown.changes =
        join(variables([&](model::cell_id k) { return before.memory[k] != now.memory[k]; }), ", ");
  }

  /// Evaluates all that a search would evaluate in the last state, so that its faults show.
  void probe(const model::goal& goal) {
    simulator_.offered(now);
    simulator_.after_delay(now, 1);
    if (goal.forever) {
      holds(goal.forever->start.value_or(model::formula{}));
      holds(goal.forever->stay);
    }
  }

  bool holds(const model::formula& f) { return simulator_.holds(now, f); }

  [[nodiscard]] std::string describe_state() const {
    std::vector<std::string> parts;
    for (const model::process& p : net_.processes)
      parts.push_back(p.name + "." + p.locations[static_cast<std::size_t>(now.memory[p.at])].name);
    for (std::string& variable : variables([](model::cell_id) { return true; }))
      parts.push_back(std::move(variable));
    for (std::size_t x = 1; x < now.clocks.size(); ++x)
      parts.push_back(net_.clock_names[x] + "=" + time_text(now.clocks[x], run.scale));
    return join(parts, ", ");
  }

  state now;
  /// In half the trace's unit, so that there is a moment between any two of its own.
  concrete_run run;

private:
  void move_to(std::optional<state> next, const char* otherwise) {
    now = next ? std::move(*next) : throw rejection{otherwise};
  }

  [[nodiscard]] model::participant participant_of(const model_trace::edge& named) const {
    if (const auto id = process_ids_.find(named.process); id != process_ids_.end())
      if (const model::process& p = net_.processes[id->second];
          named.index < p.edges.size() && p.locations[p.edges[named.index].source].name == named.from &&
          p.locations[p.edges[named.index].target].name == named.to)
        return {id->second, named.index};
    throw rejection{
        fmt::format("{} has no edge {} from {} to {}", named.process, named.index, named.from, named.to)};
  }

  [[nodiscard]] std::string describe(const simulator::transition& taken) const {
    std::vector<std::string> parts;
    for (const model::participant& who : taken) {
      const model::process& p = net_.processes[who.process];
      const model::edge& e = p.edges[who.edge];
      std::string text =
          fmt::format("{}: {} -> {}", p.name, p.locations[e.source].name, p.locations[e.target].name);
      if (!e.selection.empty())
        text += " (" + e.selection + ")";
      if (e.kind == model::edge::action::send) {
        const auto channel =
            static_cast<model::channel_id>(model::machine(net_.code, now.memory).value(e.channel));
        text += " " + model::name_at(net_.channel_names, channel) + "!";
      }
      parts.push_back(std::move(text));
    }
    return join(parts, "; ");
  }

  template <class Filter>
  [[nodiscard]] std::vector<std::string> variables(const Filter& wanted) const {
    std::vector<std::string> result;
    for (model::cell_id k = 0; k < net_.code.cells.size(); ++k)
      if (net_.code.cells[k].kind == model::cell::role::state && !is_location_[k] && wanted(k))
        result.push_back(fmt::format("{}={}", model::name_at(net_.code.variables, k), now.memory[k]));
    return result;
  }

  const model_trace& trace_;
  const model::network& net_;
  simulator simulator_;
  std::map<std::string, model::process_id> process_ids_;
  std::vector<bool> is_location_;
  wide elapsed_ = 0;
};

std::string describe_persistence(const model_trace& trace, const model::network& net) {
  const std::string since = trace.from == 0 ? "" : fmt::format(", from the end of step {} on,", trace.from);
  if (!trace.loop)
    return "it can stay in the last state for good, and so" + since;
  const bool timeless = net.clocks() != 0 && std::ranges::all_of(std::span(trace.steps).subspan(*trace.loop),
                                                                 [](const auto& s) { return s.delay == 0; });
  return fmt::format("steps {} to {} can repeat for ever{}, and so it{}", *trace.loop + 1, trace.steps.size(),
                     timeless ? " without time passing" : "", since);
}

std::string describe_time_lock(time_outlook outlook) {
  if (outlook == time_outlook::zeno)
    return "the last state is a Zeno trap: transitions can go on for ever, but not one more unit of time "
           "passes, which";
  return "every run from the last state ends in a deadlock before one more unit of time has passed, which";
}

} // namespace

model_replay replay(const model_trace& trace, const budget& limits) {
  const language::typed::document resolved = language::resolve(language::read_model(trace.model).written);
  model::instance instance(resolved, trace.constants, limits);
  const model::goal goal = goal_of(trace.asked, instance);
  model_replay result;
  model_replayer player(trace, instance.net());
  try {
    player.start();
    for (const model_trace::step& s : trace.steps) {
      limits.check_time();
      player.take(s, result.steps.emplace_back());
      if (goal.forever)
        player.run.states.push_back(player.now);
    }
    if (trace.faults)
      player.probe(goal);
    std::optional<std::string> flaw = "the last state does not show what the trace claims";
    result.conclusion = "the last state";
    if (goal.state && player.holds(*goal.state) && !trace.loop) {
      flaw.reset();
    } else if (trace.asked.kind == property::form::time_lock && !trace.loop) {
      const time_outlook outlook = outlook_from(player.now, player.run.scale, instance.net(), limits);
      if (outlook != time_outlook::passes) {
        flaw.reset();
        result.conclusion = describe_time_lock(outlook);
      }
    } else if (goal.forever) {
      flaw = flaw_of(player.run, trace.from, trace.loop, instance.net(), *goal.forever, limits);
      result.conclusion = flaw ? "" : describe_persistence(trace, instance.net());
      result.loop = flaw ? std::nullopt : trace.loop;
    }
    result.valid = !flaw && !trace.faults;
    result.conclusion = result.valid
                            ? fmt::format("{} {} {}", result.conclusion,
                                          goal.is_witness ? "bears out" : "violates", trace.asked.title())
                            : "the steps are legal, but " + flaw.value_or("the model does not fail");
  } catch (const rejection& rejected) {
    result.conclusion =
        result.steps.empty() ? rejected.why : fmt::format("step {}: {}", result.steps.size(), rejected.why);
    result.steps.resize(std::max<std::size_t>(result.steps.size(), 1) - 1);
    return result;
  } catch (const model::fault& failure) {
    const bool claimed = goal.failed_assertion && failure.why() == model::fault::cause::assertion;
    result.valid = (trace.faults || claimed) && result.steps.size() == trace.steps.size();
    result.conclusion = fmt::format("{}{}", claimed ? "" : "the model fails at run time: ", failure.what());
  }
  if (!player.now.memory.empty())
    result.final_state = player.describe_state();
  return result;
}

} // namespace tdmacheck::replay
