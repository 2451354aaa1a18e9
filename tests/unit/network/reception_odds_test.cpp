#include "common/workspace.hpp"
#include "network/reception_odds.hpp"

#include <doctest/doctest.h>

namespace tdmacheck::network {
namespace {

using doctest::Contains;

constexpr reception_odds quarter{.lost = 0.25, .heard = 0.75};

topology read(const std::string& text, const std::vector<setting>& flags = {}, bool for_risk = true) {
  const test::workspace folder;
  settings given;
  given.set({"topology", folder.write("links.csv", text)});
  for (const setting& flag : flags)
    given.set(flag);
  if (for_risk)
    count_every_delivering_link(given);
  notes unused;
  return resolve_topology(given, unused);
}

TEST_CASE("a loss is rounded once from its decimal") {
  for (const char* text : {"0.01", "1e-2", "1%", "1 %"}) {
    CHECK(odds_of_loss({"loss", text}).lost == 0.01);
    CHECK(odds_of_loss({"loss", text}).heard == 0.99);
  }
  CHECK(odds_of_loss({"loss", "1e-30"}).lost == 1e-30);
  CHECK(odds_of_loss({"loss", "0.99999999999999999999"}).heard == 1e-20);
  CHECK(odds_of_loss({"loss", "0"}).lost == 0);
  CHECK(odds_of_loss({"loss", "100%"}).heard == 0);
  for (const char* text : {"", "%", "5", "101%", "-0.1", "nan", "0x1", "1e-200", "1/100"})
    CHECK_THROWS_WITH_AS(odds_of_loss({"loss", text}), Contains("--loss"), input_error);
}

TEST_CASE("each arc has its own ratio, in node order") {
  const topology graph =
      read("src,dst,pdr\n2,1,0.9\n1,2,80%\n1,0,0.99999999999999999999\n0,1,\n0,2,0\n2,0,0.0\n");
  CHECK(has_delivery_ratios(graph));
  CHECK(graph.link_count() == 2);
  CHECK(odds_of(graph, {2, 1}, quarter).lost == 0.1);
  CHECK(odds_of(graph, {1, 2}, {}).lost == 0.2);
  CHECK(odds_of(graph, {1, 0}, {}).lost == 1e-20);
  CHECK(odds_of(graph, {0, 1}, quarter).lost == 0.25);
  CHECK_THROWS_WITH_AS(odds_of(graph, {0, 1}, {}), Contains("from 0 to 1 has no delivery ratio"),
                       input_error);
  CHECK_THROWS_WITH_AS(odds_of(graph, {0, 1}, {}), Contains("--loss"), input_error);
}

TEST_CASE("only a risk reads ratios without a threshold") {
  const std::string measured = "src,dst,pdr\n0,1,1e-25\n1,0,0.5\n";
  CHECK(odds_of(read(measured), {0, 1}, {}).heard == 1e-25);
  CHECK_THROWS_WITH_AS(read(measured, {}, false), Contains("--threshold"), input_error);
  CHECK_THROWS_WITH_AS(read("src,dst,pdr\n0,1,0.5\n"), Contains("one-way"), input_error);
  CHECK_THROWS_WITH_AS(read("src,dst,pdr\n0,1,80\n1,0,90\n"), Contains("'80'"), input_error);
  const topology plain = read("0 1\n1 2\n");
  CHECK(plain.is_symmetric());
  CHECK_FALSE(has_delivery_ratios(plain));
}

TEST_CASE("a mirrored arc takes its own ratio, or else its reverse's") {
  const topology graph = read("src,dst,weight\n0,1,0.9\n1,0,0.3\n1,2,0.8\n",
                              {{"threshold", "0.5"}, {"one-way", "mirror"}}, false);
  CHECK(odds_of(graph, {1, 0}, {}).heard == 0.3);
  CHECK(odds_of(graph, {2, 1}, {}).heard == 0.8);
}

TEST_CASE("an undirected link has its ratio both ways") {
  const topology graph = read("graph { a -- b [pdr=0.75] }");
  CHECK(odds_of(graph, {0, 1}, {}).lost == 0.25);
  CHECK(odds_of(graph, {1, 0}, {}).lost == 0.25);
}

TEST_CASE("an arc that no one probability describes is refused") {
  const topology weak = read("src,dst,pdr,weak\n0,1,0.5,yes\n1,0,,yes\n");
  CHECK(odds_of(weak, {0, 1}, {}).lost == 0.5);
  CHECK_THROWS_WITH_AS(odds_of(weak, {1, 0}, quarter), Contains("from 1 to 0 is weak"), input_error);

  const topology twice =
      read("src,dst,pdr\n0,1,0.9\n1,0,0.9\n0,1,0.8\n1,0,90%\n", {{"threshold", "0.5"}}, false);
  CHECK(odds_of(twice, {1, 0}, {}).heard == 0.9);
  CHECK_THROWS_WITH_AS(odds_of(twice, {0, 1}, quarter), Contains("0.9 and 0.8"), input_error);
  CHECK_THROWS_WITH_AS(read("src,dst,pdr\n0,1,0.9\n1,0,0.9\n0,1,0\n"), Contains("different delivery ratios"),
                       input_error);
}

} // namespace
} // namespace tdmacheck::network
