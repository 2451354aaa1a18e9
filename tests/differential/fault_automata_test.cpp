#include "common/cases.hpp"
#include "common/environment.hpp"
#include "common/random.hpp"
#include "explore/reach/search.hpp"
#include "protocols/gmac/automata/automata.hpp"
#include "protocols/gmac/check.hpp"
#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/runs/configuration_data.hpp"
#include "protocols/gmac/runs/replay.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "support/files.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <bitset>
#include <numeric>
#include <set>

using namespace tdmacheck;
using gmac::node_id;
using protocol::engine;

namespace {

/// A random case whose zone graph is larger gives way to another.
constexpr std::uint64_t most_zones_at_random = 100'000;

/// The verdict of one engine, whose run must replay from its file.
gmac::check_result decided(const gmac::configuration& config, engine chosen,
                           std::uint64_t most_zones = UINT64_MAX) {
  gmac::check_result result = gmac::check(config, {chosen, {.max_visited = most_zones}}, {});
  if (result.answer == verdict::unsafe) {
    const nlohmann::json file = nlohmann::json::parse(to_text(result.counterexample.value()));
    const gmac::replay_result end = gmac::replay(gmac::trace_from(file, "run.json"));
    CHECK_MESSAGE(end.found, end.rejection);
  }
  return result;
}

/// The nodes for which the zone graph has a violation when no other node may fail. Nothing if a graph is too
/// large.
std::optional<std::vector<node_id>> critical_on_zones(const gmac::configuration& config) {
  const protocol::model_file& shipped = gmac::shipped_model_for(config);
  const budget limits;
  std::vector<node_id> critical;
  for (node_id node = 0; node < config.graph().size(); ++node) {
    protocol::automata configured = gmac::automata_of(config, shipped);
    std::ranges::fill(configured.constants.at("may_fail"), 0);
    configured.constants.at("may_fail").at(node) = 1;
    model::instance system(shipped.resolved, configured.constants, limits);
    const model::formula broken = protocol::violation(system, configured.invariant, shipped.text.name);
    const explore::outcome found = explore::reach(
        system.net(), broken, {.want_run = false, .max_visited = most_zones_at_random}, limits);
    REQUIRE(found.kind != explore::outcome::end::fault);
    if (found.kind == explore::outcome::end::unknown)
      return std::nullopt;
    if (found.kind == explore::outcome::end::found)
      critical.push_back(node);
  }
  return critical;
}

/// The ways in which a random case may differ from the published model.
struct features {
  bool losses = false;
  bool failure = false;
  bool one_way = false;
  bool weak = false;
  bool mixed = false;
};

/// Every combination but the empty one, in turn.
features features_of(std::uint64_t seed) {
  const std::bitset<5> chosen(seed % 31 + 1);
  return {
      .losses = chosen[0], .failure = chosen[1], .one_way = chosen[2], .weak = chosen[3], .mixed = chosen[4]};
}

/// Dense, since a sparse network seldom survives a fault.
gmac::topology random_topology(test::random& draw, node_id nodes, features wanted) {
  std::optional<node_id> hears_nobody;
  if (wanted.one_way && draw.one_in(3))
    hears_nobody = draw.between<node_id>(0, nodes - 1);
  std::vector<gmac::arc> arcs;
  std::vector<gmac::arc> weak;
  for (node_id a = 1; a < nodes; ++a) {
    const auto joins_at = draw.between<node_id>(0, a - 1);
    for (node_id b = 0; b < a; ++b) {
      if (b != joins_at && draw.one_in(3))
        continue;
      std::vector<gmac::arc> directions{{.sender = a, .listener = b}, {.sender = b, .listener = a}};
      std::erase_if(directions, [&](gmac::arc each) { return each.listener == hears_nobody; });
      if (wanted.one_way && directions.size() == 2 && draw.one_in(3))
        directions.erase(directions.begin() + draw.between(0, 1));
      arcs.insert(arcs.end(), directions.begin(), directions.end());
    }
  }
  const auto surely_weak = draw.between<std::size_t>(0, std::ssize(arcs) - 1);
  for (std::size_t k = 0; wanted.weak && k < arcs.size(); ++k)
    if (k == surely_weak || draw.one_in(5))
      weak.push_back(arcs[k]);
  return test::make_topology(nodes, arcs, weak);
}

/// Two nodes share a slot now and then, if nobody hears both.
std::vector<gmac::slot> random_slots(test::random& draw, const gmac::topology& graph) {
  const gmac::slot active = graph.size() + (draw.one_in(4) ? 1 : 0);
  for (;;) {
    std::vector<gmac::slot> tsn;
    tsn.reserve(graph.size());
    for (node_id node = 0; node < graph.size(); ++node)
      tsn.push_back(draw.between(0, active - 1));
    bool collides = false;
    for (node_id listener = 0; listener < graph.size(); ++listener) {
      std::set<gmac::slot> taken{tsn[listener]};
      for (const node_id sender : graph.senders_to(listener))
        collides = collides || !taken.insert(tsn[sender]).second;
    }
    if (!collides)
      return tsn;
  }
}

/// How far each clock may be from a nominal period, below it and above it.
struct deviation {
  gmac::duration below = 0;
  gmac::duration above = 0;
};

std::vector<deviation> random_crystals(test::random& draw, node_id nodes, features wanted) {
  if (!wanted.mixed)
    return std::vector<deviation>(nodes, {.above = draw.one_in(8) ? 0 : draw.between(1, 2)});
  std::vector<deviation> crystals;
  for (node_id node = 0; node < nodes; ++node) {
    const gmac::duration tolerance = draw.one_in(2) ? 0 : draw.between(1, 3);
    crystals.push_back({.below = tolerance, .above = tolerance});
  }
  return crystals;
}

void set_nominal_period(gmac::configuration& config, std::span<const deviation> crystals,
                        gmac::duration nominal) {
  std::vector<gmac::periods> clocks;
  for (const deviation each : crystals)
    clocks.push_back({.min = nominal - each.below, .max = nominal + each.above});
  gmac::set_periods(config.time, std::move(clocks));
}

bool bounds_hold(const gmac::configuration& config) {
  const budget unlimited;
  gmac::lineage::game played(config, unlimited);
  return gmac::lineage::bounds_hold_with(played, config.faults).value();
}

gmac::configuration random_network(test::random& draw, node_id nodes, features wanted) {
  gmac::topology graph = random_topology(draw, nodes, wanted);
  std::vector<gmac::slot> tsn = random_slots(draw, graph);
  gmac::configuration config{.net = std::make_shared<const gmac::layout>(std::move(graph), std::move(tsn))};
  config.faults.failure = wanted.failure;
  if (wanted.losses)
    config.faults.losses = draw.one_in(3) ? draw.between(2, 3) : 1;
  gmac::timing& time = config.time;
  time.active = config.net->highest_slot + 1;
  time.frame = time.active + (draw.one_in(3) ? 1 : 0);
  time.guard = draw.between(1, nodes + 2);
  time.tail = draw.between(1, time.guard + 1);
  time.k0 = time.guard + time.tail + draw.between(2, 4);
  return config;
}

/// Mostly with clocks just good enough for the bounds, or just too bad. A longer nominal period makes the
/// same deviations a smaller tolerance.
gmac::configuration at_the_edge(test::random& draw, features wanted) {
  constexpr gmac::duration coarsest = 4;
  constexpr gmac::duration finest = 400;
  constexpr std::array<node_id, 8> sizes{2, 2, 3, 3, 3, 3, 3, 4};
  const node_id nodes = sizes.at(draw.between<std::size_t>(0, sizes.size() - 1));
  for (;;) {
    gmac::configuration config = random_network(draw, nodes, wanted);
    const std::vector<deviation> crystals = random_crystals(draw, nodes, wanted);
    const auto fails_at = [&](gmac::duration nominal) {
      set_nominal_period(config, crystals, nominal);
      return !bounds_hold(config);
    };
    if (fails_at(finest)) {
      // No tolerance is small enough, as with a split or a short tail.
      if (!draw.one_in(12))
        continue;
      set_nominal_period(config, crystals, draw.between(coarsest, 40));
      return config;
    }
    gmac::duration edge = finest;
    for (gmac::duration too_coarse = coarsest; edge - too_coarse > 1;) {
      const gmac::duration middle = std::midpoint(too_coarse, edge);
      (fails_at(middle) ? too_coarse : edge) = middle;
    }
    gmac::duration nominal = edge;
    if (draw.one_in(2))
      nominal -= draw.between(1, 1 + edge / 25);
    set_nominal_period(config, crystals, std::max(coarsest, nominal));
    return config;
  }
}

/// Holds the engines to each other, and counts what it has compared.
class comparison {
public:
  std::map<std::string, std::uint64_t> counts;

