#include "protocols/tsch/offsets/regret.hpp"

#include <cassert>

namespace tdmacheck::tsch {

std::optional<wide> regret::at(slots lead) const {
  const auto found = std::ranges::lower_bound(pieces_, lead, {}, &piece::last);
  if (found == pieces_.end() || found->first > lead)
    return std::nullopt;
  return found->at(lead);
}

regret regret::before(slots gained, wide cost) const {
  regret earlier = *this;
  for (piece& each : earlier.pieces_) {
    each.first -= gained;
    if (each.last != endless)
      each.last -= gained;
    each.value += cost;
  }
  return earlier;
}

// The cost is linear within a piece, so it is best to buy nothing, all, or just up to one of a piece's ends:
// to its last slot if it falls faster than the price, and else to its first.
regret regret::with_lead_for_sale(slots most, duration price) const {
  assert(most >= 0 && (most == 0 || price > 0));
  regret best = *this;
  if (most == 0)
    return best;
  const wide cost_of_all = wide{price} * most;
  best.lower_to(before(most, cost_of_all));
  for (const piece& each : pieces_) {
    const slots goal = each.fall > price ? each.last : each.first;
    best.lower_to(
        regret({.first = goal - most, .last = goal, .value = each.at(goal) + cost_of_all, .fall = price}));
  }
  return best;
}

void regret::keep_from(slots lead) {
  pieces_.erase(pieces_.begin(), std::ranges::lower_bound(pieces_, lead, {}, &piece::last));
  if (!pieces_.empty() && pieces_.front().first < lead) {
    pieces_.front().value = pieces_.front().at(lead);
    pieces_.front().first = lead;
  }
}

std::optional<wide> regret::keep_below(wide cap) {
  std::optional<wide> least;
  auto kept = pieces_.begin();
  for (; kept != pieces_.end() && kept->at(kept->last) >= cap; ++kept)
    if (const wide last = kept->at(kept->last); !least || last < *least)
      least = last;
  pieces_.erase(pieces_.begin(), kept);
  return least;
}

void regret::append(const piece& from, slots first, slots last) {
  if (first > last)
    return;
  const piece added{.first = first, .last = last, .value = from.at(first), .fall = from.fall};
  if (!pieces_.empty() && pieces_.back().last + 1 == first) {
    piece& previous = pieces_.back();
    if (previous.at(first) == added.value && (previous.fall == added.fall || first == last)) {
      previous.last = last;
      return;
    }
  }
  pieces_.push_back(added);
}

void regret::append_lower(const piece& mine, const piece& theirs, slots first, slots last) {
  const bool mine_starts_lower = mine.at(first) <= theirs.at(first);
  const piece& lower = mine_starts_lower ? mine : theirs;
  const piece& higher = mine_starts_lower ? theirs : mine;
  slots last_lower = last;
  if (higher.fall > lower.fall) {
    const wide until_they_cross = (higher.at(first) - lower.at(first)) / (higher.fall - lower.fall);
    last_lower = static_cast<slots>(std::min<wide>(last, first + until_they_cross));
  }
  append(lower, first, last_lower);
  append(higher, last_lower + 1, last);
}

void regret::lower_to(const regret& other) {
  assert(&other != this);
  const std::vector<piece> own = std::exchange(pieces_, {});
  pieces_.reserve(own.size() + other.pieces_.size());
  constexpr piece nowhere{.first = endless + 1, .last = endless + 1, .value = 0, .fall = 0};
  auto mine = own.begin();
  auto theirs = other.pieces_.begin();
  slots from = -endless;
  while (mine != own.end() || theirs != other.pieces_.end()) {
    const piece& a = mine != own.end() ? *mine : nowhere;
    const piece& b = theirs != other.pieces_.end() ? *theirs : nowhere;
    from = std::max(from, std::min(a.first, b.first));
    slots to = std::min(a.last, b.last);
    if (a.first > from) {
      to = std::min(to, a.first - 1);
      append(b, from, to);
    } else if (b.first > from) {
      to = std::min(to, b.first - 1);
      append(a, from, to);
    } else {
      append_lower(a, b, from, to);
    }
    if (a.last == to)
      ++mine;
    if (b.last == to)
      ++theirs;
    from = to + 1;
  }
}

} // namespace tdmacheck::tsch
