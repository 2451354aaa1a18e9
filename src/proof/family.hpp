#pragma once

#include "proof/script.hpp"

namespace tdmacheck::proof {

/// A model read as a family over any number of nodes: each template runs once per node, and processes talk by
/// broadcasts on channels indexed by node. A model outside this form is refused.
class family {
public:
  explicit family(const script& proof);

  struct variable {
    enum class sort : std::uint8_t { integer, boolean, clock, location };
    /// For a location, the template's name.
    const symbol* declared;
    sort kind;
    bool per_node;
  };

  struct starter {
    const typed::automaton* process;
    const typed::edge* edge;
  };

  /// The steps that start with one channel, or with the internal edges of one template.
  struct action {
    /// That channel or template.
    const symbol* named;
    std::vector<starter> starters;
  };

  /// In the order of the system line, which is the order of receivers' updates.
  std::vector<const typed::automaton*> templates;
  std::vector<variable> variables;
  /// In the order of their names.
  std::vector<action> actions;

  /// The position in `variables`.
  [[nodiscard]] std::size_t number_of(const symbol* declared) const { return numbers_.at(declared); }
  [[nodiscard]] const action* find_action(std::string_view name) const;

private:
  [[nodiscard]] bool is_per_node(const typed::type& type) const;
  void add_declarations(const typed::declarations& declared);
  void check_constant(const symbol& constant) const;
  void add_variable(const symbol& declared);
  void add_template(const typed::listed_process& listed);
  void add_edge(const typed::automaton& process, const typed::edge& edge);

  const script& proof_;
  std::map<const symbol*, std::size_t> numbers_;
};

/// The parameter by which a template knows its node.
const symbol* node_parameter(const typed::automaton& process);
bool is_name_of(const typed::expression& e, const symbol* named);
bool receives_on(const typed::edge& edge, const symbol* channel);

} // namespace tdmacheck::proof
