#include "protocols/tsch/runs/replay.hpp"

#include "common/environment.hpp"
#include "common/tsch_networks.hpp"
#include "common/workspace.hpp"
#include "protocols/tsch/offsets/survey.hpp"
#include "protocols/tsch/runs/trace_file.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::tsch {
namespace {

/// The model as it is defined, slot by slot. Gives the offset at the miss, if the run up to it is legal.
std::optional<duration> plain_offset(const trace& run) {
  const configuration& config = run.config;
  const node_id nodes = config.graph().size();
  std::multimap<slots, trace::correction> corrections;
  for (const trace::correction& series : run.corrections)
    for (std::int64_t k = 0; k < series.times; ++k)
      corrections.emplace(series.slot + k * series.every, series);
  std::vector<duration> offsets(nodes);
  std::vector<duration> drifts(nodes);
  std::vector<slots> silent(nodes);
  for (slots slot = 0; slot < run.miss.slot; ++slot) {
    const std::vector<duration> began = offsets;
    for (slots& each : silent)
      ++each;
    for (auto [at, end] = corrections.equal_range(slot); at != end; ++at) {
      const trace::correction& step = at->second;
      if (silent[step.node] == 0 || std::ranges::count(config.net->sources[step.node], step.source) == 0 ||
          std::abs(step.error) > config.sync_error || (step.clamped && !config.clamp))
        return std::nullopt;
      const duration whole = began[step.source] + step.error - began[step.node];
      offsets[step.node] += step.clamped ? std::clamp(whole, -*config.clamp, *config.clamp) : whole;
      silent[step.node] = 0;
    }
    for (const trace::drift& step : run.drifts)
      if (step.slot == slot)
        drifts[step.node] = step.each_slot;
    for (node_id node = 0; node < nodes; ++node) {
      if (std::abs(drifts[node]) > config.clocks[node].drift ||
          (node != config.net->root && silent[node] == config.clocks[node].period))
        return std::nullopt;
      offsets[node] += drifts[node];
    }
  }
  return offsets[run.miss.sender] - offsets[run.miss.listener];
}

trace read(const std::string& text) { return trace_from(nlohmann::json::parse(text), "t.json"); }

/// Changes one thing, and drops the steps from the miss on, which the plain replayer does not look at.
trace altered(trace run, test::random& draw) {
  const auto any_node = draw.between<node_id>(0, run.config.graph().size() - 1);
  const std::int64_t nudge = draw.one_in(2) ? 1 : -1;
  if (run.corrections.empty() || draw.one_in(4)) {
    if (run.drifts.empty() || draw.one_in(2))
      run.miss.slot = std::max<slots>(0, run.miss.slot + nudge);
    else
      run.drifts[draw.between<std::size_t>(0, std::ssize(run.drifts) - 1)].each_slot += nudge;
  } else {
    const auto step = run.corrections.begin() + draw.between(0, std::ssize(run.corrections) - 1);
    switch (draw.between(0, 5)) {
    case 0: step->slot = std::max<slots>(0, step->slot + nudge); break;
    case 1: step->source = any_node; break;
    case 2: step->node = any_node; break;
    case 3: step->error += nudge; break;
    case 4: step->clamped = !step->clamped; break;
    default: run.corrections.erase(step);
    }
  }
  std::ranges::stable_sort(run.corrections, {}, &trace::correction::slot);
  const auto is_past = [&](const auto& step) { return step.slot >= run.miss.slot; };
  std::erase_if(run.corrections, is_past);
  std::erase_if(run.drifts, is_past);
  return run;
}

/// A legal run in which each node has a few long series, with any phases, and changes its drift now and then.
trace drawn_series(const configuration& config, test::random& draw) {
  constexpr slots length = 400;
  const auto [sender, listener] =
      config.net->links[draw.between<std::size_t>(0, std::ssize(config.net->links) - 1)];
  trace run{.config = config};
  run.miss = {.slot = draw.between(1, length), .sender = sender, .listener = listener};
  for (node_id node = 0; node < config.graph().size(); ++node) {
    const auto [most, period] = config.clocks[node];
    for (slots slot = 0; slot < length; slot += draw.between(1, length))
      run.drifts.push_back({.slot = slot, .node = node, .each_slot = draw.between(-most, most)});
    const std::vector<node_id>& sources = config.net->sources[node];
    for (slots last = -1; !sources.empty() && last < length;) {
      const trace::correction series{.slot = last + draw.between(1, period),
                                     .node = node,
                                     .source = sources[draw.between<std::size_t>(0, std::ssize(sources) - 1)],
                                     .error = draw.between(-config.sync_error, config.sync_error),
                                     .clamped = draw.one_in(2),
                                     .every = draw.between(1, period),
                                     .times = draw.between(1, 60)};
      run.corrections.push_back(series);
      last = series.slot + series.every * (series.times - 1);
    }
  }
  std::ranges::stable_sort(run.drifts, {}, &trace::drift::slot);
  std::ranges::stable_sort(run.corrections, {}, &trace::correction::slot);
  return run;
}

/// Returns whether the run is a violation.
bool compare_replayers(const trace& run) {
  const std::optional<duration> plain = plain_offset(run);
  const replay_result found = replay(run, {});
  INFO(found.rejection, "\n", file_text(run));
  REQUIRE(bool(found.offset == plain));
  REQUIRE(found.is_violation() == (plain && (*plain < -run.config.early || *plain > run.config.late)));
  return found.is_violation();
}

/// Both nodes correct in one slot, so node 2 reads the offset that node 1 had before.
const std::string by_hand = R"({"format": 2, "note": "further keys mean nothing",
  "config": {"protocol": "tsch", "scale": 1000000000, "slot": 10000000, "early": 500000, "late": 1100000,
             "sync-error": 30000, "drift": 200, "sync-period": 1200, "names": ["0", "1", "2"],
             "links": [["0", "1"], ["1", "2"]], "sources": [["1", "0"], ["2", "1"]]},
  "steps": [{"slot": 0, "node": "1", "drift": 200}, {"slot": 0, "node": "2", "drift": -200},
            {"slot": 1199, "node": "1", "source": "0"},
            {"slot": 1199, "node": "2", "source": "1", "error": -30000, "clamped": false},
            {"slot": 1200, "node": 0, "drift": 0}],
  "miss": {"slot": 2399, "sender": "2", "listener": "1"}})";

} // namespace

