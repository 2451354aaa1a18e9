#include "protocols/tsch/sampling/summary.hpp"

#include "document/histogram.hpp"
#include "protocols/tsch/sampling/simulate.hpp"
#include "protocols/tsch/settings/exact_time.hpp"
#include "protocols/tsch/story/depths.hpp"
#include "protocols/tsch/story/margins.hpp"
#include "support/seeds.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace tdmacheck::tsch {
namespace {

std::int64_t periods_of(const setting& length, const configuration& config) {
  const std::int64_t most = most_simulated_periods(config);
  if (most == 0)
    length.refuse("this network is too deep, or its periods differ too much, to simulate");
  const std::optional<double> seconds = long_time_of(length);
  if (!seconds)
    return length.integer(1, most);
  const double period =
      static_cast<double>(wide{longest_period(config)} * config.slot) / static_cast<double>(config.scale);
  const double count = std::ceil(*seconds / period);
  if (count < 1 || count > static_cast<double>(most))
    length.refuse("expected from 1 to this network's limit of {}, each of {:g} s",
                  counted(most, "sync period"), period);
  return static_cast<std::int64_t>(count);
}

std::string offset_text(std::optional<wide> offset, const configuration& config) {
  if (!offset)
    return "no bound";
  return fmt::format("{:.1f} us", microseconds(offset, config));
}

void add_spread(document::result& out, const configuration& config, const simulation& seen,
                const survey* worst) {
  const offset_counts& offsets = seen.offsets;
  const duration median = offsets.percentile(50);
  const duration most = offsets.percentile(99);
  document::value& data = out.data()["simulated"];
  data["samples"] = offsets.total();
  data["outside_window"] = seen.outside;
  data["offset_us"] = {{"median", microseconds(median, config)},
                       {"p99", microseconds(most, config)},
                       {"largest", microseconds(offsets.largest(), config)}};
  std::string text =
      fmt::format("Typical offsets: median {}, 99% within {}, largest {}", offset_text(median, config),
                  offset_text(most, config), offset_text(offsets.largest(), config));
  if (worst != nullptr)
    text += "; the worst case has " + offset_text(worst->widest(), config);
  out.continue_with(
      document::passage()
          .add(text + ".")
          .add(fmt::format("{} of {} fell outside the window of {}.", with_thousands(seen.outside),
                           counted(offsets.total(), "sample"), time_text(config.window(), config.scale))));
}

void add_depths(document::result& out, const configuration& config, const simulation& seen,
                const survey& worst) {
  constexpr std::size_t most_rows = 20;
  const std::vector<level> levels = levels_of(config, worst);
  const std::size_t stride = (levels.size() + most_rows - 1) / most_rows;
  document::table rows{.columns = {{.title = "depth", .holds_numbers = true},
                                   {.title = "largest simulated", .holds_numbers = true},
                                   {.title = "worst case", .holds_numbers = true}}};
  for (std::size_t k = 0; k < levels.size(); ++k) {
    const duration typical = seen.widest_by_depth.at(static_cast<std::size_t>(levels[k].depth));
    if ((levels.size() - 1 - k) % stride == 0)
      rows.rows.push_back({with_thousands(levels[k].depth), offset_text(typical, config),
                           offset_text(levels[k].widest, config)});
    if (out.wanted.data)
      out.data()["simulated"]["by_depth"].push_back(
          {{"depth", levels[k].depth}, {"largest_us", microseconds(typical, config)}});
  }
  out.continue_with(std::move(rows));
}

document::picture chart_of(const offset_counts& offsets, const configuration& config) {
  document::histogram bars = document::histogram_of(offsets, microseconds(1, config));
  const double window = microseconds(config.window(), config);
  document::chart plotted{.description = "A histogram of the simulated offsets between the ends of a link.",
                          .x = {.title = "offset between the ends of a link, in us"},
                          .y = {.title = "share of samples", .is_logarithmic = true}};
  plotted.lines.push_back({.name = "simulated offsets",
                           .points = std::move(bars.outline),
                           .drawn_with = {.stroke = document::paint::blue, .width = 1.5}});
  plotted.lines.push_back({.name = "the window",
                           .points = {{window, bars.floor}, {window, 1}},
                           .drawn_with = {.stroke = document::paint::vermilion,
                                          .width = 2,
                                          .dash = document::pen::dashes{8, 4}}});
  return picture_of(plotted);
}

} // namespace

std::vector<option> simulation_flags() {
  return {
      {.name = "simulate",
       .value = "LENGTH",
       .help = "also show the offsets of typical crystals, over a time such as 12h or so many sync periods"},
      {.name = "seed", .value = "N", .help = "the simulation's seed (default: 1)"}};
}

void add_simulation(document::result& out, const configuration& config, const survey* worst,
                    const settings& given, const budget& limits) {
  const std::int64_t periods = periods_of(given.required("simulate"), config);
  const std::uint64_t seed = seed_of(given);
  const simulation seen = simulate(config, periods, seed, limits);

  out.data()["simulated"] = {
      {"periods", seen.periods}, {"runs", seen.runs}, {"seed", seed}, {"complete", !seen.stopped_by}};
  out.inputs += fmt::format("simulated {} {}\n", seen.periods, seed);
  out.add_heading("Simulation");
  out.add_sentence(fmt::format("{} in {}, each with its own random crystals (seed {}). That proves nothing.",
                               counted(seen.periods, "simulated sync period"), counted(seen.runs, "run"),
                               seed));
  if (seen.stopped_by)
    out.continue_with(document::passage().add(
        fmt::format("It stopped short of {}, since {}.", with_thousands(periods), *seen.stopped_by)));
  if (seen.periods == 0)
    return;
  add_spread(out, config, seen, worst);
  if (worst != nullptr)
    add_depths(out, config, seen, *worst);
  if (out.wanted.review)
    out.add(chart_of(seen.offsets, config));
}

} // namespace tdmacheck::tsch
