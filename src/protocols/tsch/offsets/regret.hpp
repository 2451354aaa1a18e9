#pragma once

#include "protocols/tsch/configuration.hpp"

namespace tdmacheck::tsch {

/// How far two tokens fall short of their ideal, against the slots by which the leader is ahead. It is linear
/// in pieces, so its size does not depend on the periods. More lead never costs more, and where it has no
/// value the tokens cannot go on.
class regret {
public:
  static constexpr slots endless = INT64_MAX / 4;

  /// From `first` to `last`, it is `value` and then `fall` less with each slot.
  struct piece {
    slots first;
    slots last;
    wide value;
    duration fall;

    [[nodiscard]] wide at(slots lead) const { return value - wide{fall} * (lead - first); }
  };

  /// Has no value anywhere.
  regret() = default;
  explicit regret(piece only) : pieces_{only} {}
  static regret none_from(slots lead) {
    return regret({.first = lead, .last = endless, .value = 0, .fall = 0});
  }

  [[nodiscard]] std::optional<wide> at(slots lead) const;
  [[nodiscard]] std::span<const piece> pieces() const { return pieces_; }

  /// The regret before a step that adds `gained` to the lead and costs `cost`.
  [[nodiscard]] regret before(slots gained, wide cost) const;
  /// The same if up to `most` slots of lead can first be bought, at `price` each.
  [[nodiscard]] regret with_lead_for_sale(slots most, duration price) const;
  /// Forgets all below this lead.
  void keep_from(slots lead);
  /// Forgets the pieces that are nowhere below this. Gives their least value, if there were any.
  std::optional<wide> keep_below(wide cap);
  /// Takes the other's value wherever that is less.
  void lower_to(const regret& other);

private:
  void append(const piece& from, slots first, slots last);
  void append_lower(const piece& mine, const piece& theirs, slots first, slots last);

  /// In order, without overlaps.
  std::vector<piece> pieces_;
};

} // namespace tdmacheck::tsch
