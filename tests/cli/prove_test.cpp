#include "common/cases.hpp"
#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <set>

using namespace tdmacheck::test;
using nlohmann::json;

namespace {

const std::string proof = shipped("proofs/gmac-clique.proof");
const std::string small_clique = " $ROOT/models/small-clique.toml";

/// The obligations that are not proved, as "G8/tick refuted".
std::set<std::string> failures(const json& result) {
  std::set<std::string> found;
  for (const json& o : result["obligations"])
    if (o["status"] != "proved")
      found.insert(fmt::format("{}/{} {}", o["invariant"].get<std::string>(), o["action"].get<std::string>(),
                               o["status"].get<std::string>()));
  return found;
}

json refutation_of(const json& result, const std::string& invariant) {
  for (const json& o : result["obligations"])
    if (o["invariant"] == invariant && o["status"] == "refuted")
      return o["counterexample"];
  return {};
}

} // namespace

TEST_CASE("the shipped proof goes through for all parameters, and cvc5 confirms every exported file") {
  const workspace here;
  const finished done = here.run("prove $ROOT/proofs/gmac-clique.proof --smt2 first --json");
  CHECK(done.status == 0);
  const json result = json::parse(done.out);
  CHECK(result["obligations"].size() == 96);
  CHECK(result["lemmas"].size() == 4);
  CHECK(failures(result).empty());
  CHECK(here.shell("tdmacheck prove gmac-clique --smt2 second --threads 1 && diff -r first second").status ==
        0);
  CHECK(here.shell("ls first/* | xargs -n 1 -P 2 cvc5 | sort | uniq -c | xargs").out == "103 unsat\n");
}

TEST_CASE("each assumption carries the obligations that it should") {
  const workspace here;
  for (const auto& entry : std::vector<std::pair<std::string, std::set<std::string>>>{
           {"C1", {"G8/tick refuted"}},
           {"C2", {"G6/tick refuted"}},
           {"C3", {"G5/tick refuted"}},
           {"three_nodes", {}},
           {"slot0_used", {"G1/tick refuted", "G12/tick refuted"}},
           {"slots_active",
            {"G1/start_message refuted", "G10/start_message refuted", "G2/start_message refuted"}},
           {"INV6,INV7,INV10 --without INV11 --without INV12,G10", {}}}) {
    CAPTURE(entry.first);
    const finished done = here.run("prove gmac-clique --json --without " + entry.first);
    CHECK(done.status == (entry.second.empty() ? 0 : 1));
    CHECK(failures(json::parse(done.out)) == entry.second);
  }
}

TEST_CASE("a configuration is proved, or refuted without the assumption that it does not meet") {
  const workspace here;
  const json safe = json::parse(here.run("prove gmac-clique --reachable --json" + small_clique).out);
  CHECK(safe["status"] == "proved");
  CHECK(safe["reachable"]["holds"]["G1"] == true);
  const json unsafe =
      json::parse(here.run("prove gmac-clique --reachable --json --min 38 --max 39" + small_clique).out);
  CHECK(unsafe["unmet"] == json{"C2"});
  CHECK(failures(unsafe) == std::set<std::string>{"G6/tick refuted"});
  CHECK(refutation_of(unsafe, "G6")["reachable"] == true);
  CHECK(refutation_of(unsafe, "G6")["after"]["Radio(0)"] == "GO_SEND");
  CHECK(unsafe["reachable"]["break_first"] == json{"G6"});
}

TEST_CASE("a weak invariant is told from a false one") {
  const json result =
      json::parse(workspace().run("prove gmac-clique --without G9 --json" + small_clique).out);
  CHECK(refutation_of(result, "G4")["reachable"] == false);
  CHECK(refutation_of(result, "G4")["claim_false"] == false);
}

