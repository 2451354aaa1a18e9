#include "protocols/tsch/settings/deployment.hpp"

#include "network/tolerances.hpp"
#include "protocols/tsch/settings/exact_time.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace tdmacheck::tsch {
namespace {

constexpr int least_scale_places = 9;
constexpr int ppm_places = 6;
constexpr std::int64_t max_losses = 1'000;
constexpr slots max_slotframe = 65'535;

const setting* first_of(const settings& given, std::initializer_list<const char*> keys) {
  for (const char* key : keys)
    if (const setting* found = given.find(key))
      return found;
  return nullptr;
}

/// A flag's time, or else the preset's.
attoseconds time_or_preset(const settings& given, const char* key, const preset* base,
                           std::int64_t preset::*field) {
  if (base != nullptr && given.find(key) == nullptr)
    return base->*field * microsecond;
  return time_of(given.required(key));
}

// ---- The window

struct window {
  struct placement {
    attoseconds tx_offset = 0;
    attoseconds rx_offset = 0;
    attoseconds rx_wait = 0;
    attoseconds preamble = 0;
  };

  attoseconds early = 0;
  attoseconds late = 0;
  std::optional<placement> from{};
};

/// What the stack's timer makes of a time. Contiki-NG takes the nearest tick; OpenWSN divides by 30 us, and
/// never gets fewer ticks than fit.
wide ticks_in(attoseconds time, const preset& base) {
  constexpr attoseconds openwsn_tick = 30 * microsecond;
  if (base.software == stack::openwsn)
    return floor_div(time, openwsn_tick);
  return floor_div(time * base.timer_hertz + second / 2, second);
}

/// A stack's rounding counts where it takes something away, in whole microseconds, and not where it adds.
attoseconds at_most_ticks(attoseconds time, wide ticks, const preset& base) {
  return std::min(time, floor_div(ticks * (second / microsecond), base.timer_hertz) * microsecond);
}

window window_of_template(const settings& given, const preset* base) {
  window::placement at{.tx_offset = time_or_preset(given, "tx-offset", base, &preset::tx_offset),
                       .rx_wait = time_or_preset(given, "rx-wait", base, &preset::rx_wait),
                       .preamble = time_or_preset(given, "preamble", base, &preset::preamble)};
  const setting* rx_offset = given.find("rx-offset");
  if (rx_offset != nullptr)
    at.rx_offset = time_of(*rx_offset);
  else if (base != nullptr) // The stacks halve whole microseconds.
    at.rx_offset = at.tx_offset - at.rx_wait / (2 * microsecond) * microsecond;
  else
    at.rx_offset = at.tx_offset - at.rx_wait / 2;
  attoseconds before = at.tx_offset - at.rx_offset;
  attoseconds after = at.rx_wait - before;
  if (base != nullptr && base->software == stack::openwsn) { // It counts both ends from TxOffset.
    before = at_most_ticks(before, ticks_in(before, *base), *base);
    after = at_most_ticks(after, ticks_in(after, *base), *base);
  } else if (base != nullptr) {
    const wide ticks_before = ticks_in(at.tx_offset, *base) - ticks_in(at.rx_offset, *base);
    before = at_most_ticks(before, ticks_before, *base);
    after = at_most_ticks(after, ticks_in(at.rx_wait, *base) - ticks_before, *base);
  }
  return {.early = before - at.preamble, .late = after, .from = at};
}

window window_of(const settings& given, const preset* base) {
  const setting* side = first_of(given, {"early", "late"});
  const setting* part = first_of(given, {"tx-offset", "rx-offset", "rx-wait", "preamble"});
  if (side != nullptr && part != nullptr)
    part->refuse("this and {} both give the window; use --early and --late, or the timeslot template",
                 side->label());
  if (base == nullptr && side == nullptr && part == nullptr)
    throw input_error("the receive window is missing: give --early and --late, or --tx-offset, --rx-wait and "
                      "--preamble, or a --preset");
  window result;
  if (base != nullptr || part != nullptr)
    result = window_of_template(given, base);
  if (!result.from || given.find("early") != nullptr)
    result.early = time_of(given.required("early"));
  if (!result.from || given.find("late") != nullptr)
    result.late = time_of(given.required("late"));
  if (given.find("early") != nullptr && given.find("late") != nullptr)
    result.from.reset();
  return result;
}

/// Contiki-NG cuts the correction of an acknowledgement to a quarter of RxWait.
std::optional<attoseconds> clamp_of(const settings& given, const preset* base) {
  if (const setting* stated = given.find("clamp")) {
    if (lower_case(stated->text) == "none")
      return std::nullopt;
    return time_of(*stated);
  }
  if (base == nullptr || base->software != stack::contiki_ng)
    return std::nullopt;
  const attoseconds rx_wait = time_or_preset(given, "rx-wait", base, &preset::rx_wait);
  const attoseconds quarter = rx_wait / (4 * microsecond) * microsecond;
  return at_most_ticks(quarter, ticks_in(quarter, *base), *base);
}

// ---- The period

/// After each failure a node lets fewer than 2^BE shared cells pass, and BE rises from 2 to 5.
std::int64_t cells_of_back_off(std::int64_t losses) {
  constexpr std::int64_t widest_window = 32;
  std::int64_t cells = 0;
  std::int64_t window = 2;
  for (std::int64_t k = 0; k < losses; ++k) {
    window = std::min(2 * window, widest_window);
    cells += window;
  }
  return cells;
}

/// A slot lasts a whole number of ticks, which can be a little more than its nominal length.
wide in_nominal_slots(wide count, attoseconds slot, const preset& base) {
  const wide exact = slot * base.timer_hertz;
  const wide rounded = floor_div(exact + second / 2, second) * second;
  return count + ceil_div(count * std::max<wide>(rounded - exact, 0), exact);
}

slots checked_period(wide count, const std::string& origin) {
  if (count < shortest_period || count > max_period)
    throw input_error("{}: that makes a period of {} slots; it must be from {} to {}", origin, count,
                      shortest_period, with_thousands(max_period));
  return static_cast<slots>(count);
}

void resolve_keepalive(deployment& values, const settings& given, attoseconds slot) {
  const preset* base = values.base;
  keepalive_plan plan{.is_stated = given.find("keepalive") != nullptr};
  attoseconds timeout = time_or_preset(given, "keepalive", base, &preset::keepalive);
  if (timeout == 0 || (base != nullptr && timeout < shortest_stack_timeout))
    given.required("keepalive")
        .refuse("a timeout below a tick of the system clock turns keep-alives off; give at least 10ms, or "
                "--sync-period");
  const bool counts_slots = base != nullptr && base->software == stack::openwsn;
  if (counts_slots && !plan.is_stated)
    timeout = base->keepalive / base->slot * slot;
  plan.timeout = as_decimal(timeout, attosecond_places);
  if (base != nullptr)
    plan.slotframe = base->slotframe;
  if (const setting* slotframe = given.find("slotframe"))
    plan.slotframe = slotframe->integer(1, max_slotframe);
  if (const setting* losses = given.find("losses")) {
    plan.losses = losses->integer(0, max_losses);
    if (base != nullptr && plan.losses > base->retries)
      losses->refuse("{} gives a keep-alive up after {} retries; for a longer silence give --sync-period",
                     base->name, base->retries);
    if (plan.losses > 0 && !plan.slotframe)
      losses->refuse("a failed attempt waits for further cells, so give --slotframe too");
  }
  const wide until_timeout = ceil_div(timeout, slot);
  if (until_timeout > max_period)
    throw input_error("the keep-alive passes the limit of {} slots", with_thousands(max_period));
  const wide delay = wide{plan.slotframe.value_or(0)} * (1 + cells_of_back_off(plan.losses));
  wide period = std::max<wide>(until_timeout + delay, shortest_period);
  if (counts_slots)
    period = in_nominal_slots(until_timeout + delay, slot, *base);
  else if (base != nullptr)
    period = until_timeout + in_nominal_slots(delay, slot, *base);
  if (base != nullptr)
    period += ceil_div(base->polling * microsecond, slot);
  values.period = checked_period(period, "the keep-alive");
  plan.delay = static_cast<slots>(period - until_timeout);
  values.keepalive = plan;
}

slots period_of(const setting& stated, attoseconds slot, notes& remarks) {
  if (!seconds_of(stated))
    return stated.integer(shortest_period, max_period);
  const attoseconds time = time_of(stated);
  const slots period = checked_period(ceil_div(time, slot), stated.label());
  if (time % slot != 0)
    remarks.push_back(
        fmt::format("sync-period = {} is rounded up to {}.", stated.text, counted(period, "slot")));
  return period;
}

void resolve_period(deployment& values, const settings& given, attoseconds slot, notes& remarks) {
  const setting* part = first_of(given, {"keepalive", "losses", "slotframe"});
  if (const setting* stated = given.find("sync-period")) {
    if (part != nullptr)
      part->refuse("this and {} both give the period; leave one out", stated->label());
    values.period = period_of(*stated, slot, remarks);
  } else if (part != nullptr || values.base != nullptr) {
    resolve_keepalive(values, given, slot);
  }
}

// ---- The unit

/// The least power of ten in which each of some times is whole.
class common_unit {
public:
  /// count / 10^places seconds.
  void admit(wide count, int places) {
    for (; places > places_ && count % 10 == 0; --places)
      count /= 10;
    places_ = std::max(places_, places);
    if (places_ > attosecond_places)
      throw input_error("a slot's drift is no whole number of 10^-18 s, which is the limit; give --slot or "
                        "the tolerances with fewer decimal places");
  }

