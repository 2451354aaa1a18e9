#include "study/solve/scan.hpp"

#include "protocol/assignment.hpp"
#include "protocol/range_search.hpp"
#include "study/solve/solve.hpp"
#include "study/sweep/findings.hpp"
#include "study/sweep/sweep.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tdmacheck::study {
namespace {

using protocol::status;
using quantity = protocol::parameter::quantity;

/// The result lists values, so it grows with their number.
constexpr std::int64_t most_values = 1'000'000;

enum class outcome : std::uint8_t { holds, fails, unknown, error, invalid };

struct trial {
  decimal value;
  sweep::point_id point = 0;
  outcome found = outcome::unknown;
};

/// Neighbouring values with one outcome, by their places among the sorted trials.
struct stretch {
  std::size_t first = 0;
  std::size_t last = 0;
};

// ---- Which values to try

[[noreturn]] void refuse_name(const protocol::definition& solved, const std::string& what) {
  const std::map<std::string, std::string> flags = solved.flags_by_constant();
  std::vector<std::string> names = protocol::constants_in(solved.model());
  if (flags.contains(what))
    throw input_error("cannot solve for '{}', which the configuration sets by --{}", what, flags.at(what));
  if (std::ranges::count(names, what) != 0)
    throw input_error("give the values of {0} that are to be tried, as in --set {0}=1..10", what);
  std::erase_if(names, [&](const std::string& name) { return flags.contains(name); });
  for (const protocol::parameter& each : solved.parameters())
    if (each.swept_as != quantity::none)
      names.push_back(each.flag.name);
  if (names.empty())
    throw input_error("cannot solve for '{}': {} has no global constant", what, solved.model_title());
  throw input_error("cannot solve for '{}' in {}; did you mean '{}'?", what, solved.model_title(),
                    nearest(what, names));
}

/// The range that the user gives or, failing that, all valid values if they are few.
setting range_of(const protocol::parameter& unknown, const protocol::definition& original,
                 const protocol::request& asked) {
  const std::string& name = unknown.flag.name;
  const setting* written = asked.given.find(name);
  if (written != nullptr &&
      (written->text.find("..") != std::string::npos || written->text.find(',') != std::string::npos))
    return *written;
  for (const protocol::monotone_parameter& each : original.monotone_parameters())
    if (each.name == name && each.has_few_values) {
      notes unused;
      const protocol::valid_values valid =
          at_least_value(original, each, asked.given, unused)->values_of(name, 0, asked.limits);
      return {.key = name, .text = fmt::format("{}..{}", valid.first, valid.last)};
    }
  throw input_error("with --model every value of {0} is tried, so give a range, as in --{0} FIRST..LAST:STEP",
                    name);
}

/// The settings of a grid, and the one axis that may vary.
struct question {
  settings given;
  std::string name;
  bool is_constant = false;
};

question question_of(const protocol::definition& solved, const protocol::definition& original,
                     const std::string& what, const protocol::request& asked) {
  for (const protocol::assignment& each : assignments_of(asked.given, solved.model())) {
    if (each.name != what)
      continue;
    if (each.is_aggregate)
      each.written.refuse("{} has several elements, and only a single number can be solved for", what);
    return {.given = asked.given, .name = what, .is_constant = true};
  }
  for (const protocol::parameter& each : solved.parameters())
    if (each.flag.name == lower_case(what) && each.swept_as != quantity::none) {
      settings given = asked.given;
      given.set(range_of(each, original, asked));
      return {.given = std::move(given), .name = each.flag.name};
    }
  refuse_name(solved, what);
}

const sweep::axis& axis_of(const sweep::grid& points, const question& posed) {
  const sweep::axis* found = nullptr;
  for (const sweep::axis& each : points.axes()) {
    if (each.key() == posed.name && each.is_constant() == posed.is_constant)
      found = &each;
    else if (each.size() != 1)
      each.written().refuse("only {} may vary in 'solve {}'; 'sweep' varies several", posed.name, posed.name);
  }
  if (found == nullptr)
    throw std::logic_error("the solved number is no axis");
  if (found->size() > most_values)
    found->written().refuse("the limit of 'solve' is {} values", with_thousands(most_values));
  return *found;
}

// ---- Trying them

outcome outcome_of(const sweep::row& result) {
  if (result.error)
    return outcome::error;
  if (result.answer == verdict::unknown)
    return outcome::unknown;
  return result.answer == verdict::safe ? outcome::holds : outcome::fails;
}

/// Has the sign of a - b.
wide difference(decimal a, decimal b) {
  const int places = std::max(a.places, b.places);
  return a.in_places(places) - b.in_places(places);
}

class scan {
public:
  scan(const sweep::grid& points, const sweep::axis& values, const protocol::request& asked)
      : grid_(points), name_(values.key()), are_times_(seconds_of(values.at(0)).has_value()),
        are_whole_(!are_times_ && (values.kind() == quantity::count || values.kind() == quantity::length)),
        sum_(try_each(values, asked)) {
    const auto is_less = [](decimal a, decimal b) { return difference(a, b) < 0; };
    const auto is_same = [](const trial& a, const trial& b) { return difference(a.value, b.value) == 0; };
    std::ranges::stable_sort(trials_, is_less, &trial::value);
    trials_.erase(std::unique(trials_.begin(), trials_.end(), is_same), trials_.end());
    ranges_ = stretches_of(outcome::holds);
  }

