#pragma once

#include "support/settings.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

namespace tdmacheck::network {

using node_id = std::uint32_t;
using link = std::pair<node_id, node_id>;

/// One direction of a link.
struct arc {
  node_id sender;
  node_id listener;
  friend auto operator<=>(arc, arc) = default;
};

/// An arc that a file with delivery ratios lists.
struct listed_arc {
  arc ends;
  /// As it is written; empty if the file gives none.
  std::string ratio;
};

inline constexpr std::int64_t max_nodes = 1'000'000;
inline constexpr std::int64_t max_links = 20'000'000;

/// Named nodes and the links between them.
struct topology {
  /// Links may repeat, in either direction.
  topology(std::string origin, std::vector<std::string> node_names, std::span<const link> links);

  /// "clique", "grid:3x2" or a file, as the user wrote it.
  std::string source;
  bool built_in = false;
  /// The settings that chose a file's links, such as "range 8".
  std::vector<std::string> chosen_by;
  std::vector<std::string> names;
  /// What a file calls the nodes where it has other names beside these ids; else empty.
  std::vector<std::string> file_ids;
  /// Each in node order. A link makes its ends neighbours even if it works one way only.
  std::vector<std::vector<node_id>> neighbours;
  /// Of every node, or empty. Only pictures use them.
  std::vector<std::array<double, 2>> positions;
  /// Each node's own crystal tolerance, if it has one; empty if none has.
  std::vector<std::optional<decimal>> ppm;
  /// For `odds_of`. Sorted by their ends, which may repeat; empty if the file has no column of ratios.
  std::vector<listed_arc> ratios;

  /// Makes each link work only in the directions listed, of which it must have one.
  void set_directions(std::span<const arc> arcs);
  /// These arcs may miss any number of messages.
  void set_weak(std::vector<arc> arcs);

  [[nodiscard]] bool is_symmetric() const { return listeners_.empty(); }
  /// In node order.
  [[nodiscard]] std::span<const node_id> listeners_of(node_id sender) const {
    return is_symmetric() ? neighbours[sender] : listeners_[sender];
  }
  [[nodiscard]] std::span<const node_id> senders_to(node_id listener) const {
    return is_symmetric() ? neighbours[listener] : senders_[listener];
  }
  [[nodiscard]] bool has(arc wanted) const;
  [[nodiscard]] bool is_weak(arc wanted) const { return std::ranges::binary_search(weak_, wanted); }
  [[nodiscard]] std::span<const arc> weak_arcs() const { return weak_; }

  [[nodiscard]] node_id size() const { return static_cast<node_id>(names.size()); }
  /// The source, with what chose its links.
  [[nodiscard]] std::string description() const;
  [[nodiscard]] std::int64_t link_count() const;
  [[nodiscard]] bool is_clique() const;
  [[nodiscard]] std::vector<std::vector<node_id>> components() const;
  [[nodiscard]] std::unordered_map<std::string, node_id> ids() const;
  [[nodiscard]] std::vector<std::string> names_of(std::span<const node_id> nodes) const;

private:
  /// Both are empty if every link works both ways.
  std::vector<std::vector<node_id>> listeners_;
  std::vector<std::vector<node_id>> senders_;
  /// Sorted.
  std::vector<arc> weak_;
};

bool is_name(std::string_view name);
void check_name(std::string_view name, std::string_view file);

/// A name as it survives typing and a spreadsheet: without letter case, invisible letters, a choice of how to
/// encode an accent, doubled spaces, stray punctuation, a comment after it, or the zeros around a whole
/// number.
std::string loosely(std::string_view name);

topology resolve_topology(const settings& given, notes& remarks);

/// Refuses a topology that falls into parts, unless --allow-disconnected is given.
void check_connected(const topology& graph, const settings& given);

} // namespace tdmacheck::network
