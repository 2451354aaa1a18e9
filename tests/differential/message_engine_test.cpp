#include "common/cases.hpp"
#include "common/environment.hpp"
#include "common/random.hpp"
#include "protocols/gmac/check.hpp"
#include "protocols/gmac/constraints.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/messages/witness.hpp"
#include "protocols/gmac/runs/replay.hpp"
#include "protocols/gmac/runs/trace_file.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <algorithm>

using namespace tdmacheck;
using protocol::engine;

namespace {

gmac::check_result decided(const gmac::configuration& config, engine chosen) {
  gmac::check_result result = gmac::check(config, {chosen}, {});
  if (result.answer == verdict::unsafe)
    REQUIRE(gmac::replay(result.counterexample.value()).found);
  return result;
}

/// A mostly connected network with random collision-free slots, and timing still to be chosen.
gmac::configuration random_network(test::random& draw, std::int64_t nodes) {
  std::vector<gmac::link> links;
  for (gmac::node_id k = 1; k < nodes; ++k)
    for (bool more = k == 1 || !draw.one_in(30); more; more = draw.one_in(5))
      links.emplace_back(draw.between(draw.one_in(2) ? 0 : k - 1, k - 1), k);
  const auto near = [&](gmac::node_id a, gmac::node_id b) {
    return a == b || std::ranges::count(links, gmac::link(std::minmax(a, b))) != 0;
  };
  gmac::slot active = std::max<gmac::slot>(nodes - draw.between(0, nodes / 2), 2);
  std::vector<gmac::slot> tsn;
  while (std::ssize(tsn) < nodes) {
    const gmac::slot wanted = draw.between(0, active - 1);
    bool collides = false;
    for (gmac::node_id other = 0; other < tsn.size(); ++other)
      for (gmac::node_id via = 0; via < nodes; ++via)
        collides |=
            tsn[other] == wanted && near(other, via) && near(via, static_cast<gmac::node_id>(tsn.size()));
    if (!collides)
      tsn.push_back(wanted);
    else if (draw.one_in(8))
      ++active;
  }
  return test::make_configuration(tsn, links, {.frame = active + draw.between(0, 1), .active = active});
}

bool guard_is_proved(const gmac::configuration& config) {
  const gmac::lineage::guard_range guards = gmac::lineage::diagnose(config).guards;
  return guards.smallest <= config.time.guard && config.time.guard <= guards.largest;
}

/// Mostly with clocks just good enough for the bounds, or just too bad.
gmac::configuration at_the_edge(test::random& draw, std::int64_t nodes) {
  for (;;) {
    gmac::configuration config = random_network(draw, nodes);
    gmac::timing& time = config.time;
    time.tail = draw.between(draw.one_in(10) ? 1 : 2, 3);
    time.guard = draw.between(2, nodes + 1);
    time.k0 = time.guard + time.tail + draw.between(2, 4);
    const std::int64_t spread = draw.one_in(12) ? 0 : draw.between(1, 2);
    constexpr gmac::duration best = 150;
    time.min = best;
    time.max = time.min + spread;
    if (!guard_is_proved(config) && !draw.one_in(30))
      continue;
    for (; time.min > 4 && guard_is_proved(config); --time.max)
      --time.min;
    time.min = draw.one_in(20)                              ? draw.between(1, 5)
               : guard_is_proved(config) || time.min < best ? time.min + draw.between(-2, 2)
                                                            : draw.between(5, 30);
    time.max = time.min + spread;
    return config;
  }
}

} // namespace

TEST_CASE("the message engine alone gives every established verdict") {
  for (const auto& [file, count] : {std::pair{"small.csv", 242U}, {"large.csv", 44U}}) {
    const std::vector<test::known_case> cases = test::read_cases(file);
    REQUIRE(cases.size() == count);
    for (const test::known_case& c : cases) {
      CAPTURE(c.line);
      const gmac::check_result result = decided(c.config, engine::messages);
      CHECK(result.answer == c.expected);
      if (c.group == "bound-not-tight")
        CHECK(result.basis.find("exact unrolling") != std::string::npos);
    }
  }
}

