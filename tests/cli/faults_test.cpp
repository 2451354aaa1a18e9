#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

const std::string clique = " --nodes 10 --frame 1129 --k0 64 --tail 20 --ppm 20 ";
const std::string line = " --topology line --nodes 5 --frame 50 --k0 40 --tail 12 --ppm 20 ";

json result_of(const test::workspace& w, const std::string& command) {
  return json::parse(w.run(command + " --json").out);
}

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

} // namespace

TEST_CASE("each loss costs a clique one more tick of guard") {
  const test::workspace w;
  for (const int losses : {0, 1, 2, 3})
    CHECK(result_of(w, fmt::format("solve guard {} --losses {}", clique, losses))["smallest"] == 4 + losses);
  CHECK(result_of(w, "solve guard --failures 1" + clique)["smallest"] == 4);
  const json most = result_of(w, "solve losses --guard 6" + clique);
  CHECK(most["largest"] == 2);
  CHECK(most["unsafe_above"] == 3);
}

TEST_CASE("a violation names its lost message, and its trace needs that loss") {
  const test::workspace w;
  const test::finished done = w.run("check --guard 4 --losses 1 --trace run.json" + clique);
  CHECK(done.status == 1);
  CHECK(has(done.out, "at most 1 reception is missed"));
  CHECK(has(done.out, " missed node "));
  CHECK(w.run("replay run.json").status == 0);
  json trace = json::parse(w.read("run.json"));
  CHECK(trace["format"] == 2);
  trace["config"]["losses"] = 0;
  w.write("fewer.json", trace.dump());
  const test::finished rejected = w.run("replay fewer.json");
  CHECK(rejected.status == 1);
  CHECK(has(rejected.out, "one more than losses = 0"));
}

TEST_CASE("a safe verdict says what more it would withstand") {
  const test::workspace w;
  CHECK(result_of(w, "check --guard 4" + clique)["survives"] ==
        json{{"one_loss", false}, {"one_failure", true}});
  CHECK(result_of(w, "check --guard 5" + clique)["survives"]["one_loss"] == true);
  CHECK(has(w.run("solve guard" + clique).out, "do not survive one lost message"));
  // The first message of a frame follows the last ones of the frame before.
  CHECK(result_of(w, "check --guard 5 --losses 1" + clique)["recovery_frames"] == 2);
  CHECK(result_of(w, "check --guard 4 --losses 1" + clique)["recovery_frames"].is_null());
}

TEST_CASE("critical nodes are those whose failure is unsafe") {
  const test::workspace w;
  // Without its middle, a line is two networks, each of which holds together.
  CHECK(result_of(w, "check --guard 12 --failures 1" + line)["critical_nodes"] == json::array());
  // Without node 0 or node 5, two pairs of neighbours follow only each other.
  const std::string ring =
      " --topology ring --nodes 6 --tsn 0,1,3,5,4,2 --frame 50 --k0 40 --tail 12 --ppm 20 --guard 12";
  REQUIRE(w.run("check" + ring).status == 0);
  const json found = result_of(w, "check --failures 1 --trace run.json" + ring);
  CHECK(found["verdict"] == "unsafe");
  CHECK(found["critical_nodes"] == json::array({"0", "5"}));
  CHECK(has(found["explanation"].dump(), "Node 0 failed"));
  CHECK(w.run("replay run.json").status == 0);
  CHECK(result_of(w, "check --guard 1 --failures 1" + line)["critical_nodes"].size() == 5);
}

TEST_CASE("solve timing finds the slot that trying every timing finds") {
  const test::workspace w;
  constexpr int airtime = 6;
  for (const std::string network :
       {"--nodes 3 --frame 9 --ppm 4000", "--nodes 3 --frame 9 --ppm 4000 --losses 2",
        "--topology line --nodes 4 --frame 6 --ppm 900 --losses 1",
        "--topology star --nodes 4 --frame 5 --ppm 3000 --failures 1"}) {
    CAPTURE(network);
    const json found = result_of(w, fmt::format("solve timing --airtime {} {}", airtime, network));
    REQUIRE(w.run("sweep --k0 8..30 --guard 1..12 --tail 1..12 --out all.csv " + network).status == 0);
    const test::finished best = w.shell(fmt::format(
        R"(awk -F, 'NR == 1 {{ for (i = 1; i <= NF; ++i) c[$i] = i }} $c["verdict"] == "safe" && )"
        R"($c["k0"] - $c["guard"] - $c["tail"] >= {} {{ print $c["k0"], $c["guard"], $c["tail"]; exit }}' all.csv; rm all.csv)",
        airtime));
    CHECK(best.out ==
          fmt::format("{} {} {}\n", found["k0"].dump(), found["guard"].dump(), found["tail"].dump()));
  }
}

TEST_CASE("a tolerance that applies to no node is named") {
  const test::workspace w;
  w.write("own.csv", "node,ppm\n0,10\n1,30\n");
  const std::string pair = " --nodes 2 --per-node own.csv --frame 9 --k0 20 --guard 4 --tail 4";
  CHECK(has(w.run("check --ppm 20" + pair).out, "applies to none"));
  CHECK(w.run("solve ppm" + pair).status == 2);
}

TEST_CASE("bad faults are refused by name") {
  const test::workspace w;
  for (const auto& [flags, cause] : {std::pair{"check --guard 4 --losses -1", "losses must be at least 0"},
                                     {"check --guard 4 --losses 1.5", "whole number"},
                                     {"check --guard 4 --losses 1001", "limit of losses"},
                                     {"check --guard 4 --failures 2", "limit of failures is 1"},
                                     {"solve timing", "airtime is missing"},
                                     {"solve timing --airtime 1ms", "needs the tick rate"},
                                     {"solve guard --airtime 9", "only to 'solve timing'"}}) {
    const test::finished done = w.run(flags + clique);
    CHECK(done.status == 2);
    CHECK_MESSAGE(has(done.err, cause), done.err);
  }
}
