#include "protocols/tsch/design/tasks.hpp"

#include "protocol/range_search.hpp"
#include "protocols/tsch/configured.hpp"
#include "protocols/tsch/design/scales.hpp"
#include "protocols/tsch/story/depths.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <cassert>

namespace tdmacheck::tsch {
namespace {

/// The boldest step that passes, or nothing. The steps that pass must begin at the safest. It gallops from
/// there, since a step far beyond the answer may be costly, as a great depth is.
template <class Test>
std::optional<std::int64_t> boldest_passing(const scale& steps, const Test& passes) {
  const std::int64_t direction = steps.direction();
  const auto passes_at = [&](std::int64_t distance) {
    notes unused;
    return passes(steps.at(steps.safest + direction * distance, unused).config);
  };
  if (!passes_at(0))
    return std::nullopt;
  const std::int64_t last = protocol::last_passing(0, direction * (steps.boldest - steps.safest), passes_at);
  for (std::int64_t distance = std::max<std::int64_t>(last - steps.ripple, 1); distance < last; ++distance)
    if (!passes_at(distance))
      return steps.safest + direction * (distance - 1);
  return steps.safest + direction * last;
}

struct solution {
  scale steps;
  /// The boldest safe step.
  std::optional<std::int64_t> answer{};
  /// The same by the rule that looks at one hop only.
  std::optional<std::int64_t> by_one_hop{};

