#pragma once

#include "protocols/tsch/runs/trace.hpp"
#include "support/budget.hpp"

namespace tdmacheck::tsch {

/// The offsets of a run whose steps are legal. Each is worked out on demand, from only those corrections that
/// it depends on.
///
/// In a slot no offset leaves the range of all offsets by more than a drift and an error, so with 63 bits of
/// slots and `max_duration` every sum here stays below 2^126.
class history {
public:
  /// Keeps both references.
  history(const trace& run, const budget& limits);

  /// How late the node begins that slot. Throws limit_reached at a limit.
  wide offset(node_id node, slots slot);
  /// The node's last correction before that slot.
  [[nodiscard]] std::optional<trace::correction> correction_before(node_id node, slots slot) const;
  /// The sum of the node's drifts before that slot.
  [[nodiscard]] wide drifted(node_id node, slots slot) const;

private:
  /// One correction of one of the trace's series.
  struct occurrence {
    std::size_t series;
    std::int64_t index;
  };
  /// From `slot` on, until the node's next stretch.
  struct stretch {
    slots slot;
    duration each_slot;
    wide before;
  };
  /// A node's *shift* is the sum of all its corrections so far. These are the shifts after `count`
  /// corrections of a series, from the index `first` on, which go up by `step` each.
  struct progression {
    std::int64_t first;
    std::int64_t count;
    wide shift;
    wide step;
  };

  /// A node's drift in one slot, and the last slot that it begins with that drift unchanged.
  struct pace {
    duration each_slot;
    slots until;
  };
  /// In some slots up to `until`, an offset is from `low` to `high`, plus `slope` for each slot since the
  /// first.
  struct corridor {
    wide low;
    wide high;
    duration slope;
    slots until;
  };

  [[nodiscard]] pace pace_at(node_id node, slots slot) const;
  [[nodiscard]] std::optional<corridor> corridor_of(node_id node, slots first, slots every) const;
  [[nodiscard]] std::int64_t surely_cut(occurrence next, wide own, wide step) const;
  [[nodiscard]] std::vector<std::size_t>::const_iterator first_series_from(node_id node, slots slot) const;
  [[nodiscard]] std::optional<occurrence> last_before(node_id node, slots slot) const;
  [[nodiscard]] std::optional<wide> known_shift(occurrence wanted) const;
  std::optional<wide> offset_or_ask(node_id node, slots slot);
  void work_towards(occurrence wanted);
  void append_shift(occurrence taken, wide shift);

  const trace& run_;
  const budget& limits_;
  /// By node, in order of slot.
  std::vector<std::vector<stretch>> stretches_;
  std::vector<std::vector<std::size_t>> series_of_;
  /// By series. A clamped correction depends on the one before it, so there all are kept, from the first on;
  /// of any other series only the one that was last asked for.
  std::vector<std::vector<progression>> shifts_;
  /// What is still to be worked out, the last first. A chain of sources can be too long for recursion.
  std::vector<occurrence> asked_;
  std::uint64_t work_ = 0;
};

} // namespace tdmacheck::tsch
