#include "common/environment.hpp"
#include "common/random.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

using namespace tdmacheck;
using answer = study::property_result::answer;

namespace {

using texts = std::vector<std::string>;

/// Draws tickers with counters, and a process that now and then looks at the counters or changes them. Most
/// pieces let the ticks be quiet, and a few give a reason why they are not.
class random_tickers {
public:
  explicit random_tickers(std::uint64_t seed) : draw_(seed), count_(draw_.between<int>(1, 3)) {}

  std::string network() {
    std::string text = fmt::format(declarations, draw_.between(3, 6), draw_.between(2, 5));
    texts processes;
    for (int i = 0; i < count_; ++i) {
      text += ticker(i);
      text += counter(i);
      processes.push_back(fmt::format("T{0}, C{0}", i));
    }
    text += meddler();
    return text + fmt::format("system {}, M;\n", fmt::join(processes, ", "));
  }

  /// The values that the meddler notes tell how far each ticker has come by then, and its clock tells when.
  texts queries() {
    texts all{"A[] true", "A[] not deadlock", "E<> M.B && deadlock",
              "E<> M.C",  "E<> C0.Q && M.B",  "E<> M.B && z > 40"};
    for (int value = 0; value < most_noted; ++value)
      all.push_back(fmt::format("E<> M.C && noted == {}", value));
    for (int k = 0; k < 3; ++k) {
      all.push_back(
          fmt::format("E<> M.C && x{} {} {}", some(), one_of({"<", ">", "=="}), draw_.between(0, 6)));
      all.push_back(fmt::format("E<> M.C && z {} {}", one_of({"<", ">", "=="}), draw_.between(0, 60)));
      all.push_back(fmt::format("E<> {} && {}", test_of(some()), test_of(some())));
    }
    return all;
  }

private:
  static constexpr int most_noted = 6;
  static constexpr const char* declarations = R"(
const int K = {}, S = {};
int[0, 7] low[3], high[3], shared, noted; bool flag[3];
clock x0, x1, x2, z; broadcast chan tick[3], ring; chan pulse[3], call; urgent chan hurry;
void step(int i) {{ if (++low[i] >= K) {{ low[i] = 0; high[i] = (high[i] + 1) % S; }} }}
void back(int[0, 7] &n) {{ if (n > 0) {{ n -= 1; return; }} n = K; }}
int sum(int i) {{ int s = 0; for (k : int[0, 1]) s += k * high[i] + low[i]; return s; }}
)";

  std::string one_of(const texts& choices) {
    return choices[draw_.between<std::size_t>(0, std::ssize(choices) - 1)];
  }
  std::string mostly(const texts& quiet, const texts& others) {
    if (draw_.one_in(8))
      return one_of(others);
    return one_of(quiet);
  }
  int some() { return draw_.between<int>(0, count_ - 1); }

  /// `@` stands for the ticker's own number, and `#` for anybody's.
  std::string filled(std::string text, int own) {
    for (char& c : text)
      if (c == '@')
        c = static_cast<char>('0' + own);
      else if (c == '#')
        c = static_cast<char>('0' + some());
    return text;
  }

  std::string test_of(int i) {
    return filled(one_of({"high[@] == 1", "high[@] == S - 1 && low[@] == 1", "high[@] > 0 && low[@] >= 2",
                          "flag[@]", "sum(@) == 5"}),
                  i);
  }

  std::string counting() {
    return mostly(
        {"step(@)", "step(@)", "step(@), flag[@] = high[@] == 1", "back(low[@]), high[@] = low[@] / 2",
         "low[@] = (low[@] + 1) % K, high[@] = (high[@] + (low[@] == 0)) % S",
         "step(@), flag[@] = (low[@] * 2 <? 5) > high[@] * 3", "low[@] = (low[@] * 3 + 1) % 7"},
        {"step(@), shared = low[@]", "step(@), shared = 1", "step(@), flag[@] = low[#] > 1", "step(@), z = 0",
         "step(@), x# = 0", "low[@]++", "step(@), flag[@] = 6 / (3 - high[@]) > 2", "step(#)",
         "step(@), assert(high[@] < 3)", "step(@), flag[high[@]] = true", "flag[@] = !flag[@]"});
  }

  std::string ticker(int i) {
    const std::int64_t min = draw_.between(3, 7);
    const std::int64_t max = min + draw_.between(0, 1);
    const std::string invariant = fmt::format("x@ {} {}", mostly({"<="}, {"<=", "<"}), max);
    const std::string due = fmt::format("x@ {} {}", mostly({">="}, {">=", ">", "=="}), min);
    const std::string sync = one_of({"sync tick[@]!;", "sync tick[@]!;", "sync pulse[@]!;", ""});
    std::string update = mostly({"x@ = 0"}, {"x@ = 0", "x@ = 1", "x@ = (low[@] == 2 ? 2 : 0)"});
    if (sync.empty())
      update += ", " + counting();
    const std::string second = mostly(
        {""},
        {fmt::format(", R -> R {{ guard {} && high[@] == 1; assign x@ = 0; }}", due),
         fmt::format(", R -> E {{ guard {} && high[@] == S - 1; }}", due), ", R -> E { guard shared == 3; }",
         ", R -> R { guard x@ >= 2 && low[@] == 2; assign step(@); }", ", R -> E { sync ring?; }"});
    return filled(fmt::format("process T@() {{ state R {{ {} }}, E; init R;\n"
                              "  trans R -> R {{ guard {}; {} assign {}; }}{}; }}\n",
                              invariant, due, sync, update, second),
                  i);
  }

