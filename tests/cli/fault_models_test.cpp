#include "common/workspace.hpp"

#include <doctest/doctest.h>

namespace tdmacheck::test {
namespace {

const std::string timing = " --frame 5 --k0 10 --guard 3 --tail 3";
/// Safe as it is, and unsafe with any one of `faults`.
const std::string clique = " --ppm 30000" + timing;
const std::string with_faults = " --model $ROOT/models/gmac-faults.xta";

struct fault {
  std::string flags;
  std::string name;
};
const fault faults[] = {{.flags = " --nodes 3 --losses 1", .name = "lost messages"},
                        {.flags = " --nodes 3 --failures 1", .name = "a failed node"},
                        {.flags = " --topology weak.csv", .name = "weak links"},
                        {.flags = " --nodes 3 --per-node ppm.csv", .name = "mixed crystals"}};

void write_tables(const workspace& here) {
  here.write("weak.csv", "source,target,weak\n0,1,no\n1,2,no\n0,2,yes\n");
  here.write("ppm.csv", "node,ppm\n0,60000\n");
}

TEST_CASE("the model with faults gives the message engine's verdict, as a copy and as an export") {
  const workspace here;
  write_tables(here);
  const auto check_all_give = [&](const std::string& flags, int status) {
    CAPTURE(flags);
    CHECK(here.run("check --engine messages" + flags).status == status);
    CHECK(here.run("check" + flags + with_faults).status == status);
    REQUIRE(here.run("export --to uppaal --out m.xml" + flags).status == 0);
    CHECK(here.run("verify m.xml").status == status);
    CHECK(here.run("check --model m.xml" + flags).status == status);
    REQUIRE(here.run("export --to tchecker --out m.tck" + flags).status == 0);
    CHECK(here.run("verify m.tck --labels bad").status == 1 - status);
  };
  check_all_give(" --nodes 3" + clique, 0);
  for (const fault& each : faults)
    check_all_give(each.flags + clique, 1);
  check_all_give(" --topology weak.csv --ppm 5000" + timing, 0);
  check_all_give(" --nodes 3 --losses 1 --failures 1 --ppm 5000" + timing, 0);
  CHECK(here.run("verify $ROOT/models/gmac-faults.xta").status == 0);
}

TEST_CASE("nothing is checked or proved in a model that cannot state the faults") {
  const workspace here;
  write_tables(here);
  for (const fault& each : faults) {
    CAPTURE(each.flags);
    const finished copy = here.run("check --model $ROOT/models/gmac.xta" + each.flags + clique);
    CHECK(copy.status == 2);
    CHECK(copy.says("gmac-faults.xta for " + each.name));
    for (const char* command : {"export --to uppaal --model $ROOT/models/gmac.xta", "prove gmac-clique",
                                "sweep --lemmas gmac-clique"}) {
      CAPTURE(command);
      const finished refused = here.run(command + each.flags + clique);
      CHECK(refused.status == 2);
      CHECK(refused.says("gmac-faults.xta"));
    }
  }
}

TEST_CASE("a copy of gmac.xta keeps a constant of its own that has the name of a fault") {
  const workspace here;
  const std::string own = edited(shipped("models/gmac.xta"), "typedef", "const int losses = 1;\ntypedef");
  here.write("m.xta", edited(own, "|| link[j][i]", "|| (link[j][i] && losses == 0)"));
  CHECK(here.run("check --nodes 3 --model m.xta" + clique).status == 1);
  CHECK(here.run("check --nodes 3 --model m.xta --losses 1" + clique).status == 2);
}

TEST_CASE("a copy of gmac.xta takes one-way links in their direction") {
  const workspace here;
  // Two listeners follow one source, but one listener cannot follow two.
  here.write("out.dot", "digraph { 0 -> 1; 0 -> 2 }");
  here.write("in.dot", "digraph { 1 -> 0; 2 -> 0 }");
  const std::string check = "check --one-way keep --model $ROOT/models/gmac.xta --ppm 10000" + timing;
  CHECK(here.run(check + " --topology out.dot").status == 0);
  CHECK(here.run(check + " --topology in.dot").status == 1);
}

TEST_CASE("the result of an edited model names the faults that were set") {
  const finished done = workspace().run("check --nodes 3 --losses 2 --failures 1" + clique + with_faults);
  CHECK(done.says("the model as written; at most 2 lost messages in the whole run; at most one node fails"));
}

TEST_CASE("the model with faults is exported up to its limits") {
  const workspace here;
  const std::string line = " --topology line --frame 1000 --k0 30 -g 5 -t 5 --ppm 1 --losses 1 --out big";
  CHECK(here.run("export --to uppaal --nodes 1000" + line).status == 0);
  CHECK(here.run("export --to tchecker --nodes 500" + line).status == 0);
  const finished refused = here.run("export --to tchecker --nodes 501" + line);
  CHECK(refused.status == 2);
  CHECK(refused.says("is 500"));
}

} // namespace
} // namespace tdmacheck::test
