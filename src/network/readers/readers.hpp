#pragma once

#include "network/readers/legend.hpp"

namespace tdmacheck::network {

topology read_topology(const setting& file, const settings& given, notes& remarks);

/// A graph as a file has it, before any threshold or choice about one-way links.
struct raw_graph {
  struct vertex {
    /// Before trimming. DOT and GraphML tell "a" from "a ", but a table of slots cannot.
    std::string spelling;
    role_values values{};
    /// Of its first mention.
    std::size_t line = 0;
  };
  struct arc {
    node_id from;
    node_id to;
    bool directed;
    role_values values{};
    std::size_t line = 0;
  };

  raw_graph(const std::string& path, const settings& given) : file(path), fields(path, given) {}

  /// Finds or adds the node of this name.
  node_id node(std::string_view spelling, std::size_t line = 0);
  void add(arc added);

  std::string file;
  legend fields;
  /// Both in order of first appearance.
  std::vector<std::string> names;
  std::vector<vertex> nodes;
  std::unordered_map<std::string, node_id> ids;
  std::vector<arc> arcs;
};

/// Unless `directed`, the file decides whether a row stands for one direction or both.
void read_links(std::string_view text, bool directed, raw_graph& graph, notes& remarks);
void read_positions(std::string_view text, const setting& range, raw_graph& graph, notes& remarks);
void read_graphml(const std::string& text, raw_graph& graph);
void read_dot(const std::string& text, raw_graph& graph);

/// Applies --threshold and --one-way.
std::vector<link> symmetric_links(raw_graph& graph, const settings& given, notes& remarks);

} // namespace tdmacheck::network
