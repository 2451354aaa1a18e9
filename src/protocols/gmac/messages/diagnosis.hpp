#pragma once

#include "protocols/gmac/messages/survey.hpp"
#include "protocols/gmac/messages/walk.hpp"

namespace tdmacheck::gmac::lineage {

/// The least margin, in ticks. The tail's is alike on all links, so it counts only where it is used up. Minus
/// infinity if the lineages need never meet.
double overall_margin(const link_margins& link);

/// Where a configuration is weakest, by the lineage bounds. It explains a verdict and is none.
struct diagnosis {
  /// The first few are the tightest, in order.
  std::vector<link_margins> links;
  /// For the first link: the messages from the fork to the one sent, and to the last one that the listener
  /// heard or sent. Empty if its worst walk has no fork.
  std::vector<message> sender_lineage;
  std::vector<message> listener_lineage;
  /// What goes wrong in that walk.
  mishaps faults;
  /// The groups that drift apart even if nothing goes wrong.
  std::vector<forest::group> drifting;
  /// The nodes whose failure lets lineages never meet.
  std::vector<node_id> splitting_nodes;
  guard_range guards{};

  [[nodiscard]] bool is_split() const { return !links.empty() && !links.front().meets; }
};

/// `bounds` must have at least its tightest margins.
diagnosis diagnose(const configuration& config, survey bounds);
diagnosis diagnose(const configuration& config, const budget& limits = {});

} // namespace tdmacheck::gmac::lineage
