#pragma once

#include "model/value_analysis.hpp"
#include "replay/simulator.hpp"

#include <map>

namespace tdmacheck::replay {

/// Alur and Dill's regions, for the constants that a loop can meet. A loop that ends in the region in which
/// it began can be repeated for ever, with delays that may differ from round to round.
class regions {
public:
  /// `moved` are the edges of the loop, `start` any state on it, and `watched` what is evaluated along it.
  regions(const model::network& net, std::int64_t scale, const simulator::state& start,
          std::span<const model::participant> moved, const model::formula& watched);

  /// Equal for two states exactly if they lie in one region.
  [[nodiscard]] std::vector<std::int64_t> name_of(const simulator::state& s) const;

private:
  void note(const model::formula& f, model::value_analysis& values);

  const model::network& net_;
  std::int64_t scale_;
  std::int64_t largest_reset_ = 0;
  /// By clock; -1 for one that nothing reads.
  std::vector<std::int64_t> largest_;
  std::map<std::pair<std::size_t, std::size_t>, model::interval> differences_;
};

} // namespace tdmacheck::replay
