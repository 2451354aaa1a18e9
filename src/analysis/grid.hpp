#pragma once

#include "protocols/gmac/configuration.hpp"

#include <set>

namespace tdmacheck::analysis {

using point_id = std::int64_t;

/// The values of one swept setting: numbers and ranges such as "2..6" or "10..100:5", between commas.
class axis {
public:
  explicit axis(setting written);

  [[nodiscard]] const setting& written() const { return written_; }
  [[nodiscard]] const std::string& key() const { return written_.key; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] setting at(std::int64_t k) const;
  /// The same for any two ways of writing the same values.
  [[nodiscard]] std::string canonical() const;

private:
  struct run {
    decimal first;
    std::int64_t step;
    std::int64_t count;
    std::string unit;
    /// The values in the runs before it.
    std::int64_t before;
  };

  void add(const std::string& item);

  setting written_;
  std::vector<run> runs_;
  std::int64_t size_ = 0;
};

/// Every combination of the swept settings, numbered with the last axis changing fastest. It stores no point.
class grid {
public:
  static constexpr point_id max_points = 10'000'000'000;

  grid(settings given, notes& remarks);

  [[nodiscard]] point_id size() const { return size_; }
  [[nodiscard]] const std::vector<axis>& axes() const { return axes_; }
  [[nodiscard]] std::int64_t index_on(std::size_t which, point_id point) const {
    return point / strides_[which] % axes_[which].size();
  }
  /// Differs between any two grids whose points do.
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] const gmac::layout& first_layout() const { return *layout_; }

  /// Turns points into configurations, quickly if they are close together. Each thread needs its own.
  class cursor {
  public:
    explicit cursor(const grid& points);
    /// Nothing for an invalid point, and then `why_invalid` says why.
    std::optional<gmac::configuration> at(point_id point);

    std::string why_invalid;
    /// How times were rounded.
    std::set<std::string> roundings;

  private:
    const grid* grid_;
    settings given_;
    std::vector<std::int64_t> indices_;
    std::shared_ptr<const gmac::layout> layout_;
  };

private:
  settings given_;
  std::vector<axis> axes_;
  std::vector<point_id> strides_;
  point_id size_ = 1;
  /// Of the first node count that has one.
  std::shared_ptr<const gmac::layout> layout_;
};

} // namespace tdmacheck::analysis
