#include "common/cases.hpp"
#include "common/workspace.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using namespace tdmacheck;

namespace {

/// The nodes in order, then the links; or the message that refuses the file.
std::string read(const std::string& name, const std::string& content, const std::string& flags = "") try {
  const test::workspace here;
  notes remarks;
  const gmac::topology graph = network::resolve_topology(
      test::settings_of("--topology " + here.write(name, content) + " " + flags), remarks);
  std::string text;
  for (const std::string& node : graph.names)
    text += node + " ";
  text += "|";
  for (gmac::node_id a = 0; a < graph.size(); ++a)
    for (const gmac::node_id b : graph.neighbours[a])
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
  for (const char* part :
       {"rounded to 1129", "rounded to 29", "9.0112 ticks, rounded to 9", "guard 9 ticks (274.7 us)"})
    CHECK_MESSAGE(done.says(part), part);
  CHECK(here.run("check $ROOT/models/deployment.toml --guard 70us").status == 1);
  CHECK(here.run("check $ROOT/models/deployment.toml --guard 1us").status == 2);
  CHECK(here.run("check $ROOT/models/small-clique.toml --guard 70us").says("--clock"));
}

TEST_CASE("the examples show margins, lineages and the groups of a split") {
  const test::workspace here;
  const test::finished hops = here.run("check $ROOT/models/multi-hop.toml");
  CHECK(hops.status == 0);
  CHECK(hops.says("+2.68 ticks (+81.9 us)"));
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
  CHECK(w.run("check --topology places.csv --allow-disconnected --range 5" + flags)
            .says(R"("nodes":3,"links":1)"));
  w.write("links.csv", "source,target\n");
  CHECK(w.run("check --topology links.csv" + flags)
            .says("links.csv:1: the file has a header, but no link below it"));
}

TEST_CASE("a quoted cell may hold line breaks, and lines are still counted") {
  CHECK(read("n.csv", "source,target,note\na,b,\"behind\n# the \"\"red\"\",\n\ndoor\"\nb,c,\n") ==
        "a b c | a-b b-c");
  CHECK(read("n.csv", "node;\"X\r\n(m)\";\"Y\r\n(m)\"\r\na;0;0\r\nb;3;4\r\n", "--range 5") == "a b | a-b");
  CHECK(read("n.txt", "a b # the \"red door\nb c\nc d # door\"\n") == "a b c d | a-b b-c c-d");
  CHECK(has(read("n.csv", "source,target,note\na,b,\"two\nlines\"\nc\n"), "n.csv:4: a link needs two"));
  CHECK(has(read("n.csv", "source,target\na,b\n\"b,c\nc,d\n"), "n.csv:3: a quotation mark"));
  CHECK(has(read("n.csv", "source,target\n\"a\nb\",c\n"), "line break"));
}

TEST_CASE("a name that starts with # is not lost as a comment") {
  CHECK(read("n.csv", "source,target\nhub,#1\n#1,#2\n#2,#3\n#x,y\n") == "hub #1 #2 #3 | hub-#1 #1-#2 #2-#3");
  CHECK(read("n.csv", "#1;#2\n#2;#3\n") == "#1 #2 #3 | #1-#2 #2-#3");
  CHECK(read("n.csv", "node,x,y\n#1,0,0\n#2,1,0\n#3,2,0\nhub,3,0\n", "--range 1") ==
        "#1 #2 #3 hub | #1-#2 #2-#3 #3-hub");
  CHECK(has(read("n.csv", "node,x,y\n#1,0,0\na,1,0\nb,2,0\n", "--range 1"), "n.csv:2: '#1' may be a name"));
  CHECK(read("n.csv", "1,2\n#2,3\n# 1,3\n") == "1 2 | 1-2");
  CHECK(read("n.csv", "a,b\n#b,c\n") == "a b | a-b");
  CHECK(read("n.txt", "# see #2\n1 2\n#2 3\n") == "1 2 | 1-2");
  CHECK(read("n.csv", "from,to,ticket\n1,2,#77\n#2,3,\n") == "1 2 | 1-2");
}

TEST_CASE("a separator of thousands is never read as a decimal mark") {
  for (const char* clear :
       {"node,x,y\na,\"1,200.0\",0\nb,900.0,0\nc,1.2,0\n", "node;x;y\na;1.200,0;0\nb;900,0;0\nc;1,2;0\n",
        "node;x;y\na;1200;0\nb;900;0\nc;1,125;0,5\n", "node,x,y\na,1200,0\nb,900,0\nc,1.125,0\n",
        "node,x,y\na,\"1,200\",0\nb,900,0\nc,\"9,000.5\",0\n", "node;x;y\na;1.200;0\nb;900;0\nc;9.000,5;0\n",
        "node;x;y\na;1\u00A0200;0\nb;900;0\nc;9\u202F000,5;0\n"})
    CHECK(read("p.csv", clear, "--range 300") == "a b c | a-b");
  CHECK(read("p.csv", "node;x;y\na;1,200;2,000\nb;1,500;2,400\n", "--range 0.5") == "a b | a-b");
  for (const char* ambiguous : {"node,x,y\na,\"1,200\",0\nb,900,0\n", "node;x;y\na;1.200;0\nb;900;0\n",
                                "node\tx\ty\na\t1,200\t0\nb\t900\t0.5\n", "node;x;y\na;1,200;0\nb;900;0\n"})
    CHECK(has(read("p.csv", ambiguous, "--range 300"), "p.csv:2: the coordinate '1"));
}

TEST_CASE("cells that have shifted to the right are refused") {
  CHECK(has(read("p.csv", "node,x,y\na,1,5,2,5\nb,1,2\n", "--range 1"), "p.csv:2: '2' stands to the right"));
  CHECK(has(read("p.txt", "node x y\nRoom 1 3 4\nHall 2 3 5\n", "--range 1"), "p.txt:2: '4' stands"));
  CHECK(has(read("r.csv", "src,dst,pdr\na,b,0,9\nb,a,0,9\n", "--threshold 0.5"), "r.csv:2: '9' stands"));
  CHECK(has(read("r.txt", "from to\nRoom 1 Room 2\n"), "r.txt:2: 'Room' stands"));
  CHECK(read("p.csv", "node,x,y\na,1,2,by the door\nb,1,3\n", "--range 1") == "a b | a-b");
  CHECK(has(read("r.txt", "from to\na b 2.5\n"), "--ignore 3"));
  CHECK(read("r.txt", "from to\na b 2.5\n", "--ignore 3") == "a b | a-b");
}

TEST_CASE("a header may be a comment, or have more words") {
  CHECK(read("p.txt", "# x y z\n1 0 0\n9 0 0\n2 0 0\n", "--range 1") == "0 1 2 | 0-2");
  CHECK(has(read("p.txt", "# x y coordinates\n1 0 0\n9 0 1\n2 0 3\n", "--range 1"), "'coordinates' has"));
  CHECK(has(read("r.txt", "# src dst pdr\n0 1 0.0\n"), "--threshold"));
  for (const std::string header :
       {"Source Node,Target Node", "from_id,to_id", "FromNodeId,ToNodeId", "TX MAC,RX MAC"})
    CHECK(read("e.csv", header + "\na,b\nb,c\n") == "a b c | a-b b-c");
  CHECK(read("e.txt", "tx_1 rx_1\ntx_2 rx_2\n") == "tx_1 rx_1 tx_2 rx_2 | tx_1-rx_1 tx_2-rx_2");
}

TEST_CASE("a name in another spelling finds its slot, and is refused among links") {
  const test::workspace w;
  const std::string check =
      "check --frame 100 --k0 29 --guard 8 --tail 2 --ppm 20 --json --topology links.csv";
  w.write("links.csv", "source,target\nHub,007\n007,8\n");
  w.write("slots.csv", "# node,slot\nhub,5\n7,3\n8.0,4\n");
  CHECK(w.run(check + " --tsn slots.csv").says(R"("tsn":[5,3,4])"));
  CHECK(has(read("e.csv", "Hub,7\n8,hub\n"), "e.csv:2: 'Hub' and 'hub' look like two spellings"));
  CHECK(has(read("e.csv", "6,7\n07,8\n"), "e.csv:2: '7' and '07' look like two spellings"));
  w.write("links.csv", "von,nach\nHub,7\n8,Hub\n");
  CHECK(w.run(check).says("2 parts, {von and nach}"));
  w.write("both.dot", "graph { Hub -- hub }");
  w.write("slots.csv", "node,slot\nHUB,5\n");
  CHECK(w.run(check + " --topology both.dot --tsn slots.csv").says("no node 'HUB'"));
}

TEST_CASE("DOT names do not fall apart, and subgraphs expand only within the limit") {
  for (const std::string name : {"room-1", "1a", "10.0.0.1", "a.1"}) {
    CHECK(has(read("g.dot", "graph { b -- " + name + " }"), name + " as several names"));
    CHECK(read("g.dot", "graph { b -- \"" + name + "\" }") == fmt::format("b {0} | b-{0}", name));
  }
  CHECK(read("g.dot", "graph { size=1.5; -1--2.5; {a b}--subgraph s{-1} }") ==
        "-1 2.5 a b | -1-2.5 -1-a -1-b");
  std::string left;
  std::string right;
  for (int k = 0; k < 5000; ++k) {
    left += fmt::format(" a{}", k);
    right += fmt::format(" b{}", k);
  }
  for (const char* form :
       {"graph {{ {{{}}} -- {{{}}} }}",
        "graph {{ subgraph l {{{}}} subgraph r {{{}}} subgraph l {{}} -- subgraph \"r\" {{}} }}"})
    CHECK(has(read("g.dot", fmt::format(fmt::runtime(form), left, right)), "the edges expand to more"));
}

TEST_CASE("an edge to a subgraph reaches the nodes of its edges, and a default keeps to its kind") {
  CHECK(read("g.dot", "graph { a -- subgraph { b -- c } }") == "a b c | a-b a-c b-c");
  CHECK(
      has(read("g.dot", "graph {\n a -- b\n b -> c }"), "g.dot:3: this is not valid DOT: a graph has edges"));
  CHECK(has(read("g.dot", "graph " + std::string(101, '{')), "limit of 100 levels"));
  CHECK(read("g.graphml", "<graphml><key id='r' for='node' attr.name='ratio'><default>1</default></key>"
                          "<graph><edge source='a' target='b'/></graph></graphml>") == "a b | a-b");
}

TEST_CASE("a row of totals is no node, and a row of units no link") {
  CHECK(has(read("p.csv", "node,x,y\na,1,2\nb,1,3\nTotal,2,5\n", "--range 1"),
            "p.csv:4: the last row, 'Total'"));
  CHECK(has(read("e.csv", "source,target\n1,2\n2,3\nSUM,5\n"), "e.csv:4: the last row"));
  CHECK(read("e.csv", "source,target\na,sum\nsum,b\n") == "a sum b | a-sum sum-b");
  CHECK(read("e.csv", "source,target,length\n,,m\na,b,3\n") == "a b | a-b");
}

TEST_CASE("a message quotes no escape sequence") {
  const test::workspace w;
  w.write("slots.csv", "node,slot\n\x1B[2Ja,0\n");
  CHECK(w.run("check $ROOT/models/small-clique.toml --tsn slots.csv").says("no node '?[2Ja'"));
}

TEST_CASE("only one column holds the delivery ratios, and losses are none") {
  CHECK(has(read("r.csv", "src,dst,pdr,pdr_std\na,b,0.9,0.1\nb,a,0.9,0.1\n", "--threshold 0.5"),
            "--ignore pdr_std"));
  CHECK(has(read("r.dot", "graph { a -- b [pdr=1]; b -- c [prr=0] }", "--threshold 0.5"),
            "both 'pdr' and 'prr'"));
  CHECK(has(read("r.csv", "src,dst,Loss ratio\na,b,0.1\nb,a,0.1\n", "--threshold 0.5"),
            "'Loss ratio' has the value"));
  for (const char* list : {"weight,PDR (%),src,dst\n0,90,a,b\n0,90,b,a\n1,10,b,c\n",
                           "src,dst,Packet reception rate\na,b,0.9\nb,a,1\nb,c,0\n",
                           "a b {'pdr': 0.9, 'weight': 0}\nb a {'weight': 0, 'pdr': 1}\nb c {'pdr': 0.1}\n"})
    CHECK(read("r.csv", list, "--threshold 0.5") == "a b c | a-b");
}

TEST_CASE("joined files keep all their rows, and a header among the rows is refused") {
  CHECK(read("e.csv", "Links\nsource,target\na,b\nb,c\n\xEF\xBB\xBF"
                      "Links\nsource,target\nc,d\n") == "a b c d | a-b b-c c-d");
  CHECK(read("p.csv", "node,x,y\na,0,0\nnode,x,y\nb,1,0\n", "--range 1") == "a b | a-b");
  CHECK(read("e.csv", "Floor,2\nsource,target\n1,2\n") == "1 2 | 1-2");
  for (const char* sorted : {"a,b\nsource,target\nt,b\n", "1,2\nsource,target\n", "a,b\nfrom,to\nb,c\n"})
    CHECK(
        has(read("e.csv", sorted), "e.csv:1: this looks like a link, but the header is below it, in line 2"));
  CHECK(has(read("p.csv", "a,0,0\nnode,x,y\ny,1,0\nz,2,0\n", "--range 1"),
            "p.csv:1: this looks like a position"));
  CHECK(has(read("e.csv", "Source,Target\na,b\nfrom,to\nb,c\n"), "e.csv:3: this looks like a header"));
  CHECK(has(read("p.csv", "node,x,y\na,0,0\nb,0,1\n\nMeasured in May\n", "--range 1"),
            "p.csv:5: 'Measured in May' lacks a coordinate"));
}

TEST_CASE("wherever the header stands, no link is lost") {
  for (std::size_t place = 0; place <= 20; ++place) {
    std::string list;
    for (std::size_t k = 0; k <= 20; ++k)
      list += (k == place ? "source,target\n" : "") + (k < 20 ? fmt::format("n{},n{}\n", k, k + 1) : "");
    const std::string result = read("e.csv", list);
    CAPTURE(result);
    CHECK((place == 0 ? std::ranges::count(result, '-') == 20 : has(result, "header")));
  }
}

TEST_CASE("quotation marks within a title or a cell are letters") {
  for (const std::string title : {"Survey of \"Hall B\", floor 2", "\"Hall B\" survey", "19\" racks"})
    CHECK(read("p.csv", title + "\nnode,x,y,note\na,0,0,19\" rack\nb,1,0,the \"big\" one\n", "--range 1") ==
          "a b | a-b");
  CHECK(has(read("e.csv", "source,target\n\"a\"x,\"b\",c\n"), "e.csv:2: a quotation mark"));
}

TEST_CASE("names that only look alike do not split a node") {
  for (const std::string other : {"SALLE É", "salle e\u0301", "salle  é", "salle\u00A0é", "salle é\u200B",
                                  "salle é\"", "salle é # by the door"})
    CHECK(has(read("e.csv", "source,target\na,salle é\nb," + other + "\n"), "two spellings of one name"));
  CHECK(read("e.csv", "source,target\ne,é\nRoom # 1,Room # 2\n") ==
        "e é Room # 1 Room # 2 | e-é Room # 1-Room # 2");
}

TEST_CASE("an adjacency matrix is not read as a list") {
  for (const char* matrix : {"0,1,0\n1,0,1\n0,1,0\n", ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n"})
    CHECK(has(read("m.csv", matrix), "adjacency matrix"));
  CHECK(read("e.csv", "2,0,1\n3,0,1\n1,0,1\n") == "0 1 2 3 | 0-1 0-2 0-3");
}

TEST_CASE("a column is used only if no other could be meant") {
  const auto placed = [](const std::string& header, const std::string& flags = "") {
    return read("p.csv", header + "\na,0,0,0\nb,9,1,0\n", "--range 1 " + flags);
  };
  CHECK(placed("node,x_error,x (m),y (m)", "--ignore x_error") == "a b | a-b");
  CHECK(placed("node,Height (m),x,y") == "a b |");
  CHECK(has(placed("node,ceiling height,x,y"), "--ignore 'ceiling height'"));
  CHECK(has(placed("node,x old,x new,y"), "--column x=NAME"));
  CHECK(has(placed("node,x,x,y"), "both 'x' and 'x'"));
  CHECK(has(placed("node,x [m],y [m],z [cm]"), "different units"));
  CHECK(has(read("e.csv", "from,to,From,To\na,b,c,d\n"), "both 'from' and 'From'"));
  for (const std::string header : {"id,u,v", ",u,v"})
    CHECK(read("e.csv", header + "\n0,1,2\n1,2,3\n") == "1 2 3 | 1-2 2-3");
}

TEST_CASE("lists of neighbours and printed pairs are not read as names") {
  CHECK(has(read("e.csv", "node;neighbour\na;b, c\nb;c\n"), "e.csv:2: 'b, c' looks like several nodes"));
  for (const char* list : {"0: 1\n1: 2\n", "(0, 1)\n(1, 2)\n", "[0, 1],\n[1, 2],\n"})
    CHECK(has(read("e.txt", list), "two spellings of one name"));
}

TEST_CASE(
    "a number or truth value that is not understood is refused in every format, until a flag settles it") {
  for (const std::string value : {"0", "0.5", "-85 dBm", "90%", "1e-3", "FALSE", "no"})
    for (const char* form :
         {"from,to,q\na,b,\nb,c,{0}\n", "a b {{}}\nb c {{'note': 'x, y: z', 'q': {0}}}\n",
          "graph {{ a -- b; b -- c [q=\"{0}\"] }}", "graph {{ node [q=\"{0}\"]; a -- b -- c }}",
          "graph {{ q=\"{0}\"; a -- b -- c }}",
          ("<graphml><key id='q'/><graph><edge source='a' target='b'/>"
           "<edge source='b' target='c'><data key='q'>{0}</data></edge></graph></graphml>")}) {
      const std::string content = fmt::format(fmt::runtime(form), value);
      CAPTURE(content);
      CHECK(has(read("net", content), "--ignore q"));
      CHECK(read("net", content, "--ignore Q") == "a b c | a-b b-c");
      CHECK(read("net", fmt::format(fmt::runtime(form), "red")) == "a b c | a-b b-c");
    }
  CHECK(has(read("p", "node,x,y,co2_ppm\na,0,0,20\nb,0,1,9\n", "--range 1"), "--column ppm=co2_ppm"));
}

TEST_CASE("--column and --ignore repeat, are keys of a configuration, and must name something") {
  const test::workspace here;
  here.write("l.csv", "Von;Nach;\"Güte, neu\";Kanal;Raum\na;b;0,9;11;Flur\nb;a;1;11;Flur\nb;c;0;11;Hof\n");
  here.write("c.toml", "topology = 'l.csv'\ncolumn = ['source=Von', 'target=nach', 'ratio=Güte, neu']\n"
                       "ignore = 'Kanal'\nthreshold = 0.5\nallow-disconnected = true\n");
  const std::string check = "check --frame 100 --k0 29 --guard 8 --tail 2 --ppm 20 --json ";
  const test::finished done = here.run(check + "c.toml");
  CHECK(done.says(R"("nodes":3,"links":1)"));
  CHECK(done.says("Unused in l.csv: 'Kanal' and 'Raum'."));
  CHECK(
      here.run(check + "c.toml --ignore Kanal --ignore Rum").says("--ignore Rum: l.csv has no such column"));
  CHECK(here.run(check + "c.toml --column colour=Raum").says("expected ROLE=NAME"));
}

TEST_CASE("a file without a header is read only where it has one reading") {
  for (const char* weighted : {"a b 1\nb c 1\na c 0\n", "a b 0.9\nb c 0.1\n", "a b 99.5\nb c 98\na c 2\n",
                               "0 1 2\n1 3 4\n", "0 1 2\n1 3\n", "a b c\nb d e\n"})
    CHECK_MESSAGE(has(read("e", weighted), "--ignore 3"), weighted);
  CHECK(read("e", "a b 0.9\nb c 0.1\n", "--ignore 3") == "a b c | a-b b-c");
  CHECK(read("e", "a b 1\nb c 1\na c 1\n") == "a b c | a-b a-c b-c");
  CHECK(read("e", "0 1;\n1 2;\n") == "0 1 2 | 0-1 1-2");
  CHECK(has(read("e", "3 2\n1 2\n1 3\n"), "may count the nodes and links"));
  CHECK(read("e", "3 2\n1 2\n1 3\n", "--column source=1") == "1 2 3 | 1-2 1-3 2-3");
  const std::string numbers = "0 0 0\n5 0 0\n";
  CHECK(has(read("p", numbers, "--range 1"), "--column node=1"));
  CHECK(read("p", numbers, "--range 1 --column node=1") == "0 5 | 0-5");
  CHECK(read("p", numbers, "--range 1 --column x=1") == "0 1 |");
  CHECK(read("p", "1 7 2\n2 7 3\n3 9 9\n", "--range 1") == "1 2 3 | 1-2");
}

TEST_CASE("a network in parts is refused by every command, unless that is allowed") {
  const test::workspace here;
  here.write("e", "a b\nc d\nd e\n");
  const std::string flags = " --topology e --frame 10 --k0 29 --guard 8 --tail 2 --ppm 20";
  for (const std::string command :
       {"check", "sweep", "solve guard", "solve slots", "export --to uppaal", "prove gmac-clique"}) {
    const test::finished done = here.run(command + flags);
    CHECK(done.status == 2);
    CHECK_MESSAGE(done.says("2 parts, {a and b} and {c, d and e}"), command);
  }
  CHECK(here.run("check --allow-disconnected --guard 1 --trace t.json" + flags + " --guard 1").status == 1);
  CHECK(here.run("replay t.json").status == 0);
}

TEST_CASE("names beside ids name the nodes, and a table of slots may use either if it is clear which") {
  const test::workspace here;
  const std::string check =
      "check --frame 100 --k0 29 --guard 8 --tail 2 --ppm 20 --json --topology g --tsn s";
  here.write("s", "node,slot\n0,4\n1,5\n");
  here.write("g", "graph { 0 [name=gw]; 1 [name=leaf]; 1 -- 0 }");
  CHECK(here.run(check).says(R"("tsn":[4,5])"));
  CHECK(here.run(check).says(R"("names":["gw","leaf"])"));
  here.write("g", "graph { 0 [name=1]; 1 [name=0]; 1 -- 0 }");
  CHECK(here.run(check).says("the names or the ids"));
  CHECK(here.run(check + " --column node=name").says(R"("tsn":[4,5])"));
  CHECK(read("g", "graph { 0 [name=a]; 1 [name=a]; 1 -- 0 }") == "0 1 | 0-1");
}

TEST_CASE("yEd's arrows give the direction, and a ratio may have any length") {
  const auto drawn = [](const std::string& arrows) {
    return read("g", "<graphml><graph edgedefault='directed'><edge source='a' target='b'><data key='d'>"
                     "<y:Arrows " +
                         arrows + "/></data></edge></graph></graphml>");
  };
  CHECK(drawn("source='none' target='none'") == "a b | a-b");
  CHECK(drawn("source='standard' target='standard'") == "a b | a-b");
  CHECK(has(drawn("source='standard' target='none'"), "b -> a"));
  CHECK(read("g",
             "graph { a -- b [pdr=5e-01]; b -- c [pdr=0.4" + std::string(99, '9') +
                 "]; a -- c [pdr=3.3333333333333335e-300] }",
             "--threshold 0.5") == "a b c | a-b");
}
