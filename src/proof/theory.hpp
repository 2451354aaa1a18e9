#pragma once

#include <z3++.h>

#include <optional>
#include <string>
#include <vector>

namespace tdmacheck::proof {

/// Nodes, slots and products as Z3 terms.
///
/// For all node counts, nodes are an uninterpreted sort, and `owner`, `PREV` and products with a parameter
/// are uninterpreted too, tied down by instances of axioms. That keeps each query quantifier-free and linear,
/// but a model of one need not be real. For a fixed count everything has its definition.
class theory {
public:
  theory(z3::context& context, std::optional<int> node_count, bool native_products);

  z3::context& z;
  const std::optional<int> nodes;
  const z3::sort node_sort;

  z3::expr parameter(const std::string& name);
  /// Fixes a parameter, before its first use, so that products with it are linear.
  void fix(const std::string& name, std::int64_t value);
  z3::expr tsn(const z3::expr& node) { return tsn_(node); }
  z3::expr link(const z3::expr& a, const z3::expr& b) { return link_(a, b); }
  /// A node that sends in the slot, if any does.
  z3::expr owner(const z3::expr& slot);
  z3::expr used(const z3::expr& slot) { return tsn(owner(slot)) == slot; }
  z3::expr previous(const z3::expr& slot);
  z3::expr product(const z3::expr& a, const z3::expr& b);
  /// As in C, so with the sign of `a`.
  z3::expr remainder(const z3::expr& a, const z3::expr& b);

  /// All nodes for a fixed count; otherwise those that have been added.
  [[nodiscard]] const std::vector<z3::expr>& node_terms() const { return node_terms_; }
  void add_node_term(const z3::expr& node);
  /// Any node. For a fixed count, `ranges` gets its bounds.
  z3::expr fresh_node(const std::string& name);
  z3::expr fresh_integer(const std::string& name);
  z3::expr_vector ranges;

  /// That these nodes have different slots within the frame, which the slot axioms presuppose of all nodes.
  z3::expr slots_proper(const z3::expr& a, const z3::expr& b);
  /// Instances for every term built so far.
  z3::expr_vector slot_axioms();
  z3::expr_vector product_axioms();

private:
  /// Slots from `a` on to `b`, from 1 to C.
  z3::expr gap(const z3::expr& a, const z3::expr& b);
  z3::expr in_frame(const z3::expr& slot) { return 0 <= slot && slot < parameter("C"); }
  z3::expr times(const z3::expr& factor, const z3::expr& a);

  struct multiples {
    z3::expr factor;
    std::vector<z3::expr> arguments;
  };

  bool native_products_;
  z3::func_decl tsn_;
  z3::func_decl link_;
  std::vector<std::pair<std::string, z3::expr>> parameters_;
  std::vector<z3::expr> node_terms_;
  std::vector<z3::expr> owners_;
  std::vector<z3::expr> previous_of_;
  std::vector<multiples> products_;
  int fresh_ = 0;
};

} // namespace tdmacheck::proof
