#include "protocols/gmac/risk/task.hpp"

#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/pictures/network_picture.hpp"
#include "protocols/gmac/risk/account.hpp"
#include "protocols/gmac/sampling/flags.hpp"
#include "protocols/gmac/sampling/summary.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac::risk {
namespace {

std::optional<mission> mission_of(const settings& given, const configuration& config) {
  constexpr double most_frames = 1e18;
  const setting* length = given.find("mission");
  if (length == nullptr)
    return std::nullopt;
  mission stated{.name = "the mission", .key = "mission", .frames = 0};
  if (const std::optional<double> seconds = long_time_of(*length)) {
    if (!config.clock)
      length->refuse("a time needs the tick rate, as in --clock 32768Hz");
    stated.name += ", " + length->text;
    stated.frames = frames_within(*seconds, config);
  } else if (parse_decimal(trim(length->text))) {
    stated.frames = static_cast<double>(length->integer(1, INT64_MAX));
  }
  if (stated.frames < 1 || stated.frames > most_frames)
    length->refuse("expected a time in s, min, h, d or y, such as 5y, or a number of frames, from 1 to 1e18");
  return stated;
}

protocol::answer assess(const protocol::request& asked) {
  settings given = asked.given;
  network::count_every_delivering_link(given);
  notes remarks;
  const configuration config = resolve(given, remarks);
  const std::optional<mission> own = mission_of(given, config);
  const std::optional<sampling::order> to_simulate = sampling::order_of(given, config.graph());
  if (config.faults.losses > 0 || config.faults.failure)
    remarks.emplace_back("The settings losses and failures are for verdicts. The risk counts any number of "
                         "random losses instead, and no failure.");
  const assessment found = model(config).assess(config.time, asked.limits);

  protocol::answer result{.shown = document::result("risk", asked.wanted)};
  document::result& out = result.shown;
  if (config.acceptable_risk) {
    verdict judged = verdict::safe;
    if (found.risk.high > *config.acceptable_risk)
      judged = found.was_cut_short && found.risk.low <= *config.acceptable_risk ? verdict::unknown
                                                                                : verdict::unsafe;
    result.ends_in = protocol::status_of(judged);
    out.mood = protocol::tone_of(judged);
  }
  out.headline = fmt::format("The risk of losing step is {}.", bound_in_words(found.risk, config));
  const configured shown(config);
  shown.describe(out);
  protocol::add_assumptions(out, risk::assumptions_of(config), remarks);
  std::vector<arc> riskiest = add_assessment(out, config, found, own);
  if (to_simulate) {
    const sampling::outcome simulated =
        sampling::simulate(config, config.loss, to_simulate->frames, to_simulate->seed, asked.limits);
    sampling::add_outcome(result, config, simulated);
    if (simulated.stopped_by && !config.acceptable_risk)
      result.ends_in = protocol::status::unknown;
  }
  if (asked.wanted.review) {
    out.add_heading("The network");
    const verdict answer = shown.check(asked.options, asked.limits).answer;
    out.add_sentence(
        fmt::format("The verdict is {}, if {}.", name_of(answer), join(shown.assumptions(), "; ")),
        document::audience::reviewer);
    shown.add_picture(out, {.answer = answer},
                      {.links = std::move(riskiest), .meaning = "the riskiest links"}, asked.limits);
  }
  return result;
}

} // namespace

protocol::design_task task() {
  std::vector<option> flags = sampling::simulation_flags();
  flags.insert(flags.begin(),
               {.name = "mission",
                .value = "TIME",
                .help = "also give the chance of a violation within this time, such as 90d or 5y, or so "
                        "many frames"});
  return {.name = "risk", .flags = std::move(flags), .run = assess};
}

} // namespace tdmacheck::gmac::risk
