#pragma once

#include "analysis/sweep_row.hpp"

namespace tdmacheck::analysis {

/// How many rows are of some kind, and the first of them.
struct tally {
  std::int64_t count = 0;
  std::optional<sweep_row> witness;

  void add(const sweep_row& row) {
    if (count++ == 0)
      witness = row;
  }
};

/// What the zone explorer found on the cliques of one size. The message engine's verdicts are no evidence,
/// because on a clique its bounds are C1 to C3 themselves.
struct clique_evidence {
  std::int64_t all_hold = 0;
  tally unsafe_although_all_hold;
  /// By constraint.
  std::array<tally, 3> unsafe_where_it_alone_fails;
  std::array<tally, 3> safe_although_it_fails;

  /// Unset if the grid did not test it.
  [[nodiscard]] std::optional<bool> sufficient() const;
  [[nodiscard]] std::optional<bool> necessary(std::size_t constraint) const;
};

struct sweep_summary {
  /// Of the grid or shard, skipped ones included.
  point_id points = 0;
  std::int64_t safe = 0;
  std::int64_t unsafe = 0;
  std::int64_t unknown = 0;
  std::int64_t skipped = 0;
  /// Taken from an earlier run's file.
  std::int64_t resumed = 0;
  std::string first_skip{};
  /// Why the sweep ended early, if it did.
  std::string stopped{};
  notes roundings{};
  /// The file's name, if the model is an edited one.
  std::optional<std::string> edited_model{};
  /// The points at which it is vacuous, by cause.
  std::map<std::string, tally> vacuous{};

  /// By node count.
  std::map<std::int64_t, clique_evidence> cliques{};
  std::int64_t cliques_without_evidence = 0;
  /// Cliques of three or more whose verdict is not that of C1 to C3.
  tally contradictions{};

  /// With --lemmas: the claims, and what happens to them on the cliques of each set of failing constraints.
  struct lemma_evidence {
    std::int64_t points = 0;
    std::int64_t undecided = 0;
    std::map<std::string, std::int64_t> break_first;
    std::map<std::string, std::int64_t> broken;
  };
  std::vector<std::string> claims{};
  std::map<std::string, lemma_evidence> lemmas{};

  void add(const sweep_row& row);
  [[nodiscard]] std::int64_t rows() const { return safe + unsafe + unknown; }
  [[nodiscard]] bool has_undecided_lemmas() const;
  [[nodiscard]] std::int64_t pending() const { return points - rows() - skipped; }
};

} // namespace tdmacheck::analysis
