#pragma once

#include "document/result.hpp"
#include "protocols/gmac/messages/engine.hpp"

/// What a result says about lost messages and failed nodes.
namespace tdmacheck::gmac {

/// For a safe configuration that allows losses: within how many frames they may recur.
void add_recovery(document::result& out, const configuration& config, const lineage::survey& bounds);

/// For a safe configuration that allows neither: whether the bounds survive one loss, and one failure.
void add_survival(document::result& out, const configuration& config, const budget& limits);

/// For a configuration in which no node fails: those that would be critical, as far as a few seconds show.
std::optional<lineage::critical_nodes> critical_nodes_if_cheap(configuration config, budget limits);

void add_critical_nodes(document::result& out, const topology& graph, const lineage::critical_nodes& found);
/// For a reviewer, who has the schedule too. `found` is null if they were not looked for, or at too high a
/// cost.
void review_critical_nodes(document::result& out, const configuration& config,
                           const lineage::critical_nodes* found, verdict answer);

} // namespace tdmacheck::gmac
