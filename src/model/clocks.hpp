#pragma once

#include "model/machine.hpp"
#include "model/network.hpp"

/// What a network does to clocks beyond resetting them: it may stop them, and give one the value of another.
namespace tdmacheck::model {

inline bool may_stop(const clock_rate& given) { return given.rate != program::one; }
bool has_stopwatches(const network& net);
/// Throws an input_error that names `what`, if the network has any.
void refuse_stopwatches(const network& net, std::string_view what);

/// The clocks whose rate is 0 in `state`, in rising order. It is a fault if a rate is neither 0 nor 1, or a
/// clock is given both.
std::vector<std::uint32_t> stopped_clocks(const network& net, machine& state);

/// The assignments `x = y + c` of a network. An index that is not constant stands for its whole range.
class clock_copies {
public:
  explicit clock_copies(const network& net);

  [[nodiscard]] bool is_target(std::size_t clock) const;
  /// Throws an input_error if one of the two clocks is a target. Their difference would then stand for ever
  /// more differences of other clocks.
  void refuse_difference(std::size_t left, std::size_t right) const;
  /// Raises each clock's entry of `bounds` to what `needed` has for any clock that its value can get into.
  void raise_sources(std::vector<std::int64_t>& bounds, std::vector<std::int64_t> needed) const;

private:
  struct copy {
    interval targets;
    interval sources;
  };

  const network& net_;
  std::vector<copy> copies_;
};

} // namespace tdmacheck::model
