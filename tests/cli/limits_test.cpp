#include "common/workspace.hpp"
#include "support/budget.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using namespace tdmacheck::test;
using nlohmann::json;

namespace {

const std::string program = "timeout -s KILL 60 tdmacheck ";
const std::string terminated = "timeout --preserve-status -k 60 1 tdmacheck ";
const std::string timing = " $ROOT/tests/regressions/timing.toml ";

void check_unknown(const finished& done, const std::string& reason) {
  CHECK(done.status == 3);
  CHECK(json::parse(done.out).at("error") == "unknown: " + reason);
}

} // namespace

TEST_CASE("limits: a command that waits for a FIFO ends at its time limit or a signal") {
  const workspace here;
  REQUIRE(here.shell("mkfifo pipe").status == 0);
  for (const std::string command : {"verify pipe", "replay pipe", "check pipe"})
    check_unknown(here.shell(program + command + " --json --time-limit 0.1"), "the time limit was reached");
  check_unknown(here.shell(terminated + "export" + timing + "--nodes 3 --to uppaal --out pipe --json"),
                "the run was interrupted");
}

TEST_CASE("limits: reading a file obeys the memory limit") {
  check_unknown(workspace().shell("yes | " + program + "verify /dev/stdin --memory-limit 20MB --json"),
                "the memory limit was reached");
}

TEST_CASE("limits: a finished result waits for a slow reader") {
  const workspace here;
  const std::string command = program + "export" + timing + "--nodes 30 --to tchecker";
  const std::string whole = here.shell(command).out;
  REQUIRE(whole.size() > 65536); // More than a pipe holds.
  CHECK(here.shell(command + " --time-limit 2 | (sleep 4; cat)").out == whole);
  CHECK(here.shell(command + " --time-limit 2 --out /dev/stdout | (sleep 4; cat)").out == whole);
}

TEST_CASE("limits: solve slots gives its best so far, which check accepts") {
  const workspace here;
  const std::string site = timing + "--topology line --nodes 300 --k0 2000 ";
  const std::string search = "solve slots" + site + "--effort 10000 --out slots.csv --json";
  for (const std::string& command : {program + search + " --time-limit 1", terminated + search}) {
    const finished done = here.shell(command);
    REQUIRE(done.status == 0);
    const std::string guard = json::parse(done.out).at("guard").dump();
    CHECK(here.run(fmt::format("check{}--tsn slots.csv --guard {}", site, guard)).status == 0);
  }
}

TEST_CASE("limits: solve exits 0 only if it has found the boundary") {
  const finished done =
      workspace().shell(program + "solve ppm" + timing + "--nodes 1000 --time-limit 0.5 --json");
  if (json::parse(done.out).value("exact", false))
    CHECK(done.status == 0);
  else
    CHECK(done.status == 3);
}

TEST_CASE("limits: a cgroup's memory.high counts, as do its ancestors") {
  const workspace here;
  REQUIRE(here.shell("mkdir -p mount/outer/inner").status == 0);
  const std::string membership = here.write("cgroup", "0::/outer/inner\n");
  here.write("mount/outer/inner/memory.high", "max\n");
  CHECK(cgroup_memory_limit(membership, here.path("mount")) == UINT64_MAX);
  here.write("mount/outer/inner/memory.max", "3000\n");
  CHECK(cgroup_memory_limit(membership, here.path("mount")) == 3000);
  here.write("mount/outer/memory.high", "2000\n");
  CHECK(cgroup_memory_limit(membership, here.path("mount")) == 2000);
}
