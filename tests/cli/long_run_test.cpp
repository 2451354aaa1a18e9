#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck::test;

TEST_CASE("a run of millions of steps is written by its clocks, and replays") {
  // A line whose halves follow their outer ends, and so drift apart.
  constexpr int nodes = 3000;
  std::string slots = "node,slot\n";
  for (int node = 0; node < nodes; ++node)
    slots += fmt::format("{},{}\n", node, node < nodes / 2 ? node : nodes + nodes / 2 - 1 - node);
  const workspace here;
  here.write("slots.csv", slots);
  const std::string check =
      "check --topology line -N 3000 --tsn slots.csv -C 3000 --k0 9000 -t 2 --ppm 0 -g 4000";
  CHECK(here.run(check + " --trace run.json --report run.html").status == 1);
  const std::string trace = here.read("run.json");
  CHECK(nlohmann::json::parse(trace)["format"] == 2);
  CHECK(trace.size() < 5'000'000);
  const finished replayed = here.run("replay run.json --json");
  CHECK(replayed.status == 0);
  CHECK(nlohmann::json::parse(replayed.out)["steps"] > 1'000'000);

  const finished cut_short = here.run(check + " --time-limit 0.000001");
  CHECK(cut_short.status == 3);
  CHECK_FALSE(cut_short.says("No guard helps"));
}
