#include "proof/prover.hpp"

#include "proof/axioms.hpp"
#include "proof/concrete_proof.hpp"
#include "proof/dependencies.hpp"
#include "proof/examine.hpp"
#include "proof/query.hpp"
#include "proof/second_opinion.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

/// Those of the protocol's small instances that differ in the integer constants which this model has. One
/// that leaves the number of nodes open is tried with a few.
std::vector<model::constants> small_instances(const script& proof, const id_range& ids) {
  std::vector<model::constants> all;
  for (model::constants values : proof.protocol->small_instances()) {
    std::erase_if(values, [&](const auto& entry) {
      const symbol* constant = proof.parameter(entry.first);
      return constant == nullptr || constant->of->kind != typed::type::form::integer;
    });
    for (const std::int64_t nodes : {3, 2, 4, 1})
      if (model::constants sized = ids.with_count(nodes, values); std::ranges::count(all, sized) == 0)
        all.push_back(std::move(sized));
  }
  return all;
}

/// Else the solver would take the model's value where the configuration has another.
void require_left_open(const script& proof, const model::constants& values) {
  for (const symbol* constant : proof.fixed)
    if (constant->owner == nullptr && values.contains(constant->name))
      throw std::logic_error(fmt::format("the configuration sets {}, which the proof fixes", constant->name));
}

/// Induction over steps: each invariant holds initially, and each action keeps it if all held before. Lemmas
/// and theorems follow from the invariants in one state. Each obligation is first asked for all node counts,
/// where only "unsatisfiable" means anything, and then on small instances, where "satisfiable" does.
class prover {
public:
  prover(const script& proof, const prover_options& options, const budget& limits)
      : proof_(proof), options_(options), limits_(limits), quiet_(limits), model_(proof) {
    if (options.values) {
      require_left_open(proof, *options.values);
      instances_ = {*options.values};
    } else {
      instances_ = small_instances(proof, model_.ids);
    }
    quiet_.threads = 1;
    quiet_.progress = nullptr;
    for (const fact& f : proof.facts)
      check_step(f.on);
    for (const hint& h : proof.hints)
      check_step(h.on);
    require_encodable(proof, model_);
  }

  proof_result run() && {
    list_obligations();
    try {
      accept_assumptions();
      admit_theory();
      result_.instance = find_instance();
      result_.trusted = check_axioms(proof_, options_.keep_smt2, limits_);
      discharge_all();
      if (result_.overall() == status::proved && !result_.theorems.empty())
        find_redundant();
    } catch (const limit_reached& limit) {
      result_.stopped = limit.what();
    }
    for (obligation* o : result_.all_obligations())
      if (o->state == status::open && o->why_open.empty())
        o->why_open = result_.stopped;
    withdraw_unsupported(result_);
    ask_the_explorer();
    return std::move(result_);
  }

private:
  void check_step(const std::optional<typed::step>& on) const {
    if (!on)
      return;
    const family::action* found = model_.find_action(on->action.name);
    if (found == nullptr)
      on->action.where.refuse("the model has no action '{}'", on->action.name);
    if (!on->actor->name.empty() && !found->has_actor())
      on->action.where.refuse("a process without an id starts this step, so write 'on {}' alone",
                              on->action.name);
  }

  /// Each starts open, and stays so if a limit is reached first.
  void list_obligations() {
    result_.actions = {std::string(initial_action), std::string(delay_action)};
    for (const family::action& a : model_.actions)
      result_.actions.push_back(a.named->name);
    for (const fact& f : proof_.facts) {
      if (f.kind == role::lemma) {
        result_.lemmas.push_back({.claim = f.name});
        if (f.on)
          result_.lemmas.back().action = f.on->action.name;
      } else if (f.kind == role::theorem) {
        result_.theorems.push_back({.claim = f.name});
      } else if (f.kind == role::invariant) {
        result_.invariants.push_back(f.name);
        for (const std::string& action : result_.actions)
          result_.obligations.push_back({.claim = f.name, .action = action});
      }
    }
  }

  [[nodiscard]] goal goal_of(const obligation& o) const {
    return {.claim = proof_.find(o.claim), .action = o.action};
  }

