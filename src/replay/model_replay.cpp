#include "replay/model_replay.hpp"

#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "model/footprint.hpp"
#include "replay/persistence_check.hpp"
#include "replay/simulator.hpp"
#include "replay/time_lock_check.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::replay {
namespace {

using state = simulator::state;

struct rejection {
  std::string why;
};

/// A replay counts in half the trace's unit of time, so that there is a moment between any two of the
/// trace's.
constexpr std::int64_t refinement = 2;

class model_replayer {
public:
  model_replayer(const model_trace& trace, const model::network& net)
      : run{.scale = refinement * trace.scale}, trace_(trace), net_(net), simulator_(net, run.scale),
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
    shown.time = elapsed_;
    // The simulator rejects both ends of this range, so clamping only keeps the product from overflowing.
    run.delays.push_back(refinement * std::clamp<std::int64_t>(s.delay, -1, INT64_MAX / refinement));
    simulator::transition& taken = run.transitions.emplace_back();
    move_to(simulator_.after_delay(now, run.delays.back()), "an invariant or urgency forbids the delay");
    shown.delay = run.delays.back();
    if (shown.delay > 0)
      shown.stopped = simulator_.stopped_clocks(now);
    elapsed_ += shown.delay;
    shown.time = elapsed_;
    if (s.edges.empty())
      return;
    std::ranges::transform(s.edges, std::back_inserter(taken),
                           [&](const auto& e) { return participant_of(e); });
    if (std::ranges::count(simulator_.offered(now), taken) == 0)
      throw rejection{"the transition is not enabled"};
    shown.edges = taken;
    shown.channel = channel_of(taken.front());
    const state before = now;
    shown.fails = true;
    move_to(simulator_.after(now, taken), "the transition breaks an invariant");
    shown.fails = false;
    for (model::cell_id k = 0; k < now.memory.size(); ++k)
      if (before.memory[k] != now.memory[k] && is_variable(k))
        shown.variables.push_back({.id = k, .before = before.memory[k], .after = now.memory[k]});
    for (std::uint32_t x = 1; x < now.clocks.size(); ++x)
      if (before.clocks[x] != now.clocks[x])
        shown.clocks.push_back({.id = x, .before = before.clocks[x], .after = now.clocks[x]});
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
    parts.reserve(net_.processes.size());
    for (const model::process& p : net_.processes)
      parts.push_back(p.name + "." + p.locations[static_cast<std::size_t>(now.memory[p.at])].name);
    for (model::cell_id k = 0; k < net_.code.cells.size(); ++k)
      if (is_variable(k))
        parts.push_back(fmt::format("{}={}", model::name_at(net_.code.variables, k), now.memory[k]));
    for (std::size_t x = 1; x < now.clocks.size(); ++x)
      parts.push_back(net_.clock_names[x] + "=" + time_text(now.clocks[x], run.scale));
    return join(parts, ", ");
  }

  state now;
  concrete_run run;

private:
  void move_to(std::optional<state> next, const char* otherwise) {
    if (!next)
      throw rejection{otherwise};
    now = std::move(*next);
  }

  [[nodiscard]] model::participant participant_of(const model_trace::edge& named) const {
    if (const auto id = process_ids_.find(named.process); id != process_ids_.end()) {
      const model::process& p = net_.processes[id->second];
      if (named.index < p.edges.size()) {
        const model::edge& e = p.edges[named.index];
        if (p.locations[e.source].name == named.from && p.locations[e.target].name == named.to)
          return {.process = id->second, .edge = named.index};
      }
    }
    throw rejection{
        fmt::format("{} has no edge {} from {} to {}", named.process, named.index, named.from, named.to)};
  }

  [[nodiscard]] std::optional<model::channel_id> channel_of(model::participant sender) const {
    const model::edge& e = net_.processes[sender.process].edges[sender.edge];
    if (e.kind != model::edge::action::send)
      return std::nullopt;
    return static_cast<model::channel_id>(model::machine(net_.code, now.memory).value(e.channel));
  }

  [[nodiscard]] bool is_variable(model::cell_id k) const {
    return net_.code.cells[k].kind == model::cell::role::state && !is_location_[k];
  }

  const model_trace& trace_;
  const model::network& net_;
  simulator simulator_;
  std::map<std::string, model::process_id> process_ids_;
  std::vector<bool> is_location_;
  wide elapsed_ = 0;
};

std::string describe_persistence(const model_trace& trace, const model::network& net) {
  std::string since;
  if (trace.from != 0)
    since = fmt::format(", from the end of step {} on,", trace.from);
  if (!trace.loop)
    return "it can stay in the last state for good, and so" + since;
  assert(*trace.loop < trace.steps.size());
  std::string text = fmt::format("steps {} to {} can repeat for ever", *trace.loop + 1, trace.steps.size());
  const auto is_instant = [](const model_trace::step& s) { return s.delay == 0; };
  if (net.clocks() != 0 && std::ranges::all_of(std::span(trace.steps).subspan(*trace.loop), is_instant))
    text += " without time passing";
  return text + ", and so it" + since;
}

std::string describe_time_lock(time_outlook outlook) {
  if (outlook == time_outlook::zeno)
    return "the last state is a Zeno trap: transitions can go on for ever, but not one more unit of time "
           "passes, which";
  return "every run from the last state ends in a deadlock before one more unit of time has passed, which";
}

