#include "protocols/gmac/automata/link_lists.hpp"

#include "language/any_model.hpp"
#include "protocols/gmac/shipped.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <cassert>
#include <sstream>

namespace tdmacheck::gmac {
namespace {

/// A label of the edge on which a node hears a message, in both forms.
struct label {
  const char* kind;
  std::string_view on_matrix;
  std::string_view on_lists;
};

// UPPAAL does not let the range of a select depend on a free parameter, so the guard cuts it short.
constexpr std::array<label, 3> hearing{
    {{.kind = "select", .on_matrix = "j : node", .on_lists = "k : int[0, most_heard - 1]"},
     {.kind = "guard",
      .on_matrix = "(j == i || link[j][i]) && csn[i] < n",
      .on_lists = "k < first_heard[i + 1] - first_heard[i] && csn[i] < n"},
     {.kind = "synchronisation",
      .on_matrix = "start_message[j]?",
      .on_lists = "start_message[heard_node[first_heard[i] + k]]?"}}};

constexpr std::string_view lists_comment =
    "// Node i hears itself and its neighbours: heard_node[first_heard[i]] up to, but without,\n"
    "// heard_node[first_heard[i + 1]]. Zeros at the end keep every index in range.\n";

/// Replaces the text from `start` through the next `end`, if there is such text.
bool replace_span(std::string& text, std::string_view start, std::string_view end, std::string_view by) {
  const std::size_t first = text.find(start);
  const std::size_t last = text.find(end, first);
  if (last == std::string::npos)
    return false;
  text.replace(first, last + end.size() - first, by);
  return true;
}

std::string lists_of(const topology& graph) {
  std::vector<std::size_t> first{0};
  std::vector<node_id> heard;
  std::size_t most = 0;
  for (node_id i = 0; i < graph.size(); ++i) {
    heard.push_back(i);
    heard.insert(heard.end(), graph.neighbours[i].begin(), graph.neighbours[i].end());
    most = std::max(most, heard.size() - first.back());
    first.push_back(heard.size());
  }
  heard.resize(heard.size() + most - 1);
  return fmt::format("{}const int most_heard = {};\n"
                     "const int first_heard[N + 1] = {{{}}};\n"
                     "const int heard_node[{}] = {{{}}};\n",
                     lists_comment, most, fmt::join(first, ", "), heard.size(), fmt::join(heard, ", "));
}

/// False unless the transition is the hearing edge as it was exported.
bool restore_edge(pugi::xml_node transition) {
  const auto label_of = [&](const char* kind) {
    return transition.find_child_by_attribute("label", "kind", kind).text();
  };
  if (!label_of("assignment").empty() ||
      std::ranges::any_of(hearing, [&](const label& l) { return label_of(l.kind).get() != l.on_lists; }))
    return false;
  for (const label& l : hearing)
    label_of(l.kind) = std::string(l.on_matrix).c_str();
  return true;
}

/// Every line keeps its number, for messages. Any other use of the lists is left as an unknown name.
std::optional<std::string> restore_matrix(const std::string& xml) {
  pugi::xml_document tree;
  if (!tree.load_string(xml.c_str(), pugi::parse_full | pugi::parse_ws_pcdata))
    return std::nullopt;
  bool has_edge = false;
  for (const pugi::xpath_node& transition : tree.select_nodes("/nta/template/transition"))
    has_edge |= restore_edge(transition.node());
  pugi::xml_text globals = tree.child("nta").child("declaration").text();
  std::string text = globals.get();
  if (!has_edge || !replace_span(text, "const int most_heard =", ";", "") ||
      !replace_span(text, "const int first_heard[", ";", "") ||
      !replace_span(text, "const int heard_node[", ";", "const bool link[N][N] = {{0}}; // who hears whom"))
    return std::nullopt;
  replace_span(text, lists_comment, lists_comment, "\n\n");
  globals = text.c_str();
  std::ostringstream restored;
  tree.save(restored, "", pugi::format_raw | pugi::format_no_declaration);
  return restored.str();
}

std::optional<language::position> place_of_lists(const language::source& model) {
  if (model.text.find("heard_node") == std::string::npos)
    return std::nullopt;
  const language::model_file read = language::read_model(model);
  for (const language::syntax::declaration& d : read.written.declarations)
    if (d.subject.name == "heard_node" && d.subject.of.constant)
      return d.subject.where;
  return std::nullopt;
}

} // namespace

language::source model_with_lists(const topology& graph) {
  std::string text(shipped::model);
  [[maybe_unused]] bool found = replace_span(text, "const bool link[", "\n", lists_of(graph));
  for (const label& l : hearing)
    found &= replace_span(text, l.on_matrix, l.on_matrix, l.on_lists);
  assert(found);
  return {"gmac.xta", std::move(text)};
}

language::source without_lists(language::source model) {
  if (!place_of_lists(model))
    return model;
  if (std::optional<std::string> restored = restore_matrix(model.text))
    model.text = std::move(*restored);
  if (const std::optional<language::position> lists = place_of_lists(model))
    lists->refuse(
        "the configuration cannot replace these neighbour lists, because they or the edge that reads "
        "them are not as export wrote them; edit a copy of models/gmac.xta, or use verify");
  return model;
}

} // namespace tdmacheck::gmac
