#include "common/random.hpp"
#include "unit/zone/plain_dbm.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using namespace tdmacheck::zone;

namespace {

struct twins {
  dbm fast;
  test::plain_dbm plain;
};

void random_step(twins& z, test::random& draw, std::int64_t largest) {
  const std::int64_t clocks = z.fast.dimension() - 1;
  const auto x = draw.between<clock_id>(1, clocks);
  switch (draw.between(0, 7)) {
  case 0:
  case 1:
    z.plain.delay();
    z.fast.delay();
    break;
  case 2:
  case 3: {
    const std::int64_t value = draw.one_in(2) ? 0 : draw.between(0, largest);
    z.plain.reset(x, value);
    z.fast.reset(x, value);
    break;
  }
  case 4: {
    lu_bounds lu{{0}, {0}};
    for (std::int64_t k = 0; k < clocks; ++k) {
      lu.lower.push_back(draw.one_in(6) ? lu_bounds::none : draw.between(0, largest));
      lu.upper.push_back(draw.one_in(6) ? lu_bounds::none : draw.between(0, largest));
    }
    z.plain.extrapolate(lu);
    z.fast.extrapolate(lu);
    break;
  }
  default: {
    constraint c{x, draw.between<clock_id>(0, clocks),
                 bound::of(draw.between(-largest, largest), draw.one_in(2))};
    c = draw.one_in(2) ? c : c.complement();
    twins next = z;
    const bool inhabited = next.plain.constrain(c);
    REQUIRE(z.fast.admits(c) == inhabited);
    REQUIRE(next.fast.constrain(c) == inhabited);
    if (inhabited)
      z = next;
  }
  }
}

/// Walks at random until the steps run out or a bound overflows, which is then reported as true.
bool walk(const space& where, test::random& draw, std::int64_t largest) {
  twins z{dbm(where), test::plain_dbm(where.dimension() - 1)};
  std::vector<std::byte> packed(where.packed_bytes());
  std::vector<std::byte> packed_before(where.packed_bytes());
  try {
    for (int step = 0; step < 40; ++step) {
      const twins before = z;
      random_step(z, draw, largest);
      REQUIRE(z.plain.equals(z.fast));
      const relation expected{z.plain.within(before.plain), before.plain.within(z.plain)};
      REQUIRE(z.fast.compare(before.fast) == expected);
      REQUIRE(z.fast.first_cut(before.fast).has_value() != expected.superset);
      z.fast.pack(packed.data());
      before.fast.pack(packed_before.data());
      REQUIRE(where.compare_packed(packed.data(), packed_before.data()) == expected);
      dbm unpacked(where);
      unpacked.unpack(packed.data());
      REQUIRE(unpacked == z.fast);
    }
  } catch (const bound_overflow&) {
    return true;
  }
  return false;
}

} // namespace

TEST_CASE("every width and instruction set computes what plain loops compute") {
  test::random draw(1);
  for (const instructions set : {instructions::portable, best_instructions()})
    for (const auto& [bits, largest] : {std::pair<width, std::int64_t>{width::bits8, 4},
                                        {width::bits16, 200},
                                        {width::bits32, 10'000'000},
                                        {width::bits64, 1'000'000'000'000'000}})
      for (const std::size_t clocks : {1, 2, 3, 4, 7, 8, 15, 16, 19})
        for (int round = 0; round < 12; ++round)
          CHECK_FALSE(walk(space(clocks, bits, set), draw, largest));
}

TEST_CASE("at the edge of a width a result is exact or an overflow is reported") {
  test::random draw(2);
  for (const instructions set : {instructions::portable, best_instructions()})
    for (const auto& [bits, largest] : {std::pair<width, std::int64_t>{width::bits8, 62},
                                        {width::bits16, 8190},
                                        {width::bits32, 536'870'910}}) {
      REQUIRE(width_for(largest) == bits);
      REQUIRE(width_for(largest + 1) == wider(bits));
      int overflows = 0;
      for (int round = 0; round < 200; ++round)
        overflows += walk(space(draw.between<std::size_t>(2, 10), bits, set), draw, largest) ? 1 : 0;
      CHECK(overflows > 10);
      CHECK(overflows < 200);
    }
}

TEST_CASE("64 bits are the end") {
  CHECK_THROWS_AS(bound::at_most(bound::largest_value) + bound::at_most(1), bound_overflow);
  CHECK(bound::infinity() + bound::less(-5) == bound::infinity());
  CHECK_FALSE(wider(width::bits64));
  dbm z = dbm::universe(space(2, width::bits64));
  REQUIRE(z.constrain({1, 0, bound::at_most(bound::largest_value)}));
  CHECK_THROWS_AS((void)z.constrain({2, 1, bound::at_most(bound::largest_value)}), bound_overflow);
}