TEST_CASE("the engines agree at the edge of safety") {
  const auto cases = static_cast<int>(test::number_from_environment("TDMACHECK_CASES", 200));
  std::map<std::string, int> by_basis;
  for (int seed = 0; seed < cases; ++seed) {
    test::random draw(static_cast<std::uint64_t>(seed));
    const gmac::configuration config = at_the_edge(draw, draw.one_in(3) ? 4 : draw.one_in(6) ? 2 : 3);
    const std::string written = gmac::to_json(config).dump();
    CAPTURE(written);
    const gmac::check_result result = decided(config, engine::messages);
    CHECK(result.answer == decided(config, engine::zones).answer);
    ++by_basis[std::string(name_of(result.answer)) + " by " + result.basis];
  }
  for (const auto& entry : by_basis)
    MESSAGE(entry.second, " ", entry.first);
  CHECK(by_basis["safe by the lineage bounds, which hold on every link"] > cases / 10);
  CHECK(by_basis["unsafe by a pinned run, replayed"] > cases / 10);
}

TEST_CASE("larger networks at the edge of safety are all decided") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    test::random draw(seed);
    const gmac::configuration config = at_the_edge(draw, draw.between(5, 9));
    const std::string written = gmac::to_json(config).dump();
    CAPTURE(written);
    CHECK(decided(config, engine::messages).answer != verdict::unknown);
  }
}

TEST_CASE("the unrolling in stages agrees with Z3, just past the bounds") {
  using namespace gmac::lineage;
  using gmac::lineage::detail;
  const budget unlimited;
  std::map<bool, int> by_finish;
  for (std::uint64_t seed = 0; by_finish[false] < 100 || by_finish[true] < 100; ++seed) {
    CAPTURE(seed);
    REQUIRE(seed < 20'000);
    test::random draw(seed);
    gmac::configuration config = random_network(draw, draw.between(3, 12));
    gmac::timing& time = config.time;
    time.k0 = draw.between(20, 40);
    time.tail = 2;
    time.min = draw.between(100, 3000);
    time.max = time.min + draw.between(1, 3);
    time.guard = 1;
    const guard_range proved = survey_of(config, detail::verdict, unlimited).guards;
    time.guard = draw.one_in(2) ? proved.smallest - draw.between(1, 2) : proved.largest + 1;
    if (proved.empty() || gmac::broken_rule(time))
      continue;
    const doubt open = survey_of(config, detail::verdict, unlimited).doubts.at(0);
    if (open.kind == slip::tail)
      continue;
    game played(config, unlimited);
    const wide lead = least_failing_lead(open.kind, played.receptions()[open.about], time, time.guard);
    const race r = race_for(
        walks_with_lead(played, open.about, 0, fast_token(open.kind), lead).next().value(), open.kind, time);
    const unrolled staged = unroll_in_stages(r, time);
    if (!staged.decided || by_finish[staged.found.has_value()]++ >= 100)
      continue;
    const unrolled plain = unroll(r, time, unlimited);
    REQUIRE(plain.decided);
    CHECK(staged.found.has_value() == plain.found.has_value());
    if (staged.found)
      CHECK(gmac::replay(witness(config, played.receptions(), r, *staged.found, 0, unlimited).value()).found);
  }
}

TEST_CASE("a survey of the tightest links gives the diagnosis that one of all links does") {
  using namespace gmac::lineage;
  using gmac::lineage::detail;
  const auto tightest_of = [](const diagnosis& found) {
    std::vector<reception_id> ids;
    for (const link_margins& each : found.links)
      if (ids.size() < survey::most_tightest)
        ids.push_back(each.id);
    return ids;
  };
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    test::random draw(seed);
    const gmac::configuration config = at_the_edge(draw, draw.between(3, 7));
    const diagnosis all = diagnose(config);
    const diagnosis few = diagnose(config, survey_of(config, detail::tightest, {}));
    CHECK(tightest_of(few) == tightest_of(all));
    CHECK(few.drifting.size() == all.drifting.size());
  }
}

