#pragma once

#include "explore/symmetry/exchange.hpp"
#include "model/network.hpp"

#include <span>

namespace tdmacheck::explore::symmetry {

/// Members that can be permuted at will: processes, each with whatever belongs to it. Exchange k is proved
/// to be an automorphism, and lets member 0 change places with member k + 1.
using family = std::vector<exchange>;

struct group {
  std::vector<family> families{};
  /// Cells of the state that nothing writes. The exchanges leave them in place, and rely on their values.
  std::vector<model::cell_id> unwritten{};
};

/// The families whose permutations keep the network's behaviour and the truth of each observed formula. The
/// work is bounded, and what it does not prove is left out.
group find_group(const model::network& net, std::span<const model::formula> observed);

} // namespace tdmacheck::explore::symmetry
