#include "protocols/tsch/story/listening.hpp"

#include "protocols/tsch/settings/exact_time.hpp"
#include "protocols/tsch/story/margins.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::tsch {

idle_listening idle_listening_of(const deployment& values) {
  const configuration& config = values.config;
  idle_listening cost{.each_cell = config.early + config.late};
  if (values.timeslot)
    cost.each_cell = std::max(cost.each_cell, values.timeslot->rx_wait);
  cost.share_of_slot = static_cast<double>(cost.each_cell) / static_cast<double>(config.slot);
  if (values.keepalive && values.keepalive->slotframe)
    cost.duty_cycle = cost.share_of_slot / static_cast<double>(*values.keepalive->slotframe);
  return cost;
}

void add_idle_listening(document::result& out, const deployment& values) {
  constexpr double percent = 100;
  const idle_listening cost = idle_listening_of(values);
  std::string text =
      fmt::format("{} in each idle cell, which is {:.3g}% of its slot",
                  time_text(cost.each_cell, values.config.scale), percent * cost.share_of_slot);
  document::value data{{"cell_us", microseconds_data(cost.each_cell, values.config)},
                       {"share_of_slot", cost.share_of_slot},
                       {"duty_cycle", nullptr}};
  if (cost.duty_cycle) {
    text += fmt::format(", and {:.3g}% of the time at one cell a slotframe", percent * *cost.duty_cycle);
    data["duty_cycle"] = *cost.duty_cycle;
  }
  out.add_fact("Listening", std::move(text));
  out.data()["idle_listening"] = std::move(data);
}

} // namespace tdmacheck::tsch
