#include "common/cases.hpp"
#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/runs/replay.hpp"
#include "protocols/gmac/runs/trace_file.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;

namespace {

gmac::trace through_a_file(const gmac::trace& run) {
  return gmac::trace_from(nlohmann::json::parse(to_text(run)), "run.json");
}

/// The run replays, and no longer does with one fault less than it has.
void check_counterexample(const gmac::trace& found) {
  gmac::trace run = through_a_file(found);
  gmac::fault_limits used;
  const gmac::replay_result end = gmac::replay(run, [&](const gmac::trace::step& taken, auto /*nodes*/) {
    used.failure = used.failure || taken.fails;
    for (const gmac::node_id listener : taken.lost)
      if (!run.config.graph().is_weak({taken.node, listener}))
        ++used.losses;
  });
  REQUIRE_MESSAGE(end.found, end.rejection);
  if (used.losses > 0) {
    run.config.faults = {.losses = used.losses - 1, .failure = used.failure};
    CHECK(gmac::replay(run).rejection.find("one more than losses") != std::string::npos);
  }
  if (used.failure) {
    run.config.faults = {.losses = used.losses, .failure = false};
    CHECK(gmac::replay(run).rejection.find("failures is 0") != std::string::npos);
  }
}

} // namespace

TEST_CASE("the message engine gives every established verdict under faults") {
  const std::vector<test::known_case> cases = test::read_fault_cases("faults-small.csv");
  REQUIRE(cases.size() == 422);
  for (const test::known_case& c : cases) {
    CAPTURE(c.line);
    // Once with listed steps, and once with the clocks' schedules.
    for (const std::size_t most_listed : {gmac::max_listed_steps, std::size_t{0}}) {
      const gmac::lineage::decision found = gmac::lineage::decide(c.config, {}, most_listed);
      CAPTURE(found.basis);
      CHECK(found.answer == c.expected);
      if (found.answer == verdict::unsafe)
        check_counterexample(found.counterexample.value());
      if (found.answer == verdict::safe)
        CHECK((found.basis.find("unrolling") == std::string::npos) ==
              (c.basis.find("open") == std::string::npos));
    }
  }
}

TEST_CASE("the message engine decides large networks under faults") {
  const std::vector<test::known_case> cases = test::read_fault_cases("faults-large.csv");
  REQUIRE(cases.size() == 64);
  for (const test::known_case& c : cases) {
    CAPTURE(c.line);
    const gmac::lineage::decision found = gmac::lineage::decide(c.config, {});
    CAPTURE(found.basis);
    CHECK(found.answer != verdict::unknown);
    if (c.expected != verdict::unknown)
      CHECK(found.answer == c.expected);
    else
      CHECK(found.basis != "the lineage bounds, which hold on every link");
    if (found.answer == verdict::unsafe)
      check_counterexample(found.counterexample.value());
  }
}
