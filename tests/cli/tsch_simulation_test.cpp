#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

constexpr const char* check =
    "check --protocol tsch --slot 10ms --early 940us --late 1100us --ppm 20 --root 0 "
    "--sync-period 12s ";

} // namespace

TEST_CASE("TSCH: simulated offsets stay within the worst case, whatever the threads") {
  const test::workspace w;
  const std::string command =
      std::string(check) + "--topology grid:4x3 --sync-error 30us --clamp 550us --simulate 12h --json";
  const test::finished done = w.run(command + " --threads 1");
  CHECK(done.status == 1);
  const json found = json::parse(done.out);
  const json& simulated = found.at("simulated");
  CHECK(simulated.at("periods") == 3600);
  CHECK(simulated.at("samples") == 3600 * 17);
  CHECK(simulated.at("offset_us").at("largest") <= found.at("widest_offset_us"));
  CHECK(simulated.at("by_depth").at(0).at("largest_us") <= 480 + 2 * 30);
  CHECK(json::parse(w.run(command + " --threads 2").out).at("simulated") == simulated);
  CHECK(json::parse(w.run(command + " --seed 2").out).at("simulated").at("offset_us") !=
        simulated.at("offset_us"));
}

// The drift between the two is triangular up to 40 ppm, and the time since a correction even up to 12 s.
// Their product passes x·480 us with probability 1 - x² + 2x·ln x, which is a half at x = 0.1108.
TEST_CASE("TSCH: two simulated nodes have the median offset that their distributions give") {
  const test::workspace w;
  const json found = json::parse(w.run(std::string(check) + "--nodes 2 --simulate 200000 --json").out);
  CHECK(found.at("simulated").at("offset_us").at("median").get<double>() ==
        doctest::Approx(0.1108 * 480).epsilon(0.04));
  CHECK(found.at("simulated").at("outside_window") == 0);
}

TEST_CASE("TSCH: a simulation that cannot be run is refused") {
  const test::workspace w;
  for (const char* length : {"0", "1e15", "5000000y", "soon"})
    CHECK(w.run(std::string(check) + "--nodes 2 --simulate " + length).status == 2);
}
