#pragma once

#include "support/table.hpp"
#include "tdma/topology.hpp"

namespace tdmacheck::tdma {

topology read_topology(const setting& file, const settings& given, notes& remarks);

/// A graph as a file has it, before any threshold or choice about one-way links.
struct drawn_graph {
  struct arc {
    node_id from;
    node_id to;
    bool directed;
    /// Its delivery ratio or weight, where the file has one.
    std::string ratio{};
    std::size_t line = 0;
  };

  std::string file;
  /// In order of first appearance.
  std::vector<std::string> names{};
  /// The names before trimming. DOT and GraphML tell "a" from "a ", but a table of slots cannot.
  std::vector<std::string> spellings{};
  std::unordered_map<std::string, node_id> ids{};
  std::unordered_map<node_id, std::array<double, 2>> positions{};
  std::vector<arc> arcs{};
  /// What the file calls its delivery ratios, which must then not be ignored. Empty if it has none.
  std::string ratio_key{};

  node_id node(std::string_view spelling, std::size_t line = 0);
  void add(arc added);
  /// Whether a column or attribute holds the delivery ratios. Only one may.
  bool holds_ratios(std::string_view key);
  /// Takes an arc's ratio from an attribute or column, if `key` names one.
  void take_ratio(arc& into, std::string_view key, std::string_view value);
  /// Ignores coordinates that are no numbers, since only pictures use them.
  void place(node_id placed, std::string_view x, std::string_view y);
  /// The file, with the line if that is known.
  [[nodiscard]] std::string where(std::size_t line) const;
};

bool names_ratio(std::string_view key);
/// One default can go to millions of links, so a value too long for a ratio is cut, and stays invalid.
std::string kept_ratio(std::string_view value);

/// Unless `directed`, the file decides whether a row stands for one direction or both.
void read_links(std::string_view text, bool directed, drawn_graph& graph, notes& remarks);
void read_positions(const table& rows, const setting& range, drawn_graph& graph);
void read_graphml(const std::string& text, drawn_graph& graph);
void read_dot(const std::string& text, drawn_graph& graph);

/// Applies --threshold and --one-way.
std::vector<link> symmetric_links(const drawn_graph& graph, const settings& given, notes& remarks);

} // namespace tdmacheck::tdma
