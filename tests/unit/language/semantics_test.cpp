#include "explore/reach/search.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "model/instance.hpp"
#include "replay/simulator.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using namespace tdmacheck;

namespace {

/// Whether `condition` is reachable. A run that is found must pass the simulator.
bool reaches(const std::string& text, const std::string& condition) {
  const budget unlimited;
  const language::typed::document resolved = language::resolve(language::read_xta({"m.xta", text}));
  model::instance instance(resolved, {}, unlimited);
  const model::formula goal = instance.predicate(language::read_query({"q", "E<> " + condition}).operands[0]);
  const explore::outcome found = explore::reach(instance.net(), goal, {}, unlimited);
  if (found.kind == explore::outcome::end::exhausted)
    return false;
  if (found.kind != explore::outcome::end::found)
    throw std::runtime_error(found.reason);
  replay::simulator plain(instance.net(), found.run.scale);
  auto now = plain.start(found.run.initial).value();
  for (const model::run::step& s : found.run.steps) {
    now = plain.after_delay(now, s.delay).value();
    if (!s.edges.empty()) {
      REQUIRE(std::ranges::count(plain.offered(now), s.edges) > 0);
      now = plain.after(now, s.edges).value();
    }
  }
  return plain.holds(now, goal);
}

std::string complaint(const std::string& text) try {
  reaches(text, "false");
  return "none";
} catch (const std::exception& error) {
  return error.what();
}

/// A model whose only step runs `update`.
std::string doing(const std::string& declarations, const std::string& update) {
  return declarations + " process P() { state A, B; init A; trans A -> B { assign " + update +
         "; }; } system P;";
}

} // namespace

TEST_CASE("strict bounds leave room for fractions of a time unit") {
  const std::string text =
      "clock x, y; process P() { state A, B, C; init A; trans A -> B { guard x > 0; assign y = 0; },"
      "B -> C { guard y > 0 && x < 1; }; } system P;";
  CHECK(reaches(text, "P.C"));
  CHECK_FALSE(reaches(text, "P.B && x <= y"));
}

TEST_CASE("a broadcast takes every receiver that can come, and updates run sender first") {
  const std::string text =
      "broadcast chan c; clock x; int v;"
      "process R(const int k) { state A, B; init A; trans A -> B { guard x >= k; sync c?; assign v = v * 10 "
      "+ k; }; }"
      "process S() { state A, B; init A; trans A -> B { sync c!; assign v = 9, x = 0; }; }"
      "R1 = R(1); R2 = R(2); system R1, S, R2;";
  CHECK(reaches(text, "v == 9"));
  CHECK(reaches(text, "v == 91"));
  CHECK(reaches(text, "v == 912"));
  CHECK_FALSE(reaches(text, "R2.B && R1.A"));
}

TEST_CASE("committed locations restrict actions; urgent ones and urgent channels only stop time") {
  const auto with = [](const std::string& kind) {
    return "clock x; process P() { state A, B; " + kind + " A; init A; trans A -> B {}; }" +
           "process Q() { state A, B; init A; trans A -> B {}; } system P, Q;";
  };
  CHECK(reaches(with("urgent"), "P.A && Q.B"));
  CHECK_FALSE(reaches(with("urgent"), "P.A && x > 0"));
  CHECK_FALSE(reaches(with("commit"), "P.A && Q.B"));
  const std::string pair =
      "urgent chan c; clock x; process P() { state A, B; init A; trans A -> B { sync c!; }; }"
      "process Q() { state W, A, B; init W; trans W -> A { assign x = 0; }, A -> B { sync c?; }; } system P, "
      "Q;";
  CHECK(reaches(pair, "Q.W && x > 0"));
  CHECK_FALSE(reaches(pair, "Q.A && x > 0"));
}

TEST_CASE("a priority blocks only where the higher transition is possible") {
  const std::string text = "broadcast chan a, b; chan priority a < b; clock x, y;"
                           "process P() { state S, A, B { x <= 4 }; urgent A; init S;"
                           "trans S -> A { sync a!; }, S -> B { guard x >= 2; sync b!; }; } system P;";
  CHECK(reaches(text, "P.A && x < 2"));
  CHECK(reaches(text, "P.A && x > 4"));
  CHECK_FALSE(reaches(text, "P.A && x >= 2 && x <= 4"));
}

