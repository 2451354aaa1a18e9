#include "protocols/gmac/messages/proved_guards.hpp"

namespace tdmacheck::gmac::lineage {

std::optional<proved_guards::key> proved_guards::key_of(const configuration& config) const {
  const auto& [frame, active, k0, guard, tail, min, max, mixed] = config.time;
  const auto& [losses, failure] = config.faults;
  if (config.net != net_ || mixed)
    return std::nullopt;
  return key(frame, k0, tail, min, max, losses, failure);
}

bool proved_guards::covers(const configuration& config) const {
  const std::optional<key> wanted = key_of(config);
  if (!wanted)
    return false;
  const std::scoped_lock only_one(mutex_);
  const auto found = known_.find(*wanted);
  return found != known_.end() && found->second.smallest <= config.time.guard &&
         config.time.guard <= found->second.largest;
}

void proved_guards::add(const configuration& config, guard_range guards) {
  constexpr std::size_t most_kept = 4096;
  const std::optional<key> added = key_of(config);
  if (!added || guards.empty())
    return;
  const std::scoped_lock only_one(mutex_);
  if (known_.size() == most_kept)
    known_.clear();
  known_.emplace(*added, guards);
}

} // namespace tdmacheck::gmac::lineage
