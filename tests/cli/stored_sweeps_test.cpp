#include "common/workspace.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

namespace {

/// The commands with which release 0.1.0 wrote the files. A time limit stopped the second.
const std::string line = "sweep --topology line --nodes 3,4 --tsn 0,1,2 --clock 32768Hz --frame 100 --k0 29 "
                         "--guard 1..3,275us --tail 2 --ppm 0.5,200";
const std::string cliques =
    "sweep --nodes 2,3 --frame 6 --k0 10 --guard 1..7 --tail 2 --min 49 --max 50 --engine zones";

std::string stored(const std::string& name) { return test::shipped("tests/stored/0.1.0/sweep-" + name); }

} // namespace

TEST_CASE("a finished sweep of release 0.1.0 is what is written today, and resumes") {
  const test::workspace here;
  CHECK(here.run(line + " --out new.csv").status == 0);
  CHECK(here.read("new.csv") == stored("finished.csv"));
  here.write("old.csv", stored("finished.csv"));
  CHECK(here.run(line + " --out old.csv").says("8 results came from"));
  CHECK(here.read("old.csv") == stored("finished.csv"));
}

TEST_CASE("a sweep's shards of release 0.1.0 merge, also with one of today") {
  const test::workspace here;
  here.write("1.csv", stored("shard-1.csv"));
  here.write("2.csv", stored("shard-2.csv"));
  CHECK(
      here.run("merge 1.csv 2.csv --out old.csv").says("16 points: 3 safe, 5 unsafe, 0 unknown, 8 skipped"));
  CHECK(here.read("old.csv") == stored("finished.csv"));
  CHECK(here.run(line + " --shard 2/2 --out today.csv").status == 0);
  CHECK(here.run("merge 1.csv today.csv --out mixed.csv").status == 0);
  CHECK(here.read("mixed.csv") == stored("finished.csv"));
}

TEST_CASE("a half-finished sweep of release 0.1.0 resumes, and merges only then") {
  const test::workspace here;
  here.write("old.csv", stored("half-finished.csv"));
  CHECK(here.run("merge old.csv").says("this shard is not finished"));
  CHECK(here.run(cliques + " --out old.csv").says("5 results came from"));
  CHECK(here.run(cliques + " --out new.csv").status == 0);
  CHECK(here.read("old.csv") == here.read("new.csv"));
  CHECK(here.run("merge old.csv").says("14 points: 10 safe, 2 unsafe, 0 unknown, 2 skipped"));
}
