#include "explore/symmetry/normal_forms.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>

namespace tdmacheck::explore::symmetry {
namespace {

using model::interval;
using model::syntax::op;
using shape = form::shape;

constexpr interval truth_values{0, 1};

bool includes(interval outer, interval inner) { return hull(outer, inner) == outer; }

/// Sums of such values cannot overflow, in whatever order they are added.
bool is_small(interval range) { return includes({INT32_MIN, INT32_MAX}, range); }

void sort_and_drop_repeats(form_list& parts) {
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
}

} // namespace

std::size_t normal_forms::hasher::operator()(const form& content) const {
  std::size_t hash = boost::hash_range(content.parts.begin(), content.parts.end());
  boost::hash_combine(hash, content.kind);
  boost::hash_combine(hash, content.data.low);
  boost::hash_combine(hash, content.data.high);
  return hash;
}

normal_forms::normal_forms() {
  intern({.data = {0, 0}}, {0, 0});
  intern({.data = {1, 1}}, {1, 1});
}

void normal_forms::spend(std::size_t work) {
  spent_ += work;
  if (spent_ > most_work_)
    throw out_of_reach();
}

form_id normal_forms::intern(form content, interval range) {
  // The rewriting recurses over a form's parts.
  constexpr std::uint32_t max_height = 1000;
  spend(1 + content.parts.size());
  std::uint32_t height = 0;
  for (const form_id part : content.parts)
    height = std::max(height, entries_[part].height + 1);
  if (height > max_height)
    throw out_of_reach();
  const auto [found, is_new] = numbers_.try_emplace(std::move(content), static_cast<form_id>(size()));
  if (is_new)
    entries_.push_back({.content = &found->first, .range = range, .height = height});
  return found->second;
}

std::optional<std::int64_t> normal_forms::known(form_id id) const {
  if ((*this)[id].kind != shape::constant)
    return std::nullopt;
  return (*this)[id].data.low;
}

bool normal_forms::is_condition(form_id id) const {
  const shape kind = (*this)[id].kind;
  return id == zero || id == one || (kind >= shape::within && kind <= shape::deadlock);
}

normal_forms::alternatives normal_forms::cases_of(form_id id) const {
  const form& whole = (*this)[id];
  assert(whole.kind == shape::cases);
  alternatives result;
  for (std::size_t k = 0; k < whole.parts.size(); k += 2)
    result.push_back({.condition = whole.parts[k], .value = whole.parts[k + 1]});
  return result;
}

form_id normal_forms::constant(std::int64_t value) {
  if (truth_values.contains(value))
    return static_cast<form_id>(value);
  return intern({.data = {value, value}}, {value, value});
}

form_id normal_forms::cell(model::cell_id id, interval range) {
  return intern({.kind = shape::cell, .data = {id, id}}, range);
}

form_id normal_forms::plain(form content) {
  assert(content.kind >= shape::fails);
  return intern(std::move(content), truth_values);
}

form_id normal_forms::set(form_list parts) {
  sort_and_drop_repeats(parts);
  return tuple(std::move(parts));
}

// The swap sinks towards the cells, where a second one cancels it.
form_id normal_forms::swapped(form_id value, id_pair ids) {
  const interval range = range_of(value);
  if (!range.contains(ids.first) && !range.contains(ids.second))
    return value;
  const interval both{std::min(ids.first, ids.second), std::max(ids.first, ids.second)};
  const form& inner = (*this)[value];
  if (inner.kind == shape::constant)
    return constant(ids(inner.data.low));
  if (inner.kind == shape::swapped && inner.data == both)
    return inner.parts[0];
  if (is_condition(value))
    return choose(value, constant(ids(1)), constant(ids(0)));
  if (inner.kind == shape::cases) {
    alternatives each = cases_of(value);
    for (alternative& one_case : each)
      one_case.value = swapped(one_case.value, ids);
    return cases(std::move(each));
  }
  return intern({.kind = shape::swapped, .data = both, .parts = {value}}, hull(range, both));
}

form_id normal_forms::cases(alternatives all_cases) {
  spend(all_cases.size());
  const auto never = [](alternative each) { return each.condition == zero; };
  all_cases.erase(std::remove_if(all_cases.begin(), all_cases.end(), never), all_cases.end());
  if (all_cases.empty())
    return zero;
  const alternative first = all_cases.front();
  if (std::ranges::all_of(all_cases, [&](alternative each) { return each.value == first.value; }))
    return first.value;

  const alternative last = all_cases.back();
  if (all_cases.size() == 2 && is_condition(first.value) && is_condition(last.value) &&
      first.condition == negation(last.condition)) {
    if (first.value == one)
      return any({first.condition, last.value});
    if (last.value == one)
      return any({last.condition, first.value});
    return any({all({first.condition, first.value}), all({last.condition, last.value})});
  }

  std::ranges::sort(all_cases);
  form result{.kind = shape::cases};
  interval range = range_of(first.value);
  for (const alternative each : all_cases) {
    result.parts.push_back(each.condition);
    result.parts.push_back(each.value);
    range = hull(range, range_of(each.value));
  }
  return intern(std::move(result), range);
}

// A loop that counts adds something under a condition. As a sum, that no longer shows the loop's order.
form_id normal_forms::choose(form_id condition, form_id then, form_id otherwise) {
  assert(is_condition(condition));
  if (condition == one || then == otherwise)
    return then;
  if (condition == zero)
    return otherwise;
  if (const std::optional<form_id> added = excess(then, otherwise))
    return add(otherwise, choose(condition, *added, zero));
  if (const std::optional<form_id> added = excess(otherwise, then))
    return add(then, choose(condition, zero, *added));
  return cases(
      {{.condition = condition, .value = then}, {.condition = negation(condition), .value = otherwise}});
}

form normal_forms::addends_of(form_id value) const {
  const form& whole = (*this)[value];
  if (whole.kind == shape::sum)
    return whole;
  if (whole.kind == shape::constant)
    return {.kind = shape::sum, .data = whole.data};
  return {.kind = shape::sum, .parts = {value}};
}

form_id normal_forms::sum(form addends) {
  if (addends.parts.empty())
    return constant(addends.data.low);
  if (addends.parts.size() == 1 && addends.data.low == 0)
    return addends.parts[0];
  std::ranges::sort(addends.parts);
  interval range = addends.data;
  for (const form_id part : addends.parts)
    range = combine(op::add, range, range_of(part));
  return intern(std::move(addends), range);
}

form_id normal_forms::add(form_id a, form_id b) {
  form total = addends_of(a);
  const form more = addends_of(b);
  total.data = combine(op::add, total.data, more.data);
  total.parts.insert(total.parts.end(), more.parts.begin(), more.parts.end());
  if (!is_small(total.data))
    throw out_of_reach();
  return sum(std::move(total));
}

std::optional<form_id> normal_forms::excess(form_id more, form_id base) {
  if ((*this)[more].kind != shape::sum || known(base))
    return std::nullopt;
  const form& larger = (*this)[more];
  const form smaller = addends_of(base);
  if (!std::ranges::includes(larger.parts, smaller.parts))
    return std::nullopt;
  form rest{.kind = shape::sum, .data = combine(op::subtract, larger.data, smaller.data)};
  std::ranges::set_difference(larger.parts, smaller.parts, std::back_inserter(rest.parts));
  return sum(std::move(rest));
}

form_id normal_forms::operation(op arithmetic, form_id a, form_id b) {
  const std::optional<std::int64_t> left = known(a);
  const std::optional<std::int64_t> right = known(b);
  const bool are_small = is_small(range_of(a)) && is_small(range_of(b));
  switch (arithmetic) {
  case op::equal: return equal(a, b);
  case op::not_equal: return negation(equal(a, b));
  case op::greater_equal: return operation(op::less_equal, b, a);
  case op::greater: return negation(operation(op::less_equal, a, b));
  case op::less: return negation(operation(op::less_equal, b, a));
  case op::less_equal:
    if (right)
      return within(a, {model::anything.low, *right});
    if (left)
      return within(b, {*left, model::anything.high});
    break;
  case op::add:
    if (are_small)
      return add(a, b);
    break;
  case op::subtract:
    if (are_small && right)
      return add(a, constant(-*right));
    break;
  default: break;
  }
  const auto code = static_cast<std::int64_t>(arithmetic);
  const form_id result = intern({.kind = shape::operation, .data = {code, code}, .parts = {a, b}},
                                combine(arithmetic, range_of(a), range_of(b)));
  if (arithmetic == op::less_equal)
    return truth(result);
  return result;
}

template <class Test>
form_id normal_forms::test_cases(form_id value, const Test& test) {
  form_list ways;
  for (const alternative each : cases_of(value))
    ways.push_back(all({each.condition, test(each.value)}));
  return any(std::move(ways));
}

form_id normal_forms::within(form_id value, interval range) {
  const interval possible = range_of(value);
  if (includes(range, possible))
    return one;
  if (possible.high < range.low || range.high < possible.low)
    return zero;
  if (is_condition(value) && range.contains(1))
    return value;
  if (is_condition(value))
    return negation(value);

  const form& inner = (*this)[value];
  if (inner.kind == shape::cases)
    return test_cases(value, [&](form_id each) { return within(each, range); });
  if (inner.kind == shape::swapped) {
    const id_pair ids{.first = inner.data.low, .second = inner.data.high};
    if (range.contains(ids.first) == range.contains(ids.second))
      return within(inner.parts[0], range);
    if (range.low == range.high)
      return within(inner.parts[0], {ids(range.low), ids(range.low)});
  }
  return intern({.kind = shape::within, .data = range, .parts = {value}}, truth_values);
}

form_id normal_forms::equal(form_id a, form_id b) {
  if (a == b)
    return one;
  if (known(b))
    return within(a, range_of(b));
  if (known(a))
    return within(b, range_of(a));
  const form& left = (*this)[a];
  const form& right = (*this)[b];
  if (left.kind == shape::cases && right.kind == shape::cases) {
    form_list ways;
    for (const alternative x : cases_of(a))
      for (const alternative y : cases_of(b))
        ways.push_back(all({x.condition, y.condition, equal(x.value, y.value)}));
    return any(std::move(ways));
  }
  if (left.kind == shape::cases)
    return test_cases(a, [&](form_id each) { return equal(each, b); });
  if (right.kind == shape::cases)
    return equal(b, a);
  if (left.kind == shape::swapped && right.kind == shape::swapped && left.data == right.data)
    return equal(left.parts[0], right.parts[0]);
  return intern({.kind = shape::equal, .parts = {std::min(a, b), std::max(a, b)}}, truth_values);
}

form_id normal_forms::negation(form_id condition) {
  assert(is_condition(condition));
  if (condition == zero)
    return one;
  if (condition == one)
    return zero;
  if ((*this)[condition].kind == shape::negation)
    return (*this)[condition].parts[0];
  return intern({.kind = shape::negation, .parts = {condition}}, truth_values);
}

form_id normal_forms::all(const form_list& conditions) {
  spend(conditions.size());
  form result{.kind = shape::all};
  for (const form_id condition : conditions) {
    assert(is_condition(condition));
    const form& part = (*this)[condition];
    if (condition == zero)
      return zero;
    if (part.kind == shape::all)
      result.parts.insert(result.parts.end(), part.parts.begin(), part.parts.end());
    else if (condition != one)
      result.parts.push_back(condition);
  }
  sort_and_drop_repeats(result.parts);
  if (result.parts.empty())
    return one;
  if (result.parts.size() == 1)
    return result.parts[0];
  return intern(std::move(result), truth_values);
}

form_id normal_forms::any(form_list conditions) {
  if (conditions.size() == 1)
    return conditions[0];
  for (form_id& condition : conditions)
    condition = negation(condition);
  return negation(all(conditions));
}

} // namespace tdmacheck::explore::symmetry
