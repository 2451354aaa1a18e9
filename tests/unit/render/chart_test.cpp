#include "document/chart.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using namespace tdmacheck::document;

namespace {

template <class Outline>
std::vector<Outline> with_role(const picture& drawn, const std::string& role) {
  std::vector<Outline> found;
  for (const shape& each : drawn.shapes)
    if (each.role == role)
      found.push_back(std::get<Outline>(each.outline));
  return found;
}

} // namespace

TEST_CASE("a chart has round ticks, and its points stand at them") {
  const picture drawn = picture_of({.y = {.title = "risk", .is_logarithmic = true},
                                    .lines = {{.name = "bound", .points = {{3, 0.5}, {20, 1e-3}, {37, 0}}}},
                                    .marks = {{.at = {20, 1e-3}, .text = "here"}},
                                    .bands = {{.low = 1e-4, .high = 1e-4, .name = "target"}}});
  const std::vector<label> ticks = with_role<label>(drawn, "tick");
  std::string texts;
  for (const label& each : ticks)
    texts += each.text + " ";
  REQUIRE(texts == "0 5 10 15 20 25 30 35 40 0.0001 0.001 0.01 0.1 1 ");
  const point mark = with_role<circle>(drawn, "mark").at(0).centre;
  CHECK(mark.x == doctest::Approx(std::ranges::find(ticks, "20", &label::text)->at.x));
  CHECK(std::abs(mark.y - std::ranges::find(ticks, "0.001", &label::text)->at.y) < 5);
  CHECK(with_role<path>(drawn, "series").at(0).segments.size() == 2);
  CHECK(drawn.legend.size() == 2);
}

TEST_CASE("a chart of one point, or of none, has axes") {
  CHECK(with_role<label>(picture_of({}), "tick").size() == 6);
  const picture one = picture_of({.marks = {{.at = {7, 7}}}});
  CHECK(with_role<circle>(one, "mark").at(0).centre.x ==
        doctest::Approx(with_role<label>(one, "tick")[1].at.x));
}
