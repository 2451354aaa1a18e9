#pragma once

#include "protocol/finding.hpp"
#include "protocols/tsch/configuration.hpp"
#include "support/budget.hpp"

namespace tdmacheck::tsch {

/// Explores the shipped automata. The run of an `unsafe` is a `violation`, and has been replayed.
protocol::finding check_on_zones(const configuration& config, const explore::search_options& options,
                                 const budget& limits);

} // namespace tdmacheck::tsch
