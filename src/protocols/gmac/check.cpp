#include "protocols/gmac/check.hpp"

#include "protocols/gmac/automata/zone_engine.hpp"
#include "protocols/gmac/messages/engine.hpp"

namespace tdmacheck::gmac {

check_result check(const configuration& config, const protocol::check_options& options, const budget& limits,
                   lineage::proved_guards* known) {
  // Past this size the zone graph fills any memory before it ends.
  constexpr node_id most_for_zones = 8;
  if (options.chosen == protocol::engine::zones)
    return check_on_zones(config, options.search, limits);
  lineage::decision found =
      lineage::decide(config, limits, max_listed_steps,
                      options.is_explained ? lineage::detail::tightest : lineage::detail::verdict, known);
  if (found.answer == verdict::unknown && options.chosen == protocol::engine::automatic &&
      !limits.expired() && config.graph().size() <= most_for_zones)
    return check_on_zones(config, options.search, limits);
  // A split fails at every guard, an early listener at the larger ones, and all else at the smaller.
  protocol::sides affects;
  if (found.answer == verdict::unsafe)
    affects = {.smaller = found.cause != lineage::slip::early,
               .larger = !found.cause || found.cause == lineage::slip::early};
  return {.answer = found.answer,
          .used = protocol::engine::messages,
          .basis = std::move(found.basis),
          .counterexample = std::move(found.counterexample),
          .affects = affects,
          .bounds = std::move(found.bounds)};
}

} // namespace tdmacheck::gmac