  [[nodiscard]] query general(const goal& wanted, const premises& given) const {
    return {proof_, model_, wanted, given, options_.values.value_or(model::constants{}), encoding::general};
  }

  void accept_assumptions() {
    std::optional<concrete_proof> configured;
    if (options_.values)
      configured.emplace(proof_, *options_.values, limits_);
    for (const fact& f : proof_.facts) {
      if (f.kind != role::assumption)
        continue;
      // Refuses what cannot be translated, whatever the configuration.
      query alone = general({.kind = goal::form::contradiction}, {.facts = {&f}});
      if ((configured && !configured->meets(f)) ||
          (options_.has_chosen_constants && alone.solve(limits_) == z3::unsat))
        result_.unmet.push_back(f.name);
      else
        assumptions_.push_back(&f);
    }
    given_.facts = assumptions_;
  }

  /// The background theory's axioms may be used only if the assumptions imply what they presuppose.
  void admit_theory() {
    if (proof_.background == nullptr)
      return;
    query presupposed = general({.kind = goal::form::presupposition}, given_);
    if (presupposed.solve(limits_) == z3::unsat)
      given_.theory_rests_on = presupposed.core();
  }

  /// `values`, with values for the other constants that meet the assumptions.
  [[nodiscard]] std::optional<model::constants> completed(const model::constants& values) const {
    query any(proof_, model_, {.kind = goal::form::contradiction}, given_, values, encoding::exact);
    if (any.solve(limits_) != z3::sat)
      return std::nullopt;
    return any.counterexample(limits_).parameters;
  }

  /// Constants that meet the assumptions, which shows that not everything follows from them.
  std::optional<model::constants> find_instance() {
    if (options_.values)
      return options_.values;
    for (const model::constants& values : instances_)
      if (std::optional<model::constants> found = completed(values))
        return found;
    if (query any = general({.kind = goal::form::contradiction}, given_); any.solve(limits_) == z3::unsat)
      throw input_error("{}: the assumptions are contradictory, so anything would follow from them: {}",
                        proof_.text.name, enumerate(any.core()));
    if (query any = general({.kind = goal::form::no_instance}, given_); any.solve(limits_) == z3::unsat)
      throw input_error("{}: no constants that fit in 64 bits, as a model's must, meet these assumptions: {}",
                        proof_.text.name, enumerate(any.core()));
    // They may need larger values than the small instances have.
    for (const std::int64_t nodes : {3, 2, 4, 5, 8, 16})
      if (std::optional<model::constants> found = completed(model_.ids.with_count(nodes, {}))) {
        instances_ = {*found};
        return found;
      }
    return std::nullopt;
  }

  void discharge_all() {
    for (const std::string& name : result_.invariants)
      given_.facts.push_back(proof_.find(name));
    // In order, since each may use those before it.
    for (obligation& lemma : result_.lemmas) {
      discharge(lemma);
      if (lemma.follows && lemma.action.empty())
        given_.facts.push_back(proof_.find(lemma.claim));
    }
    std::vector<obligation*> rest = result_.all_obligations();
    assert(result_.lemmas.empty() || rest.front() == &result_.lemmas.front());
    rest.erase(rest.begin(), rest.begin() + std::ssize(result_.lemmas));
    for_each_index(limits_.threads, rest.size(), [&](std::size_t k) { discharge(*rest[k]); });
  }

  /// The one place where an obligation becomes proved.
  z3::check_result settle(query& asked, obligation& result) const {
    if (options_.keep_smt2)
      result.smt2 = asked.to_smt2();
    const z3::check_result answer = asked.solve(quiet_);
    if (answer == z3::unsat) {
      result.follows = true;
      result.state = status::proved;
      result.used = asked.core();
    }
    return answer;
  }