  [[nodiscard]] std::int64_t scale() const { return static_cast<std::int64_t>(power_of_ten(places_)); }

  /// Of a time that was admitted.
  [[nodiscard]] duration of(wide count, int places) const {
    if (places >= places_)
      count /= power_of_ten(places - places_);
    else
      count *= power_of_ten(places_ - places);
    if (count > max_duration || count < -max_duration)
      throw input_error(
          "the time {} passes the limit of 10^18 units, where the finest setting needs a unit of "
          "10^-{} s; give shorter times, or fewer decimal places",
          time_text(count, scale()), places_);
    return static_cast<duration>(count);
  }

private:
  int places_ = least_scale_places;
};

std::vector<decimal> tolerances_of(const topology& graph, std::optional<decimal> usual) {
  std::vector<decimal> all;
  all.reserve(graph.size());
  for (node_id node = 0; node < graph.size(); ++node) {
    std::optional<decimal> ppm = usual;
    if (!graph.ppm.empty() && graph.ppm[node])
      ppm = graph.ppm[node];
    if (!ppm)
      throw input_error("ppm is missing for node {}: give --ppm, the tolerance of the crystals, such as 20",
                        graph.names[node]);
    all.push_back(*ppm);
  }
  return all;
}

slots period_at(const deployment& values, node_id node, attoseconds slot) {
  const layout& net = *values.config.net;
  if (node == net.root)
    return values.period.value_or(shortest_period);
  if (!net.own_periods.empty())
    if (const std::optional<network::sync_period>& own = net.own_periods[node]) {
      wide count = own->amount.digits;
      if (own->in_seconds)
        count = ceil_div(own->amount.in_places(attosecond_places), slot);
      return checked_period(count, "the sync-period of node " + net.graph.names[node]);
    }
  if (!values.period)
    throw input_error("sync-period is missing for node {}: give --sync-period, --keepalive or a --preset",
                      net.graph.names[node]);
  return *values.period;
}

void add_remarks(const deployment& values, notes& remarks) {
  if (!values.keepalive || values.keepalive->is_stated || values.base->software != stack::contiki_ng)
    return;
  remarks.emplace_back(
      "Contiki-NG begins with a keep-alive of 12 s, but its adaptive synchronisation raises that to 60 s, "
      "which is what was checked. To rely on 12 s, give --keepalive 12s, and #define both "
      "TSCH_CONF_KEEPALIVE_TIMEOUT and TSCH_CONF_MAX_KEEPALIVE_TIMEOUT as (12 * CLOCK_SECOND).");
}

} // namespace

