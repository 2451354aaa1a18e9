#include "explore/reach/expander.hpp"

#include "explore/semantics/hazards.hpp"
#include "support/text.hpp"

#include <cassert>

namespace tdmacheck::explore {

expander::expander(pass& shared)
    : shared_(shared), steps_(shared.index), next_(steps_, shared.abstract, [this] { report_progress(); }),
      order_(shared.index.net, shared.options.states_by), hull_(shared.space), key_(shared.codec.words()),
      simulates_(shared.options.alu && shared.abstract.allows_simulation()) {}

void expander::add_initial_states() {
  next_.for_each_initial(shared_.space, [&](const zone::dbm& z) {
    key_ = shared_.codec.encode(steps_.state());
    target_id_ = arena::none;
    store(z, 0);
  });
  if (found_.empty())
    throw input_error("the model's initial state violates an invariant");
}

void expander::work(std::size_t least, std::size_t batch_size, std::size_t batches) try {
  for (std::size_t done = 0; done < batches; ++done) {
    if (!shared_.waiting.exchange(found_, states_, least, batch_size))
      return;
    shared_.store.enter(own_);
    for (std::size_t k = 0; k < states_.size() && result_.kind == outcome::end::exhausted; ++k)
      expand(states_[k], take(states_[k]));
    own_.reading = {};
  }
  shared_.waiting.hand_in(found_);
} catch (...) {
  own_.reading = {};
  shared_.waiting.stop();
  throw;
}

// A zone of the next level may replace one of this level in the store. So a whole level is taken first, which
// the history keeps readable.
void expander::work_by_levels() {
  assert(shared_.past != nullptr);
  while (!found_.empty()) {
    std::vector<std::pair<state_id, std::vector<zone_id>>> level;
    for (const frontier::entry each : std::exchange(found_, {})) {
      const auto state = static_cast<state_id>(each);
      const std::size_t waiting = take(state).size();
      batch_ids_.resize(waiting);
      level.emplace_back(state, batch_ids_);
    }
    for (const auto& [state, zones] : level) {
      batch_ids_.clear();
      for (const zone_id z : zones)
        add_to_batch(z);
      expand(state, std::span(batch_).first(zones.size()));
      if (result_.kind != outcome::end::exhausted)
        return;
    }
  }
}

void expander::report_to(outcome& total) {
  zone_counts counts = total.counts;
  counts.discrete_states += static_cast<std::uint64_t>(own_.states_added);
  counts.zones_stored += static_cast<std::uint64_t>(own_.zones_added);
  counts.zones_visited += result_.counts.zones_visited;
  if (result_.kind != outcome::end::exhausted)
    total = std::move(result_);
  total.counts = counts;
}

void expander::store(const zone::dbm& z, std::uint32_t move) {
  state_store& all = shared_.store;
  if (target_id_ == arena::none)
    target_id_ = all.intern(own_, key_);
  const zone::lu_bounds* simulation_bounds = nullptr;
  if (simulates_)
    simulation_bounds = &next_.target().bounds();

  const state_store::state_lock held(all, target_id_);
  if (!all.insert(own_, target_id_, z, simulation_bounds))
    return;
  if (shared_.past != nullptr)
    shared_.past->arrived(target_id_, move);
  if (all.enqueue(target_id_))
    found_.push_back(frontier::entry_of(order_.rank_of(steps_.state()), target_id_));
}

void expander::add_to_batch(zone_id z) {
  if (batch_ids_.size() == batch_.size())
    batch_.emplace_back(shared_.space);
  batch_[batch_ids_.size()].unpack(shared_.store.matrix(z));
  batch_ids_.push_back(z);
}

// If the union of all the state's zones is convex, it takes their place (David, "Merging DBMs efficiently").
// The test may take exponentially many pieces, so it is cut short; a merge that is missed costs only time.
bool expander::merge_batch(state_id state) {
  constexpr std::size_t most_zones = 64;
  constexpr std::size_t pieces_per_zone = 64;
  shared_.store.for_each_zone(state, batch_ids_.size(), [&](zone_id expanded) {
    add_to_batch(expanded);
    return batch_ids_.size() <= most_zones;
  });
  const std::span<const zone::dbm> parts = std::span(batch_).first(batch_ids_.size());
  if (parts.size() < 2 || parts.size() > most_zones)
    return false;
  hull_ = parts[0];
  for (const zone::dbm& part : parts.subspan(1))
    hull_.join(part);
  if (!cover_.covers(parts, hull_, pieces_per_zone * parts.size()))
    return false;
  batch_ids_[0] = shared_.store.replace(own_, state, hull_);
  batch_[0] = hull_;
  return true;
}

std::span<const zone::dbm> expander::take(state_id state) {
  const state_store::state_lock held(shared_.store, state);
  batch_ids_.clear();
  shared_.store.for_each_waiting(state, [&](zone_id z) { add_to_batch(z); });
  std::size_t waiting = batch_ids_.size();
  if (shared_.options.merge && merge_batch(state))
    waiting = 1;
  shared_.store.mark_expanded(state);
  return std::span(batch_).first(waiting);
}

void expander::expand(state_id state, std::span<const zone::dbm> zones) {
  const auto& is_worth_expanding = shared_.asked.is_worth_expanding;
  if (is_worth_expanding && std::ranges::none_of(zones, is_worth_expanding))
    return;
  result_.counts.zones_visited += zones.size();
  if (result_.counts.zones_visited > shared_.options.max_visited)
    throw limit_reached("the search grew too large");
  if (shared_.past != nullptr)
    shared_.past->expanding(state, std::span(batch_ids_).first(zones.size()));
  shared_.codec.decode(shared_.store.key_of(state), steps_.state());

  try {
    steps_.list_moves(zones);
    for (const zone::dbm& z : zones)
      steps_.raise_hazards(z);
    if (!inspect(state, zones))
      store_successors(state, zones);
  } catch (const model::fault& failure) {
    stop_at_fault(state, failure);
  }
}

bool expander::inspect(state_id state, std::span<const zone::dbm> zones) {
  for (const zone::dbm& z : zones) {
    if (std::optional<conjunction> hit = shared_.asked.inspect(steps_, z)) {
      leg ending = stay_of(steps_);
      ending.guard = std::move(*hit);
      stop_at(state, outcome::end::found, std::move(ending));
      return true;
    }
  }
  return false;
}

void expander::store_successors(state_id state, std::span<const zone::dbm> zones) {
  const std::uint64_t* source_key = shared_.store.key_of(state);
  next_.for_each_transition(zones, [&](const transition& taken) {
    if (!next_.describe_target())
      return;
    std::copy_n(source_key, key_.size(), key_.begin());
    shared_.codec.update(key_, steps_.state());
    target_id_ = arena::none;
    for (zone::dbm& z : taken.zones)
      next_.arrive(z, taken.resets, [&](const zone::dbm& reached) { store(reached, taken.number); });
  });
}

void expander::stop_at_fault(state_id state, const model::fault& failure) {
  steps_.state().undo();
  result_.reason = failure.what();
  result_.cause = failure.why();
  leg ending;
  if (const std::optional<stepper::move>& culprit = next_.under_way())
    ending = leg_of(steps_, *culprit);
  else
    ending = stay_of(steps_);
  if (const auto* timed = dynamic_cast<const hazard*>(&failure))
    ending.guard = timed->where().front();
  stop_at(state, outcome::end::fault, std::move(ending));
}

void expander::stop_at(state_id state, outcome::end kind, leg ending) {
  result_.kind = kind;
  shared_.waiting.stop();
  if (shared_.past == nullptr)
    return;
  result_.path = shared_.past->path_to(state, std::move(ending), steps_, shared_.codec, shared_.store);
  result_.run = schedule(result_.path, steps_.net().clocks());
  result_.run.initial = steps_.locations();
  join_delays(result_.run);
}

void expander::report_progress() {
  shared_.limits.check_time();
  if (!shared_.limits.progress)
    return;
  std::string message = fmt::format("{}, {} waiting", counted(shared_.store.zone_records(), "zone"),
                                    counted(static_cast<std::int64_t>(shared_.waiting.size()), "state"));
  if (shared_.past != nullptr)
    message += "; building the trace";
  shared_.limits.progress(message);
}

} // namespace tdmacheck::explore
