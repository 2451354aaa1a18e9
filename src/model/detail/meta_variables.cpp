// UPPAAL never compares meta variables, so a model that carries a value in one from one transition to the
// next gets verdicts that depend on the order of the search. Here a meta variable leaves the state only if
// liveness analysis shows that no value is carried, or if nothing reads it but its own increments.

#include "model/detail/translator.hpp"
#include "model/footprint.hpp"

namespace tdmacheck::model::detail {
namespace {

using syntax::op;

/// The `count` cells from any of the `addresses` on.
id_set cells_from(const program& code, interval addresses, std::size_t count) {
  const interval memory{.low = 0, .high = std::ssize(code.cells) - 1};
  addresses.high = std::min(addresses.high, memory.high) + static_cast<std::int64_t>(count) - 1;
  return ids_within(addresses, memory);
}

/// What a piece of code does to memory.
struct flow {
  /// The cells that it may read before it has written them.
  id_set exposed{};
  /// Those that it writes on every path.
  id_set written{};
  bool may_return = false;
};

flow then(flow first, const flow& second) {
  first.exposed += second.exposed - first.written;
  if (!first.may_return)
    first.written += second.written;
  first.may_return |= second.may_return;
  return first;
}

flow one_of(const flow& a, const flow& b) {
  return {.exposed = a.exposed + b.exposed,
          .written = a.written & b.written,
          .may_return = a.may_return || b.may_return};
}

/// A statement such as `n++` or `n = n + k`, whose value nothing uses.
struct increment {
  term_id statement;
  term_id amount;
  id_set cells;
};

class liveness {
public:
  explicit liveness(const network& net) : net_(net), code_(net.code) {}

  /// The cells whose values an update may take over from an earlier transition.
  id_set carried_by_updates() {
    id_set carried;
    // A receiver's update runs after the sender's, so it finds what all senders on its channel write.
    std::map<std::int64_t, id_set> sent;
    for_each_edge([&](const edge& e) {
      if (e.kind == edge::action::receive)
        return;
      const flow update = of(e.update, use::dropped);
      carried += update.exposed;
      if (e.kind == edge::action::send)
        for_each_channel(
            e, [&](std::int64_t c) { sent.try_emplace(c, update.written).first->second &= update.written; });
    });
    for_each_edge([&](const edge& e) {
      if (e.kind != edge::action::receive)
        return;
      const flow update = of(e.update, use::dropped);
      for_each_channel(e, [&](std::int64_t c) {
        if (const auto written = sent.find(c); written != sent.end())
          carried += update.exposed - written->second;
      });
    });
    return carried;
  }

  /// The cells that updates read, other than to increment them.
  id_set read;
  std::vector<increment> increments;

private:
  enum class use : std::uint8_t { needed, dropped };

  void for_each_edge(const std::function<void(const edge&)>& visit) const {
    for (const process& p : net_.processes)
      std::ranges::for_each(p.edges, visit);
  }

  void for_each_channel(const edge& e, const std::function<void(std::int64_t)>& visit) const {
    const interval range = code_.range_of(e.channel);
    const std::int64_t last = std::min<std::int64_t>(range.high, std::ssize(net_.channels) - 1);
    for (std::int64_t c = std::max<std::int64_t>(range.low, 0); c <= last; ++c)
      visit(c);
  }

  [[nodiscard]] id_set cells_at(term_id address, std::uint32_t count) const {
    return cells_from(code_, code_.range_of(address), count);
  }

  flow reading(const id_set& cells) {
    read += cells;
    return {.exposed = cells};
  }

  [[nodiscard]] flow writing(term_id address, std::uint32_t count) const {
    if (!code_.constant(address))
      return {};
    return {.written = cells_at(address, count)};
  }

  flow operands(term_id a, term_id b) { return then(of(a, use::needed), of(b, use::needed)); }

  /// What the statement adds to its target, or takes from it.
  [[nodiscard]] std::optional<term_id> amount_of(const term& t) const {
    const auto adds = [](const term& sum) {
      return sum.arithmetic == op::add || sum.arithmetic == op::subtract;
    };
    if (t.code == opcode::modify && adds(t))
      return t.b;
    if (t.code != opcode::store)
      return std::nullopt;
    const term& sum = code_.terms[t.b];
    if (sum.code != opcode::binary || !adds(sum))
      return std::nullopt;
    const term& old = code_.terms[sum.a];
    if (old.code == opcode::load && code_.constant(t.a) == old.a)
      return sum.b;
    return std::nullopt;
  }

