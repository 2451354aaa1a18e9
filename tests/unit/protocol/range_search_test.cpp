#include "common/cases.hpp"
#include "protocol/range_search.hpp"
#include "protocols/gmac/check.hpp"
#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/parameters.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

namespace {

protocol::safe_range solved(const gmac::configuration& config, std::string_view name,
                            protocol::engine chosen = protocol::engine::automatic) {
  return protocol::find_safe_range(std::make_shared<gmac::configured>(config), gmac::monotone(name), {chosen},
                                   {});
}

} // namespace

TEST_CASE("solve finds the range that checking every value finds") {
  int without_any = 0;
  for (const test::known_case& c : test::read_cases("small.csv"))
    for (const auto& [name, field] : {std::pair{"guard", &gmac::timing::guard},
                                      {"tail", &gmac::timing::tail},
                                      {"frame", &gmac::timing::frame}}) {
      if (field == &gmac::timing::frame && c.config.time.min == c.config.time.max)
        continue;
      CAPTURE(c.line);
      const protocol::safe_range found = solved(c.config, name);
      REQUIRE(found.exact);
      without_any += found.smallest ? 0 : 1;
      gmac::configuration each = c.config;
      for (std::int64_t value = 1; value < 24; ++value) {
        each.time.*field = value;
        const bool is_in_range =
            found.smallest && found.smallest->safe.digits <= value && value <= found.largest->safe.digits;
        if (!gmac::broken_rule(each.time, *each.net))
          CHECK((gmac::check(each, {}, {}).answer == verdict::safe) == is_in_range);
      }
    }
  CHECK(without_any > 20);
}

TEST_CASE("a line with perfect clocks needs a guard as large as its length") {
  using protocol::engine;
  for (const int nodes : {3, 4, 5, 6, 11}) {
    const gmac::configuration line = test::configured(
        fmt::format("--topology line --nodes {0} --frame {0} --k0 24 --guard 1 --tail 2 --ppm 0", nodes));
    for (const engine chosen : {engine::messages, nodes < 6 ? engine::zones : engine::automatic})
      CHECK(solved(line, "guard", chosen).smallest.value().safe.digits == nodes);
  }
}
