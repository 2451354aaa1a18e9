#include "zone/cover.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::zone {
namespace {

/// Whether some valuation of the hull of `a` and `b` breaks both bounds, of which each cuts into the hull.
/// Only a negative cycle through both complements can rule that out.
bool hull_escapes(const dbm& a, const constraint& of_a, const dbm& b, const constraint& of_b) {
  const auto hull_at = [&](clock_id left, clock_id right) {
    return std::max(a.at(left, right), b.at(left, right));
  };
  const bound cycle = of_a.limit.complement() + hull_at(of_a.left, of_b.right) + of_b.limit.complement() +
                      hull_at(of_b.left, of_a.right);
  return cycle >= bound::at_most(0);
}

} // namespace

bool cover_test::covers(std::span<const dbm> parts, const dbm& whole, std::size_t most_pieces) {
  pieces_left_ = most_pieces;
  piece(0, whole);
  return covers_piece(parts, 0);
}

// Most pairs are far from convex, and the first bounds in which they differ show it without any copy.
bool cover_test::unite(dbm& grown, const dbm& other) {
  const std::optional<constraint> own_cut = grown.first_cut(other);
  const std::optional<constraint> other_cut = other.first_cut(grown);
  if (own_cut && other_cut && hull_escapes(grown, *own_cut, other, *other_cut))
    return false;
  dbm& rest = piece(0, grown);
  rest.join(other);
  while (const std::optional<constraint> cut = grown.first_cut(rest)) {
    dbm& slice = piece(1, rest);
    if (slice.constrain(cut->complement()) && !slice.compare(other).subset)
      return false;
    if (!rest.constrain(*cut))
      break;
  }
  grown.join(other);
  return true;
}

dbm& cover_test::piece(std::size_t depth, const dbm& content) {
  assert(depth <= pieces_.size());
  if (depth == pieces_.size())
    return pieces_.emplace_back(content);
  pieces_[depth] = content;
  return pieces_[depth];
}

bool cover_test::covers_piece(std::span<const dbm> parts, std::size_t depth) {
  dbm& rest = pieces_[depth];
  if (std::ranges::any_of(parts, [&](const dbm& part) { return rest.compare(part).subset; }))
    return true;
  while (!parts.empty() && parts.front().separated_from(rest))
    parts = parts.subspan(1);
  // No single part includes the rest, so it takes at least two.
  if (parts.size() < 2)
    return false;
  // Slice off what lies outside the first part, one bound at a time; the others must cover each slice.
  while (const std::optional<constraint> cut = parts.front().first_cut(rest)) {
    if (pieces_left_ == 0)
      return false;
    --pieces_left_;
    if (piece(depth + 1, rest).constrain(cut->complement()) && !covers_piece(parts.subspan(1), depth + 1))
      return false;
    if (!rest.constrain(*cut))
      break;
  }
  return true;
}

} // namespace tdmacheck::zone
