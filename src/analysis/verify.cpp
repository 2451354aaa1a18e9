#include "analysis/verify.hpp"

#include "explore/liveness.hpp"
#include "explore/search.hpp"
#include "language/priorities.hpp"
#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

namespace tdmacheck::analysis {
namespace {

using answer = property_result::answer;
using end = explore::outcome::end;
using query_form = language::syntax::query::form;

/// The condition of `sup{condition}: a, b`, then its quantities, as they were written.
std::vector<std::string> parts_of_bound(const std::string& query) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : query.substr(query.find_first_of("{:"))) {
    depth += std::string_view("([{").find(letter) != std::string::npos   ? 1
             : std::string_view(")]}").find(letter) != std::string::npos ? -1
                                                                         : 0;
    if (depth == 0 && letter == (parts.size() == 1 ? ':' : ','))
      parts.emplace_back();
    else if (letter != '{' && letter != '}')
      parts.back() += letter;
  }
  for (std::string& part : parts)
    part = trim(part).empty() ? "true" : std::string(trim(part));
  return parts;
}

class verifier {
public:
  verifier(const subject& model, const explore::search_options& options, const budget& limits,
           property_result& result, std::size_t default_place = 0)
      : model_(model), options_(options), limits_(limits), result_(result), default_place_(default_place) {}

  void decide() {
    const property& asked = result_.asked;
    if (asked.kind == property::form::query) {
      const language::syntax::query q = language::read_query(asked.text);
      result_.warnings = q.warnings;
      if (q.kind == query_form::sup || q.kind == query_form::inf)
        return find_extremes(q);
    }
    result_.verdict = settle(asked);
  }

private:
  void count(const explore::statistics& more) {
    result_.counts = {std::max(result_.counts.discrete_states, more.discrete_states),
                      std::max(result_.counts.zones_stored, more.zones_stored),
                      result_.counts.zones_visited + more.zones_visited};
  }

  answer settle(const property& asked) {
    model::instance system(model_.resolved, model_.constants, limits_, default_place_);
    const model::goal goal = goal_of(asked, system);
    explore::outcome done;
    if (goal.state || !goal.forever)
      done = explore::reach(system.net(), goal.state.value_or(model::formula{.test = model::program::zero}),
                            options_, limits_);
    if (goal.forever && done.kind == end::exhausted)
      done = explore::persist(system.net(), *goal.forever, options_, limits_);
    count(done.counts);
    if (done.kind == end::unknown)
      throw limit_reached(done.reason);
    if (done.kind == end::exhausted)
      return goal.is_witness ? answer::violated : answer::satisfied;

    const bool breaks =
        done.kind == end::fault && !(goal.failed_assertion && done.cause == model::fault::cause::assertion);
    const answer shown = goal.is_witness ? answer::satisfied : answer::violated;
    if (default_place_ != 0) { // A trace has `default` lowest, so this search only bears out another.
      if (breaks)
        throw input_error("{}", done.reason);
      return shown;
    }
    model_trace trace{model_.text, model_.constants, asked, breaks};
    trace.set_run(done.run, system.net());
    model_replay story = replay::replay(trace, limits_);
    if (!story.valid && breaks && story.steps.size() < trace.steps.size()) {
      // An invariant may fault on entry, and not only after the delay that the explorer chose.
      trace.steps.resize(story.steps.size());
      story = replay::replay(trace, limits_);
    }
    if (!story.valid && breaks)
      throw input_error("{}", done.reason);
    if (!story.valid)
      throw std::logic_error("the explorer's run does not replay: " + story.conclusion);
    result_.trace = std::move(trace);
    result_.story = std::move(story);
    if (breaks)
      throw input_error("{}", result_.story->conclusion);
    return shown;
  }

