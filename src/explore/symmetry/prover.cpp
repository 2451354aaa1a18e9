#include "explore/symmetry/prover.hpp"

#include "model/clocks.hpp"
#include "model/value_analysis.hpp"

#include <functional>

namespace tdmacheck::explore::symmetry {
namespace {

using model::formula;
using action = model::edge::action;
using shape = form::shape;
using result = symbolic_machine::result;

constexpr form_id never = normal_forms::zero;

/// Writes down, as seen through an exchange, all that the stepper reads of a network.
class rule_writer {
public:
  rule_writer(const model::network& net, const std::vector<bool>& varies, const exchange& through,
              normal_forms& forms)
      : net_(net), through_(through), forms_(forms), machine_(net, varies, through, forms) {}

  /// Stops, and gives false, at the first rule that `accept` refuses.
  bool for_each_rule(const std::function<bool(form_id)>& accept) {
    for (const model::process& owner : net_.processes) {
      for (model::location_id l = 0; l < owner.locations.size(); ++l)
        if (!accept(of_location(owner, l)))
          return false;
      for (const model::edge& e : owner.edges)
        if (e.kind != action::joint && !accept(of_edge(owner, e)))
          return false;
    }
    return std::ranges::all_of(net_.vectors, [&](const auto& parts) { return accept(of_vector(parts)); });
  }

  /// Where nothing faults, the value is a condition, in which order does not count. Otherwise it keeps the
  /// formula's structure, which decides what is evaluated.
  result of_formula(const formula& f) {
    switch (f.kind) {
    case formula::form::test: {
      const result test = machine_.value(f.test);
      return {.value = forms_.truth(test.value), .faults = test.faults};
    }
    case formula::form::atom: return of_atom(f.atom);
    case formula::form::deadlock: return {.value = forms_.plain({.kind = shape::deadlock}), .faults = never};
    case formula::form::no_deadlock:
      return {.value = forms_.negation(forms_.plain({.kind = shape::deadlock})), .faults = never};
    default: return of_junction(f);
    }
  }

  form_id whole(result parts) { return forms_.tuple({parts.value, parts.faults}); }

private:
  form_id number(auto value) { return forms_.constant(static_cast<std::int64_t>(value)); }
  form_id name_of(const model::process& owner) {
    return forms_.cell(through_.cells(owner.at), net_.code.cells[owner.at].range);
  }

  result of_atom(const model::clock_atom& atom) {
    const result left = machine_.name(atom.left, shape::clock);
    const result right = machine_.name(atom.right, shape::clock);
    const result limit = machine_.value(atom.limit);
    const form_id test = forms_.plain({.kind = shape::clock_test,
                                       .data = {atom.strict, atom.strict},
                                       .parts = {left.value, right.value, limit.value}});
    return {.value = test, .faults = forms_.any({left.faults, right.faults, limit.faults})};
  }

  result of_junction(const formula& f) {
    form_list values;
    form_list faults;
    for (const formula& part : f.parts) {
      const result each = of_formula(part);
      values.push_back(each.value);
      faults.push_back(each.faults);
    }
    if (!std::ranges::all_of(faults, [](form_id each) { return each == never; }))
      return {.value =
                  forms_.tuple({number(f.kind), number(f.defers_faults), forms_.tuple(std::move(values))}),
              .faults = forms_.tuple(std::move(faults))};
    if (f.kind == formula::form::all)
      return {.value = forms_.all(values), .faults = never};
    return {.value = forms_.any(std::move(values)), .faults = never};
  }

  // Invariants are evaluated in the order of the processes, and one that fails would hide a later fault.
  form_id of_location(const model::process& owner, model::location_id l) {
    const model::location& place = owner.locations[l];
    const result invariant = of_formula(place.invariant);
    if (invariant.faults != never)
      throw out_of_reach();
    return forms_.tuple({name_of(owner), number(l), number(owner.priority), number(place.urgent),
                         number(place.committed), invariant.value});
  }

  form_id of_edge(const model::process& owner, const model::edge& e) {
    const result guard = of_formula(e.guard);
    if (guard.value == never && guard.faults == never)
      return never;
    form_list parts{name_of(owner), number(e.source), number(e.target),
                    number(e.kind), whole(guard),     whole(machine_.run({e.update}))};
    if (e.kind == action::send || e.kind == action::receive) {
      const result channel = machine_.name(e.channel, shape::channel);
      parts.push_back(whole(channel));
      if (guard.faults != never || channel.faults != never)
        parts.push_back(occasions_to_fault(e));
    }
    return forms_.tuple(std::move(parts));
  }

  /// A receiver is evaluated for each channel that its index may give, to judge by its type. And the first
  /// urgent synchronisation that is possible would hide a fault in a later one.
  form_id occasions_to_fault(const model::edge& e) {
    const model::interval range = net_.code.range_of(e.channel);
    if (net_.channels[static_cast<model::channel_id>(range.low)].urgent)
      throw out_of_reach();
    form_list channels;
    if (e.kind == action::receive)
      for (auto c = static_cast<model::channel_id>(range.low); c <= range.high; ++c)
        channels.push_back(number(through_.channels(c)));
    return forms_.set(std::move(channels));
  }

