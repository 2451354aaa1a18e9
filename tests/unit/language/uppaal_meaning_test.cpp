#include "common/random.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>

#include <functional>

using namespace tdmacheck;

namespace {

study::property_result result_of(const std::string& text, const std::string& query) {
  const language::source source{"m.xta", text};
  const language::typed::document resolved = language::resolve(language::read_xta(source));
  const study::loaded_model model{.text = source, .resolved = resolved};
  replay::property asked;
  asked.text = {"q", query};
  return study::decide_all(model, {&asked, 1}, {}, budget{}).at(0);
}

/// The verdict; or "fault" for a run-time error whose trace replays; or why there is neither.
std::string answer_to(const std::string& text, const std::string& query) {
  const study::property_result result = result_of(text, query);
  if (result.run && result.run->trace.faults && replay::replay(result.run->trace, budget{}).valid)
    return "fault";
  return result.reason.empty() ? std::string(name_of(result.verdict)) : result.reason;
}

/// P may go from a, which has the invariant, to b.
std::string one_edge(const std::string& declarations, const std::string& invariant,
                     const std::string& labels) {
  return fmt::format("clock x, y; int n; {} process P() {{ state a {{ {} }}, b; init a; "
                     "trans a -> b {{ {} }}; }} system P;",
                     declarations, invariant, labels);
}

bool leaves(const std::string& update, const std::string& condition) {
  const std::string text = one_edge("int u, v, w; bool c = true, d;", "true", "assign " + update + ";");
  return answer_to(text, "E<> P.b && " + condition) == "satisfied";
}

std::vector<std::string> queries_in(const std::string& text) {
  std::vector<std::string> titles;
  for (const language::source& query : language::split_queries({"q", text})) {
    CHECK_NOTHROW(language::read_query(query));
    std::string title = query.text;
    std::erase_if(title, [](char letter) { return letter == ' ' || letter == '\n' || letter == '\r'; });
    titles.push_back(fmt::format("{}:{}", query.first_line, title));
  }
  return titles;
}

/// A condition on the clock x, with its meaning in C++ at a time given in halves.
struct sample {
  std::string text;
  std::function<bool(std::int64_t)> holds;
};
struct division_by_zero {};

sample random_condition(test::random& draw, int depth) {
  const std::int64_t k = draw.between(0, 5);
  switch (depth == 0 ? draw.between(0, 6) : draw.between(7, 10)) {
  case 0: return {fmt::format("x > {}", k), [k](std::int64_t t) { return t > 2 * k; }};
  case 1: return {fmt::format("x <= {}", k), [k](std::int64_t t) { return t <= 2 * k; }};
  case 2: return {fmt::format("x == {}", k), [k](std::int64_t t) { return t == 2 * k; }};
  case 3: return {fmt::format("x < {}", k), [k](std::int64_t t) { return t < 2 * k; }};
  case 4: return {fmt::format("n == {}", k % 2), [k](std::int64_t) { return k % 2 == 0; }};
  case 5: return {"10 / n > 1", [](std::int64_t) -> bool { throw division_by_zero{}; }};
  case 6: return {"x > 1 / n", [](std::int64_t) -> bool { throw division_by_zero{}; }};
  default: break;
  }
  const sample a = random_condition(draw, draw.between<int>(0, depth - 1));
  const sample b = random_condition(draw, draw.between<int>(0, depth - 1));
  const auto joined = [&](const char* sign) { return fmt::format("({} {} {})", a.text, sign, b.text); };
  switch (draw.between(0, 3)) {
  case 0: return {joined("&&"), [a, b](std::int64_t t) { return a.holds(t) && b.holds(t); }};
  case 1: return {"!" + joined("&&"), [a, b](std::int64_t t) { return !(a.holds(t) && b.holds(t)); }};
  case 2: return {joined("||"), [a, b](std::int64_t t) { return a.holds(t) || b.holds(t); }};
  default: return {joined("imply"), [a, b](std::int64_t t) { return !a.holds(t) || b.holds(t); }};
  }
}

/// What becomes of a search for the condition between two whole times.
std::string expected_of(const sample& condition, std::int64_t from, std::int64_t to) try {
  bool found = false;
  for (std::int64_t t = 2 * from; t <= 2 * to; ++t)
    found |= condition.holds(t);
  return found ? "satisfied" : "violated";
} catch (const division_by_zero&) {
  return "fault";
}

} // namespace

