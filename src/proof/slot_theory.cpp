#include "proof/slot_theory.hpp"

#include "language/uppaal/reader.hpp"

namespace tdmacheck::proof {
namespace {

namespace typed = language::typed;

constexpr std::string_view definitions = R"(
typedef int[-4611686018427387904, 4611686018427387904] whole$;
whole$ gap$(whole$ a, whole$ b) { return a < b ? b - a : b - a + C; }
bool TX(whole$ s) { return exists (u : int[0, N - 1]) tsn[u] == s; }
int[0, N - 1] owner(whole$ s) { int[0, N - 1] found; for (u : int[0, N - 1]) if (tsn[u] == s) found = u; return found; }
whole$ PREV(whole$ s) {
  whole$ nearest = tsn[0];
  for (u : int[0, N - 1]) if (gap$(tsn[u], s) < gap$(nearest, s)) nearest = tsn[u];
  return nearest;
}
whole$ longest$() { whole$ m; for (u : int[0, N - 1]) m = m >? gap$(PREV(tsn[u]), tsn[u]); return m; }
const int M = longest$();
)";

} // namespace

std::vector<language::syntax::declaration> slot_theory::declarations_for(const typed::document& model) {
  const auto is_integer_constant = [&](const char* name, bool is_array) {
    const typed::symbol* found = model.names->find(name);
    if (found == nullptr || found->kind != typed::symbol::role::constant)
      return false;
    const typed::type* each = is_array ? found->of->element : found->of;
    return each != nullptr && each->kind == typed::type::form::integer;
  };
  if (!is_integer_constant("N", false) || !is_integer_constant("C", false) ||
      !is_integer_constant("tsn", true))
    return {};
  return language::read_declarations({"the built-in names of a proof", std::string(definitions)});
}

slot_theory::slot_theory(theory& terms, z3::expr node_count, z3::expr frame, z3::func_decl tsn)
    : terms_(terms), node_count_(std::move(node_count)), frame_(std::move(frame)), tsn_(std::move(tsn)),
      owner_(terms.fresh_function("owner", {terms.z.int_sort()}, terms.node_sort)),
      previous_(terms.fresh_function("PREV", {terms.z.int_sort()}, terms.z.int_sort())) {}

std::optional<z3::expr> slot_theory::apply(const std::string& name, const std::vector<z3::expr>& arguments) {
  if (name == "M")
    return longest_gap();
  if (name == "TX")
    return used(arguments[0]);
  if (name == "PREV")
    return previous(arguments[0]);
  if (name == "owner")
    return owner(arguments[0]);
  return std::nullopt;
}

z3::expr slot_theory::longest_gap() {
  if (longest_gap_)
    return *longest_gap_;
  const z3::expr& longest = longest_gap_.emplace(terms_.fresh_parameter("M"));
  if (terms_.nodes) {
    z3::expr attained = terms_.z.bool_val(false);
    for (const z3::expr& u : terms_.node_terms()) {
      const z3::expr since = gap(previous(tsn_(u)), tsn_(u));
      terms_.side_conditions.push_back(since <= longest);
      attained = attained || since == longest;
    }
    terms_.side_conditions.push_back(attained);
  }
  return longest;
}

z3::expr slot_theory::owner(const z3::expr& slot) {
  z3::context& z = terms_.z;
  z3::expr found = terms_.nodes ? z.int_val(0) : owner_(slot);
  for (int k = 1; k < terms_.nodes.value_or(0); ++k)
    found = z3::ite(tsn_(z.int_val(k)) == slot, z.int_val(k), found);
  add_once(owners_, found);
  return found;
}

z3::expr slot_theory::previous(const z3::expr& slot) {
  add_once(previous_of_, slot);
  if (!terms_.nodes)
    return previous_(slot);
  z3::expr nearest = tsn_(terms_.z.int_val(0));
  for (int k = 1; k < *terms_.nodes; ++k) {
    const z3::expr candidate = tsn_(terms_.z.int_val(k));
    nearest = z3::ite(gap(candidate, slot) < gap(nearest, slot), candidate, nearest);
  }
  return nearest;
}

z3::expr slot_theory::proper(const z3::expr& a, const z3::expr& b) {
  return in_frame(tsn_(a)) && z3::implies(tsn_(a) == tsn_(b), a == b);
}

std::vector<z3::expr> slot_theory::axioms() {
  std::vector<z3::expr> all;
  const z3::expr longest = longest_gap();
  all.push_back(1 <= longest && longest <= frame_);
  const std::vector<z3::expr> slots = previous_of_;
  for (const z3::expr& s : slots)
    all.push_back(z3::implies(in_frame(s), used(previous(s)) && gap(previous(s), s) <= longest));

  // The node sort has no size of its own, so these say that there are as many nodes as N promises.
  constexpr int witnesses = 3;
  std::vector<z3::expr> witness;
  witness.reserve(witnesses);
  for (int k = 0; k < witnesses; ++k)
    witness.push_back(terms_.nodes ? terms_.z.int_val(k % *terms_.nodes)
                                   : terms_.fresh("witness", terms_.node_sort));
  all.push_back(z3::implies(node_count_ >= 2, witness[0] != witness[1]));
  all.push_back(z3::implies(node_count_ >= 3, witness[0] != witness[2] && witness[1] != witness[2]));

  std::vector<z3::expr> known = terms_.node_terms();
  for (const z3::expr& u : witness)
    add_once(known, u);
  for (const z3::expr& u : owners_)
    add_once(known, u);
  for (const z3::expr& u : known) {
    all.push_back(in_frame(tsn_(u)) && owner(tsn_(u)) == u);
    for (const z3::expr& s : slots)
      all.push_back(z3::implies(in_frame(s), gap(previous(s), s) <= gap(tsn_(u), s)));
  }
  return all;
}

} // namespace tdmacheck::proof