  /// The step after the answer or, with no answer, the safest; nothing if that is not valid.
  [[nodiscard]] std::optional<std::int64_t> first_unsafe() const {
    if (!answer)
      return steps.safest;
    if (answer == steps.boldest)
      return std::nullopt;
    return *answer + steps.direction();
  }
};

solution solved(scale steps, const budget& limits) {
  notes unused;
  if (const std::optional<std::string> rule = broken_rule(steps.at(steps.safest, unused)))
    throw input_error("{}", *rule);
  solution found{.steps = std::move(steps)};
  found.answer =
      boldest_passing(found.steps, [&](const configuration& config) { return fits_window(config, limits); });
  found.by_one_hop = boldest_passing(found.steps, [&](const configuration& config) {
    limits.check();
    return one_hop_offset(config) <= config.window();
  });
  return found;
}

/// To two decimal places, or as many more as give three digits.
solution solved_ppm(const settings& given, const std::shared_ptr<const layout>& net, const budget& limits) {
  constexpr int finest_places = 6;
  constexpr std::int64_t three_digits = 100;
  for (int places = 2;; places += 2) {
    solution found = solved(ppm_scale(given, net, places), limits);
    if (places == finest_places || !found.answer || *found.answer >= three_digits)
      return found;
  }
}

// ---- Showing it

/// Such as "1,200 slots (12 s)".
std::string value_text(const scale& steps, std::int64_t step) {
  if (steps.unit == "hops")
    return counted(step, "hop");
  if (steps.unit == "slots")
    return fmt::format("{} ({})", counted(step, "slot"), time_text(step * steps.step_time.value(), second));
  return fmt::format("{} {}", steps.value_of(step).text(), steps.unit);
}

document::value microseconds_of(attoseconds time) {
  if (time % microsecond == 0)
    return static_cast<std::int64_t>(time / microsecond);
  return static_cast<double>(time) / static_cast<double>(microsecond);
}

void add_value(document::result& out, const std::string& key, const scale& steps,
               std::optional<std::int64_t> step) {
  document::value& data = out.data();
  data[key] = nullptr;
  if (step)
    data[key] = protocol::number_of(steps.value_of(*step));
  if (!steps.step_time)
    return;
  data[key + "_us"] = nullptr;
  if (step)
    data[key + "_us"] = microseconds_of(*step * *steps.step_time);
}

void add_range(document::result& out, const solution& found, std::optional<std::int64_t> unsafe) {
  const scale& steps = found.steps;
  std::optional<std::int64_t> smallest;
  std::optional<std::int64_t> largest;
  std::optional<std::int64_t> below;
  std::optional<std::int64_t> above;
  if (found.answer) {
    smallest = std::min(steps.safest, *found.answer);
    largest = std::max(steps.safest, *found.answer);
    if (steps.direction() > 0)
      above = unsafe;
    else
      below = unsafe;
  }
  out.data()["unit"] = steps.unit;
  add_value(out, "smallest", steps, smallest);
  add_value(out, "unsafe_below", steps, below);
  add_value(out, "largest", steps, largest);
  add_value(out, "unsafe_above", steps, above);
  add_value(out, "one_hop_rule", steps, found.by_one_hop);
}

std::string headline_of(const std::string& name, const solution& found) {
  if (!found.answer)
    return fmt::format("No {} is safe.", name);
  const auto [least, most] = std::minmax(found.steps.safest, *found.answer);
  return fmt::format("{} is safe from {} to {}.", name, value_text(found.steps, least),
                     value_text(found.steps, most));
}

/// Why a configuration that was found unsafe is so.
std::string cause_in(const configuration& config, const budget& limits) {
  const survey known = survey_of(config, limits);
  const auto [one, other] = config.net->links[known.worst];
  const std::string nodes =
      fmt::format("nodes {} and {}", config.graph().names[one], config.graph().names[other]);
  if (const std::optional<wide> widest = known.widest())
    return fmt::format("{} can be {} apart, where the window allows {}", nodes,
                       time_text(*widest, config.scale), time_text(config.window(), config.scale));
  return nodes + " can part without bound, because a correction that is cut to the clamp does not make up "
                 "for the drift";
}

struct next_value {
  std::string sentence;
  /// With a run that replays.
  std::optional<std::int64_t> unsafe{};
  bool exact = true;
};

next_value examine_next(const std::string& name, const solution& found, const budget& limits) {
  const std::optional<std::int64_t> step = found.first_unsafe();
  if (!step)
    return {.sentence = "That is the limit of " + name + "."};
  notes unused;
  const deployment values = found.steps.at(*step, unused);
  const std::string where = fmt::format("At {} = {}", name, value_text(found.steps, *step));
  if (const std::optional<std::string> rule = broken_rule(values))
    return {.sentence = fmt::format("{} {}.", where, *rule)};
  const protocol::finding checked = configured(values).check({}, limits);
  assert(checked.answer != verdict::safe);
  if (checked.answer != verdict::unsafe)
    return {.sentence = fmt::format("{} it is unknown: {}.", where, checked.basis), .exact = false};
  return {.sentence = fmt::format("{} it is unsafe: {}.", where, cause_in(values.config, limits)),
          .unsafe = step};
}

std::string one_hop_sentence(const std::string& name, const solution& found) {
  const std::string rule = "The usual one-hop rule";
  if (!found.by_one_hop)
    return fmt::format("{} allows no {}.", rule, name);
  if (found.by_one_hop == found.steps.boldest)
    return fmt::format("{} would have allowed any {}.", rule, name);
  return fmt::format("{} would have allowed {}.", rule, value_text(found.steps, *found.by_one_hop));
}

protocol::answer answer_of(const std::string& name, const solution& found, notes remarks,
                           const protocol::request& asked) {
  const next_value next = examine_next(name, found, asked.limits);
  const deployment values = found.steps.at(found.answer.value_or(found.steps.safest), remarks);
  verdict outcome = verdict::safe;
  if (!found.answer)
    outcome = next.exact ? verdict::unsafe : verdict::unknown;
  protocol::answer result{.shown = document::result("solve " + name, asked.wanted),
                          .ends_in = protocol::status_of(outcome)};
  document::result& out = result.shown;
  out.mood = protocol::tone_of(outcome);
  out.headline = headline_of(name, found);
  if (outcome == verdict::unknown)
    out.headline = fmt::format("No {} is proved safe.", name);
  out.data()["parameter"] = name;
  out.data()["exact"] = next.exact;
  add_range(out, found, next.unsafe);
  const configured shown(values);
  shown.describe(out);
  protocol::add_assumptions(out, shown.assumptions(), remarks);
  if (found.answer && !found.steps.explanation.empty())
    out.add_sentence(found.steps.explanation);
  out.add_sentence(next.sentence);
  out.add_sentence(one_hop_sentence(name, found));
  if (out.wanted.review) {
    out.add_heading("The network");
    shown.add_picture(out, {.answer = outcome}, asked.limits);
  }
  shown.add_margins(out, {.answer = outcome}, {.prose = false, .data = out.wanted.data, .review = false},
                    asked.limits);
  return result;
}

using solver = std::function<solution(const settings&, const std::shared_ptr<const layout>&, const budget&)>;

bool gives_a_network(const settings& given) {
  return std::ranges::any_of(std::array{"topology", "nodes", "sources", "root", "per-node"},
                             [&](const char* key) { return given.find(key) != nullptr; });
}

protocol::design_task task(const std::string& name, const solver& solve) {
  const auto run = [=](const protocol::request& asked) {
    if (asked.options.chosen == protocol::engine::zones)
      throw input_error(
          "--engine zones: 'solve {}' uses TSCH's own engine; give its answer to 'check --engine zones'",
          name);
    notes remarks;
    std::shared_ptr<const layout> net;
    if (name != "depth" || gives_a_network(asked.given))
      net = resolve_layout(asked.given, remarks);
    return answer_of(name, solve(asked.given, net, asked.limits), std::move(remarks), asked);
  };
  return {.name = name, .run = run};
}

solver along(scale (*make)(const settings&, const std::shared_ptr<const layout>&)) {
  return [make](const settings& given, const std::shared_ptr<const layout>& net, const budget& limits) {
    return solved(make(given, net), limits);
  };
}

} // namespace

std::vector<protocol::design_task> design_tasks() {
  return {task("sync-period", along(period_scale)), task("keepalive", along(keepalive_scale)),
          task("rx-wait", along(rx_wait_scale)), task("ppm", solved_ppm), task("depth", along(depth_scale))};
}

} // namespace tdmacheck::tsch
