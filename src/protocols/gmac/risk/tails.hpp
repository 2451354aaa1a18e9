#pragma once

#include "protocols/gmac/risk/chain.hpp"

namespace tdmacheck::gmac::risk {

/// Which way everything errs that is rounded, pruned or cut short.
enum class side : std::uint8_t { lower, upper };

/// Multiplying by this covers what floating point can lose in a sum or product of ten million positive
/// numbers.
constexpr double outward(side towards) {
  constexpr double slack = 1e-8;
  return towards == side::upper ? 1 + slack : 1 - slack;
}

/// How far and how finely leads are told apart.
struct resolution {
  /// Leads are rounded to cells. A tick has about so many, which may be less than one.
  double cells_a_tick;
  /// Leads are followed until so few walks have more, of one from every opening,
  double negligible;
  /// or up to this one.
  ticks reach;
};

/// For each opening of a chain, a bound on the probability that the lead is at least so large.
class tails {
public:
  tails(const chain& walks, const timing& time, side towards, resolution wanted, const budget& limits);

  [[nodiscard]] double at_least(const chain::opening& start, std::size_t link, lineage::token fast,
                                wide lead) const;

  /// About where its last cell is.
  [[nodiscard]] wide longest_lead() const {
    return wide{blocks_.size()} * block_ * grid_.length / grid_.cells;
  }

  /// What it took, in products of two numbers and at most in bytes.
  [[nodiscard]] double work() const { return work_; }
  [[nodiscard]] std::size_t peak_bytes() const { return peak_bytes_; }
  [[nodiscard]] std::size_t bytes() const { return blocks_.size() * block_ * openings_ * sizeof(float); }
  /// The number of walks whose lead it could not tell: those that were pruned, or went beyond its last cell.
  [[nodiscard]] double unresolved() const { return unresolved_; }

  /// So many cells have this length.
  struct grid {
    wide cells;
    wide length;
  };

private:
  side towards_;
  grid grid_;
  std::size_t openings_;
  std::size_t block_ = 0;
  /// From the cell 1 on. Each has `block_` cells for every opening.
  std::vector<std::vector<float>> blocks_;
  double work_ = 0;
  std::size_t peak_bytes_ = 0;
  double unresolved_ = 0;
};

} // namespace tdmacheck::gmac::risk
