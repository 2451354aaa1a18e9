#pragma once

#include "document/result.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "support/verdict.hpp"

namespace tdmacheck::gmac {

/// The tightest links by the lineage bounds, or the groups into which the network splits.
void add_margins(document::result& out, const configuration& config, const lineage::diagnosis& found,
                 verdict answer, const document::demand& wanted);

} // namespace tdmacheck::gmac
