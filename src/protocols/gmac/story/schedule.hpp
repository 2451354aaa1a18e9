#pragma once

#include "document/result.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "protocols/gmac/messages/engine.hpp"

namespace tdmacheck::gmac {

/// For a reviewer, as an appendix: each node with its slot, in the order of the slots.
void add_slots(document::result& out, const layout& net);
/// The same with when each node sends and, if they are not null, its tightest link and whether it is
/// critical.
void add_schedule(document::result& out, const configuration& config, const lineage::diagnosis* margins,
                  const lineage::critical_nodes* critical);

} // namespace tdmacheck::gmac
