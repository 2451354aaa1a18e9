#include "common/cases.hpp"
#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using doctest::Contains;

namespace {

/// Each arc, as a>b or, if it is weak, a~b, and then each tolerance; or the message that refuses the input.
doctest::String resolved(const std::string& flags) try {
  notes remarks;
  const network::topology graph = network::resolve_topology(test::settings_of(flags), remarks);
  std::vector<std::string> parts;
  for (network::node_id a = 0; a < graph.size(); ++a)
    for (const network::node_id b : graph.listeners_of(a))
      parts.push_back(graph.names[a] + (graph.is_weak({a, b}) ? "~" : ">") + graph.names[b]);
  for (network::node_id k = 0; k < graph.ppm.size(); ++k)
    if (const std::optional<decimal>& own = graph.ppm[k])
      parts.push_back(graph.names[k] + "=" + own->text());
  return join(parts, " ").c_str();
} catch (const input_error& error) {
  return error.what();
}

doctest::String read(const std::string& content, const std::string& flags = "") {
  const test::workspace here;
  return resolved("--topology " + here.write("net", content) + " " + flags);
}

/// For the built-in network of two nodes.
doctest::String per_node(const std::string& content, const std::string& flags = "") {
  const test::workspace here;
  return resolved("--nodes 2 --per-node " + here.write("own", content) + " " + flags);
}

} // namespace

TEST_CASE("faulty links: directions are kept from every format") {
  for (const char* file :
       {"2 1\n1 2\n1 0\n", "to,from\n1,2\n2,1\n0,1\n", "digraph { 2 -> 1 [dir=both]; 0 -> 1 [dir=back] }",
        "<graphml><graph edgedefault='directed'><edge source='2' target='1' directed='false'/>"
        "<edge source='1' target='0'/></graph></graphml>"})
    CHECK(read(file, "--one-way keep") == "1>0 1>2 2>1");
  CHECK(read("digraph { a -> b }") == Contains("--one-way keep"));
  CHECK(read("hub b\nb hub.\n", "--one-way keep") == Contains("two spellings of one name"));
}

TEST_CASE("faulty links: every pair of strengths, under every choice") {
  struct row {
    const char* ratios;
    const char* keep;
    const char* drop;
    const char* mirror;
  };
  for (const row& each : {row{"a,b,0.8\nb,a,0.9", "a>b b>a", "a>b b>a", "a>b b>a"},
                          row{"a,b,0.8\nb,a,0.79", "a>b b~a", "a~b b~a", "a~b b~a"},
                          row{"a,b,0.8\nb,a,0.29", "a>b", "", "a>b b>a"},
                          row{"a,b,0.3\nb,a,0.5", "a~b b~a", "a~b b~a", "a~b b~a"},
                          row{"a,b,0.3", "a~b", "", "a~b b~a"}, row{"a,b,0.1\nb,a,0", "", "", ""}}) {
    const std::string file = std::string("src,dst,pdr\n") + each.ratios;
    const std::string flags = "--threshold 0.8 --weak-threshold 30% --one-way ";
    CHECK(read(file, flags + "keep") == each.keep);
    CHECK(read(file, flags + "drop") == each.drop);
    CHECK(read(file, flags + "mirror") == each.mirror);
  }
  const std::string flags = "--threshold 0.8 --weak-threshold 0.3";
  CHECK(read("src,dst,pdr\na,b,0.9\nb,a,0.5\n", flags) == "a>b b~a");
  CHECK(read("src,dst,pdr\na,b,0.5\n", flags) == Contains("1 one-way link (a -> b)"));
  CHECK(read("src,dst,pdr\na,b,0.9\nb,a,0.9\na,b,0.5\n", flags) == Contains("net:4: the link from a to b"));
}

TEST_CASE("faulty links: a weak range is compared exactly") {
  const std::string places = "node,x,y\n2,0.1,0\n1,0.4,0\n0,1.1,0\n";
  CHECK(read(places, "--range 0.3 --weak-range 0.7") == "0~1 1~0 1>2 2>1");
  CHECK(read(places, "--range 0.3 --weak-range 0.69999999999999999999") == "1>2 2>1");
  CHECK(read(places, "--range 0.3 --weak-range 0.3") == "1>2 2>1");
}

