#include "protocols/gmac/risk/tails.hpp"

#include <Eigen/Core>

#include <cassert>
#include <cfloat>
#include <cmath>

namespace tdmacheck::gmac::risk {
namespace {

using state_id = chain::state_id;

constexpr std::size_t lanes = 8;
/// The cells that a term reads lie anywhere in memory, so they are fetched this many terms early.
constexpr std::size_t terms_ahead = 16;
using cell_group = Eigen::Array<double, lanes, 1>;

wide in_cells(wide length, tails::grid cut, side towards) {
  if (towards == side::upper)
    return ceil_div(length * cut.cells, cut.length);
  return floor_div(length * cut.cells, cut.length);
}

// With one kind of crystal a walk gains whole ticks, the drift of whole frames, and one remainder at the
// fork. A grid that divides the tick, and nearly divides a frame's drift, leaves little to round.
tails::grid grid_for(const chain& walks, const timing& time, side towards, double cells_a_tick) {
  duration tick = time.min;
  if (towards == side::upper && time.mixed)
    tick = std::ranges::max(*time.mixed, {}, &periods::min).min;
  if (cells_a_tick < 1)
    return {.cells = 1, .length = wide{tick} * std::llround(1 / cells_a_tick)};
  const auto rounding = [&](tails::grid cut) {
    const wide error = in_cells(walks.frame_gain, cut, towards) * cut.length - walks.frame_gain * cut.cells;
    return std::abs(static_cast<double>(error)) / static_cast<double>(cut.cells);
  };
  const std::int64_t fewest = std::llround(cells_a_tick);
  tails::grid best{.cells = fewest, .length = tick};
  for (std::int64_t cells = fewest + 1; cells <= fewest + fewest / 2; ++cells)
    if (const tails::grid finer{.cells = cells, .length = tick}; rounding(finer) < rounding(best))
      best = finer;
  return best;
}

float stored(double probability, side towards) {
  if (towards == side::lower)
    return std::nextafter(static_cast<float>(probability), 0.0F);
  if (probability == 0)
    return 0;
  return std::min(std::nextafter(static_cast<float>(probability), FLT_MAX), 1.0F);
}

// Let T[s](x) be the probability that a walk from the state s gains at least x cells. It is 1 up to x = 0,
// and then the sum of p·T[t](x − gain) over the transitions from s to t. Every cycle leaves a frame and so
// gains that frame's drift. A block of cells no wider than that therefore depends only on earlier blocks and
// earlier states, and one pass over the states settles it. Of the earlier cells a state keeps only as many
// as the transitions to it gain.
//
// With hardly any drift such blocks would be too narrow. A wider one is then passed over repeatedly, from a
// start on the safe side; since the sums are monotone, every pass leaves a bound.
class recursion {
public:
  recursion(const chain& walks, tails::grid cut, side towards, const budget& limits)
      : walks_(walks), towards_(towards), limits_(limits), rows_(walks.states()) {
    terms_.reserve(walks.transitions.size() + terms_ahead);
    for (const chain::transition& each : walks.transitions) {
      const wide shift = in_cells(each.gain, cut, towards);
      assert(0 <= shift && shift < UINT32_MAX);
      terms_.push_back(
          {.weight = each.probability * outward(towards), .cell = static_cast<std::size_t>(shift)});
      rows_[each.to].history = std::max(rows_[each.to].history, terms_.back().cell);
    }
    const auto drift = static_cast<std::size_t>(in_cells(walks.frame_gain, cut, towards));
    block_ = std::max(drift, lanes);
    is_settled_at_once_ = drift >= block_;
    lay_out_rows();
    for (std::size_t k = 0; k < terms_.size(); ++k)
      terms_[k].cell = rows_[walks.transitions[k].to].start - terms_[k].cell;
    terms_.resize(terms_.size() + terms_ahead);
    sum_.resize(block_);
  }

  [[nodiscard]] std::size_t block() const { return block_; }
  [[nodiscard]] std::span<double> block_of(state_id state) {
    return std::span(cells_).subspan(rows_[state].start + slid_, block_);
  }
  [[nodiscard]] double work() const { return work_; }
  [[nodiscard]] std::size_t bytes() const { return cells_.size() * sizeof(double); }

  void settle_block() {
    constexpr int most_passes = 100;
    std::ranges::fill(block_of(chain::fork), 0);
    std::ranges::fill(block_of(chain::pruned), towards_ == side::upper ? 1 : 0);
    if (is_settled_at_once_) {
      pass([&](state_id state) { add_up(state, block_of(state)); });
      return;
    }
    for (state_id state = chain::first_position; state < walks_.states(); ++state) {
      const double before = cells_[rows_[state].start + slid_ - 1];
      std::ranges::fill(block_of(state), towards_ == side::upper ? before : 0);
    }
    for (int passes = 0; passes < most_passes; ++passes)
      if (!improve_block())
        return;
  }

