#include "explore/search.hpp"

#include "explore/history.hpp"
#include "support/text.hpp"
#include "zone/cover.hpp"

#include <queue>

namespace tdmacheck::explore {
namespace {

/// One pass over the zone graph, at one width.
///
/// The queue holds discrete states, not zones. All zones that wait at a state are expanded together, so its
/// guards and updates run once for them all, and they have the chance to merge first. The state found
/// earliest goes first, so that a zone that arrives late catches up with its rivals instead of trailing them.
class searcher {
public:
  searcher(const edge_index& index, const abstraction& abstract, const question& asked,
           const search_options& options, zone::width bits, bool keep_history, const budget& limits)
      : abstract_(abstract), asked_(asked), options_(options), limits_(limits), steps_(index),
        codec_(index.net.code), space_(index.net.clocks(), bits),
        store_(codec_.words(), space_, keep_history, limits), scratch_(space_) {
    if (keep_history)
      history_.emplace(space_, limits);
  }

  void run(outcome& result) {
    try {
      start();
      while (!queue_.empty() && result.kind == outcome::end::exhausted) {
        const state_id next = queue_.top();
        queue_.pop();
        expand(next, result);
      }
    } catch (...) {
      result.counts = counts();
      throw;
    }
    result.counts = counts();
  }

private:
  [[nodiscard]] statistics counts() const { return {store_.states(), store_.zones(), visited_}; }

  void start() {
    const std::vector<model::process>& processes = steps_.net().processes;
    std::vector<std::size_t> choice(processes.size());
    for (std::size_t changed = 0; changed < choice.size() || choice.empty();) {
      for (std::size_t p = 0; p < choice.size(); ++p)
        steps_.state().memory[processes[p].at] = processes[p].initial[choice[p]];
      key_ = codec_.encode(steps_.state());
      scratch_ = zone::dbm(space_);
      if (describe_target() && enter())
        store_pieces(scratch_, 0, 0);
      for (changed = 0; changed < choice.size() && ++choice[changed] == processes[changed].initial.size();
           ++changed)
        choice[changed] = 0;
      if (choice.empty())
        break;
    }
    if (queue_.empty())
      throw input_error("the model's initial state violates an invariant");
  }

  bool describe_target() {
    if (!steps_.invariant(invariant_))
      return false;
    may_delay_ = steps_.may_delay();
    // An upper bound that holds after a delay held before it, so it need be applied only once.
    only_upper_ = std::ranges::all_of(invariant_, [](const zone::constraint& c) { return c.right == 0; });
    abstract_.bounds_in(steps_.state(), bounds_);
    target_ = arena::none;
    return true;
  }

  bool enter() {
    for (const model::clock_reset& reset : steps_.state().resets())
      scratch_.reset(reset.clock, reset.value);
    if (may_delay_ && !only_upper_ && !scratch_.constrain(invariant_))
      return false;
    if (may_delay_)
      scratch_.delay();
    return scratch_.constrain(invariant_);
  }

  /// Splits `z` along the clock differences from `next` on, and stores each piece.
  void store_pieces(zone::dbm& z, std::size_t next, std::uint32_t move) {
    const std::span<const zone::constraint> diagonals = abstract_.diagonals();
    for (; next < diagonals.size(); ++next)
      if (z.admits(diagonals[next]) && z.admits(diagonals[next].complement())) {
        if (zone::dbm other = z; other.constrain(diagonals[next]))
          store_pieces(other, next + 1, move);
        (void)z.constrain(diagonals[next].complement());
      }
    sides_.clear();
    for (const zone::constraint& c : diagonals)
      sides_.push_back(z.admits(c) ? c : c.complement());
    if (!abstract_.is_exact())
      z.extrapolate(bounds_);
    (void)z.constrain(sides_);
    // Valuations outside the invariant would do no harm, but they keep unions from being convex.
    (void)z.constrain(invariant_);

    if (target_ == arena::none)
      target_ = store_.intern(key_);
    if (!store_.insert(target_, z))
      return;
    if (history_)
      history_->arrived(target_, move);
    if (store_.enqueue(target_))
      queue_.push(target_);
  }

  void add_to_batch(zone_id z) {
    if (batch_ids_.size() == batch_.size())
      batch_.emplace_back(space_);
    batch_[batch_ids_.size()].unpack(store_.matrix(z));
    batch_ids_.push_back(z);
  }

  /// The zones of `state` that have to be expanded.
  std::span<const zone::dbm> take(state_id state) {
    batch_ids_.clear();
    store_.for_each_waiting(state, [&](zone_id z) { add_to_batch(z); });
    const std::size_t waiting = batch_ids_.size();
    if (!options_.merge)
      return std::span(batch_).first(waiting);

    constexpr std::size_t most_merged = 64;
    store_.for_each_zone(state, waiting, [&](zone_id z) {
      add_to_batch(z);
      return batch_ids_.size() <= most_merged;
    });
    const std::size_t all = batch_ids_.size();
    if (all < 2 || all > most_merged)
      return std::span(batch_).first(waiting);
    scratch_ = batch_[0];
    for (std::size_t k = 1; k < all; ++k)
      scratch_.join(batch_[k]);
    if (!cover_.covers(std::span(batch_).first(all), scratch_, 64 * all))
      return std::span(batch_).first(waiting);
    batch_ids_[0] = store_.replace_all(state, scratch_);
    batch_[0] = scratch_;
    return std::span(batch_).first(1);
  }