TEST_CASE("guards that were proved with other timings or faults change no verdict") {
  using namespace gmac::lineage;
  int recalled = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    test::random draw(seed);
    const gmac::configuration base = at_the_edge(draw, draw.between(3, 5));
    proved_guards known(base.net);
    for (int round = 0; round < 200; ++round) {
      gmac::configuration config = base;
      const auto now_and_then = [&](std::int64_t change) { return draw.one_in(4) ? change : 0; };
      config.time.guard += draw.between(-1, 3);
      config.time.k0 += 6 + now_and_then(20);
      config.time.tail += now_and_then(3);
      config.time.frame += now_and_then(5);
      config.time.min += 100 - now_and_then(2);
      config.time.max += 100 + now_and_then(2);
      config.faults = {.losses = now_and_then(1), .failure = draw.one_in(4)};
      if (known.covers(config)) {
        ++recalled;
        CHECK(guard_is_proved(config));
      }
      known.add(config, diagnose(config).guards);
    }
  }
  CHECK(recalled > 500);
}

TEST_CASE("forks are where a plain walk up both lineages finds them") {
  test::random draw(7);
  int split = 0;
  for (int round = 0; round < 2000; ++round) {
    const gmac::configuration config = random_network(draw, draw.between(2, 12));
    const gmac::lineage::timetable receptions(config);
    const gmac::lineage::forest lineages(receptions);
    for (gmac::lineage::reception_id id = 0; id < receptions.size(); ++id) {
      if (receptions[id].is_own())
        continue;
      std::array ends{receptions.first_message(receptions[id].sender),
                      receptions.last_before(receptions[id])};
      const std::optional<gmac::lineage::fork> found = lineages.fork_of(ends[0], ends[1]);
      std::array<std::int64_t, 2> hops{};
      while (ends[0] != ends[1] && hops[0] < 100) {
        const std::size_t later = ends[0].at >= ends[1].at ? 0 : 1;
        ++hops.at(later);
        ends.at(later) = receptions.parent(ends.at(later));
      }
      REQUIRE(found.has_value() == (ends[0] == ends[1]));
      if (found)
        REQUIRE(std::pair(found->at, found->hops) == std::pair(ends[0].at, hops));
      else
        ++split;
    }
  }
  CHECK(split > 100);
}

TEST_CASE("on a clique the bounds are C1 to C3") {
  test::random draw(8);
  for (int round = 0; round < 2000; ++round) {
    const std::int64_t min = draw.between(5, 80);
    const gmac::configuration config = test::configured(fmt::format(
        "--nodes {} --frame {} --k0 14 --guard {} --tail {} --min {} --max {}", draw.between(3, 6),
        draw.between(6, 9), draw.between(1, 9), draw.between(1, 3), min, min + draw.between(0, 2)));
    CHECK(guard_is_proved(config) ==
          std::ranges::all_of(gmac::clique_constraints().evaluate(gmac::constants_of(config)),
                              &protocol::constraint_value::holds));
  }
}

TEST_CASE("a limit ends the message engine in unknown") {
  const std::atomic<bool> interrupted{true};
  const gmac::configuration config = test::read_cases("large.csv").front().config;
  const gmac::check_result result = gmac::check(config, {}, {.interrupted = &interrupted});
  CHECK(result.answer == verdict::unknown);
  CHECK(gmac::lineage::diagnose(config).guards.smallest == 3);
}

TEST_CASE("a run that is given by its clocks ends as the one that lists its steps") {
  int compared = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    test::random draw(seed);
    const gmac::configuration config = at_the_edge(draw, draw.between(2, 9));
    const gmac::lineage::decision listed = gmac::lineage::decide(config, {});
    if (listed.answer != verdict::unsafe)
      continue;
    const std::string text = to_text(gmac::lineage::decide(config, {}, 0).counterexample.value());
    gmac::trace compact = gmac::trace_from(nlohmann::json::parse(text), "run.json");
    REQUIRE(compact.steps.empty());
    const gmac::replay_result expected = gmac::replay(listed.counterexample.value());
    const gmac::replay_result found = gmac::replay(compact);
    REQUIRE(found.found);
    CHECK(found.end == expected.end);
    for (gmac::node_id node = 0; node < config.graph().size(); ++node) {
      CHECK(found.nodes[node].slots == expected.nodes[node].slots);
      CHECK(found.nodes[node].clk == expected.nodes[node].clk);
    }
    ++compared;

    gmac::trace too_slow = compact;
    too_slow.clocks[found.found->sender].stretches.at(0).period = config.time.max + 1;
    CHECK_FALSE(gmac::replay(too_slow).found);
    gmac::trace stopped = compact;
    stopped.clocks[found.found->neighbour] = {};
    CHECK_FALSE(gmac::replay(stopped).found);
  }
  CHECK(compared > 300);
}
