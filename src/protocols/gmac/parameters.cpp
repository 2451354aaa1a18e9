#include "protocols/gmac/parameters.hpp"

#include "network/flags.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac {
namespace {

using quantity = protocol::parameter::quantity;
using shape = protocol::monotone_parameter::shape;

void drop_periods(settings& file, const setting& /*flag*/) {
  file.erase("min");
  file.erase("max");
}

void drop_tolerance(settings& file, const setting& /*flag*/) { file.erase("ppm"); }

std::vector<protocol::parameter> listed_parameters() {
  std::vector<protocol::parameter> all;
  for (option& flag : network::topology_flags()) {
    const quantity swept_as = flag.name == "nodes" ? quantity::count : quantity::none;
    all.push_back({std::move(flag), swept_as});
  }
  const auto add = [&](quantity swept_as, option flag) { all.push_back({std::move(flag), swept_as}); };
  add(quantity::none,
      {.name = "tsn",
       .value = "LIST|FILE",
       .help = "slots in node order, or a CSV file with the header node,slot (default: 0,1,2,...)",
       .names_input = true});
  add(quantity::length, {.name = "frame", .value = "SLOTS", .help = "slots a frame", .letter = 'C'});
  add(quantity::length, {.name = "active",
                         .value = "SLOTS",
                         .help = "active slots (default: the highest used slot plus one)",
                         .letter = 'n'});
  add(quantity::length, {.name = "k0", .value = "TICKS", .help = "ticks a slot"});
  add(quantity::length,
      {.name = "guard", .value = "TICKS", .help = "silent ticks at the start of a slot", .letter = 'g'});
  add(quantity::length,
      {.name = "tail", .value = "TICKS", .help = "silent ticks at the end of a slot", .letter = 't'});
  add(quantity::period, {.name = "min",
                         .value = "NUMBER",
                         .help = "shortest time between ticks",
                         .drop_replaced = drop_tolerance});
  add(quantity::period, {.name = "max",
                         .value = "NUMBER",
                         .help = "longest time between ticks",
                         .drop_replaced = drop_tolerance});
  add(quantity::fraction, {.name = "ppm",
                           .value = "NUMBER",
                           .help = "each crystal's tolerance, instead of --min and --max",
                           .drop_replaced = drop_periods});
  add(quantity::none, {.name = "clock",
                       .value = "HZ",
                       .help = "the tick rate, such as 32768Hz; lengths may then be times, such as 275us"});
  all.push_back({.flag = {.name = "losses",
                          .value = "L",
                          .help = "receptions that may be missed in a run (default: 0)"},
                 .swept_as = quantity::count,
                 .default_value = "0"});
  all.push_back({.flag = {.name = "failures",
                          .value = "0|1",
                          .help = "whether any one node may stop for good (default: 0)"},
                 .swept_as = quantity::count,
                 .default_value = "0"});
  add(quantity::probability,
      {.name = "loss",
       .value = "P",
       .help = "for the risk: how often a link without a delivery ratio loses a message, such as 1%"});
  add(quantity::none,
      {.name = "risk", .value = "P", .help = "the most risk a frame that is acceptable, such as 1e-9"});
  return all;
}

} // namespace

std::span<const protocol::parameter> all_parameters() {
  static const std::vector<protocol::parameter> all = listed_parameters();
  return all;
}

std::span<const protocol::monotone_parameter> all_monotone() {
  static const std::vector<protocol::monotone_parameter> all{
      {.name = "guard", .safety = shape::unsafe_on_both_sides, .placeholder = "1", .has_few_values = true},
      {.name = "tail", .safety = shape::safer_when_large, .placeholder = "1", .has_few_values = true},
      {.name = "ppm", .safety = shape::safer_when_small, .placeholder = "0", .places = 2, .finest_places = 6},
      {.name = "frame", .safety = shape::safer_when_small, .placeholder = "1"},
      {.name = "losses", .safety = shape::safer_when_small, .placeholder = "0"},
  };
  return all;
}

const protocol::monotone_parameter& monotone(std::string_view name) {
  const auto found = std::ranges::find(all_monotone(), name, &protocol::monotone_parameter::name);
  assert(found != all_monotone().end());
  return *found;
}

} // namespace tdmacheck::gmac
