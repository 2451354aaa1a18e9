#include "common/cases.hpp"
#include "common/workspace.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using namespace tdmacheck;

namespace {

/// The nodes in order, then the links; or the message that refuses the file.
std::string read(const std::string& name, const std::string& content, const std::string& flags = "") try {
  const test::workspace here;
  tdma::notes remarks;
  const tdma::topology graph = tdma::resolve_topology(
      test::settings_of("--topology " + here.write(name, content) + " " + flags), remarks);
  std::string text;
  for (const std::string& node : graph.names)
    text += node + " ";
  text += "|";
  for (tdma::node_id a = 0; a < graph.size(); ++a)
    for (const tdma::node_id b : graph.neighbours[a])
      text += a < b ? " " + graph.names[a] + "-" + graph.names[b] : "";
  return text;
} catch (const input_error& error) {
  return error.what();
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

} // namespace

TEST_CASE("one network reads the same from every format") {
  const std::string expected = "küche b a | küche-b b-a";
  for (const char* list :
       {"küche b\nb a\n", "küche b {}\nb a {'weight': 2.5, 'colour': 'red'}\n", "küche b 2,5\nb a 3,5",
        "\xEF\xBB\xBFSource;Target;Length\r\n\r\nküche;b;2,5\r\n;;\r\n\"b\";\"a\";3\r\n",
        "Links on the second floor\n\nfrom,to\nküche,b\nb,a\n", "# comment\nküche\tb\nb   a # near\n",
        "kind,dst,src\nwire,b,küche\nair,a,b\n", "küche,b\nb,küche\nb,a\n"})
    CHECK(read("net.csv", list) == expected);
  CHECK(read("net.dot", "/* a */ strict graph g { label=a; küche [pos=\"1,2\"]; \"küche\" -- b -- a:n }") ==
        expected);
  CHECK(read("net.txt", "digraph { küche -> b -> küche; b -> a [dir=both] }") == expected);
  CHECK(read("net.graphml",
             "<graphml><graph edgedefault='undirected'><node id='küche'/><node id='b'/><node id='a'/>"
             "<edge source='b' target='a'/><edge source='b' target='küche'/></graph></graphml>") == expected);
  for (const char* positions : {"küche 0 0\nb 0.3 0.4\na 0.6 0.8\n",
                                "Floor plan\nY (m);X (m);Name\n0;0;küche\n0,4;0,3;b\n0,8;0,6;a\n",
                                "mac,x,y,z\nküche,0,0,-0.3\nb,0,4e-1,0\na,0,0,0.3\n"})
    CHECK(read("net.csv", positions, "--range 0.5") == expected);
}

TEST_CASE("integer names are ordered by value, and a heading above them is no link") {
  CHECK(read("e", "10 9\n9 2\n") == "2 9 10 | 2-9 9-10");
  CHECK(read("e", "My network\nu v\n10 9\n9 2\n") == "2 9 10 | 2-9 9-10");
  CHECK(read("e", "node1 node2\nnode3 node4\n") == "node1 node2 node3 node4 | node1-node2 node3-node4");
}

TEST_CASE("a distance is compared exactly") {
  CHECK(read("p", "a 0.1 0\nb 0.4 0\n", "--range 0.3") == "a b | a-b");
  CHECK(read("p", "a 0.1 0\nb 0.4000000000000000000001 0\n", "--range 0.3") == "a b |");
  CHECK(read("p", "a -0.2 0\nb 0.1 1.2e-16\nc -0.5 0\n", "--range 0.3") == "a b c | a-c");
}

TEST_CASE("one-way links are named, and the user chooses") {
  const std::string ratios = "src,dst,pdr\n0,1,0.9\n1,0,0.5\n1,2,0.8\n2,1,0.49\n";
  CHECK(has(read("r.csv", ratios), "--threshold"));
  CHECK(has(read("r.csv", ratios, "--threshold 0.5"), "1 one-way link (1 -> 2)"));
  CHECK(read("r.csv", ratios, "--threshold 0.5 --one-way drop") == "0 1 2 | 0-1");
  CHECK(read("r.csv", ratios, "--threshold 50% --one-way mirror") == "0 1 2 | 0-1 1-2");
  CHECK(has(read("r.csv", "src,dst\n0,1\n1,0\n1,2\n"), "1 -> 2"));
  CHECK(has(read("r.txt", "0 1\n1 0\n1 2\n2 1\n2 3\n"), "2 -> 3"));
  CHECK(has(read("r.dot", "digraph { a -> b }"), "a -> b"));
  CHECK(has(read("r.csv", "src,dst,pdr\n0,1,90\n", "--threshold 0.5"), "r.csv:2"));
}

TEST_CASE("a file that cannot be a topology is refused with the cause") {
  CHECK(has(read("p", "id x y\n1 21 23\n2 24 20\n"), "--range"));
  CHECK(has(read("p", "1 21.5 23\n2 24 20\n"), "--range"));
  CHECK(has(read("p", "1.5 2 3\n2.5 2 3\n", "--range 1"), "header"));
  CHECK(has(read("p", "id,lat,lon\na,1,2\n", "--range 1"), "latitude"));
  CHECK(has(read("p", "id,x,y\na,1,2\na,2,3\n", "--range 1"), "second position"));
  CHECK(has(read("e", "a b\nc\n"), "e:2: a link needs two"));
  CHECK(has(read("e", ""), "at least 2"));
  CHECK(has(read("g.dot", "graph { a -- }"), "not valid DOT"));
  CHECK(has(read("g.graphml", "<graphml>\n<graph>"), "XML"));
}

TEST_CASE("times become ticks and slots, and each rounding is printed") {
  const test::workspace here;
  const test::finished done =
      here.run("check $ROOT/models/deployment.toml --frame 1s --k0 0.885ms --guard 275us");
  CHECK(done.status == 0);
  for (const char* part : {"rounded to 1129", "rounded to 29", "9.0112 ticks, rounded to 9", "guard 9,"})
    CHECK_MESSAGE(done.says(part), part);
  CHECK(here.run("check $ROOT/models/deployment.toml --guard 70us").status == 1);
  CHECK(here.run("check $ROOT/models/deployment.toml --guard 1us").status == 2);
  CHECK(here.run("check $ROOT/models/small-clique.toml --guard 70us").says("--clock"));
}

TEST_CASE("the examples show margins, lineages and the groups of a split") {
  const test::workspace here;
  const test::finished hops = here.run("check $ROOT/models/multi-hop.toml");
  CHECK(hops.status == 0);
  CHECK(hops.says("+2.68 (+81.9 us)"));
  CHECK(hops.says("fast: gateway (0/0) > stairs (0/4)"));
  const test::finished split = here.run("check $ROOT/models/split.toml --trace run.json");
  CHECK(split.status == 1);
  CHECK(split.says("2 nodes: 0 and 1\n  2 nodes: 2 and 3"));
  CHECK(here.run("replay run.json").status == 0);
}

TEST_CASE("a table as a spreadsheet saves it") {
  const tdmacheck::test::workspace w;
  const std::string flags = " --frame 100 --k0 29 --guard 8 --tail 2 --ppm 20 --json";
  w.write("places.csv", "\xEF\xBB\xBF"
                        "Survey;;\r\n\r\nNODE;X;Y\r\n;m;m\r\n\"Zo\xC3\xAB\";\xE2\x88\x92"
                        "2,5;0\r\n;;\r\nb;2,5;0\r\nc;7,6;0\r\n");
  CHECK(w.run("check --topology places.csv --range 5" + flags).says(R"("nodes":3,"links":1)"));
  w.write("links.csv", "source,target\n");
  CHECK(w.run("check --topology links.csv" + flags)
            .says("links.csv:1: the file has a header, but no link below it"));
}
