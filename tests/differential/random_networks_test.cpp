#include "common/environment.hpp"
#include "differential/oracle/plain_text.hpp"
#include "differential/oracle/random_network.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using namespace tdmacheck::test::plain;
using replay::property;
using answer = study::property_result::answer;
using ask = question::form;

namespace {

/// One network, as the product reads it and as the plain explorer has explored it.
struct trial {
  std::uint64_t seed;
  random_network& drawn;
  explorer& oracle;
  study::loaded_model model;
};

/// Three networks in 25 run with a reduction switched off, and one with the portable kernels.
explore::search_options options_for(std::uint64_t seed) {
  explore::search_options options{.merge = seed % 25 != 0, .alu = seed % 25 != 5, .narrow = seed % 25 != 10};
  if (seed % 25 == 15)
    options.kernels = zone::instructions::portable;
  options.states_by = static_cast<explore::order>(seed % 5);
  return options;
}

study::property_result verify(const trial& t, const property& asked) {
  const budget unlimited;
  return study::decide_all(t.model, {&asked, 1}, options_for(t.seed), unlimited)[0];
}

explore::extreme extreme_of(const trial& t, const std::string& query) {
  const study::property_result result = verify(t, {.text = {"q", query}});
  INFO(query, ": ", result.reason);
  REQUIRE(result.bounds.size() == 1);
  return result.bounds[0].found;
}

/// Holds the product's verdicts to the oracle's, and counts them by the question's place in its list.
class verdicts {
public:
  void compare(const trial& t, const std::vector<question>& questions) {
    satisfied_.resize(questions.size());
    ++networks_;
    for (std::size_t k = 0; const question& asked : questions) {
      const bool claim = asked.kind >= ask::progress_claim;
      const property written{.kind = claim ? property::form::claim : property::form::query,
                             .text = {"q", text_of(asked)},
                             .fair = asked.fair};
      const study::property_result result = verify(t, written);
      INFO(written.title(), ", fair ", asked.fair, ": ", result.reason);
      const bool expected = t.oracle.satisfies(asked);
      REQUIRE(name_of(result.verdict) == name_of(expected ? answer::satisfied : answer::violated));
      satisfied_[k++] += expected;
    }
  }

  /// Each question gets each answer on a tenth of the networks or more.
  void check_mix() const {
    for (std::size_t k = 0; k < satisfied_.size(); ++k) {
      INFO("question ", k, " is satisfied by ", satisfied_[k], " of ", networks_);
      CHECK(10 * std::min(satisfied_[k], networks_ - satisfied_[k]) >= networks_);
    }
  }

private:
  std::vector<std::uint64_t> satisfied_;
  std::uint64_t networks_ = 0;
};

struct plan {
  family kind;
  std::uint64_t networks;
  /// If set, the clock x is kept exact up to it.
  std::optional<int> horizon{};
  /// Each other construct must run in one network of 50 or more.
  std::set<construct> absent{};
};

void for_each_network(const plan& wanted, const std::function<void(const trial&)>& compare) {
  // The oracle passes over the few networks that would take most of the time.
  constexpr std::size_t most_states = 1500;
  const std::uint64_t count = test::number_from_environment("TDMACHECK_CASES", wanted.networks);
  std::uint64_t compared = 0;
  std::array<std::uint64_t, constructs().size()> networks_with{};
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    random_network drawn(seed, wanted.kind);
    const std::string text = text_of(drawn.tree());
    INFO("seed ", seed, "\n", text);
    precision exact = drawn.needed_precision();
    if (wanted.horizon)
      exact.ceilings[0] = *wanted.horizon;
    explorer oracle(drawn.tree(), exact, most_states);
    if (!oracle.is_complete())
      continue;
    ++compared;
    for (std::size_t k = 0; k < networks_with.size(); ++k)
      networks_with[k] += oracle.seen()[k];
    const language::source source{"m.xta", text};
    const language::typed::document resolved = language::resolve(language::read_xta(source));
    compare(
        {.seed = seed, .drawn = drawn, .oracle = oracle, .model = {.text = source, .resolved = resolved}});
  }
  CHECK(4 * compared >= 3 * count);
  for (std::size_t k = 0; k < networks_with.size(); ++k) {
    INFO("construct ", k, " ran in ", networks_with[k], " of ", compared);
    if (!wanted.absent.contains(static_cast<construct>(k)))
      CHECK(50 * networks_with[k] >= compared);
  }
}