  /// Every fourth seed looks for a while for a case that needs the exact unrolling, since few do.
  void run(std::uint64_t seed) {
    test::random draw(seed);
    int searches_left = seed % 4 == 0 ? 40 : 0;
    for (;;) {
      const gmac::configuration config = at_the_edge(draw, features_of(seed));
      const std::string written = gmac::to_json(config).dump();
      CAPTURE(written);
      const gmac::check_result result = decided(config, engine::messages);
      CAPTURE(result.basis);
      ++counts["drawn"];
      CHECK(result.answer != verdict::unknown);
      const std::size_t unrolling = result.basis.find("unrolling");
      if (result.answer != verdict::unknown && unrolling == std::string::npos && searches_left-- > 0)
        continue;
      const gmac::check_result truth = decided(config, engine::zones, most_zones_at_random);
      if (truth.answer == verdict::unknown) {
        REQUIRE(truth.zones.value().zones_visited >= most_zones_at_random);
        ++counts["too large for zones"];
        continue;
      }
      CHECK(result.answer == truth.answer);
      const std::string basis = result.basis.substr(0, result.basis.find(" of ", unrolling));
      ++counts[std::string(name_of(result.answer)) + " by " + basis];
      if (config.faults.failure)
        compare_critical_nodes(config, truth.answer);
      return;
    }
  }

