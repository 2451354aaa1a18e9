#pragma once

#include "document/result.hpp"
#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

std::vector<std::string> assumptions_of(const configuration& config);

/// The network and its timing in a line each, and the whole configuration as data.
void describe(document::result& out, const configuration& config);

/// The network's size and parts and, on a clique, the published constraints.
void add_structure(document::result& out, const configuration& config, document::demand wanted);

} // namespace tdmacheck::gmac
