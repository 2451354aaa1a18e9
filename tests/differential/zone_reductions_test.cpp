#include "common/random.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

using namespace tdmacheck;

namespace {

using answer = study::property_result::answer;

/// `decide_all` replays each run, and throws if one is not real.
study::property_result result_of(const std::string& text, const std::string& query,
                                 const explore::search_options& options) {
  const language::source source{"m.xta", text};
  const language::typed::document resolved = language::resolve(language::read_xta(source));
  const replay::property asked{.text = {"q", query}};
  return study::decide_all({.text = source, .resolved = resolved}, {&asked, 1}, options, {})[0];
}

/// Three processes that go round at their own paces, which are the elements of `pace`.
std::string paced_processes(test::random& draw) {
  std::string text = "int[0,3] turn;\n";
  for (int k = 0; k < 3; ++k) {
    const auto element = [&] { return fmt::format("pace[{}]", draw.between(0, 3)); };
    const std::string rest = element();
    const std::string work = element();
    const std::int64_t slack = draw.between(0, 2);
    const std::int64_t barred = draw.between(0, 3);
    text += fmt::format("process P{0}() {{ clock x; state A {{ x <= {1} + {3} }}, B {{ x <= {2} }}; init A;\n"
                        "  trans A -> B {{ guard x >= {1} && turn != {4}; assign x = 0; }},\n"
                        "    A -> A {{ guard x >= {1} && turn == {4}; assign x = 0; }},\n"
                        "    B -> A {{ guard x > {2} - 1; assign x = 0, turn = (turn + {0}) % 4; }}; }}\n",
                        k, rest, work, slack, barred);
  }
  return text + "system P0, P1, P2;";
}

/// Calls `visit` with each drawn network, in which `pace` is declared first and not constant, and a query.
void for_each_paced(const std::function<void(const std::string&, const std::string&)>& visit) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    test::random draw(seed);
    std::array<std::int64_t, 7> numbers{};
    std::ranges::generate(numbers, [&] { return draw.between(1, 5); });
    const auto [a, b, c, d, least, most, turn] = numbers;
    const std::string text =
        fmt::format("int pace[4] = {{{}, {}, {}, {}}};\n", a, b, c, d) + paced_processes(draw);
    const std::string query = fmt::format("E<> P0.B && P1.A && P2.B && P1.x > {} && P2.x < {} && turn == {}",
                                          least, most, turn % 4);
    INFO("seed ", seed, "\n", text, "\n", query);
    visit(text, query);
  }
}

} // namespace

TEST_CASE("zones: merging keeps the verdicts and the discrete states of the plain search") {
  std::array<int, 2> by_verdict{};
  int reduced = 0;
  for_each_paced([&](const std::string& text, const std::string& query) {
    const study::property_result plain = result_of(text, query, {.merge = false});
    const study::property_result merged = result_of(text, query, {});
    REQUIRE(plain.verdict != answer::unknown);
    REQUIRE(merged.verdict == plain.verdict);
    ++by_verdict[plain.run.has_value()];
    if (plain.run)
      return;
    CHECK(merged.counts.discrete_states == plain.counts.discrete_states);
    reduced += merged.counts.zones_stored < plain.counts.zones_stored;
  });
  CHECK(by_verdict[0] > 20);
  CHECK(by_verdict[1] > 20);
  CHECK(reduced > 10);
}

TEST_CASE("zones: a variable that nothing writes costs what a constant costs") {
  // The shapes that these two look for differ between the two texts.
  const explore::search_options options{.leap = false, .symmetry = false};
  for_each_paced([&](const std::string& text, const std::string& query) {
    const study::property_result constant = result_of("const " + text, query, options);
    const study::property_result variable = result_of(text, query, options);
    REQUIRE(variable.verdict == constant.verdict);
    CHECK(variable.counts.zones_visited == constant.counts.zones_visited);
  });
}

TEST_CASE("zones: a variable bounds a clock by its type, in whatever way it is written") {
  // Were the limit taken for 1, extrapolation would let y pass 5 while x is at most 4.
  for (const char* update : {"limit[1] = 5", "limit[one] = 5", "limit[1] += 4", "limit = later",
                             "raise(limit[1])", "raise_all()"}) {
    const std::string text = fmt::format(R"(
int limit[2] = {{1, 1}}; const int later[2] = {{5, 5}}; int[0,1] one = 1; clock x, y;
void raise(int &value) {{ value = 5; }}
void raise_all() {{ for (i : int[0,1]) raise(limit[i]); }}
process P() {{
  state A, B {{ x <= 4 }}, Late; init A;
  trans A -> B {{ assign x = 0, y = 0, {}; }}, B -> B {{ guard x > 2; }}, B -> Late {{ guard y > limit[1]; }};
}}
system P;)",
                                         update);
    INFO(update);
    CHECK(result_of(text, "E<> P.Late", {}).verdict == answer::violated);
  }
}
