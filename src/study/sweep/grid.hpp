#pragma once

#include "protocol/constraint_set.hpp"
#include "study/sweep/axis.hpp"
#include "study/sweep/row.hpp"

#include <set>

namespace tdmacheck::sweep {

/// Remarks on how times were rounded are no longer gathered once there are this many.
inline constexpr std::size_t most_roundings = 1000;

/// Every combination of the swept settings, numbered with the last axis changing fastest. It stores no point.
class grid {
public:
  /// `swept` must outlive it.
  grid(const protocol::definition& swept, settings given, notes& remarks);

  [[nodiscard]] point_id size() const { return size_; }
  [[nodiscard]] const std::vector<axis>& axes() const { return axes_; }
  /// Null if the parameter is not given.
  [[nodiscard]] const axis* axis_of(std::string_view parameter) const;
  /// Null if the count of nodes is not given, or there is none.
  [[nodiscard]] const axis* axis_of_nodes() const;
  /// Leaves one value for each constant in --set: the one that it has at `point`.
  void set_constants(settings& given, point_id point) const;
  [[nodiscard]] std::int64_t index_on(std::size_t which, point_id point) const {
    return point / strides_[which] % axes_[which].size();
  }
  [[nodiscard]] const row_format& format() const { return format_; }
  [[nodiscard]] const settings& given() const { return given_; }
  [[nodiscard]] const protocol::constraint_set& constraints() const { return constraints_; }
  /// Differs between any two grids whose points do.
  [[nodiscard]] std::string identity() const;
  /// It has the network of the first node count that has one. Its other swept numbers mean nothing.
  [[nodiscard]] const protocol::configuration& sample() const { return *sample_; }

  /// Turns points into configurations, quickly if they are close together. Each thread needs its own.
  class cursor {
  public:
    explicit cursor(const grid& points);
    /// Null for an invalid point, and then `why_invalid` says why.
    protocol::configuration_ref move_to(point_id point);
    /// The row of the valid point that it is at, without a verdict.
    [[nodiscard]] row undecided_row() const;

    std::string why_invalid;
    std::set<std::string> roundings;

  private:
    const grid* grid_;
    point_id point_ = 0;
    settings given_;
    /// By axis, of the values in `given_`.
    std::vector<std::int64_t> indices_;
    protocol::configuration_ref latest_;
  };

private:
  void add_axis(axis added);
  void add_parameter(const setting& written, protocol::parameter::quantity kind);
  void add_constants(const protocol::model_file& model);
  void resolve_sample(const protocol::definition& swept, notes& remarks);

  settings given_;
  row_format format_;
  protocol::constraint_set constraints_;
  std::vector<axis> axes_;
  /// The assignments to arrays, which are the same at every point.
  std::vector<std::string> aggregates_;
  std::vector<point_id> strides_;
  point_id size_ = 1;
  protocol::configuration_ref sample_;
};

} // namespace tdmacheck::sweep