  // Events need no renaming: what counts is which edges they bring together, and in which order.
  form_id of_vector(std::span<const model::vector_part> parts) {
    form_list in_order;
    for (const model::vector_part& part : parts) {
      const model::process& owner = net_.processes[part.process];
      forms_.spend(owner.edges.size());
      form_list edges;
      for (const model::edge& e : owner.edges)
        if (e.event == part.event)
          edges.push_back(of_edge(owner, e));
      in_order.push_back(forms_.tuple({name_of(owner), number(part.weak), forms_.set(std::move(edges))}));
    }
    return forms_.tuple(std::move(in_order));
  }

  const model::network& net_;
  const exchange& through_;
  normal_forms& forms_;
  symbolic_machine machine_;
};

} // namespace

prover::prover(const model::network& net, std::span<const formula> observed, normal_forms& forms)
    : net_(net), observed_(observed), forms_(forms), varies_(model::varying_cells(net)) {
  if (net.watcher || model::has_stopwatches(net))
    throw out_of_reach();
  find_receivers();
  const exchange identity;
  rule_writer writer(net, varies_, identity, forms);
  for (const formula& f : observed)
    observed_forms_.push_back(writer.whole(writer.of_formula(f)));
  writer.for_each_rule([&](form_id rule) {
    rules_.push_back(rule);
    return true;
  });
  std::ranges::sort(rules_);
}

void prover::find_receivers() {
  for (model::process_id p = 0; p < net_.processes.size(); ++p)
    for (const model::edge& e : net_.processes[p].edges) {
      if (e.kind != action::receive || e.update == model::program::zero)
        continue;
      const model::interval channels = net_.code.range_of(e.channel);
      // The channels of one array are all of a kind.
      if (net_.channels[static_cast<model::channel_id>(channels.low)].broadcast)
        receivers_.push_back({.process = p, .channels = channels, .update = e.update});
    }
}

bool prover::permutes_states(const exchange& candidate) const {
  const std::vector<model::cell>& cells = net_.code.cells;
  for (const auto& [from, to] : candidate.cells)
    if (!varies_[from] || cells[from].range != cells[to].range ||
        candidate.id_cells.contains(from) != candidate.id_cells.contains(to))
      return false;
  for (const model::cell_id holder : candidate.id_cells)
    if (!varies_[holder] || !cells[holder].range.contains(candidate.ids.first) ||
        !cells[holder].range.contains(candidate.ids.second))
      return false;
  for (const auto& [from, to] : candidate.channels) {
    const model::channel& a = net_.channels[from];
    const model::channel& b = net_.channels[to];
    if (a.urgent != b.urgent || a.broadcast != b.broadcast || a.priority != b.priority)
      return false;
  }
  const auto holds_id = [&](const model::process& p) { return candidate.id_cells.contains(p.at); };
  return candidate.clocks(0) == 0 && std::ranges::none_of(net_.processes, holds_id);
}

bool prover::commute(model::term_id first, model::term_id second) {
  if (commuting_.contains({first, second}))
    return true;
  const exchange identity;
  symbolic_machine machine(net_, varies_, identity, forms_);
  const result forwards = machine.run({first, second});
  const result backwards = machine.run({second, first});
  if (forwards.value != backwards.value || forwards.faults != backwards.faults)
    return false;
  commuting_.emplace(first, second);
  return true;
}

// The receivers of a broadcast update in the order of their processes. Two whose order the exchange turns
// round must commute. A later process has a later cell for its location.
bool prover::keeps_broadcasts(const exchange& candidate) {
  const auto place_of = [&](const receiver& r) { return candidate.cells(net_.processes[r.process].at); };
  const auto is_moved = [&](const receiver& r) { return place_of(r) != net_.processes[r.process].at; };
  for (const receiver& moved : receivers_) {
    if (!is_moved(moved))
      continue;
    forms_.spend(receivers_.size());
    for (const receiver& other : receivers_) {
      const bool may_meet =
          moved.channels.low <= other.channels.high && other.channels.low <= moved.channels.high;
      const bool is_turned = (moved.process < other.process) != (place_of(moved) < place_of(other));
      if (may_meet && is_turned && !commute(moved.update, other.update))
        return false;
    }
  }
  return true;
}

bool prover::is_automorphism(const exchange& candidate) {
  assert(std::ranges::is_sorted(net_.processes, {}, &model::process::at));
  if (!permutes_states(candidate))
    return false;
  rule_writer writer(net_, varies_, candidate, forms_);
  for (std::size_t k = 0; k < observed_.size(); ++k)
    if (writer.whole(writer.of_formula(observed_[k])) != observed_forms_[k])
      return false;
  const auto is_rule = [&](form_id rule) {
    return rule == never || std::ranges::binary_search(rules_, rule);
  };
  return writer.for_each_rule(is_rule) && keeps_broadcasts(candidate);
}

} // namespace tdmacheck::explore::symmetry
