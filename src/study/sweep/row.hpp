#pragma once

#include "study/sweep/axis.hpp"

namespace tdmacheck::sweep {

/// The result for one valid point.
struct row {
  point_id point = 0;
  protocol::sweep_point config{};
  /// By given column of the scheme.
  std::vector<std::string> given{};
  /// By optional column of the format.
  std::vector<std::string> optional{};
  /// By constant of the format.
  std::vector<std::int64_t> constants{};
  verdict answer = verdict::unknown;
  /// Set, with the answer `unknown`, if a user's model is invalid here or has a run-time error. A results
  /// file does not keep the message.
  std::optional<std::string> error{};
  /// By query of a user's own model.
  std::vector<protocol::query_answer> by_query{};
  protocol::engine used = protocol::engine::zones;
  /// By measured column of the scheme, or empty if they are not known.
  std::vector<double> measures{};
  /// In a sweep with risk: its upper bound for a frame, as it is written. Nothing if a limit left it unknown.
  std::optional<double> risk{};
  /// By constraint of the user's: whether it holds.
  std::vector<bool> meets{};
  /// With --lemmas: whether each invariant and lemma holds, where that is known.
  std::vector<std::optional<bool>> claims{};
  /// The invariants that break first, between spaces.
  std::string break_first{};
  /// What makes a user's model vacuous here, if anything. A results file does not keep it.
  std::string vacuous_because{};

  [[nodiscard]] std::int64_t nodes() const { return config.values.at(0); }
  [[nodiscard]] bool holds(std::size_t constraint) const { return config.slack.at(constraint) > 0; }
  [[nodiscard]] bool has_undecided_claim() const;
};

/// Its column, and its word in the header's last cell.
inline constexpr std::string_view risk_column = "risk";

/// In the order of `protocol::query_answer`.
inline constexpr std::array<std::string_view, 4> query_cells{"satisfied", "violated", "unknown", "error"};
inline constexpr std::string_view error_cell = query_cells.back();

/// What begins the words for a constant, the count of queries and a constraint in the header's last cell.
inline constexpr std::string_view constant_word = "set:";
inline constexpr std::string_view queries_word = "queries:";
inline constexpr std::string_view tested_word = "constraint:";

/// The cell of a measure that is infinite.
inline constexpr std::string_view unbounded_cell = "unbounded";

/// The least number of three digits that is at least `risk`.
double rounded_up(double risk);
/// Of one that is rounded up. Spreadsheets keep this form as it is.
std::string risk_cell(double risk);

/// The columns of one sweep's rows, which are, in this order:
///
///     resolved..., constants..., constraints..., verdict, engine, slacks..., given..., [scope,] optional...,
///     measured..., [risk,] tested..., point
///
/// A number that the scheme does not list is optional. It has a column only in a sweep that is given it, so a
/// protocol can gain parameters while the files that users keep stay valid.
///
/// A user's own model has no engine. In its place stands a verdict for each query, if there are several.
class row_format {
public:
  /// Without optional columns. `swept` must outlive it.
  explicit row_format(const protocol::definition& swept);

  /// Whether it is an optional parameter that had no column yet.
  bool add_if_optional(const std::string& parameter);
  void add_risk() { has_risk_ = true; }
  /// Of a user's model, which --set gives.
  void add_constant(std::string name) { constants_.push_back(std::move(name)); }
  void set_queries(std::size_t count) { queries_ = count; }
  void add_tested(std::string constraint) { tested_.push_back(std::move(constraint)); }
  /// The published constraints say nothing of a user's model, but 0.1.0 wrote their columns for one too.
  void set_has_published(bool has) { has_published_ = has; }

  [[nodiscard]] const protocol::definition& swept() const { return *swept_; }
  [[nodiscard]] const protocol::sweep_scheme& scheme() const { return swept_->sweeps(); }
  [[nodiscard]] const protocol::published_constraints& constraints() const;
  /// The names of the user's constraints.
  [[nodiscard]] const std::vector<std::string>& tested() const { return tested_; }
  [[nodiscard]] const std::string& nodes_column() const { return scheme().resolved_columns.at(0); }
  [[nodiscard]] const std::vector<std::string>& optional_columns() const { return optional_columns_; }
  /// The optional ones that can be left out whatever else is given.
  [[nodiscard]] std::vector<std::string> columns_with_defaults() const;
  [[nodiscard]] bool has_risk() const { return has_risk_; }
  [[nodiscard]] const std::vector<std::string>& constants() const { return constants_; }
  [[nodiscard]] std::size_t queries() const { return queries_; }
  [[nodiscard]] bool has_queries() const { return queries_ != 0; }
  /// "safe" for a protocol is "satisfied" for a user's own model.
  [[nodiscard]] std::string_view word_for(verdict answer) const;
  /// Words for those that only some sweeps have: optional ones, risk, constants, queries and constraints.
  [[nodiscard]] std::vector<std::string> extra_columns() const;
  [[nodiscard]] std::vector<std::string> column_names() const;

  /// The optional parameters that bear on the verdict, and are not at their defaults.
  [[nodiscard]] std::vector<std::string> departures_of(const row& result) const;
  /// Whether the constraints say anything of it. They know no optional parameter.
  [[nodiscard]] bool is_constrained(const row& result) const;
  /// With which `check` repeats it.
  [[nodiscard]] std::string flags_of(const row& result) const;

private:
  [[nodiscard]] std::vector<std::string> columns_beside_constants() const;

  const protocol::definition* swept_;
  std::vector<std::string> constants_;
  std::size_t queries_;
  std::vector<std::string> optional_columns_;
  /// By optional column.
  std::vector<const protocol::parameter*> optional_parameters_;
  bool has_risk_ = false;
  bool has_published_ = !swept_->sweeps().users_model;
  std::vector<std::string> tested_;
};

} // namespace tdmacheck::sweep
