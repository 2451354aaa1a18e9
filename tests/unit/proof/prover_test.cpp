#include "common/workspace.hpp"
#include "language/uppaal/reader.hpp"
#include "proof/dependencies.hpp"
#include "proof/prover.hpp"
#include "proof/second_opinion.hpp"
#include "protocols/gmac/proofs/extension.hpp"
#include "study/prove/account.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using namespace tdmacheck::test;
using proof::status;

namespace {

/// One process for each node, with the given declarations and labels on its one edge from a to b.
std::string family(const std::string& globals, const std::string& locals, const std::string& labels) {
  return fmt::format("const int N = 2; typedef int[0, N - 1] node; {}\n"
                     "process P(const node i) {{ {} state a, b; init a; trans a -> b {{ {} }}; }}\nsystem P;",
                     globals, locals, labels);
}

struct attempt {
  attempt(const std::string& model, const std::string& text, const budget& limits = {},
          const proof::extension& protocol = proof::no_extension())
      : script({"p.proof", text}, language::read_xta({"m.xta", model}), protocol),
        run{.script = script, .result = proof::prove(script, {}, limits)} {}

  proof::script script;
  study::proof_run run;
};

status outcome(const std::string& model, const std::string& text) {
  return attempt(model, text).run.result.overall();
}

std::string refusal(const std::string& model, const std::string& text) try {
  return std::string(name_of(outcome(model, text)));
} catch (const input_error& error) {
  return error.what();
}

const std::string stays = "invariant Stays(i): P(i).a;";
const std::string fischer = shipped("tests/regressions/models/fischer.xta");
const std::string fischer_proof = shipped("tests/regressions/models/fischer.proof");

} // namespace

TEST_CASE("a name means its nearest declaration") {
  CHECK(outcome(family("const bool go = false;", "", "guard go;"), stays) == status::proved);
  CHECK(outcome(family("const bool go = false;", "const bool go = true;", "guard go;"), stays) ==
        status::refuted);
  CHECK(outcome(family("const int g = 0;", "int g = 1;", "guard g == 1;"), "assume G: g == 0;" + stays) ==
        status::refuted);
  // A function sees the declarations before it, and not those of its caller or later ones.
  const std::string early = "const bool go = true; bool ready() { return go; }";
  CHECK(outcome(family(early, "const bool go = false;", "guard ready();"), stays) == status::refuted);
  CHECK(outcome(family("const bool go = true;", "bool ready() { return go; } const bool go = false;",
                       "guard ready();"),
                stays) == status::refuted);
  // Neither a history variable nor the actor of an update is caught by a template's names.
  CHECK(outcome(fischer, "history int x; on write[i]: x = 5; invariant X: x == 0 || x == 5;") ==
        status::proved);
  CHECK(outcome(fischer, "define differs(a) = forall (j : node) j != a; theorem T(j): differs(j);") ==
        status::refuted);
}

TEST_CASE("no user's name meets a symbol of the solver") {
  const std::string model = shipped("models/gmac.xta");
  const std::string assumed = "assume frame(i): 0 <= tsn[i] && tsn[i] < C; assume three: N >= 3;"
                              "assume distinct(i, j): i != j imply tsn[i] != tsn[j];";
  for (const char* name : {"witness", "nobody", "actor", "N", "tsn"}) {
    const std::string text = fmt::format("{0} theorem T({1}): forall (u : node) u != {1};", assumed, name);
    CHECK(attempt(model, text, {}, gmac::proof_extension()).run.result.overall() == status::refuted);
  }
}