  void find_extremes(const language::syntax::query& q) {
    using form = explore::extreme::form;
    const std::vector<std::string> texts = parts_of_bound(result_.asked.title());
    const bool supremum = result_.supremum = q.kind == query_form::sup;
    explore::search_options without_run = options_;
    without_run.want_run = false;
    for (std::size_t k = 1; k < q.operands.size(); ++k) {
      model::instance system(model_.resolved, model_.constants, limits_, default_place_);
      const auto [found, done] =
          explore::extreme_of(system, q.operands[0], q.operands[k], supremum, without_run, limits_);
      count(done.counts);
      if (done.kind == end::unknown)
        throw limit_reached(done.reason);
      if (done.kind == end::fault) {
        settle({property::form::none});
        throw input_error("{}", done.reason);
      }
      result_.extremes.emplace_back(texts.at(k), found);
    }
    // The witness is for the first quantity. A bound that is only approached is missed by less than one.
    if (const explore::extreme first = result_.extremes[0].second; first.kind != form::no_state) {
      const std::string limit =
          first.kind == form::approached
              ? fmt::format("{} {}", supremum ? ">" : "<", first.value + (supremum ? -1 : 1))
              : fmt::format("{} {}", supremum ? ">=" : "<=", first.value);
      if (settle({property::form::query,
                  {"query", fmt::format("E<> ({}) && ({}) {}", texts[0], texts[1], limit)}}) !=
          answer::satisfied)
        throw std::logic_error("no run reaches the bound that was found");
    }
    result_.verdict = answer::satisfied;
  }

  const subject& model_;
  const explore::search_options& options_;
  const budget& limits_;
  property_result& result_;
  std::size_t default_place_;
};

bool same_answer(const property_result& a, const property_result& b) {
  return a.verdict == b.verdict &&
         std::ranges::equal(a.extremes, b.extremes, [](const auto& x, const auto& y) {
           return x.second.kind == y.second.kind &&
                  (x.second.kind == explore::extreme::form::unbounded || x.second.value == y.second.value);
         });
}

/// Whether each level that `default` could have gives the answer `found`, and no run-time error.
bool holds_at_every_level(const language::typed::priority_order& order, const subject& model,
                          const property_result& found, explore::search_options options,
                          const budget& limits) try {
  options.want_run = false;
  for (std::size_t place = 1; place < language::places_for_default(order); ++place) {
    property_result other{found.asked};
    verifier(model, options, limits, other, place).decide();
    if (!same_answer(found, other))
      return false;
  }
  return true;
} catch (const input_error&) {
  return false;
}

property_result decide(const subject& model, const property& asked, const explore::search_options& options,
                       const budget& limits) {
  property_result result{asked};
  try {
    limits.check_time();
    const language::typed::priority_order* open = language::priorities_without_default(model.resolved);
    verifier(model, options, limits, result).decide();
    if (open != nullptr) {
      // Until the other levels bear it out, there is neither a verdict nor a trace.
      property_result found = std::exchange(result, property_result{asked});
      if (!holds_at_every_level(*open, model, found, options, limits))
        language::refuse_missing_default(*open);
      result = std::move(found);
    }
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
    result.extremes.clear();
  return result;
}

} // namespace

std::vector<property_result> verify(const subject& model, std::span<const property> properties,
                                    const explore::search_options& options, const budget& limits) {
  (void)model::instance(model.resolved, model.constants, limits);
  std::vector<property_result> results;
  std::vector<std::pair<std::size_t, budget::clock::duration>> cut_short;
  for (const property& asked : properties) {
    budget share = limits;
    const auto start = budget::clock::now();
    if (limits.deadline)
      share.deadline =
          start + (*limits.deadline - start) / static_cast<std::int64_t>(properties.size() - results.size());
    results.push_back(decide(model, asked, options, share));
    if (results.back().verdict == answer::unknown && !results.back().refused && share.expired())
      cut_short.emplace_back(results.size() - 1, budget::clock::now() - start);
  }
  for (const auto& [k, tried] : cut_short)
    if (!limits.expired() && *limits.deadline - budget::clock::now() > tried)
      results[k] = decide(model, properties[k], options, limits);
  return results;
}

} // namespace tdmacheck::analysis