TEST_CASE("faulty links: a mark says that a link is weak") {
  const char* const graphml =
      "<graphml><key id='k' attr.name='weak'><default>true</default></key><graph><edge source='a' "
      "target='b'/><edge source='b' target='c'><data key='k'>false</data></edge></graph></graphml>";
  for (const char* file :
       {"from,to,weak\na,b,TRUE\nb,c,No\n", "from;to;Is Weak\na;b;1\nb;c;\n", "a b {'weak': True}\nb c {}\n",
        "graph { edge [weak=yes]; a -- b; b -- c [weak=0] }", graphml})
    CHECK(read(file) == "a~b b~a b>c c>b");
  CHECK(read("a b yes\n", "--column weak=3") == "a~b b~a");
  CHECK(read("from,to,pdr,weak\na,b,0,yes\nb,a,1,yes\n", "--threshold 0.5") == "a~b b~a");
  for (const std::string unclear : {"maybe", "2", "0.5", "?"})
    CHECK(read("from,to,weak\na,b," + unclear) == Contains(("has '" + unclear + "' for 'weak'").c_str()));
  CHECK(read("graph { a -- b [weak=true]; b -- a }") == Contains("both as weak and as not weak"));
  CHECK(read("graph { a [weak=true]; a -- b }") == Contains("'weak' has the value"));
}

TEST_CASE("faulty links: flags that contradict each other, or apply to nothing, are refused") {
  CHECK(read("a 0 0\nb 0 1\n", "--range 2 --weak-range 1") == Contains("below --range 2"));
  CHECK(read("a 0 0\nb 0 1\n", "--range 2 --one-way keep") == Contains("all work both ways"));
  CHECK(read("a b 0.9\n", "--threshold 0.5 --weak-threshold 0.6") == Contains("above --threshold 0.5"));
  CHECK(read("a b\n", "--weak-range 1") == Contains("--weak-range 1: this needs"));
  CHECK(read("a b\n", "--weak-threshold 0.1") == Contains("--weak-threshold 0.1: this needs"));
  for (const std::string flag : {"--weak-range 1", "--weak-threshold 0.1", "--one-way keep", "--ignore a"})
    CHECK(resolved("--nodes 2 " + flag) == Contains("not to a built-in topology"));
}

TEST_CASE("own tolerances: a table or the topology gives them") {
  const char* const expected = "0>1 1>0 0=2.5 1=40";
  for (const char* file :
       {"node,ppm\n1,40\n0,2.5\n1,40.0\n", "Crystals\nTolerance (ppm);ID\n±2,5 ppm;0\n40;01\n",
        "node,ppm,sync-period,x\n0,2.5,10,1\n1,4e1,20,2\n"})
    CHECK(per_node(file) == expected);
  CHECK(per_node("node,xo,volts\n0,2.5,3\n1,40,3\n", "--column ppm=xo --ignore volts") == expected);
  CHECK(per_node("node,ppm\n0,\n1,0\n") == "0>1 1>0 1=0");
  CHECK(read("node,x,y,ppm\n1,0,0,40\n0,0,1,2.5\n", "--range 1") == expected);
  CHECK(read("graph { node [ppm=40]; 1 -- 0; 0 [ppm=2.5] }") == expected);
  CHECK(read("<graphml><key id='k' attr.name='ppm'><default>40</default></key><graph><node id='1'/><node "
             "id='0'><data key='k'>2.5</data></node><edge source='0' target='1'/></graph></graphml>") ==
        expected);

  const test::workspace here;
  const std::string own = "--per-node " + here.write("own", "node,ppm,volts\n1,40,3\n") + " --ignore volts";
  CHECK(read("graph { 0 [ppm=2.5]; 0 -- 1 }", own) == expected);
  CHECK(read("graph { 1 [ppm=2.5]; 0 -- 1 }", own) == Contains("already been given 2.5"));
}

