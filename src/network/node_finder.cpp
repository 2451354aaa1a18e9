#include "network/node_finder.hpp"

namespace tdmacheck::network {

node_finder::node_finder(std::span<const std::string> names) : names_(names) {
  exact_.reserve(names.size());
  for (node_id k = 0; k < names.size(); ++k)
    exact_.emplace(names[k], k);
}

std::optional<node_id> node_finder::find(const std::string& name) const {
  if (const auto found = exact_.find(name); found != exact_.end())
    return found->second;
  if (loose_.empty())
    for (node_id k = 0; k < names_.size(); ++k)
      if (const auto [entry, is_new] = loose_.try_emplace(loosely(names_[k]), k); !is_new)
        entry.value() = std::nullopt;
  if (const auto found = loose_.find(loosely(name)); found != loose_.end())
    return found->second;
  return std::nullopt;
}

node_finder finder_for(std::span<const table::row> body, std::size_t column, const topology& graph,
                       const std::string& file) {
  node_finder by_name(graph.names);
  if (graph.file_ids.empty())
    return by_name;
  node_finder by_id(graph.file_ids);
  bool names_fit = true;
  bool agree = true;
  for (const table::row& r : body) {
    const std::string name(r.cell(column));
    if (name.empty())
      continue;
    if (!by_id.find(name))
      return by_name;
    names_fit = names_fit && by_name.find(name);
    agree = agree && by_name.find(name) == by_id.find(name);
  }
  if (names_fit && !agree)
    throw input_error(
        "{}: its nodes may be the names or the ids of {}, which differ; give --column node=name for "
        "the names, or --ignore name for the ids (NodeLabel, for yEd)",
        file, graph.source);
  return by_id;
}

} // namespace tdmacheck::network