  [[nodiscard]] status ending() const {
    if (sum_.errors.count == sum_.points - sum_.skipped)
      return status::bad_input;
    if (!ranges_.empty())
      return sum_.pending() == 0 ? status::yes : status::unknown;
    return is_decided() ? status::no : status::unknown;
  }

  void add_to(document::result& out, const notes& remarks) const {
    add_headline(out);
    add_data(out.data());
    const protocol::configuration_ref shown = shown_configuration();
    shown->describe(out);
    protocol::add_assumptions(out, shown->assumptions(), remarks);
    out.add(outcomes());
    sweep::add_tested_constraints(out, sum_);
    out.inputs += grid_.identity();
  }

  /// The value just below or above the first range, if it fails. With no range, the first that fails is
  /// above.
  [[nodiscard]] const trial* failure_below() const {
    if (ranges_.empty() || ranges_.front().first == 0)
      return nullptr;
    return failure_at(ranges_.front().first - 1);
  }
  [[nodiscard]] const trial* failure_above() const {
    if (ranges_.empty())
      return failure_at(static_cast<std::size_t>(std::ranges::find(trials_, outcome::fails, &trial::found) -
                                                 trials_.begin()));
    return failure_at(ranges_.front().last + 1);
  }

  [[nodiscard]] protocol::configuration_ref configuration_at(const trial& tried) const {
    return sweep::grid::cursor(grid_).move_to(tried.point);
  }
  [[nodiscard]] const sweep::summary& sum() const { return sum_; }

private:
  sweep::summary try_each(const sweep::axis& values, const protocol::request& asked) {
    for (sweep::point_id point = 0; point < values.size(); ++point) {
      const setting value = values.at(point);
      if (seconds_of(value).has_value() != are_times_)
        values.written().refuse("give all values as times, or none");
      trials_.push_back({.value = are_times_ ? seconds_of(value).value() : value.number(), .point = point});
    }
    const auto note = [&](const sweep::row& result) {
      trials_.at(static_cast<std::size_t>(result.point)).found = outcome_of(result);
    };
    // Points are recorded in order, so those before the pending ones are invalid unless they have a row.
    for (trial& each : trials_)
      each.found = outcome::invalid;
    sweep::summary sum = sweep::run(grid_, {.check = asked.options, .observe = note}, asked.limits);
    for (trial& each : std::span(trials_).last(static_cast<std::size_t>(sum.pending())))
      each.found = outcome::unknown;
    if (sum.skipped == sum.points)
      throw input_error("{}", sum.first_skip);
    return sum;
  }

  /// Whole numbers are neighbours only if none lies between them, so that a range has no untried value.
  [[nodiscard]] bool follows_closely(std::size_t place) const {
    return !are_whole_ || difference(trials_[place].value, trials_[place - 1].value) == 1;
  }

  [[nodiscard]] std::vector<stretch> stretches_of(outcome wanted) const {
    std::vector<stretch> all;
    for (std::size_t k = 0; k < trials_.size(); ++k) {
      if (trials_[k].found != wanted)
        continue;
      if (!all.empty() && all.back().last == k - 1 && follows_closely(k))
        all.back().last = k;
      else
        all.push_back({.first = k, .last = k});
    }
    return all;
  }

  [[nodiscard]] const trial* failure_at(std::size_t place) const {
    if (place >= trials_.size() || trials_[place].found != outcome::fails)
      return nullptr;
    return &trials_[place];
  }

  [[nodiscard]] bool is_decided() const { return sum_.unknown + sum_.errors.count + sum_.pending() == 0; }
  [[nodiscard]] bool has_queries() const { return grid_.format().has_queries(); }

  [[nodiscard]] protocol::configuration_ref shown_configuration() const {
    if (!ranges_.empty())
      return configuration_at(trials_[ranges_.front().first]);
    for (const trial& each : trials_)
      if (protocol::configuration_ref valid = configuration_at(each))
        return valid;
    throw input_error("no value of {} is valid", name_);
  }

  [[nodiscard]] std::string text_of(std::span<const stretch> stretches) const {
    const std::string unit = are_times_ ? "s" : "";
    std::vector<std::string> parts;
    for (const stretch& each : stretches) {
      parts.push_back(trials_[each.first].value.text() + unit);
      if (each.last != each.first)
        parts.back() += ".." + trials_[each.last].value.text() + unit;
    }
    return fmt::format("{} = {}", name_, enumerate(parts));
  }

