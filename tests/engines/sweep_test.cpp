#include "analysis/sweep.hpp"
#include "common/cases.hpp"
#include "common/random.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

TEST_CASE("a wrong constraint is caught, whether it is too weak or too strong") {
  notes remarks;
  const analysis::grid points(
      test::settings_of("--nodes 3 --frame 6 --k0 10 --guard 2 --tail 2 --min 380..400:5 --max 400"),
      remarks);
  analysis::sweep_options options{.check = {analysis::engine::zones}};
  CHECK(sweep(points, analysis::protocol_model(), options, {}).contradictions.count == 0);
  for (const int ticks : {1, -1}) {
    options.constraints = [&](const gmac::configuration& config) {
      gmac::clique_constraints wrong = gmac::constraints_of(config);
      wrong.c[1].right += wide{ticks} * config.time.min;
      return wrong;
    };
    const analysis::sweep_summary summary = sweep(points, analysis::protocol_model(), options, {});
    CHECK(summary.contradictions.count > 0);
    CHECK(summary.cliques.at(3).necessary(0) == std::nullopt);
    CHECK((ticks == 1 ? summary.cliques.at(3).sufficient() : summary.cliques.at(3).necessary(1)) == false);
  }
}
