#include "protocols/gmac/risk/account.hpp"

#include "protocols/gmac/risk/curve.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace tdmacheck::gmac::risk {
namespace {

using lineage::slip;

constexpr double percent = 100;

std::string odds_in_words(const configuration& config) {
  const bool has_ratios = has_delivery_ratios(config.graph());
  if (!config.loss)
    return "as often as its link's delivery ratio says";
  std::string uniform = fmt::format("with probability {:g}%", percent * config.loss->lost);
  if (has_ratios)
    return "as often as its link's delivery ratio says, or else " + uniform;
  return uniform;
}

void add_chances(document::result& out, const configuration& config, double bound,
                 const std::optional<mission>& own) {
  constexpr double seconds_a_day = 24 * 60 * 60;
  std::vector<mission> missions;
  if (config.clock) {
    missions.push_back({.name = "a day", .key = "day", .frames = frames_within(seconds_a_day, config)});
    missions.push_back(
        {.name = "a year", .key = "year", .frames = frames_within(days_a_year * seconds_a_day, config)});
  }
  if (own)
    missions.push_back(*own);
  if (missions.empty()) {
    out.add_sentence(
        "The chance within T frames is at most T times that. With --clock it is given for a day and a year.");
    return;
  }
  document::table rows{.columns = {{.title = "within"},
                                   {.title = "frames", .holds_numbers = true},
                                   {.title = "chance of a violation"}}};
  for (const mission& each : missions) {
    const double chance = std::min(1.0, each.frames * bound);
    rows.rows.push_back({each.name, with_thousands(std::llround(each.frames)),
                         chance < 1 ? "at most " + upper_bound_text(chance) : "not bounded below 1"});
    out.data()["chance_within"][each.key] = chance;
  }
  out.add(std::move(rows));
}

std::string_view cause_of(slip kind) {
  constexpr std::array causes{"the listener is late", "the listener is early", "the tail is too short",
                              "the tail is too short after a loss"};
  return causes.at(static_cast<std::size_t>(kind));
}

slip largest_part(const decltype(link_risk::parts)& parts) {
  return static_cast<slip>(std::ranges::max_element(parts) - parts.begin());
}

void add_causes(document::result& out, std::span<const link_risk> links, double bound) {
  decltype(link_risk::parts) sums{};
  for (const link_risk& each : links)
    for (std::size_t k = 0; k < sums.size(); ++k)
      sums.at(k) += each.parts.at(k);
  for (const slip kind : lineage::all_slips)
    out.data()["risk_by_slip"][std::string(name_of(kind))] = sums.at(static_cast<std::size_t>(kind));
  const slip chief = largest_part(sums);
  const double share = sums.at(static_cast<std::size_t>(chief)) / bound;
  constexpr std::array remedies{"A longer guard lowers that.",
                                "A longer slot or a shorter guard lowers that.", "A longer tail lowers that.",
                                "Where messages are lost, the tail must be about as long as the guard."};
  constexpr double most = 0.5;
  if (share > most)
    out.add_sentence(fmt::format("In {:.0f}% of the bound {}. {}", percent * share, cause_of(chief),
                                 remedies.at(static_cast<std::size_t>(chief))));
}

std::vector<arc> add_links(document::result& out, const topology& graph, std::vector<link_risk> links,
                           double bound) {
  constexpr std::size_t most_listed = 10;
  std::erase_if(links, [](const link_risk& each) { return each.total == 0; });
  std::ranges::stable_sort(links, std::greater{}, &link_risk::total);
  links.resize(std::min(links.size(), most_listed));
  document::table rows{.columns = {{.title = "sender"},
                                   {.title = "listener"},
                                   {.title = "delivers", .holds_numbers = true},
                                   {.title = "risk a frame", .holds_numbers = true},
                                   {.title = "share", .holds_numbers = true},
                                   {.title = "mostly because"}}};
  std::vector<arc> listed;
  double carried = 0;
  for (const link_risk& each : links) {
    const std::string& sender = graph.names[each.ends.sender];
    const std::string& listener = graph.names[each.ends.listener];
    const double share = each.total / bound;
    const slip chief = largest_part(each.parts);
    rows.rows.push_back({sender, listener, fmt::format("{:g}%", percent * each.delivery_ratio),
                         upper_bound_text(each.total), fmt::format("{:.1f}%", percent * share),
                         std::string(cause_of(chief))});
    out.data()["riskiest_links"].push_back({{"sender", sender},
                                            {"listener", listener},
                                            {"delivery_ratio", each.delivery_ratio},
                                            {"risk", each.total},
                                            {"share", share},
                                            {"slip", name_of(chief)}});
    listed.push_back(each.ends);
    carried += share;
  }
  if (!listed.empty()) {
    out.add_sentence(fmt::format("These links carry {:.0f}% of it:", percent * carried));
    out.continue_with(std::move(rows));
  }
  return listed;
}

} // namespace

