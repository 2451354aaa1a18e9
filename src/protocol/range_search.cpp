#include "protocol/range_search.hpp"

#include <nlohmann/json.hpp>

#include <cassert>
#include <cmath>

namespace tdmacheck::protocol {
namespace {

using shape = monotone_parameter::shape;

/// Finds one safe value and then both ends from there, in whole steps of 10^-places.
class range_search {
public:
  range_search(const configuration_ref& config, const monotone_parameter& solved, int places,
               const check_options& options, const budget& limits, const probe_observer& observe)
      : config_(*config), solved_(solved), places_(places),
        valid_(config->values_of(solved.name, places, limits)), options_(options), limits_(limits),
        observe_(observe), result_{.parameter = solved.name, .config = config} {}

  safe_range run() && {
    const std::optional<std::int64_t> seed = some_safe_value();
    if (!seed) {
      result_.exact = result_.doubt.empty();
      return std::move(result_);
    }
    result_.smallest = end_towards(valid_.first, *seed);
    result_.largest = end_towards(valid_.last, *seed);
    result_.exact = result_.smallest->exact && result_.largest->exact;
    result_.unsafe_config = nullptr;
    result_.unsafe_finding = {};
    if (config_.acceptable_risk())
      narrow_by_risk(result_.smallest->safe.digits, result_.largest->safe.digits);
    if (!result_.smallest || !result_.largest)
      return std::move(result_);
    // Users want as little as they can have of what makes it safer.
    const boundary& wanted = solved_.safety == shape::safer_when_small ? *result_.largest : *result_.smallest;
    result_.config = at(wanted.safe.digits);
    return std::move(result_);
  }

private:
  [[nodiscard]] configuration_ref at(std::int64_t value) const {
    assert(valid_.first <= value && value <= valid_.last);
    return config_.with_value(solved_.name, {value, places_});
  }

  finding probe(std::int64_t value) {
    if (limits_.progress)
      limits_.progress(fmt::format("trying {} {}", solved_.name, decimal{value, places_}.text()));
    const configuration_ref tried = at(value);
    finding found = tried->check(options_, limits_);
    if (observe_)
      observe_(*tried, {value, places_}, found.answer);
    if (found.answer == verdict::unknown)
      result_.doubt = found.basis;
    return found;
  }

  std::optional<std::int64_t> some_safe_value() {
    if (solved_.safety == shape::safer_when_small)
      return some_safe_between(valid_.first, valid_.first);
    if (solved_.safety == shape::safer_when_large)
      return some_safe_between(valid_.last, valid_.last);
    if (valid_.promising && probe(*valid_.promising).answer == verdict::safe)
      return valid_.promising;
    return some_safe_between(valid_.first, valid_.last);
  }

  /// A cause of failure tells on which side to look; without one, both sides are tried.
  std::optional<std::int64_t> some_safe_between(std::int64_t low, std::int64_t high) {
    if (low > high || (limits_.expired() && !result_.doubt.empty()))
      return std::nullopt;
    const std::int64_t middle = low + (high - low) / 2;
    finding found = probe(middle);
    if (found.answer == verdict::safe)
      return middle;
    const sides unsafe = found.affects;
    if (found.run) {
      result_.unsafe_config = at(middle);
      result_.unsafe_finding = std::move(found);
    }
    if (!unsafe.smaller)
      if (const std::optional<std::int64_t> below = some_safe_between(low, middle - 1))
        return below;
    if (unsafe.larger)
      return std::nullopt;
    return some_safe_between(middle + 1, high);
  }

  boundary end_towards(std::int64_t end, std::int64_t seed) {
    const std::int64_t direction = end < seed ? -1 : 1;
    boundary found;
    std::int64_t nearest_unsafe = direction * (end - seed) + 1;
    const auto verdict_at = [&](std::int64_t distance) {
      finding probed = probe(seed + direction * distance);
      if (probed.answer == verdict::unsafe) {
        nearest_unsafe = distance;
        found.unsafe = {seed + direction * distance, places_};
        found.run = std::move(probed.run);
      }
      return probed.answer;
    };
    const std::int64_t last_safe =
        last_passing(0, nearest_unsafe - 1, [&](std::int64_t d) { return verdict_at(d) == verdict::safe; });
    // Past an unknown value, the nearest unsafe one is still worth knowing.
    if (!limits_.expired())
      last_passing(std::min(last_safe + 1, nearest_unsafe - 1), nearest_unsafe - 1,
                   [&](std::int64_t d) { return verdict_at(d) != verdict::unsafe; });
    found.safe = {seed + direction * last_safe, places_};
    found.exact = nearest_unsafe == last_safe + 1;
    return found;
  }

