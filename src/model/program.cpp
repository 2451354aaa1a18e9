#include "model/program.hpp"

#include <algorithm>
#include <bit>

namespace tdmacheck::model {
namespace {

using syntax::op;

/// For an operation that is monotone in each argument once the other is fixed.
template <class Overflows>
interval by_corners(interval a, interval b, Overflows overflows) {
  interval result{anything.high, anything.low};
  for (const std::int64_t x : {a.low, a.high})
    for (const std::int64_t y : {b.low, b.high}) {
      std::int64_t corner = 0;
      if (overflows(x, y, &corner))
        return anything;
      result = hull(result, {corner, corner});
    }
  return result;
}

/// From zero to as far as `a` reaches, on both sides unless `upwards_only`.
interval no_larger_than(interval a, bool upwards_only) {
  if (a.low == anything.low)
    return anything;
  const std::int64_t magnitude = std::max(-a.low, a.high);
  return {upwards_only ? 0 : -magnitude, magnitude};
}

interval smaller_than(interval a, bool upwards_only) {
  const interval closed = no_larger_than(a, upwards_only);
  if (closed == anything || closed.high == 0)
    return closed;
  return no_larger_than({0, closed.high - 1}, upwards_only);
}

} // namespace

interval hull(interval a, interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

interval combine(op arithmetic, interval a, interval b) {
  const bool natural = a.low >= 0 && b.low >= 0;
  switch (arithmetic) {
  case op::add:
    return by_corners(a, b, [](auto x, auto y, auto* r) { return __builtin_add_overflow(x, y, r); });
  case op::subtract:
    return by_corners(a, b, [](auto x, auto y, auto* r) { return __builtin_sub_overflow(x, y, r); });
  case op::multiply:
    return by_corners(a, b, [](auto x, auto y, auto* r) { return __builtin_mul_overflow(x, y, r); });
  case op::divide:
  case op::shift_right: return no_larger_than(a, natural);
  case op::remainder: return smaller_than(b, a.low >= 0);
  case op::minimum: return {std::min(a.low, b.low), std::min(a.high, b.high)};
  case op::maximum: return {std::max(a.low, b.low), std::max(a.high, b.high)};
  case op::shift_left:
    return b.low >= 0 && b.high < 62 ? combine(op::multiply, a, {1, std::int64_t{1} << b.high}) : anything;
  case op::bit_and:
  case op::bit_or:
  case op::bit_xor: return natural ? hull({}, combine(op::add, a, b)) : anything;
  case op::power: return anything;
  default: return {0, 1};
  }
}

std::string data_type::path_to(std::size_t offset) const {
  if (kind == form::array)
    return fmt::format("[{}]{}", range.low + static_cast<std::int64_t>(offset / element->size),
                       element->path_to(offset % element->size));
  for (const field& part : fields)
    if (offset < part.offset + part.type->size)
      return "." + part.name + part.type->path_to(offset - part.offset);
  return {};
}

std::string name_at(const std::vector<object>& objects, std::uint32_t address) {
  const object& owner = *std::prev(std::ranges::upper_bound(objects, address, {}, &object::first));
  return owner.name + owner.type->path_to(address - owner.first);
}

interval program::range_of(term_id id) const {
  const term& t = terms[id];
  switch (t.code) {
  case opcode::constant:
  case opcode::load_at:
  case opcode::index: return t.range;
  case opcode::load: return cells[t.a].range;
  case opcode::binary: return combine(t.arithmetic, range_of(t.a), range_of(t.b));
  case opcode::choose: return hull(range_of(t.b), range_of(t.c));
  case opcode::store:
  case opcode::sequence:
  case opcode::invoke: return range_of(t.b);
  case opcode::cell_within:
  case opcode::cell_outside:
  case opcode::both:
  case opcode::either:
  case opcode::same: return {0, 1};
  case opcode::real:
    switch (language::math_functions()[t.function].result) {
    case language::math_function::yield::boolean: return {0, 1};
    case language::math_function::yield::integer: return integers_of_doubles;
    default: return anything;
    }
  default: return anything;
  }
}

bool program::is_partial(const term& t) const {
  switch (t.code) {
  case opcode::constant:
  case opcode::load:
  case opcode::cell_within:
  case opcode::cell_outside:
  case opcode::load_at:
  case opcode::both:
  case opcode::either:
  case opcode::choose:
  case opcode::to_real:
  case opcode::same: return false;
  case opcode::index: return hull(range_of(t.a), t.range) != t.range;
  case opcode::binary: break;
  default: return true;
  }
  switch (t.arithmetic) {
  case op::divide:
  case op::remainder: return range_of(t.b).contains(0) || range_of(t.a).low == anything.low;
  case op::shift_right: return range_of(t.b).low < 0;
  case op::add:
  case op::subtract:
  case op::multiply:
  case op::shift_left:
  case op::power: return combine(t.arithmetic, range_of(t.a), range_of(t.b)) == anything;
  default: return false;
  }
}

} // namespace tdmacheck::model
