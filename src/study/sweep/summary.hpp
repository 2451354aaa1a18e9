#pragma once

#include "study/sweep/row.hpp"

#include <cmath>

namespace tdmacheck::sweep {

/// How many rows are of some kind, and the first of them.
struct tally {
  std::int64_t count = 0;
  std::optional<row> witness;

  void add(const row& result);
};

/// The least and the greatest of some numbers.
struct extent {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;

  void add(double number);
  [[nodiscard]] bool is_empty() const { return least > greatest; }
};

struct necessity_evidence {
  tally unsafe_where_it_alone_fails;
  tally safe_although_it_fails;

  /// Unset if the grid did not test it.
  [[nodiscard]] std::optional<bool> necessary() const;
};

/// What the verdicts say of a set of constraints.
struct constraint_evidence {
  std::int64_t all_hold = 0;
  tally unsafe_although_all_hold;
  tally safe_although_one_fails;
  std::vector<necessity_evidence> by_constraint;

  /// `result` has a verdict, and `holds` is by constraint.
  void add(const row& result, const std::vector<bool>& holds);
  /// Unset if the grid did not test it.
  [[nodiscard]] std::optional<bool> sufficient() const;
};

/// What happens to a proof's claims on some of the points.
struct claim_evidence {
  std::int64_t points = 0;
  std::int64_t undecided = 0;
  /// By claim, the number of points.
  std::map<std::string, std::int64_t> break_first;
  std::map<std::string, std::int64_t> broken;
};

/// All that is kept of the rows, in memory that does not grow with their number.
struct summary {
  row_format format;
  /// Of the grid or shard, skipped ones included.
  point_id points = 0;
  std::int64_t safe = 0;
  std::int64_t unsafe = 0;
  std::int64_t unknown = 0;
  /// They do not count as unknown.
  tally errors{};
  /// By query of a user's own model, and then by `protocol::query_answer`.
  std::vector<std::array<tally, query_cells.size()>> by_query{};
  std::int64_t skipped = 0;
  /// Taken from an earlier run's file.
  std::int64_t resumed = 0;
  std::string first_skip{};
  /// Why the sweep ended early, if it did.
  std::string stopped{};
  notes roundings{};
  /// Its name, if one was checked.
  std::optional<std::string> users_model{};
  /// The points at which it is vacuous, by cause.
  std::map<std::string, tally> vacuous{};

  extent duty_cycle{};
  extent risk{};
  std::int64_t unknown_risks = 0;
  std::optional<double> acceptable_risk{};
  /// The points whose risk is at most that.
  tally acceptable{};

  /// Of the user's constraints.
  constraint_evidence tested{};

  /// Of the published ones, from the zone explorer. The verdicts of a protocol's own engine are no evidence,
  /// because its bounds restate the constraints.
  std::map<std::int64_t, constraint_evidence> evidence_by_nodes{};
  /// Points that the constraints speak of, and that the protocol's own engine decided.
  std::int64_t without_evidence = 0;
  /// Points at which the constraints are claimed to be exact, and give another verdict.
  tally contradictions{};

  /// With --lemmas: the claims, and their fate by the constraints that fail, in words.
  std::vector<std::string> claims{};
  std::map<std::string, claim_evidence> claims_by_case{};

  void add(const row& result);
  [[nodiscard]] std::int64_t rows() const { return safe + unsafe + unknown + errors.count; }
  /// Its message. Empty if there is none, or the row is from a file.
  [[nodiscard]] std::string first_error() const;
  [[nodiscard]] std::int64_t pending() const { return points - rows() - skipped; }
  [[nodiscard]] bool has_contradictions() const {
    return contradictions.count + tested.unsafe_although_all_hold.count != 0;
  }
  [[nodiscard]] bool has_undecided_claims() const;
};

} // namespace tdmacheck::sweep