/// Twice the value, or an odd number for one that is only approached.
std::int64_t doubled(const explore::extreme& found, bool supremum) {
  switch (found.kind) {
  case explore::extreme::form::unbounded: return INT64_MAX;
  case explore::extreme::form::approached: return 2 * found.value + (supremum ? -1 : 1);
  default: return 2 * found.value;
  }
}

} // namespace

TEST_CASE("random untimed networks compute what a plain interpreter computes") {
  const plan wanted{.kind = family::untimed,
                    .networks = 150,
                    .absent = {construct::variable_clock_bound, construct::table_clock_bound,
                               construct::clock_difference, construct::stop_at_clock_test}};
  verdicts seen;
  for_each_network(wanted, [&](const trial& t) {
    const expression sum = t.drawn.checksum();
    const std::vector<int> values = t.oracle.values_of(sum);
    REQUIRE(extreme_of(t, "inf: " + text_of(sum)).value == std::ranges::min(values));
    REQUIRE(extreme_of(t, "sup: " + text_of(sum)).value == std::ranges::max(values));
    // The last state lies deepest, so it depends on the most code.
    const std::string last = text_of(binary("==", {sum, number(values.back())}));
    INFO(last);
    REQUIRE(name_of(verify(t, {.text = {"q", "E<> " + last}}).verdict) == "satisfied");
    seen.compare(t, {{.kind = ask::reachable, .predicate = t.drawn.predicate()}});
  });
  seen.check_mix();
}

TEST_CASE("random closed networks agree with an explorer in whole units of time") {
  const plan wanted{.kind = family::closed,
                    .networks = 300,
                    .absent = {construct::clock_difference, construct::blocked_by_priority}};
  verdicts seen;
  for_each_network(wanted, [&](const trial& t) {
    seen.compare(t, {{.kind = ask::reachable, .predicate = t.drawn.predicate()},
                     {.kind = ask::always, .predicate = t.drawn.predicate()},
                     {.kind = ask::progress_claim}});
  });
  seen.check_mix();
}

TEST_CASE("random networks agree with the region graph, on every kind of query") {
  const expression deadlock{.kind = expression::form::deadlock};
  plan wanted{.kind = family::timed, .networks = 300};
  SUBCASE("with differences of clocks") {}
  SUBCASE("with clocks assigned to clocks") {
    wanted = {.kind = family::copying, .networks = 200, .absent = {construct::clock_difference}};
  }
  verdicts seen;
  for_each_network(wanted, [&](const trial& t) {
    const auto p = [&] { return t.drawn.predicate(); };
    seen.compare(t, {{.kind = ask::reachable, .predicate = p()},
                     {.kind = ask::always, .predicate = negation(deadlock)},
                     {.kind = ask::possibly_always, .predicate = p()},
                     {.kind = ask::eventually, .predicate = p(), .fair = true},
                     {.kind = ask::leads_to, .premise = p(), .predicate = p()},
                     {.kind = ask::leads_to, .premise = p(), .predicate = p(), .fair = true},
                     {.kind = ask::progress_claim, .fair = true},
                     {.kind = ask::accept_claim},
                     {.kind = ask::never_claim}});
  });
  seen.check_mix();
}

