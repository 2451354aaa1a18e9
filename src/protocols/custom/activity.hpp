#pragma once

#include "model/machine.hpp"
#include "protocol/automata.hpp"

#include <atomic>
#include <deque>

namespace tdmacheck::custom {

/// Notes, over the reachable states of a model, whether it shows its signs of life.
class activity {
public:
  /// `signs` must outlive it.
  activity(model::instance& system, std::span<const protocol::sign_of_life> signs);

  /// Threads may call it at once.
  void observe(model::machine& state);

  /// Once every reachable state is observed: what never happens, in words; nothing if all is well.
  [[nodiscard]] std::optional<std::string> what_never_happens() const;

private:
  struct watch {
    const protocol::sign_of_life* sign = nullptr;
    const std::string* node = nullptr;
    model::term_id term = model::program::zero;
    /// Any other value is a sign of life.
    std::int64_t idle_value = 0;
    std::atomic<bool> is_seen = false;
  };

  std::span<const protocol::sign_of_life> signs_;
  std::deque<watch> watches_;
};

} // namespace tdmacheck::custom