TEST_CASE("meaning: the last operand of ?: takes in an assignment") {
  CHECK(leaves("c ? u : v = 7", "u == 0 && v == 0"));
  CHECK(leaves("d ? u : v = 7", "u == 0 && v == 7"));
  CHECK(leaves("c ? u : v += 1", "u == 0 && v == 0"));
  CHECK(leaves("(c ? u : v) = 7", "u == 7 && v == 0"));
  CHECK(leaves("c ? u = 1 : v = 2", "u == 1 && v == 0"));
  CHECK(leaves("d ? u : c ? v : w = 3", "u == 0 && v == 0 && w == 0"));
  CHECK(leaves("w = d ? u : v = u = 4", "u == 4 && v == 4 && w == 4"));
  CHECK(leaves("w = c ? 1 : d ? 2 : 3", "w == 1"));
}

TEST_CASE("meaning: a line that ends inside a comment ends no query") {
  using titles = std::vector<std::string>;
  CHECK(queries_in("A[] a /* 1\n\n 2 */ || b\nE<> c") == titles{"1:A[]a||b", "4:E<>c"});
  CHECK(queries_in("/* 1\r\n*/\r\nE<> a /* \\\r\n*/\r\n/*\n*/ E<> b\n/*\n*/") == titles{"3:E<>a", "6:E<>b"});
  CHECK(queries_in("E<> a \\ /* 1\n */ && b // /* \nE<> c") == titles{"1:E<>a&&b", "3:E<>c"});
}

TEST_CASE("meaning: a clock bound may come from a constant table") {
  const std::string tables = R"(
    const int L[3] = {2, 7, 3000000}; const int G[2][2] = {{1, 2}, {7, 4}};
    typedef struct { int[0,2000000000] id; int len[2]; } slot_t;
    const slot_t S[2] = {{2000000000, {1, 2}}, {5, {7, 3}}};
    int[0,1] i = 1; int j;
    const int at(const int k) { if (k < 0) return 0; return L[k]; }
    const int twice(const int k) { const int half = k; return 2 * half; }
    const int pick(const int& t[3], int k) { return t[k]; }
    const int last() { int k; while (k < 1) k++; return L[k]; }
    void set(const int to) { x = to; })";
  for (const std::string seven :
       {"L[i]", "L[j + 1]", "G[i][j]", "S[i].len[j]", "at(i)", "twice(G[j][i]) + 3", "pick(L, i)", "last()",
        "L[i] % 4 + L[j] * 2", "(j == 0 ? L[i] : G[i][i])", "L[G[j][j]]", "(L[i] | 1)", "abs(-L[i])"}) {
    CAPTURE(seven);
    const std::string guarded = one_edge(tables, "true", "guard x >= " + seven + ";");
    CHECK(answer_to(guarded, "E<> P.b && x == 7") == "satisfied");
    CHECK(answer_to(guarded, "E<> P.b && x < 7") == "violated");
    const std::string bounded = one_edge(tables, "x <= " + seven, "guard x > 7;");
    CHECK(answer_to(bounded, "E<> P.b") == "violated");
    CHECK(answer_to(bounded, "E<> x > " + seven) == "violated");
    const std::string reset = one_edge(tables, "x <= 0", "assign set(" + seven + ");");
    CHECK(answer_to(reset, "A[] P.b imply x - y == " + seven) == "satisfied");
    CHECK(answer_to(reset, "E<> x - y > 6") == "satisfied");
  }
}

TEST_CASE("meaning: extrapolation keeps every value of a table, as its index moves on") {
  const std::string text = R"(
    const int L[3] = {2, 9, 4}; int[0,2] i; clock x, total;
    const int length() { int k = 0; int found = 0; while (k <= i) { found = L[k]; k++; } return found; }
    process P() { state a { x <= length() }, b; init a; trans
      a -> a { guard i < 2 && x >= L[i]; assign i++, x = 0; }, a -> b { guard x > 9; }; } system P;)";
  CHECK(answer_to(text, "A[] i == 2 imply total >= 11 && total <= 15") == "satisfied");
  CHECK(answer_to(text, "E<> P.b") == "violated");
}

