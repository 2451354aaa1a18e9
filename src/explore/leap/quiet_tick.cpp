#include "explore/leap/quiet_tick.hpp"

namespace tdmacheck::explore {
namespace {

bool has_only_test(const condition& c) {
  return c.fixed.empty() && c.varying.empty() && c.later_tests.empty() && c.others.empty();
}

} // namespace

void quiet_tick::list() {
  taken_.clear();
  for (const edge_entry* e : source_.edges)
    if (state_.holds(e->guard.test))
      taken_.push_back(e);
}

bool quiet_tick::add_receivers() {
  const edge_entry& sender = *taken_.front();
  const std::int64_t channel = state_.value(sender.edge->channel);
  for (const edge_entry* e : index_.receivers[static_cast<model::channel_id>(channel)]) {
    if (e->who.process == source_.owner || state_.read_steady(e->at) != e->source ||
        !state_.holds(e->guard.test) || state_.value(e->edge->channel) != channel)
      continue;
    const bool is_choice = taken_.back()->who.process == e->who.process;
    if (is_choice || !has_only_test(e->guard))
      return false;
    taken_.push_back(e);
  }
  return index_.net.channels[static_cast<model::channel_id>(channel)].broadcast || taken_.size() == 2;
}

bool quiet_tick::is_passive(model::process_id process, model::location_id location) const {
  const edge_index::location_entry& place = index_.processes[process].locations[location];
  return place.active.empty() && !place.stops_time && place.invariant.test == model::program::one &&
         has_only_test(place.invariant);
}

bool quiet_tick::fire() {
  if (taken_.size() != 1 || (taken_.front()->edge->kind == model::edge::action::send && !add_receivers()))
    return false;
  state_.resets.clear();
  for (const edge_entry* e : taken_)
    state_.run(e->edge->update);
  for (const edge_entry* e : taken_) {
    if (e->edge->target == e->source)
      continue;
    if (!is_passive(e->who.process, e->source) || !is_passive(e->who.process, e->edge->target))
      return false;
    state_.write(e->at, {.value = e->edge->target});
  }
  if (state_.resets.size() != 1)
    return false;
  const model::clock_reset reset = state_.resets.front();
  return reset.clock == source_.every.clock && reset.source == 0 && reset.value == 0;
}

} // namespace tdmacheck::explore
