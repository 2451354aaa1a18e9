#pragma once

#include "proof/ids.hpp"

namespace tdmacheck::proof {

/// A model read as a family over any number of nodes: each template runs once per node, or is a single
/// process. A model outside this form is refused.
class family {
public:
  explicit family(const script& proof);

  struct variable {
    enum class sort : std::uint8_t { integer, boolean, clock, location };
    /// For a location, the template's name.
    const symbol* declared;
    sort kind;
    /// The name on the system line of the process that has it; null for a shared one.
    const symbol* process = nullptr;
    /// It belongs to a template that runs once per node.
    bool per_node = false;
    /// Of an array.
    const typed::type* index = nullptr;

    [[nodiscard]] bool is_indexed() const { return per_node || index != nullptr; }
  };

  struct labelled_edge {
    const typed::automaton* process;
    const typed::edge* edge;
  };

  /// The steps that start with one channel, or with the internal edges of one template.
  struct action {
    /// That channel or template.
    const symbol* named;
    std::vector<labelled_edge> starters;

    [[nodiscard]] bool is_on_array() const;
    /// Whether each step has a number: the index of its channel, or else the id of the process that starts
    /// it.
    [[nodiscard]] bool has_actor() const;
  };

  /// Without a family there is one node, which nothing belongs to.
  id_range ids;
  /// Whether ids are integers to the solver. If not, they can only be told apart, as a background theory
  /// takes them to be.
  bool has_numbered_nodes;
  /// In the order of the system line, which is the order of receivers' updates.
  std::vector<const typed::automaton*> templates;
  std::vector<variable> variables;
  /// In the order of their names.
  std::vector<action> actions;
  /// Whatever an id can be copied into.
  std::set<const symbol*> id_holders;

  /// The position in `variables`.
  [[nodiscard]] std::size_t number_of(const symbol* declared) const { return numbers_.at(declared); }
  [[nodiscard]] const action* find_action(std::string_view name) const;
  /// Whether `edge` receives on the element that `selected` names, and so on whichever is sent on.
  [[nodiscard]] bool selects_channel(const typed::edge& edge, const symbol* selected) const;

private:
  [[nodiscard]] bool is_per_node(const typed::type& type) const;
  void add_declarations(const typed::declarations& declared, const symbol* process);
  void check_constant(const symbol& constant) const;
  void check_process(const typed::listed_process& listed) const;
  void add_variable(const symbol& declared, const symbol* process);
  void add_template(const typed::listed_process& listed);
  void add_edge(const symbol* listed, const typed::edge& edge);

  const script& proof_;
  std::map<const symbol*, std::size_t> numbers_;
};

/// The parameter by which a template knows its node; null for a single process.
const symbol* node_parameter(const typed::automaton& process);
bool is_name_of(const typed::expression& e, const symbol* named);
bool receives_on(const typed::edge& edge, const symbol* channel);
/// Of the element that the edge sends or receives on; null if there is none.
const typed::expression* channel_index(const typed::edge& edge);

} // namespace tdmacheck::proof