  std::string counter(int i) {
    const std::string update = counting();
    const std::string turn =
        one_of({"high[@] == 1 && low[@] == 1", "high[@] == S - 1 && low[@] == 0", "false"});
    const std::string otherwise = mostly({fmt::format("!({})", turn)}, {"true", "z < 30", "low[#] != 3"});
    texts edges;
    for (const char* channel : {"tick[@]", "pulse[@]"}) {
      edges.push_back(fmt::format("P -> P {{ guard {}; sync {}?; assign {}; }}", otherwise, channel, update));
      edges.push_back(fmt::format("P -> Q {{ guard {}; sync {}?; assign {}; }}", turn, channel, update));
      edges.push_back(fmt::format("Q -> P {{ sync {}?; assign {}; }}", channel, update));
    }
    edges.push_back(one_of({"Q -> P { sync ring!; }", "Q -> Q { sync call?; }", "Q -> P { sync call!; }",
                            "Q -> Q { sync hurry?; }", "P -> P { sync ring?; assign low[@] = 1; }"}));
    const std::string place =
        mostly({"Q;"}, {"Q; urgent Q;", "Q; commit Q;", "Q { z <= 45 };", "Q { low[#] < 3 };"});
    return filled(fmt::format("process C@() {{ state P, {} init P; trans\n  {}; }}\n", place,
                              fmt::join(edges, ",\n  ")),
                  i);
  }

  std::string meddling() {
    const std::string time = std::to_string(draw_.between(12, 50));
    const std::string test = test_of(some());
    return one_of({"guard z == " + time + ";", "guard z > " + time + " && z < 55;", "guard " + test + ";",
                   "guard " + test + " && z >= " + time + ";", "guard " + test + " && x# < 2;",
                   "guard z < 3 || z == " + time + ";", "guard z - x# > " + time + ";",
                   "guard z == 9 * high[#] + " + time + ";",
                   "guard z >= " + time + " && 1 / (low[#] - 2) == 0;", "sync ring?;", "sync ring?;",
                   "sync call?;", "sync call!;", "sync hurry!;"});
  }

  std::string meddler() {
    const std::string first = meddling();
    const std::string change =
        one_of({"z = 0", "z = 0, low[#] = 0", "shared = 3", "z = 0, x# = 0", "high[#] = 0"});
    const std::string second = meddling();
    const std::string noted = one_of({"low[#]", "low[#]", "(low[#] + 2 * low[#]) % 6", "high[#]", "shared"});
    const std::string invariant =
        mostly({"true", "true", "z <= 50"}, {"z < 35", "z <= 20 + 5 * high[#]", "x# <= 4", "high[#] < 3"});
    return filled(fmt::format("process M() {{ state A, B {{ {} }}, C, D; urgent C; init A; trans\n"
                              "  A -> B {{ {} assign {}; }},\n  B -> C {{ {} assign noted = {}; }},\n"
                              "  C -> {} {{ assign noted = 0, z = 0; }}; }}\n",
                              invariant, first, change, second, noted, one_of({"A", "D", "D"})),
                  0);
  }

  test::random draw_;
  int count_;
};

/// Each run that is found has been replayed, or this would throw.
study::property_result result_of(const study::loaded_model& model, const std::string& query,
                                 const explore::search_options& options) {
  const replay::property asked{.text = {"q", query}};
  return study::decide_all(model, {&asked, 1}, options, {}).front();
}

} // namespace

TEST_CASE("leaps, dead variables and shared searches change no verdict on random tickers") {
  const std::uint64_t first = test::number_from_environment("TDMACHECK_SEED", 0);
  const std::uint64_t networks = test::number_from_environment("TDMACHECK_CASES", 150);
  constexpr explore::search_options plain{.leap = false,
                                          .symmetry = false,
                                          .forget = false,
                                          .kernels = zone::instructions::portable,
                                          .max_visited = 3000};
  std::uint64_t compared = 0;
  std::uint64_t faulty = 0;
  std::uint64_t shrunk = 0;
  for (std::uint64_t seed = first; seed < first + networks; ++seed) {
    random_tickers drawn(seed);
    const language::source source{"m.xta", drawn.network()};
    INFO("seed ", seed, "\n", source.text);
    const language::typed::document resolved = language::resolve(language::read_xta(source));
    const study::loaded_model model{.text = source, .resolved = resolved};

    const study::property_result whole = result_of(model, "A[] true", plain);
    if (whole.verdict == answer::unknown && !whole.refused)
      continue;
    const study::property_result leapt = result_of(model, "A[] true", {.symmetry = false, .forget = false});
    REQUIRE(leapt.refused == whole.refused);
    REQUIRE(result_of(model, "A[] true", {}).refused == whole.refused);
    if (whole.refused) {
      REQUIRE(leapt.run.has_value());
      ++faulty;
      continue;
    }
    ++compared;
    if (leapt.counts.discrete_states < whole.counts.discrete_states)
      ++shrunk;

    std::vector<replay::property> all;
    for (const std::string& query : drawn.queries())
      all.push_back({.text = {"q", query}});
    for (const study::property_result& together : study::decide_all(model, all, {}, {})) {
      const std::string& query = together.asked.text.text;
      INFO(query, ": ", together.reason);
      const answer expected = result_of(model, query, plain).verdict;
      if (expected == answer::unknown)
        continue;
      REQUIRE(name_of(together.verdict) == name_of(expected));
      REQUIRE(name_of(result_of(model, query, {}).verdict) == name_of(expected));
    }
  }
  CHECK(2 * compared >= networks);
  CHECK(30 * faulty >= networks);
  CHECK(2 * shrunk >= compared);
}
