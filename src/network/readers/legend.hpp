#pragma once

#include "network/topology.hpp"

#include <deque>

namespace tdmacheck::network {

/// What a column or attribute describes: a link, a row of a table of positions, a row of the table for
/// --per-node, a graph's node, or the graph.
enum class subject : std::uint8_t { arc, place, device, node, graph };

/// What a column or attribute means. The roles from `node` on have values that are kept.
enum class role : std::uint8_t {
  /// Harmless as long as it holds only plain text.
  unknown,
  unused,
  /// Names the rows of a table of positions in which nothing has the role `node`.
  label,
  source,
  target,
  node,
  x,
  y,
  z,
  /// "x,y", as Graphviz has it.
  point,
  ratio,
  /// A ratio with --threshold. Without, it may be anything.
  weight,
  /// Whether a link may miss any number of messages.
  weak,
  /// A node's own crystal tolerance.
  ppm,
  /// A node's own longest time without a correction.
  sync_period
};

/// The values of one node or arc. A legend owns their texts, since one default can go to millions of arcs.
class role_values {
public:
  /// Empty if there is none.
  [[nodiscard]] std::string_view operator[](role wanted) const;
  void set(role of, std::string_view text);
  void override_with(const role_values& newer);

private:
  std::vector<std::pair<role, std::string_view>> values_;
};

/// A column or attribute.
struct field {
  /// As --column and --ignore take it: a column without a name goes by its number, from 1.
  std::string name;
  subject of;
  role meaning;
  bool named = true;
  /// Of a period's bare numbers, if its heading or a row of units gives one.
  std::string time_unit{};

  [[nodiscard]] std::string description() const;
};

/// A column's name as flags match it.
std::string comparable(std::string_view name);

/// Decides, for all formats, what each column or attribute of one file means. The rule is that every number
/// or truth value is understood or the file is refused, since any of them might say that a link is none.
class legend {
public:
  legend(std::string file, const settings& given);

  /// By --column and --ignore, or else by the name's words.
  [[nodiscard]] role role_of(subject of, std::string_view name) const;
  /// Whether --column gives this role.
  [[nodiscard]] bool is_given(role wanted) const;
  /// The one field that has this role, or null.
  [[nodiscard]] const field* find(role wanted) const;

  field& attribute(subject of, std::string_view name);
  /// Unlike attributes, two columns of one name are two fields.
  field& column(subject of, std::string_view name, std::size_t index);
  /// Keeps a value that has a role, passes over a harmless one, and refuses any other.
  void take(role_values& into, const field& from, std::string_view value, std::size_t line);
  /// For a role that turns out to have no bearing on this file.
  void leave_unused(role idle);

  [[noreturn]] void refuse(const field& unclear, std::string_view value, std::size_t line) const;
  /// These flags name a column of another file, and so need not name one here.
  void excuse(std::span<const setting> flags);
  /// Refuses a flag that names no field.
  void check_flags() const;
  void list_unused(notes& remarks) const;
  /// The file, with the line unless that is 0.
  [[nodiscard]] std::string where(std::size_t line) const;

private:
  struct choice {
    setting flag;
    std::string name;
    role meaning;
    bool excused = false;
  };

  void choose(const setting& flag, std::string_view name, role meaning);
  field& add(field added);

  std::string file_;
  std::vector<choice> choices_;
  std::deque<field> fields_;
  std::map<std::pair<subject, std::string>, field*> attributes_;
  std::deque<std::string> texts_;
};

} // namespace tdmacheck::network
