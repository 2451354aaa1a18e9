#include "protocols/gmac/risk/curve.hpp"

#include "document/chart.hpp"
#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace tdmacheck::gmac::risk {
namespace {

struct sample {
  timing time;
  bracket risk;
};

/// From guard 1 to the last valid one, or to where the bound is mostly what was left out.
std::vector<sample> samples_of(const timing& given, const assessment& found) {
  constexpr ticks most_samples = 400;
  const ticks difference = given.guard - given.tail;
  const ticks last_valid = (given.k0 - shortest_message + difference) / 2;
  ticks last_known = 0;
  for (const auto& each : found.estimates)
    last_known = std::max(last_known, static_cast<ticks>(each->upper.longest_lead() / given.max));
  const ticks last = std::max(given.guard, std::min(last_valid, last_known));
  const ticks stride = 1 + last / most_samples;
  std::vector<sample> samples;
  for (ticks guard = 1 + (given.guard - 1) % stride; guard <= last; guard += stride) {
    timing time = given;
    time.guard = guard;
    time.tail = std::max<ticks>(1, guard - difference);
    bracket risk{.low = 0, .high = INFINITY};
    for (const auto& each : found.estimates)
      risk.narrow_to(each->risk_at(time));
    samples.push_back({.time = time, .risk = risk});
  }
  return samples;
}

std::string tail_in_words(const timing& time) {
  if (time.tail == time.guard)
    return "as long as the guard";
  return fmt::format("{} {} than the guard", counted(std::abs(time.guard - time.tail), "tick"),
                     time.tail < time.guard ? "shorter" : "longer");
}

document::picture chart_of(std::span<const sample> samples, const configuration& config, bracket own) {
  using document::paint;
  document::chart::series high{
      .name = "upper bound", .points = {}, .drawn_with = {.stroke = paint::blue, .width = 2}};
  document::chart::series low{.name = "the same sum, rounded down",
                              .points = {},
                              .drawn_with = {.stroke = paint::slate, .dash = document::pen::dashes{4, 3}}};
  // The lower end falls to nothing where the upper one stops at what was left out.
  constexpr double deepest_below = 100;
  const double lowest = std::ranges::min(samples, {}, [](const sample& s) { return s.risk.high; }).risk.high;
  for (const sample& each : samples) {
    const auto guard = static_cast<double>(each.time.guard);
    high.points.push_back({.x = guard, .y = each.risk.high});
    if (each.risk.low * deepest_below >= lowest)
      low.points.push_back({.x = guard, .y = each.risk.low});
  }
  document::chart plotted{.description = "The risk a frame against the guard",
                          .x = {.title = "guard, in ticks"},
                          .y = {.title = "risk a frame", .is_logarithmic = true},
                          .lines = {std::move(high), std::move(low)},
                          .marks = {},
                          .bands = {}};
  if (const std::optional<double> tick = microseconds(1, config))
    plotted.x.title += fmt::format(" of {:.4g} us", *tick);
  plotted.marks.push_back(
      {.at = {.x = static_cast<double>(config.time.guard), .y = own.high},
       .text = fmt::format("guard {}: {}", config.time.guard, upper_bound_text(own.high))});
  if (config.acceptable_risk)
    plotted.bands.push_back(
        {.low = *config.acceptable_risk, .high = *config.acceptable_risk, .name = "acceptable risk"});
  return picture_of(plotted);
}

} // namespace

void add_curve(document::result& out, const configuration& config, const assessment& found) {
  if (!out.wanted.data && !out.wanted.review)
    return;
  const std::vector<sample> samples = samples_of(config.time, found);
  if (out.wanted.data)
    for (const sample& each : samples)
      out.data()["risk_curve"].push_back({{"guard", each.time.guard},
                                          {"tail", each.time.tail},
                                          {"risk", each.risk.high},
                                          {"risk_low", each.risk.low}});
  if (!out.wanted.review || found.risk.high == 0)
    return;
  out.add_sentence(
      fmt::format("The risk at other guards, with the same slot and a tail {}:", tail_in_words(config.time)),
      document::audience::reviewer);
  out.add(chart_of(samples, config, found.risk));
}

} // namespace tdmacheck::gmac::risk
