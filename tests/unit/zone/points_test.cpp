// Each operation against its definition on sets of points. Valuations lie on a grid of thirds, which has a
// point in every region of two clocks; witnesses lie on a grid of ninths, which separates those points.
#include "common/random.hpp"
#include "zone/cover.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

using namespace tdmacheck;
using namespace tdmacheck::zone;

namespace {

constexpr std::int64_t unit = 9;
constexpr std::int64_t horizon = 8 * unit;
using point = std::array<std::int64_t, 3>;

bool satisfies(const point& p, const constraint& c) {
  const std::int64_t difference = p[c.left] - p[c.right];
  return !c.limit.is_finite() || difference + (c.limit.is_strict() ? 1 : 0) <= c.limit.value() * unit;
}

bool holds(const dbm& z, const point& p) {
  for (clock_id i = 0; i < 3; ++i)
    for (clock_id j = 0; j < 3; ++j)
      if (!satisfies(p, {i, j, z.at(i, j)}))
        return false;
  return true;
}

template <class Predicate>
bool everywhere(const Predicate& predicate) {
  for (std::int64_t x = 0; x <= horizon; x += 3)
    for (std::int64_t y = 0; y <= horizon; y += 3)
      if (!predicate(point{0, x, y}))
        return false;
  return true;
}

template <class Predicate>
bool for_some_value(const Predicate& predicate) {
  for (std::int64_t value = 0; value <= 2 * horizon; ++value)
    if (predicate(value))
      return true;
  return false;
}

constraint random_constraint(test::random& draw) {
  const auto left = draw.between<clock_id>(0, 2);
  return {left, (left + draw.between<clock_id>(1, 2)) % 3, bound::of(draw.between(-3, 3), draw.one_in(2))};
}

dbm random_zone(test::random& draw) {
  dbm z = dbm::universe(space(2, width::bits16));
  for (auto count = draw.between(1, 5); count > 0; --count)
    if (dbm next = z; next.constrain(random_constraint(draw)))
      z = next;
  return z;
}

} // namespace

TEST_CASE("constraining, intersection and inclusion agree with sets of points") {
  test::random draw(3);
  for (int round = 0; round < 300; ++round) {
    const dbm a = random_zone(draw);
    const dbm b = random_zone(draw);
    const constraint c = random_constraint(draw);
    dbm cut = a;
    const bool cut_left = cut.constrain(c);
    CHECK(
        everywhere([&](point p) { return (cut_left && holds(cut, p)) == (holds(a, p) && satisfies(p, c)); }));
    CHECK(everywhere([&](point p) { return satisfies(p, c) != satisfies(p, c.complement()); }));
    dbm both = a;
    const bool meet = both.intersect(b);
    CHECK(meet != everywhere([&](point p) { return !holds(a, p) || !holds(b, p); }));
    CHECK(everywhere([&](point p) { return (meet && holds(both, p)) == (holds(a, p) && holds(b, p)); }));
    CHECK_FALSE((meet && a.separated_from(b)));
    CHECK(a.compare(b).subset == everywhere([&](point p) { return !holds(a, p) || holds(b, p); }));
  }
}

TEST_CASE("delay, past, reset and release agree with sets of points") {
  test::random draw(4);
  for (int round = 0; round < 60; ++round) {
    const dbm z = random_zone(draw);
    const auto x = draw.between<clock_id>(1, 2);
    const std::int64_t value = draw.between(0, 3);
    const auto shifted_into = [&](point p, std::int64_t sign) {
      return for_some_value([&](std::int64_t d) { return holds(z, {0, p[1] + sign * d, p[2] + sign * d}); });
    };
    const auto projects_into = [&](point p) {
      return for_some_value([&](std::int64_t old) { return p[x] = old, holds(z, p); });
    };
    dbm later = z, earlier = z, set = z, released = z;
    later.delay();
    earlier.past();
    set.reset(x, value);
    released.release(x);
    CHECK(everywhere([&](point p) { return holds(later, p) == shifted_into(p, -1); }));
    CHECK(everywhere([&](point p) { return holds(earlier, p) == shifted_into(p, 1); }));
    CHECK(everywhere([&](point p) { return holds(set, p) == (p[x] == value * unit && projects_into(p)); }));
    CHECK(everywhere([&](point p) { return holds(released, p) == projects_into(p); }));
    for (const dbm& result : {later, earlier, set, released}) {
      dbm closed = result;
      CHECK((closed.intersect(result) && closed == result));
    }
  }
}

TEST_CASE("extrapolation adds only points that a point of the zone simulates") {
  test::random draw(5);
  int grown = 0;
  for (int round = 0; round < 40; ++round) {
    const dbm z = random_zone(draw);
    const lu_bounds lu{{0, draw.between(-1, 3), draw.between(-1, 3)},
                       {0, draw.between(-1, 3), draw.between(-1, 3)}};
    dbm wide = z;
    wide.extrapolate(lu);
    grown += wide == z ? 0 : 1;
    const auto simulates = [&](clock_id x, std::int64_t by, std::int64_t value) {
      return by == value || (by < value ? by > lu.lower[x] * unit : value > lu.upper[x] * unit);
    };
    const auto simulated = [&](point p) {
      return for_some_value([&](std::int64_t x) {
        return simulates(1, x, p[1]) && for_some_value([&](std::int64_t y) {
                 return simulates(2, y, p[2]) && holds(z, {0, x, y});
               });
      });
    };
    CHECK(
        everywhere([&](point p) { return holds(z, p) ? holds(wide, p) : !holds(wide, p) || simulated(p); }));
  }
  CHECK(grown > 10);
}

TEST_CASE("a union covers its hull exactly when no point is missing") {
  test::random draw(6);
  cover_test cover;
  int covered = 0;
  for (int round = 0; round < 400; ++round) {
    std::vector<dbm> parts{random_zone(draw)};
    dbm hull = parts[0];
    for (auto count = draw.between(1, 4); count > 0; --count)
      hull.join(parts.emplace_back(random_zone(draw)));
    const auto in_union = [&](point p) {
      return std::ranges::any_of(parts, [&](const dbm& part) { return holds(part, p); });
    };
    CHECK(everywhere([&](point p) { return !in_union(p) || holds(hull, p); }));
    const bool exact = everywhere([&](point p) { return !holds(hull, p) || in_union(p); });
    CHECK(cover.covers(parts, hull, 10'000) == exact);
    CHECK((exact || !cover.covers(parts, hull, 1)));
    covered += exact ? 1 : 0;
  }
  CHECK(covered > 40);
  CHECK(covered < 360);
}

TEST_CASE("two zones unite exactly when their hull adds no point") {
  test::random draw(7);
  cover_test cover;
  int larger_than_both = 0;
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    const dbm a = random_zone(draw);
    const dbm b = random_zone(draw);
    dbm hull = a;
    hull.join(b);
    const bool exact = everywhere([&](point p) { return !holds(hull, p) || holds(a, p) || holds(b, p); });
    dbm grown = a;
    REQUIRE(cover.unite(grown, b) == exact);
    if (exact) {
      CHECK(grown == hull);
      larger_than_both += hull != a && hull != b;
    } else {
      CHECK(grown == a);
      ++refused;
    }
  }
  CHECK(larger_than_both > 20);
  CHECK(refused > 200);
}