TEST_CASE("queries that share a search agree with the region graph") {
  const expression deadlock{.kind = expression::form::deadlock};
  int runs = 0;
  for_each_network({.kind = family::timed, .networks = 200}, [&](const trial& t) {
    std::vector<question> questions{{.kind = ask::always, .predicate = negation(deadlock)}};
    for (const ask kind : {ask::reachable, ask::always, ask::reachable, ask::always, ask::reachable})
      questions.push_back({.kind = kind, .predicate = t.drawn.predicate()});
    std::vector<property> written;
    written.reserve(questions.size());
    for (const question& asked : questions)
      written.push_back({.text = {"q", text_of(asked)}});
    const std::vector<study::property_result> results =
        study::decide_all(t.model, written, options_for(t.seed), {});
    for (std::size_t k = 0; k < questions.size(); ++k) {
      INFO(written[k].title(), ": ", results[k].reason);
      REQUIRE(results[k].verdict != answer::unknown);
      REQUIRE((results[k].verdict == answer::satisfied) == t.oracle.satisfies(questions[k]));
      runs += static_cast<int>(results[k].run.has_value());
    }
  });
  CHECK(runs >= 200);
}

TEST_CASE("the shortest and the fastest run are those of an explorer in whole units of time") {
  const plan wanted{.kind = family::closed,
                    .networks = 450,
                    .absent = {construct::clock_difference, construct::blocked_by_priority}};
  int improved = 0;
  const auto compare = [&](const trial& t, const expression& where) {
    const property asked{.text = {"q", "E<> " + text_of(where)}};
    const auto cost_of = [&](explore::run_choice preferred) {
      explore::search_options options = options_for(t.seed);
      options.preferred = preferred;
      const replay::model_trace run =
          study::decide_all(t.model, {&asked, 1}, options, {})[0].run.value().trace;
      std::int64_t moves = 0;
      std::int64_t time = 0;
      for (const auto& step : run.steps) {
        moves += step.edges.empty() ? 0 : 1;
        time += step.delay;
      }
      REQUIRE(run.scale == 1);
      return std::pair(moves, time);
    };
    const auto [moves, time] = cost_of(explore::run_choice::any);
    const int fewest = t.oracle.least_cost(where, 1, 0).value();
    const int earliest = t.oracle.least_cost(where, 0, 1).value();
    REQUIRE(cost_of(explore::run_choice::shortest).first == fewest);
    REQUIRE(cost_of(explore::run_choice::fastest).second == earliest);
    improved += moves > fewest || time > earliest ? 1 : 0;
  };
  for_each_network(wanted, [&](const trial& t) {
    const expression sum = t.drawn.checksum();
    const std::vector<int> values = t.oracle.values_of(sum);
    constexpr std::size_t most_goals = 12;
    std::set<int> goals;
    for (auto value = values.rbegin(); value != values.rend() && goals.size() < most_goals; ++value)
      goals.insert(*value);
    for (const int value : goals)
      compare(t, binary("==", {sum, number(value)}));
  });
  CHECK(improved >= 5);
}

TEST_CASE("sup and inf of a clock agree with the region graph") {
  using form = explore::extreme::form;
  constexpr int horizon = 14;
  constexpr std::int64_t beyond = 2 * horizon + 1;
  std::set<form> kinds;
  for_each_network({.kind = family::timed, .networks = 200, .horizon = horizon}, [&](const trial& t) {
    const expression where = t.drawn.predicate();
    const std::set<int> values = t.oracle.doubled_clock_values(where);
    for (const bool supremum : {true, false}) {
      const std::string query = fmt::format("{}{{{}}}: x", supremum ? "sup" : "inf", text_of(where));
      INFO(query);
      const explore::extreme found = extreme_of(t, query);
      kinds.insert(found.kind);
      REQUIRE(values.empty() == (found.kind == form::no_state));
      if (values.empty())
        continue;
      const std::int64_t expected = supremum ? *values.rbegin() : *values.begin();
      REQUIRE(std::min(doubled(found, supremum), beyond) == std::min(expected, beyond));
    }
  });
  CHECK(kinds.size() == 4);
}
