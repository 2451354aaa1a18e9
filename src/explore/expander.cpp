#include "explore/expander.hpp"

#include "explore/hazards.hpp"
#include "support/text.hpp"

namespace tdmacheck::explore {

expander::expander(pass& shared)
    : shared_(shared), steps_(shared.index), target_(shared.abstract),
      order_(shared.index.net, shared.options.states_by), scratch_(shared.space), key_(shared.codec.words()),
      simulates_(shared.options.alu && shared.abstract.allows_simulation()) {}

void expander::add_initial_states() {
  steps_.for_each_initial([&] {
    poll();
    key_ = shared_.codec.encode(steps_.state());
    target_id_ = arena::none;
    scratch_ = zone::dbm(shared_.space);
    if (target_.describe(steps_) && target_.enter(scratch_, {}))
      store(scratch_, 0);
  });
  if (found_.empty())
    throw input_error("the model's initial state violates an invariant");
}

void expander::work(std::size_t least, std::size_t batch_size, std::size_t batches) try {
  while (shared_.waiting.exchange(found_, states_, least, batches-- > 0 ? batch_size : 0)) {
    shared_.store.enter(own_);
    for (std::size_t k = 0; k < states_.size() && result_.kind == outcome::end::exhausted; ++k)
      expand(states_[k]);
    own_.reading = {};
  }
} catch (...) {
  own_.reading = {};
  shared_.waiting.stop();
  throw;
}

void expander::report_to(outcome& total) {
  statistics counts = total.counts;
  counts.discrete_states += static_cast<std::uint64_t>(own_.states_added);
  counts.zones_stored += static_cast<std::uint64_t>(own_.zones_added);
  counts.zones_visited += result_.counts.zones_visited;
  if (result_.kind != outcome::end::exhausted)
    total = std::move(result_);
  total.counts = counts;
}

void expander::store(zone::dbm& z, std::uint32_t move) {
  target_.abstract(z, [&](const zone::dbm& piece) {
    state_store& all = shared_.store;
    if (target_id_ == arena::none)
      target_id_ = all.intern(own_, key_);
    const state_store::state_lock held(all, target_id_);
    if (!all.insert(own_, target_id_, piece, simulates_ ? &target_.bounds() : nullptr))
      return;
    if (shared_.past)
      shared_.past->arrived(target_id_, move);
    if (all.enqueue(target_id_))
      found_.push_back(frontier::entry_of(order_.rank_of(steps_.state()), target_id_));
  });
}

void expander::add_to_batch(zone_id z) {
  if (batch_ids_.size() == batch_.size())
    batch_.emplace_back(shared_.space);
  batch_[batch_ids_.size()].unpack(shared_.store.matrix(z));
  batch_ids_.push_back(z);
}

std::span<const zone::dbm> expander::take(state_id state) {
  constexpr std::size_t most_merged = 64;
  state_store& store = shared_.store;
  const state_store::state_lock held(store, state);
  batch_ids_.clear();
  store.for_each_waiting(state, [&](zone_id z) { add_to_batch(z); });
  std::size_t waiting = batch_ids_.size();
  if (shared_.options.merge)
    store.for_each_zone(state, waiting, [&](zone_id z) {
      add_to_batch(z);
      return batch_ids_.size() <= most_merged;
    });
  if (const std::size_t all = batch_ids_.size(); shared_.options.merge && all >= 2 && all <= most_merged) {
    scratch_ = batch_[0];
    for (std::size_t k = 1; k < all; ++k)
      scratch_.join(batch_[k]);
    if (cover_.covers(std::span(batch_).first(all), scratch_, 64 * all)) {
      batch_ids_[0] = store.replace(own_, state, scratch_);
      batch_[0] = scratch_;
      waiting = 1;
    }
  }
  store.mark_expanded(state);
  return std::span(batch_).first(waiting);
}

void expander::expand(state_id state) {
  const std::span<const zone::dbm> zones = take(state);
  if ((result_.counts.zones_visited += zones.size()) > shared_.options.max_visited)
    throw limit_reached("the search grew too large");
  if (shared_.past)
    shared_.past->expanding(state, std::span(batch_ids_).first(zones.size()));
  const std::uint64_t* key = shared_.store.key_of(state);
  shared_.codec.decode(key, steps_.state());

  std::optional<stepper::move> fired;
  try {
    const std::span<const stepper::move> moves = steps_.list_moves(zones);
    for (const zone::dbm& z : zones)
      steps_.raise_hazards(z);
    for (const zone::dbm& z : zones)
      if (std::optional<conjunction> hit = shared_.asked.inspect(steps_, z)) {
        leg ending = stay_of(steps_);
        ending.guard = std::move(*hit);
        return finish(outcome::end::found, state, std::move(ending));
      }
    for (std::uint32_t m = 0; m < moves.size(); ++m, fired.reset(), steps_.state().undo())
      for (const zone::dbm& z : zones) {
        poll();
        scratch_ = z;
        if (!scratch_.constrain(steps_.guard(moves[m])))
          continue;
        if (!fired) {
          steps_.fire(fired.emplace(moves[m]));
          if (!target_.describe(steps_))
            break;
          std::copy_n(key, key_.size(), key_.begin());
          shared_.codec.update(key_, steps_.state());
          target_id_ = arena::none;
        }
        if (target_.enter(scratch_, steps_.state().resets()))
          store(scratch_, m);
      }
  } catch (const model::fault& failure) {
    steps_.state().undo();
    result_.reason = failure.what();
    result_.cause = failure.why();
    leg ending = fired ? leg_of(steps_, *fired) : stay_of(steps_);
    if (const auto* timed = dynamic_cast<const hazard*>(&failure))
      ending.guard = timed->where().front();
    finish(outcome::end::fault, state, std::move(ending));
  }
}

void expander::finish(outcome::end kind, state_id state, leg ending) {
  result_.kind = kind;
  shared_.waiting.stop();
  if (!shared_.past)
    return;
  result_.path = shared_.past->path_to(state, std::move(ending), steps_, shared_.codec, shared_.store);
  result_.run = schedule(result_.path, steps_.net().clocks());
  result_.run.initial = steps_.locations();
  join_delays(result_.run);
}

void expander::poll() {
  // A successor costs about the cube of the dimension, so large models look at the time more often.
  const std::uint64_t dimension = shared_.space.dimension();
  work_ += 512 + dimension * dimension * dimension;
  if (work_ < 1'000'000)
    return;
  work_ = 0;
  shared_.limits.check_time();
  if (shared_.limits.progress)
    shared_.limits.progress(fmt::format("{}, {} waiting{}", counted(shared_.store.zone_records(), "zone"),
                                        counted(static_cast<std::int64_t>(shared_.waiting.size()), "state"),
                                        shared_.past ? "; building the trace" : ""));
}

} // namespace tdmacheck::explore
