#include "proof/prover.hpp"

#include "proof/query.hpp"
#include "proof/reachable.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

namespace tdmacheck::proof {
namespace {

/// Values for N, C, k0, min and max, with which the rest of a query is linear. The small ones come first.
std::vector<model::constants> small_instances() {
  std::vector<model::constants> all;
  for (const auto& [nodes, frame, k0] :
       {std::array<std::int64_t, 3>{3, 4, 10}, {3, 5, 17}, {2, 3, 10}, {4, 4, 6}, {1, 2, 10}})
    for (const auto& [min, max] : {std::array<std::int64_t, 2>{13, 14}, {5, 6}, {38, 39}, {1, 1}})
      all.push_back({{"N", {nodes}}, {"C", {frame}}, {"k0", {k0}}, {"min", {min}}, {"max", {max}}});
  return all;
}

class prover {
public:
  prover(const script& proof, const prover_options& options, const budget& limits)
      : proof_(proof), options_(options), limits_(limits), model_(proof.model),
        instances_(options.values ? std::vector{*options.values} : small_instances()) {
    quiet_ = limits;
    quiet_.threads = 1;
    quiet_.progress = nullptr;
    const auto check_step = [&](const auto& on) {
      if (on && model_.find_action(on->action.name) == nullptr)
        on->action.where.refuse("the model has no action '{}'", on->action.name);
    };
    for (const fact& f : proof.facts)
      check_step(f.on);
    for (const hint& h : proof.hints)
      check_step(h.on);
  }

  proof_result run() && {
    result_.actions = {"init", "delay"};
    for (const family::action& a : model_.actions)
      result_.actions.push_back(a.name);
    accept_assumptions();
    result_.trusted = check_axioms(limits_);
    for (const fact& f : proof_.facts)
      if (f.kind == role::invariant) {
        given_.facts.push_back(&f);
        result_.invariants.push_back(f.name);
      }
    // In order, since each may use those before it.
    for (const fact& f : proof_.facts)
      if (f.kind == role::lemma &&
          result_.lemmas.emplace_back(discharge(goal_of(f))).state == status::proved && !f.on)
        given_.facts.push_back(&f);

    std::vector<goal> goals;
    for (const fact& f : proof_.facts)
      for (const std::string& action :
           f.kind == role::invariant ? std::span(result_.actions) : std::span<std::string>())
        goals.push_back({&f, action});
    result_.obligations.resize(goals.size());
    for_each_index(limits_.threads, goals.size(),
                   [&](std::size_t k) { result_.obligations[k] = discharge(goals[k]); });
    for (const fact& f : proof_.facts)
      if (f.kind == role::theorem)
        result_.theorems.push_back(discharge(goal_of(f)));
    if (result_.overall() == status::proved && !result_.theorems.empty())
      find_redundant();
    return std::move(result_);
  }

private:
  static goal goal_of(const fact& f) { return {&f, f.on ? f.on->action.name : ""}; }

  [[nodiscard]] query general(const goal& wanted, const premises& given) const {
    return {proof_, model_, wanted, given, options_.values.value_or(model::constants{}), false};
  }

  /// A configuration's own node count can be too large to spell out.
  [[nodiscard]] static bool is_modest(const model::constants& values) { return values.at("N")[0] <= 32; }

  void accept_assumptions() {
    for (const fact& f : proof_.facts)
      if (f.kind == role::assumption) {
        (void)general({}, {{&f}}); // Refuses what cannot be translated, whatever the configuration.
        if (options_.values && !meets(proof_, f, *options_.values, limits_))
          result_.unmet.push_back(f.name);
        else
          given_.facts.push_back(&f);
      }
    if (query proper = general({.slots_proper = true}, given_); proper.solve(limits_) == z3::unsat)
      given_.slots_by = proper.core();
    result_.instance = options_.values;
    for (std::size_t k = 0; !result_.instance && k < instances_.size(); ++k)
      if (query any(proof_, model_, {}, given_, instances_[k], true); any.solve(limits_) == z3::sat)
        result_.instance = any.counterexample(limits_).parameters;
    if (result_.instance)
      return;
    if (query any = general({}, given_); any.solve(limits_) == z3::unsat)
      throw input_error("{}: the assumptions are contradictory, so anything would follow from them: {}",
                        proof_.text.name, enumerate(any.core()));
    // They may need larger values than the small instances have.
    for (const std::int64_t nodes : {3, 2, 4, 5, 8, 16})
      if (query any(proof_, model_, {}, given_, {{"N", {nodes}}}, true);
          !result_.instance && any.solve(limits_) == z3::sat)
        result_.instance = any.counterexample(limits_).parameters;
    if (result_.instance)
      instances_ = {*result_.instance};
  }

