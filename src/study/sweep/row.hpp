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
  verdict answer = verdict::unknown;
  protocol::engine used = protocol::engine::zones;
  /// By measured column of the scheme, or empty if they are not known.
  std::vector<double> measures{};
  /// In a sweep with risk: its upper bound for a frame, as it is written. Nothing if a limit left it unknown.
  std::optional<double> risk{};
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

/// The cell of a measure that is infinite.
inline constexpr std::string_view unbounded_cell = "unbounded";

/// The least number of three digits that is at least `risk`.
double rounded_up(double risk);
/// Of one that is rounded up. Spreadsheets keep this form as it is.
std::string risk_cell(double risk);

/// The columns of one sweep's rows, which are, in this order:
///
///     resolved..., constraints..., verdict, engine, slacks..., given..., [scope,] optional..., measured...,
///     [risk,] point
///
/// A number that the scheme does not list is optional. It has a column only in a sweep that is given it, so a
/// protocol can gain parameters while the files that users keep stay valid.
class row_format {
public:
  /// Without optional columns. `swept` must outlive it.
  explicit row_format(const protocol::definition& swept);

  /// Whether it is an optional parameter that had no column yet.
  bool add_if_optional(const std::string& parameter);
  void add_risk() { has_risk_ = true; }

  [[nodiscard]] const protocol::definition& swept() const { return *swept_; }
  [[nodiscard]] const protocol::sweep_scheme& scheme() const { return swept_->sweeps(); }
  [[nodiscard]] const protocol::published_constraints& constraints() const { return scheme().constraints; }
  [[nodiscard]] const std::string& nodes_column() const { return scheme().resolved_columns.at(0); }
  [[nodiscard]] const std::vector<std::string>& optional_columns() const { return optional_columns_; }
  /// The optional ones that can be left out whatever else is given.
  [[nodiscard]] std::vector<std::string> columns_with_defaults() const;
  [[nodiscard]] bool has_risk() const { return has_risk_; }
  /// Those that only some sweeps have: the optional ones, and the risk.
  [[nodiscard]] std::vector<std::string> extra_columns() const;
  [[nodiscard]] std::vector<std::string> column_names() const;

  /// The optional parameters that bear on the verdict, and are not at their defaults.
  [[nodiscard]] std::vector<std::string> departures_of(const row& result) const;
  /// Whether the constraints say anything of it. They know no optional parameter.
  [[nodiscard]] bool is_constrained(const row& result) const;
  /// With which `check` repeats it.
  [[nodiscard]] std::string flags_of(const row& result) const;

private:
  const protocol::definition* swept_;
  std::vector<std::string> optional_columns_;
  /// By optional column.
  std::vector<const protocol::parameter*> optional_parameters_;
  bool has_risk_ = false;
};

} // namespace tdmacheck::sweep
