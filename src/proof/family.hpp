#pragma once

#include "proof/script.hpp"

#include <array>
#include <map>

namespace tdmacheck::proof {

/// The model's scalar constants that a configuration sets, and that a proof therefore leaves open.
inline constexpr std::array<std::string_view, 8> scalar_parameters{"N", "C", "n",   "k0",
                                                                   "g", "t", "min", "max"};

/// A model read as a family over any number of nodes: each template runs once per node, and processes talk by
/// broadcasts on channels indexed by node. A model outside this form is refused.
struct family {
  explicit family(const syntax::document& model);

  struct variable {
    enum class sort : std::uint8_t { integer, boolean, clock, location };
    /// "clk", "Clock.x", or a template's name for its location.
    std::string key;
    sort kind;
    bool per_node;
    /// Of a local variable or location.
    const syntax::declaration* owner;
    const syntax::variable* declared;
  };

  /// The steps that start with one channel, or with the internal edges of one template.
  struct action {
    std::string name;
    std::vector<std::pair<const syntax::declaration*, const syntax::edge*>> starters;
  };

  std::string node_type;
  /// In the order of the system line, which is the order of receivers' updates.
  std::vector<const syntax::declaration*> templates;
  std::vector<variable> variables;
  std::vector<action> actions;
  /// Other constants, and functions, by key.
  std::map<std::string, const syntax::declaration*> fixed;

  [[nodiscard]] const variable* find_variable(std::string_view key) const;
  [[nodiscard]] const action* find_action(std::string_view name) const;
  [[nodiscard]] bool is_node_type(const syntax::type& type) const;
  /// Whether a formula reads a variable or location.
  [[nodiscard]] bool reads_state(const syntax::expression& e) const;

private:
  void declare(const syntax::declaration& d, const syntax::declaration* owner);
  void add_template(const syntax::declaration& process);
  [[nodiscard]] bool is_per_node(const syntax::variable& v) const;

  std::vector<std::string> channels_;
  std::map<std::string, const syntax::variable*> type_names_;
};

int location_number(const syntax::declaration& process, const std::string& name,
                    const language::position& where);

} // namespace tdmacheck::proof
