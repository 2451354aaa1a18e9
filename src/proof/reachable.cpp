#include "proof/reachable.hpp"

#include "explore/search.hpp"
#include "language/uppaal/reader.hpp"
#include "model/simulator.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace tdmacheck::proof {
namespace {

using syntax::expression;
using syntax::op;
using end = explore::outcome::end;

constexpr std::string_view slot_functions = R"(
typedef int[-4611686018427387904, 4611686018427387904] whole$;
whole$ gap$(whole$ a, whole$ b) { return a < b ? b - a : b - a + C; }
bool TX(whole$ s) { return exists (u : int[0, N - 1]) tsn[u] == s; }
int[0, N - 1] owner(whole$ s) { int[0, N - 1] found; for (u : int[0, N - 1]) if (tsn[u] == s) found = u; return found; }
int[0, C - 1] PREV(whole$ s) {
  whole$ nearest = tsn[0];
  for (u : int[0, N - 1]) if (gap$(tsn[u], s) < gap$(nearest, s)) nearest = tsn[u];
  return nearest;
}
whole$ longest$() { whole$ m; for (u : int[0, N - 1]) m = m >? gap$(PREV(tsn[u]), tsn[u]); return m; }
const int M = longest$();
whole$ after$[8];
)";

expression literal(std::int64_t value) { return {.value = value}; }

/// Replaces each `after(e)` by a variable that will hold its value, and lists the e.
expression without_after(expression e, std::vector<expression>& later) {
  if (e.kind == op::call && e.operands[0].name == "after" && e.operands.size() == 2) {
    later.push_back(e.operands[1]);
    if (later.size() > 8)
      e.where.refuse("a lemma may use 'after' at most 8 times");
    return syntax::make(
        op::index, e.where,
        syntax::list(expression{.kind = op::name, .name = "after$"}, literal(std::ssize(later) - 1)));
  }
  for (expression& operand : e.operands)
    operand = without_after(std::move(operand), later);
  return e;
}

/// The model with one configuration's values, and the proof's claims as formulas on it.
class concrete_proof {
public:
  /// Where a claim fails; for a lemma on a step, with one actor.
  struct breach {
    const fact* claim;
    model::formula where;
    std::string step{};
    std::vector<model::term_id> later{};
  };

  concrete_proof(const script& proof, const model::constants& values, const budget& limits,
                 bool with_claims = true)
      : written_(with_slot_functions(proof.model)), instance(written_, values, limits), net(instance.net()) {
    for (const fact& f : with_claims ? std::span(proof.facts) : std::span<const fact>()) {
      for (std::int64_t k = 0; f.on && k < values.at("N")[0]; ++k) {
        std::vector<expression> later;
        breach& b = breaches.emplace_back(
            breach{&f, negation(f, without_after(substituted(f.body, f.on->actor, literal(k)), later)),
                   fmt::format("{}[{}]", f.on->action.name, k)});
        for (const expression& e : later)
          b.later.push_back(instance.integer(e));
      }
      if (!f.on && f.kind != role::assumption)
        breaches.push_back({&f, negation(f, f.body)});
    }
    after_ = std::ranges::find(net.code.variables, "after$", &model::object::name)->first;
    for (const model::process& p : net.processes)
      for (std::vector<std::string>& names = step_names_.emplace_back(); const model::edge& e : p.edges) {
        std::string internal = p.name;
        std::ranges::replace(internal, '(', '[');
        std::ranges::replace(internal, ')', ']');
        const auto channel =
            e.kind == model::edge::action::send ? net.code.constant(e.channel) : std::nullopt;
        names.push_back(channel ? model::name_at(net.channel_names, static_cast<model::channel_id>(*channel))
                                : internal);
      }
  }

  model::formula negation(const fact& f, expression body) {
    expression all = syntax::make(op::forall, f.where, syntax::list(std::move(body)));
    all.bound = f.parameters;
    for (syntax::variable& v : all.bound)
      if (v.of.kind == syntax::type::base::named && v.of.name.empty())
        v.of = {.range = {literal(0),
                          syntax::make(op::subtract, f.where,
                                       syntax::list(expression{.kind = op::name, .name = "N"}, literal(1)))}};
    return instance.predicate(all, true);
  }

