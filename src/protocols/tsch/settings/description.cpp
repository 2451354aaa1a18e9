#include "protocols/tsch/settings/deployment.hpp"
#include "protocols/tsch/settings/exact_time.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::tsch {
namespace {

std::string window_text(const deployment& values) {
  const configuration& config = values.config;
  const auto side = [&](const char* name, duration checked, std::optional<duration> nominal) {
    std::string text = fmt::format("{} {}", name, time_text(checked, config.scale));
    if (nominal && nominal != checked)
      text += fmt::format(" (the template's is {})", time_text(*nominal, config.scale));
    return text;
  };
  if (!values.timeslot)
    return side("early", config.early, {}) + ", " + side("late", config.late, {});
  return side("early", config.early, values.timeslot->early()) + ", " +
         side("late", config.late, values.timeslot->late());
}

std::string keepalive_text(const keepalive_plan& plan) {
  const std::string timeout =
      "keep-alive after " + time_text(plan.timeout.in_places(attosecond_places), second);
  if (!plan.slotframe)
    return timeout + ", sent at once and never lost, since --slotframe is not given";
  std::string failures = "if no attempt fails (--losses 0)";
  if (plan.losses > 0)
    failures = "with " + counted(plan.losses, "failed attempt");
  return fmt::format("{}, and up to {} more {}, at one cell in {}", timeout, counted(plan.delay, "slot"),
                     failures, counted(*plan.slotframe, "slot"));
}

std::string period_text(const configuration& config) {
  slots least = max_period;
  slots most = shortest_period;
  for (node_id node = 0; node < config.graph().size(); ++node)
    if (node != config.net->root) {
      least = std::min(least, config.clocks[node].period);
      most = std::max(most, config.clocks[node].period);
    }
  const auto text = [&](slots period) {
    return fmt::format("{} ({})", counted(period, "slot"),
                       time_text(wide{period} * config.slot, config.scale));
  };
  if (least == most)
    return text(most);
  return fmt::format("by node, from {} to {}", text(least), text(most));
}

std::string tolerance_text(const configuration& config) {
  const auto [least, most] = std::ranges::minmax(config.clocks, {}, &timekeeping::drift);
  const auto text = [&](timekeeping clock) {
    constexpr int places = 8;
    return "±" + as_decimal(clock.drift * power_of_ten(6 + places) / config.slot, places).text();
  };
  if (least.drift == most.drift)
    return text(most) + " ppm";
  return fmt::format("by node, from {} to {} ppm", text(least), text(most));
}

/// In Contiki-NG's clock ticks, rounded down. UL keeps a 16-bit int from overflowing.
std::string clock_time_text(attoseconds time) {
  if (time % second == 0)
    return fmt::format("({} * CLOCK_SECOND)", time / second);
  return fmt::format("({}UL * CLOCK_SECOND / 1000)", time / (second / 1000));
}

/// The lines of a project-conf.h that make Contiki-NG keep to these values. None for another stack.
std::vector<std::string> contiki_defines(const deployment& values) {
  constexpr attoseconds usual_desync_threshold = 120 * second;
  std::vector<std::string> lines;
  if (values.base == nullptr || values.base->software != stack::contiki_ng)
    return lines;
  const configuration& config = values.config;
  const attoseconds unit = second / config.scale;
  if (values.timeslot)
    lines.push_back(
        fmt::format("#define TSCH_CONF_RX_WAIT {}", ceil_div(values.timeslot->rx_wait * unit, microsecond)));
  if (!values.keepalive)
    return lines;
  const std::string timeout = clock_time_text(values.keepalive->timeout.in_places(attosecond_places));
  lines.push_back("#define TSCH_CONF_KEEPALIVE_TIMEOUT " + timeout);
  lines.push_back("#define TSCH_CONF_MAX_KEEPALIVE_TIMEOUT " + timeout);
  // Left alone it is twice the timeout, so that a node could leave the network while it is still retrying.
  const attoseconds period = ceil_div(config.slot * unit * values.period.value(), second) * second;
  lines.push_back("#define TSCH_CONF_DESYNC_THRESHOLD " +
                  clock_time_text(std::max(usual_desync_threshold, 2 * period)));
  if (values.keepalive->slotframe != values.base->slotframe)
    lines.push_back(
        fmt::format("#define TSCH_SCHEDULE_CONF_DEFAULT_LENGTH {}", values.keepalive->slotframe.value()));
  return lines;
}

} // namespace

void describe(document::result& out, const deployment& values) {
  const configuration& config = values.config;
  const layout& net = *config.net;
  const auto text = [&](duration time) { return time_text(time, config.scale); };
  out.add_fact("Network",
               fmt::format("{}, {}, {} to hold", net.graph.description(), counted(net.graph.size(), "node"),
                           counted(std::ssize(net.links), "link")));
  out.add_fact("Root", fmt::format("node {}, with nodes down to depth {}", net.graph.names[net.root],
                                   std::ranges::max(net.depth)));
  if (values.base != nullptr)
    out.add_fact("Preset", values.base->name);
  out.add_fact("Slot", text(config.slot));
  if (const std::optional<timeslot_template>& at = values.timeslot)
    out.add_fact("Template",
                 fmt::format("TxOffset {}, RxOffset {}, RxWait {}, preamble {}", text(at->tx_offset),
                             text(at->rx_offset), text(at->rx_wait), text(at->preamble)));
  out.add_fact("Window", window_text(values));
  out.add_fact("Crystals", tolerance_text(config));
  if (values.keepalive)
    out.add_fact("Timeout", keepalive_text(*values.keepalive));
  out.add_fact("Period", period_text(config));
  std::string clamp = "no clamp";
  if (config.clamp)
    clamp = "clamp " + text(*config.clamp);
  out.add_fact("Error", fmt::format("a correction is off by up to {}, {}", text(config.sync_error), clamp));
  const std::vector<std::string> defines = contiki_defines(values);
  out.data()["defines"] = defines;
  if (!defines.empty())
    out.add(document::passage()
                .add("That is Contiki-NG with these lines in project-conf.h:")
                .add_all(defines, 1));
}

} // namespace tdmacheck::tsch