TEST_CASE("TSCH: the replayer agrees with a plain one, on the engine's runs and on altered ones") {
  const std::uint64_t cases = test::number_from_environment("TDMACHECK_CASES", 1000);
  std::array<std::uint64_t, 2> altered_by_verdict{};
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    CAPTURE(seed);
    test::random draw(seed);
    configuration config = test::random_tsch(
        draw, {.nodes = draw.between<node_id>(2, 7), .period = 9, .drift = 4, .sync_error = 3});
    const survey known = survey_of(config, {});
    constexpr duration window_if_unbounded = 150;
    config.early = config.late = static_cast<duration>(known.widest().value_or(window_if_unbounded)) - 1;
    if (config.early < 0)
      continue;
    (draw.one_in(2) ? config.early : config.late) += draw.between(0, 5);
    const trace run = violating_run(config, known, {});
    REQUIRE(compare_replayers(run));
    const trace listed = read(file_text(run));
    REQUIRE(file_text(listed) == file_text(run));
    REQUIRE(compare_replayers(listed));
    for (int k = 0; k < 6; ++k)
      ++altered_by_verdict.at(compare_replayers(altered(listed, draw)));
  }
  CHECK(altered_by_verdict[0] > cases);
  CHECK(altered_by_verdict[1] > cases / 2);
}

