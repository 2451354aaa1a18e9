#include "explore/reach/search_plan.hpp"

namespace tdmacheck::explore {

search_plan::search_plan(const model::network& net, const question& what, const search_options& how,
                         const budget& within)
    : asked(what), options(how), limits(within), observed(asked.all_observed()), index(net),
      abstract(net, observed, asked.needs), codec(net.code) {
  if (options.forget && asked.reads_only_observed())
    dead = forgetting(net, observed, codec);
  if (options.leap && asked.reads_only_observed() && !asked.by_levels)
    tickers = find_tickers(index);
  // A route does not say how to leap along it.
  if (options.symmetry && (asked.reads_only_observed() || asked.allows_symmetry) && tickers.empty())
    symmetries = symmetry::find_group(net, observed);
}

} // namespace tdmacheck::explore
