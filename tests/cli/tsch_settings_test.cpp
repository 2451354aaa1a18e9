#include "common/cases.hpp"
#include "common/workspace.hpp"
#include "protocols/tsch/settings/deployment.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using doctest::Contains;

namespace {

const std::string pair = "--topology line --nodes 2 --root 0 ";
const std::string window = " --slot 10ms --early 1ms --late 1ms ";
const std::string timing = window + "--ppm 20 --sync-period 100 ";
constexpr std::int64_t nanoseconds_a_microsecond = 1000;

tsch::deployment resolved(const std::string& flags) {
  notes remarks;
  const settings given = test::settings_of(flags);
  tsch::deployment values = tsch::resolve_deployment(given, tsch::resolve_layout(given, remarks), remarks);
  if (const std::optional<std::string> rule = tsch::broken_rule(values))
    throw input_error("{}", *rule);
  return values;
}

/// Each node but the root as node<sources/period, or the message that refuses the input.
doctest::String nodes_of(const std::string& flags) try {
  const tsch::configuration config = resolved(flags).config;
  std::vector<std::string> parts;
  for (tsch::node_id node = 0; node < config.graph().size(); ++node)
    if (node != config.net->root)
      parts.push_back(fmt::format("{}<{}/{}", config.graph().names[node],
                                  join(config.graph().names_of(config.net->sources[node]), ","),
                                  config.clocks[node].period));
  return join(parts, " ").c_str();
} catch (const input_error& error) {
  return error.what();
}

doctest::String with_file(const std::string& flag, const std::string& content,
                          const std::string& flags = "") {
  const test::workspace here;
  return nodes_of(fmt::format("{} {}{}{}", flag, here.write("file", content), timing, flags));
}

} // namespace

