#include "protocols/gmac/slots/table.hpp"

#include "network/node_finder.hpp"
#include "network/tolerances.hpp"
#include "support/cell_numbers.hpp"
#include "support/files.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace tdmacheck::gmac {
namespace {

std::vector<slot> from_list(const setting& tsn, const topology& graph) {
  std::vector<slot> slots;
  for (const std::string& item : split(tsn.text, ",; []")) {
    const auto value = parse_integer(item);
    if (!value || *value < 0 || *value >= max_frame)
      tsn.refuse("the slot {} is not a whole number from 0 to {}", item, with_thousands(max_frame - 1));
    slots.push_back(*value);
  }
  if (slots.size() != graph.size())
    tsn.refuse("the list has {} for {}", counted(std::ssize(slots), "slot"), counted(graph.size(), "node"));
  return slots;
}

/// A table of slots sets no tolerance, so it may only repeat those that the nodes have.
void check_tolerances_known(const table::row& r, const table::row& header, node_id node,
                            const topology& graph, const std::string& file) {
  for (std::size_t k = 0; k < header.cells.size(); ++k) {
    if (r.cell(k).empty() || lower_case(header.cells[k]).find("ppm") == std::string::npos)
      continue;
    if (!network::has_tolerance(graph, node, r.cell(k)))
      throw input_error("{}:{}: '{}' has the value '{:.40}', but --tsn reads only slots; give this file as "
                        "--per-node too, or remove the column",
                        file, r.line, header.cells[k], r.cell(k));
  }
}

std::vector<slot> from_file(const std::string& file, const topology& graph) {
  table content = parse_table(read_text(file), file);
  const auto slot_column = [](const table::row& r) { return r.column({"slot", "tsn"}); };
  const auto node_column = [](const table::row& r) { return r.column({"node", "name", "id"}); };
  const auto is_header = [&](const table::row& r) { return slot_column(r) && node_column(r); };
  if (content.caption && std::ranges::none_of(content.rows, is_header))
    content.rows.insert(content.rows.begin(), *content.caption);
  const auto header = std::ranges::find_if(content.rows, is_header);
  if (header == content.rows.end())
    throw input_error("{}: the header node,slot is missing", file);
  const std::size_t nodes = header->column({"node"}).value_or(*node_column(*header));
  const std::size_t numbers = *slot_column(*header);
  check_distinct(*header, std::array{nodes, numbers}, file);

  constexpr slot unset = -1;
  std::vector<slot> slots(graph.size(), unset);
  const std::span body(header + 1, content.rows.end());
  const network::node_finder names = network::finder_for(body, nodes, graph, file);
  for (const table::row& r : body) {
    const std::string name(r.cell(nodes));
    if (name.empty() && &r == &header[1] &&
        !parse_decimal(with_decimal_point(r.cell(numbers)))) // A row of units.
      continue;
    check_width(r, *header, file);
    const std::optional<node_id> node = names.find(name);
    if (!node)
      throw input_error("{}:{}: the topology has no node '{}'", file, r.line, name);
    if (slots[*node] != unset)
      throw input_error("{}:{}: node {} is given a second slot", file, r.line, name);
    check_tolerances_known(r, *header, *node, graph, file);
    const std::string number = with_decimal_point(r.cell(numbers));
    const auto value = parse_decimal(number);
    // "1,000" is a thousand to some and one to others.
    const bool ambiguous = number.size() > 4 && number[number.size() - 4] == '.';
    if (!value || ambiguous || value->places != 0 || value->digits < 0 || value->digits >= max_frame)
      throw input_error("{}:{}: the slot '{}' of node {} is not a plain whole number from 0 to {}", file,
                        r.line, r.cell(numbers), name, max_frame - 1);
    slots[*node] = value->digits;
  }
  std::vector<std::string> missing;
  for (node_id k = 0; k < graph.size(); ++k)
    if (slots[k] == unset)
      missing.push_back(graph.names[k]);
  if (!missing.empty())
    throw input_error("{}: every node needs a slot, but there is none for {}", file, enumerate(missing));
  return slots;
}

} // namespace

std::vector<slot> resolve_slots(const setting* tsn, const topology& graph) {
  if (tsn == nullptr) {
    std::vector<slot> slots(graph.size());
    std::iota(slots.begin(), slots.end(), 0);
    return slots;
  }
  const bool is_list = tsn->text.find_first_not_of("0123456789,; []-.") == std::string::npos;
  return is_list ? from_list(*tsn, graph) : from_file(tsn->path().string(), graph);
}

std::string slot_table(const topology& graph, std::span<const slot> tsn) {
  std::string text = "node,slot\n";
  for (node_id k = 0; k < graph.size(); ++k)
    text += fmt::format("{},{}\n", csv_cell(graph.names[k]), tsn[k]);
  return text;
}

void check_collisions(const topology& graph, std::span<const slot> tsn) {
  std::vector<std::pair<slot, node_id>> heard;
  for (node_id centre = 0; centre < graph.size(); ++centre) {
    heard.assign(1, {tsn[centre], centre});
    for (const node_id k : graph.senders_to(centre))
      heard.emplace_back(tsn[k], k);
    std::ranges::sort(heard);
    const auto same = std::ranges::adjacent_find(heard, {}, &std::pair<slot, node_id>::first);
    if (same == heard.end())
      continue;
    const node_id a = same[0].second;
    const node_id b = same[1].second;
    const bool adjacent = std::ranges::binary_search(graph.neighbours[a], b);
    throw input_error(
        "nodes {} and {} both send in slot {} and {}; nodes within two hops need different slots",
        graph.names[a], graph.names[b], same->first,
        adjacent ? "are neighbours" : "share the neighbour " + graph.names[centre]);
  }
}

} // namespace tdmacheck::gmac
