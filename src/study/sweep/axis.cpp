#include "study/sweep/axis.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::sweep {

using quantity = protocol::parameter::quantity;

axis::axis(setting written, quantity kind)
    : written_(std::move(written)), key_(written_.key), values_(written_.text), kind_(kind) {
  assert(kind != quantity::none);
  add_items();
}

axis::axis(const protocol::assignment& swept)
    : written_(swept.written), key_(swept.name), values_(swept.values), is_constant_(true),
      kind_(quantity::count) {
  assert(!swept.is_aggregate);
  add_items();
}

void axis::add_items() {
  for (const std::string& item : split(values_, ","))
    add_item(item);
  if (ranges_.empty())
    written_.refuse("expected a number, a range such as 2..6 or 10..100:5, or a list such as 2,4,8");
}

axis::notation axis::notation_of(const std::string& item) const {
  if (is_constant_)
    return notation::plain;
  if (kind_ == quantity::probability)
    return item.find('%') == std::string::npos ? notation::plain : notation::percentage;
  if (seconds_of({.key = key(), .text = item.substr(0, item.find(".."))}))
    return notation::time;
  if (kind_ == quantity::time && item.starts_with("0..") && item.ends_with('s'))
    return notation::time;
  return notation::plain;
}

decimal axis::read_percentage(std::string_view text) const {
  if (text == "0")
    return {};
  if (!text.ends_with('%'))
    written_.refuse("'{}' has no %, unlike the rest of its range; write one as 1%..10%:0.5%", text);
  text.remove_suffix(1);
  std::optional<decimal> number = parse_decimal(trim(text));
  if (number)
    number = parse_decimal(number->text() + "e-2");
  if (!number)
    written_.refuse("'{}%' is not a percentage of at most 16 decimal places", text);
  return *number;
}

void axis::check_probabilities(decimal first, decimal last, notation used) const {
  const wide certainty = power_of_ten(last.places);
  if (first.digits < 0 || last.digits > certainty)
    written_.refuse("a probability is from 0 to 1, or a percentage with its %, as in 1%,5%");
  if (used == notation::plain && last.digits == certainty && written_.text.find('%') != std::string::npos)
    written_.refuse("beside percentages, 1 is ambiguous; write 1% or 100%");
}

decimal axis::read_number(std::string_view text, notation used) const {
  if (used == notation::percentage)
    return read_percentage(trim(text));
  if (kind_ == quantity::time && trim(text) == "0")
    return {};
  if (is_constant_)
    if (const std::optional<std::int64_t> value = protocol::constant_value(trim(text)))
      return {.digits = *value};
  const bool is_time = used == notation::time;
  const setting value{.key = key(), .text = std::string(trim(text))};
  const std::optional<decimal> number = is_time ? seconds_of(value) : parse_decimal(value.text);
  if (!number)
    written_.refuse("'{}' is not a {} of at most 18 digits; write a range as 2..6 or 10..100:5", value.text,
                    is_time ? "time" : "number");
  if (number->places != 0 && !is_time && (kind_ == quantity::count || kind_ == quantity::length))
    written_.refuse("{} must be a whole number", key());
  return *number;
}

void axis::add_item(const std::string& item) {
  const std::size_t dots = item.find("..");
  const std::size_t colon = item.find(':');
  const notation used = notation_of(item);
  const decimal first = read_number(item.substr(0, dots), used);
  decimal last = first;
  // One, or one per cent.
  decimal step{.digits = 1, .places = used == notation::percentage ? 2 : 0};
  if (dots != std::string::npos) {
    const std::size_t after_dots = dots + 2;
    last = read_number(item.substr(after_dots, colon - after_dots), used);
    if (colon != std::string::npos)
      step = read_number(item.substr(colon + 1), used);
    else if (used == notation::time || std::max(first.places, last.places) > step.places)
      written_.refuse("a range of fractions or times needs a step, as in 0.5..2:0.25");
  }
  if (kind_ == quantity::probability)
    check_probabilities(first, last, used);
  add_range(first, last, step, used == notation::time);
}

void axis::add_range(decimal first, decimal last, decimal step, bool is_time) {
  constexpr int most_digits = 18;
  const int places = std::max({first.places, last.places, step.places});
  const wide from = first.in_places(places);
  const wide to = last.in_places(places);
  const wide stride = step.in_places(places);
  if (stride <= 0 || to < from)
    written_.refuse("a range must rise, by a step above 0");
  const wide count = (to - from) / stride + 1;
  if (std::max({-from, to, stride}) > power_of_ten(most_digits) || size_ + count > max_points)
    written_.refuse("the range is too large: the limits are 18 digits and {} points",
                    with_thousands(max_points));
  ranges_.push_back({.first = {.digits = static_cast<std::int64_t>(from), .places = places},
                     .step = static_cast<std::int64_t>(stride),
                     .count = static_cast<std::int64_t>(count),
                     .unit = is_time ? "s" : "",
                     .values_before = size_});
  size_ += ranges_.back().count;
}

setting axis::at(std::int64_t index) const {
  assert(0 <= index && index < size_);
  const range& within = *std::prev(std::ranges::upper_bound(ranges_, index, {}, &range::values_before));
  const decimal value{.digits = within.first.digits + (index - within.values_before) * within.step,
                      .places = within.first.places};
  return {.key = key(), .text = value.text() + within.unit, .origin = written_.origin};
}

std::string axis::canonical() const {
  constexpr std::int64_t most_spelled_out = 10'000;
  std::string text = key() + "=";
  if (is_constant_)
    text.insert(0, "set ");
  if (size_ <= most_spelled_out) {
    for (std::int64_t index = 0; index < size_; ++index)
      text += at(index).text + ",";
    return text;
  }
  for (const range& each : ranges_) {
    const decimal step{.digits = each.step, .places = each.first.places};
    text += fmt::format("{}+{}*{}{},", each.first.text(), each.count, step.text(), each.unit);
  }
  return text;
}

} // namespace tdmacheck::sweep
