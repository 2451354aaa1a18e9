#include "study/verify/one_property.hpp"

#include "explore/liveness/liveness.hpp"
#include "explore/reach/best_run.hpp"
#include "explore/reach/search.hpp"
#include "language/priorities.hpp"
#include "language/uppaal/query.hpp"
#include "model/clocks.hpp"
#include "support/text.hpp"

#include <cassert>

namespace tdmacheck::study {
namespace {

namespace syntax = language::syntax;
using replay::property;
using answer = property_result::answer;
using end = explore::outcome::end;
using extreme_form = explore::extreme::form;

/// Where a priority order that omits `default` gets it, unless another place is tried. Traces assume it.
constexpr std::size_t lowest_place = 0;

/// A property as a trace names it and, if it is a query, as it was read.
struct question {
  property asked;
  std::optional<language::written_query> query{};
};

question question_of(const property& asked) {
  if (asked.kind != property::form::query)
    return {.asked = asked};
  language::written_query query = language::read_written_query(asked.text);
  return {.asked = asked, .query = std::move(query)};
}

bool asks_for_bounds(const syntax::query& query) {
  return query.kind == syntax::query::form::sup || query.kind == syntax::query::form::inf;
}

/// What a quantity must do to bear out its bound.
struct threshold {
  syntax::op comparison;
  std::string_view spelling;
  std::int64_t value;
};

/// Bounds are integers, so some state misses one that is only approached by less than one.
threshold threshold_of(const explore::extreme& found, bool supremum) {
  assert(found.kind != extreme_form::no_state);
  if (found.kind == extreme_form::approached) {
    if (supremum)
      return {.comparison = syntax::op::greater, .spelling = ">", .value = found.value - 1};
    return {.comparison = syntax::op::less, .spelling = "<", .value = found.value + 1};
  }
  if (supremum)
    return {.comparison = syntax::op::greater_equal, .spelling = ">=", .value = found.value};
  return {.comparison = syntax::op::less_equal, .spelling = "<=", .value = found.value};
}

/// `E<> condition && quantity >= value`, or the like, for one quantity of a sup or inf query.
question reaching(const language::written_query& bounded, const threshold& limit, std::size_t operand) {
  const syntax::expression& condition = bounded.tree.operands.at(0);
  const syntax::expression& quantity = bounded.tree.operands.at(operand);
  const syntax::expression value{.where = quantity.where, .value = limit.value};
  const syntax::expression reached = syntax::make(limit.comparison, quantity.where, {quantity, value});

  language::written_query query;
  query.tree.kind = syntax::query::form::reachable;
  query.tree.operands.push_back(syntax::make(syntax::op::logical_and, quantity.where, {condition, reached}));
  property asked;
  asked.text = {.name = "query",
                .text = fmt::format("E<> ({}) && ({}) {} {}", bounded.operand_texts.at(0),
                                    bounded.operand_texts.at(operand), limit.spelling, limit.value)};
  return {.asked = std::move(asked), .query = std::move(query)};
}

/// Answers a question with `default` in one place. It fills `result` as it goes, so that the counts and the
/// run to a run-time error outlive an exception.
class verifier {
public:
  verifier(const loaded_model& model, const explore::search_options& options, const budget& limits,
           property_result& result, std::size_t default_place)
      : model_(model), options_(options), limits_(limits), result_(result), default_place_(default_place) {}

  void decide(const question& posed) {
    if (posed.query && asks_for_bounds(posed.query->tree)) {
      find_bounds(*posed.query);
      result_.verdict = answer::satisfied;
    } else {
      result_.verdict = settle(posed);
    }
  }

  answer conclude(const property& asked, const model::goal& goal, const explore::outcome& done,
                  const model::network& net) {
    if (done.kind == end::unknown)
      throw limit_reached(done.reason);
    const bool is_claimed = goal.failed_assertion && done.cause == model::fault::cause::assertion;
    if (done.kind == end::fault && !is_claimed)
      refuse_run_time_error(asked, done, net);
    const bool has_run = done.kind != end::exhausted;
    if (has_run && default_place_ == lowest_place)
      keep_run(asked, done, net);
    if (has_run == goal.is_witness)
      return answer::satisfied;
    return answer::violated;
  }

private:
  [[nodiscard]] model::instance instantiate() const {
    return {model_.resolved, model_.constants, limits_, default_place_};
  }

  void count(const explore::zone_counts& more) { explore::add_earlier(result_.counts, more); }

  [[nodiscard]] explore::outcome search(const model::network& net, const model::goal& goal) const {
    if (goal.forever && !goal.state)
      return explore::persist(net, *goal.forever, options_, limits_);
    const model::formula no_state{.test = model::program::zero};
    explore::outcome done = explore::reach(net, goal.state.value_or(no_state), options_, limits_);
    if (goal.forever && done.kind == end::exhausted)
      return explore::persist(net, *goal.forever, options_, limits_);
    return done;
  }