TEST_CASE("own tolerances: what cannot be one is refused by name") {
  for (const std::string value : {"-1", "1000000", "0.000000001", "n/a", "10-20", "\"1,000\""})
    CHECK(per_node("node,ppm\n0,5\n1," + value) == Contains("own:3: node 1 has the ppm"));
  CHECK(per_node("node,ppm\n0,999999.99999999\n") == "0>1 1>0 0=999999.99999999");
  CHECK(per_node("node,ppm\n2,5\n") == Contains("no node '2'"));
  CHECK(per_node("node,ppm\n1,5\n1,6\n") == Contains("node 1 has the ppm '6', but it has already"));
  CHECK(per_node("0,50\nnode,ppm\n1,5\n") == Contains("the header is below it"));
  CHECK(per_node("node,ppm\n0,2,5\n") == Contains("to the right of the header"));
  CHECK(per_node("node,ppm,volts\n0,2,3\n") == Contains("--ignore volts"));
  CHECK(per_node("node,sync-period\n0,5\n") == Contains("node,ppm is missing"));
  CHECK(per_node("node,ppm\n0,\n") == Contains("no node is given a ppm"));
  CHECK(read("graph { a [ppm=5]; a -- b; a [ppm=6] }") == Contains("node a has the ppm '6'"));
  CHECK(read("from,to,ppm\na,b,5\n") == Contains("a tolerance belongs to a node"));
  CHECK(read("graph { ppm=5; a -- b }") == Contains("a tolerance belongs to a node"));
}

TEST_CASE("own tolerances: one poor crystal decides the verdict, and a table of slots cannot hide it") {
  const test::workspace here;
  here.write("plan.csv", "node,slot,ppm\n0,0,\n1,1,5000\n");
  const std::string check = "check --nodes 2 --frame 100 --k0 29 --guard 3 --tail 2 --ppm 20";
  CHECK(here.run(check).status == 0);
  const test::finished hidden = here.run(check + " --tsn plan.csv");
  CHECK(hidden.status == 2);
  CHECK(hidden.says("plan.csv:3: 'ppm' has the value '5000'"));
  CHECK(here.run(check + " --tsn plan.csv --per-node plan.csv --trace t.json").status == 1);
  CHECK(here.run("replay t.json").status == 0);
  CHECK(here.run(check + " --per-node plan.csv --trace plan.csv").status == 2);
}

TEST_CASE("faulty links: a weak one connects and collides, but keeps no clock in step") {
  const test::workspace here;
  here.write("p", "a 0 0\nb 1 0\nc 3 0\n");
  const std::string check = "check --topology p --frame 10 --k0 29 --guard 4 --tail 4 --ppm 20 --range ";
  CHECK(here.run(check + "2").status == 0);
  CHECK(here.run(check + "1").says("falls into 2 parts"));
  CHECK(here.run(check + "1 --weak-range 2 --tsn 0,1,0").says("nodes a and c both send in slot 0"));
  const test::finished weak = here.run(check + "1 --weak-range 2");
  CHECK(weak.status == 1);
  CHECK(weak.says("p (range 1, weak-range 2, 1 weak link)"));
}

TEST_CASE("faulty links: a sweep is not resumed on other directions, weak links or tolerances") {
  const test::workspace here;
  const auto sweep = [&](const std::string& links, const std::string& own) {
    here.write("links.csv", "from,to,weak\na,b,no\n" + links);
    here.write("own.csv", "node,ppm\n" + own);
    return here.run("sweep --topology links.csv --one-way keep --per-node own.csv --frame 10 --k0 29 "
                    "--guard 3..4 --tail 4 --ppm 20 --out grid.csv");
  };
  REQUIRE(sweep("b,a,no", "a,5").status == 0);
  CHECK(sweep("b,a,no", "a,5.0").status == 0);
  CHECK(sweep("", "a,5").says("another grid"));
  CHECK(sweep("b,a,yes", "a,5").says("another grid"));
  CHECK(sweep("b,a,no", "a,6").says("another grid"));
  CHECK(sweep("b,a,no", "b,5").says("another grid"));
}