  void compare_critical_nodes(const gmac::configuration& config, verdict truth) {
    const gmac::lineage::survey bounds = gmac::lineage::survey_of(config, gmac::lineage::detail::margins, {});
    const gmac::lineage::critical_nodes critical = find_critical_nodes(config, bounds, {});
    CHECK(critical.undecided.empty());
    if (truth == verdict::safe) {
      CHECK(critical.certain.empty());
    } else if (const std::optional<std::vector<node_id>> expected = critical_on_zones(config)) {
      CHECK(critical.certain == *expected);
      ++counts[expected->size() == config.graph().size() ? "with all nodes critical"
                                                         : "with some nodes critical"];
    }
  }
};

} // namespace

TEST_CASE("the zone engine gives the established verdicts under faults") {
  const std::uint64_t most_zones = test::number_from_environment("TDMACHECK_ZONES", 20'000);
  std::map<std::string, int> by_group;
  for (const test::known_case& c : test::read_fault_cases("faults-small.csv")) {
    if (std::stoull(c.basis.substr(c.basis.find('(') + 1)) > most_zones)
      continue;
    CAPTURE(c.line);
    CHECK(decided(c.config, engine::zones).answer == c.expected);
    ++by_group[c.group];
  }
  CHECK(by_group.size() == 7);
}

TEST_CASE("the engines agree at the edge of safety under faults") {
  const std::uint64_t cases = test::number_from_environment("TDMACHECK_CASES", 155);
  const std::uint64_t first = test::number_from_environment("TDMACHECK_SEED", 0);
  comparison compared;
  for (std::uint64_t seed = first; seed < first + cases; ++seed) {
    CAPTURE(seed);
    compared.run(seed);
  }
  for (const auto& entry : compared.counts)
    MESSAGE(entry.second, " ", entry.first);
  CHECK(compared.counts["safe by the lineage bounds, which hold on every link"] >= cases / 10);
  CHECK(compared.counts["unsafe by a pinned run, replayed"] >= cases / 10);
  CHECK(compared.counts["safe by the lineage bounds, and the exact unrolling"] >= cases / 50);
  CHECK(compared.counts["with some nodes critical"] >= cases / 100);
}

TEST_CASE("a race is decided where two perfect clocks can idle while a third shifts") {
  const std::filesystem::path file = TDMACHECK_ROOT "/tests/cases/faults-idle.json";
  const nlohmann::json cases = nlohmann::json::parse(read_text(file));
  REQUIRE(cases.size() >= 6);
  for (const nlohmann::json& each : cases) {
    const std::string written = each.dump();
    CAPTURE(written);
    const gmac::configuration config = gmac::configuration_from(each, file, true);
    const verdict truth = decided(config, engine::zones).answer;
    CHECK(truth != verdict::unknown);
    CHECK(decided(config, engine::messages).answer == truth);
    if (config.faults.failure)
      comparison().compare_critical_nodes(config, truth);
  }
}
