#pragma once

#include "protocols/gmac/messages/bounds.hpp"

/// The analogue of C1-C3 for any network, slots and faults.
namespace tdmacheck::gmac::derived {

/// A walk of the two-token game, as far as its lead depends on it: slots·k0·(max − min) + moves·min.
struct walk_size {
  slot slots = 0;
  /// Of the fast token.
  std::int64_t moves = 0;
  friend bool operator==(walk_size, walk_size) = default;
};

/// That one walk's lead does not cause one slip.
struct inequality {
  lineage::slip kind;
  walk_size walk;
  /// Those that have such a walk. All links have the heard tail, and it lists none.
  std::vector<arc> links{};
};

/// The inequalities together are the bounds of the message engine, for one kind of crystal. A walk that is
/// the worst at no ratio of drift to tick is left out. Nothing if the network can split. It reads only the
/// configuration's network, frame and faults.
std::optional<std::vector<inequality>> inequalities_of(const configuration& config, const budget& limits);

/// Drops each that the remaining ones and the side conditions imply, as far as Z3 can show it.
void drop_implied(std::vector<inequality>& all, const budget& limits);

/// Its two sides, in any kind of number. It holds if the left is less.
template <class Number>
struct parameters {
  Number k0;
  Number g;
  Number t;
  Number min;
  Number max;

  [[nodiscard]] std::pair<Number, Number> sides(lineage::slip kind, const Number& slots,
                                                const Number& moves) const {
    const Number lead = slots * k0 * (max - min) + moves * min;
    switch (kind) {
    case lineage::slip::late: return {lead, g * max};
    case lineage::slip::early: return {lead, (k0 - g - 1) * min};
    case lineage::slip::tail: return {(k0 - g - t) * max, (k0 - g - 1) * min};
    case lineage::slip::lost_tail: break;
    }
    return {lead + (k0 - g - t) * max, (k0 - g) * min};
  }
};

/// In the language of --constraint and of proofs.
std::string formula_of(const inequality& bound);

} // namespace tdmacheck::gmac::derived