  static model::goal goal_of(const question& posed, model::instance& system) {
    if (posed.query)
      return replay::goal_of(posed.query->tree, posed.asked.fair, system);
    return replay::goal_of(posed.asked, system);
  }

  /// Puts the preferred run in the place of the one that was found, or says why not.
  void choose_run(model::instance& system, const model::goal& goal, explore::outcome& done) {
    const bool by_time = options_.preferred == explore::run_choice::fastest;
    const auto warn = [&](std::string_view why) {
      result_.warnings.push_back(fmt::format("{}: the run need not be the {}, because {}",
                                             trim(result_.asked.text.text), by_time ? "fastest" : "shortest",
                                             why));
    };
    if (done.kind == end::found && goal.forever && (!goal.state || done.run.loop))
      return warn("it goes on for as long as it can, and does not end in a state");
    if (done.kind == end::fault && (by_time || goal.forever))
      return warn("it ends in an error or a failed assertion");
    const model::formula wanted = goal.state.value_or(model::formula{.test = model::program::zero});
    explore::fastest_outcome best{};
    if (by_time)
      best = explore::fastest_run(system, wanted, done.run, options_, limits_);
    else
      best.done = explore::shortest_run(system.net(), wanted, options_, limits_);
    count(best.done.counts);
    if (best.done.kind == end::unknown)
      return warn(best.done.reason);
    if (best.done.kind != done.kind || best.done.cause != done.cause)
      return warn("the search for one met something else first, such as a run-time error");
    if (best.infimum)
      warn(fmt::format("there is none: runs come ever closer to the time {}", *best.infimum));
    done = std::move(best.done);
  }

  answer settle(const question& posed) {
    model::instance system = instantiate();
    const model::goal goal = goal_of(posed, system);
    system.leave_out_meta_variables(goal);
    explore::outcome done = search(system.net(), goal);
    count(done.counts);
    const bool has_run = done.kind == end::found || done.kind == end::fault;
    if (has_run && options_.want_run && options_.preferred != explore::run_choice::any)
      choose_run(system, goal, done);
    return conclude(posed.asked, goal, done, system.net());
  }

  [[nodiscard]] replay::model_trace trace_of(const property& asked, const explore::outcome& done,
                                             const model::network& net) const {
    assert(default_place_ == lowest_place);
    replay::model_trace trace{.model = model_.text, .constants = model_.constants, .asked = asked};
    trace.set_run(done.run, net);
    return trace;
  }

  /// Beside the resolved model, the replayer is given only what the trace's file will hold, so it checks that
  /// too.
  void keep_run(const property& asked, const explore::outcome& done, const model::network& net) {
    replay::model_trace trace = trace_of(asked, done, net);
    replay::model_replay story = replay::replay(trace, model_.resolved, limits_);
    if (!story.valid)
      throw std::logic_error("the explorer's run does not replay: " + story.conclusion);
    result_.run = {.trace = std::move(trace), .story = std::move(story)};
  }

  /// Keeps the run to the error, if it replays.
  [[noreturn]] void refuse_run_time_error(const property& asked, const explore::outcome& done,
                                          const model::network& net) {
    if (default_place_ != lowest_place)
      throw input_error("{}", done.reason);
    replay::model_trace trace = trace_of(asked, done, net);
    trace.faults = true;
    replay::model_replay story = replay::replay(trace, model_.resolved, limits_);
    if (!story.valid && story.steps.size() < trace.steps.size()) {
      // An invariant may fault on entry, and not only after the delay that the explorer chose.
      trace.steps.resize(story.steps.size());
      story = replay::replay(trace, model_.resolved, limits_);
    }
    if (!story.valid)
      throw input_error("{}", done.reason);
    result_.run = {.trace = std::move(trace), .story = std::move(story)};
    throw input_error("{}", result_.run->story.conclusion);
  }

  explore::extreme extreme_of(const syntax::expression& condition, const syntax::expression& quantity) {
    explore::search_options without_run = options_;
    without_run.want_run = false;
    model::instance system = instantiate();
    const auto [found, done] =
        explore::extreme_of(system, condition, quantity, result_.supremum, without_run, limits_);
    count(done.counts);
    if (done.kind == end::unknown)
      throw limit_reached(done.reason);
    if (done.kind == end::fault) {
      // If the error is the model's and not the query's, a plain search throws it with a run.
      settle(question_of({.kind = property::form::none}));
      throw input_error("{}", done.reason);
    }
    return found;
  }

