#pragma once

#include "zone/dbm.hpp"

#include <deque>

namespace tdmacheck::zone {

/// Decides whether a union of zones includes a zone, by subtracting one after the other. That can take
/// exponentially many pieces, so the caller caps them. Keeps its scratch zones between calls.
class cover_test {
public:
  /// True only if `parts` include `whole`; false if they do not, or if `most_pieces` did not suffice.
  bool covers(std::span<const dbm> parts, const dbm& whole, std::size_t most_pieces);
  /// Makes `grown` the union of the two if that is convex, and says whether it is.
  bool unite(dbm& grown, const dbm& other);

private:
  bool covers_piece(std::span<const dbm> parts, std::size_t depth);
  dbm& piece(std::size_t depth, const dbm& content);

  std::deque<dbm> pieces_;
  std::size_t pieces_left_ = 0;
};

} // namespace tdmacheck::zone
