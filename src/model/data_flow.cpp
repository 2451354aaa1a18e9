#include "model/data_flow.hpp"

namespace tdmacheck::model {
namespace {

using syntax::op;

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

} // namespace

id_set cells_from(const program& code, interval addresses, std::size_t count) {
  const interval memory{.low = 0, .high = std::ssize(code.cells) - 1};
  addresses.high = std::min(addresses.high, memory.high) + static_cast<std::int64_t>(count) - 1;
  return ids_within(addresses, memory);
}

data_flow::data_flow(const network& net, id_set ignored)
    : net_(net), code_(net.code), ignored_(std::move(ignored)) {
  for (const process& p : net.processes)
    for (const edge& e : p.edges) {
      if (e.kind != edge::action::send)
        continue;
      const id_set written = of(e.update, use::dropped).written;
      const interval channels = channels_of(e);
      for (std::int64_t c = channels.low; c <= channels.high; ++c)
        sent_.try_emplace(c, written).first->second &= written;
    }
}

flow data_flow::of_update(const edge& e) {
  flow own = of(e.update, use::dropped);
  if (e.kind != edge::action::receive)
    return own;
  const interval channels = channels_of(e);
  const auto first = sent_.lower_bound(channels.low);
  const auto last = sent_.upper_bound(channels.high);
  if (first == last) // Nothing sends, so it never runs.
    return {};
  flow sender{.written = first->second};
  for (auto channel = first; channel != last; ++channel)
    sender.written &= channel->second;
  return then(sender, own);
}

interval data_flow::channels_of(const edge& e) const {
  const interval range = code_.range_of(e.channel);
  return {.low = std::max<std::int64_t>(range.low, 0),
          .high = std::min<std::int64_t>(range.high, std::ssize(net_.channels) - 1)};
}

id_set data_flow::cells_at(term_id address, std::uint32_t count) const {
  return cells_from(code_, code_.range_of(address), count);
}

flow data_flow::reading(const id_set& cells) {
  read_ += cells;
  return {.exposed = cells};
}

flow data_flow::writing(term_id address, std::uint32_t count) const {
  if (!code_.constant(address))
    return {};
  return {.written = cells_at(address, count)};
}

flow data_flow::operands(term_id a, term_id b) { return then(of(a, use::needed), of(b, use::needed)); }

std::optional<term_id> data_flow::amount_of(const term& t) const {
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

bool data_flow::is_idle(const term& statement) const {
  if (statement.code != opcode::store || code_.terms[statement.b].may_fault)
    return false;
  const std::optional<std::int64_t> target = code_.constant(statement.a);
  if (!target || !contains(ignored_, static_cast<cell_id>(*target)))
    return false;
  const interval declared = code_.cells[static_cast<cell_id>(*target)].range;
  return hull(declared, code_.range_of(statement.b)) == declared;
}

flow data_flow::of(term_id id, use value) {
  if (const auto known = known_.find({id, value}); known != known_.end())
    return known->second;
  const term& t = code_.terms[id];
  if (value == use::dropped && is_idle(t))
    return {};
  flow result;
  if (const std::optional<term_id> amount = amount_of(t); amount && value == use::dropped) {
    const id_set cells = cells_at(t.a, 1);
    result = then({.exposed = cells}, operands(t.a, *amount));
    increments_.push_back({.statement = id, .amount = *amount, .cells = cells});
  } else {
    result = by_opcode(t, value);
  }
  return known_[{id, value}] = result;
}

flow data_flow::by_opcode(const term& t, use value) {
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

} // namespace tdmacheck::model