deployment resolve_deployment(const settings& given, std::shared_ptr<const layout> net, notes& remarks) {
  constexpr attoseconds longest_slot = 1'000 * second;
  deployment values;
  configuration& config = values.config;
  config.net = std::move(net);
  if (const setting* name = given.find("preset"))
    values.base = &preset_named(*name);
  const attoseconds slot = time_or_preset(given, "slot", values.base, &preset::slot);
  if (slot == 0 || slot > longest_slot)
    given.required("slot").refuse("a slot must last more than 0, and at most 1,000 s");
  const window heard = window_of(given, values.base);
  const window::placement at = heard.from.value_or(window::placement{});
  const std::optional<attoseconds> clamp = clamp_of(given, values.base);
  attoseconds sync_error = 0;
  if (values.base != nullptr || given.find("sync-error") != nullptr)
    sync_error = time_or_preset(given, "sync-error", values.base, &preset::sync_error);
  resolve_period(values, given, slot, remarks);
  if (const setting* ppm = given.find("ppm")) {
    values.ppm = ppm->number();
    if (const std::optional<std::string> rule = network::broken_tolerance_rule(*values.ppm))
      ppm->refuse("{}", *rule);
  }
  const std::vector<decimal> tolerances = tolerances_of(config.graph(), values.ppm);

  // A slot's digits times a tolerance's stay below 10^35.
  common_unit unit;
  for (const attoseconds time : {slot, heard.early, heard.late, sync_error, clamp.value_or(0), at.tx_offset,
                                 at.rx_offset, at.rx_wait, at.preamble})
    unit.admit(time, attosecond_places);
  const decimal seconds = as_decimal(slot, attosecond_places);
  for (const decimal ppm : tolerances)
    unit.admit(wide{seconds.digits} * ppm.digits, seconds.places + ppm.places + ppm_places);

  const auto whole = [&](attoseconds time) { return unit.of(time, attosecond_places); };
  config.scale = unit.scale();
  config.slot = whole(slot);
  config.early = whole(heard.early);
  config.late = whole(heard.late);
  config.sync_error = whole(sync_error);
  if (clamp)
    config.clamp = whole(*clamp);
  if (heard.from)
    values.timeslot = timeslot_template{.tx_offset = whole(at.tx_offset),
                                        .rx_offset = whole(at.rx_offset),
                                        .rx_wait = whole(at.rx_wait),
                                        .preamble = whole(at.preamble)};
  for (node_id node = 0; node < config.graph().size(); ++node) {
    const decimal ppm = tolerances[node];
    config.clocks.push_back(
        {.drift = unit.of(wide{seconds.digits} * ppm.digits, seconds.places + ppm.places + ppm_places),
         .period = period_at(values, node, slot)});
  }
  add_remarks(values, remarks);
  return values;
}

