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

using protocol::definition;

std::optional<flags> configuration_flags(const definition& about) { return flags_of(about); }

std::optional<flags> check_flags(const definition& about) {
  return flags_of(about) + about.simulation_flags();
}

std::optional<flags> solve_flags(const definition& about) {
  flags all = flags_of(about);
  for (const protocol::design_task& task : about.design_tasks())
    all = all + task.flags;
  return all;
}

std::optional<flags> risk_flags(const definition& about) {
  if (about.risk_task() == nullptr)
    return std::nullopt;
  return flags_of(about) + about.risk_task()->flags;
}

std::optional<flags> constraints_flags(const definition& about) {
  if (about.constraints_task() == nullptr)
    return std::nullopt;
  return flags_of(about) + about.constraints_task()->flags;
}

std::optional<flags> prove_flags(const definition& about) {
  if (about.introduced().proofs.empty())
    return std::nullopt;
  return flags_of(about);
}

/// Gives a command --protocol, and the flags and examples of each protocol for which `flags_for` has any.
command for_protocols(command plain, std::optional<flags> (*flags_for)(const definition&)) {
  std::vector<std::string> names;
  for (const definition* each : protocols::all()) {
    std::optional<flags> own = flags_for(*each);
    if (!own) {
      plain.by_protocol.push_back({.of = each, .flags = flags_of(*each), .applies = false});
      continue;
    }
    names.push_back(each->name());
    plain.by_protocol.push_back({.of = each, .flags = std::move(*own)});
    protocol::introduction said = each->introduced();
    std::ranges::move(said.examples[plain.name], std::back_inserter(plain.examples));
  }
  const std::string help =
      fmt::format("{} (default: {})", join(names, " or "), protocols::default_protocol().name());
  plain.flags.insert(plain.flags.begin(), {.name = "protocol", .value = "NAME", .help = help});
  return plain;
}

positional what_to_solve() {
  positional what{.name = "what", .help = "", .taken = positional::count::one};
  std::vector<std::string> lists;
  for (const definition* each : protocols::all()) {
    const std::vector<std::string> names = study::solvable(*each);
    lists.push_back(fmt::format("for {} one of {}", each->introduced().title, join(names, ", ")));
    for (const std::string& name : names)
      if (std::ranges::count(what.choices, name) == 0)
        what.choices.push_back(name);
  }
  what.help = join(lists, "; ") + "; for your own model, a constant of --set";
  return what;
}

positional what_to_prove() {
  positional what{.name = "proof", .help = "", .taken = positional::count::one};
  for (const definition* each : protocols::all())
    std::ranges::copy(each->introduced().proofs, std::back_inserter(what.choices));
  what.help = "a proof file, or a shipped one: " + join(what.choices, ", ");
  return what;
}

} // namespace

