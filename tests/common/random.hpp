#pragma once

#include <cstdint>
#include <random>

namespace tdmacheck::test {

/// Seeded draws that are the same with every standard library.
class random {
public:
  explicit random(std::uint64_t seed) : engine_(seed) {}

  template <class Integer = std::int64_t>
  Integer between(std::int64_t low, std::int64_t high) {
    const auto offset = engine_() % static_cast<std::uint64_t>(high - low + 1);
    return static_cast<Integer>(low + static_cast<std::int64_t>(offset));
  }
  bool one_in(std::int64_t count) { return between(1, count) == 1; }

private:
  std::mt19937_64 engine_;
};

} // namespace tdmacheck::test
