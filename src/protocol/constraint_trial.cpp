#include "protocol/constraint_trial.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::protocol {
namespace {

/// A number where JSON readers can hold it exactly as an integer, else its digits as text.
document::value exact(wide number) {
  if (number > INT64_MAX || number < INT64_MIN)
    return fmt::format("{}", number);
  return static_cast<std::int64_t>(number);
}

std::string sides_of(const constraint_value& found) {
  if (!found.sides)
    return "";
  return fmt::format("{} {} {}", found.sides->left, found.sides->relation, found.sides->right);
}

/// " at guard 2 and guard 3", or nothing for the one configuration of a check.
std::string at(const std::vector<std::string>& places) {
  if (places.front().empty())
    return "";
  return " at " + enumerate(places);
}

} // namespace

document::table table_of(const constraint_set& set, std::span<const constraint_value> values) {
  document::table rows{.columns = {{}, {}, {}}};
  for (std::size_t k = 0; k < values.size(); ++k)
    rows.rows.push_back({fmt::format("{} {}", set.names()[k], values[k].holds ? "holds" : "fails"),
                         set.formula(k), sides_of(values[k])});
  return rows;
}

document::value data_of(const constraint_value& found) {
  document::value data{{"holds", found.holds}};
  if (found.sides) {
    data["left"] = exact(found.sides->left);
    data["right"] = exact(found.sides->right);
  }
  return data;
}

void constraint_trial::add(const configuration& config, verdict answer, const std::string& where) {
  if (tested_.empty())
    return;
  const bool all_hold = std::ranges::all_of(tested_.evaluate(config.constants()), &constraint_value::holds);
  if (answer == verdict::unknown || std::ranges::count(decided_, where) != 0)
    return;
  decided_.push_back(where);
  if (all_hold && answer == verdict::unsafe)
    contradictions_.push_back(where);
  if (!all_hold && answer == verdict::safe)
    unnecessary_.push_back(where);
}

void constraint_trial::show(document::result& out, const configuration& shown) const {
  if (tested_.empty())
    return;
  const std::vector<constraint_value> values = tested_.evaluate(shown.constants());
  out.add_heading("Your constraints");
  out.add_sentence("Your constraints, in this configuration:");
  out.continue_with(table_of(tested_, values));
  document::passage text;
  if (!contradictions_.empty())
    text.add(fmt::format("A contradiction: they hold{}, yet it is unsafe.", at(contradictions_)));
  if (!unnecessary_.empty())
    text.add(fmt::format("They are not necessary: one fails{}, yet it is safe.", at(unnecessary_)));
  if (text.lines.empty() && !decided_.empty())
    text.add(fmt::format("They agree with the verdict{}.", at(decided_)));
  out.continue_with(std::move(text));

  out.data()["contradictions"] = contradictions_.size();
  out.data()["unnecessary"] = unnecessary_.size();
  for (std::size_t k = 0; k < values.size(); ++k) {
    document::value entry{{"name", tested_.names()[k]}, {"formula", tested_.formula(k)}};
    entry.update(data_of(values[k]));
    out.data()["tested_constraints"].push_back(std::move(entry));
  }
  out.inputs += tested_.identity();
}

} // namespace tdmacheck::protocol
