#include "common/environment.hpp"
#include "common/random.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

using namespace tdmacheck;
using answer = study::property_result::answer;

namespace {

constexpr int processes = 2;
constexpr int locations = 4;
constexpr int clocks = 3;
constexpr int largest_bound = 4;

struct state {
  std::array<int, processes> at{};
  std::array<std::int64_t, clocks> clock{};
  bool flag = false;
  friend auto operator<=>(const state&, const state&) = default;
};

struct clock_test {
  int clock;
  std::string relation;
  int bound;

  [[nodiscard]] std::string text() const { return fmt::format("x[{}] {} {}", clock, relation, bound); }
  [[nodiscard]] bool holds(const state& s, std::int64_t scale) const {
    const std::int64_t excess = s.clock[clock] - bound * scale;
    if (excess == 0)
      return relation.ends_with('=');
    return relation.starts_with(excess < 0 ? '<' : '>');
  }
};

/// How a process gives the rate of the clock with its own number, and that rate without and with the flag.
struct rate {
  const char* text;
  std::array<int, 2> by_flag;
};
constexpr std::array rates{rate{"true", {1, 1}},
                           rate{"x[me]' == 0", {0, 0}},
                           rate{"x[me]' == flag", {0, 1}},
                           rate{"x[me]' == (flag ? 0 : 1)", {1, 0}},
                           rate{"(flag imply x[me]' == 0)", {1, 0}},
                           rate{"(flag ? x[me]' == 1 : x[me]' == 0)", {0, 1}},
                           rate{"(forall (i : int[0,1]) i != me || x[i]' == 0)", {0, 0}}};

struct place {
  rate speed;
  clock_test invariant;
};

struct edge {
  int source;
  int target;
  clock_test guard;
  bool flips;
  std::optional<int> reset{};
  std::optional<int> copied{};
};

/// Two processes that stop a clock each, with their text and their meaning, which uses nothing of src/.
class watch_network {
public:
  explicit watch_network(std::uint64_t seed) : draw_(seed) {
    for (int p = 0; p < processes; ++p)
      for (int l = 0; l < locations; ++l) {
        places_[p].push_back({.speed = rates[draw_.between(0, rates.size() - 1)],
                              .invariant = {any_clock(), "<=", draw_.between<int>(1, largest_bound)}});
        edges_[p].push_back(draw_edge(l, (l + 1) % locations));
        if (draw_.one_in(3))
          edges_[p].push_back(draw_edge(l, draw_.between<int>(0, locations - 1)));
      }
    bad_location_ = draw_.between<int>(1, locations - 1);
    bad_clocks_ = {draw_test(), draw_test()};
  }

  [[nodiscard]] std::string text() const {
    std::string all = fmt::format("clock x[{}]; bool flag;\n", clocks);
    for (int p = 0; p < processes; ++p) {
      std::vector<std::string> states;
      for (const place& each : places_[p])
        states.push_back(
            fmt::format("L{} {{ {} && {} }}", states.size(), each.invariant.text(), each.speed.text));
      std::vector<std::string> transitions;
      std::ranges::transform(edges_[p], std::back_inserter(transitions), text_of);
      all += fmt::format("process P{0}() {{ const int me = {0};\nstate {1};\ninit L0; trans\n{2}; }}\n", p,
                         fmt::join(states, ",\n"), fmt::join(transitions, ",\n"));
    }
    return all + "system P0, P1;";
  }

  [[nodiscard]] std::string query() const {
    return fmt::format("A[] !(P0.L{} && {} && {})", bad_location_, bad_clocks_[0].text(),
                       bad_clocks_[1].text());
  }

  [[nodiscard]] bool fails_in_whole_units() const {
    std::set<state> seen{state{}};
    std::vector<state> pending{state{}};
    const auto add = [&](std::optional<state> next) {
      if (!next)
        return;
      for (std::int64_t& value : next->clock)
        value = std::min<std::int64_t>(value, largest_bound + 1);
      if (seen.insert(*next).second)
        pending.push_back(*next);
    };
    while (!pending.empty()) {
      const state now = pending.back();
      pending.pop_back();
      add(after_delay(now, 1, 1));
      for (int p = 0; p < processes; ++p)
        for (const edge& e : edges_[p])
          add(after_edge(now, p, e, 1));
    }
    return std::ranges::any_of(seen, [&](const state& s) { return is_bad(s, 1); });
  }

