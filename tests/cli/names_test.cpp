#include "common/cases.hpp"
#include "common/random.hpp"
#include "common/workspace.hpp"
#include "protocols/gmac/slots/table.hpp"
#include "support/table.hpp"

#include <doctest/doctest.h>

#include <array>

using namespace tdmacheck;

namespace {

std::string awkward_name(test::random& draw) {
  static constexpr std::array pieces{"a",    "A",      "1",      "0",      ".",    ",",      ";",
                                     "|",    " ",      "#",      "=",      "-",    "&apos;", "&quot;",
                                     "sep=", "\uFEFF", "\u00A0", "\u200B", "node", "slot"};
  std::string name;
  for (auto left = draw.between(1, 3); left > 0; --left)
    name += pieces.at(draw.between<std::size_t>(0, pieces.size() - 1));
  return name;
}

std::string graphml(std::initializer_list<std::string> names) {
  std::string text = "<graphml><graph>";
  for (const std::string& name : names)
    text += "<node id=\"" + name + "\"/>";
  return text + "</graph></graphml>";
}

gmac::topology read(const test::workspace& here, const std::string& content) {
  notes remarks;
  return network::resolve_topology(test::settings_of("--topology " + here.write("net", content)), remarks);
}

} // namespace

TEST_CASE("every name that a network may have finds its slot again in a written table") {
  const test::workspace here;
  test::random draw(8);
  int accepted = 0;
  for (int k = 0; k < 3000; ++k) {
    const std::string name = awkward_name(draw);
    const std::string content = graphml({name, awkward_name(draw) + name, name + awkward_name(draw)});
    std::optional<gmac::topology> graph;
    try {
      graph = read(here, content);
    } catch (const input_error&) {
      continue;
    }
    ++accepted;
    std::string table = "node,slot\n";
    for (gmac::node_id node = 0; node < graph->size(); ++node)
      table += fmt::format("{},{}\n", csv_cell(graph->names[node]), node);
    const setting file{"tsn", here.write("slots.csv", table)};
    CAPTURE(table);
    REQUIRE(gmac::resolve_slots(&file, *graph) == gmac::resolve_slots(nullptr, *graph));
  }
  CHECK(accepted > 2500);
}

TEST_CASE("names that no table could hold or tell apart are refused") {
  const test::workspace here;
  CHECK_THROWS_WITH(read(here, "graph { a -- \"a \" }"),
                    doctest::Contains("'a' and 'a ' differ only in the spaces around them"));
  CHECK_THROWS_WITH(read(here, "graph { a -- \" \" }"), doctest::Contains("a node's name is empty"));
  CHECK(read(here, "graph { \"a \" -- b -- c -- \"a \" }").size() == 3);
}

TEST_CASE("a formula behind spaces is guarded too") {
  const test::workspace here;
  CHECK(csv_cell(read(here, graphml({" =1+1", "b"})).names[0]) == "'=1+1");
}

TEST_CASE("a reference to no character is refused in GraphML") {
  const test::workspace here;
  for (const std::string reference : {"&#0;", "&#x0;", "&#xD800;", "&#x110000;", "&#4294967393;"}) {
    CAPTURE(reference);
    CHECK_THROWS_WITH(read(here, graphml({"b", "a" + reference})),
                      doctest::Contains("stands for no character"));
  }
  CHECK(read(here, graphml({"&#233;", "&#x10FFFF;", "&amp;#0;"})).names ==
        std::vector<std::string>{"é", "\U0010FFFF", "&#0;"});
}