TEST_CASE("TSCH: a preset has its stack's window, less what the timer takes") {
  struct row {
    const char* name;
    std::int64_t slot, early, late, clamp;
  };
  // Worked by hand from each stack's source: 36 ticks of 32,768 Hz are 1,098.6 us, and 18 are 549.3 us.
  for (const row expected :
       {row{"contiki-ng/cc2538", 10'000, 938, 1098, 549}, row{"contiki-ng/nrf52840", 10'000, 940, 1100, 544},
        row{"contiki-ng/sky", 15'000, 938, 1098, 549}, row{"contiki-ng/z1", 15'000, 938, 1098, 549},
        row{"contiki-ng/cc26x0", 10'000, 725, 900, 450},
        row{"contiki-ng/simplelink-cc26xx", 10'000, 1335, 1495, 750},
        row{"contiki-ng/simplelink-cc13xx", 40'000, 540, 1464, 750},
        row{"contiki-ng/cooja", 10'000, 1100, 1100, 550}, row{"openwsn/10ms", 10'000, 938, 1098, 0},
        row{"openwsn/20ms", 20'000, 1151, 1311, 0}}) {
    INFO(std::string(expected.name));
    const tsch::configuration config = resolved(pair + "--ppm 20 --preset " + expected.name).config;
    CHECK(config.scale == 1'000'000'000);
    CHECK(config.slot == expected.slot * nanoseconds_a_microsecond);
    CHECK(config.early == expected.early * nanoseconds_a_microsecond);
    CHECK(config.late == expected.late * nanoseconds_a_microsecond);
    CHECK(config.clamp.value_or(0) == expected.clamp * nanoseconds_a_microsecond);
    CHECK(config.sync_error > 0);
  }
}

TEST_CASE("TSCH: flags override a preset, and without one nothing is added") {
  const std::string preset = pair + "--ppm 20 --preset contiki-ng/cooja ";
  CHECK(resolved(preset + "--rx-wait 1000us").config.clamp == 250'000);
  CHECK(!resolved(preset + "--clamp none").config.clamp);
  CHECK(resolved(preset + "--early 0us").config.window() == 0);
  CHECK(resolved(preset + "--sync-error 0us").config.sync_error == 0);
  const tsch::configuration plain = resolved(pair + timing).config;
  CHECK(!plain.clamp);
  CHECK(plain.sync_error == 0);
  CHECK(plain.clocks[1].drift == 200);
  const tsch::configuration standard =
      resolved(pair + "--slot 10ms --ppm 0.001 --sync-period 2 --tx-offset 2120us --rx-offset 1120us "
                      "--rx-wait 2200us --preamble 160us")
          .config;
  CHECK(standard.scale == 100'000'000'000);
  CHECK(standard.clocks[0].drift == 1);
  CHECK(standard.early == 84'000'000);
  CHECK(standard.late == 120'000'000);
}

TEST_CASE("TSCH: the period covers the timeout, the wait for a cell and the back-off") {
  const std::string plain = pair + window + "--ppm 20 ";
  CHECK(nodes_of(plain + "--sync-period 12.001s") == "1<0/1201");
  CHECK(nodes_of(plain + "--keepalive 12s") == "1<0/1200");
  const std::array cells{0, 4, 12, 28, 60, 92, 124, 156};
  for (std::size_t losses = 0; losses < cells.size(); ++losses)
    CHECK(resolved(plain + fmt::format("--keepalive 12s --slotframe 7 --losses {}", losses)).period ==
          1200 + 7 * (1 + cells[losses]));
  // Seven slots of 328 ticks last a little more than 70 ms.
  CHECK(nodes_of(pair + "--ppm 20 --preset contiki-ng/cc2538") == "1<0/6008");
  CHECK(nodes_of(pair + "--ppm 20 --preset contiki-ng/cc2538 --keepalive 12s") == "1<0/1208");
  CHECK(nodes_of(pair + "--ppm 20 --preset openwsn/20ms") == "1<0/1214");
}

TEST_CASE("TSCH: what is missing or contradictory is refused by name") {
  const std::string preset = pair + "--ppm 20 --preset contiki-ng/cc2538 ";
  CHECK(nodes_of(pair + "--preset contiki-ng/cc2538") == Contains("ppm is missing"));
  CHECK(nodes_of(pair + window + "--ppm 20") == Contains("sync-period is missing"));
  CHECK(nodes_of(pair + "--slot 10ms --ppm 20 --sync-period 5") == Contains("window is missing"));
  CHECK(nodes_of("--nodes 3" + timing) == Contains("give --root"));
  CHECK(nodes_of(pair + "--preset cc2538") == Contains("contiki-ng/cc2538"));
  CHECK(nodes_of(preset + "--keepalive 12") == Contains("with its unit"));
  CHECK(nodes_of(preset + "--keepalive 12s --sync-period 5") == Contains("both give the period"));
  CHECK(nodes_of(preset + "--rx-wait 2ms --early 1ms") == Contains("both give the window"));
  CHECK(nodes_of(preset + "--losses 8") == Contains("7 retries"));
  CHECK(nodes_of(preset + "--rx-wait 4ms") ==
        Contains("opens at 120 us, but the radio cannot listen before 250 us"));
  CHECK(nodes_of(preset + "--rx-wait 300us") == Contains("punctual frame"));
  CHECK(nodes_of(preset + "--early 5ms --late 6ms") ==
        Contains("early 5000 us and late 6000 us pass the slot of 10 ms"));
  CHECK(nodes_of(pair + window + "--ppm 20 --keepalive 1s --losses 1") == Contains("--slotframe"));
  CHECK(nodes_of(pair + window + "--ppm 20 --sync-period 10ms") == Contains("from 2 to"));
}

TEST_CASE("TSCH: --root gives every nearer neighbour that is sure to be heard") {
  CHECK(nodes_of("--topology grid:2x2 --root 0" + timing) == "1<0/100 2<0/100 3<1,2/100");
  CHECK(with_file("--topology", "source,target,weak\na,b,no\nb,c,no\na,c,yes\n", "--root a") ==
        "b<a/100 c<b/100");
  CHECK(with_file("--topology", "a b\nc d\n", "--root a") == Contains("2 nodes: c and d"));
  CHECK(with_file("--topology", "a b\n", "--root z") == Contains("no such node"));
}

TEST_CASE("TSCH: a table of sources is read as people save it") {
  for (const char* content :
       {"node,source\n1,0\n2,0\n2,1\n", "Time sources\r\nParent;Child\r\n0;2\r\n1;2\r\n;;\r\n0;1\r\n",
        ",Node ID,Time Source\n0,0,\n1,1,0.0\n2,2,0.0\n3,2,1.0\n", "node source\n0 -\n1 0\n2 0\n2 1\n"}) {
    INFO(std::string(content));
    CHECK(with_file("--sources", content) == "1<0/100 2<0,1/100");
    CHECK(with_file("--sources", content, "--topology line --nodes 3") == "1<0/100 2<0,1/100");
  }
  CHECK(with_file("--sources", "node,source\n1.0,0.0\n2,1\n2.0,0\n") == "1<0/100 2<0,1/100");
  CHECK(with_file("--sources", "node,source\nlab,r\nhall,Lab\n") == "lab<r/100 hall<lab/100");
  CHECK(with_file("--sources", "node,source\nlab,r\nLab,r\n") == Contains("may be one node or two"));
  CHECK(with_file("--sources", "1,0\n2,1\n") == Contains("header node,source is missing"));
  CHECK(with_file("--sources", "node,source\na,r\nb,c\nc,b\n") == Contains("cycle among the nodes b and c"));
  CHECK(with_file("--sources", "node,source\na,r\nb,s\n") == Contains("r and s have no time source"));
  CHECK(with_file("--sources", "node,source\n1,0\n", "--nodes 3") == Contains("0 and 2 have no time source"));
  CHECK(with_file("--sources", "node,source\n1,7\n", "--nodes 2") == Contains("has no node '7'"));
  CHECK(with_file("--sources", "node,source,source 2\na,r\nb,r,a\n") == Contains("a row of its own"));
  CHECK(with_file("--sources", "node,source,etx\n1,0,1.5\n") == Contains("--ignore etx"));
  CHECK(with_file("--sources", "node,source,etx\n1,0,1.5\n", "--nodes 2 --ignore etx") == "1<0/100");
  CHECK(with_file("--sources", "node,source\n1,0\n", "--root 1") == Contains("is node 0"));
}

TEST_CASE("TSCH: a node may have a period of its own") {
  const std::string line = "--topology line --nodes 3 --root 0";
  for (const char* content : {"node,sync-period\n2,250\n", "node;ppm;sync_period\n1;5;\n2;;2,5 s\n",
                              "node,Sync period (ms)\n2,2491\n", "node,sync-period\n,s\n2,2.5\n"}) {
    INFO(std::string(content));
    CHECK(with_file("--per-node", content, line) == "1<0/100 2<1/250");
  }
  CHECK(with_file("--per-node", "node,ka\n2,250\n", line + " --column sync-period=ka") == "1<0/100 2<1/250");
  CHECK(with_file("--sources", "node,source,sync-period\n1,0,\n2,1,250\n") == "1<0/100 2<1/250");
  CHECK(with_file("--topology", "graph { 2 [sync_period=250]; 2 -- 1 -- 0 }", "--root 0") ==
        "1<0/100 2<1/250");
  CHECK(with_file("--topology", "node,x,y,sync-period\n2,2,0,2.5s\n1,1,0,\n0,0,0,\n", "--root 0 --range 1") ==
        "1<0/100 2<1/250");
  CHECK(with_file("--per-node", "node,sync-period\n2,2.5\n", line) ==
        Contains("whole number of slots or a time"));
  CHECK(with_file("--per-node", "node,sync-period (min)\n2,2\n", line) == Contains("'2min'"));
  CHECK(with_file("--per-node", "node,sync-period\n2,5\n2,6\n", line) == Contains("already been given 5"));
  CHECK(with_file("--per-node", "node,sync-period\n2,1\n", line) == Contains("sync-period of node 2"));
}
