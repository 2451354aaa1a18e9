#include "study/sweep/summary.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::sweep {
namespace {

std::vector<bool> published_that_hold(const row& result) {
  std::vector<bool> holds;
  holds.reserve(result.config.slack.size());
  for (std::size_t k = 0; k < result.config.slack.size(); ++k)
    holds.push_back(result.holds(k));
  return holds;
}

std::string case_of(const std::vector<bool>& holds, const std::vector<std::string>& names,
                    const std::string& joint_name) {
  std::vector<std::string> failing;
  for (std::size_t k = 0; k < names.size(); ++k)
    if (!holds.at(k))
      failing.push_back(names[k]);
  if (failing.empty())
    return joint_name + " hold";
  return enumerate(failing) + (failing.size() == 1 ? " fails" : " fail");
}

std::string case_of(const row& result, const row_format& format) {
  if (!format.tested().empty())
    return case_of(result.meets, format.tested(), "the constraints");
  const protocol::published_constraints& constraints = format.constraints();
  if (!constraints.exist())
    return "all points";
  if (!result.config.in_scope)
    return "not a " + constraints.scope;
  if (const std::vector<std::string> departures = format.departures_of(result); !departures.empty())
    return "with " + enumerate(departures);
  return case_of(published_that_hold(result), constraints.names, constraints.joint_name);
}

void weigh_claims(summary& sum, const row& result) {
  assert(result.claims.size() == sum.claims.size());
  claim_evidence& seen = sum.claims_by_case[case_of(result, sum.format)];
  ++seen.points;
  if (result.has_undecided_claim())
    ++seen.undecided;
  for (const std::string& name : split(result.break_first, " "))
    ++seen.break_first[name];
  for (std::size_t k = 0; k < sum.claims.size(); ++k)
    if (result.claims[k] == false)
      ++seen.broken[sum.claims[k]];
}

void weigh_constraints(summary& sum, const row& result) {
  assert(result.answer != verdict::unknown);
  const bool is_safe = result.answer == verdict::safe;
  const auto failing = std::ranges::count_if(result.config.slack, [](wide slack) { return slack <= 0; });
  if (result.nodes() >= sum.format.constraints().least_nodes && is_safe != (failing == 0))
    sum.contradictions.add(result);
  if (result.used != protocol::engine::zones) {
    ++sum.without_evidence;
    return;
  }
  sum.evidence_by_nodes[result.nodes()].add(result, published_that_hold(result));
}

void weigh_risk(summary& sum, const row& result) {
  if (!result.risk) {
    ++sum.unknown_risks;
    return;
  }
  sum.risk.add(*result.risk);
  if (sum.acceptable_risk && *result.risk <= *sum.acceptable_risk)
    sum.acceptable.add(result);
}

} // namespace

void extent::add(double number) {
  least = std::min(least, number);
  greatest = std::max(greatest, number);
}

void tally::add(const row& result) {
  if (count == 0)
    witness = result;
  ++count;
}

std::optional<bool> necessity_evidence::necessary() const {
  if (safe_although_it_fails.count != 0)
    return false;
  if (unsafe_where_it_alone_fails.count != 0)
    return true;
  return std::nullopt;
}

void constraint_evidence::add(const row& result, const std::vector<bool>& holds) {
  assert(result.answer != verdict::unknown);
  const bool is_safe = result.answer == verdict::safe;
  const auto failing = std::count(holds.begin(), holds.end(), false);
  by_constraint.resize(holds.size());
  if (failing == 0) {
    ++all_hold;
    if (!is_safe)
      unsafe_although_all_hold.add(result);
    return;
  }
  if (is_safe)
    safe_although_one_fails.add(result);
  for (std::size_t k = 0; k < holds.size(); ++k) {
    if (holds[k])
      continue;
    if (is_safe)
      by_constraint[k].safe_although_it_fails.add(result);
    else if (failing == 1)
      by_constraint[k].unsafe_where_it_alone_fails.add(result);
  }
}

std::optional<bool> constraint_evidence::sufficient() const {
  if (all_hold == 0)
    return std::nullopt;
  return unsafe_although_all_hold.count == 0;
}

bool summary::has_undecided_claims() const {
  return std::ranges::any_of(claims_by_case, [](const auto& entry) { return entry.second.undecided != 0; });
}

std::string summary::first_error() const {
  if (!errors.witness)
    return "";
  return errors.witness->error.value();
}

void summary::add(const row& result) {
  by_query.resize(format.queries());
  for (std::size_t k = 0; k < by_query.size(); ++k)
    by_query[k].at(static_cast<std::size_t>(result.by_query.at(k))).add(result);
  if (result.error) {
    errors.add(result);
    return;
  }
  assert(result.config.slack.size() == format.constraints().names.size());
  switch (result.answer) {
  case verdict::safe: ++safe; break;
  case verdict::unsafe: ++unsafe; break;
  case verdict::unknown: ++unknown; break;
  }
  if (format.scheme().duty_cycle != nullptr)
    duty_cycle.add(format.scheme().duty_cycle(result.config.values));
  if (format.has_risk())
    weigh_risk(*this, result);
  if (!result.vacuous_because.empty())
    vacuous[result.vacuous_because].add(result);
  if (!result.claims.empty())
    weigh_claims(*this, result);
  if (result.answer != verdict::unknown && format.is_constrained(result))
    weigh_constraints(*this, result);
  if (result.answer != verdict::unknown && !result.meets.empty())
    tested.add(result, result.meets);
}

} // namespace tdmacheck::sweep