  /// Throws if a step is not allowed.
  [[nodiscard]] bool fails_on(const replay::model_trace& run) const {
    state now;
    for (const replay::model_trace::step& step : run.steps) {
      now = after_delay(now, step.delay, run.scale).value();
      for (const replay::model_trace::edge& taken : step.edges) {
        const int p = taken.process.back() - '0';
        now = after_edge(now, p, edges_[p].at(taken.index), run.scale).value();
      }
    }
    return is_bad(now, run.scale);
  }

private:
  int any_clock() { return draw_.between<int>(0, clocks - 1); }

  clock_test draw_test() {
    constexpr std::array relations{"<", "<=", "==", "==", ">=", ">"};
    return {any_clock(), relations[draw_.between(0, relations.size() - 1)],
            draw_.between<int>(1, largest_bound - 1)};
  }

  edge draw_edge(int source, int target) {
    edge drawn{.source = source, .target = target, .guard = draw_test(), .flips = draw_.one_in(3)};
    if (draw_.one_in(2))
      drawn.reset = any_clock();
    if (draw_.one_in(5))
      drawn.copied = any_clock();
    return drawn;
  }

  static std::string text_of(const edge& e) {
    std::string update = e.flips ? "flag = !flag" : "flag = flag";
    if (e.reset && e.copied)
      update += fmt::format(", x[{}] = x[{}] + 1", *e.reset, *e.copied);
    else if (e.reset)
      update += fmt::format(", x[{}] = 0", *e.reset);
    return fmt::format("L{} -> L{} {{ guard {}; assign {}; }}", e.source, e.target, e.guard.text(), update);
  }

  [[nodiscard]] bool is_bad(const state& s, std::int64_t scale) const {
    return s.at[0] == bad_location_ && bad_clocks_[0].holds(s, scale) && bad_clocks_[1].holds(s, scale);
  }

  [[nodiscard]] std::optional<state> if_allowed(const state& s, std::int64_t scale) const {
    for (int p = 0; p < processes; ++p)
      if (!places_[p][s.at[p]].invariant.holds(s, scale))
        return std::nullopt;
    return s;
  }

  [[nodiscard]] std::optional<state> after_delay(state s, std::int64_t delay, std::int64_t scale) const {
    for (int p = 0; p < processes; ++p)
      s.clock[p] += delay * places_[p][s.at[p]].speed.by_flag[s.flag];
    s.clock.back() += delay;
    return if_allowed(s, scale);
  }

  [[nodiscard]] std::optional<state> after_edge(state s, int p, const edge& e, std::int64_t scale) const {
    if (s.at[p] != e.source || !e.guard.holds(s, scale))
      return std::nullopt;
    s.at[p] = e.target;
    s.flag ^= e.flips;
    if (e.reset && e.copied)
      s.clock[*e.reset] = s.clock[*e.copied] + scale;
    else if (e.reset)
      s.clock[*e.reset] = 0;
    return if_allowed(s, scale);
  }

  test::random draw_;
  std::array<std::vector<place>, processes> places_;
  std::array<std::vector<edge>, processes> edges_;
  int bad_location_ = 0;
  std::array<clock_test, 2> bad_clocks_;
};

study::property_result verify(const std::string& text, const std::string& query,
                              const explore::search_options& options = {}) {
  const language::source source{"m.xta", text};
  const language::typed::document resolved = language::resolve(language::read_xta(source));
  const replay::property asked{.text = {"q", query}};
  return study::decide_all({.text = source, .resolved = resolved}, {&asked, 1}, options, {})[0];
}

/// In D, `wall == a + b + pause` with `pause == 1`, which no zone can say. The zones let `wall` be less.
std::string three_stays(const std::string& more_edges) {
  return "clock a, b, pause, wall; int[0,1] n; process P() {"
         "state A { b' == 0 && pause' == 0 && a <= 2 }, B { a' == 0 && pause' == 0 && b <= 2 },"
         "C { a' == 0 && b' == 0 }, D, E, F; urgent D, E; init A;"
         "trans A -> B {}, B -> C {}, C -> D { guard pause == 1; }, " +
         more_edges + "; } system P;";
}
const std::string impossible = "a == 1 && b == 1 && wall == 2";

} // namespace

