#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cmath>

namespace tdmacheck::test {
namespace {

using nlohmann::json;

const std::string lossy_line =
    "risk --topology line --nodes 5 --frame 8 --k0 20 --guard 4 --tail 4 --min 199 --max 201 --loss 10% ";

json data_of(const workspace& here, const std::string& arguments) {
  const finished done = here.run(arguments + " --json");
  INFO(done.err);
  REQUIRE(done.status == 0);
  return json::parse(done.out);
}

TEST_CASE("simulated violations occur, and never significantly exceed the risk") {
  const workspace here;
  here.write("links.csv", "src,dst,pdr\na,b,0.9\nb,a,0.6\nb,c,0.8\nc,d,0.7\nd,c,0.95\nd,a,\n");
  here.write("crystals.csv", "node,ppm\na,0\nc,4000\n");
  const std::array<std::string, 6> networks{
      "risk --topology line --nodes 5 --frame 8 --k0 20 --guard 6 --tail 6 --min 199 --max 201 --loss 10%",
      "risk --nodes 2 --frame 10 --k0 30 --guard 4 --tail 4 --ppm 3000 --loss 0.5",
      "risk --nodes 4 --frame 20 --k0 30 --guard 7 --tail 7 --ppm 1000 --loss 0.6",
      "risk --topology line --nodes 3 --frame 3 --k0 50 --guard 10 --tail 2 --ppm 2000 --loss 0.01",
      "risk --topology ring --nodes 5 --frame 5 --k0 20 --guard 8 --tail 2 --ppm 500 --loss 0.01",
      "risk --topology links.csv --one-way keep --per-node crystals.csv --ppm 1000 --frame 10 --k0 40 "
      "--guard 7 --tail 7 --loss 0.3"};
  for (const std::string& network : networks) {
    CAPTURE(network);
    const json data = data_of(here, network + " --simulate 1e6");
    const json& simulated = data.at("simulated");
    CHECK(simulated.at("frames") == 1'000'000);
    CHECK(simulated.at("violations") > 0);
    CHECK(data.at("risk").get<double>() < 1);
    CHECK(simulated.at("rate_low").get<double>() <= data.at("risk").get<double>());
  }
}

TEST_CASE("a simulated violation is written as a trace that replays") {
  const workspace here;
  const finished done =
      here.run(lossy_line + "--simulate 20000 --seed 5 --trace run.json --report risk.html");
  CHECK(done.says("violations in 20,000 simulated frames"));
  CHECK(here.run("replay run.json").status == 0);
  CHECK(here.read("risk.html").find("share of receptions") != std::string::npos);
}

TEST_CASE("a simulation without violations gives the exact interval, and offsets in real time") {
  const json simulated =
      data_of(workspace(), "risk --nodes 3 --frame 10 --k0 64 --guard 20 --tail 20 --ppm 20 "
                           "--clock 1000Hz --loss 1% --simulate 100")
          .at("simulated");
  CHECK(simulated.at("violations") == 0);
  CHECK(simulated.at("rate_low") == 0);
  CHECK(simulated.at("rate_high").get<double>() == doctest::Approx(1 - std::pow(0.025, 1.0 / 100)));
  CHECK(simulated.at("offset_ticks").at("largest") > 0);
  CHECK(simulated.at("offset_us").at("largest") ==
        1000 * simulated.at("offset_ticks").at("largest").get<int>());
}

TEST_CASE("a time limit gives the frames that were simulated") {
  const finished done = workspace().run(lossy_line + "--simulate 1e10 --time-limit 1 --json");
  CHECK(done.status == 3);
  const json simulated = json::parse(done.out).at("simulated");
  CHECK(simulated.at("complete") == false);
  CHECK(simulated.at("frames") < 10'000'000'000);
  CHECK(simulated.at("reason") == "the time limit was reached");
}

TEST_CASE("what cannot be simulated is refused") {
  const workspace here;
  for (const char* frames : {"0", "-5", "1.5", "1.000", "1,000", "1e15", "1e400", "many"}) {
    const finished done = here.run(lossy_line + "--simulate=" + frames);
    CHECK(done.status == 2);
    CHECK(done.says("whole number of frames"));
  }
  CHECK(here.run(lossy_line + "--trace run.json").says("--simulate"));
}

} // namespace
} // namespace tdmacheck::test