std::optional<std::string> broken_rule(const deployment& values) {
  const configuration& config = values.config;
  const auto text = [&](wide time) { return time_text(time, config.scale); };
  if (const std::optional<timeslot_template>& at = values.timeslot) {
    wide earliest = 0;
    if (values.base != nullptr)
      earliest = values.base->radio_start * wide{config.scale} / (second / microsecond);
    if (at->rx_offset < earliest)
      return fmt::format(
          "the window is wider than the slot allows: with rx-wait {} and tx-offset {} it opens "
          "at {}, but the radio cannot listen before {}",
          text(at->rx_wait), text(at->tx_offset), text(at->rx_offset), text(earliest));
    if (at->rx_offset + at->rx_wait > config.slot)
      return fmt::format(
          "the window is wider than the slot allows: rx-offset {} and rx-wait {} pass the slot "
          "of {}",
          text(at->rx_offset), text(at->rx_wait), text(config.slot));
    if (config.window() < 0)
      return fmt::format("even a punctual frame is missed: its preamble of {} ends at tx-offset {}, and the "
                         "window is open from {} to {}",
                         text(at->preamble), text(at->tx_offset), text(at->rx_offset),
                         text(at->rx_offset + at->rx_wait));
  }
  if (config.early + config.late > config.slot)
    return fmt::format("the window is wider than the slot allows: early {} and late {} pass the slot of {}",
                       text(config.early), text(config.late), text(config.slot));
  return std::nullopt;
}

} // namespace tdmacheck::tsch
