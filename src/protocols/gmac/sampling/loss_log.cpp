#include "protocols/gmac/sampling/loss_log.hpp"

#include <set>

namespace tdmacheck::gmac::sampling {

std::vector<lineage::missed_message> loss_log::behind(arc ends) const {
  std::set<lineage::missed_message> found;
  for (const node_id node : {ends.sender, ends.listener})
    for (std::size_t k = latest_[node]; k != none; k = earlier_[k])
      found.insert(losses_[k]);
  return {found.begin(), found.end()};
}

} // namespace tdmacheck::gmac::sampling
