#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

const std::string deployment = " $ROOT/models/deployment.toml";

json data_of(const test::workspace& here, const std::string& arguments) {
  return json::parse(here.run(arguments + " --json").out);
}

} // namespace

TEST_CASE("every result about a configuration has its duty cycle") {
  const test::workspace here;
  REQUIRE(here.run("check" + deployment + " --guard 1 --trace run.json").status == 1);
  for (const std::string& command :
       {"check" + deployment, "solve guard" + deployment, "solve ppm" + deployment,
        "solve slots" + deployment, "solve timing" + deployment + " --airtime 24",
        "risk" + deployment + " --loss 1%", std::string("replay run.json")}) {
    CAPTURE(command);
    CHECK(data_of(here, command)["duty_cycle"] == 10.0 / 1129);
    CHECK(here.run(command).says("a duty cycle of 0.886%"));
  }
  // 10 slots of 29 ticks at 32768 Hz.
  CHECK(here.run("check" + deployment).says("on for 290 ticks (8.850 ms) a frame"));
  CHECK(
      data_of(here, "solve slots" + deployment + " --topology grid:2x2 --active 2")["duty_cycle"].is_null());
}

TEST_CASE("each row of the trade between slots and guard is what its --active gives") {
  const test::workspace here;
  const std::string site = " --topology grid:4x4 --frame 200 --k0 64 --tail 25 --ppm 20";
  for (const std::string& network : {site, site + " --losses 1"}) {
    CAPTURE(network);
    const json all = data_of(here, "solve slots" + network);
    const json& trade = all["trade"];
    REQUIRE(trade.size() > 1);
    CHECK(trade.back()["guard"] == all["guard"]);
    CHECK(trade.back()["active"] == all["config"]["active"]);
    CHECK(trade.back()["chosen"] == true);
    for (std::size_t k = 0; k + 1 < trade.size(); ++k) {
      const json& row = trade[k];
      CHECK(row["active"] < trade[k + 1]["active"]);
      CHECK(row["guard"] > trade[k + 1]["guard"]);
      CHECK(row["chosen"] == false);
      CHECK(row["duty_cycle"] == row["active"].get<double>() / 200);
      CHECK(row["radio_on_ticks"] == row["active"].get<int>() * 64);
      const std::string asked = network + " --active " + row["active"].dump();
      CHECK(data_of(here, "solve slots" + asked + " --out slots.csv")["guard"] == row["guard"]);
      CHECK(data_of(here, "solve guard" + asked + " --tsn slots.csv")["smallest"] == row["guard"]);
    }
  }
}

TEST_CASE("a sweep and a merge give the range of the duty cycle") {
  const test::workspace here;
  const json range{{"smallest", 0.01}, {"largest", 0.2}};
  const std::string sweep = "sweep" + deployment + " --frame 100,1000 --active 5,10,20 --out rows.csv";
  CHECK(data_of(here, sweep)["duty_cycle"] == range);
  CHECK(data_of(here, "merge rows.csv")["duty_cycle"] == range);
  CHECK(here.run(sweep).says("from 1% to 20%"));
}
