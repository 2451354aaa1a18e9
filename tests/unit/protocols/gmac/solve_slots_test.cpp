#include "common/cases.hpp"
#include "common/random.hpp"
#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/slots/colouring.hpp"
#include "protocols/gmac/slots/impossibility.hpp"
#include "protocols/gmac/slots/quality.hpp"
#include "protocols/gmac/slots/solve_slots.hpp"

#include <doctest/doctest.h>

#include <numeric>

using namespace tdmacheck;
using gmac::node_id;
using gmac::slot;

namespace {

/// A few nodes with every kind of link, crystal and fault. Node k sends in slot k.
gmac::configuration random_network(test::random& random) {
  const auto nodes = random.between<node_id>(3, 6);
  std::vector<gmac::arc> arcs;
  std::vector<gmac::arc> weak;
  for (node_id sender = 0; sender < nodes; ++sender)
    for (node_id listener = 0; listener < nodes; ++listener) {
      if (listener == sender || (listener != sender + 1 && random.one_in(2)))
        continue;
      arcs.push_back({.sender = sender, .listener = listener});
      if (random.one_in(4))
        weak.push_back(arcs.back());
    }
  std::vector<slot> tsn(nodes);
  std::iota(tsn.begin(), tsn.end(), 0);
  gmac::configuration config{
      .net = std::make_shared<const gmac::layout>(test::make_topology(nodes, arcs, weak), tsn),
      .time = {.frame = 10, .active = nodes, .k0 = 30, .guard = 1, .tail = random.between(1, 10)},
      .faults = {.losses = random.between(0, 2), .failure = random.one_in(3)}};
  std::vector<gmac::periods> crystals;
  for (node_id node = 0; node < nodes; ++node) {
    const gmac::duration error = random.between(1, 3);
    crystals.push_back({.min = 1001 - error, .max = 1001 + error});
  }
  set_periods(config.time, crystals);
  return config;
}

} // namespace

TEST_CASE("a series of assignments is judged as each is alone") {
  test::random random(16);
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    const gmac::configuration config = random_network(random);
    const gmac::lineage::slot_problem problem(config, config.time.active);
    std::vector<slot> tsn = config.net->tsn;
    gmac::lineage::faultless_judge judge(problem, tsn);
    const auto any_slot = [&]() -> slot& { return tsn[random.between<std::size_t>(0, std::ssize(tsn) - 1)]; };
    for (int move = 0; move < 20; ++move) {
      std::swap(any_slot(), any_slot());
      REQUIRE((judge.quality_of(tsn) == gmac::lineage::quality_without_faults(problem, tsn)));
    }
  }
}

TEST_CASE("solve slots judges an assignment under faults as the exact bounds do") {
  test::random random(15);
  int with_a_guard = 0;
  int with_a_split = 0;
  int with_a_short_tail = 0;
  for (int round = 0; round < 2000; ++round) {
    CAPTURE(round);
    const gmac::configuration config = random_network(random);
    if (impossibility(config, config.time.active))
      continue;
    const gmac::lineage::slot_problem problem(config, config.time.active);
    const gmac::lineage::slot_quality quality =
        quality_with_faults(problem, config.faults, config.net->tsn, {}, {}).quality.value();
    const gmac::lineage::survey exact = survey_of(config, gmac::lineage::detail::verdict, {});
    CHECK(exact.splits.empty() == (quality.splits == gmac::lineage::splitting::never));
    if (!exact.splits.empty()) {
      ++with_a_split;
    } else if (quality.tail_short > 0) {
      ++with_a_short_tail;
      CHECK(exact.guards.empty());
    } else if (!exact.guards.empty()) {
      ++with_a_guard;
      CHECK(quality.guard == exact.guards.smallest);
      CHECK(quality.slot_short == 0);
    }
  }
  CHECK(std::min({with_a_guard, with_a_split, with_a_short_tail}) > 50);
}

TEST_CASE("solve slots keeps apart just the nodes that would collide") {
  test::random random(16);
  for (int round = 0; round < 300; ++round) {
    CAPTURE(round);
    const gmac::configuration config = random_network(random);
    const gmac::topology& graph = config.graph();
    const gmac::lineage::slot_problem problem(config, graph.size());
    for (node_id other = 1; other < graph.size(); ++other) {
      std::vector<slot> shared = config.net->tsn;
      shared[other] = shared[0];
      if (std::ranges::count(problem.rivals[0], other) == 0)
        CHECK_NOTHROW(gmac::check_collisions(graph, shared));
      else
        CHECK_THROWS(gmac::check_collisions(graph, shared));
    }
    gmac::lineage::dice dice{std::mt19937_64(1)};
    CHECK_NOTHROW(gmac::check_collisions(graph, wavefront(problem, dice, {})));
  }
}

TEST_CASE("where solve slots proves that no assignment is safe, random ones are unsafe") {
  test::random random(17);
  int by_tail = 0;
  int by_weak_links = 0;
  for (int round = 0; round < 400; ++round) {
    CAPTURE(round);
    gmac::configuration config = random_network(random);
    const std::optional<std::string> proof = impossibility(config, config.time.active);
    if (!proof)
      continue;
    by_tail += static_cast<int>(proof->find("tail") != std::string::npos);
    by_weak_links += static_cast<int>(proof->find("weak") != std::string::npos);
    std::vector<slot> tsn = config.net->tsn;
    for (slot& each : tsn)
      std::swap(each, tsn[random.between<node_id>(0, config.graph().size() - 1)]);
    config.net = std::make_shared<const gmac::layout>(config.graph(), tsn);
    config.time.guard = random.between(1, config.time.k0 - config.time.tail - gmac::shortest_message);
    CHECK(gmac::lineage::decide(config, {}).answer == verdict::unsafe);
  }
  CHECK(std::min(by_tail, by_weak_links) > 5);
}

TEST_CASE("solve slots under faults beats the slots that it finds without them, on any threads") {
  const std::string site = "--topology grid:3x3 --frame 1129 --k0 64 --guard 1 --tail 20 --ppm 20";
  gmac::configuration config = test::configured(site + " --losses 1 --failures 1");
  const gmac::slot_options options{.available = 9};
  const gmac::configuration found = gmac::values_in(solve_slots(config, options, {}).guards.value());
  CHECK(gmac::lineage::decide(found, {}).answer == verdict::safe);
  const gmac::slot_solution in_parallel = solve_slots(config, options, {.threads = 2});
  CHECK(gmac::values_in(in_parallel.guards.value()).net->tsn == found.net->tsn);

  config.net = gmac::values_in(solve_slots(test::configured(site), options, {}).guards.value()).net;
  config.time.guard = found.time.guard;
  CHECK(gmac::lineage::decide(config, {}).answer == verdict::unsafe);
}
