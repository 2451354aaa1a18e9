#include "cli/commands.hpp"

namespace tdmacheck::cli {
namespace {

using flags = std::vector<flag>;

flags operator+(flags a, const flags& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

} // namespace

std::vector<command> all_commands() {
  using count = positional::count;
  const flags configuration{
      {"topology", "NAME|FILE", "clique (default), line, ring, star, grid:WxH, or a file"},
      {"nodes", "N", "nodes of a clique, line, ring or star", 'N'},
      {"range", "DISTANCE", "with a file of positions: nodes at most this far apart are linked"},
      {"threshold", "RATIO", "with delivery ratios: the least at which a link counts, such as 0.5"},
      {"one-way", "drop|mirror", "what to do with links that work in one direction only"},
      {"tsn", "LIST|FILE",
       "slots in node order, or a CSV file with the header node,slot (default: 0,1,2,...)"},
      {"frame", "SLOTS", "slots a frame", 'C'},
      {"active", "SLOTS", "active slots (default: the highest used slot plus one)", 'n'},
      {"k0", "TICKS", "ticks a slot"},
      {"guard", "TICKS", "silent ticks at the start of a slot", 'g'},
      {"tail", "TICKS", "silent ticks at the end of a slot", 't'},
      {"min", "NUMBER", "shortest time between ticks"},
      {"max", "NUMBER", "longest time between ticks"},
      {"ppm", "NUMBER", "each crystal's tolerance, instead of --min and --max"},
      {"clock", "HZ", "the tick rate, such as 32768Hz; lengths may then be times, such as 275us"},
  };
  const flags engines{
      {"engine", "NAME", "auto (default), zones or messages"},
      {"model", "FILE", "an edited copy of gmac.xta to check instead"},
  };
  const flags search{{"no-merge", "", "do not merge zones whose union is convex"}};
  const flags limits{
      {"time-limit", "SECONDS", "answer 'unknown' after this long"},
      {"memory-limit", "SIZE",
       "answer 'unknown' at this much memory, such as 2GB (default: 80% of what is allowed)"},
      {"threads", "N", "threads to use (default: all cores)"},
  };
  const flag trace{"trace", "FILE", "write the counterexample, for 'replay'"};
  const positional config{"config", "a TOML file whose keys are the long flags; a flag overrides it",
                          count::optional};

  return {
      {"check",
       "Is this TDMA configuration safe?",
       {config},
       configuration + engines + flags{trace} + search + limits,
       "  tdmacheck check --nodes 3 --frame 6 --k0 10 --guard 2 --tail 2 --min 49 --max 50\n"
       "  tdmacheck check deployment.toml --guard 2 --trace run.json",
       run_check},
      {"replay",
       "Re-run a counterexample step by step, and show it.",
       {{"trace", "a file written by --trace", count::one}},
       limits,
       "  tdmacheck replay run.json",
       run_replay},
  };
}

} // namespace tdmacheck::cli
