#pragma once

#include "network/name_map.hpp"
#include "network/readers/legend.hpp"
#include "network/sync_periods.hpp"
#include "support/cell_numbers.hpp"

namespace tdmacheck::network {

/// The `excused` flags need not name a column of this file. Without `periods`, those are unused.
topology read_topology(const setting& file, const settings& given, std::span<const setting> excused,
                       sync_periods* periods, notes& remarks);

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
    /// Its ends are past --range.
    bool distant = false;
    role_values values{};
    std::size_t line = 0;
  };

  raw_graph(const std::string& path, const settings& given) : file(path), fields(path, given) {}

  /// Finds or adds the node of this name.
  node_id node(std::string_view spelling, std::size_t line = 0);
  void add(arc added);
  /// "file:3: the link from a to b", to begin a message.
  [[nodiscard]] std::string mention(const arc& a) const;
  /// Lets newer values replace a node's, but keeps its tolerances and periods, which must all agree.
  void describe(node_id described, const role_values& values, std::size_t line = 0);

  std::string file;
  legend fields;
  /// Both in order of first appearance.
  std::vector<std::string> names;
  std::vector<vertex> nodes;
  name_map<node_id> ids;
  std::vector<arc> arcs;
  /// Those that `describe` was given.
  std::vector<stated_value> tolerances;
  std::vector<stated_value> periods;
  /// What `strengths_of` took as the arcs' delivery ratios, if anything.
  std::optional<role> measure;
  /// The file says that its links deliver everything, so they reach any threshold without a ratio.
  bool lossless = false;
  /// Between the cells of a table of positions.
  char separator = ',';
};

/// A row stands for one direction if its ratio or --one-way is used. Else the file decides.
void read_links(std::string_view text, const settings& given, raw_graph& graph, notes& remarks);
void read_positions(std::string_view text, const setting& range, const setting* weak_range, raw_graph& graph,
                    notes& remarks);
void read_graphml(const std::string& text, raw_graph& graph);
void read_dot(const std::string& text, raw_graph& graph);

enum class strength : std::uint8_t { absent, weak, firm };

/// A fraction or a percentage, times 10^places.
std::optional<scaled_number> scaled_fraction(std::string_view text, int places);

/// Whether the file has delivery ratios and no threshold, so that a link counts unless its ratio is 0.
bool counts_every_delivering_link(const raw_graph& graph, const settings& given);

/// Of each of the graph's arcs, by its distance, its delivery ratio and its attribute `weak`.
std::vector<strength> strengths_of(raw_graph& graph, const settings& given);

/// The directions in which links work, and those of them that are weak.
struct chosen_arcs {
  std::vector<arc> all;
  std::vector<arc> weak;
};

/// Applies --one-way.
chosen_arcs choose_arcs(const raw_graph& graph, std::span<const strength> strengths, const settings& given,
                        notes& remarks);

} // namespace tdmacheck::network
