#include "protocols/tsch/settings/presets.hpp"

#include "support/text.hpp"

namespace tdmacheck::tsch {
namespace {

constexpr std::int64_t watch_crystal_hertz = 32'768;
/// Two ticks of a watch crystal, rounded up: one for each end's timestamp.
constexpr std::int64_t two_ticks = 62;
/// Five bytes at 250 kbit/s.
constexpr std::int64_t oqpsk_preamble = 160;

/// Contiki-NG 5.0: tsch-conf.h and tsch-timeslot-timing.c in os/net/mac/tsch, and each radio's *-def.h.
void add_contiki_ng(std::vector<preset>& all) {
  const preset cc2538{.name = "contiki-ng/cc2538",
                      .software = stack::contiki_ng,
                      .slot = 10'000,
                      .tx_offset = 2'120,
                      .rx_wait = 2'200,
                      .preamble = oqpsk_preamble,
                      .radio_start = 250,
                      .timer_hertz = watch_crystal_hertz,
                      .sync_error = two_ticks,
                      .keepalive = 60'000'000,
                      .slotframe = 7,
                      .retries = 7};
  const auto add = [&](const char* radio, preset values) {
    values.name = std::string("contiki-ng/") + radio;
    all.push_back(std::move(values));
  };
  all.push_back(cc2538);

  preset nordic = cc2538;
  nordic.timer_hertz = 62'500;
  add("nrf52840", nordic);

  preset cc2420 = cc2538; // cc2420-tsch-15ms.c
  cc2420.slot = 15'000;
  cc2420.tx_offset = 4'000;
  cc2420.radio_start = 183;
  add("sky", cc2420);
  add("z1", cc2420);

  // These timers count 65,536 a second, but in steps of two.
  preset texas = cc2538;
  texas.radio_start = 15;
  texas.rx_wait = 1'800;
  add("cc26x0", texas);
  texas.rx_wait = 3'000;
  add("simplelink-cc26xx", texas);
  texas.slot = 40'000; // cc13xx-50kbps-tsch.c
  texas.tx_offset = 3'800;
  texas.preamble = 960;
  add("simplelink-cc13xx", texas);

  preset simulated = cc2538;
  simulated.preamble = 0;
  simulated.radio_start = 0;
  simulated.timer_hertz = 1'000'000;
  simulated.sync_error = 2;
  add("cooja", simulated);
}

/// IEEE802154E.h, schedule.h and sixtop.c. The task that sends keep-alives runs up to 1,127 ms apart, and
/// leaves out every thirtieth turn.
void add_openwsn(std::vector<preset>& all) {
  constexpr std::int64_t keepalive_slots = 1'000;
  preset values{.name = "openwsn/10ms",
                .software = stack::openwsn,
                .slot = 10'000,
                .tx_offset = 2'120,
                .rx_wait = 2'200,
                .preamble = oqpsk_preamble,
                .timer_hertz = watch_crystal_hertz,
                .sync_error = two_ticks,
                .polling = 2'254'000,
                .slotframe = 101,
                .retries = 15};
  values.keepalive = keepalive_slots * values.slot;
  all.push_back(values);
  values.name = "openwsn/20ms";
  values.slot = 20'000;
  values.tx_offset = 5'215;
  values.rx_wait = 2'622;
  values.keepalive = keepalive_slots * values.slot;
  all.push_back(values);
}

std::vector<preset> listed_presets() {
  std::vector<preset> all;
  add_contiki_ng(all);
  add_openwsn(all);
  return all;
}

} // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const preset& each : listed_presets())
    names.push_back(each.name);
  return names;
}

const preset& preset_named(const setting& name) {
  static const std::vector<preset> all = listed_presets();
  for (const preset& each : all)
    if (each.name == lower_case(name.text))
      return each;
  name.refuse("there is no such preset; there are {}", enumerate(preset_names()));
}

} // namespace tdmacheck::tsch