std::vector<command> all_commands() {
  using count = positional::count;
  const option engine{"engine", "NAME", "auto (default), zones or messages"};
  const option model{"model", "FILE", "an edited copy of the protocol's model to use instead",
                     0,       false,  true};
  const option constraint{.name = "constraint",
                          .value = "[NAME:]FORMULA",
                          .help =
                              "compare the verdicts with this condition on the model's constants, or with "
                              "the assumptions of FILE.proof; may be repeated",
                          .repeats = true,
                          .names_input = true};
  const flags search{
      {"no-merge", "", "do not merge zones whose union is convex"},
      {"no-alu", "", "drop only zones that another includes, not those that it simulates"},
      {"no-narrow", "", "keep every clock bound in 64 bits"},
      {"no-leap", "", "take every tick, also those that only count"},
      {"no-symmetry", "", "tell like processes apart"},
      {"no-forget", "", "keep the values of variables that nothing can read any more"},
      {"no-share", "", "search afresh for each query"},
      {"no-subsume", "", "in a search for a cycle, drop no zone for a larger one"},
      {"no-avx2", "", "use the portable kernels"},
      {"order", "NAME", "the search order: auto (default), topological, oldest, breadth or depth"}};
  const flags limits{
      {"time-limit", "SECONDS", "answer 'unknown' after this long"},
      {"memory-limit", "SIZE",
       "answer 'unknown' at this much memory, such as 2GB (default: 80% of what is allowed)"},
      {"threads", "N", "threads to use (default: all cores)"},
  };
  const option trace{"trace", "FILE", "write the counterexample, for 'replay'"};
  const option report{"report", "FILE.html", "write a page with pictures, for a review"};
  const option process{
      .name = "process",
      .value = "NAME",
      .help = "of a model's run, show only the steps of this process or template; may be repeated",
      .repeats = true};
  const positional config{"config", "a TOML file whose keys are the long flags; a flag overrides it",
                          count::optional};
  const positional config_or_model{"config", config.help + ". Or a model of your own: .xta, .xml or .tck",
                                   count::optional};
  const flags properties{
      {"query", "TEXT", "A[] p, E<> p, A<> p, E[] p, p --> q or, to verify, sup or inf; may be repeated", 0,
       true},
      {"labels", "LIST", "is a state with all these labels reachable?", 0, true},
      {"claim", "KIND",
       "assert, end, progress, accept, cycle:LABELS, never:TEMPLATE or trace:TEMPLATE; may be repeated", 0,
       true},
      {"fair", "", "count only weakly fair runs"}};
  const option set_value{"set", "NAME=VALUE", "replace a global constant of your model; may be repeated", 0,
                         true};
  const option set_range{"set", "NAME=RANGE",
                         "the values of a global constant of your model, such as A=1..4; may be repeated", 0,
                         true};

  return {
      for_protocols({"check",
                     "Is this TDMA configuration safe?",
                     {config},
                     flags{engine, model, set_value, constraint, trace, report, process} + search + limits,
                     {},
                     run_check},
                    check_flags),
      for_protocols(
          {"sweep",
           "Check a grid of configurations, and compare the verdicts with any published constraints. "
           "Any number may be a range or a list.",
           {config_or_model},
           flags{engine,
                 model,
                 set_range,
                 constraint,
                 report,
                 {"out", "FILE.csv", "write a row for each point; the same command resumes the file"},
                 {"shard", "K/N", "check only the K-th of N parts, counting from 1"},
                 {"lemmas", "PROOF",
                  "add a column for each invariant and lemma, evaluated on all reachable states", 0, false,
                  true}} +
               properties + search + limits,
           {"fischer.xta --set A=1..4 --set B=1..4 --query 'A[] not (P(0).cs && P(1).cs)'"},
           run_sweep,
           true},
          configuration_flags),
      {"merge",
       "Join the shards of a sweep.",
       {{"files", "the results of every shard", count::many}},
       flags{{"out", "FILE.csv", "write the joined results"}} + limits,
       {"part-*.csv --out grid.csv"},
       run_merge},
      for_protocols({"solve",
                     "Find the safe range of one parameter, or settings that are safe.",
                     {what_to_solve(), config_or_model},
                     flags{engine,
                           model,
                           set_range,
                           constraint,
                           report,
                           {"trace", "FILE",
                            "write the counterexample just below the range or, if there is none, just above"},
                           {"trace-above", "FILE", "write the counterexample just above the range"}} +
                         properties + search + limits,
                     {"B fischer.xta --set B=0..9 --query 'A[] not (P(0).cs && P(1).cs)'"},
                     run_solve,
                     true},
                    solve_flags),
      for_protocols({"risk",
                     "How often can the network lose step, if its links lose messages at random?",
                     {config},
                     flags{report} + limits,
                     {},
                     run_risk},
                    risk_flags),
      for_protocols({"constraints",
                     "Derive inequalities in the timing that are sufficient for this network.",
                     {config},
                     limits,
                     {},
                     run_constraints},
                    constraints_flags),
      for_protocols(
          {"prove",
           "Machine-check an inductive proof, for all parameters or for one configuration.",
           {what_to_prove(), config},
           flags{{"without", "NAME", "leave out an assumption or invariant; may be repeated", 0, true},
                 {"smt2", "DIR", "write each obligation in SMT-LIB"},
                 {"dependencies", "", "list the facts that each obligation used"},
                 {"minimise", "", "try to do without each invariant, to find more that are redundant"},
                 {"reachable", "",
                  "also evaluate every claim on the states that the configuration or model reaches"},
                 {"set", "NAME=VALUE", "fix a global constant of the model; may be repeated", 0, true},
                 {"model", "FILE", "the model, instead of the one that the proof names or the protocol's", 0,
                  false, true},
                 report} +
               limits,
           {},
           run_prove},
          prove_flags),
      {"verify",
       "Check any network of timed automata: UPPAAL's .xml and .xta, or TChecker's .tck.",
       {{"model", "the model", count::one},
        {"queries", "a .q file (default: the model's own queries, or a .q file of its name)",
         count::optional}},
       properties +
           flags{set_value,
                 {"shortest", "", "give a run with the fewest transitions"},
                 {"fastest", "", "give a run that takes the least time"},
                 {"trace", "FILE", "write the first violation or, if there is none, the first witness"},
                 report,
                 process} +
           search + limits,
       {"lock.xta --query 'P(0).waiting --> P(0).critical' --fair --trace run.json",
        "semaphore.xta --claim end --claim never:Overlap"},
       run_verify},
      for_protocols({"export",
                     "Write the configuration as a model for another checker.",
                     {config},
                     flags{{"to", "uppaal|tchecker", "the checker"},
                           {"out", "FILE", "write here instead of to standard output"},
                           model,
                           set_value} +
                         limits,
                     {},
                     run_export},
                    configuration_flags),
      {"replay",
       "Re-run a counterexample step by step, and show it.",
       {{"trace", "a file written by --trace", count::one}},
       flags{report, process} + limits,
       {"run.json --report run.html"},
       run_replay},
      {"completion",
       "Print a script that completes commands and flags in a shell.",
       {{"shell", "bash, zsh or fish", count::one, {"bash", "zsh", "fish"}}},
       {},
       {"bash > ~/.local/share/bash-completion/completions/tdmacheck"},
       run_completion},
  };
}

} // namespace tdmacheck::cli
