#include "common/random.hpp"
#include "common/workspace.hpp"
#include "differential/oracle/plain_risk.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

using namespace tdmacheck;
using test::lossy_network;

namespace {

constexpr std::int64_t million = 1'000'000;

/// A random tree with both directions, and some more links, which may work one way only.
lossy_network random_network(test::random& draw, bool is_mixed) {
  constexpr std::array losses{0.0, 0.02, 0.1, 0.3};
  constexpr std::array tolerances{0, 5, 20, 100, 400};
  const auto nodes = draw.between<std::size_t>(2, 7);
  lossy_network net{.frame = draw.between(7, 60), .k0 = draw.between(30, 90)};
  const auto add = [&](std::size_t from, std::size_t to) {
    const auto is_it = [&](const lossy_network::arc& a) { return a.sender == from && a.listener == to; };
    if (from != to && std::ranges::none_of(net.arcs, is_it))
      net.arcs.push_back({.sender = from, .listener = to, .loss = losses.at(draw.between(0, 3))});
  };
  int ppm = tolerances.at(draw.between(0, 4));
  for (std::size_t node = 0; node < nodes; ++node) {
    net.tsn.push_back(static_cast<std::int64_t>(node));
    if (is_mixed)
      ppm = tolerances.at(draw.between(0, 4));
    net.crystals.push_back({.min = million - ppm, .max = million + ppm});
    if (node == 0)
      continue;
    const auto parent = draw.between<std::size_t>(0, static_cast<std::int64_t>(node) - 1);
    add(parent, node);
    add(node, parent);
    add(draw.between<std::size_t>(0, static_cast<std::int64_t>(node)),
        draw.between<std::size_t>(0, static_cast<std::int64_t>(node)));
  }
  return net;
}

nlohmann::json risk_of(const lossy_network& net, std::int64_t guard, std::int64_t tail) {
  std::string links = "source,target,pdr\n";
  for (const lossy_network::arc& each : net.arcs)
    links += fmt::format("{},{},{:.2f}\n", each.sender, each.listener, 1 - each.loss);
  std::string crystals = "node,ppm\n";
  for (std::size_t node = 0; node < net.crystals.size(); ++node)
    crystals += fmt::format("{},{}\n", node, net.crystals[node].max - million);
  const test::workspace w;
  w.write("links.csv", links);
  w.write("crystals.csv", crystals);
  const test::finished done = w.run(fmt::format("risk --topology links.csv --one-way keep --per-node "
                                                "crystals.csv --frame {} --k0 {} -g {} -t {} --json",
                                                net.frame, net.k0, guard, tail));
  REQUIRE_MESSAGE(done.status == 0, done.err);
  return nlohmann::json::parse(done.out);
}

} // namespace

TEST_CASE("the risk brackets what plain propagation gives, at every guard") {
  constexpr double rounding = 1e-9;
  int narrow = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    test::random draw(seed);
    const lossy_network net = random_network(draw, false);
    const std::int64_t longest = (net.k0 - 2) / 2;
    const std::int64_t guard = draw.between(2, 14);
    const std::vector<test::plain_bracket> plain = propagated_risk(net, longest, 1e-16);
    const nlohmann::json found = risk_of(net, guard, guard);
    INFO("seed ", seed);
    for (const nlohmann::json& each : found.at("risk_curve")) {
      const test::plain_bracket expected = plain.at(each.at("guard"));
      CHECK(each.at("risk").get<double>() >= expected.low * (1 - rounding));
      CHECK(each.at("risk_low").get<double>() <= expected.high * (1 + rounding));
    }
    if (plain.at(guard).low < 1e-10)
      continue;
    CHECK(found.at("risk").get<double>() <= 1.02 * plain.at(guard).high);
    ++narrow;
  }
  CHECK(narrow >= 15);
}

TEST_CASE("random losses fail the deterministic bounds at the computed rate, with mixed crystals too") {
  // Failures come in bursts, so their spread is taken from batches of frames.
  constexpr std::size_t batches = 40;
  constexpr std::size_t frames_a_batch = 2000;
  constexpr double deviations = 5;
  int compared = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    test::random draw(seed);
    const lossy_network net = random_network(draw, seed % 3 != 0);
    const std::int64_t guard = draw.between(3, 8);
    const std::int64_t tail = draw.between(1, 8);
    const nlohmann::json found = risk_of(net, guard, tail);
    if (found.at("risk") < 0.005)
      continue;
    const std::vector<int> failures = drawn_failures(net, guard, tail, batches * frames_a_batch, seed);
    double mean = 0;
    double mean_square = 0;
    for (auto batch = failures.begin(); batch != failures.end(); batch += frames_a_batch) {
      const double rate = std::accumulate(batch, batch + frames_a_batch, 0.0) / frames_a_batch;
      mean += rate / batches;
      mean_square += rate * rate / batches;
    }
    const double error = deviations * std::sqrt(std::max(0.0, mean_square - mean * mean) / (batches - 1));
    INFO("seed ", seed);
    CHECK(mean - error <= found.at("risk").get<double>());
    CHECK(mean + error >= found.at("risk_low").get<double>());
    CHECK(found.at("risk").get<double>() <= 1.1 * found.at("risk_low").get<double>());
    ++compared;
  }
  CHECK(compared >= 15);
}