TEST_CASE("only a protocol's extension gives a proof its theory and leaves its parameters open") {
  const std::string model = family("const int C = 4; const int tsn[N] = {0, 1};", "", "");
  const std::string proper = "assume frame(i): 0 <= tsn[i] && tsn[i] < C;"
                             "assume distinct(i, j): i != j imply tsn[i] != tsn[j];";
  const std::string sends = "theorem Sends(i): TX(tsn[i]);";
  CHECK(refusal(model, proper + sends).find("TX") != std::string::npos);
  const attempt extended(model, proper + sends, {}, gmac::proof_extension());
  CHECK(extended.run.result.overall() == status::proved);
  CHECK(extended.run.result.trusted.size() == 2);

  // Where two nodes may share a slot, the axioms are not to be had.
  const attempt improper(model, "theorem Owns(i): owner(tsn[i]) == i;", {}, gmac::proof_extension());
  CHECK(improper.run.result.overall() == status::refuted);

  const std::string with_guard = family("const int g = 1;", "", "");
  const attempt plain(with_guard, "theorem One: g == 1;");
  CHECK(plain.run.result.overall() == status::proved);
  CHECK(plain.run.result.trusted.size() == 1);
  CHECK(attempt(with_guard, "theorem One: g == 1;", {}, gmac::proof_extension()).run.result.overall() ==
        status::refuted);
}

TEST_CASE("a protocol without an extension is proved for its configuration's values, not its model's") {
  const model::constants sound{{"N", {2}}, {"A", {1}}, {"B", {3}}};
  const model::constants unsound{{"N", {2}}, {"A", {3}}, {"B", {2}}};
  proof::script script({"p.proof", fischer_proof}, language::read_xta({"m.xta", fischer}),
                       proof::no_extension(), {.configured = true});
  CHECK_THROWS_AS(proof::prove(script, {.values = unsound}, {}), std::logic_error);
  script.leave_open(sound);
  CHECK(proof::prove(script, {.values = sound}, {}).overall() == status::proved);
  CHECK(proof::prove(script, {.values = unsound}, {}).overall() == status::refuted);
}

TEST_CASE("a claim's support follows the cores through a cycle, and only forwards") {
  proof::proof_result result;
  result.obligations = {{.claim = "A", .action = "init", .used = {"bounds"}},
                        {.claim = "A", .action = "delay", .used = {"B"}},
                        {.claim = "B", .action = "delay", .used = {"A", "L"}},
                        {.claim = "Unused", .action = "delay", .used = {"A"}}};
  result.theorems = {{.claim = "T", .used = {"A"}}};
  CHECK(support_of({"T"}, result) == std::set<std::string>{"T", "A", "B", "L", "bounds"});
  CHECK(support_of({"L"}, result) == std::set<std::string>{"L"});
}

TEST_CASE("values are converted and divided as the explorer does it") {
  for (const char* lemma : {"yes == 1", "same(5) == 1", "-7 / 2 == -3 && 7 / -2 == -3", "-7 % -2 == -1",
                            "7 % (1 - 3) == 1", "abs(-2) == 2", "T[1].b == 4", "(1 xor 2) == 0", "~1 == -2"})
    CHECK_MESSAGE(outcome(family("const bool yes = 5; int same(bool b) { return b; }"
                                 "const struct { int a; int b; } T[int[1, 2]] = {{3, 4}, {5, 6}};",
                                 "", ""),
                          fmt::format("lemma L: {};", lemma)) == status::proved,
                  lemma);
  CHECK(outcome(family("bool f = true;", "", "assign f += 1;"), "invariant I: f == 1;") == status::proved);
}

TEST_CASE("what cannot be encoded is refused with its position, even where no claim reads it") {
  const std::string claim = "invariant I: v == 0;";
  for (const std::string& model : {
           family("int v; const int K = v++;", "", ""),
           family("int v; double d;", "", "assign d = v++;"),
           family("int v; int w;", "", "assign w = v++;"),
           family("int v; int w; int next() { return ++v; }", "", "assign w = next() + v;"),
           family("int v; const int T[N] = {1, 2};", "", ""),
           family("int v; int w = v + 1;", "", ""),
           edited(family("int v;", "clock x;", ""), "state a", "state a { x' == 0 }"),
       })
    CHECK_MESSAGE(refusal(model, claim).starts_with("m.xta:"), model);
  CHECK(refusal(fischer, "theorem T: !deadlock;").starts_with("p.proof:1:13"));
}

