#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <algorithm>

using namespace tdmacheck;
using nlohmann::json;

namespace {

const std::string site = " --topology line --nodes 3 --frame 500 --k0 64 --ppm 20";
const std::string grid = "sweep" + site + " --guard 4..10:3 --tail 5,9 --loss 1%,10%";

/// Of a results file in which no cell before it is empty.
std::vector<std::string> column_of(const std::string& file, const std::string& name) {
  const std::vector<std::string> lines = split(file, "\n");
  const std::vector<std::string> names = split(lines.at(0), ",");
  const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  std::vector<std::string> cells;
  for (std::size_t k = 1; k < lines.size(); ++k)
    cells.push_back(split(lines[k], ",").at(place));
  return cells;
}

std::string report_of(const test::workspace& here, const std::string& sweep) {
  REQUIRE(here.run(sweep + " --report map.html").status == 0);
  return here.read("map.html");
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

} // namespace

TEST_CASE("a sweep's risk is that of the command risk, rounded up") {
  const test::workspace here;
  const json sum = json::parse(here.run(grid + " --risk 1e-3 --out rows.csv --json").out);
  const std::string rows = here.read("rows.csv");
  const std::vector<std::string> risks = column_of(rows, "risk");
  REQUIRE(risks.size() == 12);
  int acceptable = 0;
  for (std::size_t k = 0; k < risks.size(); ++k) {
    std::string command = "risk --json" + site;
    for (const char* name : {"guard", "tail", "loss"})
      command += std::string(" --") + name + " " + column_of(rows, name).at(k);
    const double alone = json::parse(here.run(command).out)["risk"];
    CHECK(std::stod(risks[k]) >= alone);
    CHECK(std::stod(risks[k]) <= 1.01 * alone);
    acceptable += static_cast<int>(alone <= 1e-3);
  }
  CHECK(sum["risk_acceptable"] == acceptable);
  CHECK((0 < acceptable && acceptable < 12));
  CHECK(here.run(grid).says("assumes independent losses. A high bound is not a violation."));
  CHECK(!here.run("sweep" + site + " --guard 4,5 --tail 5 --out /dev/stdout").says("risk"));
}

TEST_CASE("a sweep's risk resumes, shards and merges") {
  const test::workspace here;
  REQUIRE(here.run(grid + " --threads 1 --out all.csv").status == 0);
  const std::string all = here.read("all.csv");
  here.write("cut.csv", all.substr(0, all.size() - 200));
  CHECK(here.run(grid + " --risk 1e-3 --out cut.csv").says("results came from"));
  CHECK(here.read("cut.csv") == all);

  here.run(grid + " --shard 1/2 --out 1.csv");
  here.run(grid + " --shard 2/2 --out 2.csv");
  CHECK(here.run("merge 1.csv 2.csv --out merged.csv").says("independent losses"));
  CHECK(here.read("merged.csv") == all);

  const std::string first = column_of(all, "risk").at(0);
  here.write("open.csv", test::edited(all, first, "unknown"));
  CHECK(here.run("merge open.csv").status == 3);
  CHECK(here.run(grid + " --out open.csv").says("11 results came from"));
  CHECK(here.read("open.csv") == all);
  here.write("saved.csv",
             test::edited(all, first, "\"" + test::edited(test::edited(first, ".", ","), "e", "E") + "\""));
  CHECK(here.run(grid + " --out saved.csv").says("12 results came from"));
  here.write("bad.csv", test::edited(all, first, "-1"));
  CHECK(here.run("merge bad.csv").says("the column risk has '-1'"));
}

TEST_CASE("with --risk a sweep reads delivery ratios, and keeps no risk of other ratios") {
  const test::workspace here;
  const std::string links = "from,to,pdr\na,b,0.9\nb,a,0.95\nb,c,0.99\nc,b,0.8\n";
  const std::string sweep =
      "sweep --topology links.csv --frame 500 --k0 64 --ppm 20 --guard 5,9 --tail 9 --out rows.csv";
  here.write("links.csv", links);
  CHECK(here.run(sweep).status == 2);
  CHECK(here.run(sweep + " --risk 1e-3").status == 0);
  here.write("links.csv", test::edited(links, "0.8", "0.5"));
  CHECK(here.run(sweep + " --risk 1e-3").says("results of another grid"));
}

TEST_CASE("a sweep's losses may be percentages") {
  const test::workspace here;
  const std::string sweep = "sweep" + site + " --guard 5 --tail 5 --loss ";
  const auto losses = [&](const std::string& written) {
    here.shell("rm -f rows.csv");
    here.run(sweep + written + " --out rows.csv");
    return join(column_of(here.read("rows.csv"), "loss"), " ");
  };
  CHECK(losses("1%,0.02,'2.5 %'") == "0.01 0.02 0.025");
  CHECK(losses("1%..3%") == "0.01 0.02 0.03");
  CHECK(losses("0..1%:0.5%") == "0 0.005 0.01");
  CHECK(losses("0.01..0.1:0.04") == "0.01 0.05 0.09");
  CHECK(here.run(sweep + "1..10%").says("has no %"));
  CHECK(here.run(sweep + "1%..10%:1").says("has no %"));
  CHECK(here.run(sweep + "1,5%").says("ambiguous"));
  CHECK(here.run(sweep + "1%,150%").says("from 0 to 1"));
  CHECK(here.run(sweep + "0.5%..2%").says("needs a step"));
}

TEST_CASE("a sweep's maps mark the configuration that is to ship, and the acceptable risk") {
  const test::workspace here;
  const std::string sweep = "sweep $ROOT/models/deployment.toml";
  const std::string mark = "class=\"shipped\"";
  CHECK(has(report_of(here, sweep + " --guard 1..5 --ppm 20,40"),
            "guard 3 and ppm 20, is marked with a diamond. It is safe."));
  CHECK(has(report_of(here, sweep + " --guard 1..5 --ppm 40"),
            "guard 3, is marked with a diamond. It is unsafe."));
  // 92 us are 3 ticks.
  CHECK(has(report_of(here, sweep + " --guard 61us,92us"), mark));
  here.write("times.toml",
             test::edited(test::shipped("models/deployment.toml"), "guard = 3", "guard = '92us'"));
  CHECK(has(report_of(here, "sweep times.toml --guard 2..4"),
            "guard 92us, is marked with a diamond. It is safe."));

  const std::string outside = report_of(here, sweep + " --guard 4..6");
  CHECK(has(outside, "lies outside the grid"));
  CHECK(!has(outside, mark));
  CHECK(!has(outside, "the map of risk"));
  CHECK(has(report_of(here, sweep + " --guard 2,3 --shard 1/2"),
            "is not among the points that this run checked"));

  const std::string outline = "class=\"acceptable\"";
  const std::string risks = report_of(here, sweep + " --guard 3,9 --tail 9 --loss 1%,2% --risk 1e-3");
  CHECK(has(risks, "at every loss"));
  CHECK(has(risks, "the map of risk"));
  CHECK(has(risks, outline));
  CHECK(!has(report_of(here, sweep + " --guard 3,4 --loss 1% --risk 1e-30"), outline));
}
