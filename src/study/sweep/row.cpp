#include "study/sweep/row.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tdmacheck::sweep {

bool row::has_undecided_claim() const {
  return std::ranges::any_of(claims, [](std::optional<bool> holds) { return !holds.has_value(); });
}

std::string risk_cell(double risk) { return fmt::format("{:.2e}", risk); }

double rounded_up(double risk) {
  assert(std::isfinite(risk) && risk >= 0);
  return std::strtod(upper_bound_text(risk).c_str(), nullptr);
}

row_format::row_format(const protocol::definition& swept)
    : swept_(&swept), queries_(swept.sweeps().queries.size()) {}

std::string_view row_format::word_for(verdict answer) const {
  if (has_queries() && answer == verdict::safe)
    return "satisfied";
  if (has_queries() && answer == verdict::unsafe)
    return "violated";
  return name_of(answer);
}

const protocol::published_constraints& row_format::constraints() const {
  static const protocol::published_constraints none;
  if (!has_published_)
    return none;
  return scheme().constraints;
}

bool row_format::add_if_optional(const std::string& parameter) {
  if (std::ranges::count(column_names(), parameter) != 0)
    return false;
  for (const protocol::parameter& each : swept_->parameters())
    if (each.flag.name == parameter && each.swept_as != protocol::parameter::quantity::none) {
      optional_columns_.push_back(parameter);
      optional_parameters_.push_back(&each);
      return true;
    }
  return false;
}

std::vector<std::string> row_format::columns_with_defaults() const {
  std::vector<std::string> names;
  for (const protocol::parameter* each : optional_parameters_)
    if (!each->default_value.empty())
      names.push_back(each->flag.name);
  return names;
}

std::vector<std::string> row_format::extra_columns() const {
  std::vector<std::string> names = optional_columns_;
  if (has_risk_)
    names.emplace_back(risk_column);
  for (const std::string& name : constants_)
    names.push_back(std::string(constant_word) + name);
  if (has_queries())
    names.push_back(fmt::format("{}{}", queries_word, queries_));
  for (const std::string& constraint : tested_)
    names.push_back(std::string(tested_word) + constraint);
  return names;
}

/// A constant makes way for any other column of its name, so that `verdict` is always the verdict.
std::vector<std::string> row_format::column_names() const {
  std::vector<std::string> names = columns_beside_constants();
  std::vector<std::string> own;
  for (const std::string& constant : constants_) {
    std::string name = constant;
    while (std::ranges::count(names, name) != 0 || std::ranges::count(own, name) != 0 ||
           lower_case(name) == "breaks_first")
      name += "_constant";
    own.push_back(std::move(name));
  }
  names.insert(names.begin() + std::ssize(scheme().resolved_columns), own.begin(), own.end());
  return names;
}

std::vector<std::string> row_format::columns_beside_constants() const {
  std::vector<std::string> names = scheme().resolved_columns;
  for (const std::string& constraint : constraints().names)
    names.push_back(lower_case(constraint));
  names.emplace_back("verdict");
  if (!has_queries())
    names.emplace_back("engine");
  if (queries_ > 1)
    for (std::size_t k = 1; k <= queries_; ++k)
      names.push_back(fmt::format("verdict_{}", k));
  for (const std::string& constraint : constraints().names)
    names.push_back(lower_case(constraint) + "_slack");
  std::ranges::copy(scheme().given_columns, std::back_inserter(names));
  if (constraints().exist())
    names.push_back(constraints().scope);
  std::ranges::copy(optional_columns_, std::back_inserter(names));
  std::ranges::copy(scheme().measured_columns, std::back_inserter(names));
  if (has_risk_)
    names.emplace_back(risk_column);
  const auto is_taken = [&](const std::string& key) {
    return key == "point" || key == "breaks_first" || std::ranges::count(names, key, lower_case) != 0;
  };
  for (std::string constraint : tested_) {
    while (is_taken(lower_case(constraint)))
      constraint.insert(0, "constraint_");
    names.push_back(std::move(constraint));
  }
  names.emplace_back("point");
  return names;
}

std::vector<std::string> row_format::departures_of(const row& result) const {
  assert(result.optional.size() == optional_columns_.size());
  std::vector<std::string> names;
  for (std::size_t k = 0; k < optional_columns_.size(); ++k)
    if (optional_parameters_[k]->swept_as != protocol::parameter::quantity::probability &&
        result.optional[k] != optional_parameters_[k]->default_value)
      names.push_back(optional_columns_[k]);
  return names;
}

bool row_format::is_constrained(const row& result) const {
  return constraints().exist() && result.config.in_scope && departures_of(result).empty();
}

std::string row_format::flags_of(const row& result) const {
  const std::vector<std::string>& resolved = scheme().resolved_columns;
  assert(result.config.values.size() == resolved.size());
  std::vector<std::string> flags;
  flags.reserve(resolved.size() + optional_columns_.size());
  for (std::size_t k = 0; k < resolved.size(); ++k)
    flags.push_back(fmt::format("--{} {}", resolved[k], result.config.values[k]));
  for (std::size_t k = 0; k < optional_columns_.size(); ++k)
    flags.push_back(fmt::format("--{} {}", optional_columns_[k], result.optional.at(k)));
  for (std::size_t k = 0; k < constants_.size(); ++k)
    flags.push_back(fmt::format("--set {}={}", constants_[k], result.constants.at(k)));
  return join(flags, " ");
}

} // namespace tdmacheck::sweep
