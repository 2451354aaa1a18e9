#include "common/cases.hpp"
#include "common/random.hpp"
#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck::test;
using nlohmann::json;

namespace {

const std::string deployment = " $ROOT/models/deployment.toml";
const std::string grid =
    deployment + " --nodes 1..10:3 --guard 1..27 --ppm 0.5,10..100:10 --frame 1000..1400:25";

} // namespace

TEST_CASE("the shipped sweep reproduces the established grid and validates C1 to C3") {
  const workspace here;
  const finished done = here.run("sweep $ROOT/models/validate-constraints.toml --out grid.csv --json");
  CHECK(done.status == 0);
  const json summary = json::parse(done.out);
  CHECK(json{summary["safe"], summary["unsafe"], summary["unknown"], summary["skipped"]} ==
        json{183, 609, 0, 18});
  for (const json& clique : summary["cliques"]) {
    CHECK(clique["sufficient"] == true);
    CHECK(clique["c1"]["necessary"] == (clique["nodes"] != 2));
    CHECK(clique["c1"]["safe_although_it_fails"] == (clique["nodes"] == 2 ? 6 : 0));
  }
  const std::vector<record> rows = read_records(here.read("grid.csv"));
  const std::vector<record> expected = read_records(shipped("tests/cases/sweep.csv"));
  REQUIRE(rows.size() == expected.size());
  for (std::size_t k = 0; k < rows.size(); ++k)
    for (const auto& cell : expected[k])
      CHECK(rows[k].at(cell.first) == cell.second);
  const finished again = here.run("sweep $ROOT/models/validate-constraints.toml --out grid.csv");
  for (const char* part : {"792 results came from", "3 nodes: C1-C3 are necessary and sufficient",
                           "4 nodes: C1-C3 are", "only on the points that the zone"})
    CHECK_MESSAGE(again.says(part), part);
}

TEST_CASE("an edited model is held to C1 to C3 only on request, and the message engine is no evidence") {
  const workspace here;
  here.write("deaf.xta", edited(shipped("models/gmac.xta"), "(j == i || link[j][i])", "j == i"));
  const std::string small = "sweep $ROOT/models/small-clique.toml --guard 2..3";
  const finished unasked = here.run(small + " --model deaf.xta --out deaf.csv");
  CHECK(unasked.status == 0);
  CHECK(!unasked.says("C1"));
  CHECK(here.read("deaf.csv").find(",c1,") == std::string::npos);
  CHECK(here.run(small + " --model deaf.xta --constraint gmac-clique").status == 1);
  CHECK(json::parse(here.run(small + " --json").out)["cliques"].empty());
  CHECK(here.run(small + " --engine zones").says("C1 untested"));
}

TEST_CASE("threads, kills, cuts and shards all lead to the same file") {
  const workspace here;
  REQUIRE(here.run("sweep" + grid + " --threads 1 --out whole.csv").status == 0);
  const std::string whole = here.read("whole.csv");
  CHECK(here.run("sweep" + grid + " --threads 5 --out threads.csv").status == 0);
  CHECK(here.read("threads.csv") == whole);

  tdmacheck::test::random draw(9);
  for (int round = 0; round < 12; ++round)
    here.shell(fmt::format("timeout -s {} 0.{:03} tdmacheck sweep{} --out killed.csv",
                           round % 3 == 0 ? "TERM" : "KILL", draw.between(5, 25) * (round + 1), grid));
  CHECK(here.run("sweep" + grid + " --out killed.csv").status == 0);
  CHECK(here.read("killed.csv") == whole);
  for (const std::size_t kept :
       {std::size_t{0}, std::size_t{40}, whole.size() / 2, whole.size() - 3, whole.size() - 1}) {
    here.write("cut.csv", whole.substr(0, kept));
    CHECK(here.run("sweep" + grid + " --out cut.csv").status == 0);
    CHECK(here.read("cut.csv") == whole);
  }

  CHECK(here.shell("$ROOT/scripts/sweep-parallel 3 'the parts'" + grid).status == 0);
  CHECK(here.read("the parts/all.csv") == whole);
  CHECK(here.shell("for k in 1 2; do SLURM_ARRAY_TASK_ID=$k $ROOT/scripts/sweep-slurm 2 jobs" + grid +
                   "; done && tdmacheck merge jobs/shard-2.csv jobs/shard-1.csv --out jobs.csv")
            .status == 0);
  CHECK(here.read("jobs.csv") == whole);
}

