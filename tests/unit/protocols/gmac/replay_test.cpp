#include "common/cases.hpp"
#include "protocols/gmac/runs/replay.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using steps = std::vector<gmac::trace::step>;

namespace {

std::string rejection(const steps& taken) {
  // Node 0 sends at its 2nd tick and stops at its 8th; node 1 leaves slot 0 eight ticks after hearing it.
  return gmac::replay(
             {test::configured("--nodes 2 --frame 3 --k0 10 --guard 2 --tail 2 --min 10 --max 20"), taken})
      .rejection;
}

} // namespace

TEST_CASE("the replayer accepts a run worked out on paper") {
  CHECK(rejection({{30, 1, 2, 15}, {40, 0, 2, 20}, {40, 0}, {100, 0, 3, 20}, {110, 1, 8, 10}}).empty());
}

TEST_CASE("the replayer names the rule that a trace breaks") {
  const std::vector<std::pair<steps, std::string>> wrong{
      {{{9, 0, 1, 9}}, "outside [min, max]"},
      {{{21, 0, 2, 10}}, "do not end at"},
      {{{20, 1, 1, 20}, {10, 0, 1, 10}}, "time goes back"},
      {{{30, 0, 3, 10}}, "without sending"},
      {{{20, 0, 2, 10}, {30, 1, 2, 15}}, "time passes"},
      {{{10, 0, 1, 10}, {10, 0}}, "not at the end of its guard"},
      {{{40, 0, 2, 20}, {40, 0}}, "node 1 last ticked at 0"},
      {{{20, 1, 2, 10}, {40, 0, 2, 20}, {40, 0}, {80, 0, 2, 20}, {100, 1, 8, 10}}, "before the message"},
      {{{30, 1, 2, 15}, {40, 0, 2, 20}, {40, 0}, {110, 1, 8, 10}}, "node 0 last ticked at 40"},
      {{{30, 1, 2, 15}, {40, 0, 2, 20}, {40, 0}, {100, 0, 3, 20}, {100, 1, 7, 10}}, "are in its slot"},
      {{{30, 1, 2, 15}, {40, 0, 2, 20}, {40, 0}, {100, 0, 6, 10}, {110, 1, 8, 10}}, "are in its slot"},
      {{{INT64_MAX, 0, INT64_MAX, 20}}, "do not end at"},
      {{}, "are in its slot"},
  };
  for (const auto& entry : wrong) {
    const std::string why = rejection(entry.first);
    CAPTURE(why);
    CHECK(why.find(entry.second) != std::string::npos);
  }
}