  flow of(term_id id, use value) {
    if (const auto known = known_.find({id, value}); known != known_.end())
      return known->second;
    const term& t = code_.terms[id];
    flow result;
    if (const std::optional<term_id> amount = amount_of(t); amount && value == use::dropped) {
      const id_set cells = cells_at(t.a, 1);
      result = then({.exposed = cells}, operands(t.a, *amount));
      increments.push_back({.statement = id, .amount = *amount, .cells = cells});
    } else {
      result = by_opcode(t, value);
    }
    return known_[{id, value}] = result;
  }

  flow by_opcode(const term& t, use value) {
    switch (t.code) {
    case opcode::constant:
    case opcode::no_result: return {};
    case opcode::load:
    case opcode::cell_within:
    case opcode::cell_outside: return reading(cells_from(code_, {t.a, t.a}, 1));
    case opcode::load_at: return then(of(t.a, use::needed), reading(cells_at(t.a, 1)));
    case opcode::real: return then(operands(t.a, t.b), of(t.c, use::needed));
    case opcode::attempt: return one_of(of(t.a, use::needed), {});
    case opcode::to_real:
    case opcode::index:
    case opcode::require: return of(t.a, use::needed);
    case opcode::binary:
    case opcode::reset: return then(operands(t.a, t.b), of(t.c, use::needed));
    case opcode::both:
    case opcode::either: return then(of(t.a, use::needed), one_of(of(t.b, use::needed), {}));
    case opcode::choose: return then(of(t.a, use::needed), one_of(of(t.b, value), of(t.c, value)));
    case opcode::store: return then(operands(t.a, t.b), writing(t.a, 1));
    case opcode::modify: return then(operands(t.a, t.b), reading(cells_at(t.a, 1)));
    case opcode::copy: return then(then(operands(t.a, t.b), reading(cells_at(t.b, t.c))), writing(t.a, t.c));
    case opcode::clear: return then(of(t.a, use::needed), writing(t.a, t.c));
    case opcode::same: return then(operands(t.a, t.b), reading(cells_at(t.a, t.c) + cells_at(t.b, t.c)));
    case opcode::sequence: return then(of(t.a, use::dropped), of(t.b, value));
    case opcode::loop: return then(of(t.a, use::needed), one_of(of(t.b, use::dropped), {}));
    case opcode::leave: return then(of(t.a, use::dropped), {.may_return = true});
    case opcode::invoke: {
      flow body = of(t.a, use::dropped);
      body.may_return = false;
      return then(body, of(t.b, value));
    }
    }
    throw std::logic_error("no such opcode");
  }

  const network& net_;
  const program& code_;
  std::map<std::pair<term_id, use>, flow> known_;
};

/// The cells that a guard, an invariant, a channel's index or the goal may touch.
id_set cells_in_conditions(const network& net, const goal& wanted) {
  footprints of_code(net);
  footprint touched;
  const auto add = [&](const formula& condition) {
    condition.for_each_leaf([&](const formula& leaf) {
      if (!leaf.mentions_deadlock()) // That reads only what the model's own conditions do.
        touched += of_code.of(leaf);
    });
  };
  for (const process& p : net.processes) {
    for (const location& l : p.locations) {
      add(l.invariant);
      for (const clock_rate& given : l.rates)
        for (const term_id part : {given.when, given.clock, given.rate})
          add({.test = part});
    }
    for (const edge& e : p.edges) {
      add(e.guard);
      add({.test = e.channel});
    }
  }
  add(wanted.state.value_or(formula{}));
  if (wanted.forever) {
    add(wanted.forever->start.value_or(formula{}));
    add(wanted.forever->stay);
    add({.test = wanted.forever->accept});
  }
  return touched.cells_read + touched.cells_written;
}

} // namespace

void translator::leave_out_meta_variables(const goal& wanted) {
  if (meta_variables_.empty())
    return;
  const id_set tested = cells_in_conditions(net_, wanted);
  liveness updates(net_);
  const id_set carried = updates.carried_by_updates();
  for (const object& variable : meta_variables_) {
    const id_set cells = cells_from(net_.code, {variable.first, variable.first}, variable.type->size);
    if (intersects(cells, tested))
      continue;
    if (intersects(cells, carried)) {
      const auto may_be_of_another = [&](const increment& step) {
        return intersects(step.cells, cells) && !contains(cells, step.cells);
      };
      if (intersects(cells, updates.read) || std::ranges::any_of(updates.increments, may_be_of_another))
        continue;
      // It only counts. What is left of each increment is the evaluation of its operands.
      for (const increment& step : updates.increments)
        if (contains(cells, step.cells)) {
          term& statement = net_.code.terms[step.statement];
          statement.code = opcode::sequence;
          statement.b = step.amount;
        }
    }
    for (std::size_t k = 0; k < variable.type->size; ++k)
      net_.code.cells[variable.first + k].kind = cell::role::local;
  }
}

} // namespace tdmacheck::model::detail