TEST_CASE("the first line names each constant that is fixed") {
  CHECK(headline(attempt(fischer, fischer_proof).run).find("for all values of N, A and B,") !=
        std::string::npos);
  const attempt neither(fischer, edited(fischer_proof, "0 < A && A <= B", "N > 1"));
  CHECK(headline(neither.run).find("for all values of N, with A = 2 and B = 2 fixed") != std::string::npos);
  const attempt one(fischer, edited(fischer_proof, "0 < A && A <= B", "0 < A"));
  CHECK(one.run.result.overall() == status::refuted);
  CHECK(headline(one.run).find("for all values of N and A, with B = 2 fixed") != std::string::npos);

  const attempt indirect(
      family("const int K = 1; const int L = K + 1; bool fine() { return K > 0; }", "const int own = 3;", ""),
      "assume A: fine(); lemma Two: L >= 2;");
  CHECK(headline(indirect.run).find("of N and K, with L = K + 1 and P.own = 3 fixed") != std::string::npos);
  CHECK(indirect.run.result.overall() == status::proved);
}

TEST_CASE("a theorem or lemma is proved only if all that it rests on is") {
  const attempt unsupported(family("", "", ""), stays + "lemma L(i): !P(i).b; theorem T(i): P(i).a;");
  const proof::proof_result& result = unsupported.run.result;
  CHECK(result.lemmas[0].state == status::open);
  CHECK(result.theorems[0].state == status::open);
  CHECK(result.theorems[0].why_open == "it rests on Stays / P, which is refuted");

  const attempt apart(family("int v;", "", ""), stays + "invariant V: v == 0; theorem T: v < 1;");
  CHECK(apart.run.result.overall() == status::refuted);
  CHECK(apart.run.result.theorems[0].state == status::proved);
  CHECK(apart.run.result.explored.value().confirmed == std::set<std::string>{"T", "V"});
}

TEST_CASE("a proof that meets a limit is open") {
  const attempt late(fischer, fischer_proof, {.deadline = budget::clock::now()});
  CHECK(late.run.result.overall() == status::open);
  CHECK(late.run.result.theorems[0].why_open == "the time limit was reached");
  CHECK(headline(late.run).starts_with("open: 0 of 24"));
}

TEST_CASE("the explorer's disagreement is a defect, and a run-time error is told") {
  const proof::script script({"p.proof", fischer_proof}, language::read_xta({"m.xta", fischer}));
  const std::array theorem{script.find("Mutex")};
  const std::array assumption{script.find("bounds")};
  const model::constants sound{{"N", {2}}, {"A", {2}}, {"B", {2}}};
  const model::constants unsound{{"N", {2}}, {"A", {3}}, {"B", {2}}};
  CHECK(second_opinion(script, assumption, theorem, sound, {}).confirmed.contains("Mutex"));
  CHECK_THROWS_AS(second_opinion(script, {}, theorem, unsound, {}), std::logic_error);
  CHECK_THROWS_AS(second_opinion(script, assumption, {}, unsound, {}), std::logic_error);

  const attempt faulty(family("int[0, 1] v;", "", "assign v++;"), "invariant I: v >= 0;");
  CHECK(headline(faulty.run).find("only up to a run-time error") != std::string::npos);
}

TEST_CASE("the time limit and Ctrl-C hold while Z3 ignores interrupts") {
  const workspace here;
  const std::string prove = "tdmacheck prove $ROOT/tests/regressions/models/cubic.proof";
  // Each would be killed, with status 137, if it waited for Z3.
  const finished limited = here.shell("timeout -s KILL 30 " + prove + " --time-limit 3");
  CHECK((limited.status == 1 || limited.status == 3));
  const finished interrupted = here.shell("timeout --preserve-status -k 30 -s INT 3 " + prove);
  CHECK((interrupted.status == 1 || interrupted.status == 3));
  CHECK(interrupted.says("the run was interrupted"));
}
