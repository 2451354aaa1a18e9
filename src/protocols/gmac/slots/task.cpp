#include "protocols/gmac/slots/task.hpp"

#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/parameters.hpp"
#include "protocols/gmac/slots/solve_slots.hpp"
#include "protocols/gmac/story/description.hpp"
#include "protocols/gmac/story/times.hpp"
#include "support/seeds.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

constexpr std::int64_t max_effort = 10'000;

/// The configuration with the default slots and a guard that is valid.
configuration starting_point(settings given, notes& remarks) {
  given.erase("tsn");
  given.set({"guard", monotone("guard").placeholder});
  configuration config = resolve_timing(given, resolve_layout(given, remarks), remarks);
  if (given.find("active") == nullptr)
    config.time.active = std::min(config.time.active, config.time.frame);
  if (const std::optional<std::string> rule = broken_rule(config.time))
    throw input_error("{}", *rule);
  return config;
}

void add_obstacle(document::result& out, const slot_solution& found, const configuration& asked) {
  const bool is_impossible = found.answer == verdict::unsafe;
  out.headline = fmt::format("{}: {}.", is_impossible ? "No assignment exists" : "unknown", found.obstacle);
  if (out.wanted.review) {
    describe_without_slots(out, asked);
    protocol::add_assumptions(out, configured(asked).assumptions(), {});
    for (document::fact& each : out.facts)
      each.shown_to = document::audience::reviewer;
  }
  out.data() = {{"guard", nullptr},
                {"smallest", nullptr},
                {"largest", nullptr},
                {"duty_cycle", nullptr},
                {"trade", document::value::array()},
                {"exact", is_impossible},
                {"reason", found.obstacle}};
}

void add_to_trade(document::result& out, document::table& rows, const configuration& config, bool is_chosen) {
  const timing& time = config.time;
  const ticks on = radio_on_ticks(time);
  document::value entry{{"active", time.active}, {"guard", time.guard},    {"duty_cycle", duty_cycle(time)},
                        {"radio_on_ticks", on},  {"radio_on_us", nullptr}, {"chosen", is_chosen}};
  if (const std::optional<double> real = microseconds(static_cast<double>(on), config))
    entry["radio_on_us"] = *real;
  out.data()["trade"].push_back(std::move(entry));
  std::string choice = fmt::format("--active {}", time.active);
  if (is_chosen)
    choice = "chosen";
  rows.rows.push_back({std::to_string(time.active), length_text(time.guard, config), duty_cycle_text(time),
                       length_text(on, config), choice});
}

void add_trade(document::result& out, const slot_solution& found, slot available) {
  document::table rows{.columns = {{.title = "active slots", .holds_numbers = true},
                                   {.title = "guard", .holds_numbers = true},
                                   {.title = "duty cycle", .holds_numbers = true},
                                   {.title = "radio on a frame", .holds_numbers = true},
                                   {.title = "choice"}}};
  for (const configuration& each : found.cheaper)
    add_to_trade(out, rows, each, false);
  add_to_trade(out, rows, values_in(found.guards.value()), true);
  out.add_heading("Slots against guard");
  if (found.cheaper.empty())
    out.add_sentence(
        fmt::format("The smallest guard that was found with up to {}. With fewer than below, none was found.",
                    counted(available, "slot")));
  else
    out.add_sentence(
        fmt::format("The smallest guards that were found with up to {}. For another row, give its --active.",
                    counted(available, "slot")));
  out.continue_with(std::move(rows));
}

void add_assignment(document::result& out, const slot_solution& found, slot available, const notes& remarks,
                    const budget& limits) {
  const protocol::safe_range& guards = found.guards.value();
  const configuration& config = values_in(guards);
  out.headline =
      fmt::format("These slots are checked to be safe with a guard from {} to {}. Others may need less.",
                  guards.config->with_unit("guard", guards.smallest->safe),
                  guards.config->with_unit("guard", guards.largest->safe));
  out.data() = {{"guard", config.time.guard}, {"active", config.time.active}, {"tsn", config.net->tsn}};
  add_range(out, guards);
  guards.config->describe(out);
  protocol::add_assumptions(out, guards.config->assumptions(), remarks);
  guards.config->add_reserve(out, limits);
  out.add_fact("Slots", fmt::to_string(fmt::join(config.net->tsn, ",")), document::audience::user);
  add_trade(out, found, available);
  if (!out.wanted.prose)
    return;
  out.add_heading("The network");
  if (out.wanted.review)
    guards.config->add_picture(out, picture_of_ends(guards), limits);
  guards.config->add_margins(out, {.answer = verdict::safe}, {.data = false}, limits);
  if (!out.wanted.review)
    return;
  const std::size_t for_everyone = out.body.size();
  explain_ends(out, guards);
  for (document::block& each : std::span(out.body).subspan(for_everyone))
    each.shown_to = document::audience::reviewer;
}

protocol::answer find_slots(const protocol::request& asked) {
  notes remarks;
  const configuration config = starting_point(asked.given, remarks);
  slot_options options{.available = config.time.active, .seed = seed_of(asked.given)};
  if (const setting* effort = asked.given.find("effort"))
    options.effort = effort->integer(1, max_effort);
  const slot_solution found = solve_slots(config, options, asked.limits);

  protocol::answer result{.shown = document::result("solve slots", asked.wanted),
                          .ends_in = protocol::status_of(found.answer)};
  result.shown.mood = protocol::tone_of(found.answer);
  if (!found.guards) {
    add_obstacle(result.shown, found, config);
    return result;
  }
  add_assignment(result.shown, found, options.available, remarks, asked.limits);
  result.files["out"] = [net = values_in(*found.guards).net] { return slot_table(net->graph, net->tsn); };
  return result;
}

} // namespace

protocol::design_task slots_task() {
  return {
      .name = "slots",
      .flags = {{.name = "out", .value = "FILE.csv", .help = "for slots: write the assignment, for --tsn"},
                {.name = "seed", .value = "N", .help = "for slots: the search's seed (default: 1)"},
                {.name = "effort", .value = "N", .help = "for slots: search N times as long (default: 1)"}},
      .run = find_slots};
}

} // namespace tdmacheck::gmac
