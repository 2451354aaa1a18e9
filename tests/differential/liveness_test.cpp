#include "common/environment.hpp"
#include "common/random.hpp"
#include "differential/oracle/plain_text.hpp"
#include "differential/oracle/random_network.hpp"
#include "explore/liveness/discrete_cycles.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

using namespace tdmacheck;
using namespace tdmacheck::test::plain;
using replay::property;
using answer = study::property_result::answer;
using ask = question::form;

namespace {

std::uint64_t cases(std::uint64_t usual) { return test::number_from_environment("TDMACHECK_CASES", usual); }

/// Each run that is found has been replayed, or this would throw.
std::vector<answer> verdicts_of(const study::loaded_model& model, std::span<const property> asked,
                                const explore::search_options& options) {
  std::vector<answer> verdicts;
  for (const study::property_result& result : study::decide_all(model, asked, options, {})) {
    INFO(result.asked.title(), ": ", result.reason);
    REQUIRE(result.verdict != answer::unknown);
    verdicts.push_back(result.verdict);
  }
  return verdicts;
}

/// Holds each technique to the `expected` verdicts. Gives how many of them the discrete graph proves, which
/// is asked directly, since the short search that precedes it decides most small networks.
std::uint64_t compare(const study::loaded_model& model, std::span<const property> asked,
                      const std::vector<answer>& expected) {
  const budget unlimited;
  model::instance system(model.resolved, model.constants, unlimited);
  std::vector<model::persistence> wanted;
  std::vector<bool> has_run;
  for (std::size_t k = 0; k < asked.size(); ++k) {
    const model::goal goal = replay::goal_of(asked[k], system);
    wanted.push_back(goal.forever.value());
    has_run.push_back(goal.is_witness == (expected[k] == answer::satisfied));
  }
  const std::vector<bool> ruled_out =
      explore::rule_out_discretely(system.net(), wanted, {}, unlimited).is_ruled_out;
  const std::vector<answer> found = verdicts_of(model, asked, {});
  for (std::size_t k = 0; k < asked.size(); ++k) {
    INFO(asked[k].title(), ", fair ", asked[k].fair);
    REQUIRE(name_of(found[k]) == name_of(expected[k]));
    REQUIRE_FALSE((ruled_out[k] && has_run[k]));
  }
  return static_cast<std::uint64_t>(std::ranges::count(ruled_out, true));
}

explore::search_options plain_search() { return {.share = false, .subsume = false}; }

std::string one_of(test::random& draw, const std::vector<std::string>& choices) {
  return choices[draw.between<std::size_t>(0, std::ssize(choices) - 1)];
}

/// Loops that take time and must stop at a deadline, unless another edge renews it. Their zones shrink from
/// round to round, which is where covering makes cycles that no run has.
std::string looping_process(test::random& draw, const std::string& name, std::int64_t latest) {
  const auto deadline = [&] {
    const std::string clock = one_of(draw, {"y", "y", "z"});
    const std::string relation = one_of(draw, {"<=", "<=", "<"});
    return fmt::format("{} {} {}", clock, relation, draw.between(2, latest));
  };
  const auto wait = [&] {
    const std::string relation = one_of(draw, {">=", ">=", ">", "=="});
    return fmt::format("x {} {}", relation, draw.between(1, 2));
  };
  const std::vector<std::string> names{"A", "accept", "progress"};
  std::vector<std::string> locations = names;
  for (std::string& location : locations)
    if (!draw.one_in(4))
      location += " { " + deadline() + " }";
  std::vector<std::string> edges;
  for (const char* source : {"A", "accept", "progress", "A", "accept"}) {
    std::vector<std::string> guard{"true"};
    std::vector<std::string> update{"n = n"};
    if (!draw.one_in(8)) {
      guard.push_back(wait());
      update.emplace_back("x = 0");
    }
    if (draw.one_in(2))
      guard.push_back(deadline());
    if (draw.one_in(5))
      guard.push_back(one_of(draw, {"n == 0", "n == 1", "y >= 5", "z > 3"}));
    if (draw.one_in(3))
      update.push_back(one_of(draw, {"n = 1 - n", "n = 1 - n", "y = 0", "z = 0"}));
    edges.push_back(fmt::format("{} -> {} {{ guard {}; assign {}; }}", source, one_of(draw, names),
                                fmt::join(guard, " && "), fmt::join(update, ", ")));
  }
  return fmt::format("process {}() {{ clock x, y; state {}; init A; trans\n  {}; }}\n", name,
                     fmt::join(locations, ", "), fmt::join(edges, ",\n  "));
}

} // namespace