TEST_CASE("clock differences survive extrapolation") {
  // After Bouyer, "Forward analysis of updatable timed automata": plain extrapolation reaches Error.
  const std::string text =
      "clock x1, x2, x3, x4; process P() { state S0, S1, S2, S3, S4, S5, S6, Error; init S0; trans "
      "S0 -> S1 { guard x3 <= 3; assign x1 = 0, x3 = 0; }, S1 -> S2 { guard x2 == 3; assign x2 = 0; },"
      "S2 -> S3 { guard x1 == 2; assign x1 = 0; }, S3 -> S2 { guard x2 == 2; assign x2 = 0; },"
      "S2 -> S4 { guard x1 == 2; assign x1 = 0; }, S4 -> S5 { guard x2 == 2; assign x2 = 0; },"
      "S5 -> S6 { guard x1 == 3; assign x1 = 0; }, S6 -> Error { guard x2 - x1 > 2 && x4 - x3 < 2; }; } "
      "system P;";
  CHECK(reaches(text, "P.S6 && x2 - x1 > 2"));
  CHECK_FALSE(reaches(text, "P.Error"));
}

TEST_CASE("functions, structs and references compute as in C") {
  const std::string library = R"(typedef struct { int a; int b[2]; } pair; pair p = {1, {2, 3}}, q; int v;
    int twice(int k) { return 2 * k; }
    int minus(int a, int b) { return a - b; }
    void swap(int &a, int &b) { int kept = a; a = b; b = kept; }
    pair make(int k) { pair r = {k, {k, k}}; return r; }
    int total(pair r) { int s; for (i : int[0,1]) s += r.b[i]; r.a = 0; return s; }
    int root(int n) { int k = 0; while (true) { if (k * k >= n) return k; k++; } return -1; }
    const int eight = twice(4);)";
  for (const auto& entry : std::vector<std::pair<std::string, std::string>>{
           {"v = minus(p.a, minus(p.b[0], p.b[1]))", "v == 2"},
           {"swap(p.b[0], p.b[p.a])", "p.b[0] == 3 && p.b[1] == 2"},
           {"q = p, v = total(q)", "v == 5 && q == p && q.a == 1"},
           {"v = make(p.a) == make(2)", "v == 0"},
           {"v = root(p.a + 49) + eight", "v == 16"},
           {"v = p.a++ * 10, v += p.a", "v == 12"},
           {"v = -7 / (p.a + 1) * 10 + -7 % (p.a + 1)", "v == -31"},
           {"v = (1 << p.b[1] | 1) ^ 3 <? 2", "v == 11"},
           {"v = sum (i : int[0,1]) p.b[i] * abs(-p.b[0])", "v == 10"}}) {
    CHECK_MESSAGE(reaches(doing(library, entry.first), "P.B && " + entry.second), entry.first);
    CHECK_FALSE(reaches(doing(library, entry.first), "P.B && !(" + entry.second + ")"));
  }
}

TEST_CASE("mistakes in a model are named with their place") {
  for (const auto& entry : std::vector<std::pair<std::string, std::string>>{
           {doing("int v", "v = 1"), "m.xta:1:7: syntax error"},
           {doing("int v;", "w = 1"), "'w' is not declared"},
           {doing("const int c = 1;", "c = 2"), "only a variable"},
           {doing("int[0,3] v;", "v = 4"), "the value 4 is outside the range [0, 3] of v"},
           {doing("int a[2], v = 2;", "a[v] = 1"), "the index 2 is outside"},
           {doing("int v;", "v = 1 / v"), "division by zero"},
           {doing("clock x, y;", "x = y - 1"), "not supported"},
           {doing("int f() { return f(); }", "f()"), "'f' is not declared"},
           {doing("void f() { while (true) {} }", "f()"), "limit"},
           {doing("int a[100000][100000];", "a[0][0] = 1"), "limit"},
           {doing("int v;", "v = " + std::string(5000, '-') + "v"), "limit"},
           {"int v; process P() { state A; init A; trans A -> A { guard v++ > 0; }; } system P;",
            "may not change v"},
           {"clock x; process P() { state A { x' == 2 }; init A; } system P;", "the clock rate 2"}}) {
    const std::string message = complaint(entry.first);
    CHECK_MESSAGE(message.find(entry.second) != std::string::npos, message);
  }
}

TEST_CASE("an update that would fail counts only if the clocks allow its edge") {
  CHECK(complaint("clock x; int[0,1] v; process P() { state A { x <= 1 }; init A;"
                  "trans A -> A { guard x > 1; assign v = 2; }; } system P;") == "none");
}

TEST_CASE("a token may be as long as the file") {
  const std::string comment = "/*" + std::string(100'000, 'v') + "*/";
  CHECK(reaches(comment + "const" + std::string(100'000, ' ') + "int k = 2;" + doing("int v;", "v = k"),
                "v == " + std::string(100'000, '0') + "2"));
}
