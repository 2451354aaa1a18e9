#include "formats/uppaal_writer.hpp"

#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

#include <pugixml.hpp>

#include <sstream>

namespace tdmacheck::formats {
namespace {

namespace syntax = language::syntax;
using declared = syntax::declaration::form;

std::string initialiser(const model::data_type& type, std::span<const std::int64_t> values) {
  if (!type.element) {
    // UPPAAL keeps a bound and its strictness in 32 bits, and needs room for sums.
    if (constexpr std::int64_t most = (1 << 29) - 1; values[0] > most)
      throw input_error("export to UPPAAL does not support the number {}, which passes the limit of {}",
                        values[0], most);
    return std::to_string(values[0]);
  }
  std::vector<std::string> parts;
  for (std::size_t k = 0; k < type.size; k += type.element->size)
    parts.push_back(initialiser(*type.element, values.subspan(k)));
  return "{" + join(parts, ", ") + "}";
}

/// The text between an opening keyword or bracket and the closing character.
std::string inside(const language::position& text, std::size_t opening) {
  const std::string all(trim(language::without_comments({"", text.text()})));
  return all.empty() ? all : std::string(trim(all.substr(opening, all.size() - opening - 1)));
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
    if (l.urgent || l.committed)
      add(place, l.committed ? "committed" : "urgent");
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

} // namespace

std::string write_xml(const syntax::document& written, const model::network& net,
                      const model::constants& given, std::string_view query,
                      std::span<const std::string> comments) {
  const std::string& source = written.start.file->text;
  std::string globals;
  for (const std::string& comment : comments)
    globals += "// " + comment + "\n";
  std::string system;
  std::size_t copied = 0;
  const auto replace = [&](const language::position& old, const std::string& by) {
    globals += source.substr(copied, old.offset - copied) + by;
    copied = old.offset + old.length;
  };
  for (const syntax::declaration& d : written.declarations)
    if (const auto values = given.find(d.subject.name);
        d.kind == declared::variable && values != given.end()) {
      if (!d.subject.initialiser)
        d.subject.where.refuse("for export, '{}' needs a value that can be replaced", d.subject.name);
      replace(d.subject.initialiser_text,
              initialiser(*std::ranges::find(net.code.variables, d.subject.name, &model::object::name)->type,
                          values->second));
    } else if (d.kind == declared::process || d.kind == declared::instance) {
      replace(d.text, "");
      system += d.kind == declared::instance ? d.text.text() + "\n" : "";
    }
  replace(written.system_text, "");

  pugi::xml_document tree;
  const pugi::xml_node root = add(tree, "nta");
  add(root, "declaration", trim(globals));
  for (const syntax::declaration& d : written.declarations)
    if (d.kind == declared::process)
      add_template(root, d);
  add(root, "system", system + written.system_text.text());
  const pugi::xml_node asked = add(add(root, "queries"), "query");
  add(asked, "formula", query);
  add(asked, "comment");
  std::ostringstream text;
  tree.save(text);
  return text.str();
}

} // namespace tdmacheck::formats
