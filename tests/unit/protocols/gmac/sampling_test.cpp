#include "common/random.hpp"
#include "protocols/gmac/runs/node_rules.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "protocols/gmac/sampling/simulate.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>
#include <set>

namespace tdmacheck::gmac::sampling {
namespace {

configuration configured_by(const std::string& flags) {
  settings given;
  const std::vector<std::string> words = split(flags, " =");
  for (std::size_t k = 0; k < words.size(); k += 2)
    given.set({words[k], words[k + 1]});
  notes unused;
  return resolve(given, unused);
}

network::reception_odds losing(double share) { return {.lost = share, .heard = 1 - share}; }

/// As `replay` would get it.
replay_result replayed_from_text(const trace& run) {
  return replay(trace_from(nlohmann::json::parse(to_text(run)), "trace.json"));
}

const std::string tight_line = "topology=line nodes=5 frame=8 k0=20 guard=4 tail=4 min=199 max=201";

TEST_CASE("a simulation is the same on any number of threads, and differs by its seed") {
  const configuration config = configured_by(tight_line);
  const outcome one = simulate(config, losing(0.1), 20'500, 7, {.threads = 1});
  const outcome many = simulate(config, losing(0.1), 20'500, 7, {.threads = 4});
  REQUIRE(one.seen.violations > 0);
  CHECK(one.seen.frames == 20'500);
  CHECK(many.seen.frames == 20'500);
  CHECK(one.seen.violations == many.seen.violations);
  CHECK(one.seen.offsets.counts() == many.seen.offsets.counts());
  CHECK(to_text(one.violation.value()) == to_text(many.violation.value()));
  CHECK(simulate(config, losing(0.1), 20'500, 8, {}).seen.lost != one.seen.lost);
}

TEST_CASE("a safe configuration has no simulated violation without losses") {
  const configuration config = configured_by("nodes=10 frame=1129 k0=29 guard=3 tail=2 ppm=20");
  const outcome found = simulate(config, losing(0), 20'000, 1, {});
  CHECK(found.seen.violations == 0);
  CHECK(found.seen.runs == 20);
  CHECK(found.seen.lost == 0);
  CHECK(found.seen.offsets.total() == 20'000 * 90);
  CHECK(found.seen.offsets.counts().begin()->first >= -3);
  CHECK_FALSE(found.violation);
}

TEST_CASE("simulated messages are lost at the stated rate") {
  const configuration config = configured_by("nodes=6 frame=10 k0=100 guard=30 tail=30 ppm=20");
  for (const double loss : {0.001, 0.1, 0.6}) {
    const tally seen = simulate(config, losing(loss), 20'000, 1, {}).seen;
    const auto trials = static_cast<double>(seen.offsets.total());
    CHECK(std::abs(static_cast<double>(seen.lost) - trials * loss) <
          4 * std::sqrt(trials * loss * (1 - loss)));
  }
}

TEST_CASE("crystals are drawn inside a range of two whole periods") {
  const lossy_network network(configured_by("nodes=50 frame=50 k0=20 guard=4 tail=4 min=49 max=50"),
                              losing(0), 1);
  const timing& time = network.config.time;
  CHECK(time.min * 50 == time.max * 49);
  generator random(1);
  tally seen;
  const std::vector<duration> drawn = run_at_random(network, 1, random, seen, {}).crystals;
  CHECK(std::set(drawn.begin(), drawn.end()).size() > 40);
  CHECK(std::ranges::min(drawn) >= time.min);
  CHECK(std::ranges::max(drawn) <= time.max);
}

TEST_CASE("a violation that needs more than 1,000 losses still replays from its file") {
  const configuration config = configured_by("nodes=2 frame=10 k0=100 guard=15 tail=15 ppm=20");
  const trace run = simulate(config, losing(1), 20'000, 3, {}).violation.value();
  CHECK(std::ranges::count_if(run.steps, [](const trace::step& s) { return !s.lost.empty(); }) > max_losses);
  CHECK(replayed_from_text(run).found);
}

TEST_CASE("an interrupted simulation keeps the frames that it has done") {
  std::atomic<bool> interrupted = false;
  const budget limits{.interrupted = &interrupted,
                      .progress = [&](const std::string&) { interrupted = true; }};
  const outcome found = simulate(configured_by(tight_line), losing(0.1), 1'000'000'000, 1, limits);
  CHECK(found.stopped_by == limit_reached::by_interrupt);
  CHECK(found.seen.frames >= found.run_frames);
  CHECK(found.seen.frames < 1'000'000);
}

TEST_CASE("percentiles of offsets go by size, and large ones are rounded up a little") {
  offset_counts offsets;
  for (ticks size = 1; size <= 49; ++size) {
    offsets.add(size);
    offsets.add(-size);
  }
  offset_counts large;
  large.add(-1'000'001);
  large.add(2'000'001);
  offsets.add(large);
  CHECK(offsets.total() == 100);
  CHECK(offsets.percentile(50) == 25);
  CHECK(offsets.percentile(99) == 977 * 1024);
  CHECK(offsets.percentile(100) == 2'000'001);
  CHECK(offsets.largest() == 2'000'001);
}

/// With one-way links and mixed crystals, some of them absurd.
configuration random_network(test::random& draw) {
  const auto count = draw.between<node_id>(2, 5);
  std::vector<std::string> names;
  std::vector<link> links;
  std::vector<arc> arcs;
  std::vector<periods> clocks;
  const duration nominal = std::array{3, 30, 300, 300}.at(draw.between<std::size_t>(0, 3));
  for (node_id a = 0; a < count; ++a) {
    names.push_back(std::to_string(a));
    clocks.push_back({.min = nominal - draw.between(0, 1), .max = nominal + draw.between(0, 1)});
    for (node_id b = 0; b < count; ++b) {
      if (a == b || (a + 1 != b && draw.one_in(2)))
        continue;
      links.emplace_back(a, b);
      arcs.push_back({.sender = a, .listener = b});
    }
  }
  topology graph("random", names, links);
  graph.set_directions(arcs);
  std::vector<slot> tsn(count);
  std::iota(tsn.begin(), tsn.end(), 0);
  std::swap(tsn.front(), tsn[draw.between<std::size_t>(0, count - 1)]);
  configuration config{.net = std::make_shared<const layout>(std::move(graph), std::move(tsn))};
  config.time = {.frame = count + draw.between(0, 2), .active = count, .k0 = draw.between(12, 16)};
  config.time.guard = draw.between(2, 5);
  config.time.tail = draw.between(1, 5);
  set_periods(config.time, std::move(clocks));
  return config;
}

/// By the replayer's rules, one tick at a time, until a node begins a message past `frames`.
bool violates_tick_by_tick(configuration config, const std::vector<duration>& crystals,
                           const std::vector<lineage::missed_message>& losses, std::int64_t frames) {
  config.faults.losses = INT64_MAX;
  node_rules rules(config);
  const std::set<lineage::missed_message> lost(losses.begin(), losses.end());
  for (;;) {
    duration now = INT64_MAX;
    for (node_id i = 0; i < crystals.size(); ++i)
      now = std::min(now, rules.nodes[i].last_tick + crystals[i]);
    // A listener may leave at the very instant at which a message ends.
    for (const bool is_sending : {false, true})
      for (node_id i = 0; i < crystals.size(); ++i) {
        const node_state& state = rules.nodes[i];
        if (state.last_tick + crystals[i] != now || (state.mode == radio::sending) != is_sending)
          continue;
        REQUIRE_FALSE(rules.apply({.time = now, .node = i, .count = 1, .period = crystals[i]}));
        if (rules.find_violation())
          return true;
      }
    for (node_id i = 0; i < crystals.size(); ++i) {
      if (rules.nodes[i].mode != radio::go_send)
        continue;
      if (rules.nodes[i].slots / config.time.frame >= frames) {
        rules.nodes[i].mode = radio::wait; // The messages that have begun go on to their ends.
        frames = 0;
        continue;
      }
      trace::step message{.time = now, .node = i};
      for (const node_id listener : config.graph().listeners_of(i))
        if (lost.contains({{i, rules.nodes[i].slots}, listener}))
          message.lost.push_back(listener);
      REQUIRE_FALSE(rules.apply(message));
      if (rules.find_violation())
        return true;
    }
    if (frames == 0 && std::ranges::count(rules.nodes, radio::sending, &node_state::mode) == 0)
      return false;
  }
}

TEST_CASE("random runs violate exactly when the replayer's rules do, and their traces replay") {
  constexpr std::int64_t frames = 12;
  constexpr int cases = 1500;
  test::random draw(1);
  int violating = 0;
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    CAPTURE(seed);
    const configuration config = random_network(draw);
    const network::reception_odds odds = losing(0.2 * static_cast<double>(draw.between(0, 3)));
    const lossy_network network(config, odds, frames);
    generator random(seed);
    tally seen;
    loss_log log(config.graph().size());
    const run_end end = run_at_random(network, frames, random, seen, {}, &log);
    CHECK(violates_tick_by_tick(network.config, end.crystals, log.all(), seen.frames) ==
          end.violated.has_value());
    if (end.violated) {
      ++violating;
      CHECK_FALSE(violates_tick_by_tick(network.config, end.crystals, log.all(), seen.frames - 1));
    }
    if (const std::optional<trace> run = simulate(config, odds, frames, seed, {}).violation)
      CHECK(replayed_from_text(*run).found);
  }
  CHECK(violating > cases / 10);
  CHECK(violating < cases * 9 / 10);
}

} // namespace
} // namespace tdmacheck::gmac::sampling
