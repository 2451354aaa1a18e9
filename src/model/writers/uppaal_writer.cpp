#include "model/writers/uppaal_writer.hpp"

#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace tdmacheck::model {
namespace {

namespace syntax = language::syntax;
using declared = syntax::declaration::form;

/// The text between an opening keyword or bracket and the closing character.
std::string inside(const language::position& text, std::size_t opening) {
  const std::string all(trim(language::without_comments({"", text.text()})));
  if (all.empty())
    return "";
  return std::string(trim(all.substr(opening, all.size() - opening - 1)));
}

pugi::xml_node add(pugi::xml_node parent, const char* name, std::string_view text = {}) {
  pugi::xml_node child = parent.append_child(name);
  if (!text.empty())
    child.text() = std::string(text).c_str();
  return child;
}

pugi::xml_node placed(pugi::xml_node node, std::size_t x, std::size_t y) {
  node.append_attribute("x") = x;
  node.append_attribute("y") = y;
  return node;
}

void add_label(pugi::xml_node owner, const char* kind, const std::string& text, std::size_t x,
               std::size_t y) {
  if (!text.empty())
    placed(add(owner, "label", text), x, y).prepend_attribute("kind") = kind;
}

/// Locations stand in a row, and each edge bends through a lane of its own below them.
void add_template(pugi::xml_node root, const syntax::declaration& process) {
  constexpr std::size_t column = 300;
  constexpr std::size_t line = 18;
  const pugi::xml_node element = add(root, "template");
  add(element, "name", process.subject.name);
  add(element, "parameter", inside(process.parameter_text, 1));
  add(element, "declaration", trim(process.local_text.text()));
  const auto x_of = [&](const std::string& name) {
    return column *
           static_cast<std::size_t>(std::ranges::find(process.locations, name, &syntax::location::name) -
                                    process.locations.begin());
  };
  const auto id_of = [&](const std::string& name) { return process.subject.name + "." + name; };
  for (const syntax::location& l : process.locations) {
    if (l.branchpoint)
      l.where.refuse("export to UPPAAL does not support branchpoints");
    pugi::xml_node place = placed(add(element, "location"), x_of(l.name), 4 * line);
    place.prepend_attribute("id") = id_of(l.name).c_str();
    placed(add(place, "name", l.name), x_of(l.name), line);
    add_label(place, "invariant", l.invariant_text.text(), x_of(l.name), 2 * line);
    if (l.committed)
      add(place, "committed");
    else if (l.urgent)
      add(place, "urgent");
  }
  add(element, "init").append_attribute("ref") =
      id_of(std::ranges::find_if(process.locations, &syntax::location::initial)->name).c_str();
  for (std::size_t y = 8 * line; const syntax::edge& e : process.edges) {
    const pugi::xml_node transition = add(element, "transition");
    add(transition, "source").append_attribute("ref") = id_of(e.source.name).c_str();
    add(transition, "target").append_attribute("ref") = id_of(e.target.name).c_str();
    constexpr std::array kinds{"select", "guard", "synchronisation", "assignment"};
    constexpr std::array<std::string_view, 4> keywords{"select", "guard", "sync", "assign"};
    for (std::size_t k = 0; k < kinds.size(); ++k)
      add_label(transition, kinds[k], inside(e.label_texts[k], keywords[k].size()), x_of(e.source.name),
                y + k * line);
    placed(add(transition, "nail"), x_of(e.source.name), y);
    placed(add(transition, "nail"), x_of(e.target.name) + 2 * line, y);
    y += 5 * line;
  }
}

std::string comment_lines(const replacements& given) {
  std::string lines;
  for (const std::string& comment : given.comments)
    lines += "// " + comment + "\n";
  return lines;
}

/// They name the nodes of the configuration that the model was exported for.
std::string_view without_comment_lines(std::string_view text, const replacements& given) {
  const std::string first = "// " + given.comments.at(0);
  const auto is_comment = [&](std::string_view line) {
    return line == first || (line.starts_with("// Node ") && line.ends_with("\"."));
  };
  for (std::size_t end = text.find('\n'); end != std::string_view::npos && is_comment(text.substr(0, end));
       end = text.find('\n'))
    text.remove_prefix(end + 1);
  return text;
}

/// Null unless the declaration is of a constant that is given.
const std::string* new_initialiser(const syntax::declaration& d, const replacements& given) {
  const auto found = given.initialisers.find(d.subject.name);
  if (d.kind != declared::variable || found == given.initialisers.end())
    return nullptr;
  if (!d.subject.initialiser)
    d.subject.where.refuse("for export, '{}' needs a value that can be replaced", d.subject.name);
  return &found->second;
}

std::string saved_with_query(pugi::xml_document& tree, std::string_view query) {
  pugi::xml_node root = tree.child("nta");
  root.remove_child("queries");
  const pugi::xml_node asked = add(add(root, "queries"), "query");
  add(asked, "formula", query);
  add(asked, "comment");
  std::ostringstream text;
  tree.save(text);
  return text.str();
}

} // namespace