  void add_headline(document::result& out) const {
    if (!ranges_.empty()) {
      out.mood = document::tone::good;
      out.headline = fmt::format("{} for {}.", has_queries() ? "Every query is satisfied" : "It is safe",
                                 text_of(ranges_));
      return;
    }
    if (is_decided())
      out.mood = document::tone::bad;
    out.headline = fmt::format("No {} that was tried is {}{}.", name_, is_decided() ? "" : "shown to be ",
                               has_queries() ? "one that satisfies every query" : "safe");
  }

  [[nodiscard]] document::passage outcomes() const {
    document::passage text;
    text.add(fmt::format("Each value is checked by itself: {} in all.", with_thousands(std::ssize(trials_))));
    if (!are_whole_)
      text.add("Nothing is known of the values between them.");
    const auto list = [&](outcome found, std::string_view title, const std::string& cause) {
      const std::vector<stretch> stretches = stretches_of(found);
      if (stretches.empty())
        return;
      text.add(fmt::format("{}: {}", title, text_of(stretches)), 1);
      if (!cause.empty())
        text.add("for the first: " + cause, 2);
    };
    list(outcome::fails, grid_.format().word_for(verdict::unsafe), "");
    list(outcome::unknown, "unknown, because of a limit or a model that does nothing", "");
    list(outcome::error, "error", sum_.first_error());
    list(outcome::invalid, "invalid", sum_.first_skip);
    return text;
  }

  [[nodiscard]] document::value values_with(outcome found) const {
    document::value values = document::value::array();
    for (const trial& each : trials_)
      if (each.found == found)
        values.push_back(protocol::number_of(each.value));
    return values;
  }

  /// Programs take all from `smallest` to `largest` to be safe, so those are the ends of the first range.
  void add_data(document::value& data) const {
    const auto number_of = [](const trial* tried) -> document::value {
      if (tried == nullptr)
        return nullptr;
      return protocol::number_of(tried->value);
    };
    data["parameter"] = name_;
    data["ranges"] = document::value::array();
    for (const stretch& each : ranges_)
      data["ranges"].push_back({number_of(&trials_[each.first]), number_of(&trials_[each.last])});
    data["exact"] = is_decided() && are_whole_;
    for (const char* key : {"smallest", "unsafe_below", "largest", "unsafe_above"})
      data[key] = nullptr;
    if (!ranges_.empty()) {
      data["smallest"] = number_of(&trials_[ranges_.front().first]);
      data["unsafe_below"] = number_of(failure_below());
      data["largest"] = number_of(&trials_[ranges_.front().last]);
      data["unsafe_above"] = number_of(failure_above());
    }
    if (are_times_)
      data["unit"] = "s";
    data["unknown"] = values_with(outcome::unknown);
    data["errors"] = values_with(outcome::error);
    data["invalid"] = values_with(outcome::invalid);
  }

  const sweep::grid& grid_;
  std::string name_;
  bool are_times_;
  bool are_whole_;
  /// In rising order, each value once.
  std::vector<trial> trials_;
  sweep::summary sum_;
  std::vector<stretch> ranges_;
};

/// A sweep keeps no runs, so the one that is asked for is found again.
std::function<std::string()> trace_of(const protocol::configuration& config, const protocol::request& asked) {
  const protocol::finding found = config.check(asked.options, asked.limits);
  if (!found.run)
    throw limit_reached(found.basis);
  return [run = found.run] { return run->file_text(); };
}

} // namespace

protocol::answer solve_by_scan(const protocol::definition& solved, const protocol::definition& original,
                               const std::string& what, const protocol::request& asked) {
  refuse_flags_of_other_tasks(original, nullptr, asked.given);
  const question posed = question_of(solved, original, what, asked);
  notes remarks;
  const sweep::grid points(solved, posed.given, remarks);
  const scan tried(points, axis_of(points, posed), asked);

  protocol::answer result{.shown = document::result("solve " + posed.name, asked.wanted),
                          .ends_in = tried.ending()};
  tried.add_to(result.shown, remarks);
  if (result.ends_in == status::bad_input)
    result.complaints.push_back(tried.sum().first_error());
  const trial* above = tried.failure_above();
  const trial* nearest = tried.failure_below() != nullptr ? tried.failure_below() : above;
  for (const auto& [flag, failure] : {std::pair{"trace", nearest}, std::pair{"trace-above", above}})
    if (failure != nullptr && asked.given.find(flag) != nullptr && !asked.limits.expired())
      result.files[flag] = trace_of(*tried.configuration_at(*failure), asked);
  return result;
}

} // namespace tdmacheck::study
