#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;

namespace {

const std::string pair = " --protocol tsch --topology line --nodes 2 --root 0 --slot 10ms ";
const std::string floor_plan = " $ROOT/models/tsch-floor.toml ";

nlohmann::json solved(const std::string& arguments, int status = 0) {
  const test::finished done = test::workspace().run("solve " + arguments + " --json");
  INFO(done.err);
  REQUIRE(done.status == status);
  return nlohmann::json::parse(done.out);
}

int status_of_check(const std::string& arguments) {
  return test::workspace().run("check " + arguments).status;
}

} // namespace

TEST_CASE("TSCH: one hop allows the periods of RFC 7554 and of Contiki-NG's report 657") {
  const nlohmann::json rfc = solved("sync-period" + pair + "--ppm 5 --early 1ms --late 1ms");
  CHECK(rfc["largest"] == 10'000);
  CHECK(rfc["largest_us"] == 100'000'000);
  CHECK(rfc["unit"] == "slots");
  const std::string report = pair + "--ppm 37.5 --early 900us --late 900us";
  const nlohmann::json period = solved("sync-period" + report);
  CHECK(period["largest"] == 1200);
  CHECK(period["unsafe_above"] == 1201);
  CHECK(period["one_hop_rule"] == 1200);
  CHECK(period["exact"] == true);
  CHECK(solved("keepalive" + report)["largest"] == 12);
  CHECK(solved("keepalive" + report + " --slotframe 10 --losses 1")["largest"] == 11.5);
  CHECK(solved("ppm" + pair + "--sync-period 12s --early 900us --late 900us")["largest"] == 37.5);
  CHECK(solved("ppm" + pair + "--sync-period 1000s --early 1us --late 1us")["largest"] == 0.0005);
}

TEST_CASE("TSCH: check agrees with each answer of solve, and with the next value") {
  struct question {
    const char* name;
    const char* others;
    const char* safe;
    const char* unsafe;
  };
  for (const question asked : {question{"sync-period", "", "largest", "unsafe_above"},
                               question{"keepalive", "", "largest", "unsafe_above"},
                               question{"ppm", "--keepalive 5s", "largest", "unsafe_above"},
                               question{"rx-wait", "--keepalive 3s", "smallest", "unsafe_below"}}) {
    INFO(std::string(asked.name));
    const nlohmann::json answer = solved(asked.name + floor_plan + asked.others);
    std::string unit = answer["unit"];
    if (unit == "slots" || unit == "ppm")
      unit.clear();
    const auto check_at = [&](const char* key) {
      return status_of_check(
          fmt::format("{}{} --{} {}{}", floor_plan, asked.others, asked.name, answer[key].dump(), unit));
    };
    CHECK(check_at(asked.safe) == 0);
    CHECK(check_at(asked.unsafe) == 1);
    CHECK(check_at("one_hop_rule") == 1);
  }
}

TEST_CASE("TSCH: Contiki-NG's clamp, a quarter of RxWait, can decide the window") {
  // 1,207 slots at 40 ppm are 482.8 us, which the clamp must cover; the window alone would need half as much.
  const nlohmann::json answer =
      solved("rx-wait" + pair + "--preset contiki-ng/cooja --ppm 20 --keepalive 12s");
  CHECK(answer["smallest"] == 4 * 483);
  CHECK(answer["defines"][0] == "#define TSCH_CONF_RX_WAIT 1932");
  CHECK(answer["defines"][2] == "#define TSCH_CONF_MAX_KEEPALIVE_TIMEOUT (12 * CLOCK_SECOND)");
}

TEST_CASE("TSCH: a period comes with the timeout that gives it") {
  // The clamp of 550 us covers 1,375 slots at 40 ppm, of which 7 are the wait for a cell.
  const nlohmann::json answer = solved("sync-period" + pair + "--preset contiki-ng/cooja --ppm 20");
  CHECK(answer["largest"] == 1375);
  CHECK(answer["defines"][1] == "#define TSCH_CONF_KEEPALIVE_TIMEOUT (13680UL * CLOCK_SECOND / 1000)");
}

TEST_CASE("TSCH: every window in the answer is safe, though ticks do not widen it evenly") {
  const std::string flags =
      pair + "--preset contiki-ng/cc2538 --preamble 0us --clamp none --ppm 20 --sync-period ";
  for (const char* period : {"1000", "1030", "1060", "1090"}) {
    const int smallest = solved("rx-wait" + flags + period)["smallest"];
    const test::finished sweep = test::workspace().run(fmt::format(
        "sweep{}{} --rx-wait {}us..{}us:1us --json", flags, period, smallest - 1, smallest + 200));
    CHECK(nlohmann::json::parse(sweep.out)["unsafe"] == 1);
  }
}

TEST_CASE("TSCH: the greatest depth is that of the closed form") {
  // Each hop adds 40 us of drift, and an error of 5 us at each end.
  const std::string flags =
      "depth --protocol tsch --slot 10ms --ppm 20 --sync-period 1s --sync-error 5us --late 1ms ";
  CHECK(solved(flags + "--early 500us")["largest"] == 10);
  CHECK(solved(flags + "--early 499us")["largest"] == 9);
  CHECK(solved(flags + "--early 495us --links sources")["largest"] == 10);
  CHECK(solved(flags + "--early 49us", 1)["largest"].is_null());
}

TEST_CASE("TSCH: solve says when nothing is safe, or there is nothing to solve for") {
  const test::workspace here;
  CHECK(solved("rx-wait" + floor_plan, 1)["smallest"].is_null());
  CHECK(solved("sync-period" + pair + "--ppm 0 --early 0us --late 0us")["unsafe_above"].is_null());
  here.write("own.csv", "node,ppm,sync-period\n0,5,\n1,5,10\n");
  const std::string own = pair + "--early 1ms --late 1ms --per-node own.csv";
  CHECK(here.run("solve ppm" + own).says("every node has a ppm of its own"));
  CHECK(here.run("solve keepalive" + own).says("every node has a sync-period of its own"));
  CHECK(here.run("solve rx-wait" + own).says("--tx-offset"));
}
