#include "network/flags.hpp"
#include "protocols/tsch/settings/deployment.hpp"

namespace tdmacheck::tsch {
namespace {

using quantity = protocol::parameter::quantity;

void drop_root(settings& file, const setting& /*flag*/) { file.erase("root"); }
void drop_sources(settings& file, const setting& /*flag*/) { file.erase("sources"); }
void drop_period(settings& file, const setting& /*flag*/) { file.erase("sync-period"); }

void drop_keepalive(settings& file, const setting& /*flag*/) {
  for (const char* key : {"keepalive", "losses", "slotframe"})
    file.erase(key);
}

void drop_sides(settings& file, const setting& /*flag*/) {
  file.erase("early");
  file.erase("late");
}

void drop_template(settings& file, const setting& /*flag*/) {
  for (const char* key : {"tx-offset", "rx-offset", "rx-wait", "preamble"})
    file.erase(key);
}

std::vector<protocol::parameter> listed_parameters() {
  std::vector<protocol::parameter> all;
  const auto add = [&](quantity swept_as, option flag) { all.push_back({std::move(flag), swept_as}); };
  const auto add_time = [&](const char* name, const char* help, decltype(option::drop_replaced) drop) {
    add(quantity::time, {.name = name, .value = "TIME", .help = help, .drop_replaced = drop});
  };
  for (const option& flag : network::topology_flags())
    add(flag.name == "nodes" ? quantity::count : quantity::none, flag);
  add(quantity::none, {.name = "sources",
                       .value = "FILE",
                       .help = "a table with the header node,source, and a row for each possible time source",
                       .names_input = true,
                       .drop_replaced = drop_root});
  add(quantity::none, {.name = "root",
                       .value = "NAME",
                       .help = "instead of --sources: a node may follow any neighbour nearer to this one",
                       .drop_replaced = drop_sources});
  add(quantity::none,
      {.name = "links", .value = "all|sources", .help = "which links must hold (default: all)"});
  all.back().choices = {"all", "sources"};
  add(quantity::none, {.name = "preset",
                       .value = "NAME",
                       .help = "a stack and radio, such as contiki-ng/cc2538; other flags override it"});
  all.back().choices = preset_names();
  add_time("slot", "the length of a timeslot, such as 10ms", nullptr);
  add_time("early", "how early a frame may begin and be heard, such as 940us", drop_template);
  add_time("late", "how late a frame may begin and be heard", drop_template);
  add_time("tx-offset", "instead of --early and --late: from the slot's start to the preamble's end",
           drop_sides);
  add_time("rx-offset", "from the slot's start to the window (default: centred on --tx-offset)", drop_sides);
  add_time("rx-wait", "the length of the receive window", drop_sides);
  add_time("preamble", "the preamble and start-of-frame delimiter, 160us at 2.4 GHz", drop_sides);
  add_time("sync-error", "the most that a correction is off (default: the preset's, or 0us)", nullptr);
  add_time("clamp", "what a correction may be cut to, or none (default: the preset's, or none)", nullptr);
  all.back().choices = {"none"};
  add(quantity::time, {.name = "sync-period",
                       .value = "TIME|SLOTS",
                       .help = "a node takes a correction at least this often",
                       .drop_replaced = drop_keepalive});
  add_time("keepalive", "instead of --sync-period: the keep-alive timeout, such as 12s", drop_period);
  add(quantity::count, {.name = "losses",
                        .value = "L",
                        .help = "attempts at a keep-alive that may fail in a row (default: 0)",
                        .drop_replaced = drop_period});
  add(quantity::count, {.name = "slotframe",
                        .value = "SLOTS",
                        .help = "from one cell in which a keep-alive may go to the next",
                        .drop_replaced = drop_period});
  add(quantity::fraction, {.name = "ppm", .value = "NUMBER", .help = "each crystal's tolerance"});
  return all;
}

} // namespace

std::span<const protocol::parameter> all_parameters() {
  static const std::vector<protocol::parameter> all = listed_parameters();
  return all;
}

} // namespace tdmacheck::tsch