  /// The sum of a falling and a rising risk may have several dips, so where both sides are unsafe the values
  /// are scanned. They share one computation.
  [[nodiscard]] std::int64_t least_risky_between(std::int64_t low, std::int64_t high) const {
    constexpr std::int64_t most_scanned = 1000;
    if (solved_.safety == shape::safer_when_small)
      return low;
    if (solved_.safety == shape::safer_when_large)
      return high;
    const std::int64_t stride = 1 + (high - low) / most_scanned;
    for (std::int64_t value = low; value <= high; value += stride)
      if (at(value)->meets_risk(limits_))
        return value;
    std::pair<double, std::int64_t> least{INFINITY, low};
    for (std::int64_t value = low; value <= high; value += stride)
      least = std::min(least, {at(value)->risk_bound(limits_).value_or(INFINITY), value});
    return least.second;
  }

  void narrow_by_risk(std::int64_t low, std::int64_t high) {
    const std::int64_t seed = least_risky_between(low, high);
    if (!at(seed)->meets_risk(limits_)) {
      result_ = {.parameter = solved_.name, .config = at(seed), .all_are_too_risky = true};
      return;
    }
    const auto narrow = [&](std::optional<boundary>& end, std::int64_t direction, std::int64_t farthest) {
      const auto meets = [&](std::int64_t d) { return at(seed + direction * d)->meets_risk(limits_); };
      if (!meets(farthest))
        end = {.safe = {seed + direction * last_passing(0, farthest - 1, meets), places_},
               .ends_by_risk = true};
    };
    narrow(result_.smallest, -1, seed - low);
    narrow(result_.largest, 1, high - seed);
    result_.exact = result_.smallest.value().exact && result_.largest.value().exact;
  }

  const configuration& config_;
  const monotone_parameter& solved_;
  int places_;
  valid_values valid_;
  const check_options& options_;
  const budget& limits_;
  const probe_observer& observe_;
  safe_range result_;
};

void add_end(document::value& data, const char* safe_key, const char* unsafe_key,
             const std::optional<boundary>& end) {
  data[safe_key] = end ? number_of(end->safe) : nullptr;
  data[unsafe_key] = end ? number_of(end->unsafe) : nullptr;
}

/// Such as "guard = 2 ticks".
std::string setting_text(const safe_range& found, decimal value) {
  return fmt::format("{} = {}", found.parameter, found.config->with_unit(found.parameter, value));
}

void explain_end(document::result& out, const safe_range& found, const boundary& end,
                 std::string_view beyond) {
  const std::string& name = found.parameter;
  const std::string safe = found.config->with_unit(name, end.safe);
  if (end.ends_by_risk) {
    out.add_sentence(
        fmt::format("Just {} {} = {} the bound on the risk is not acceptable. That is no violation.", beyond,
                    name, safe));
    return;
  }
  if (!end.unsafe) {
    if (end.exact)
      out.add_sentence(fmt::format("No {} {} {} is valid.", name, beyond, safe));
    else
      out.add_sentence(fmt::format("Every {} {} {} that was tried is unknown.", name, beyond, safe));
    return;
  }
  std::string sentence = fmt::format("At {} it is unsafe", setting_text(found, *end.unsafe));
  if (!end.exact)
    sentence += fmt::format(" (the boundary lies between that and {})", safe);
  out.add_heading("The violation at " + setting_text(found, *end.unsafe));
  out.add_sentence(sentence + ":");
  end.run->explain(out, 1);
}

} // namespace

document::value number_of(const std::optional<decimal>& number) {
  if (!number)
    return nullptr;
  if (const auto unit = static_cast<std::int64_t>(power_of_ten(number->places)); number->digits % unit == 0)
    return number->digits / unit;
  return number->approximate();
}

safe_range find_safe_range(const configuration_ref& config, const monotone_parameter& solved,
                           const check_options& options, const budget& limits,
                           const probe_observer& observe) {
  constexpr std::int64_t three_digits = 100;
  for (int places = solved.places;; places += 2) {
    safe_range found = range_search(config, solved, places, options, limits, observe).run();
    if (places >= solved.finest_places || !found.exact || !found.largest ||
        found.largest->safe.digits >= three_digits)
      return found;
  }
}

void add_range(document::result& out, const safe_range& found) {
  out.data()["parameter"] = found.parameter;
  out.data()["exact"] = found.exact;
  add_end(out.data(), "smallest", "unsafe_below", found.smallest);
  add_end(out.data(), "largest", "unsafe_above", found.largest);
}

picture_request picture_of_ends(const safe_range& found) {
  if (!found.smallest && found.unsafe_config)
    return {.answer = verdict::unsafe, .violations = {{.run = found.unsafe_finding.run}}};
  if (!found.smallest)
    return {};
  picture_request known{.answer = verdict::safe};
  for (const boundary& end : {*found.smallest, found.largest.value()})
    if (end.unsafe)
      known.violations.push_back({.run = end.run, .where = "at " + setting_text(found, *end.unsafe)});
  return known;
}

void explain_ends(document::result& out, const safe_range& found) {
  explain_end(out, found, found.smallest.value(), "below");
  explain_end(out, found, found.largest.value(), "above");
}

} // namespace tdmacheck::protocol
