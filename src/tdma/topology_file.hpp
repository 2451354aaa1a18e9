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
    /// The delivery ratio, where the file has one.
    std::string ratio{};
    std::size_t line = 0;
  };

  std::string file;
  /// In order of first appearance.
  std::vector<std::string> names{};
  std::unordered_map<std::string, node_id> ids{};
  std::unordered_map<node_id, std::array<double, 2>> positions{};
  std::vector<arc> arcs{};

  node_id node(std::string_view name);
  void add(arc added);
};

void read_links(const table& rows, const settings& given, drawn_graph& graph, notes& remarks);

} // namespace tdmacheck::tdma
