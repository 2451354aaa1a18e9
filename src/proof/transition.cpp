#include "proof/transition.hpp"

#include <algorithm>
#include <memory>
#include <set>

namespace tdmacheck::proof {
namespace {

using syntax::expression;
using syntax::op;
using sort = family::variable::sort;

std::span<const expression> updates_of(const syntax::edge& e) {
  return e.update ? std::span(e.update->expressions[0].operands) : std::span<const expression>();
}

bool receives_on(const syntax::edge& e, const std::string& channel) {
  return e.sync && !e.sync->sends && root_name(e.sync->channel) == channel;
}

/// All receivers of one template are taken to update at once. That equals the real order if none touches what
/// another writes.
void require_independent(const family& model, const syntax::declaration& process,
                         const std::string& channel) {
  std::set<std::string> written;
  const auto is_own = [&](const expression& e) {
    return e.kind == op::index
               ? e.operands[1].kind == op::name && e.operands[1].name == process.parameters[0].name
               : model.find_variable(process.subject.name + "." + e.name) != nullptr;
  };
  const auto check_reads = [&](const auto& self, const expression& e) -> void {
    if (e.kind == op::call || (e.kind == op::index && written.contains(root_name(e)) && !is_own(e)))
      e.where.refuse(
          "in a proof a receiver's update may not call a function, or read what another receiver writes");
    for (const expression& operand : e.operands)
      self(self, operand);
  };
  for (const bool reads : {false, true})
    for (const syntax::edge& e : process.edges)
      for (const expression& update : receives_on(e, channel) ? updates_of(e) : std::span<const expression>())
        if (reads)
          check_reads(check_reads, update);
        else if (update.operands.empty() || !is_own(update.operands[0]))
          update.where.refuse("in a proof a receiver may only assign to its own node's variables");
        else
          written.insert(root_name(update.operands[0]));
}

} // namespace

transition::transition(encoder& terms, const std::string& action) : e_(terms), guards_(terms.t.z) {
  for (const family::variable& v : e_.model.variables) {
    const std::string name = "var." + v.key;
    if (v.per_node)
      before[v.key] = [f = e_.t.z.function(name.c_str(), e_.t.node_sort, e_.sort_of(v))](const z3::expr& u) {
        return f(u);
      };
    else
      before[v.key] = [c = e_.t.z.constant(name.c_str(), e_.sort_of(v))](const z3::expr&) { return c; };
  }
  after = before;
  if (action == "init")
    start();
  else if (action == "delay")
    wait();
  else if (!action.empty())
    act(*e_.model.find_action(action));
}

environment transition::inside(const syntax::declaration& process, const syntax::edge* e,
                               const symbolic_state& state, const z3::expr& node) {
  environment in = environment{.now = &state, .process = &process}.with(process.parameters[0].name, node);
  if (e == nullptr || e->selects.empty())
    return in;
  if (e->selects[0].name == process.parameters[0].name)
    e->selects[0].where.refuse("in a proof a select may not hide the process's parameter");
  return in.with(e->selects[0].name, *actor);
}

void transition::start() {
  for (const family::variable& v : e_.model.variables)
    after[v.key] = [this, &v](const z3::expr& u) {
      if (v.kind == sort::location) {
        const std::vector<syntax::location>& all = v.owner->locations;
        return e_.t.z.int_val(std::ranges::find(all, true, &syntax::location::initial) - all.begin());
      }
      environment in = v.owner != nullptr ? inside(*v.owner, nullptr, before, u) : environment{};
      in.now = nullptr;
      return e_.as_value_of(v, v.declared->initialiser.value_or(expression{}), in);
    };
  before = after;
}

void transition::wait() {
  delay = e_.t.z.real_const("step.delay");
  guards_.push_back(*delay > 0);
  for (const family::variable& v : e_.model.variables)
    if (v.kind == sort::clock)
      after[v.key] = [old = before[v.key], d = *delay](const z3::expr& u) { return old(u) + d; };
}

z3::expr transition::enabled(const syntax::declaration& process, const syntax::edge& e, const z3::expr& node,
                             polarity sign) {
  const environment in = inside(process, &e, before, node);
  z3::expr result =
      before.at(process.subject.name)(node) == location_number(process, e.source.name, e.source.where);
  if (e.sync && !e.sync->sends)
    result = result && e_.node(e.sync->channel.operands[1], in) == *actor;
  return e.guard ? result && e_.truth(*e.guard, in, sign) : result;
}

symbolic_state transition::taken(const syntax::declaration& process, const syntax::edge& e,
                                 symbolic_state from, const z3::expr& node) {
  const auto write = [&](const std::string& key, const z3::expr& at, const z3::expr& value) {
    from[key] = [old = from[key], at, value](const z3::expr& u) {
      return z3::eq(u, at) ? value : z3::ite(u == at, value, old(u));
    };
  };
  for (const expression& update : updates_of(e)) {
    const environment in = inside(process, &e, from, node);
    const bool assigns =
        update.kind == op::assign || update.kind == op::modify || update.kind == op::modify_after;
    const auto target = assigns ? e_.place(update.operands[0], in) : std::nullopt;
    if (!target)
      update.where.refuse("in a proof an update must be an assignment to a variable");
    const expression value = update.kind == op::assign
                                 ? update.operands[1]
                                 : syntax::make(update.modifier, update.where, update.operands);
    write(target->first->key, target->second, e_.as_value_of(*target->first, value, in));
  }
  write(process.subject.name, node, e_.t.z.int_val(location_number(process, e.target.name, e.target.where)));
  return from;
}

void transition::act(const family::action& action) {
  actor = e_.t.fresh_node("k");
  const z3::expr starter = e_.t.z.int_const("step.edge");
  guards_.push_back(0 <= starter && starter < static_cast<int>(action.starters.size()));
  for (int k = 0; const auto& [process, e] : action.starters) {
    guards_.push_back(z3::implies(starter == k, enabled(*process, *e, *actor, polarity::mixed)));
    for (const auto& [key, changed] : taken(*process, *e, before, *actor))
      after[key] = [first = k == 0, chosen = starter == k, value = changed, other = after[key]](
                       const z3::expr& u) { return first ? value(u) : z3::ite(chosen, value(u), other(u)); };
    ++k;
  }
  for (const syntax::declaration* process : e_.model.templates)
    if (std::ranges::any_of(process->edges,
                            [&](const syntax::edge& e) { return receives_on(e, action.name); }))
      receive(*process, action, starter);
}

void transition::receive(const syntax::declaration& process, const family::action& action,
                         const z3::expr& starter) {
  require_independent(e_.model, process, action.name);
  z3::expr sends = e_.t.z.bool_val(false);
  for (int k = 0; const auto& candidate : action.starters)
    if (++k; candidate.first == &process)
      sends = sends || starter == k - 1;
  const z3::func_decl choice =
      e_.t.z.function(("choice." + process.subject.name).c_str(), e_.t.node_sort, e_.t.z.int_sort());
  const auto from = std::make_shared<const symbolic_state>(after);
  for (const family::variable& v : e_.model.variables)
    if (v.per_node)
      after[v.key] =
          [=, this, &process, &action, &v,
           known = std::make_shared<std::map<unsigned, std::pair<z3::expr, z3::expr>>>()](const z3::expr& u) {
            if (const auto found = known->find(u.id()); found != known->end())
              return found->second.second;
            // The edge that `choice` names if that is enabled, else any enabled one, else none.
            const z3::expr old = from->at(v.key)(u);
            z3::expr result = old;
            for (const bool chosen : {false, true})
              for (int k = 0; const syntax::edge& e : process.edges)
                if (++k; receives_on(e, action.name)) {
                  const z3::expr value = taken(process, e, *from, u).at(v.key)(u);
                  const z3::expr possible = enabled(process, e, u, polarity::mixed);
                  if (!z3::eq(value, result))
                    result = z3::ite(chosen ? possible && choice(u) == k : possible, value, result);
                }
            if (!sends.is_false() && !z3::eq(result, old))
              result = z3::ite(sends && u == *actor, old, result);
            return known->try_emplace(u.id(), u, result).first->second.second;
          };
}

z3::expr_vector transition::conditions() {
  z3::expr_vector all(e_.t.z);
  for (const z3::expr& guard : guards_)
    all.push_back(guard);
  for (const z3::expr& u : std::vector(e_.t.node_terms()))
    for (const syntax::declaration* process : e_.model.templates) {
      const std::string& at = process->subject.name;
      all.push_back(0 <= before.at(at)(u) && before.at(at)(u) < static_cast<int>(process->locations.size()));
      for (int k = 0; const syntax::location& l : process->locations) {
        if (l.urgent && delay)
          all.push_back(before.at(at)(u) != k);
        for (const symbolic_state* state : {&before, &after})
          if (l.invariant)
            all.push_back(z3::implies(
                state->at(at)(u) == k,
                e_.truth(*l.invariant, inside(*process, nullptr, *state, u), polarity::asserted)));
        ++k;
      }
    }
  return all;
}

} // namespace tdmacheck::proof
