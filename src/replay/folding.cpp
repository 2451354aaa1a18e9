#include "replay/folding.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <unordered_map>

namespace tdmacheck::replay {
namespace {

/// Fewer symbols are read more easily than a reference to them.
constexpr std::size_t shortest_fold = 4;
/// Keeps the time linear.
constexpr std::size_t most_candidates = 64;

/// Where the same few symbols have begun before.
class occurrences {
public:
  explicit occurrences(std::span<const std::uint32_t> symbols)
      : earliest_(symbols.size()), previous_(symbols.size()) {
    std::unordered_map<std::size_t, std::size_t> latest;
    for (std::size_t at = 0; at < symbols.size(); ++at) {
      const auto opening = symbols.subspan(at, std::min(shortest_fold, symbols.size() - at));
      const auto [known, is_new] = latest.try_emplace(boost::hash_range(opening.begin(), opening.end()), at);
      earliest_[at] = at;
      if (!is_new)
        earliest_[at] = earliest_[known->second];
      previous_[at] = known->second;
      known->second = at;
    }
  }

  /// The nearest first, and the earliest of all last.
  [[nodiscard]] std::vector<std::size_t> before(std::size_t at) const {
    std::vector<std::size_t> places;
    while (at != earliest_[at]) {
      if (places.size() < most_candidates)
        at = previous_[at];
      else
        at = earliest_[at];
      places.push_back(at);
    }
    return places;
  }

private:
  std::vector<std::size_t> earliest_;
  std::vector<std::size_t> previous_;
};

stretch fold_from(std::span<const std::uint32_t> symbols, std::size_t source, std::size_t at) {
  const auto rest = symbols.subspan(at);
  const auto difference = std::ranges::mismatch(rest, symbols.subspan(source)).in1;
  stretch fold{
      .first = at, .length = static_cast<std::size_t>(difference - rest.begin()), .distance = at - source};
  if (fold.rounds() != 0)
    fold.length = fold.rounds() * (at - source);
  return fold;
}

} // namespace

// Lempel and Ziv's greedy parse (LZ77): each stretch is the longest that has occurred before. It may overlap
// its source, which is then a block that repeats, and the source may hold folds itself, so that repetition
// within repetition needs nothing more.
std::vector<stretch> folded(std::span<const std::uint32_t> symbols) {
  const occurrences known(symbols);
  std::vector<stretch> stretches;
  for (std::size_t at = 0; at < symbols.size(); at = stretches.back().end()) {
    stretch best{.first = at};
    for (const std::size_t source : known.before(at)) {
      const stretch fold = fold_from(symbols, source, at);
      // Among equals a count reads best, and then the earliest source, which is likeliest to be spelt out.
      const bool is_better = fold.length > best.length || (fold.length == best.length && best.rounds() == 0);
      if (fold.length >= shortest_fold && is_better)
        best = fold;
    }
    stretches.push_back(best);
  }
  return stretches;
}

} // namespace tdmacheck::replay
