#include "analysis/solve.hpp"
#include "analysis/sweep.hpp"
#include "common/cases.hpp"
#include "common/random.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

TEST_CASE("a wrong constraint is caught, whether it is too weak or too strong") {
  tdma::notes remarks;
  const analysis::grid points(
      test::settings_of("--nodes 3 --frame 6 --k0 10 --guard 2 --tail 2 --min 380..400:5 --max 400"),
      remarks);
  analysis::sweep_options options{.check = {analysis::engine::zones}};
  CHECK(sweep(points, analysis::protocol_model(), options, {}).contradictions.count == 0);
  for (const int ticks : {1, -1}) {
    options.constraints = [&](const tdma::configuration& config) {
      tdma::clique_constraints wrong = tdma::constraints_of(config);
      wrong.c[1].right += wide{ticks} * config.time.min;
      return wrong;
    };
    const analysis::sweep_summary summary = sweep(points, analysis::protocol_model(), options, {});
    CHECK(summary.contradictions.count > 0);
    CHECK(summary.cliques.at(3).necessary(0) == std::nullopt);
    CHECK((ticks == 1 ? summary.cliques.at(3).sufficient() : summary.cliques.at(3).necessary(1)) == false);
  }
}

TEST_CASE("solve finds the range that checking every value finds") {
  const analysis::protocol_model protocol;
  int without_any = 0;
  for (const test::known_case& c : test::read_cases("small.csv"))
    for (const auto solved :
         {analysis::parameter::guard, analysis::parameter::tail, analysis::parameter::frame}) {
      if (solved == analysis::parameter::frame && c.config.time.min == c.config.time.max)
        continue;
      CAPTURE(c.line);
      tdma::configuration each = c.config;
      tdma::timing& time = each.time;
      std::int64_t& value = solved == analysis::parameter::guard  ? time.guard
                            : solved == analysis::parameter::tail ? time.tail
                                                                  : time.frame;
      const analysis::safe_range found = solve(c.config, solved, {}, {});
      REQUIRE(found.exact);
      without_any += found.smallest ? 0 : 1;
      for (value = 1; value < 24; ++value)
        if (!tdma::broken_rule(time, *each.net))
          CHECK((check(each, protocol, {}, {}).answer == verdict::safe) ==
                (found.smallest && found.smallest->safe.digits <= value &&
                 value <= found.largest->safe.digits));
    }
  CHECK(without_any > 20);
}

TEST_CASE("a line with perfect clocks needs a guard as large as its length") {
  for (const int nodes : {3, 4, 5, 6, 11}) {
    const tdma::configuration line = test::configured(
        fmt::format("--topology line --nodes {0} --frame {0} --k0 24 --guard 1 --tail 2 --ppm 0", nodes));
    for (const auto engine :
         {analysis::engine::messages, nodes < 6 ? analysis::engine::zones : analysis::engine::automatic})
      CHECK(solve(line, analysis::parameter::guard, {engine}, {}).smallest.value().safe.digits == nodes);
  }
}
