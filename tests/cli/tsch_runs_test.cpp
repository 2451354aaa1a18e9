#include "common/workspace.hpp"

#include <doctest/doctest.h>

#include <array>
#include <vector>

namespace tdmacheck::test {
namespace {

/// Each node drifts by up to 1 us a slot, so the widest offset is 2 * 3 slots * 2 hops = 12 us.
const std::string small_line = " --protocol tsch --topology line --nodes 3 --root 0 --slot 10ms --ppm 100 "
                               "--sync-period 3 --late 14us";
const std::string safe_line = small_line + " --early 12us";
const std::string unsafe_line = small_line + " --early 11.9us";

} // namespace

TEST_CASE("TSCH: each engine's violation is explained, drawn and replayed") {
  const workspace here;
  const std::string model = " --model $ROOT/models/tsch.xta";
  const std::string check_safe = "check" + safe_line;
  const std::string check_unsafe = "check --trace run.json" + unsafe_line;
  for (const std::string& engine : {std::string(), std::string(" --engine zones"), model}) {
    CAPTURE(engine);
    CHECK(here.run(check_safe + engine).status == 0);
    CHECK(here.run(check_unsafe + engine).status == 1);
    const finished replayed = here.run("replay run.json --report run.html");
    CHECK(replayed.status == 0);
    if (engine == model)
      continue;
    CHECK(replayed.says("it begins 12 us early, and the window allows 11.9 us"));
    CHECK(replayed.says("drifted apart for 60 ms, by 12 us"));
    CHECK(here.read("run.html").find("the receive window") != std::string::npos);
    here.write("wider.json", edited(here.read("run.json"), R"("early":11900)", R"("early":12000)"));
    const finished rejected = here.run("replay wider.json");
    CHECK(rejected.status == 1);
    CHECK(rejected.says("within the window"));
  }
}

TEST_CASE("TSCH: a clamp that cannot keep up is named as the cause") {
  const finished result = workspace().run("check" + small_line + " --early 14us --clamp 5us");
  CHECK(result.status == 1);
  CHECK(result.says("the clamp cannot keep up"));
  CHECK(result.says("fall 1 us further behind"));
}

TEST_CASE("TSCH: an exported model has the configuration's verdict") {
  const workspace here;
  for (const auto& [config, status] : {std::pair(safe_line, 0), std::pair(unsafe_line, 1)}) {
    REQUIRE(here.run("export" + config + " --clamp 6us --to uppaal --out m.xml").status == 0);
    CHECK(here.run("verify m.xml").status == status);
    CHECK(here.run("check" + config + " --model m.xml").status == status);
    REQUIRE(here.run("export" + config + " --clamp 6us --to tchecker --out m.tck").status == 0);
    CHECK(here.run("verify m.tck --labels bad").status == 1 - status);
  }
}

TEST_CASE("TSCH: an edited model decides, and one in which nothing happens is not safe") {
  const workspace here;
  const std::string model = shipped("models/tsch.xta");
  here.write("eager.xta", edited(model, "silent[i] < period[i] - 1", "silent[i] < period[i] - 2"));
  CHECK(here.run("check" + unsafe_line + " --model eager.xta").status == 0);
  here.write("idle.xta", edited(edited(model, "turn = 0, x = 0", "x = 0"), "RUNNING { x <= 1 }", "RUNNING"));
  const finished idle = here.run("check" + unsafe_line + " --model idle.xta");
  CHECK(idle.status == 2);
  CHECK(idle.says("nodes 1 and 2 can never take a turn"));
}

TEST_CASE("TSCH: what is too large for the timed automata is refused by name") {
  const workspace here;
  const std::vector<std::array<std::string, 3>> cases{
      {"--nodes 3", "--nodes 101", "101 nodes"},
      {"--sync-period 3", "--sync-period 40000", "the sync-period of node 1"},
      {"--late 14us", "--late 40us --sync-error 1ns", "in units of 0.001 us"},
      {"--nodes 3", "--nodes 90 --sync-error 20us", "the number of choices"}};
  for (const auto& row : cases) {
    const finished result = here.run("check" + edited(safe_line, row[0], row[1]) + " --engine zones");
    CHECK(result.status == 2);
    CHECK_MESSAGE(result.says(row[2]), result.err);
  }
}

} // namespace tdmacheck::test