TEST_CASE("results of another grid are not touched, and merge refuses gaps and overlaps") {
  const workspace here;
  const std::string small = "sweep" + deployment + " --guard 1..30";
  for (const std::string k : {"1", "2", "3"})
    REQUIRE(here.run(fmt::format("{0} --shard {1}/3 --out {1}.csv", small, k)).status == 0);
  here.run(small + " --tail 3 --shard 3/3 --out other.csv");
  here.write("notes.csv", "precious\n");
  here.shell("sed 4d 3.csv >holed.csv; sed 4p 3.csv >doubled.csv; head -n 5 3.csv >short.csv");
  const std::string before = here.read("1.csv");
  for (const auto& entry : std::vector<std::pair<std::string, std::string>>{
           {small + " --tail 3 --shard 1/3 --out 1.csv", "another grid"},
           {small + " --shard 1/3 --engine zones --out 1.csv", "another grid"},
           {small + " --out 1.csv", "another grid"},
           {small + " --out notes.csv", "not a results file"},
           {small + " --shard 0/3", "1 <= K <= N"},
           {small + " --guard 6..2", "must rise"},
           {small + " --k0 1..1000000 --frame 1..1000000", "limit"},
           {"merge 1.csv 2.csv", "shard 3/3 is missing"},
           {"merge 1.csv 2.csv 3.csv 2.csv", "overlap"},
           {"merge 1.csv 2.csv other.csv", "different grids"},
           {"merge 1.csv 2.csv holed.csv --out all.csv", "gap"},
           {"merge 1.csv 2.csv short.csv --out all.csv", "gap"},
           {"merge 1.csv 2.csv doubled.csv --out all.csv", "overlap"},
           {"merge 1.csv 2.csv 3.csv --out 1.csv", "overwritten"}}) {
    const finished done = here.run(entry.first);
    CHECK_MESSAGE(done.status == 2, entry.first);
    CHECK_MESSAGE(done.says(entry.second), done.err);
  }
  CHECK(here.read("1.csv") == before);
  CHECK(here.read("notes.csv") == "precious\n");
  CHECK(here.shell("ls all.csv *.draft").out.empty());
}

TEST_CASE("results that a spreadsheet has saved merge and resume, and its own columns are not lost") {
  const workspace here;
  const std::string sweep = "sweep" + deployment + " --guard 1..5 --ppm 20.5";
  REQUIRE(here.run(sweep + " --out clean.csv").status == 0);
  const std::string clean = here.read("clean.csv");
  const auto save = [&](const std::string& filter) {
    REQUIRE(here.shell("rm -f all.csv; (" + filter + ") <clean.csv >saved.csv").status == 0);
    REQUIRE(here.read("saved.csv") != clean);
    return here.run("merge saved.csv --out all.csv");
  };
  for (const char* filter :
       {R"(tr '\n' '\r')", R"(tr ',.a-z' ';,A-Z' | sed 's/$/\r/')", R"(sed 's/[^,]*/"&"/g' | head -c -1)",
        R"(tr , '\t' | head -c -1)", R"(sed -E 's/^([^,]*),(.*)/\2,\1/' | head -c -1)",
        R"(sed -E '1s/_/ /g; 2,$s/^3,/3.0,/; s/,20.5,/,20.50,/; 2,$s/,-/,−/')",
        R"(echo 'Guards; first try'; echo ,,; sed 's/^/,/')"}) {
    INFO(std::string(filter));
    CHECK(save(filter).status == 0);
    CHECK(here.read("all.csv") == clean);
    CHECK(here.run(sweep + " --out saved.csv").says("5 results came from"));
    CHECK(here.read("saved.csv") == clean);
  }

  CHECK(save(R"(sed '1s/^/Note,/; 2s/^/"ask\nagain",/; 3,$s/^/,/')").status == 0);
  CHECK(here.read("all.csv") == clean);
  const std::string annotated = here.read("saved.csv");
  CHECK(here.run(sweep + " --out saved.csv").says("would lose its added column Note"));
  CHECK(here.run("merge clean.csv --out saved.csv").says("would lose its added column Note"));
  CHECK(here.read("saved.csv") == annotated);

  CHECK(save("cut -d, -f2-").says("the column nodes is missing"));
  CHECK(save("sed '1s/^/Verdict,/; 2,$s/^/safe,/'").says("two columns called verdict"));
  CHECK(save("sed '3s/$/,stray/'").says("saved.csv:3: the row is damaged"));
  CHECK(save("sed '2s/,1129,/,1.129,/'").says("the column frame has '1.129'"));
  CHECK(here.run("merge /dev/zero").says("longer than the limit"));
  CHECK(here.shell("chmod 600 clean.csv; tdmacheck " + sweep +
                   " --out clean.csv >/dev/null; stat -c %a clean.csv")
            .out == "600\n");
}