/// Whether legal steps show the goal.
struct judgement {
  /// Why they do not.
  std::optional<std::string> flaw{};
  /// What does, as the subject of "violates ...".
  std::string evidence{};
  std::optional<std::size_t> loop{};
};

judgement judge(model_replayer& player, const model_trace& trace, const model::goal& goal,
                const model::network& net, const budget& limits) {
  if (goal.state && player.holds(*goal.state) && !trace.loop)
    return {.evidence = "the last state"};
  if (trace.asked.kind == property::form::time_lock && !trace.loop) {
    const time_outlook outlook = outlook_from(player.now, player.run.scale, net, limits);
    if (outlook != time_outlook::passes)
      return {.evidence = describe_time_lock(outlook)};
  } else if (goal.forever) {
    if (std::optional<std::string> flaw =
            flaw_of(player.run, trace.from, trace.loop, net, *goal.forever, limits))
      return {.flaw = std::move(flaw)};
    return {.evidence = describe_persistence(trace, net), .loop = trace.loop};
  }
  return {.flaw = "the last state does not show what the trace claims"};
}

void conclude_legal(model_replay& result, const judgement& judged, const model_trace& trace,
                    const model::goal& goal) {
  result.loop = judged.loop;
  result.valid = !judged.flaw && !trace.faults;
  if (!result.valid)
    result.conclusion = "the steps are legal, but " + judged.flaw.value_or("the model does not fail");
  else if (goal.is_witness)
    result.conclusion = judged.evidence + " bears out " + trace.asked.title();
  else
    result.conclusion = judged.evidence + " violates " + trace.asked.title();
}

std::vector<bool> as_flags(const model::id_set& ids, std::size_t count) {
  std::vector<bool> flags(count);
  for (std::uint32_t id = 0; id < count; ++id)
    flags[id] = contains(ids, id);
  return flags;
}

void note_what_is_read(model_replay& result, const model::goal& goal) {
  model::footprints of_code(*result.net);
  model::footprint read = of_code.of(goal.state.value_or(model::formula{}));
  if (goal.forever) {
    read += of_code.of(goal.forever->start.value_or(model::formula{}));
    read += of_code.of(goal.forever->stay);
    read += of_code.of(model::formula{.test = goal.forever->accept});
  }
  result.reads_cell = as_flags(read.cells_read, result.net->code.cells.size());
  result.reads_clock = as_flags(read.clocks_read, result.net->clock_names.size());
}

/// The step that was under way is named, and not shown as taken.
void conclude_rejected(model_replay& result, const rejection& rejected) {
  if (result.steps.empty()) {
    result.conclusion = rejected.why;
    return;
  }
  result.conclusion = fmt::format("step {}: {}", result.steps.size(), rejected.why);
  result.steps.pop_back();
}

/// A fault bears a trace out only if the trace promised one, and in its last step.
void conclude_faulted(model_replay& result, const model::fault& failure, const model_trace& trace,
                      const model::goal& goal) {
  const bool claimed = goal.failed_assertion && failure.why() == model::fault::cause::assertion;
  result.valid = (trace.faults || claimed) && result.steps.size() == trace.steps.size();
  result.conclusion = failure.what();
  if (!claimed)
    result.conclusion.insert(0, "the model fails at run time: ");
}

} // namespace

std::string time_text(wide time, std::int64_t scale) {
  constexpr int most_places = 12;
  constexpr int most_digits = 18; // fit in 64 bits
  assert(scale > 0);
  for (int places = 0; places <= most_places; ++places) {
    const wide shifted = time * power_of_ten(places);
    if (shifted % scale == 0 && shifted / scale < power_of_ten(most_digits))
      return decimal{.digits = static_cast<std::int64_t>(shifted / scale), .places = places}.text();
  }
  return fmt::format("{}/{}", time, scale);
}

// The model and the property are read from the trace's own text, so a replay trusts nothing of the search.
model_replay replay(const model_trace& trace, const budget& limits) {
  return replay(trace, language::resolve(language::read_model(trace.model).written), limits);
}

model_replay replay(const model_trace& trace, const language::typed::document& resolved,
                    const budget& limits) {
  model::instance instance(resolved, trace.constants, limits);
  const model::goal goal = goal_of(trace.asked, instance);
  if (!trace.faults) // The error may be a meta variable's own.
    instance.leave_out_meta_variables(goal);
  model_replay result;
  model_replayer player(trace, instance.net());
  result.net = std::make_shared<const model::network>(instance.net());
  result.scale = player.run.scale;
  result.is_witness = goal.is_witness && !trace.faults;
  note_what_is_read(result, goal);
  try {
    player.start();
    result.first_state = player.now;
    for (const model_trace::step& s : trace.steps) {
      limits.check_time();
      player.take(s, result.steps.emplace_back());
      if (goal.forever)
        player.run.states.push_back(player.now);
    }
    if (trace.faults)
      player.probe(goal);
    conclude_legal(result, judge(player, trace, goal, instance.net(), limits), trace, goal);
  } catch (const rejection& rejected) {
    conclude_rejected(result, rejected);
    return result;
  } catch (const model::fault& failure) {
    conclude_faulted(result, failure, trace, goal);
  }
  if (!player.now.memory.empty())
    result.final_state = player.describe_state();
  return result;
}

} // namespace tdmacheck::replay
