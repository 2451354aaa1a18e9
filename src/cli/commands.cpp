#include "cli/commands.hpp"

#include "protocols/registry.hpp"
#include "study/solve/solve.hpp"
#include "support/text.hpp"

namespace tdmacheck::cli {
namespace {

using flags = std::vector<option>;

flags operator+(flags a, const flags& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

flags design_flags() {
  flags all;
  for (const protocol::design_task& task : protocols::default_protocol().design_tasks())
    all = all + task.flags;
  return all;
}

} // namespace

flags configuration_flags() { return flags_of(protocols::default_protocol()); }

std::vector<command> all_commands() {
  using count = positional::count;
  const flags configuration = configuration_flags();
  const std::string& constraints = protocols::default_protocol().sweeps().constraints.joint_name;
  const option engine{"engine", "NAME", "auto (default), zones or messages"};
  const option model{"model", "FILE", "an edited copy of gmac.xta to use instead", 0, false, true};
  const flags search{{"no-merge", "", "do not merge zones whose union is convex"},
                     {"no-alu", "", "drop only zones that another includes, not those that it simulates"},
                     {"no-narrow", "", "keep every clock bound in 64 bits"},
                     {"no-avx2", "", "use the portable kernels"},
                     {"order", "NAME", "the search order: auto (default), topological, oldest or breadth"}};
  const flags limits{
      {"time-limit", "SECONDS", "answer 'unknown' after this long"},
      {"memory-limit", "SIZE",
       "answer 'unknown' at this much memory, such as 2GB (default: 80% of what is allowed)"},
      {"threads", "N", "threads to use (default: all cores)"},
  };
  const option trace{"trace", "FILE", "write the counterexample, for 'replay'"};
  const option report{"report", "FILE.html", "write a page with pictures, for a review"};
  const positional config{"config", "a TOML file whose keys are the long flags; a flag overrides it",
                          count::optional};

  return {
      {"check",
       "Is this TDMA configuration safe?",
       {config},
       configuration + flags{engine, model, trace, report} + search + limits,
       "  tdmacheck check deployment.toml --nodes 5 --losses 1 --failures 1\n"
       "  tdmacheck check deployment.toml --guard 2 --trace run.json",
       run_check},
      {"sweep",
       "Check a grid of configurations, and compare the verdicts with " + constraints +
           ". Any number may be a range or a list.",
       {config},
       configuration +
           flags{engine,
                 model,
                 report,
                 {"out", "FILE.csv", "write a row for each point; the same command resumes the file"},
                 {"shard", "K/N", "check only the K-th of N parts, counting from 1"},
                 {"lemmas", "PROOF",
                  "add a column for each invariant and lemma, evaluated on all reachable states", 0, false,
                  true}} +
           search + limits,
       "  tdmacheck sweep deployment.toml --guard 1..26 --ppm 10..100:5 --out grid.csv\n"
       "  tdmacheck sweep deployment.toml --nodes 2,4,8 --frame 100..2000 --shard 1/4 --out part-1.csv",
       run_sweep},
      {"merge",
       "Join the shards of a sweep.",
       {{"files", "the results of every shard", count::many}},
       flags{{"out", "FILE.csv", "write the joined results"}} + limits,
       "  tdmacheck merge part-*.csv --out grid.csv",
       run_merge},
      {"solve",
       "Find the safe range of one parameter, a slot assignment, or the shortest slot.",
       {{"what", "one of " + join(study::solvable(protocols::default_protocol()), ", "), count::one}, config},
       configuration +
           flags{engine,
                 report,
                 {"trace", "FILE",
                  "write the counterexample just below the range or, if there is none, just above"},
                 {"trace-above", "FILE", "write the counterexample just above the range"}} +
           design_flags() + search + limits,
       "  tdmacheck solve guard deployment.toml\n"
       "  tdmacheck solve slots deployment.toml --topology grid:5x5 --out slots.csv",
       run_solve},
      {"risk",
       "How often can the network lose step, if its links lose messages at random?",
       {config},
       configuration + protocols::default_protocol().risk_task()->flags + flags{report} + limits,
       "  tdmacheck risk multi-hop.toml --loss 1% --guard 30 --tail 30 --mission 5y\n"
       "  tdmacheck risk multi-hop.toml --loss 1% --guard 30 --tail 30 --risk 1e-9 --report risk.html",
       run_risk},
      {"prove",
       "Machine-check an inductive proof, for all parameters or for one configuration.",
       {{"proof", "a proof file, or gmac-clique for the shipped one", count::one}, config},
       flags{{"without", "NAME", "leave out an assumption or invariant; may be repeated", 0, true},
             {"smt2", "DIR", "write each obligation in SMT-LIB"},
             {"dependencies", "", "list the facts that each obligation used"},
             {"minimise", "", "try to do without each invariant, to find more that are redundant"},
             {"reachable", "", "also evaluate every claim on the configuration's reachable states"},
             model,
             report} +
           configuration + limits,
       "  tdmacheck prove gmac-clique --without C2\n"
       "  tdmacheck prove mine.proof small-clique.toml --reachable",
       run_prove},
      {"verify",
       "Check any network of timed automata: UPPAAL's .xml and .xta, or TChecker's .tck.",
       {{"model", "the model", count::one},
        {"queries", "a .q file (default: the model's own queries, or a .q file of its name)",
         count::optional}},
       flags{{"query", "TEXT", "A[] p, E<> p, A<> p, E[] p, p --> q, sup or inf; may be repeated", 0, true},
             {"labels", "LIST", "is a state with all these labels reachable?", 0, true},
             {"claim", "KIND",
              "assert, end, progress, accept, never:TEMPLATE or trace:TEMPLATE; may be repeated", 0, true},
             {"fair", "", "count only weakly fair runs"},
             {"set", "NAME=VALUE", "replace a global constant; may be repeated", 0, true},
             {"trace", "FILE", "write the first violation or, if there is none, the first witness"}} +
           search + limits,
       "  tdmacheck verify lock.xta --query 'P(0).waiting --> P(0).critical' --fair --trace run.json\n"
       "  tdmacheck verify semaphore.xta --claim end --claim never:Overlap",
       run_verify},
      {"export",
       "Write the configuration as a model for another checker.",
       {config},
       configuration +
           flags{{"to", "uppaal|tchecker", "the checker"},
                 {"out", "FILE", "write here instead of to standard output"},
                 model} +
           limits,
       "  tdmacheck export small-clique.toml --to uppaal --out gmac.xml\n"
       "  tdmacheck export small-clique.toml --to tchecker --out gmac.tck",
       run_export},
      {"replay",
       "Re-run a counterexample step by step, and show it.",
       {{"trace", "a file written by --trace", count::one}},
       flags{report} + limits,
       "  tdmacheck replay run.json --report run.html",
       run_replay},
      {"completion",
       "Print a script that completes commands and flags in a shell.",
       {{"shell", "bash, zsh or fish", count::one}},
       {},
       "  source <(tdmacheck completion bash)",
       run_completion},
  };
}

} // namespace tdmacheck::cli
