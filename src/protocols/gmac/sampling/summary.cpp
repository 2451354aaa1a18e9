#include "protocols/gmac/sampling/summary.hpp"

#include "document/histogram.hpp"
#include "protocols/gmac/story/times.hpp"
#include "protocols/gmac/story/violation.hpp"
#include "support/text.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <nlohmann/json.hpp>

namespace tdmacheck::gmac::sampling {
namespace {

constexpr int confidence_percent = 95;

/// Of violations a frame.
struct estimate {
  double rate;
  double low;
  double high;
};

/// Clopper and Pearson's exact interval, with each frame as one trial.
estimate estimate_of(const tally& seen) {
  using binomial = boost::math::binomial_distribution<>;
  constexpr double each_side = (100 - confidence_percent) / 200.0;
  const auto trials = static_cast<double>(seen.frames);
  const auto failed = static_cast<double>(seen.violations);
  return {.rate = failed / trials,
          .low = binomial::find_lower_bound_on_p(trials, failed, each_side),
          .high = binomial::find_upper_bound_on_p(trials, failed, each_side)};
}

void add_rate(document::passage& text, document::value& data, const outcome& simulated) {
  const tally& seen = simulated.seen;
  const estimate found = estimate_of(seen);
  data["rate"] = found.rate;
  data["rate_low"] = found.low;
  data["rate_high"] = found.high;
  data["confidence"] = confidence_percent / 100.0;
  if (seen.violations == 0)
    text.add(fmt::format("No violation in {}: below {:.2g} a frame, with {}% confidence.",
                         counted(seen.frames, "simulated frame"), found.high, confidence_percent));
  else
    text.add(fmt::format("{} in {}: {:.3g} a frame, from {:.3g} to {:.3g} with {}% confidence.",
                         counted(seen.violations, "violation"), counted(seen.frames, "simulated frame"),
                         found.rate, found.low, found.high, confidence_percent));
  text.add(
      fmt::format("That is for typical clocks: {} of up to {}, each with its own random crystals (seed {}).",
                  counted(seen.runs, "run"), counted(simulated.run_frames, "frame"), simulated.seed));
}

void add_spread(document::passage& text, document::value& data, const configuration& config,
                const offset_counts& offsets) {
  const ticks median = offsets.percentile(50);
  const ticks most = offsets.percentile(99);
  const ticks largest = offsets.largest();
  for (const auto& [key, size] : {std::pair{"median", median}, {"p99", most}, {"largest", largest}}) {
    data["offset_ticks"][key] = size;
    if (const std::optional<double> real = microseconds(static_cast<double>(size), config))
      data["offset_us"][key] = *real;
  }
  text.add(fmt::format("Offset of a listener as a message begins: median {}, 99% within {}, largest {}.",
                       length_text(median, config), length_text(most, config), length_text(largest, config)));
}

document::picture chart_of(const offset_counts& offsets, const configuration& config) {
  document::histogram bars = document::histogram_of(offsets);
  const double late = -static_cast<double>(config.time.guard) - 0.5;
  std::string unit = "ticks";
  if (const std::optional<double> tick = microseconds(1, config))
    unit += fmt::format(" of {:.3g} us", *tick);
  document::chart plotted{
      .description = "A histogram of the simulated offsets between a listener and the sender of a message.",
      .x = {.title = fmt::format("how far the listener is ahead of the sender, in {}", unit)},
      .y = {.title = "share of receptions", .is_logarithmic = true}};
  plotted.lines.push_back({.name = "simulated offsets, in bars of " + counted(bars.bar_width, "tick"),
                           .points = std::move(bars.outline),
                           .drawn_with = {.stroke = document::paint::blue, .width = 1.5}});
  plotted.lines.push_back({.name = "the guard: a listener further behind is in another slot",
                           .points = {{late, bars.floor}, {late, 1}},
                           .drawn_with = {.stroke = document::paint::vermilion,
                                          .width = 2,
                                          .dash = document::pen::dashes{8, 4}}});
  return picture_of(plotted);
}

void add_violation(protocol::answer& result, const trace& run) {
  const auto kept = std::make_shared<const violating_run>(run);
  document::result& out = result.shown;
  out.add_heading("A simulated violation");
  out.add_sentence("The first violation, shortened and replayed:");
  const std::vector<std::string> sentences = kept->explain(out, 1);
  out.data()["simulated"]["explanation"] = sentences;
  result.files["trace"] = [kept] { return kept->file_text(); };
}

} // namespace

void add_outcome(protocol::answer& result, const configuration& config, const outcome& simulated) {
  const tally& seen = simulated.seen;
  const std::int64_t receptions = seen.offsets.total();
  document::value data{{"frames", seen.frames},
                       {"violations", seen.violations},
                       {"complete", !simulated.stopped_by},
                       {"seed", simulated.seed},
                       {"runs", seen.runs},
                       {"run_frames", simulated.run_frames},
                       {"receptions", receptions},
                       {"lost", seen.lost}};
  document::passage text;
  if (simulated.stopped_by) {
    data["reason"] = *simulated.stopped_by;
    text.add(fmt::format("The simulation stopped after {} of {}, since {}.", with_thousands(seen.frames),
                         counted(simulated.frames_asked, "frame"), *simulated.stopped_by));
  }
  if (seen.frames != 0)
    add_rate(text, data, simulated);
  if (receptions != 0)
    add_spread(text, data, config, seen.offsets);
  if (seen.violations != 0 && !simulated.violation)
    text.add("It stopped before a violation was replayed, so there is no trace.");

  document::result& out = result.shown;
  out.data()["simulated"] = std::move(data);
  out.inputs += fmt::format("simulated {} {}\n", seen.frames, simulated.seed);
  out.add_heading("Simulation");
  out.add(std::move(text));
  if (out.wanted.review && receptions != 0)
    out.add(chart_of(seen.offsets, config));
  if (simulated.violation)
    add_violation(result, *simulated.violation);
}

} // namespace tdmacheck::gmac::sampling
