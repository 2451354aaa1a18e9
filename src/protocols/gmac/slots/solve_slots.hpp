#pragma once

#include "protocol/range_search.hpp"
#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

struct slot_options {
  /// Slots 0 to this minus one may be used.
  slot available;
  std::uint64_t seed = 1;
  /// Scales the search's length.
  std::int64_t effort = 1;
};

struct slot_solution {
  /// Safe if there is an assignment, unsafe if there can be none.
  verdict answer = verdict::unknown;
  std::string obstacle{};
  /// The assignment with its safe guards, each end checked.
  std::optional<protocol::safe_range> guards{};
  /// Those with fewer active slots and a larger guard that no other one found beats in both, each with its
  /// smallest safe guard. The fewest slots come first.
  std::vector<configuration> cheaper{};
};

const configuration& values_in(const protocol::safe_range& guards);

/// Looks for a collision-free assignment that needs a small guard and, for that guard, few slots. The slots
/// of `config` are the one to beat. With only the slots of a cheaper assignment available, that one is the
/// result. At a limit, the best so far is returned.
slot_solution solve_slots(const configuration& config, const slot_options& options, const budget& limits);

} // namespace tdmacheck::gmac
