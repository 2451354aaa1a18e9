#pragma once

#include "language/typed.hpp"
#include "proof/theory.hpp"

namespace tdmacheck::proof {

/// `TX`, `owner`, `PREV` and `M` as Z3 terms. For all node counts they are uninterpreted and tied down by
/// instances of axioms; for a fixed count they have their definitions.
class slot_theory {
public:
  /// The same four in the modelling language, for the explorer. None unless the model has the constants `N`,
  /// `C` and `tsn[N]`.
  static std::vector<language::syntax::declaration> declarations_for(const language::typed::document& model);

  slot_theory(theory& terms, z3::expr node_count, z3::expr frame, z3::func_decl tsn);

  /// The value of the name that `declarations_for` declares; nothing for its helpers.
  std::optional<z3::expr> apply(const std::string& name, const std::vector<z3::expr>& arguments);

  z3::expr previous(const z3::expr& slot);
  z3::expr in_frame(const z3::expr& slot) { return 0 <= slot && slot < frame_; }
  /// That these nodes have different slots within the frame, which the axioms presuppose of all nodes.
  z3::expr proper(const z3::expr& a, const z3::expr& b);
  /// Instances for every term built so far.
  std::vector<z3::expr> axioms();

private:
  /// A node that sends in the slot, if any does.
  z3::expr owner(const z3::expr& slot);
  z3::expr used(const z3::expr& slot) { return tsn_(owner(slot)) == slot; }
  z3::expr longest_gap();
  /// Slots from `a` on to `b`, from 1 to C.
  z3::expr gap(const z3::expr& a, const z3::expr& b) { return z3::ite(a < b, b - a, b - a + frame_); }

  theory& terms_;
  z3::expr node_count_;
  z3::expr frame_;
  z3::func_decl tsn_;
  z3::func_decl owner_;
  z3::func_decl previous_;
  std::optional<z3::expr> longest_gap_;
  std::vector<z3::expr> owners_;
  std::vector<z3::expr> previous_of_;
};

} // namespace tdmacheck::proof