TEST_CASE("wrong invariants are refuted, and found false on the reachable states") {
  const workspace here;
  const std::string definitions = proof.substr(0, proof.find("// ---- Lemmas"));
  for (const std::string wrong :
       {"x(i) < max", "clk[i] < k0 - 1", "csn[i] < n", "GO_SEND(i) imply clk[i] == g + 1",
        "SENDING(i) imply clk[i] < k0 - t - 1", "y <= c(i) * min + x(i)",
        "c(i) > 0 imply y >= c(i) * min + x(i)", "csn[i] == csn[j]", "S1(i) imply y == x(i)",
        "last == -1 || last == csn[i]", "last >= 0", "forall (u : node) S0(u) == S0(i)"}) {
    CAPTURE(wrong);
    here.write("wrong.proof", fmt::format("{}invariant Wrong(i, j): {};", definitions, wrong));
    const finished done =
        here.run("prove wrong.proof --json --reachable --nodes 3 -C 4 --k0 6 -g 2 -t 2 --min 20 --max 21");
    CHECK(done.status == 1);
    CHECK(refutation_of(json::parse(done.out), "Wrong")["claim_false"] == true);
    CHECK(json::parse(done.out)["reachable"]["holds"]["Wrong"] == false);
  }
  here.write("wrong.proof", edited(proof, "c(i) * max + x(i)", "c(i) * min + x(i)"));
  CHECK(refutation_of(json::parse(here.run("prove wrong.proof --json").out), "G1")["claim_false"] == true);
}

TEST_CASE("wrong models are refuted") {
  const workspace here;
  for (const auto& entry :
       std::vector<std::pair<std::string, std::string>>{{"clk[i] = g + 1", "clk[i] = g + 2"},
                                                        {"x >= min", "x >= min - 1"},
                                                        {"urgent GO_SEND;", ""},
                                                        {"k0 - t - 1", "k0 - t"},
                                                        {"j == i || link[j][i]", "j == i"}}) {
    here.write("wrong.xta", edited(shipped("models/gmac.xta"), entry.first, entry.second));
    CHECK_MESSAGE(here.run("prove gmac-clique --model wrong.xta").status == 1, entry.first);
  }
}

TEST_CASE("a proof fails closed") {
  const workspace here;
  for (const auto& entry : std::vector<std::pair<std::string, std::string>>{
           {"assume odd: min > max;", "contradictory"},
           {"assume cheat(i): clk[i] == 0;", "only parameters"},
           {"invariant I(i): clk[i] << 1 >= 0;", "p.proof:90:24: this operator is not supported"},
           {"invariant I: clk[0] >= 0;", "expected a node"},
           {"hint on tick[k]: csn[k] == last;", "expected a node"},
           {"hint: Safety(owner(0), owner(1));", "a hint gives"},
           {"on tick[k]: clk[k] = 0;", "history variable"},
           {"on tock[k]: y = 0;", "no process of the model sends"},
           {"invariant G1: true;", "used twice"}}) {
    here.write("p.proof",
               proof + std::string(static_cast<std::size_t>(89 - std::ranges::count(proof, '\n')), '\n') +
                   entry.first);
    const finished done = here.run("prove p.proof");
    CHECK(done.status == 2);
    CHECK_MESSAGE(done.says(entry.second), done.err);
  }
  here.write("p.proof", edited(proof, "g * max < (k0 - 2) * min", "false"));
  CHECK(here.run("prove p.proof").says("Lemma4 is refuted"));
  here.write("p.proof", edited(proof, "Lemma2(D(csn[k])), ", ""));
  const finished unhinted = here.run("prove p.proof --json");
  CHECK(unhinted.status == 3);
  CHECK(failures(json::parse(unhinted.out)) == std::set<std::string>{"G6/tick open"});
  CHECK(here.run("prove gmac-clique --without C4").status == 2);
}

TEST_CASE("a sweep finds every claim true where C1 to C3 hold, and names what breaks first elsewhere") {
  const workspace here;
  const std::string sweep = "sweep $ROOT/models/validate-constraints.toml --nodes 3 --k0 10 --tail 1,2 --min "
                            "8 --lemmas gmac-clique --out grid.csv --json";
  const json summary = json::parse(here.run(sweep).out)["lemmas"];
  CHECK(summary["C1-C3 hold"]["points"] >= 5);
  CHECK(summary["C1-C3 hold"]["false"].empty());
  for (const auto& entry : {std::pair{"C1 fails", "G8"}, {"C2 fails", "G6"}, {"C3 fails", "G5"}})
    CHECK(summary[entry.first]["break_first"].begin().key() == entry.second);
  for (const record& row : read_records(here.read("grid.csv")))
    CHECK((row.at("Safety") == "true") == (row.at("verdict") == "safe"));
  CHECK(json::parse(here.run(sweep).out)["lemmas"] == summary);
}
