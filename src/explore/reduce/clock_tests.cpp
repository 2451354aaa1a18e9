#include "explore/reduce/clock_tests.hpp"

namespace tdmacheck::explore {
namespace {

using model::formula;

/// Where a process must be for `test` to have the truth value `wanted`.
std::optional<place> place_required(model::term_id test, bool wanted, const model::network& net) {
  using model::opcode;
  const model::term& t = net.code.terms[test];
  if ((wanted && t.code == opcode::both) || (!wanted && t.code == opcode::either)) {
    if (auto found = place_required(t.a, wanted, net))
      return found;
    return place_required(t.b, wanted, net);
  }
  const bool pins_cell =
      (wanted && t.code == opcode::cell_within) || (!wanted && t.code == opcode::cell_outside);
  if (pins_cell && t.range.low == t.range.high &&
      std::ranges::count(net.processes, t.a, &model::process::at) != 0)
    return place{.at = t.a, .location = t.range.low};
  return std::nullopt;
}

void visit_within(const formula& f, std::optional<place> where, const model::network& net,
                  const clock_test_visitor& visit) {
  if (f.kind == formula::form::atom || f.defers_faults)
    return visit(f, where);
  if (!where && !f.parts.empty() && f.parts[0].kind == formula::form::test)
    where = place_required(f.parts[0].test, f.kind == formula::form::all, net);
  for (const formula& part : f.parts)
    visit_within(part, where, net, visit);
}

} // namespace

void for_each_clock_test(const formula& f, const model::network& net, const clock_test_visitor& visit) {
  visit_within(f, std::nullopt, net, visit);
}

} // namespace tdmacheck::explore