  void discharge(obligation& result) const {
    quiet_.check_time();
    if (limits_.progress)
      limits_.progress(result.claim + " " + result.action);
    const goal wanted = goal_of(result);
    premises named = given_;
    if (!wanted.claim->by.empty())
      std::erase_if(named.facts, [&](const fact* f) {
        return f->kind != role::invariant && std::ranges::count(wanted.claim->by, f->name) == 0;
      });
    query first = general(wanted, named);
    const z3::check_result answer = settle(first, result);
    if (answer == z3::unsat)
      return;
    refute(wanted, result);
    if (result.state != status::open)
      return;
    if (answer == z3::unknown)
      result.why_open = "Z3 gave up";
    else
      result.why_open =
          "it does not follow from the instances tried, and no small counterexample exists; a hint may help";
  }

  /// Looks for a counterexample on concrete values. For one configuration, finding none is a proof.
  void refute(const goal& wanted, obligation& result) const {
    // A configuration's own node count can be too large to spell out.
    constexpr std::int64_t most_nodes = 32;
    // A reachable counterexample says more, so a few more instances are tried for one.
    constexpr std::size_t tries_for_reachable = 5;
    for (std::size_t k = 0; k < instances_.size() && model_.ids.count(instances_[k]) <= most_nodes; ++k) {
      query exact(proof_, model_, wanted, given_, instances_[k], encoding::exact);
      z3::check_result answer = z3::unknown;
      if (options_.values)
        answer = settle(exact, result);
      else
        answer = exact.solve(quiet_);
      if (answer != z3::sat)
        continue;
      refutation found = exact.counterexample(quiet_);
      examine(found, proof_, *wanted.claim, quiet_);
      if (!result.counter || found.claim_false == true)
        result.counter = std::move(found);
      result.state = status::refuted;
      if (result.counter->claim_false == true || k + 1 >= tries_for_reachable)
        return;
    }
  }

  [[nodiscard]] std::set<std::string> needed_by_theorems() const {
    std::set<std::string> theorems;
    for (const obligation& theorem : result_.theorems)
      theorems.insert(theorem.claim);
    return support_of(theorems, result_);
  }

  /// Proves again, without `candidate`, each needed obligation whose core has it, until one fails.
  void try_without(const std::string& candidate) {
    std::set<std::string> kept = needed_by_theorems();
    if (kept.erase(candidate) == 0)
      return;
    std::set<std::string> without;
    for (const fact& f : proof_.facts)
      if (!kept.contains(f.name) && (f.kind == role::invariant || f.body.reads_state))
        without.insert(f.name);
    for (obligation* o : result_.all_obligations())
      if (kept.contains(o->claim) && std::ranges::count(o->used, candidate) != 0) {
        premises usable = given_;
        // A lemma may use only those before it.
        const auto itself = std::ranges::find(usable.facts, o->claim, &fact::name);
        if (itself != usable.facts.end() && (*itself)->kind == role::lemma)
          usable.facts.erase(itself, usable.facts.end());
        query again = general(goal_of(*o), usable);
        if (again.solve(limits_, without) != z3::unsat)
          return;
        o->used = again.core();
      }
  }

  void find_redundant() {
    if (options_.minimise)
      for (const std::string& candidate : result_.invariants)
        try_without(candidate);
    const std::set<std::string> kept = needed_by_theorems();
    for (const std::string& name : result_.invariants)
      if (!kept.contains(name))
        result_.redundant.push_back(name);
  }

  void ask_the_explorer() {
    std::vector<const fact*> established;
    for (const fact& f : proof_.facts)
      if (f.kind != role::assumption && !gap_below(f.name, result_))
        established.push_back(&f);
    if (established.empty())
      return;
    assert(result_.instance);
    result_.explored = second_opinion(proof_, assumptions_, established, *result_.instance, quiet_);
  }

  const script& proof_;
  const prover_options& options_;
  const budget& limits_;
  /// The same limits for one obligation: one thread, and no report of progress.
  budget quiet_;
  family model_;
  /// Where counterexamples are looked for.
  std::vector<model::constants> instances_;
  std::vector<const fact*> assumptions_;
  /// Grows by the invariants, and by each lemma once it follows.
  premises given_;
  proof_result result_;
};

} // namespace

proof_result prove(const script& proof, const prover_options& options, const budget& limits) {
  return prover(proof, options, limits).run();
}

} // namespace tdmacheck::proof
