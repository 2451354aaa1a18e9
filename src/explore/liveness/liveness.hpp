#pragma once

#include "explore/outcome.hpp"
#include "model/goal.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// Is there such a run? One that is found has exact delays, and its loop ends in the region it began in.
outcome persist(const model::network& net, const model::persistence& rules, const search_options& options,
                const budget& limits);

} // namespace tdmacheck::explore
