#include "common/cases.hpp"
#include "protocols/gmac/check.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "protocols/gmac/story/violation.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using gmac::lineage::slip;

namespace {

gmac::explained_run explained(const gmac::configuration& config, protocol::engine chosen = {}) {
  return gmac::replay_and_explain(gmac::check(config, {chosen}, {}).counterexample.value());
}

bool says(const gmac::explained_run& told, const std::string& text) {
  return join(told.sentences, " ").find(text) != std::string::npos;
}

/// The least gap at which the slip can happen, from the lengths of a slot alone.
double room_for(slip kind, const gmac::timing& time) {
  if (kind == slip::late)
    return static_cast<double>(time.guard);
  if (kind == slip::early)
    return static_cast<double>(time.k0 - time.guard - 1);
  return static_cast<double>(time.tail);
}

/// The hops' share is what the drift leaves of the gap, so a lineage that is followed wrongly breaks its
/// limits.
void check_cause(const gmac::explained_run& told, const gmac::configuration& config) {
  const gmac::timing& time = config.time;
  const gmac::cause& why = told.why.value();
  const auto [sender, neighbour] = told.end.found.value();
  INFO(join(told.sentences, "\n"));
  const bool is_behind = told.end.nodes[neighbour].slots < told.end.nodes[sender].slots;
  CHECK((why.kind == slip::late) == is_behind);
  CHECK(why.ahead == (is_behind ? sender : neighbour));
  CHECK(why.behind == (is_behind ? neighbour : sender));

  constexpr double rounding = 1e-6;
  const double tolerance =
      static_cast<double>(time.max - time.min) / static_cast<double>(time.max + time.min);
  CHECK(why.gap >= room_for(why.kind, time) - tolerance - rounding);
  const double most_ticks = static_cast<double>(told.end.end - why.since) / static_cast<double>(time.min);
  CHECK(std::abs(why.drift) <= 2 * tolerance * most_ticks + rounding);
  const auto ahead = static_cast<double>(why.hops_ahead);
  const auto behind = static_cast<double>(why.hops_behind);
  CHECK(why.gap - why.drift <= ahead + tolerance * behind + rounding);
  CHECK(why.gap - why.drift >= -behind - tolerance * ahead - rounding);

  if (!config.has_faults())
    CHECK(why.misses == 0);
  if (why.kind == slip::lost_tail)
    CHECK(why.misses > 0);
  if (why.kind == slip::tail)
    CHECK(why.fork == sender);
  if (says(told, "splits the network"))
    CHECK(gmac::lineage::diagnose(config).is_split());
  CHECK(says(told, "The gap grew"));
}

} // namespace

TEST_CASE("the cause of every known violation accounts for it") {
  std::vector<test::known_case> cases;
  for (const char* name : {"small.csv", "large.csv"})
    std::ranges::move(test::read_cases(name), std::back_inserter(cases));
  std::ranges::move(test::read_fault_cases("faults-small.csv"), std::back_inserter(cases));
  std::map<slip, int> seen;
  int splits = 0;
  for (const test::known_case& each : cases) {
    if (each.expected != verdict::unsafe)
      continue;
    INFO(each.group, ", line ", each.line);
    const gmac::explained_run told = explained(each.config);
    check_cause(told, each.config);
    ++seen[told.why.value().kind];
    splits += says(told, "the assignment splits");
    // Its runs are shaped by no lineage.
    if (each.config.graph().size() == 2 && each.config.time.frame * each.config.time.k0 < 200)
      check_cause(explained(each.config, protocol::engine::zones), each.config);
  }
  for (const slip kind : gmac::lineage::all_slips)
    CHECK_MESSAGE(seen[kind] > 0, name_of(kind));
  CHECK(splits > 0);
}

TEST_CASE("a failure that splits the network is named as the cause") {
  const gmac::configuration config =
      test::configured("--topology grid:4x3 --frame 1129 --k0 200 --guard 30 --tail 2 --ppm 20 --failures 1");
  const gmac::explained_run told = explained(config);
  check_cause(told, config);
  CHECK(says(told, "Without node 4 the two never follow a common message again"));
}

TEST_CASE("on a clique the gap is a tick at one hop, and a frame's drift") {
  const gmac::explained_run told =
      explained(test::configured("--nodes 10 --frame 1129 --k0 29 --guard 2 --tail 2 --ppm 20"));
  const gmac::cause& why = told.why.value();
  CHECK(why.kind == slip::late);
  CHECK(why.fork == 9);
  CHECK(why.drift == doctest::Approx(1120 * 29 * 40e-6).epsilon(0.001));
  CHECK(why.gap - why.drift == doctest::Approx(1).epsilon(0.001));
  CHECK(says(told, "Cause: node 1 was late. Its clock was 2.30 ticks behind node 0's"));
}
