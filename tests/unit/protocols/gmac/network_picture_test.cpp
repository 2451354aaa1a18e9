#include "common/cases.hpp"
#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/pictures/network_picture.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

namespace {

const std::string grid = "--topology grid:5x4 --frame 1129 --k0 200 --guard 30 --tail 2 --ppm 20";

} // namespace

TEST_CASE("among many tight links only the tightest are bold, and equals are drawn alike") {
  std::vector<drawing::ranked_link> ranked(1000, {.way = {0, 1}, .margin = 0.5});
  ranked[0].margin = 0;
  ranked[1].margin = 0.25;
  const std::vector<drawing::link_class> classes =
      drawing::classes_of(ranked, gmac::margin_scale_of(test::configured(grid)));
  REQUIRE(classes.size() == 3);
  CHECK(classes[0].meaning == "1 link with no margin");
  CHECK(classes[1].meaning == "1 link with a margin of +0.25 ticks");
  CHECK(classes[2].meaning == "998 links with a margin of +0.50 ticks");
  CHECK(classes[2].drawn_with.stroke == document::paint::grey);
}

TEST_CASE("links that are singled out are drawn, named in the legend and offered for picking") {
  document::result out("risk");
  gmac::configured(test::configured(grid))
      .add_picture(out, {}, {.links = {{6, 7}, {12, 7}}, .meaning = "the riskiest"}, {});
  const auto& drawn = std::get<document::picture>(out.body.back().content);
  CHECK(drawn.legend.front().meaning == "the riskiest");
  const auto marked = std::ranges::find(drawn.shapes, "singled-out", &document::shape::role);
  REQUIRE(marked != drawn.shapes.end());
  const auto& segments = std::get<document::path>(marked->outline).segments;
  REQUIRE(segments.size() == 4);
  CHECK(segments[2].to.y == drawn.explorable->nodes[12].at.y);
  CHECK(drawn.explorable->selections.front().links == std::vector<document::graph::ends>{{6, 7}, {12, 7}});
}
