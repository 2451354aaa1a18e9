#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <regex>

using namespace tdmacheck::test;
using nlohmann::json;

namespace {

const std::string fischer = "prove $ROOT/proofs/fischer.proof";
const std::string beacon = "prove $ROOT/proofs/beacon.proof";

/// A family P with ids from 1, whose locations are a and b.
std::string family(const std::string& globals, const std::string& edges, const std::string& marks = "") {
  return fmt::format("const int K = 2; typedef int[1, K] id_t; {}\n"
                     "process P(const id_t me) {{ clock x; state a, b; {} init a; trans {}; }}\nsystem P;",
                     globals, marks, edges);
}

finished attempt(const std::string& model, const std::string& proof) {
  const workspace here;
  here.write("m.xta", model);
  here.write("p.proof", "model \"m.xta\";" + proof);
  return here.run("prove p.proof");
}

const std::string stays = "invariant Stays(i): P(i).a;";

} // namespace

TEST_CASE("Fischer's and the beacon protocol are proved for all sizes, as cvc5 and the explorer confirm") {
  const std::regex of_gmac(R"(gMAC|\b(C|k0|tsn|slots|nodes?|clique)\b)");
  for (const std::string& prove : {fischer, beacon}) {
    const workspace here;
    const finished done = here.run(prove + " --smt2 out --json --reachable --minimise --report page.html");
    REQUIRE(done.status == 0);
    const json result = json::parse(done.out);
    CHECK(result["symbolic"][0] == "N");
    CHECK(result["second_opinion"]["confirmed"].size() == result["reachable"]["holds"].size());
    CHECK(here.shell("ls out/* | xargs -n 1 -P 2 cvc5 | sort | uniq -c | xargs").out ==
          fmt::format("{} unsat\n", result["obligations"].size() + result["theorems"].size() + 1));
    const std::string page = here.read("page.html");
    for (const std::string& shown :
         {done.out, here.run(prove + " --dependencies").out, page.substr(page.find("<body"))})
      CHECK_FALSE(std::regex_search(shown, of_gmac));
  }
}

TEST_CASE("each assumption of the two proofs is needed") {
  for (const std::string& prove : {fischer + " --without delays", beacon + " --without after_beacon",
                                   beacon + " --without within_slot", beacon + " --without lengths"})
    CHECK_MESSAGE(workspace().run(prove).status == 1, prove);
}

TEST_CASE("--set fixes a constant, and --model replaces the proof's own") {
  const workspace here;
  CHECK(
      here.run(fischer + " --set N=1").says("for all values of A and B, with N = 1 fixed, and the theorem"));
  const finished hasty = here.run(fischer + " --set A=3 --set B=2");
  CHECK(hasty.says("delays: false for the fixed constants"));
  CHECK(hasty.says("This state is reachable, so Holder is false."));
  for (const char* wrong : {" --set D=1", " --set N=0", " --set A=1,2", " --nodes 3"})
    CHECK_MESSAGE(here.run(fischer + wrong).status == 2, wrong);
  CHECK(here.run(fischer + " --model $ROOT/models/fischer.xta").status == 0);
  here.write("from0.xta", edited(shipped("models/fischer.xta"), "int[1, N]", "int[0, N - 1]"));
  CHECK(here.run(fischer + " --model from0.xta").status == 1);
}

TEST_CASE("ids, channels, committed locations and functions mean what they do to the explorer") {
  struct example {
    std::string model;
    std::string proof;
    int status;
  };
  const std::string meet = "a -> b { sync c!; }, a -> a { sync c?; }";
  const std::string pick =
      "int v; int pick(int p) { int r = 1; if (p > 1) { r++; return r; } v = 1; return 3; }";
  const std::string passes = "a -> b { assign x = 0, v++; }, b -> a { assign v--; }";
  const std::string alone =
      "invariant I(i, j): (P(i).b && P(j).b imply i == j) && (P(i).b imply P(i).x == 0);";
  const std::string single =
      "int v; process S() { state a; init a; trans a -> a { assign v = 1 - v; }; } system S;";
  for (const example& each : std::vector<example>{
           {family("", "a -> b { guard me > K || me < 1; }"), stays, 0},
           {family("", "a -> b { guard me == 3; }"), stays, 1},
           {family("", "a -> b { guard me == 9; }"), stays, 3},
           {family("", "a -> a { }"), stays + "theorem T: P(2).a;", 1},
           {family("const int g = 0;", "a -> b { guard g; }"), stays, 0},
           {family("chan c;", meet), "assume one: K == 1;" + stays, 0},
           {family("chan c;", meet), stays, 1},
           {family("chan c;", "a -> b { sync c!; }"), stays, 0},
           {family("broadcast chan c;", "a -> b { sync c!; }"), stays, 1},
           {family("chan c[K + 1];", "a -> a { sync c[0]!; }, a -> b { sync c[me]?; }"), stays, 0},
           {family("chan c[K + 1];", "a -> a { sync c[me - 1]!; }, a -> b { sync c[me]?; }"), stays, 1},
           {family("broadcast chan c; bool f[K + 1];",
                   "a -> a { sync c!; }, a -> a { sync c?; assign f[me] = 1; }"),
            "invariant I: !f[0];", 0},
           {family("int v;", passes, "commit b;"), alone, 0},
           {family("int v;", passes, "urgent b;"), alone, 1},
           {family("broadcast chan c; int v;", "a -> b { sync c!; }, b -> a { sync c?; assign x = 1; }",
                   "commit b;"),
            "invariant I(i): P(i).x >= 0; lemma L(i) on c: !P(i).b;", 1},
           {family(pick + "int w;", "a -> b { assign v = 0, w = pick(me); }"),
            "lemma L on P[k]: after(w) == (k > 1 ? 2 : 3) && after(v) == (k == 1);", 0},
           {family(pick + "int w;", "a -> b { assign w = pick(me); }"), "invariant I: w != 2;", 1},
           {single, "invariant I: v == 0 || v == 1;", 0},
           {single, "invariant I: v == 0;", 1}}) {
    const finished done = attempt(each.model, each.proof);
    CHECK_MESSAGE(done.status == each.status, each.model, each.proof, done.out, done.err);
  }
}

TEST_CASE("what a proof for all sizes cannot follow is refused with its position") {
  for (const std::string& model : {
           family("int[0, 3] id;", "a -> a { assign id = me; }"),
           family("int id; int[0, K - 1] copy;", "a -> a { assign id = me, copy = id; }"),
           family("int v; void f() { while (v < 2) v++; }", "a -> a { assign f(); }"),
           family("int v; void f(int& p) { p++; }", "a -> a { assign f(v); }"),
           family("broadcast chan c; int v; void f() { v++; }",
                  "a -> a { sync c!; }, a -> a { sync c?; assign f(); }"),
           family("urgent chan c;", "a -> a { sync c!; }"),
           edited(family("", "a -> a { }"), "int[1, K]", "int[1, 2 * K]"),
       }) {
    const finished done = attempt(model, stays);
    CHECK_MESSAGE((done.status == 2 && done.says("m.xta:")), model, done.out, done.err);
  }
}