  [[nodiscard]] const std::string& step_name(model::participant starter) const {
    return step_names_[starter.process][starter.edge];
  }

  /// Constraints that some valuation of `z` meets in breach of the claim.
  std::optional<explore::conjunction> find(const breach& b, explore::stepper& steps,
                                           const zone::dbm& z) const {
    if (b.step.empty())
      return explore::meet(z, b.where, steps);
    for (const explore::stepper::move& m : steps.moves()) {
      if (step_name(steps.participants(m)[0]) != b.step)
        continue;
      const std::optional<explore::conjunction> enabling = steps.enabling(m);
      zone::dbm from = z;
      if (!enabling || !from.constrain(*enabling))
        continue;
      model::machine& state = steps.state();
      steps.fire(m);
      std::array<std::int64_t, 8> values{};
      std::ranges::transform(b.later, values.begin(), [&](model::term_id id) { return state.value(id); });
      state.undo();
      for (model::cell_id k = 0; k < b.later.size(); ++k)
        state.set(after_ + k, values.at(k));
      std::optional<explore::conjunction> hit = explore::meet(from, b.where, steps);
      state.undo();
      if (hit)
        return hit;
    }
    return std::nullopt;
  }

  explore::outcome search(const explore::inspector& inspect, const explore::search_options& options,
                          const budget& limits) const {
    return explore::search(net, {inspect, {}, explore::precision::exact}, options, limits);
  }

  [[nodiscard]] valuation named(const model::simulator::state& s, std::int64_t scale,
                                const valuation& like) const {
    std::map<std::string, std::string> values;
    for (model::cell_id k = 0; k < s.memory.size(); ++k)
      if (net.code.cells[k].kind == model::cell::role::state)
        values[model::name_at(net.code.variables, k)] = std::to_string(s.memory[k]);
    for (const model::process& p : net.processes)
      values[p.name] = p.locations[static_cast<std::size_t>(s.memory[p.at])].name;
    for (std::size_t x = 1; x < s.clocks.size(); ++x)
      values[net.clock_names[x]] = fraction(s.clocks[x], scale);
    valuation result = like;
    for (auto& [name, value] : result)
      value = values.at(name);
    return result;
  }

  static std::string fraction(std::int64_t value, std::int64_t scale) {
    const std::int64_t common = std::gcd(value, scale);
    return common == scale ? std::to_string(value / scale)
                           : fmt::format("{}/{}", value / common, scale / common);
  }

private:
  static syntax::document with_slot_functions(syntax::document model) {
    for (syntax::declaration& d :
         language::read_declarations({"the built-in names of a proof", std::string(slot_functions)}))
      model.declarations.push_back(std::move(d));
    return model;
  }

  syntax::document written_;
  model::cell_id after_ = 0;
  std::vector<std::vector<std::string>> step_names_;

public:
  model::instance instance;
  const model::network& net;
  std::vector<breach> breaches;
};

/// Takes the run's first step that breaks the claim, if all invariants hold before it and its action is the
/// same.
bool adopt(refutation& found, const concrete_proof& c, const fact& claim, const model::run& run) {
  model::simulator plain(c.net, run.scale);
  const auto broken = [&](const model::simulator::state& s, const fact* only) {
    return std::ranges::any_of(c.breaches, [&](const concrete_proof::breach& b) {
      return (only != nullptr ? b.claim == only : b.claim->kind == role::invariant) &&
             plain.holds(s, b.where);
    });
  };
  const auto action_of = [](const std::string& step) { return step.substr(0, step.find_first_of("[ ")); };
  model::simulator::state now = plain.start(run.initial).value();
  for (const model::run::step& s : run.steps)
    for (const bool waits : {true, false}) {
      if (waits ? s.delay == 0 : s.edges.empty())
        continue;
      if (broken(now, nullptr))
        return false;
      const model::simulator::state next =
          (waits ? plain.after_delay(now, s.delay) : plain.after(now, s.edges)).value();
      const std::string step =
          waits ? "delay " + concrete_proof::fraction(s.delay, run.scale) : c.step_name(s.edges[0]);
      if (broken(next, &claim) && action_of(step) == action_of(found.step)) {
        found = {found.parameters,
                 step,
                 c.named(now, run.scale, found.before),
                 c.named(next, run.scale, found.before),
                 true,
                 true};
        return true;
      }
      now = next;
    }
  return false;
}

