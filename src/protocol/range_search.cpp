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

  [[nodiscard]] configuration_ref announced(std::int64_t value) const {
    if (limits_.progress)
      limits_.progress(fmt::format("trying {} {}", solved_.name, decimal{value, places_}.text()));
    return at(value);
  }

  bool is_plainly_safe(std::int64_t value) {
    const configuration_ref tried = announced(value);
    if (!tried->is_plainly_safe(options_, limits_))
      return false;
    if (observe_)
      observe_(*tried, {value, places_}, verdict::safe);
    return true;
  }

  finding probe(std::int64_t value) {
    const configuration_ref tried = announced(value);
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
    if (valid_.promising && probe(valid_.promising->first).answer == verdict::safe)
      return valid_.promising->first;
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

  /// How far from the seed the values are plainly safe. Each unsafe probe makes and replays a run of the
  /// whole network, so the probes begin only there.
  std::int64_t plainly_safe_distance(std::int64_t seed, std::int64_t direction, std::int64_t farthest) {
    const auto passes = [&](std::int64_t distance) { return is_plainly_safe(seed + direction * distance); };
    if (valid_.promising && direction > 0 && valid_.promising->second > seed)
      if (const std::int64_t distance = valid_.promising->second - seed; passes(distance))
        return distance;
    return last_passing(0, farthest, passes);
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
    const std::int64_t plainly_safe = plainly_safe_distance(seed, direction, nearest_unsafe - 1);
    const std::int64_t last_safe = last_passing(
        plainly_safe, nearest_unsafe - 1, [&](std::int64_t d) { return verdict_at(d) == verdict::safe; });
    // Past an unknown value, the nearest unsafe one is still worth knowing.
    if (!limits_.expired())
      last_passing(std::min(last_safe + 1, nearest_unsafe - 1), nearest_unsafe - 1,
                   [&](std::int64_t d) { return verdict_at(d) != verdict::unsafe; });
    found.safe = {seed + direction * last_safe, places_};
    found.exact = nearest_unsafe == last_safe + 1;
    return found;
  }

  /// The first value of [low, high] that meets the risk or, if not `wanted`, that does not. A part of the
  /// range is passed over only if all its values are known to agree.
  [[nodiscard]] std::optional<std::int64_t> first_by_risk(bool wanted, std::int64_t low,
                                                          std::int64_t high) const {
    limits_.check_time();
    if (const std::optional<bool> all_meet = at(low)->meets_risk_up_to(*at(high), limits_)) {
      if (*all_meet == wanted)
        return low;
      return std::nullopt;
    }
    assert(low < high);
    const std::int64_t middle = low + (high - low) / 2;
    if (const std::optional<std::int64_t> below = first_by_risk(wanted, low, middle))
      return below;
    return first_by_risk(wanted, middle + 1, high);
  }

  /// Of a sample of the values. It only shows the user how far off they are.
  [[nodiscard]] std::int64_t least_risky_between(std::int64_t low, std::int64_t high) const {
    constexpr std::int64_t most_scanned = 1000;
    const std::int64_t stride = 1 + (high - low) / most_scanned;
    std::pair<double, std::int64_t> least{INFINITY, low};
    for (std::int64_t value = low; value <= high; value += stride)
      least = std::min(least, {at(value)->risk_bound(limits_).value_or(INFINITY), value});
    return least.second;
  }

  void refuse_as_too_risky(std::int64_t nearest) {
    result_ = {.parameter = solved_.name, .config = at(nearest), .all_are_too_risky = true};
  }

  /// Makes `value` the end of the range, unless it is that already.
  void end_by_risk(std::optional<boundary>& end, std::int64_t value) {
    if (value != end.value().safe.digits)
      end = {.safe = {value, places_}, .ends_by_risk = true};
    result_.exact = result_.smallest.value().exact && result_.largest.value().exact;
  }

  /// The sum of a falling and a rising risk may have several dips. The range is the first of them.
  void keep_first_dip(std::int64_t low, std::int64_t high) {
    const std::optional<std::int64_t> first = first_by_risk(true, low, high);
    if (!first) {
      refuse_as_too_risky(least_risky_between(low, high));
      return;
    }
    end_by_risk(result_.smallest, *first);
    end_by_risk(result_.largest, first_by_risk(false, *first, high).value_or(high + 1) - 1);
  }

  /// For a risk that only rises from `safest` to `boldest`, which is the value of `end`.
  void keep_safest(std::int64_t safest, std::int64_t boldest, std::optional<boundary>& end) {
    const std::int64_t direction = boldest < safest ? -1 : 1;
    const std::int64_t farthest = direction * (boldest - safest);
    const auto meets = [&](std::int64_t d) { return at(safest + direction * d)->meets_risk(limits_); };
    if (!meets(0))
      refuse_as_too_risky(safest);
    else if (!meets(farthest))
      end_by_risk(end, safest + direction * last_passing(0, farthest - 1, meets));
  }

  void narrow_by_risk(std::int64_t low, std::int64_t high) {
    if (solved_.safety == shape::safer_when_small)
      keep_safest(low, high, result_.largest);
    else if (solved_.safety == shape::safer_when_large)
      keep_safest(high, low, result_.smallest);
    else
      keep_first_dip(low, high);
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
