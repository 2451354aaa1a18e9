#include "common/random.hpp"
#include "explore/leap/course.hpp"
#include "explore/semantics/stepper.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "model/instance.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

namespace {

/// A ticker whose update is a few statements on three counters.
std::string random_counters(test::random& draw) {
  const std::vector<std::string> statements{"A++;",
                                            "A -= k;",
                                            "A = (A + k) % K;",
                                            "if (++A >= K) { A = 0; B++; }",
                                            "if (A % k == 0) B += 2;",
                                            "A = B / k;",
                                            "A = B * k - 5;",
                                            "A = B * C % K;",
                                            "A = (B + 1) <? K;",
                                            "A = (B - K) >? C;",
                                            "if (A < B) C++; else C--;",
                                            "if (A == B + K) C = 0;",
                                            "A = (A & 7) + (B > K);",
                                            "A = table[B / K % 4];",
                                            "for (i : int[0, 2]) A += i;",
                                            "if (A > K && B != C) return;"};
  std::string body = "a++;";
  for (std::int64_t count = draw.between(1, 3); count > 0; --count) {
    const std::int64_t rotation = draw.between(0, 2);
    for (const char c : statements[draw.between<std::size_t>(0, std::ssize(statements) - 1)]) {
      if (c >= 'A' && c <= 'C')
        body += static_cast<char>('a' + (c - 'A' + rotation) % 3);
      else
        body += c;
    }
  }
  return fmt::format("const int k = {}, K = {}, table[4] = {{3, 1, 4, 1}}; int[-3000, 3000] a, b, c;\n"
                     "void count() {{ {} }}\n"
                     "process T() {{ clock x; state s {{ x <= 1 }}; init s;\n"
                     "  trans s -> s {{ guard x >= 1; assign count(), x = 0; }}; }}\nsystem T;",
                     draw.between(1, 9), draw.between(10, 90), body);
}

/// Holds the course to the stepper, tick by tick. Gives how many ticks that compared.
std::int64_t follow(const explore::course& found, explore::stepper& steps) {
  constexpr std::int64_t most_ticks = 4000;
  const std::vector<std::int64_t> initial = steps.state().memory;
  for (std::int64_t position = 1; position <= most_ticks; ++position) {
    const bool is_fired = steps.try_fire(steps.list_moves().front());
    steps.state().commit();
    REQUIRE(is_fired == (position <= found.length));
    if (!is_fired)
      return position;
    for (const explore::course::cell_use& use : found.uses) {
      std::int64_t expected = initial[use.cell];
      if (use.first_change <= position)
        expected = found.value_at(use, position);
      if (steps.state().memory[use.cell] != expected)
        FAIL("cell ", use.cell, " at position ", position);
    }
  }
  return most_ticks;
}

} // namespace

TEST_CASE("a course has the values of plain evaluation, and ends where that fails") {
  constexpr std::int64_t most_work = 5000;
  int accelerated = 0;
  int endless = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    test::random draw(seed);
    const language::source text{"m.xta", random_counters(draw)};
    INFO(text.text);
    const language::typed::document resolved = language::resolve(language::read_xta(text));
    const budget unlimited;
    const model::instance system(resolved, {}, unlimited);
    const explore::edge_index index(system.net());
    explore::stepper steps(index);
    explore::affine_machine machine(system.net().code);
    const explore::course found =
        explore::follow_course(index, explore::find_tickers(index).at(0), machine, steps.state(), most_work);
    accelerated += static_cast<int>(follow(found, steps) > 10 * found.work);
    endless += static_cast<int>(found.length == explore::course::never);
  }
  CHECK(accelerated >= 80);
  CHECK(endless >= 20);
}
