#include "protocols/gmac/proofs/slot_theory.hpp"

#include "language/uppaal/reader.hpp"
#include "proof/background_theory.hpp"
#include "smt/solver.hpp"

#include <cassert>

namespace tdmacheck::gmac {
namespace {

namespace typed = language::typed;
using proof::add_once;
using proof::term_factory;

/// A name with a dollar sign is a helper, which no proof can use.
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

/// The axioms are checked against the definitions for this many nodes at most.
constexpr int most_nodes_checked = 3;

class slot_terms final : public proof::theory_terms {
public:
  slot_terms(term_factory& terms, z3::expr node_count, z3::expr frame, z3::func_decl tsn)
      : terms_(terms), node_count_(std::move(node_count)), frame_(std::move(frame)), tsn_(std::move(tsn)),
        owner_(terms.fresh_function("owner", {terms.z.int_sort()}, terms.node_sort)),
        previous_(terms.fresh_function("PREV", {terms.z.int_sort()}, terms.z.int_sort())) {}

  std::optional<z3::expr> apply(const std::string& name, const std::vector<z3::expr>& arguments) override;
  z3::expr presupposition(const z3::expr& a, const z3::expr& b) override;
  std::vector<z3::expr> axioms() override;

  /// `PREV`: the nearest earlier slot in which a node sends.
  z3::expr previous(const z3::expr& slot);

private:
  /// A node that sends in the slot, if any does.
  z3::expr owner(const z3::expr& slot);
  /// `TX`
  z3::expr is_used(const z3::expr& slot) { return tsn_(owner(slot)) == slot; }
  /// `M`
  z3::expr longest_gap();
  /// Slots from `a` on to `b`, from 1 to C.
  z3::expr gap(const z3::expr& a, const z3::expr& b) { return z3::ite(a < b, b - a, b - a + frame_); }
  z3::expr in_frame(const z3::expr& slot) { return 0 <= slot && slot < frame_; }
  z3::expr witness(int number);

  term_factory& terms_;
  z3::expr node_count_;
  z3::expr frame_;
  z3::func_decl tsn_;
  z3::func_decl owner_;
  z3::func_decl previous_;
  std::optional<z3::expr> longest_gap_;
  /// The results of `owner` and the arguments of `previous` so far, at which the axioms are instantiated.
  std::vector<z3::expr> owners_;
  std::vector<z3::expr> previous_of_;
};

std::optional<z3::expr> slot_terms::apply(const std::string& name, const std::vector<z3::expr>& arguments) {
  if (name == "M")
    return longest_gap();
  if (name == "TX")
    return is_used(arguments.at(0));
  if (name == "PREV")
    return previous(arguments.at(0));
  if (name == "owner")
    return owner(arguments.at(0));
  return std::nullopt;
}

z3::expr slot_terms::longest_gap() {
  if (longest_gap_)
    return *longest_gap_;
  const z3::expr& longest = longest_gap_.emplace(terms_.fresh_parameter("M"));
  if (terms_.nodes) {
    // A maximum is an upper bound that is attained.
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

z3::expr slot_terms::owner(const z3::expr& slot) {
  z3::context& z = terms_.z;
  z3::expr found(z);
  if (terms_.nodes) {
    found = z.int_val(0);
    for (int k = 1; k < *terms_.nodes; ++k)
      found = z3::ite(tsn_(z.int_val(k)) == slot, z.int_val(k), found);
  } else {
    found = owner_(slot);
  }
  add_once(owners_, found);
  return found;
}

z3::expr slot_terms::previous(const z3::expr& slot) {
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

/// The nodes have different slots within the frame.
z3::expr slot_terms::presupposition(const z3::expr& a, const z3::expr& b) {
  return in_frame(tsn_(a)) && z3::implies(tsn_(a) == tsn_(b), a == b);
}

/// A node that differs from those of smaller numbers, if there are enough.
z3::expr slot_terms::witness(int number) {
  if (!terms_.nodes)
    return terms_.fresh("witness", terms_.node_sort);
  assert(*terms_.nodes > 0);
  return terms_.z.int_val(number % *terms_.nodes);
}

std::vector<z3::expr> slot_terms::axioms() {
  std::vector<z3::expr> all;
  const z3::expr longest = longest_gap();
  all.push_back(1 <= longest && longest <= frame_);
  // PREV(s) is used, and at most M slots before s.
  const std::vector<z3::expr> slots = previous_of_;
  for (const z3::expr& s : slots)
    all.push_back(z3::implies(in_frame(s), is_used(previous(s)) && gap(previous(s), s) <= longest));

  // The node sort has no size of its own, so these say that there are as many nodes as N promises.
  const z3::expr first = witness(0);
  const z3::expr second = witness(1);
  const z3::expr third = witness(2);
  all.push_back(z3::implies(node_count_ >= 2, first != second));
  all.push_back(z3::implies(node_count_ >= 3, first != third && second != third));

  // Each node owns its slot, and no node's slot lies between PREV(s) and s.
  std::vector<z3::expr> known = terms_.node_terms();
  for (const z3::expr& u : {first, second, third})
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

/// That some frame and proper slots for this many nodes break an axiom.
z3::expr axioms_fail_for(int nodes) {
  term_factory terms(nodes, proof::products::native);
  z3::context& z = terms.z;
  const z3::expr frame = terms.fresh_parameter("C");
  slot_terms slots(terms, z.int_val(nodes), frame, terms.fresh_function("tsn", {z.int_sort()}, z.int_sort()));
  slots.previous(terms.fresh("s", z.int_sort()));
  const z3::expr axioms = proof::all_of(z, slots.axioms());
  z3::expr presupposed = proof::all_of(z, terms.side_conditions);
  for (const z3::expr& a : terms.node_terms())
    for (const z3::expr& b : terms.node_terms())
      presupposed = presupposed && slots.presupposition(a, b);
  return presupposed && !axioms;
}

class slot_theory final : public proof::background_theory {
public:
  wording words() const override {
    return {.name = "slots",
            .subject = "TX, PREV, owner, M",
            .as_premise = "slot axioms",
            .extent = fmt::format("for up to {} nodes in any frame", most_nodes_checked)};
  }

  std::vector<language::syntax::declaration> declarations() const override {
    return language::read_declarations({"the built-in names of a proof", std::string(definitions)});
  }

  std::unique_ptr<proof::theory_terms> encode(term_factory& terms,
                                              const proof::constant_terms& constants) const override {
    return std::make_unique<slot_terms>(terms, constants.numbers.at("N"), constants.numbers.at("C"),
                                        constants.tables.at("tsn"));
  }

  z3::expr refutation_of_axioms() const override {
    z3::expr wrong = smt::terms().bool_val(false);
    for (int nodes = 1; nodes <= most_nodes_checked; ++nodes)
      wrong = wrong || axioms_fail_for(nodes);
    return wrong;
  }
};

/// Null if the model has no such constant.
const typed::type* type_of_constant(const typed::document& model, const char* name) {
  const typed::symbol* found = model.names->find(name);
  if (found == nullptr || found->kind != typed::symbol::role::constant)
    return nullptr;
  return found->of;
}

bool is_integer(const typed::type* type) {
  return type != nullptr && type->kind == typed::type::form::integer;
}

} // namespace

const proof::background_theory* slot_theory_for(const typed::document& model) {
  const typed::type* slots = type_of_constant(model, "tsn");
  if (!is_integer(type_of_constant(model, "N")) || !is_integer(type_of_constant(model, "C")) ||
      slots == nullptr || !is_integer(slots->element))
    return nullptr;
  static const slot_theory only;
  return &only;
}

} // namespace tdmacheck::gmac
