#pragma once

#include "zone/detail/arithmetic.hpp"
#include "zone/detail/encoding.hpp"

#include <immintrin.h>

#include <cstring>
#include <type_traits>

namespace tdmacheck::zone::detail {

/// portable_kernels for AVX2. Eigen 3.4 picks its packets at compile time and has none for 16-bit or 64-bit
/// integers, so these use the compiler's vector types. Only functions marked here hold AVX2 code, which
/// keeps the binary portable. On vectors, `?:` chooses lane by lane.
struct avx2_kernels {
  template <class Raw>
  [[gnu::target("avx2")]] static bool relax(Raw* row, Raw lead, const Raw* via, std::uint32_t size) {
    if (size * sizeof(Raw) == short_block)
      return relax_by<short_block>(row, lead, via, size);
    return relax_by<long_block>(row, lead, via, size);
  }

  template <class Raw>
  [[gnu::target("avx2")]] static bool drop_above(Raw* row, Raw row_limit, const Raw* column_limits,
                                                 std::uint32_t size) {
    if (size * sizeof(Raw) == short_block)
      return drop_by<short_block>(row, row_limit, column_limits, size);
    return drop_by<long_block>(row, row_limit, column_limits, size);
  }

  template <class Raw>
  [[gnu::target("avx2")]] static relation compare(const Raw* a, const Raw* b, std::size_t size) {
    constexpr std::size_t step = long_block / sizeof(Raw);
    unsigned above = 0;
    unsigned below = 0;
    std::size_t k = 0;
    for (; k + step <= size; k += step) {
      above |= exceeds<long_block>(a + k, b + k);
      below |= exceeds<long_block>(b + k, a + k);
      if (above != 0 && below != 0)
        return {.subset = false, .superset = false};
    }
    if (k < size) {
      above |= exceeds<short_block>(a + k, b + k);
      below |= exceeds<short_block>(b + k, a + k);
    }
    return {.subset = above == 0, .superset = below == 0};
  }

  template <class Raw>
  [[gnu::target("avx2")]] static std::size_t first_below(const Raw* a, const Raw* b, std::size_t size) {
    for (std::size_t k = 0; k < size; k += short_block / sizeof(Raw))
      if (const unsigned bytes = exceeds<short_block>(b + k, a + k))
        return k + static_cast<std::size_t>(__builtin_ctz(bytes)) / sizeof(Raw);
    return size;
  }

  /// Compiles a whole algorithm for AVX2, so that the kernels are inlined into its loops.
  template <class Algorithm>
  [[gnu::target("avx2"), gnu::flatten]] static auto run(const Algorithm& algorithm) {
    return algorithm();
  }

private:
  template <class Raw, std::size_t Bytes>
  struct lanes {
    using type [[gnu::vector_size(Bytes)]] = Raw;
    using wrapping [[gnu::vector_size(Bytes)]] = std::make_unsigned_t<Raw>;
  };

  template <std::size_t Bytes, class Raw>
  [[gnu::target("avx2")]] static typename lanes<Raw, Bytes>::type load(const Raw* from) {
    typename lanes<Raw, Bytes>::type loaded;
    std::memcpy(&loaded, from, Bytes);
    return loaded;
  }

  /// One bit for each byte of a comparison's result.
  template <class Mask>
  [[gnu::target("avx2")]] static unsigned bits(Mask mask) {
    if constexpr (sizeof(Mask) == short_block)
      return static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(mask)));
    else
      return static_cast<unsigned>(_mm256_movemask_epi8(reinterpret_cast<__m256i>(mask)));
  }

  template <std::size_t Bytes, class Raw>
  [[gnu::target("avx2")]] static unsigned exceeds(const Raw* a, const Raw* b) {
    return bits(load<Bytes>(a) > load<Bytes>(b));
  }

  template <std::size_t Bytes, class Raw>
  [[gnu::target("avx2")]] static bool relax_by(Raw* row, Raw lead, const Raw* via, std::uint32_t size) {
    using vector = typename lanes<Raw, Bytes>::type;
    using wrapping = typename lanes<Raw, Bytes>::wrapping; // Infinite lanes wrap, and are then discarded.
    using code = encoding<Raw>;
    const auto first = reinterpret_cast<wrapping>(vector{} + lead);
    unsigned unfit = 0;
    for (std::size_t k = 0; k < size; k += Bytes / sizeof(Raw)) {
      const vector step = load<Bytes>(via + k);
      const auto second = reinterpret_cast<wrapping>(step);
      const auto sum = reinterpret_cast<vector>(first + second - ((first | second) & 1));
      const vector old = load<Bytes>(row + k);
      const auto better = (sum < old) & (step != code::infinity);
      const vector result = better ? sum : old;
      std::memcpy(row + k, &result, Bytes);
      unfit |= bits(better & ((sum > code::largest) | (sum < Raw{-code::largest})));
    }
    return unfit == 0;
  }

  template <std::size_t Bytes, class Raw>
  [[gnu::target("avx2")]] static bool drop_by(Raw* row, Raw row_limit, const Raw* column_limits,
                                              std::uint32_t size) {
    using vector = typename lanes<Raw, Bytes>::type;
    unsigned changed = 0;
    for (std::size_t k = 0; k < size; k += Bytes / sizeof(Raw)) {
      const vector old = load<Bytes>(row + k);
      const auto dropped = (old > row_limit) | (old > load<Bytes>(column_limits + k));
      const vector result = dropped ? vector{} + encoding<Raw>::infinity : old;
      std::memcpy(row + k, &result, Bytes);
      changed |= bits(result != old);
    }
    return changed != 0;
  }
};

} // namespace tdmacheck::zone::detail
