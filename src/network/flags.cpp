#include "network/flags.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::network {
namespace {

void drop_old_topology(settings& file, const setting& topology) {
  const std::string shape = lower_case(topology.text);
  const bool counted_by_user = std::ranges::count(std::array{"clique", "line", "ring", "star"}, shape) != 0;
  if (!counted_by_user)
    file.erase("nodes");
  if (!counted_by_user && !shape.starts_with("grid:"))
    return;
  for (const char* key : topology_file_keys)
    file.erase(key);
  for (const char* key : column_keys)
    file.erase(key);
}

} // namespace

std::vector<option> topology_flags() {
  return {
      {.name = "topology",
       .value = "NAME|FILE",
       .help = "clique (default), line, ring, star, grid:WxH, or a file",
       .names_input = true,
       .drop_replaced = drop_old_topology},
      {.name = "nodes", .value = "N", .help = "nodes of a clique, line, ring or star", .letter = 'N'},
      {.name = "range",
       .value = "DISTANCE",
       .help = "with positions or a Cooja file: nodes at most this far apart are linked"},
      {.name = "weak-range",
       .value = "DISTANCE",
       .help = "nodes past --range, up to this far apart, have a weak link, which may miss any message"},
      {.name = "threshold",
       .value = "RATIO",
       .help = "with delivery ratios: the least at which a link counts, such as 0.5"},
      {.name = "weak-threshold",
       .value = "RATIO",
       .help = "links below --threshold, down to this ratio, are weak"},
      {.name = "one-way",
       .value = "keep|drop|mirror",
       .help = "what to do with links that work in one direction only"},
      {.name = "per-node",
       .value = "FILE",
       .help = "a table with the header node,ppm, or for TSCH with sync-period; the flag of that name is for "
               "the other nodes",
       .names_input = true},
      {.name = "column",
       .value = "ROLE=NAME",
       .help = "what a column or attribute is: source, target, ratio, weak, node, x, y, z, ppm or "
               "sync-period; may be "
               "repeated",
       .repeats = true},
      {.name = "ignore",
       .value = "NAME",
       .help = "a column or attribute that means nothing here; may be repeated",
       .repeats = true},
      {.name = "allow-disconnected", .help = "check a topology that falls into parts"},
  };
}

} // namespace tdmacheck::network
