#pragma once

#include "document/result.hpp"
#include "protocols/gmac/risk/model.hpp"

namespace tdmacheck::gmac::risk {

/// Adds the risk against the guard, as data and as a chart. The tail keeps its distance from the guard.
void add_curve(document::result& out, const configuration& config, const assessment& found);

} // namespace tdmacheck::gmac::risk