  /// With stopwatches a bound may be too wide, unless a run attains it.
  void confirm_bound(const language::written_query& query, std::size_t operand,
                     const explore::extreme& found) {
    if (found.kind == extreme_form::no_state)
      return;
    assert(found.kind != extreme_form::unbounded);
    if (found.kind == extreme_form::approached)
      throw limit_reached(
          fmt::format("{} is a strict bound on {}, but with stopwatches it may not be the tightest",
                      found.value, query.operand_texts[operand]));
    const threshold limit = threshold_of(found, result_.supremum);
    const question posed = reaching(query, limit, operand);
    model::instance system = instantiate();
    const explore::outcome done = search(system.net(), goal_of(posed, system));
    count(done.counts);
    if (done.kind != end::found)
      throw limit_reached(
          fmt::format("{} is a bound on {}, but with stopwatches no run was found that attains it",
                      limit.value, query.operand_texts[operand]));
  }

  void find_bounds(const language::written_query& query) {
    const std::vector<syntax::expression>& operands = query.tree.operands;
    assert(operands.size() >= 2 && operands.size() == query.operand_texts.size());
    result_.supremum = query.tree.kind == syntax::query::form::sup;
    const bool has_stopwatches = model::has_stopwatches(instantiate().net());
    for (std::size_t k = 1; k < operands.size(); ++k) {
      const explore::extreme found = extreme_of(operands.front(), operands[k]);
      if (has_stopwatches)
        confirm_bound(query, k, found);
      result_.bounds.push_back({.quantity = query.operand_texts[k], .found = found});
    }
    // A result has one run, which is the first quantity's witness.
    const explore::extreme first = result_.bounds.front().found;
    if (first.kind == extreme_form::no_state)
      return;
    if (settle(reaching(query, threshold_of(first, result_.supremum), 1)) != answer::satisfied)
      throw std::logic_error("no run reaches the bound that was found");
  }

  const loaded_model& model_;
  const explore::search_options& options_;
  const budget& limits_;
  property_result& result_;
  std::size_t default_place_;
};

bool same_bound(const property_result::bound& a, const property_result::bound& b) {
  return a.found.kind == b.found.kind &&
         (a.found.kind == extreme_form::unbounded || a.found.value == b.found.value);
}

/// Whether each other place that `default` could have gives the answer `found`, and no run-time error.
bool holds_at_every_level(const language::typed::priority_order& order, const loaded_model& model,
                          const question& posed, const property_result& found,
                          explore::search_options options, const budget& limits) {
  options.want_run = false;
  for (std::size_t place = lowest_place + 1; place < language::places_for_default(order); ++place) {
    property_result other{.asked = posed.asked};
    try {
      verifier(model, options, limits, other, place).decide(posed);
    } catch (const input_error&) {
      return false;
    }
    if (other.verdict != found.verdict || !std::ranges::equal(other.bounds, found.bounds, same_bound))
      return false;
  }
  return true;
}

/// Runs `work`, which fills `result`. A mistake or a limit becomes the reason why that is unknown.
void noting_failure(property_result& result, const std::function<void()>& work) {
  try {
    work();
  } catch (const input_error& error) {
    result.reason = error.what();
    result.refused = true;
  } catch (const limit_reached& limit) {
    result.reason = limit.what();
  } catch (const std::bad_alloc&) {
    result.reason = "memory ran out";
  } catch (const zone::bound_overflow& overflow) {
    result.reason = overflow.what();
  }
  if (result.verdict == answer::unknown)
    result.bounds.clear();
}

} // namespace

property_result decide(const loaded_model& model, const property& asked,
                       const explore::search_options& options, const budget& limits) {
  property_result result{.asked = asked};
  noting_failure(result, [&] {
    limits.check_time();
    const language::typed::priority_order* open = language::priorities_without_default(model.resolved);
    const question posed = question_of(asked);
    if (posed.query)
      result.warnings = posed.query->tree.warnings;
    verifier(model, options, limits, result, lowest_place).decide(posed);
    if (open != nullptr) {
      // Until the other levels bear it out, there is neither a verdict nor a trace.
      property_result found = std::exchange(result, property_result{.asked = asked});
      if (!holds_at_every_level(*open, model, posed, found, options, limits))
        language::refuse_missing_default(*open);
      result = std::move(found);
    }
  });
  return result;
}

property_result conclude(const loaded_model& model, const property& asked, const model::goal& goal,
                         const explore::outcome& done, const model::network& net, const budget& limits) {
  assert(language::priorities_without_default(model.resolved) == nullptr);
  property_result result{.asked = asked, .counts = done.counts};
  noting_failure(result, [&] {
    if (const question posed = question_of(asked); posed.query)
      result.warnings = posed.query->tree.warnings;
    const explore::search_options unused;
    result.verdict = verifier(model, unused, limits, result, lowest_place).conclude(asked, goal, done, net);
  });
  return result;
}

} // namespace tdmacheck::study