  void next_block() {
    slid_ += block_;
    if (slid_ <= most_slid_)
      return;
    for (const row& each : rows_) {
      double* front = &cells_[each.start - each.history];
      std::copy(front + slid_, front + slid_ + each.history, front);
    }
    slid_ = 0;
  }

private:
  /// The cells of one state.
  struct row {
    /// Where its block is before it has slid, and how many cells it has before that.
    std::size_t start = 0;
    std::size_t history = 1;
  };
  struct term {
    double weight;
    /// The one that the block's first cell reads, before it has slid.
    std::size_t cell;
  };

  void lay_out_rows() {
    std::size_t all_history = 0;
    for (const row& each : rows_)
      all_history += each.history;
    // Long histories are moved to the front only every few blocks.
    most_slid_ = block_ * (all_history / rows_.size() / (2 * block_));
    std::size_t size = 0;
    for (row& each : rows_) {
      each.start = size + each.history;
      size = each.start + most_slid_ + block_;
    }
    limits_.check(size * sizeof(double));
    cells_.assign(size, 1);
  }

  /// Takes a few cells at a time through all the terms, so that their sums stay in registers.
  void add_up(state_id state, std::span<double> sums) {
    const std::size_t first_term = walks_.first_transition[state];
    const std::size_t end_term = walks_.first_transition[state + 1];
    for (std::size_t first = 0; first < block_; first += lanes) {
      const std::size_t cell = std::min(first, block_ - lanes);
      const double* shifted = cells_.data() + slid_ + cell;
      cell_group sum = cell_group::Zero();
      for (std::size_t k = first_term; k < end_term; ++k) {
        __builtin_prefetch(shifted + terms_[k + terms_ahead].cell);
        sum += terms_[k].weight * Eigen::Map<const cell_group>(shifted + terms_[k].cell);
      }
      Eigen::Map<cell_group>(sums.data() + cell) = sum;
    }
  }

  template <class Step>
  void pass(const Step& settle) {
    constexpr state_id states_between_checks = 1024;
    for (state_id state = chain::first_position; state < walks_.states(); ++state) {
      if (state % states_between_checks == chain::first_position)
        limits_.check_time();
      settle(state);
    }
    work_ += static_cast<double>(walks_.transitions.size() * block_);
  }

  /// Whether it changed the end of some block noticeably.
  bool improve_block() {
    constexpr double noticeable = 1e-4;
    bool has_changed = false;
    pass([&](state_id state) {
      add_up(state, sum_);
      const std::span<double> settled = block_of(state);
      has_changed = has_changed || std::abs(sum_.back() - settled.back()) > noticeable * sum_.back();
      std::ranges::copy(sum_, settled.begin());
    });
    return has_changed;
  }

  const chain& walks_;
  side towards_;
  const budget& limits_;
  std::vector<row> rows_;
  std::vector<term> terms_;
  /// In cells: a block, how far all blocks have slid along their rows, and how far they can.
  std::size_t block_ = 0;
  std::size_t slid_ = 0;
  std::size_t most_slid_ = 0;
  bool is_settled_at_once_ = false;
  std::vector<double> cells_;
  std::vector<double> sum_;
  double work_ = 0;
};

} // namespace

tails::tails(const chain& walks, const timing& time, side towards, resolution wanted, const budget& limits)
    : towards_(towards), grid_(grid_for(walks, time, towards, wanted.cells_a_tick)),
      openings_(2 * walks.links.size()) {
  // Where the network splits, the tails never become negligible.
  constexpr std::size_t most_bytes = 400'000'000;
  constexpr double most_work = 3e10;
  const wide last_cell = in_cells(wide{wanted.reach} * time.max + walks.frame_gain, grid_, side::upper);
  double enough = wanted.negligible;
  if (towards == side::upper)
    enough += 2 * walks.pruned_walks;

  recursion solver(walks, grid_, towards, limits);
  block_ = solver.block();
  while (true) {
    solver.settle_block();
    limits.check(openings_ * block_ * sizeof(float));
    std::vector<float>& kept = blocks_.emplace_back();
    kept.reserve(openings_ * block_);
    unresolved_ = 0;
    for (const chain::link& each : walks.links)
      for (const chain::opening& start : each.openings) {
        for (const double probability : solver.block_of(start.to))
          kept.push_back(stored(probability, towards));
        unresolved_ += kept.back();
      }
    if (unresolved_ <= enough || wide{blocks_.size()} * block_ >= last_cell || bytes() >= most_bytes ||
        solver.work() >= most_work)
      break;
    solver.next_block();
  }
  work_ = solver.work();
  peak_bytes_ = solver.bytes() + bytes();
}

double tails::at_least(const chain::opening& start, std::size_t link, lineage::token fast, wide lead) const {
  // A walk gains whole cells, so on both sides it needs the next whole number of them.
  const wide needed = in_cells(lead - start.gain, grid_, side::upper);
  if (needed <= 0)
    return 1;
  const std::size_t known = blocks_.size() * block_;
  if (needed > wide{known} && towards_ == side::lower)
    return 0;
  const auto cell = static_cast<std::size_t>(std::min(needed, wide{known})) - 1;
  return blocks_[cell / block_][(2 * link + fast) * block_ + cell % block_];
}

} // namespace tdmacheck::gmac::risk
