#include "zone/cover.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::zone {

bool cover_test::covers(std::span<const dbm> parts, const dbm& whole, std::size_t most_pieces) {
  pieces_left_ = most_pieces;
  piece(0, whole);
  return covers_piece(parts, 0);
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