TEST_CASE("random networks with stopwatches agree with an explorer in whole units of time") {
  const std::uint64_t count = test::number_from_environment("TDMACHECK_CASES", 600);
  std::map<answer, std::uint64_t> answers;
  std::uint64_t missed = 0;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    const watch_network drawn(seed);
    const study::property_result result =
        verify(drawn.text(), drawn.query(), {.merge = seed % 5 != 0, .alu = seed % 5 != 1});
    INFO("seed ", seed, "\n", drawn.text(), "\n", drawn.query(), ": ", result.reason);
    REQUIRE_FALSE(result.refused);
    ++answers[result.verdict];
    if (result.verdict == answer::violated) {
      REQUIRE(drawn.fails_on(result.run.value().trace));
    } else if (drawn.fails_in_whole_units()) {
      REQUIRE(result.verdict == answer::unknown);
      ++missed;
    }
  }
  MESSAGE(answers[answer::satisfied], " satisfied, ", answers[answer::violated], " violated, ",
          answers[answer::unknown], " unknown, of which ", missed, " fail in whole units");
  CHECK(10 * std::min(answers[answer::satisfied], answers[answer::violated]) >= count);
  CHECK(50 * answers[answer::unknown] <= count);
  CHECK(200 * missed <= count);
}

TEST_CASE("with stopwatches a spurious path gives no verdict, and does not end the search") {
  const std::string spurious = "D -> E { guard " + impossible + "; }";
  const study::property_result alone = verify(three_stays(spurious), "E<> P.E");
  CHECK(alone.verdict == answer::unknown);
  CHECK(alone.reason.find("no real run") != std::string::npos);
  CHECK(verify(three_stays(spurious + ", D -> F {}, F -> E {}"), "E<> P.E").verdict == answer::satisfied);
  CHECK(verify(three_stays(spurious), "E<> P.D && (" + impossible + " || wall == 4)").verdict ==
        answer::satisfied);

  const std::string failing = "D -> E { guard " + impossible + "; assign n = 2; }";
  const study::property_result no_error = verify(three_stays(failing), "A[] true");
  CHECK(no_error.verdict == answer::unknown);
  CHECK_FALSE(no_error.refused);
  const study::property_result error =
      verify(three_stays(failing + ", D -> F { assign n = 3; }"), "A[] true");
  CHECK(error.reason.find("the value 3") != std::string::npos);
  CHECK(error.run.has_value());
}

TEST_CASE("with stopwatches a bound counts only if a run attains it") {
  const std::string text = three_stays("D -> E { guard a == 1 && b == 1; }");
  CHECK(verify(text, "sup{P.D}: a").bounds.at(0).found.value == 2);
  CHECK(verify(text, "inf{P.E}: a, wall").verdict == answer::unknown);
  CHECK(verify(text, "sup: wall").verdict == answer::unknown);
}

TEST_CASE("what is not sound with stopwatches or copied clocks is refused by name") {
  const auto reason = [](const std::string& text, const std::string& query,
                         const explore::search_options& options = {}) {
    const study::property_result result = verify(text, query, options);
    CHECK(result.refused);
    return result.reason;
  };
  const std::string watches = three_stays("D -> E {}");
  for (const char* query : {"A[] !deadlock", "A<> P.D", "E[] P.A", "P.A --> P.B"})
    CHECK(reason(watches, query).find("in a model with stopwatches") != std::string::npos);
  CHECK(reason(watches, "E<> P.D", {.preferred = explore::run_choice::fastest}).find("--fastest") !=
        std::string::npos);

  const auto with = [](const std::string& invariant) {
    return "clock x, y; int n = 2; process P() { state A { " + invariant +
           " }; init A; trans A -> A { assign x = y; }; } system P;";
  };
  CHECK(verify(with("x' == 1"), "A[] !deadlock").verdict == answer::satisfied);
  CHECK(reason(with("x' == n"), "A[] true").find("the rate of x is 2") != std::string::npos);
  CHECK(reason(with("x' == 0 && x' == 1"), "A[] true").find("0 and 1 at once") != std::string::npos);
  CHECK(reason(with("true"), "A[] x - y <= 0").find("x is assigned a clock's value") != std::string::npos);
}
