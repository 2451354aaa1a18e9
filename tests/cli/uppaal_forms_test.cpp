#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;

namespace {

test::finished verified(const std::string& model, const std::string& query, const std::string& flags = "") {
  const test::workspace here;
  here.write("m.xta", model);
  return here.run(fmt::format("verify m.xta --query '{}' {}", query, flags));
}

int status_of(const std::string& model, const std::string& query) { return verified(model, query).status; }

int states_of(const std::string& model, const std::string& query) {
  return nlohmann::json::parse(verified(model, query, "--json").out)["results"][0]["discrete_states"];
}

std::string one_process(const std::string& declarations, const std::string& edges) {
  return fmt::format("{}\nprocess P() {{ state a, b; init a; trans {}; }}\nsystem P;", declarations, edges);
}

/// S sends 1 or 2 in `m` along the first edge, and R copies `m` and forgets the copy again.
std::string passing_a_value(const std::string& more_edges) {
  return fmt::format(
      "meta int m; chan c;\n"
      "process S() {{ state a; init a; trans a -> a {{ select k : int[1,2]; sync c!; assign m = k; }}{}; }}\n"
      "process R() {{ int got; state a, b; init a;\n"
      "  trans a -> b {{ sync c?; assign got = m; }}, b -> a {{ assign got = 0; }}; }}\n"
      "system S, R;",
      more_edges);
}

} // namespace

TEST_CASE("a meta variable that passes a value within a transition adds no states") {
  CHECK(states_of(passing_a_value(""), "A[] R.got <= 2") == 3);
  CHECK(status_of(passing_a_value(""), "E<> R.got == 2") == 0);
  CHECK(status_of(passing_a_value(""), "E<> R.b && R.got == 0") == 1);
}

TEST_CASE("a meta variable that can change the verdict stays in the state") {
  CHECK(status_of(passing_a_value(""), "E<> R.a && m == 2") == 0);
  CHECK(states_of(passing_a_value(", a -> a { sync c!; }"), "A[] R.got <= 2") == 6);
  CHECK(status_of(one_process("meta int m;", "a -> a { guard m < 3; assign m++; }, a -> b { guard m == 3; }"),
                  "E<> P.b") == 0);
  const std::string returns_early = "meta int m; int v; void f(bool skip) { if (skip) return; m = 0; }";
  CHECK(
      status_of(one_process(returns_early,
                            "a -> a { assign m = 1; }, a -> b { select s : int[0,1]; assign f(s), v = m; }"),
                "E<> v == 1") == 0);
  const std::string by_reference = "meta int m; int v; void f(int& r) { v = r; }";
  CHECK(status_of(one_process(by_reference, "a -> a { assign m = 1; }, a -> b { assign f(m); }"),
                  "E<> v == 1") == 0);
}

TEST_CASE("a meta variable that only counts never overflows, and its operands still have their effects") {
  for (const char* count : {"m++", "m -= 2", "m = m + 1", "each[v]++"}) {
    const std::string model =
        one_process("meta int[0,1] m, each[2]; int[0,1] v;", fmt::format("a -> a {{ assign {}; }}", count));
    CHECK(states_of(model, "A[] not deadlock") == 1);
    CHECK(status_of(model, "A[] not deadlock") == 0);
    CHECK(status_of(model, "E[] P.a") == 0);
  }
  CHECK(status_of(one_process("meta int m; int v;", "a -> b { assign m += v++; }"), "E<> v == 1") == 0);
  CHECK(verified(one_process("meta int[0,1] m;", "a -> a { assign m++; }"), "A[] m < 2")
            .says("outside the range"));
}

TEST_CASE("an integer whose range lacks 0 starts at its least value") {
  const std::string model = one_process("int[2,3] v[2]; struct { int[-4,-1] p; int[-1,1] q; } s; int w;"
                                        "int f() { int[5,6] own; return own; }",
                                        "a -> b { assign w = f(); }");
  CHECK(status_of(model, "A[] v[1] == 2 && s.p == -4 && s.q == 0 && (P.b imply w == 5)") == 0);
}

TEST_CASE("the small forms of declarations mean what they say") {
  const std::string fields = "struct { int p; int q; int r; } s = ";
  CHECK(status_of(one_process(fields + "{ q: 2, 3, p: 1 };", "a -> b {}"),
                  "A[] s.p == 1 && s.q == 2 && s.r == 3") == 0);
  for (const auto& [declarations, message] : std::vector<std::pair<std::string, std::string>>{
           {fields + "{ q: 2, 3, q: 1 };", "has a value already"},
           {fields + "{ r: 2, 3, p: 1 };", "no further field"},
           {"int v[1] = { p: 1 };", "no field 'p'"},
           {"typedef int[1,0] none; none v;", "is empty"},
           {"typedef int number; urgent number v;", "only a channel"},
           {"const int v;", "needs a value"}})
    CHECK(verified(one_process(declarations, "a -> b {}"), "E<> P.b").says(message));
  for (const auto& [declarations, message] : std::vector<std::pair<std::string, std::string>>{
           {"typedef const int fixed; fixed v = 1; void f() { v = 2; }", "only a variable"},
           {"urgent chan u; void g(chan& c) {} void f() { g(u); }", "of its own type"},
           {"void f() { assert 2 < 1; }", "assertion fails"}})
    CHECK(verified(one_process(declarations, "a -> b { assign f(); }"), "E<> P.b").says(message));
  CHECK(
      status_of(one_process("typedef broadcast chan shout; urgent shout u; clock x;", "a -> b { sync u!; }"),
                "A[] P.a imply x == 0") == 0);
}

TEST_CASE("a way through a branchpoint whose meaning is open is refused") {
  const auto through = [](const std::string& entry, const std::string& branch) {
    return verified(fmt::format("broadcast chan c[2]; int v; void f() {{ v = 1; }} int g() {{ return v; }}"
                                "process P() {{ state a, b; branchpoint p; init a;"
                                "trans a -> p {{ {} }}, p -> b {{ {} }}; }} system P;",
                                entry, branch),
                    "E<> P.b");
  };
  CHECK(through("assign v = 1;", "sync c[0]!;").status == 0);
  CHECK(through("assign v = 1;", "sync c[v]!;").says("may change this channel's index"));
  CHECK(through("assign f();", "sync c[v]!;").says("may change this channel's index"));
  CHECK(through("assign v = 1;", "sync c[g()]!;").says("may change this channel's index"));
  CHECK(through("assign f();", "select k : int[0, 1]; sync c[k]!;").status == 0);
  CHECK(through("sync c[0]!;", "sync c[1]!;").says("only once"));
}

TEST_CASE("a query's answer says what is missing") {
  const std::string model = "process T() { state a, b; init a; } P = T(); Q = T(); system P;";
  CHECK(
      verified(model, "A[] Q.a").says("no process Q: it is declared, but the system line does not list it"));
  const test::finished unreachable = verified(model, "E<> P.b");
  CHECK(unreachable.status == 1);
  CHECK(unreachable.out.starts_with("not satisfied: E<> P.b"));
  CHECK(nlohmann::json::parse(verified(model, "E<> P.b", "--json").out)["results"][0]["verdict"] ==
        "violated");
}

TEST_CASE("a query may name a location that is called as a statement is") {
  const test::workspace here;
  here.write("m.xml", R"(<nta><template><name>P</name><location id="a"><name>if</name></location>
    <location id="b"><name>return</name></location><init ref="a"/></template><system>system P;</system></nta>)");
  CHECK(here.run("verify m.xml --query 'A[] P.if'").status == 0);
  CHECK(here.run("verify m.xml --query 'E<> P.return'").status == 1);
}
