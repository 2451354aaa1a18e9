#pragma once

#include "protocol/assignment.hpp"
#include "protocol/definition.hpp"

/// Checks a grid of configurations of any protocol, and keeps the results in a file that resumes and merges.
namespace tdmacheck::sweep {

using point_id = std::int64_t;

inline constexpr point_id max_points = 10'000'000'000;

/// The values of one swept setting: numbers and ranges such as "2..6" or "10..100:5", between commas.
class axis {
public:
  axis(setting written, protocol::parameter::quantity kind);
  /// Of a constant of a user's model.
  explicit axis(const protocol::assignment& swept);

  [[nodiscard]] const setting& written() const { return written_; }
  /// The name of the parameter or the constant. One of each may have the same.
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_constant() const { return is_constant_; }
  /// As they were written.
  [[nodiscard]] const std::string& values() const { return values_; }
  [[nodiscard]] protocol::parameter::quantity kind() const { return kind_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] setting at(std::int64_t index) const;
  /// The same for any two ways of writing the same values.
  [[nodiscard]] std::string canonical() const;

private:
  /// Evenly spaced values.
  struct range {
    decimal first;
    /// In the places of `first`.
    std::int64_t step;
    std::int64_t count;
    std::string unit;
    std::int64_t values_before;
  };

  enum class notation : std::uint8_t { plain, time, percentage };

  [[nodiscard]] notation notation_of(const std::string& item) const;
  /// A time in seconds, and a percentage as a fraction.
  [[nodiscard]] decimal read_number(std::string_view text, notation used) const;
  [[nodiscard]] decimal read_percentage(std::string_view text) const;
  void check_probabilities(decimal first, decimal last, notation used) const;
  void add_items();
  void add_item(const std::string& item);
  void add_range(decimal first, decimal last, decimal step, bool is_time);

  setting written_;
  std::string key_;
  std::string values_;
  bool is_constant_ = false;
  protocol::parameter::quantity kind_;
  std::vector<range> ranges_;
  std::int64_t size_ = 0;
};

} // namespace tdmacheck::sweep