std::string initialiser(std::span<const std::int64_t> values, std::span<const std::size_t> dimensions) {
  if (dimensions.empty()) {
    // UPPAAL keeps a bound and its strictness in 32 bits, and needs room for sums.
    if (constexpr std::int64_t most = (1 << 29) - 1; values[0] > most)
      throw input_error("export to UPPAAL does not support the number {}, which passes the limit of {}",
                        values[0], most);
    return std::to_string(values[0]);
  }
  const std::size_t each = values.size() / dimensions[0];
  std::vector<std::string> parts;
  for (std::size_t k = 0; k < values.size(); k += each)
    parts.push_back(initialiser(values.subspan(k, each), dimensions.subspan(1)));
  return "{" + join(parts, ", ") + "}";
}

std::string write_xml(const syntax::document& written, const replacements& given) {
  const std::string& source = written.start.file->text;
  std::string globals = comment_lines(given);
  std::string system;
  std::size_t copied = 0;
  const auto replace = [&](const language::position& old, const std::string& by) {
    globals += source.substr(copied, old.offset - copied) + by;
    copied = old.offset + old.length;
  };
  for (const syntax::declaration& d : written.declarations)
    if (const std::string* values = new_initialiser(d, given)) {
      replace(d.subject.initialiser_text, *values);
    } else if (d.kind == declared::process || d.kind == declared::instance) {
      replace(d.text, "");
      if (d.kind == declared::instance)
        system += d.text.text() + "\n";
    }
  replace(written.system_text, "");

  pugi::xml_document tree;
  const pugi::xml_node root = add(tree, "nta");
  add(root, "declaration", trim(globals));
  for (const syntax::declaration& d : written.declarations)
    if (d.kind == declared::process)
      add_template(root, d);
  add(root, "system", system + written.system_text.text());
  return saved_with_query(tree, given.query);
}

std::string rewrite_xml(const std::string& xml, const syntax::document& written, const replacements& given) {
  pugi::xml_document tree;
  tree.load_string(xml.c_str(), pugi::parse_full);
  pugi::xml_text globals = tree.child("nta").child("declaration").text();
  const std::string old = globals.get();
  std::string text;
  std::size_t copied = 0;
  for (const syntax::declaration& d : written.declarations)
    if (const std::string* values = new_initialiser(d, given)) {
      const language::position& place = d.subject.initialiser_text;
      if (place.file->text != old)
        place.refuse("for export, '{}' must stand in the first <declaration>, which must be plain text",
                     d.subject.name);
      text += old.substr(copied, place.offset - copied) + *values;
      copied = place.offset + place.length;
    }
  text += old.substr(copied);
  globals = (comment_lines(given) + std::string(without_comment_lines(text, given))).c_str();
  return saved_with_query(tree, given.query);
}

} // namespace tdmacheck::model
