#pragma once

#include <z3++.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tdmacheck::proof {

enum class products : std::uint8_t {
  uninterpreted, ///< a product with a parameter is a function of the other factor
  native,        ///< it is Z3's multiplication
};

/// Nodes and products as Z3 terms, and the one source of Z3's symbols.
///
/// For all node counts, nodes are integers between two bounds or an uninterpreted sort. Products with a
/// parameter are uninterpreted too, tied down by instances of axioms. That keeps each query quantifier-free
/// and linear, but a model of one need not be real. For a fixed count everything has its definition.
class term_factory {
public:
  /// With `first_id`, nodes are the integers from that on, and any integer may be taken for one.
  term_factory(std::optional<int> node_count, products multiplication,
               std::optional<std::int64_t> first_id = std::nullopt);

  z3::context& z;
  /// Unset for all node counts.
  const std::optional<int> nodes;
  const z3::sort node_sort;
  /// What holds of the terms built so far, whatever is assumed.
  std::vector<z3::expr> side_conditions;

  /// Z3 takes two symbols of one name for the same. Each of these has a number that no other has, so `stem`
  /// only helps a reader and may be any user's name.
  z3::expr fresh(const std::string& stem, const z3::sort& sort);
  z3::func_decl fresh_function(const std::string& stem, const std::vector<z3::sort>& domain,
                               const z3::sort& range);
  /// An integer by which others may be multiplied.
  z3::expr fresh_parameter(const std::string& stem);
  /// Must be called before any node is made, if there is a first id.
  void set_last_id(const z3::expr& last);
  /// That `term` is a node, and not just an integer.
  [[nodiscard]] z3::expr is_node(const z3::expr& term) const;
  /// Any node.
  z3::expr fresh_node(const std::string& stem);

  /// All nodes for a fixed count; otherwise the terms that have been added, of which `is_node` need
  /// not hold. It is a copy, since a loop over it may add more.
  [[nodiscard]] std::vector<z3::expr> node_terms() const { return node_terms_; }
  void add_node_term(const z3::expr& node);

  z3::expr product(const z3::expr& a, const z3::expr& b);
  /// As in C, so with the sign of `a`.
  z3::expr remainder(const z3::expr& a, const z3::expr& b);
  /// Instances for every product built so far.
  std::vector<z3::expr> product_axioms();

private:
  /// The products with one parameter, and the other factors that have occurred in them.
  struct multiples {
    z3::expr factor;
    z3::func_decl function;
    std::vector<z3::expr> arguments;
  };

  std::string fresh_name(const std::string& stem);
  multiples* multiples_of(const z3::expr& factor);
  [[nodiscard]] z3::expr times(const multiples& of, const z3::expr& a) const;
  void add_axioms(const multiples& of, const z3::expr& a, const z3::expr& b,
                  std::vector<z3::expr>& out) const;

  int symbols_ = 0;
  products multiplication_;
  std::optional<std::int64_t> first_id_;
  std::optional<z3::expr> last_id_;
  std::vector<z3::expr> node_terms_;
  /// The terms that are nodes whatever the state.
  std::vector<z3::expr> certain_nodes_;
  std::vector<multiples> parameters_;
  std::optional<z3::func_decl> remainder_;
};

/// Appends `term` unless it is there already.
void add_once(std::vector<z3::expr>& terms, const z3::expr& term);
/// `a && b`, without a part that is `true`.
z3::expr both(const z3::expr& a, const z3::expr& b);
/// `a` implies `b`, likewise.
z3::expr provided(const z3::expr& a, const z3::expr& b);
z3::expr all_of(z3::context& z, const std::vector<z3::expr>& formulas);

} // namespace tdmacheck::proof