// A frame is shortest if every message in it pulls its listeners a tick forward.
double frames_within(double seconds, const configuration& config) {
  const timing& time = config.time;
  const double fastest = 2 * static_cast<double>(time.min) / static_cast<double>(time.min + time.max);
  const auto fewest_ticks = static_cast<double>(time.frame * time.k0 - config.net->highest_slot - 1);
  return std::ceil(seconds * config.clock.value().approximate() / (fastest * fewest_ticks));
}

std::string bound_in_words(bracket risk, const configuration& config) {
  std::string text = fmt::format("at most {} a frame", upper_bound_text(risk.high));
  if (risk.high >= 1)
    text = fmt::format("not bounded below 1 a frame (the sum is {})", upper_bound_text(risk.high));
  if (const std::optional<double> acceptable = config.acceptable_risk)
    text += fmt::format(", which is {} the acceptable {:g}", risk.high <= *acceptable ? "within" : "above",
                        *acceptable);
  return text;
}

std::vector<std::string> assumptions_of(const configuration& config) {
  return {"each reception is lost independently of all others, " + odds_in_words(config),
          "the clocks may do their worst within their tolerances", "all nodes start synchronised",
          "no node fails"};
}

std::vector<arc> add_assessment(document::result& out, const configuration& config, const assessment& found,
                                const std::optional<mission>& own) {
  const bracket risk = found.risk;
  out.data()["risk"] = risk.high;
  out.data()["risk_low"] = risk.low;
  if (config.acceptable_risk)
    out.data()["risk_is_acceptable"] = risk.high <= *config.acceptable_risk;
  out.data()["riskiest_links"] = document::value::array();
  out.add_heading("The risk");
  document::passage meaning;
  meaning.add(
      fmt::format("Without rounding and pruning, the bound on the risk lies between {} and {} a frame{}.",
                  lower_bound_text(risk.low), upper_bound_text(risk.high),
                  found.was_cut_short ? "; a limit kept these two from getting closer" : ""));
  meaning.add(
      "It assumes independent losses: bursts, and interference that hits many links at once, can make "
      "violations more likely.");
  meaning.add(
      "A high bound is not a violation. It is for the worst clocks, and counts every link that may slip.");
  out.add(std::move(meaning));
  add_chances(out, config, risk.high, own);
  std::vector<link_risk> links = found.basis->links_at(config.time);
  if (out.wanted.review)
    for (const link_risk& each : links)
      out.inputs += fmt::format("{} ", each.delivery_ratio);
  std::vector<arc> riskiest;
  if (risk.low > 0) { // Otherwise the bound is only what was left out, which says nothing about its causes.
    add_causes(out, links, risk.high);
    riskiest = add_links(out, config.graph(), std::move(links), risk.high);
  }
  add_curve(out, config, found);
  return riskiest;
}

void add_beside_verdict(document::result& out, const configuration& config, model_cache& risks,
                        const budget& limits) try {
  const assessment found = risks.model_of(config)->assess(config.time, limits);
  out.add_fact("Risk", fmt::format("{}, if no node fails and {}", bound_in_words(found.risk, config),
                                   risk::assumptions_of(config).front()));
  add_assessment(out, config, found, std::nullopt);
} catch (const limit_reached& limit) {
  out.add_fact("Risk", fmt::format("unknown, because {}", limit.what()));
  out.data()["risk"] = nullptr;
}

void add_unasked(document::result& out, const configuration& config, model_cache& risks,
                 const budget& limits) {
  const topology& graph = config.graph();
  if (!has_delivery_ratios(graph)) {
    out.add_fact("Risk", "not bounded, since the links have no delivery ratios; --loss gives them one",
                 document::audience::reviewer);
    return;
  }
  try {
    add_beside_verdict(out, config, risks, limits);
  } catch (const input_error& cause) {
    out.add_fact("Risk", fmt::format("not bounded: {}", cause.what()), document::audience::reviewer);
  }
}

} // namespace tdmacheck::gmac::risk