TEST_CASE("TSCH: the replayer agrees with a plain one on long series, over which it may leap") {
  const std::uint64_t cases = test::number_from_environment("TDMACHECK_CASES", 5000);
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    CAPTURE(seed);
    test::random draw(seed);
    configuration config = test::random_tsch(
        draw, {.nodes = draw.between<node_id>(2, 5), .period = 12, .drift = 5, .sync_error = 3});
    config.clamp = draw.between(0, 15);
    const trace run = drawn_series(config, draw);
    REQUIRE(plain_offset(run));
    compare_replayers(run);
  }
}

TEST_CASE("TSCH: a trace by hand replays, and each broken rule is named") {
  // Node 2 takes node 1's 239,800 less the error, and then loses 240,000 while node 1 gains as much.
  const std::string real = test::edited(by_hand, "500000", "270199");
  CHECK(replay(read(real), {}).is_violation());
  CHECK(bool(replay(read(real), {}).offset == -270'200));
  const std::vector<std::array<std::string, 3>> rejected{
      {"270199", "270200", "within the window"},
      {R"("sender": "2", "listener": "1")", R"("sender": "1", "listener": "2")", "within the window"},
      {R"("listener": "1")", R"("listener": "0")", "no link"},
      {"2399", "2400", "node 1 takes no correction in the slots 1200 to 2399"},
      {"2399", "-1", "before the start"},
      {"-200", "-201", "its tolerance allows 200"},
      {"-30000", "-30001", "the most is 30000"},
      {"false", "true", "there is no clamp"},
      {R"("source": "1")", R"("source": "0")", "not one of its time sources"},
      {R"("node": 0, "drift": 0)", R"("node": 0, "source": 1)", "it is the root"},
      {R"(1200, "node": 0, "drift": 0)", R"(1199, "node": 1, "source": 0)", "corrects twice in slot 1199"},
      {R"("node": "2", "drift")", R"("node": "1", "drift")", "two drifts"},
      {"false", R"(false, "every": 0, "times": 2)", "below 1"},
      {"false", R"(false, "every": 9000000000000000000, "times": 3)", "passes 64 bits"}};
  for (const auto& row : rejected) {
    const std::string reason = replay(read(test::edited(real, row[0], row[1])), {}).rejection;
    CHECK_MESSAGE(reason.find(row[2]) != std::string::npos, row[1], ": ", reason);
  }
}

TEST_CASE("TSCH: what is not a trace is refused with its cause") {
  const std::vector<std::array<std::string, 3>> refused{
      {R"("slot": 1200)", R"("slot": 5)", "in order of slot"},
      {R"("drift": 0)", R"("drfit": 0)", R"(needs a "drift" or a "source")"},
      {R"("source": "1", )", "", R"(needs a "source")"},
      {"-30000", "-0.5", "must be an integer"},
      {R"("node": 0)", R"("node": 7)", "no node 7"},
      {R"(["1", "0"])", R"(["1", "2"])", "cycle"},
      {R"("drift": 200, "sync)", R"("drift": 10000001, "sync)", "longer than the"},
      {"1000000000", "1000000001", "power of ten"},
      {R"("sync-period": 1200)", R"("sync-period": [2, 2])", "2 values for 3 nodes"}};
  for (const auto& row : refused)
    CHECK_THROWS_WITH_AS(read(test::edited(by_hand, row[0], row[1])), doctest::Contains(row[2].c_str()),
                         input_error);
}

TEST_CASE("TSCH: a run too long to list keeps its series, and replays") {
  configuration config = test::tsch_line(2, {.drift = 1, .period = 1'000'000}, 100'000'000'000);
  SUBCASE("a line of 100,000 nodes that fails at its far end") {
    constexpr node_id nodes = 100'000;
    config = test::tsch_line(nodes, {.drift = 200, .period = 1200}, duration{480'000} * (nodes - 1) - 1);
  }
  SUBCASE("a clamp that falls short by one unit, for a hundred billion periods") { config.clamp = 1'999'999; }
  const trace run = read(file_text(violating_run(config, survey_of(config, {}), {})));
  CHECK(std::ssize(run.corrections) < max_listed_steps);
  CHECK(replay(run, {}).rejection == "");
}

} // namespace tdmacheck::tsch