  void expand(state_id state, outcome& result) {
    const std::span<const zone::dbm> zones = take(state);
    store_.mark_expanded(state);
    visited_ += zones.size();
if (visited_ > options_.max_visited)
throw limit_reached("the search grew too large");
    if (history_)
      history_->expanding(state, std::span(batch_ids_).first(zones.size()));
    codec_.decode(store_.key_of(state), steps_.state());

    std::optional<stepper::move> fired;
    try {
      const std::span<const stepper::move> moves = steps_.list_moves();
      for (const zone::dbm& z : zones)
        if (std::optional<conjunction> hit = asked_.inspect(steps_, z)) {
          leg ending = stay_of(steps_);
          ending.guard = std::move(*hit);
          return finish(outcome::end::found, state, std::move(ending), result);
        }
      for (std::uint32_t m = 0; m < moves.size(); ++m, fired.reset(), steps_.state().undo())
        for (const zone::dbm& z : zones) {
          poll();
          scratch_ = z;
          if (!scratch_.constrain(steps_.guard(moves[m])))
            continue;
          if (!fired) {
            steps_.fire(fired.emplace(moves[m]));
            if (!describe_target())
              break;
            std::copy_n(store_.key_of(state), key_.size(), key_.begin());
            codec_.update(key_, steps_.state());
          }
          if (enter())
            store_pieces(scratch_, 0, m);
        }
    } catch (const model::fault& failure) {
      steps_.state().undo();
      result.reason = failure.what();
      finish(outcome::end::fault, state, fired ? leg_of(steps_, *fired) : stay_of(steps_), result);
    }
  }

  void finish(outcome::end kind, state_id state, leg ending, outcome& result) {
    result.kind = kind;
    if (!history_)
      return;
    const model::network& net = steps_.net();
    result.run = schedule(history_->path_to(state, std::move(ending), steps_, codec_, store_), net.clocks());
    for (const model::process& p : net.processes)
      result.run.initial.push_back(static_cast<model::location_id>(steps_.state().memory[p.at]));
  }

  void poll() {
    // A successor costs about the cube of the dimension, so large models look at the time more often.
    const std::uint64_t dimension = space_.dimension();
    work_ += 512 + dimension * dimension * dimension;
    if (work_ < 1'000'000)
      return;
    work_ = 0;
    limits_.check_time();
    if (limits_.progress)
      limits_.progress(
          fmt::format("{} stored, {} waiting{}", counted(static_cast<std::int64_t>(store_.zones()), "zone"),
                      counted(std::ssize(queue_), "state"), history_ ? "; building the trace" : ""));
  }

  const abstraction& abstract_;
  const question& asked_;
  const search_options& options_;
  const budget& limits_;
  stepper steps_;
  state_codec codec_;
  zone::space space_;
  state_store store_;
  std::priority_queue<state_id, std::vector<state_id>, std::greater<>> queue_;
  std::optional<history> history_;
  std::uint64_t visited_ = 0;
  std::uint64_t work_ = 0;

  std::vector<zone::dbm> batch_;
  std::vector<zone_id> batch_ids_;
  zone::dbm scratch_;
  zone::cover_test cover_;
  conjunction sides_;

  // The discrete state that the current move leads to.
  state_key key_;
  state_id target_ = arena::none;
  conjunction invariant_;
  zone::lu_bounds bounds_;
  bool may_delay_ = true;
  bool only_upper_ = true;
};

} // namespace

outcome search(const model::network& net, const question& asked, const search_options& options,
               const budget& limits) {
  outcome result;
  try {
    limits.check();
    const edge_index index(net);
    const abstraction abstract(net, asked.observed, asked.needs);
    std::optional<zone::width> bits = zone::width_for(abstract.largest_constant());
    for (bool keep_history = false; bits;) {
      try {
        result = {};
        searcher(index, abstract, asked, options, *bits, keep_history, limits).run(result);
        if (result.kind == outcome::end::exhausted || keep_history || !options.want_run)
          return result;
        keep_history = true;
      } catch (const zone::bound_overflow&) {
        bits = zone::wider(*bits);
      }
    }
    result.reason = "a clock bound does not fit in 64 bits";
  } catch (const limit_reached& limit) {
    result.reason = limit.what();
  } catch (const std::bad_alloc&) {
    result.reason = "memory ran out";
  } catch (const model::fault& failure) {
    throw input_error("{}, in the initial state", failure.what());
  }
  result.kind = outcome::end::unknown;
  return result;
}

std::optional<conjunction> meet(const zone::dbm& z, const model::formula& f, stepper& steps) {
  if (f.kind == model::formula::form::test)
    return steps.state().value(f.test) != 0 ? std::optional(conjunction{}) : std::nullopt;
  if (f.kind == model::formula::form::any) {
    for (const model::formula& part : f.parts)
      if (std::optional<conjunction> hit = meet(z, part, steps))
        return hit;
    return std::nullopt;
  }
  if (f.kind == model::formula::form::atom) {
    const zone::constraint c = evaluate(f.atom, steps.state());
    return z.admits(c) ? std::optional(conjunction{c}) : std::nullopt;
  }
  if (!f.parts.empty() && f.parts[0].kind == model::formula::form::test && steps.state().value(f.parts[0].test) == 0)
    return std::nullopt;
  disjunction cases(1);
  restrict(cases, f, steps.state());
  for (conjunction& each : cases)
    if (zone::dbm(z).constrain(each))
      return std::move(each);
  return std::nullopt;
}

outcome reach(const model::network& net, const model::formula& goal, const search_options& options, const budget& limits) {
  return search(net, {[&](stepper& steps, const zone::dbm& z) { return meet(z, goal, steps); }, {goal}}, options, limits);
}

} // namespace tdmacheck::explore
