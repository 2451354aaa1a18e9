#pragma once

#include "document/result.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"

namespace tdmacheck::gmac {

bool fits_in_a_picture(const topology& graph);

/// The nodes with their slots, the links by margin, and the two lineages behind the tightest link.
void add_network_picture(document::result& out, const configuration& config,
                         const std::optional<lineage::diagnosis>& margins);

} // namespace tdmacheck::gmac
