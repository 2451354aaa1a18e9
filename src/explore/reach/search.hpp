#pragma once

#include "explore/outcome.hpp"
#include "explore/reach/question.hpp"
#include "explore/semantics/predicates.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// Is told at once of a goal that is reached, or whose own evaluation fails.
using goal_listener = std::function<void(std::size_t goal, outcome reached)>;

/// Explores the zone graph, dropping each zone that another includes, until every goal is reached that is
/// more than incidental; then it ends in `found`. Any other end is the answer for all goals that `tell` has
/// not heard of. With stopwatches the zones hold more than is reachable, so at most one goal may want a run.
outcome search_each(const model::network& net, const question& asked, const search_options& options,
                    const budget& limits, const goal_listener& tell);

/// The same for an inspector, or for one goal.
outcome search(const model::network& net, const question& asked, const search_options& options,
               const budget& limits);

/// Searches follow one another, so their memory is the largest's and their work the sum.
void add_earlier(zone_counts& counts, const zone_counts& earlier);

/// For a search that must meet each state as it is, and that gives no run: none stands for another, and none
/// is passed over.
search_options in_real_states(search_options options);

/// Runs `attempt` in the narrowest width in which no bound overflows. A limit ends it in `unknown`.
outcome in_some_width(const model::network& net, const abstraction& abstract, const search_options& options,
                      const std::function<void(const zone::space&, outcome&)>& attempt);

/// Is a state reachable in which `goal` holds?
outcome reach(const model::network& net, const model::formula& goal, const search_options& options,
              const budget& limits);

} // namespace tdmacheck::explore
