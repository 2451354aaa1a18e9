#pragma once

#include "replay/folding.hpp"
#include "replay/model_replay.hpp"

namespace tdmacheck::replay {

/// For each process, whether `names` has it or its template. No names stand for all; an unknown one is
/// refused.
std::vector<bool> processes_named(const model::network& net, std::span<const std::string> names);

/// The steps in which a named process takes part, counted from 0. No names stand for all steps.
std::vector<std::size_t> steps_of(const model_replay& run, std::span<const std::string> names);

/// What is shown of a run: the steps of the named processes, folded, as far back from the end as
/// `most_entries` reach. Steps fold if they take the same edges, whatever their delays and values.
class outline {
public:
  /// `run` must outlive it.
  outline(const model_replay& run, std::span<const std::string> names, std::size_t most_entries);

  /// Their places count among the chosen steps.
  [[nodiscard]] const std::vector<stretch>& entries() const { return entries_; }
  /// The step at such a place, counted from 0.
  [[nodiscard]] std::size_t index(std::size_t place) const { return chosen_[place]; }
  [[nodiscard]] const model_replay::step& step(std::size_t place) const { return run_.steps[index(place)]; }

  [[nodiscard]] bool is_in_loop(const stretch& entry) const { return entry.first >= loop_; }
  /// A sentence on each kind of step that is left out.
  [[nodiscard]] std::vector<std::string> omissions() const;
  /// "7" or "7-12".
  [[nodiscard]] std::string numbers(std::size_t first, std::size_t length) const;
  /// Which steps a fold repeats, and how often.
  [[nodiscard]] std::string caption(const stretch& fold) const;
  /// The new values of variables, and for a fold also the old ones.
  [[nodiscard]] std::vector<std::string> changes(const stretch& entry) const;

private:
  [[nodiscard]] std::vector<stretch> fold_last(std::size_t count) const;

  const model_replay& run_;
  std::vector<std::string> names_;
  std::vector<std::size_t> chosen_;
  /// For each chosen step, a number for its edges and channel.
  std::vector<std::uint32_t> symbols_;
  /// The place at which the loop begins, or else the end.
  std::size_t loop_;
  std::vector<stretch> entries_;
};

/// Who takes which edge, as in "P: idle -> busy go!; Q: a -> b". Past `most` processes, the rest are counted.
std::string transition_text(const model_replay& run, const model_replay::step& taken, std::size_t most);

/// With commas. Past `most` items, the rest are counted.
std::string abridged(std::span<const std::string> items, std::size_t most);

} // namespace tdmacheck::replay
