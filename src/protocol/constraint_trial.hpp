#pragma once

#include "protocol/configuration.hpp"
#include "protocol/constraint_set.hpp"

namespace tdmacheck::protocol {

/// A row for each constraint: whether it holds, its formula, and both sides.
document::table table_of(const constraint_set& set, std::span<const constraint_value> values);
/// `holds` and, of a comparison, `left` and `right`.
document::value data_of(const constraint_value& found);

/// Compares a user's constraints with the verdicts on a few configurations. With no constraints it does
/// nothing.
class constraint_trial {
public:
  explicit constraint_trial(constraint_set tested) : tested_(std::move(tested)) {}

  /// `where` is such as "guard 3", or empty if there is only one configuration.
  void add(const configuration& config, verdict answer, const std::string& where = {});
  /// Adds the constraints' values in `shown`, and how they agree with the verdicts.
  void show(document::result& out, const configuration& shown) const;

private:
  constraint_set tested_;
  /// The places at which all hold and it is unsafe, and those at which one fails and it is safe.
  std::vector<std::string> contradictions_;
  std::vector<std::string> unnecessary_;
  std::vector<std::string> decided_;
};

} // namespace tdmacheck::protocol