TEST_CASE("liveness with and without subsumption and sharing agrees with the region graph") {
  constexpr std::size_t most_states = 1500;
  const std::uint64_t networks = cases(150);
  std::uint64_t proved_discretely = 0;
  for (std::uint64_t seed = 0; seed < networks; ++seed) {
    random_network drawn(seed, std::array{family::timed, family::copying}[seed % 2]);
    const language::source source{"m.xta", text_of(drawn.tree())};
    INFO("seed ", seed, "\n", source.text);
    explorer oracle(drawn.tree(), drawn.needed_precision(), most_states);
    if (!oracle.is_complete())
      continue;

    std::vector<property> asked;
    std::vector<answer> expected;
    for (const bool fair : {false, true}) {
      for (const ask kind :
           {ask::possibly_always, ask::eventually, ask::leads_to, ask::progress_claim, ask::accept_claim}) {
        question posed{.kind = kind, .fair = fair};
        posed.premise = drawn.predicate();
        posed.predicate = drawn.predicate();
        asked.push_back({.text = {"q", text_of(posed)}, .fair = fair});
        if (kind >= ask::progress_claim)
          asked.back().kind = property::form::claim;
        expected.push_back(answer::violated);
        if (oracle.satisfies(posed))
          expected.back() = answer::satisfied;
      }
    }
    const language::typed::document resolved = language::resolve(language::read_xta(source));
    const study::loaded_model model{.text = source, .resolved = resolved};
    REQUIRE((verdicts_of(model, asked, plain_search()) == expected));
    proved_discretely += compare(model, asked, expected);
  }
  CHECK(proved_discretely >= networks);
}

TEST_CASE("on loops with deadlines, liveness with subsumption agrees with the plain search") {
  const std::uint64_t networks = cases(60);
  std::vector<property> asked;
  for (const bool fair : {false, true}) {
    for (const char* claim : {"progress", "accept"})
      asked.push_back({.kind = property::form::claim, .text = {"q", claim}, .fair = fair});
    for (const char* query : {"E[] !deadlock", "P.accept --> P.progress || deadlock", "A<> n == 1 && z <= 9",
                              "P.A && z > 2 --> n == 1 || z > 12"})
      asked.push_back({.text = {"q", query}, .fair = fair});
  }
  std::uint64_t satisfied = 0;
  for (std::uint64_t seed = 0; seed < networks; ++seed) {
    test::random draw(seed);
    // The zones of two processes multiply, so their deadlines are early.
    std::string text = "clock z; int[0,1] n;\n";
    if (draw.one_in(3)) {
      text += looping_process(draw, "P", 4);
      text += looping_process(draw, "Q", 3) + "system P, Q;";
    } else {
      text += looping_process(draw, "P", 24) + "system P;";
    }
    INFO("seed ", seed, "\n", text);
    const language::source source{"m.xta", text};
    const language::typed::document resolved = language::resolve(language::read_xta(source));
    const study::loaded_model model{.text = source, .resolved = resolved};
    const std::vector<answer> expected = verdicts_of(model, asked, plain_search());
    compare(model, asked, expected);
    satisfied += static_cast<std::uint64_t>(std::ranges::count(expected, answer::satisfied));
  }
  const std::uint64_t all = networks * asked.size();
  CHECK(5 * std::min(satisfied, all - satisfied) >= all);
}
