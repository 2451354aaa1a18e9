#include "common/cases.hpp"
#include "common/environment.hpp"
#include "common/random.hpp"
#include "protocols/tsch/offsets/survey.hpp"

#include <doctest/doctest.h>

#include <map>

using namespace tdmacheck;
using tsch::node_id;

namespace {

struct shape {
  std::int64_t most_nodes;
  std::int64_t longest_period;
  std::int64_t most_drift;
};

tsch::configuration random_configuration(test::random& draw, shape size) {
  const auto nodes = draw.between<node_id>(2, size.most_nodes);
  const std::int64_t look_back = draw.between(1, 4);
  const std::int64_t most_sources = draw.between(1, 3);
  std::vector<std::vector<node_id>> sources(nodes);
  std::vector<gmac::arc> arcs;
  for (node_id node = 1; node < nodes; ++node) {
    for (std::int64_t k = draw.between(1, most_sources); k > 0; --k)
      sources[node].push_back(draw.between<node_id>(std::max<std::int64_t>(0, node - look_back), node - 1));
    for (node_id other = 0; other < node; ++other)
      arcs.push_back({.sender = node, .listener = other});
  }
  tsch::configuration config{.net = std::make_shared<tsch::layout>(test::make_topology(nodes, arcs, {}),
                                                                   sources, tsch::layout::checked_links::all),
                             .sync_error = draw.between(0, 2)};
  std::int64_t least_clamp = 0;
  for (node_id node = 0; node < nodes; ++node) {
    config.clocks.push_back(
        {.drift = draw.between(0, size.most_drift), .period = draw.between(2, size.longest_period)});
    if (node != 0)
      least_clamp = std::max(least_clamp, config.clocks[node].period *
                                              (config.clocks[node].drift + config.clocks[0].drift));
  }
  if (!draw.one_in(3))
    config.clamp = least_clamp + draw.between(0, 2) * draw.between(0, size.longest_period);
  return config;
}

/// The game with a state for each slot of waiting, solved by iterating until nothing grows.
class plain_game {
public:
  explicit plain_game(const tsch::configuration& config) : config_(config) {
    for (node_id node = 0; node < config.graph().size(); ++node) {
      first_token_.push_back(tokens_.size());
      for (std::int64_t age = 0; age < (node == 0 ? 1 : config.clocks[node].period); ++age)
        tokens_.push_back({.node = node, .age = age});
    }
    value_.assign(tokens_.size(), std::vector<std::int64_t>(tokens_.size()));
    while (grow()) {
    }
  }

  [[nodiscard]] std::int64_t widest(tsch::link ends) const {
    return value_[first_token_[ends.first]][first_token_[ends.second]];
  }

private:
  struct token {
    node_id node;
    std::int64_t age;
  };
  struct step {
    std::size_t to;
    std::int64_t gain;
  };

  [[nodiscard]] std::vector<step> steps_of(std::size_t index) const {
    const auto [node, age] = tokens_[index];
    const std::int64_t drift = config_.clocks[node].drift;
    if (node == 0)
      return {{.to = index, .gain = drift}};
    std::vector<step> all;
    if (age + 1 < config_.clocks[node].period)
      all.push_back({.to = index + 1, .gain = drift});
    if (config_.clamp)
      all.push_back({.to = first_token_[node], .gain = drift - *config_.clamp});
    for (const node_id source : config_.net->sources[node])
      all.push_back({.to = first_token_[source], .gain = drift + config_.sync_error});
    return all;
  }

  bool grow() {
    std::vector<std::vector<step>> steps;
    steps.reserve(tokens_.size());
    for (std::size_t index = 0; index < tokens_.size(); ++index)
      steps.push_back(steps_of(index));
    bool has_grown = false;
    for (std::size_t a = 0; a < tokens_.size(); ++a)
      for (std::size_t b = 0; b < tokens_.size(); ++b) {
        if (tokens_[a].node == tokens_[b].node)
          continue;
        const std::int64_t before = value_[a][b];
        for (const step& first : steps[a])
          for (const step& second : steps[b])
            value_[a][b] = std::max(value_[a][b], first.gain + second.gain + value_[first.to][second.to]);
        has_grown = has_grown || value_[a][b] > before;
      }
    return has_grown;
  }

