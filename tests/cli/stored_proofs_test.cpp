// The files were written for release 0.1.0, and each result is what that release printed for the same
// command.

#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

const std::string folder = "tests/stored/0.1.0/";
const std::string stored_proof = " $ROOT/" + folder + "gmac-clique.proof";
const std::string stored_model = " --model $ROOT/" + folder + "edited-model.xta";

json stored_result(const std::string& name) { return json::parse(test::shipped(folder + name)); }

/// Without the cores and counterexamples, which are the solver's choice.
json statuses_in(const json& result) {
  json statuses{{"status", result.at("status")}, {"assumptions", result.at("assumptions")}};
  for (const char* list : {"obligations", "lemmas", "theorems"})
    for (json entry : result.at(list)) {
      for (const char* choice : {"depends_on", "counterexample", "reason"})
        entry.erase(choice);
      statuses[list].push_back(entry);
    }
  return statuses;
}

} // namespace

TEST_CASE("the proof of release 0.1.0 goes through as it did") {
  const test::finished done = test::workspace().run("prove --json" + stored_proof);
  CHECK(done.status == 0);
  CHECK(statuses_in(json::parse(done.out)) == statuses_in(stored_result("proof-result.json")));
}

TEST_CASE("a model edited for release 0.1.0 has the same verdict, and breaks the same obligations") {
  const test::workspace w;
  // The shipped model is unsafe with these values.
  const test::finished checked =
      w.run("check --json --nodes 3 --frame 6 --active 4 --k0 10 --guard 2 --tail 2 --min 38 --max 39" +
            stored_model);
  CHECK(checked.status == 0);
  CHECK(json::parse(checked.out).at("verdict") ==
        stored_result("edited-model-check-result.json").at("verdict"));

  const test::finished proved = w.run("prove --json" + stored_proof + stored_model);
  CHECK(proved.status == 1);
  json now = statuses_in(json::parse(proved.out));
  json then = statuses_in(stored_result("edited-model-proof-result.json"));
  CHECK(now["status"] == then["status"]);
  CHECK(now["obligations"] == then["obligations"]);
  // That release called the theorem proved although it rests on a refuted invariant.
  CHECK(now["theorems"][0]["status"] == "open");
}
