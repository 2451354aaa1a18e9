#include "common/cases.hpp"
#include "protocols/gmac/check.hpp"
#include "protocols/gmac/runs/replay.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

namespace {

gmac::check_result on_zones(const gmac::configuration& config, const explore::search_options& options = {}) {
  return gmac::check(config, {protocol::engine::zones, options}, {});
}

void check_alterations_rejected(const gmac::trace& run) {
  using step = gmac::trace::step;
  for (std::size_t k = run.steps.size(); k-- > 0; k -= std::min(k, run.steps.size() / 16))
    for (const auto field : {&step::time, &step::count, &step::period})
      for (const int by : {-1, 1}) {
        if (run.steps[k].is_send() && field == &step::period)
          continue;
        gmac::trace altered = run;
        altered.steps[k].*field += by;
        CHECK_FALSE(gmac::replay(altered).found);
      }
}

} // namespace

TEST_CASE("the zone engine gives every established verdict, with traces that replay only as they are") {
  const std::vector<test::known_case> cases = test::read_cases("small.csv");
  REQUIRE(cases.size() == 242);
  for (const test::known_case& c : cases) {
    CAPTURE(c.line);
    const gmac::check_result result = on_zones(c.config);
    REQUIRE(result.answer == c.expected);
    if (c.expected == verdict::unsafe) {
      REQUIRE(gmac::replay(result.counterexample.value()).found);
      check_alterations_rejected(*result.counterexample);
    }
  }
}

TEST_CASE(
    "without merging or leaps the verdicts stay, and about as many zones are stored as by a plain explorer") {
  for (const test::known_case& c : test::read_cases("small.csv")) {
    const std::uint64_t plain = std::stoull(c.basis.substr(c.basis.find('(') + 1));
    if (plain > 20'000)
      continue;
    CAPTURE(c.line);
    const gmac::check_result result = on_zones(c.config, {.merge = false, .leap = false});
    CHECK(result.answer == c.expected);
    if (c.expected == verdict::safe) {
      CHECK(result.zones->zones_stored <= plain * 5 / 4);
      CHECK(result.zones->zones_stored >= plain / 2);
    }
  }
}

TEST_CASE("only the ratio of min and max matters, whatever width the bounds need") {
  for (const std::string zeros : {"", "00", "000000", "000000000000"}) {
    const std::string network = "--nodes 3 --frame 6 --active 4 --k0 10 --guard 2 --tail 2";
    CHECK(on_zones(test::configured(fmt::format("{0} --min 38{1} --max 39{1}", network, zeros))).answer ==
          verdict::unsafe);
    CHECK(on_zones(test::configured(fmt::format("{0} --min 39{1} --max 40{1}", network, zeros))).answer ==
          verdict::safe);
  }
}

TEST_CASE("three nodes at deployment size need a guard of 3") {
  const std::string flags = "--nodes 3 --frame 1129 --active 10 --k0 29 --tail 2 --ppm 20 --guard ";
  CHECK(on_zones(test::configured(flags + "3")).answer == verdict::safe);
  CHECK(on_zones(test::configured(flags + "2")).answer == verdict::unsafe);
}
