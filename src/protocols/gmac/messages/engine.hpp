#pragma once

#include "protocols/gmac/messages/proved_guards.hpp"
#include "protocols/gmac/runs/trace.hpp"
#include "support/budget.hpp"
#include "support/verdict.hpp"

namespace tdmacheck::gmac::lineage {

struct decision {
  verdict answer = verdict::unknown;
  /// What established the verdict, or why there is none.
  std::string basis{};
  /// With `unsafe`. It has been replayed.
  std::optional<trace> counterexample{};
  /// With `unsafe`, unless the network splits: the slip that its run aims at.
  std::optional<slip> cause{};
  /// Only if its margins were asked for.
  std::shared_ptr<const survey> bounds{};
};

/// Decides a configuration of the shipped protocol message by message; docs/method.md has the argument. A run
/// of `most_listed` steps or more is given by its clocks. It adds to what is `known`, and takes a bare
/// verdict from there.
decision decide(const configuration& config, const budget& limits, std::size_t most_listed = max_listed_steps,
                detail wanted = detail::verdict, proved_guards* known = nullptr);

/// The nodes whose failure, with no other, makes a network unsafe, and those for which that
/// stays unknown.
struct critical_nodes {
  std::vector<node_id> certain{};
  std::vector<node_id> undecided{};
};

/// A node counts if its failure lets lineages never meet, or gives a race a finish. No run is made for each.
critical_nodes find_critical_nodes(const configuration& config, const survey& bounds, const budget& limits);

} // namespace tdmacheck::gmac::lineage