  obligation discharge(const goal& wanted) const {
    obligation result{wanted.claim->name, wanted.action};
    if (limits_.progress)
      limits_.progress(result.claim + " " + result.action);
    premises named = given_;
    if (!wanted.claim->by.empty())
      std::erase_if(named.facts, [&](const fact* f) {
        return f->kind != role::invariant && std::ranges::count(wanted.claim->by, f->name) == 0;
      });
    try {
      query first = general(wanted, named);
      const auto settle = [&](query& q) {
        result.smt2 = options_.keep_smt2 ? q.to_smt2() : "";
        const z3::check_result answer = q.solve(quiet_);
        if (answer == z3::unsat) {
          result.state = status::proved;
          result.used = q.core();
        }
        return answer;
      };
      const z3::check_result answer = settle(first);
      if (answer == z3::unsat)
        return result;
      result.why_open = answer == z3::unknown ? "Z3 gave up"
                                              : "it does not follow from the instances tried, and no small "
                                                "counterexample exists; a hint may help";
      for (const model::constants& values : instances_) {
        if (!is_modest(values))
          break;
        query exact(proof_, model_, wanted, given_, values, true);
        if ((options_.values ? settle(exact) : exact.solve(quiet_)) != z3::sat)
          continue;
        refutation found = exact.counterexample(quiet_);
        examine(found, proof_, *wanted.claim, quiet_);
        // A reachable counterexample says more, so a few more instances are tried for one.
        if (!result.counter || found.claim_false == true)
          result.counter = std::move(found);
        result.state = status::refuted;
        if (result.counter->claim_false == true || &values - instances_.data() >= 4)
          break;
      }
    } catch (const limit_reached& limit) {
      result.why_open = limit.what();
    }
    return result;
  }

  /// What the theorems need, following the cores.
  void find_redundant() {
    std::vector<obligation*> all;
    for (std::vector<obligation>* list : {&result_.theorems, &result_.lemmas, &result_.obligations})
      for (obligation& o : *list)
        all.push_back(&o);
    const auto needed = [&] {
      std::set<std::string> names;
      for (const obligation& theorem : result_.theorems)
        names.insert(theorem.claim);
      for (std::size_t known = 0; std::exchange(known, names.size()) != names.size();)
        for (const obligation* o : all)
          if (names.contains(o->claim))
            names.insert(o->used.begin(), o->used.end());
      return names;
    };
    for (const std::string& candidate :
         options_.minimise ? std::span(result_.invariants) : std::span<std::string>()) {
      std::set<std::string> kept = needed();
      if (kept.erase(candidate) == 0)
        continue;
      std::set<std::string> without;
      for (const fact& f : proof_.facts)
        if (f.kind != role::assumption && !kept.contains(f.name) &&
            (f.kind == role::invariant || model_.reads_state(f.body)))
          without.insert(f.name);
      for (obligation* o : all)
        if (kept.contains(o->claim) && std::ranges::count(o->used, candidate) != 0) {
          query again = general({proof_.find(o->claim), o->action}, given_);
          if (again.solve(limits_, without) != z3::unsat)
            break;
          o->used = again.core();
        }
    }
    const std::set<std::string> kept = needed();
    std::ranges::copy_if(result_.invariants, std::back_inserter(result_.redundant),
                         [&](const std::string& name) { return !kept.contains(name); });
  }

  const script& proof_;
  const prover_options& options_;
  const budget& limits_;
  budget quiet_;
  family model_;
  std::vector<model::constants> instances_;
  premises given_;
  proof_result result_;
};

} // namespace

status proof_result::overall() const {
  status worst = instance ? status::proved : status::open;
  for (const std::vector<obligation>* list : {&obligations, &lemmas, &theorems, &trusted})
    for (const obligation& o : *list)
      if (o.state != status::proved && worst != status::refuted)
        worst = o.state;
  return worst;
}

proof_result prove(const script& proof, const prover_options& options, const budget& limits) {
  return prover(proof, options, limits).run();
}

} // namespace tdmacheck::proof
