#pragma once

#include "protocols/gmac/messages/bounds.hpp"

namespace tdmacheck::gmac::lineage {

/// The bounds' margins for one direction of a link, in ticks.
struct link_margins {
  node_id sender;
  node_id listener;
  /// If not, the link has no late or early margin.
  bool meets;
  double late;
  double early;

  [[nodiscard]] double least() const { return std::min(late, early); }
};

/// Where a configuration is weakest, by the lineage bounds. It explains a verdict and is none.
struct diagnosis {
  /// The tightest first, and before all others those whose lineages never meet.
  std::vector<link_margins> links;
  double tail = 0;
  /// For the first link: the messages from the fork to the one sent, and to the last one that the listener
  /// heard.
  std::vector<message> sender_lineage;
  std::vector<message> listener_lineage;
  /// The groups that drift apart; empty unless the network is split.
  std::vector<forest::group> drifting;
  guard_range guards{};
};

diagnosis diagnose(const configuration& config);

} // namespace tdmacheck::gmac::lineage
