#include "explore/reach/search_plan.hpp"

namespace tdmacheck::explore {

search_plan::search_plan(const model::network& net, const question& what, const search_options& how,
                         const budget& within)
    : asked(what), options(how), limits(within), observed(asked.all_observed()), index(net),
      abstract(net, observed, asked.needs), codec(net.code) {
  if (!asked.reads_only_observed())
    return;
  if (options.forget)
    dead = forgetting(net, observed, codec);
  if (options.leap && !asked.by_levels)
    tickers = find_tickers(index);
}

} // namespace tdmacheck::explore
