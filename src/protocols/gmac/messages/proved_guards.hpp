#pragma once

#include "protocols/gmac/messages/survey.hpp"

#include <map>
#include <mutex>

namespace tdmacheck::gmac::lineage {

/// The guards that the bounds have proved on one layout. A survey covers all guards at once, so a sweep needs
/// only one for each choice of its other parameters. Threads may share it.
class proved_guards {
public:
  explicit proved_guards(std::shared_ptr<const layout> net) : net_(std::move(net)) {}

  [[nodiscard]] bool covers(const configuration& config) const;
  /// `guards` must come from a survey of `config`.
  void add(const configuration& config, guard_range guards);

private:
  /// All that a survey depends on, beside the layout and the guard.
  using key = std::tuple<slot, ticks, ticks, duration, duration, std::int64_t, bool>;

  /// Nothing on another layout, or with mixed crystals.
  [[nodiscard]] std::optional<key> key_of(const configuration& config) const;

  std::shared_ptr<const layout> net_;
  mutable std::mutex mutex_;
  std::map<key, guard_range> known_;
};

} // namespace tdmacheck::gmac::lineage
