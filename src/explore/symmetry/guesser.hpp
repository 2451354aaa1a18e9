#pragma once

#include "explore/symmetry/normal_forms.hpp"
#include "model/network.hpp"

#include <map>
#include <span>

namespace tdmacheck::explore::symmetry {

/// Guesses what has to change places along with two processes, from what the network's rules mention. Names
/// and types play no part. A wrong guess costs only time, since the prover turns it down.
class guesser {
public:
  guesser(std::span<const form_id> rules, normal_forms& forms);

  /// The exchange's first id is that of `first`.
  std::optional<exchange> exchange_of(const model::process& first, const model::process& second);

private:
  /// A cell, a clock or a channel; or, as `within`, a cell with a constant that it is given or tested for.
  struct item {
    form::shape kind;
    std::uint32_t number;
    std::int64_t value = 0;
    friend auto operator<=>(const item&, const item&) = default;
  };
  /// How far an item leans towards the first process, and the round that found so.
  struct leaning {
    int round = 0;
    std::int64_t weight = 0;
    friend auto operator<=>(const leaning&, const leaning&) = default;
  };

  void mention(item mentioned);
  void read(form_id id);
  /// Notes what `value` may be: a constant, or the content of another cell.
  void relate(model::cell_id holder, form_id value);

  void spread_leanings();
  [[nodiscard]] bool pair_up(form::shape kind, pairing& pairs) const;
  [[nodiscard]] bool find_ids(exchange& guess) const;

  normal_forms& forms_;
  std::map<item, std::uint32_t> items_;
  /// By rule, the numbers of its items.
  std::vector<std::vector<std::uint32_t>> mentions_;
  /// By form, how many rules there were when it was last read.
  std::vector<std::size_t> read_in_;
  /// Cells of which one is copied to, or compared with, the other.
  std::set<std::pair<model::cell_id, model::cell_id>> flows_;
  /// By item.
  std::vector<leaning> leanings_;
};

} // namespace tdmacheck::explore::symmetry