std::optional<bool> answer_of(const explore::outcome& done) {
  return done.kind == end::found || done.kind == end::exhausted ? std::optional(done.kind == end::found)
                                                                : std::nullopt;
}

} // namespace

bool meets(const script& proof, const fact& assumption, const model::constants& values,
           const budget& limits) {
  concrete_proof c(proof, values, limits, false);
  const model::formula broken = c.negation(assumption, assumption.body);
  return model::machine(c.net.code, c.net.initial_memory).value(broken.test) == 0;
}

evaluation evaluate(const script& proof, const model::constants& values, const budget& limits) {
  const concrete_proof c(proof, values, limits);
  std::set<const fact*> broken;
  evaluation result;
  // Once these are known to be false, the other claims can do with extrapolation, and so with far fewer
  // zones.
  std::set<const fact*> need_exact;
  for (const concrete_proof::breach& b : c.breaches)
    b.where.for_each_leaf([&](const model::formula& leaf) {
      if (!c.net.code.constant(leaf.atom.limit))
        need_exact.insert(b.claim);
    });
  bool exact = true;
  const auto inspect = [&](explore::stepper& steps,
                           const zone::dbm& z) -> std::optional<explore::conjunction> {
    const bool first = result.break_first.empty();
    for (const concrete_proof::breach& b : c.breaches)
      if (!broken.contains(b.claim) && c.find(b, steps, z)) {
        broken.insert(b.claim);
        need_exact.erase(b.claim);
        if (first && b.claim->kind == role::invariant)
          result.break_first.push_back(b.claim->name);
      }
    return exact && need_exact.empty() ? std::optional(explore::conjunction{}) : std::nullopt;
  };
  explore::outcome done = c.search(inspect, {.want_run = false}, limits);
  if (done.kind == end::found) {
    exact = false;
    explore::question rest{inspect};
    for (const concrete_proof::breach& b : c.breaches)
      if (!broken.contains(b.claim))
        rest.observed.push_back(b.where);
    done = explore::search(c.net, rest, {.want_run = false}, limits);
  }
  if (done.kind == end::fault)
    throw input_error("{}", done.reason);
  result.zones = done.counts.zones_stored;
  result.stopped = done.reason;
  for (const fact& f : proof.facts)
    if (f.kind != role::assumption)
      result.holds.emplace_back(f.name, broken.contains(&f)           ? false
                                        : done.kind == end::exhausted ? true
                                                                      : std::optional<bool>());
  return result;
}

void examine(refutation& found, const script& proof, const fact& claim, const budget& limits) try {
  if (found.before.empty() || found.step == "init") {
    found.claim_false = true;
    found.reachable = true;
    return;
  }
  const explore::search_options modest{.max_visited = 400'000};
  concrete_proof c(proof, found.parameters, limits);
  const explore::outcome breach = c.search(
      [&](explore::stepper& steps, const zone::dbm& z) {
        std::optional<explore::conjunction> hit;
        for (const concrete_proof::breach& b : c.breaches)
          hit = hit || b.claim != &claim ? hit : c.find(b, steps, z);
        return hit;
      },
      {.want_run = claim.kind == role::invariant, .max_visited = modest.max_visited}, limits);
  found.claim_false = answer_of(breach);
  if (found.claim_false == false) // The step from a reachable state would break the claim.
    found.reachable = false;
  if (found.claim_false == false ||
      (found.claim_false && claim.kind == role::invariant && adopt(found, c, claim, breach.run)))
    return;

  std::vector<std::string> parts;
  for (const auto& [name, value] : found.before) {
    if (value.find('/') != std::string::npos)
      return;
    parts.push_back(fmt::format("{}{}{}", name, parse_integer(value) ? " == " : ".", value));
  }
  const model::formula state =
      c.instance.predicate(language::read_query({"a state", "E<> " + join(parts, " && ")}).operands[0]);
  found.reachable = answer_of(
      c.search([&](explore::stepper& steps, const zone::dbm& z) { return explore::meet(z, state, steps); },
               {.want_run = false, .max_visited = modest.max_visited}, limits));
} catch (const input_error&) {
  // The solver's parameters make no model, as when a range is empty. Reachability stays unknown.
}

} // namespace tdmacheck::proof
