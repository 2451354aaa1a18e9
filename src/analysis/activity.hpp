#pragma once

#include "model/instance.hpp"
#include "model/machine.hpp"
#include "protocols/gmac/configuration.hpp"

#include <atomic>

namespace tdmacheck::analysis {

/// Notes, over the reachable states of a protocol, whether what the invariant reads ever happens. The
/// invariant holds for no good reason if a node never sends, or if its slot number never changes.
class activity {
public:
  /// `config` must outlive it.
  activity(model::instance& protocol, const gmac::configuration& config);

  /// Threads may call it at once.
  void observe(model::machine& state);

  /// Once every reachable state is observed: what never happens, in words; nothing if all is well.
  [[nodiscard]] std::optional<std::string> what_never_happens() const;

private:
  struct node {
    model::term_id sending = model::program::zero;
    model::term_id slot = model::program::zero;
    std::atomic<bool> has_sent = false;
    std::atomic<bool> has_changed_slot = false;
    std::int64_t first_slot = 0;
  };

  const gmac::configuration& config_;
  std::vector<node> nodes_;
};

} // namespace tdmacheck::analysis