TEST_CASE("results of format 1 with claims read whole, and a claim's name cannot become a formula") {
  const workspace here;
  const std::string stored = shipped("tests/fuzz/samples/sweep-claims");
  here.write("stored.csv", stored);
  CHECK(here.run("merge stored.csv --out all.csv").status == 0);
  CHECK(here.read("all.csv") == stored);
  here.write("stored.csv", edited(stored, ",Low,", ",=1+1,"));
  CHECK(here.run("merge stored.csv").says("name of a claim's column"));
}

TEST_CASE("each value of a long list in a file is taken as it is written") {
  const workspace here;
  std::string list;
  for (int k = 1; k <= 3000; ++k)
    list += fmt::format("{}.000_000_01,{}", k, k % 7 == 0 ? " # é\n" : " ");
  here.write("list.toml", "ppm = [" + list + "]\nguard = 3.0\nnodes = 2\nframe = 9\nk0 = 29\ntail = 2\n");
  here.run("sweep list.toml --out list.csv");
  const std::vector<record> rows = read_records(here.read("list.csv"));
  REQUIRE(rows.size() == 3000);
  for (std::size_t k = 0; k < rows.size(); ++k)
    CHECK(rows[k].at("ppm") == fmt::format("{}.00000001", k + 1));
}

TEST_CASE("solve gives the deployment example's ranges, with counterexamples just outside") {
  const workspace here;
  for (const auto& entry :
       std::vector<std::pair<std::string, json>>{{"guard --guard 999", {3, 25, 2}},
                                                 {"tail", {2, 24, 1}},
                                                 {"ppm", {0, 30.79, nullptr}},
                                                 {"frame --frame 1", {10, 1733, nullptr}}}) {
    const json found =
        json::parse(here.run("solve " + entry.first + deployment + " --json --trace run.json").out);
    CHECK(json{found["smallest"], found["largest"], found["unsafe_below"]} == entry.second);
    CHECK(found["exact"] == true);
    CHECK(here.run("replay run.json").status == 0);
  }
  CHECK(json::parse(here.read("run.json"))["config"]["frame"] == 1734);
  const finished none = here.run("solve guard $ROOT/models/split.toml --json");
  CHECK(none.status == 1);
  CHECK(json::parse(none.out)["smallest"].is_null());
  const finished unknown = here.run("solve guard" + deployment + " --engine zones --time-limit 0.2 --json");
  CHECK(unknown.status == 3);
  CHECK(json::parse(unknown.out)["exact"] == false);
}

TEST_CASE("solve slots writes a checked assignment, the same for a seed") {
  const workspace here;
  const std::string site = deployment + " --topology grid:5x5";
  const json found = json::parse(here.run("solve slots" + site + " --out slots.csv --json").out);
  CHECK(found["guard"] <= 7);
  CHECK(here.run("check" + site + " --tsn slots.csv --guard " + found["guard"].dump()).status == 0);
  here.run("solve slots" + site + " --threads 1 --out again.csv");
  CHECK(here.read("again.csv") == here.read("slots.csv"));
  CHECK(here.run("solve slots" + site + " --active 4 --out none.csv").status == 1);
  CHECK(here.read("none.csv").empty());
}
