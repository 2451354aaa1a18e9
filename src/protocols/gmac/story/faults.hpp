#pragma once

#include "document/result.hpp"
#include "protocols/gmac/messages/engine.hpp"

/// What a result says about lost messages and failed nodes.
namespace tdmacheck::gmac {

/// For a safe configuration that allows losses: within how many frames they may recur.
void add_recovery(document::result& out, const configuration& config, const lineage::survey& bounds);

/// For a safe configuration that allows neither: whether the bounds survive one loss, and one failure.
void add_survival(document::result& out, const configuration& config, const budget& limits);

void add_critical_nodes(document::result& out, const topology& graph, const lineage::critical_nodes& found);

} // namespace tdmacheck::gmac