  const tsch::configuration& config_;
  std::vector<token> tokens_;
  std::vector<std::size_t> first_token_;
  std::vector<std::vector<std::int64_t>> value_;
};

/// The sender's offset against the listener's at the end of a run, slot by slot.
std::int64_t final_offset(const tsch::trace& run) {
  std::multimap<std::int64_t, tsch::trace::correction> due;
  for (const tsch::trace::correction& each : run.corrections)
    for (std::int64_t k = 0; k < each.times; ++k)
      due.emplace(each.slot + k * each.every, each);
  std::vector<std::int64_t> offsets(run.config.clocks.size());
  std::vector<std::int64_t> drifts = offsets;
  std::vector<std::int64_t> waited = offsets;
  for (std::int64_t slot = 0; slot < run.miss.slot; ++slot) {
    for (const tsch::trace::drift& each : run.drifts)
      if (each.slot == slot)
        drifts[each.node] = each.each_slot;
    const std::vector<std::int64_t> before = offsets;
    for (auto [each, end] = due.equal_range(slot); each != end; ++each) {
      const tsch::trace::correction& taken = each->second;
      std::int64_t step = before[taken.source] + taken.error - before[taken.node];
      if (taken.clamped)
        step = std::clamp(step, -run.config.clamp.value(), run.config.clamp.value());
      offsets[taken.node] += step;
      waited[taken.node] = -1;
    }
    for (node_id node = 0; node < offsets.size(); ++node) {
      offsets[node] += drifts[node];
      if (node != 0 && ++waited[node] >= run.config.clocks[node].period)
        FAIL("a correction is overdue");
    }
  }
  return offsets[run.miss.sender] - offsets[run.miss.listener];
}

} // namespace

TEST_CASE(
    "TSCH: the game in linear pieces agrees with the game slot by slot, and its runs reach its offsets") {
  const std::uint64_t cases = test::number_from_environment("TDMACHECK_CASES", 1500);
  int changed_by_clamp = 0;
  for (std::uint64_t seed = 1; seed <= cases; ++seed) {
    INFO("seed ", seed);
    test::random draw(seed);
    constexpr std::array<shape, 3> shapes{{{5, 3, 3}, {9, 12, 6}, {16, 5, 2}}};
    tsch::configuration config = random_configuration(draw, shapes.at(seed % shapes.size()));
    const tsch::survey found = survey_of(config, {});
    const plain_game plain(config);
    for (std::size_t k = 0; k < config.net->links.size(); ++k)
      REQUIRE(static_cast<std::int64_t>(found.offsets[k].value()) == plain.widest(config.net->links[k]));
    const auto offset =
        static_cast<std::int64_t>(found.offsets.at(draw.between(0, std::ssize(found.offsets) - 1)).value());
    config.early = config.late = offset;
    CHECK(fits_window(config, {}) == found.fits(offset));
    if (offset > 0) {
      config.early = config.late = offset - 1;
      CHECK(!fits_window(config, {}));
      REQUIRE(final_offset(violating_run(config, found, {})) >= offset);
    }
    config.clamp.reset();
    changed_by_clamp += survey_of(config, {}).offsets != found.offsets ? 1 : 0;
  }
  CHECK(changed_by_clamp > 25);
}

TEST_CASE("TSCH: a clamp too small for some node lets a run pass any window") {
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    INFO("seed ", seed);
    test::random draw(seed);
    tsch::configuration config =
        random_configuration(draw, {.most_nodes = 8, .longest_period = 6, .most_drift = 4});
    tsch::timekeeping& last = config.clocks.back();
    ++last.drift;
    config.clamp = last.period * (last.drift + config.clocks[0].drift) - 1;
    config.early = draw.between(0, 300);
    config.late = config.early + 1;
    const tsch::survey found = survey_of(config, {});
    CHECK(!found.widest());
    CHECK(!fits_window(config, {}));
    CHECK(final_offset(violating_run(config, found, {})) < -config.early);
  }
}

TEST_CASE("TSCH: a clamp can matter although it covers a node's drift against each of its ancestors") {
  const std::vector<std::vector<node_id>> sources{{}, {0}, {1}, {1}};
  tsch::configuration config{
      .net = std::make_shared<tsch::layout>(test::make_topology(4, {{.sender = 2, .listener = 3}}, {}),
                                            sources, tsch::layout::checked_links::all),
      .early = 11,
      .late = 11,
      .clocks = {{.drift = 1, .period = 2},
                 {.drift = 1, .period = 2},
                 {.drift = 2, .period = 2},
                 {.drift = 2, .period = 2}}};
  CHECK(survey_of(config, {}).fits(config.window()));
  config.clamp = 2 * (2 + 1);
  const tsch::survey clamped = survey_of(config, {});
  REQUIRE(!clamped.fits(config.window()));
  CHECK(final_offset(violating_run(config, clamped, {})) == 12);
}
