#include "protocols/gmac/constraints.hpp"

#include "protocols/gmac/gmac.hpp"

#include <algorithm>

namespace tdmacheck::gmac {
namespace {

std::optional<std::int64_t> value_of(const configuration& config, std::string_view name, std::size_t cell) {
  const timing& time = config.time;
  const std::size_t nodes = config.graph().size();
  if (name == "k0")
    return time.k0;
  if (name == "min")
    return time.min;
  if (name == "max")
    return time.max;
  if (name == "g")
    return time.guard;
  if (name == "t")
    return time.tail;
  if (name == "M") // Its definition in the proofs' theory takes quadratic time.
    return longest_gap(config);
  if (name == "N")
    return config.graph().size();
  if (name == "C")
    return time.frame;
  if (name == "n")
    return time.active;
  if (name == "tsn")
    return config.net->tsn.at(cell);
  if (name == "link")
    return std::ranges::binary_search(config.graph().listeners_of(static_cast<node_id>(cell / nodes)),
                                      static_cast<node_id>(cell % nodes));
  return std::nullopt;
}

} // namespace

std::vector<std::string> clique_constraint_names() { return {"C1", "C2", "C3"}; }

const protocol::constraint_set& clique_constraints() {
  static const protocol::constraint_set published = protocol::constraint_set::from_proof(
      definition(), definition().proof_extension().shipped_proof("gmac-clique").value(),
      clique_constraint_names());
  return published;
}

slot longest_gap(const configuration& config) {
  const layout& net = *config.net;
  return std::max(net.longest_inner_gap, net.lowest_slot + config.time.frame - net.highest_slot);
}

protocol::constant_values constants_of(const configuration& config) {
  return {.at = [&config](std::string_view name, std::size_t cell) { return value_of(config, name, cell); },
          .arrays = config.net};
}

} // namespace tdmacheck::gmac
