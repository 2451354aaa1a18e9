#include "protocols/gmac/timing/task.hpp"

#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/story/times.hpp"
#include "protocols/gmac/timing/solve_timing.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

/// Reads the settings with another slot. What they say of k0, guard and tail is replaced.
class slot_reader {
public:
  slot_reader(settings given, notes& remarks)
      : given_(std::move(given)), net_(resolve_layout(given_, remarks)) {
    given_.set({"guard", "1"});
    given_.set({"tail", "1"});
  }

  /// Throws input_error if it is not valid.
  configuration with_slot(ticks k0, notes& remarks) {
    given_.set({"k0", std::to_string(k0)});
    configuration config = resolve_timing(given_, net_, remarks);
    if (const std::optional<std::string> rule = broken_rule(config.time, *net_))
      throw input_error("with a slot of {}, {}", counted(k0, "tick"), *rule);
    return config;
  }

private:
  settings given_;
  std::shared_ptr<const layout> net_;
};

/// A time must fit into the ticks of the fastest crystal.
ticks airtime_of(const setting& airtime, const configuration& config, notes& remarks) {
  constexpr ticks longest = max_slot_ticks - 2;
  const std::optional<decimal> seconds = seconds_of(airtime);
  if (!seconds)
    return std::max(airtime.integer(1, longest), shortest_message);
  if (!config.clock)
    airtime.refuse("a time needs the tick rate, as in --clock 32768Hz");
  const timing& time = config.time;
  const std::optional<ticks> count =
      ticks_that_cover(*seconds, *config.clock, 2 * time.min, time.min + time.max);
  if (!count || *count < 1 || *count > longest)
    airtime.refuse("the airtime must be from 1 to {}", counted(longest, "tick"));
  remarks.push_back(
      fmt::format("airtime = {} takes {} of the fastest crystal.", airtime.text, counted(*count, "tick")));
  return std::max(*count, shortest_message);
}

void add_obstacle(document::result& out, const timing_solution& solution) {
  const bool is_impossible = solution.answer == verdict::unsafe;
  std::string_view outcome = "unknown";
  if (solution.is_too_risky)
    outcome = "No timing is acceptable";
  else if (is_impossible)
    outcome = "No timing is safe";
  out.headline = fmt::format("{}: {}.", outcome, solution.obstacle);
  out.data() = {{"guard", nullptr},      {"tail", nullptr},        {"k0", nullptr},
                {"duty_cycle", nullptr}, {"exact", is_impossible}, {"reason", solution.obstacle}};
}

void add_timing(document::result& out, const timing_solution& solution, const notes& remarks,
                const budget& limits) {
  const configured config(solution.found.value(), solution.risks);
  const timing& time = config.values().time;
  const ticks airtime = time.k0 - time.guard - time.tail;
  out.headline =
      fmt::format("A slot of {} with a guard of {} and a tail of {} is safe, and leaves {} for a message{}.",
                  length_text(time.k0, config.values()), length_text(time.guard, config.values()),
                  length_text(time.tail, config.values()), length_text(airtime, config.values()),
                  solution.exact ? "" : "; a shorter slot may do, since some checks stayed unknown");
  out.data() = {{"guard", time.guard},
                {"tail", time.tail},
                {"k0", time.k0},
                {"airtime", airtime},
                {"exact", solution.exact}};
  config.describe(out);
  protocol::add_assumptions(out, config.assumptions(), remarks);
  config.add_reserve(out, limits);
  config.add_risk(out, limits);
  if (!out.wanted.prose)
    return;
  out.add_heading("The network");
  if (out.wanted.review)
    config.add_picture(out, {.answer = verdict::safe}, limits);
  config.add_margins(out, {.answer = verdict::safe}, {.data = false}, limits);
}

protocol::answer find_timing(const protocol::request& asked) {
  const setting& airtime = asked.given.required("airtime");
  notes remarks;
  notes unused;
  slot_reader reader(asked.given, remarks);
  constexpr ticks shortest_slot = shortest_message + 2;
  timing_problem problem{.with_slot = {}, .airtime = 0, .options = asked.options};
  problem.airtime = airtime_of(airtime, reader.with_slot(shortest_slot, unused), remarks);
  reader.with_slot(problem.airtime + 2, unused);
  problem.with_slot = [&](ticks k0) -> std::optional<configuration> {
    try {
      return reader.with_slot(k0, unused);
    } catch (const input_error&) {
      return std::nullopt;
    }
  };
  const timing_solution solution = solve_timing(problem, asked.limits);

  protocol::answer result{.shown = document::result("solve timing", asked.wanted),
                          .ends_in = protocol::status_of(solution.answer)};
  result.shown.mood = protocol::tone_of(solution.answer);
  if (!solution.found) {
    add_obstacle(result.shown, solution);
    return result;
  }
  reader.with_slot(solution.found->time.k0, remarks);
  add_timing(result.shown, solution, remarks, asked.limits);
  if (!solution.exact && asked.limits.expired())
    result.ends_in = protocol::status::unknown;
  return result;
}

} // namespace

protocol::design_task timing_task() {
  return {.name = "timing",
          .flags = {{.name = "airtime",
                     .value = "TICKS",
                     .help = "for timing: the least time for a message, such as 1ms"}},
          .run = find_timing};
}

} // namespace tdmacheck::gmac
