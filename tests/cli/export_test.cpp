#include "common/random.hpp"
#include "common/workspace.hpp"
#include "protocols/gmac/automata/automata.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <set>

namespace tdmacheck::test {
namespace {

const std::string timing = " --frame 4 --k0 10 -t 2 --min 99 --max 100";
const std::string long_line = " --topology line --nodes 70 -g 3 --frame 70 --k0 12 -t 3 --ppm 1";

/// A random tree, with some more links.
std::string random_links(random& draw) {
  std::string links = "source,target\n";
  const std::int64_t nodes = draw.between(2, 4);
  for (std::int64_t i = 1; i < nodes; ++i) {
    const std::int64_t parent = draw.between(0, i - 1);
    for (std::int64_t j = 0; j < i; ++j)
      if (j == parent || draw.one_in(4))
        links += fmt::format("{},{}\n", j, i);
  }
  return links;
}

TEST_CASE("lists of neighbours give the verdict of check, and read back for any configuration") {
  const workspace here;
  REQUIRE(here.run("export --to uppaal --out other.xml" + long_line).status == 0);
  random draw(13);
  std::set<int> verdicts;
  for (int round = 0; round < 16; ++round) {
    const std::map<std::string, std::string> values{{"topology", here.write("links.csv", random_links(draw))},
                                                    {"guard", std::to_string(draw.between(1, 4))},
                                                    {"frame", "4"},
                                                    {"k0", "10"},
                                                    {"tail", "2"},
                                                    {"min", "99"},
                                                    {"max", "100"}};
    settings given;
    std::string flags;
    for (const auto& [key, text] : values) {
      given.set({key, text});
      flags += fmt::format(" --{} {}", key, text);
    }
    CAPTURE(flags);
    CAPTURE(here.read("links.csv"));
    notes remarks;
    const gmac::configuration config = gmac::resolve(given, remarks);
    const auto lists = gmac::link_form::lists;
    here.write("m.xml", gmac::exported(config, protocol::checker::uppaal, {}, lists));
    here.write("m.tck", gmac::exported(config, protocol::checker::tchecker, {}, lists));
    const int expected = here.run("check --engine messages" + flags).status;
    verdicts.insert(expected);
    CHECK(here.run("verify m.xml").status == expected);
    CHECK(here.run("verify m.tck --labels bad").status == 1 - expected);
    CHECK(here.run("check --model other.xml" + flags).status == expected);
  }
  CHECK(verdicts == std::set{0, 1});
}

TEST_CASE("1,000 nodes export, in a size that follows the links") {
  const workspace here;
  const std::string command = "export --to uppaal --frame 1000 --k0 100 -g 3 -t 3 --ppm 1 --topology ";
  for (const auto& [network, most_bytes] : std::map<std::string, std::size_t>{
           {"line --nodes 1000", 40'000}, {"grid:40x25", 50'000}, {"clique --nodes 1000", 3'100'000}}) {
    const finished written = here.run(command + network);
    CHECK(written.status == 0);
    CHECK(written.out.size() < most_bytes);
    CHECK(here.run(command + network).out == written.out);
  }
  CHECK(here.run("export --to tchecker --nodes 1000 --frame 1000 --k0 100 -g 3 -t 3 --ppm 1")
            .says("limit of export to TChecker"));
}

TEST_CASE("every command that takes a model reads exported XML") {
  const workspace here;
  const std::string small = " --nodes 3" + timing;
  for (const std::string& origin : {long_line, " --nodes 2 -g 4" + timing}) {
    here.run("export --to uppaal --out m.xml" + origin);
    CHECK(here.run("check --model m.xml -g 1 --trace t.json" + small).status == 1);
    CHECK(here.run("replay t.json").err.empty());
    CHECK(here.run("sweep --model m.xml -g 1..2" + small).says("1 safe, 1 unsafe"));
    CHECK(here.run("prove gmac-clique --model m.xml -g 3" + small).status == 0);
    CHECK(here.run("export --to uppaal --model m.xml --out safe.xml -g 3" + small).status == 0);
    CHECK(here.run("verify safe.xml").status == 0);
    CHECK(here.run("export --to uppaal --model safe.xml -g 3" + small).out == here.read("safe.xml"));
    here.run("export --to uppaal --model m.xml --out unsafe.xml -g 1" + small);
    CHECK(here.run("verify unsafe.xml").status == 1);
  }
}

TEST_CASE("edits to exported XML count, and links that the configuration cannot reach are refused") {
  const workspace here;
  const std::string xml = here.run("export --to uppaal" + long_line).out;
  const auto check = [&](const std::string& from, const std::string& to) {
    here.write("m.xml", edited(xml, from, to));
    return here.run("check --model m.xml --nodes 3 -g 3" + timing);
  };
  CHECK(check("clk[i] = g + 1", "clk[i] = g + 1 ").status == 0);
  CHECK(check("clk[i] = g + 1", "clk[i] = k0 - 1").status == 1);
  CHECK(check("csn[i] &lt; n", "csn[i] &lt; n - 1").says("cannot replace these neighbour lists"));
  CHECK(check("const int heard_node[", "const bool link[N][N] = {{0}}; const int  heard_node[")
            .says("cannot replace these neighbour lists"));
  CHECK(check("clk[i] = g + 1", "clk[i] = most_heard").status == 2);
  here.run("export --to tchecker --out m.tck" + long_line);
  CHECK(here.run("check --model m.tck" + long_line).says("no constants"));
}

} // namespace
} // namespace tdmacheck::test
