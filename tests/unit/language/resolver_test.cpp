#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
namespace typed = language::typed;

namespace {

typed::document resolved(const std::string& text) {
  return language::resolve(language::read_xta({"m.xta", text}));
}

std::string one_step(const std::string& declarations, const std::string& update) {
  return fmt::format("{}\nprocess P() {{ state a, b; init a; trans a -> b {{ assign {}; }}; }}\nsystem P;",
                     declarations, update);
}

/// The verdict, or the message of a refusal.
std::string answer(const std::string& model, const std::string& query) try {
  const language::source source{"m.xta", model};
  const language::typed::document tree = resolved(model);
  const study::loaded_model subject{.text = source, .resolved = tree};
  const replay::property asked{.text = {"query", query}};
  const study::property_result result = study::decide_all(subject, {&asked, 1}, {}, {}).at(0);
  return result.refused ? result.reason : std::string(name_of(result.verdict));
} catch (const input_error& error) {
  return error.what();
}

std::string after(const std::string& declarations, const std::string& update, const std::string& condition) {
  return answer(one_step(declarations, update), "E<> P.b && " + condition);
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

} // namespace

TEST_CASE("each name is bound to its nearest declaration") {
  const typed::document model =
      resolved("int v; process P() { int f() { return v; } int v; state a; init a;"
               "trans a -> a { guard v; }, a -> a { select v : int[0, 1]; guard v; }; } system P;");
  const typed::automaton& process = *model.system.at(0).named->maker->body;
  const typed::symbol* global = model.names->find("v");
  const typed::symbol* local = process.members.find("v");
  CHECK(global != local);
  CHECK(process.members.find("f")->code->body.body.at(0).expressions.at(0).named == global);
  CHECK(process.edges.at(0).guard->named == local);
  CHECK(process.edges.at(1).guard->named == process.edges[1].selects.at(0));
}

TEST_CASE("a mistake in a template that nothing uses stops nothing") {
  const typed::document model = resolved(
      "process Bad() { state a { missing > 0 }; init a; } process P() { state a; init a; } system P;");
  CHECK_THROWS_WITH_AS(language::resolve_observer({"Bad"}, model),
                       doctest::Contains("'missing' is not declared"), input_error);
}

TEST_CASE("side effects count wherever their value goes") {
  const std::string declarations = "int n; double d; double many[3]; hybrid clock h; clock x[2];"
                                   "int next() { return ++n; } double twice() { n++; return n++; }"
                                   "void note(double w) {} void keep() { double own = next(); }";
  for (const char* update : {"d = n++", "h = next()", "d += next()", "many[n++] = 0.5", "d = many[next()]",
                             "d = sqrt(next())", "random(next())", "note(1.5 * n++)", "keep()", "d = -next()",
                             "d = n == 0 ? next() : 0.5", "d = n == 1 ? 0.5 : next() + 0.5", "d = d > next()",
                             "d = n == 0 && next() > d", "d = h = n++", "x[n++]", "n = -1, d = twice()"})
    CHECK_MESSAGE(after(declarations, update, "n == 1") == "satisfied", update);
  CHECK(after(declarations, "d = n == 1 && next() > d", "n == 0") == "satisfied");
  CHECK(after("int n; double d = n++;", "d = 0", "n == 1") == "satisfied");
  CHECK(has(after(declarations, "d = d > 0.5 ? next() : 0", "true"), "depends on a floating-point value"));
  CHECK(has(after(declarations, "n = d", "true"), "floating-point"));
}

TEST_CASE("arguments are evaluated from left to right, before any is passed") {
  const std::string declarations = "int a[1]; int r; int bump() { return ++a[0]; }"
                                   "int f(int early[1], int late) { return 10 * early[0] + late; }";
  CHECK(after(declarations, "r = f(a, bump())", "r == 1") == "satisfied");
  CHECK(after(declarations, "a[0] = 1, r = f(a, f(a, bump()))", "r == 22") == "satisfied");
}

TEST_CASE("a boolean takes the truth of what is computed") {
  for (const char* update : {"f |= 2", "f += 5", "f++, f++", "f--", "f = 1, f <<= 3", "f ^= 6"})
    CHECK_MESSAGE(after("bool f;", update, "f == 1") == "satisfied", update);
}

TEST_CASE("a reference cannot escape its range") {
  const std::string refused = "no wider than the parameter's";
  CHECK(has(after("int[0, 9] v; void f(int[0, 1]& r) {}", "f(v)", "true"), refused));
  CHECK(has(after("int[0, 9] v; void f(const bool& r) {}", "f(v)", "true"), refused));
  CHECK(has(after("int[0, 9] v[2]; void f(int[0, 1]& r[2]) {}", "f(v)", "true"), refused));
  CHECK(has(after("struct { int a; } v; void f(struct { bool a; }& r) {}", "f(v)", "true"), refused));
  CHECK(has(after("int[0, 1] u; int[0, 9] v; void f(int[0, 1]& r) {}", "f(u ? u : v)", "true"), refused));
  CHECK(has(answer("int v; process P(int[0, 1]& r) { state a; init a; } Q = P(v); system Q;", "E<> true"),
            refused));
  CHECK(after("int[0, 1] v; void f(int& r) { r = 1; }", "f(v)", "v == 1") == "satisfied");
  CHECK(
      has(after("int[0, 1] v; void f(int& r) { r = 2; }", "f(v)", "true"), "outside the range [0, 1] of v"));
  const std::string reads = "int v; int f(const int[0, 3]& r) { return r; } const int good = 3, bad = 4;";
  CHECK(after(reads, "v = f(good)", "v == 3") == "satisfied");
  CHECK(has(after(reads, "v = f(bad)", "true"), "outside the range [0, 3]"));
}

TEST_CASE("a template's parameter without & is a value, except in version 3") {
  const std::string body = "{ state a, b; init a; trans a -> b { assign k := k + 1; }; }";
  CHECK(has(answer("int g; process P(int k) " + body + " Q = P(g); system Q;", "E<> g == 1"),
            "declare it as '&k'"));
  CHECK(answer("const int g = 4; process P(int k) " + body + " Q = P(g); system Q;", "E<> Q.k == 5") ==
        "satisfied");
  CHECK(answer("int g; process P(int& k) " + body + " Q = P(g); system Q;", "E<> g == 1") == "satisfied");
  CHECK(answer("int g; process P(int k; const id) " + body + " Q := P(g, 1); system Q;", "E<> g == 1") ==
        "satisfied");
}

TEST_CASE("a hook that changes the state is refused") {
  CHECK(
      has(after("int n; void set() { n = 1; } void __ON_BEGIN__() { set(); }", "n = n", "true"), "the hook"));
  CHECK(has(
      answer("process P() { int n; void __ON_CONSTRUCT__() { n++; } state a; init a; } system P;", "E<> P.a"),
      "the hook"));
  CHECK(after("int n; void __ON_CONSTRUCT__() { int own; own++; }", "n = 1", "n == 1") == "satisfied");
}
