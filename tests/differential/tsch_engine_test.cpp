#include "common/environment.hpp"
#include "common/tsch_networks.hpp"
#include "protocols/tsch/automata/zone_engine.hpp"
#include "protocols/tsch/offsets/survey.hpp"
#include "protocols/tsch/runs/configuration_data.hpp"
#include "protocols/tsch/runs/replay.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::tsch {
namespace {

/// The states grow with a power of the nodes, so larger networks have smaller numbers.
test::tsch_sizes sizes_for(test::random& draw) {
  if (draw.one_in(8))
    return {.nodes = 4, .period = 2, .drift = 1, .sync_error = draw.one_in(4) ? 1 : 0};
  if (draw.one_in(6))
    return {.nodes = 2, .period = 8, .drift = 4, .sync_error = 3};
  return {.nodes = 3, .period = 4, .drift = 2, .sync_error = 1};
}

/// So that the automata have a unit to find.
void multiply(configuration& config, duration factor) {
  for (timekeeping& clock : config.clocks)
    clock.drift *= factor;
  config.sync_error *= factor;
  if (config.clamp)
    *config.clamp *= factor;
}

/// Either side may be the narrower.
configuration with_window(configuration config, duration window, test::random& draw) {
  config.early = config.late = window;
  (draw.one_in(2) ? config.early : config.late) += draw.between(0, 3);
  return config;
}

void require_verdict(const configuration& config, const survey& known, verdict expected) {
  INFO(to_json(config).dump());
  const protocol::finding found = check_on_zones(config, {}, {});
  REQUIRE(found.answer == expected);
  if (expected == verdict::unsafe)
    REQUIRE(replay(violating_run(config, known, {}), {}).rejection == "");
}

} // namespace

TEST_CASE("TSCH: the engine's widest offset is the zone explorer's edge of safety") {
  const std::uint64_t first = test::number_from_environment("TDMACHECK_SEED", 0);
  const std::uint64_t cases = test::number_from_environment("TDMACHECK_CASES", 200);
  std::uint64_t unbounded = 0;
  std::uint64_t widened_by_clamp = 0;
  for (std::uint64_t seed = first; seed < first + cases; ++seed) {
    CAPTURE(seed);
    test::random draw(seed);
    configuration config = test::random_tsch(draw, sizes_for(draw));
    const duration factor = draw.between(1, 3);
    multiply(config, factor);
    const survey known = survey_of(config, {});
    configuration unclamped = config;
    unclamped.clamp.reset();
    const auto without_clamp = static_cast<duration>(survey_of(unclamped, {}).widest().value());
    if (!known.widest()) {
      ++unbounded;
      require_verdict(with_window(config, 2 * without_clamp + factor, draw), known, verdict::unsafe);
      continue;
    }
    const auto widest = static_cast<duration>(*known.widest());
    if (widest > without_clamp)
      ++widened_by_clamp;
    require_verdict(with_window(config, widest, draw), known, verdict::safe);
    if (widest > 0)
      require_verdict(with_window(config, widest - 1, draw), known, verdict::unsafe);
  }
  MESSAGE(cases, " cases: ", unbounded, " unbounded, ", widened_by_clamp,
          " bounded and widened by the clamp");
  if (cases >= 200) {
    CHECK(unbounded > 0);
    CHECK(widened_by_clamp > 0);
  }
}

} // namespace tdmacheck::tsch
