#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

using namespace tdmacheck::test;

namespace {

/// A process that can go from a to b at once, and on to c by an edge with these labels.
finished verify(const std::string& declarations, const std::string& labels, const std::string& query) {
  const workspace here;
  here.write("m.xta", fmt::format("int n; clock x; {}\nprocess P() {{ state a, b, c; init a;"
                                  "trans a -> b {{}}, b -> c {{ {} }}; }} system P;",
                                  declarations, labels));
  return here.run(fmt::format("verify m.xta --threads 1 --query '{}'", query));
}

} // namespace

TEST_CASE("doubles that an answer needs are computed, and others left out") {
  struct example {
    const char* declarations;
    const char* labels;
    const char* afterwards;
  };
  for (const example& each : std::initializer_list<example>{
           {"", "assign n = fint(n - 2.9);", "n == -2"},
           {"", "assign n = fint(log(n + 1000.5));", "n == 3"},
           {"", "assign n = fint(sum (i : int[1, 3]) i * 0.5 + (2.0 ** 3 <? 9));", "n == 27"},
           {"", "guard x >= fint(n % 2 + 4.5);", "x >= 4"},
           {"double d = 2.5; void unused() { d = 0; }", "guard d > 2; assign n = fint(d);", "n == 2"},
           {"struct { int k; double w; } s = {1, 2.5};", "assign s.k++, n = fint(s.k * s.w);", "n == 5"},
           {"struct { int k; double w; } s, t = {4, 0.5};", "assign s = t, s.w += 1;", "s.k == 4"},
           {"double d; void f() { n++; if (d > 1.0) d = 0; else d += 0.5; }", "assign f();", "n == 1"},
           {"double d; double g() { if (d > 1) return 0; return d; } void f() { double t = g(); n++; d = t; "
            "}",
            "assign f();", "n == 1"},
           {"double d; hybrid clock h;", "assign d = random(3) + x + h, h = 0, n = 1;", "n == 1"},
           {"typedef struct { chan c; } t; int f() { return x > 1; } void g(t& u) { f(); }", "", "n == 0"},
           {R"(const string s = "a"; import "l.so" { int f(const string& t); g = void h(); };)", "",
            "n == 0"}}) {
    CAPTURE(std::string(each.declarations) + each.labels);
    CHECK(verify(each.declarations, each.labels, "E<> P.c").status == 0);
    CHECK(verify(each.declarations, each.labels, fmt::format("A[] P.c imply {}", each.afterwards)).status ==
          0);
  }
}

TEST_CASE("what no search can know refuses only the queries that need it") {
  struct example {
    const char* declarations;
    const char* labels;
    const char* named;
  };
  for (const example& each : std::initializer_list<example>{
           {R"(import "l.so" { int f(int k); };)", "assign n = f(1);", "the imported function 'f'"},
           {R"(import "l.so" void f();)", "assign f();", "the imported function 'f'"},
           {"", "assign n = fint(random(5));", "drawn by 'random'"},
           {"hybrid clock h;", "assign n = h > 2;", "the hybrid clock h"},
           {"double d;", "assign d = 2, n = fint(d);", "stores in d"},
           {"double d; void set(double& to) { to = 2; }", "assign set(d), n = fint(d);", "stores in d"},
           {"double d; void __ON_BEGIN__() { d = 2; }", "assign n = fint(d);", "stores in d"},
           {"struct { double w; } s, t = {2};", "assign s = t, n = fint(s.w);", "stores in s"},
           {"double d; void f() { d++; if (d > 0) n = 1; }", "assign f();", "stores in d"},
           {"", "assign x = 2.5;", "a clock that is mixed"}}) {
    CAPTURE(std::string(each.declarations) + each.labels);
    CHECK(verify(each.declarations, each.labels, "E<> P.b").status == 0);
    const finished refused = verify(each.declarations, each.labels, "A[] n == 0");
    CHECK(refused.status == 2);
    CHECK(refused.says(each.named));
  }
  CHECK(verify("hybrid clock h;", "guard h > 2;", "E<> P.c").says("the hybrid clock h"));
  CHECK(verify("double d; bool f() { d = 1; return d > 0; }", "", "A[] f()").says("may not change a double"));
}

TEST_CASE("a double that no integer can hold is a run-time error") {
  for (const char* value : {"1.0 / n", "sqrt(n - 1)", "n + 3e9"}) {
    const finished failed = verify("", fmt::format("assign n = fint({}) % 2;", value), "A[] true");
    CHECK(failed.status == 2);
    CHECK(failed.says("does not fit in an integer"));
  }
}