TEST_CASE("meaning: conditions on clocks stop early, as C++ does") {
  test::random draw(12);
  for (int round = 0; round < 300; ++round) {
    const sample condition = random_condition(draw, 3);
    const std::int64_t from = draw.between(0, 3);
    const std::int64_t to = from + draw.between(0, 3);
    const std::string expected = expected_of(condition, from, to);
    CAPTURE(condition.text);
    CAPTURE(from);
    CAPTURE(to);
    // P is at a from `from` to `to`.
    const auto model = [&](const std::string& labels, const std::string& others) {
      return fmt::format("clock x; int n; chan c; broadcast chan all; "
                         "process P() {{ state s, a {{ x <= {} }}, b; init s; "
                         "trans s -> a {{ guard x >= {}; }}, a -> b {{ {} }}; }} "
                         "process Q() {{ state a, b; init a; trans a -> b {{ {} }}; }} system P, Q;",
                         to, from, labels, others);
    };
    const std::string guard = "guard " + condition.text + ";";
    CHECK(answer_to(model(guard, ""), "E<> P.b") == expected);
    CHECK(answer_to(model(guard + "sync c!;", "sync c?;"), "E<> Q.b") == expected);
    CHECK(answer_to(model("sync c!;", guard + "sync c?;"), "E<> Q.b") == expected);
    CHECK(answer_to(model("sync all!;", guard + "sync all?;"), "E<> Q.b") == expected);
    CHECK(answer_to(model("", ""), "E<> P.a && " + condition.text) == expected);
  }
}

TEST_CASE("meaning: a fault behind a clock test counts exactly if time gets there") {
  const std::string table = "int t[2]; chan c[2]; int far = 2;";
  for (const auto& [labels, query] : std::vector<std::pair<std::string, std::string>>{
           {"guard x > 5 && 10 / n > 1;", "A[] P.a"},
           {"guard x > 5 && 10 / n > 1;", "A[] deadlock"},
           {"guard x > 5 && 10 / n > 1;", "E[] P.a"},
           {"guard x > 5 && t[far] > 0 && far < 2;", "A[] P.a"},
           {"guard x > 5 && y < t[far];", "A[] P.a"},
           {"guard x > 5; sync c[far]!;", "A[] P.a"},
           {"guard forall (k : int[1,2]) x > 2 * k + 1 && t[k] == 0;", "A[] P.a"},
           {"guard n == 0 ? x > 5 && t[far] > 0 : false;", "A[] P.a"},
           {"guard false;", "A[] exists (k : int[0,2]) k > 0 && t[k] > 0 || x <= 5"},
           {"guard false;", "E[] x <= 5 || t[far] > 0"},
           {"guard false;", "x > 5 && t[far] > 0 --> P.b"}}) {
    const std::string both = fmt::format("{} {}", labels, query);
    CAPTURE(both);
    CHECK(answer_to(one_edge(table, "x <= 3", labels), query) == "satisfied");
    CHECK(answer_to(one_edge(table, "x <= 6", labels), query) == "fault");
  }
  CHECK(answer_to(one_edge("", "x <= 6", "guard false;"), "A<> x > 5 && 1 / n > 0") == "fault");
}

TEST_CASE("meaning: invariants stop early") {
  const auto entering = [](const std::string& guard, const std::string& invariant) {
    return answer_to(fmt::format("clock x; int n; process P() {{ state a, b {{ {} }}; init a; "
                                 "trans a -> b {{ guard {}; }}; }} system P;",
                                 invariant, guard),
                     "E<> P.b");
  };
  CHECK(entering("x > 3", "x <= 3 && 1 / n > 0") == "violated");
  CHECK(entering("x >= 3", "x <= 3 && 1 / n > 0") == "fault");
  CHECK(entering("x == 2", "x <= 3 && 1 / n > 0 && x <= 1 && n == 1") == "fault");
  CHECK(entering("x > 3", "x <= 3 && x <= 1 / n") == "violated");
  CHECK(entering("true", "(x > 5 imply 1 / n > 0) && x <= 5") == "satisfied");
  CHECK(entering("x == 0", "(x > 5 imply 1 / n > 0) && x <= 6") == "fault");
}

TEST_CASE("meaning: priorities without default give only the answers that all of its levels give") {
  const auto model = [](const std::string& order) {
    return "broadcast chan lo, hi; chan priority " + order +
           "; int n; process P() { state a, low, high, quiet; init a; trans a -> low { sync lo!; },"
           "a -> high { sync hi!; }, a -> quiet { assign n = 1; }; } system P;";
  };
  CHECK(answer_to(model("lo < hi"), "E<> P.low") == "violated");
  for (const char* query : {"E<> P.quiet", "E<> P.high", "A[] n == 0", "sup: n"}) {
    const study::property_result result = result_of(model("lo < hi"), query);
    CHECK(result.refused);
    CHECK(result.reason.find("omit 'default'") != std::string::npos);
    CHECK(result.verdict == study::property_result::answer::unknown);
    CHECK_FALSE(result.run);
  }
  CHECK(answer_to(model("default < lo < hi"), "E<> P.quiet") == "violated");
  CHECK(answer_to(model("lo < hi, default"), "E<> P.quiet") == "satisfied");
}
