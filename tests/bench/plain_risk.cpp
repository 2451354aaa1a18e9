// The reference side of `scripts/bench risk`. It reads a network as plain numbers, and prints each guard's
// bracket.
#include "differential/oracle/plain_risk.hpp"

#include <iostream>

int main() {
  tdmacheck::test::lossy_network net{};
  net.crystals.resize(1);
  std::size_t nodes = 0;
  std::int64_t longest_guard = 0;
  double pruned = 0;
  std::cin >> nodes >> net.frame >> net.k0 >> net.crystals[0].min >> net.crystals[0].max >> longest_guard >>
      pruned;
  net.tsn.resize(nodes);
  for (std::int64_t& slot : net.tsn)
    std::cin >> slot;
  for (tdmacheck::test::lossy_network::arc each{}; std::cin >> each.sender >> each.listener >> each.loss;)
    net.arcs.push_back(each);
  for (const tdmacheck::test::plain_bracket each : propagated_risk(net, longest_guard, pruned))
    std::cout << each.low << ' ' << each.high << '\n';
}
