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
  if (draw.one_in(10))
    return {.nodes = 4, .period = 2, .drift = 1, .sync_error = draw.one_in(8) ? 1 : 0};
  if (draw.one_in(6))
    return {.nodes = 2, .period = 8, .drift = 4, .sync_error = 3};
  return {.nodes = 3, .period = 4, .drift = 2, .sync_error = 1};
}

/// What the engine finds if there is no clamp.
duration widest_without_clamp(configuration config) {
  config.clamp.reset();
  return static_cast<duration>(survey_of(config, {}).widest().value());
}

/// A clamp seldom widens an offset that it keeps bounded, so some cases are drawn until the engine says so.
/// The others would show where it wrongly denies that.
configuration drawn_case(test::random& draw) {
  const bool must_widen = draw.one_in(8);
  for (;;) {
    configuration config = test::random_tsch(draw, sizes_for(draw));
    if (!must_widen || survey_of(config, {}).widest() > widest_without_clamp(config))
      return config;
  }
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
    configuration config = drawn_case(draw);
    const duration factor = draw.between(1, 3);
    multiply(config, factor);
    const survey known = survey_of(config, {});
    const duration without_clamp = widest_without_clamp(config);
    if (!known.widest()) {
      ++unbounded;
      // No search shows that there is no bound, and only two nodes can be followed far in a short time.
      const duration beyond = config.graph().size() == 2 ? 30 : 1;
      require_verdict(with_window(config, without_clamp + beyond * factor, draw), known, verdict::unsafe);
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
