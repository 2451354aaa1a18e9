#include "language/uppaal/xml.hpp"

#include "language/uppaal/context.hpp"
#include "language/uppaal/reader.hpp"
#include "support/text.hpp"
#include "support/xml.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <map>

namespace tdmacheck::language {
namespace {

using detail::part;

class xml_reader {
public:
  explicit xml_reader(const source& file) : file_(std::make_shared<const source>(file)) {
    for (std::size_t k = 0; k < file.text.size(); ++k)
      if (file.text[k] == '\n')
        line_starts_.push_back(k + 1);
  }

  model_file read() {
    if (const auto reference = find_void_reference(file_->text))
      at(static_cast<std::ptrdiff_t>(*reference)).refuse("a character reference stands for no character");
    pugi::xml_document tree;
    if (const pugi::xml_parse_result result =
            tree.load_buffer(file_->text.data(), file_->text.size(),
                             pugi::parse_default | pugi::parse_ws_pcdata, pugi::encoding_utf8);
        !result)
      at(result.offset).refuse("this is not well-formed XML: {}", result.description());
    const pugi::xml_node root = tree.child("nta");
    if (!root)
      at(tree.document_element()).refuse("an UPPAAL model begins with <nta>");

    std::vector<syntax::declaration> declarations = declarations_in(root);
    for (const pugi::xml_node automaton : root.children("template"))
      declarations.push_back(read_template(automaton));
    if (auto old = parse(root.child("instantiation"), part::globals))
      declarations = detail::append(std::move(declarations), std::move(old->document.declarations));
    std::optional<detail::reading> system = parse(root.child("system"), part::model);
    if (!system)
      at(root).refuse("the model has no system line");

    model_file result{std::move(system->document)};
    result.written.declarations =
        detail::append(std::move(declarations), std::move(result.written.declarations));
    result.written.has_version_3_form = has_version_3_form_;
    result.written.warnings = std::move(warnings_);
    for (const pugi::xml_node query : root.child("queries").children("query"))
      if (source formula = text_of(query.child("formula")); !trim(without_comments(formula)).empty())
        result.queries.push_back(std::move(formula));
    return result;
  }

private:
  [[nodiscard]] position at(std::ptrdiff_t offset) const {
    return {file_,
            static_cast<std::uint32_t>(std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(file_->text)))};
  }
  [[nodiscard]] position at(pugi::xml_node node) const { return at(node.offset_debug()); }

  [[nodiscard]] source text_of(pugi::xml_node element) const {
    const std::size_t offset = at(element.first_child()).offset;
    const auto next_line = std::ranges::upper_bound(line_starts_, offset);
    source piece{file_->name, "", static_cast<std::size_t>(next_line - line_starts_.begin()),
                 offset - *std::prev(next_line) + 1};
    for (const pugi::xml_node child : element) {
      if (child.type() == pugi::node_element)
        at(child).refuse("unexpected element; write '<' as &lt;");
      piece.text += child.value();
    }
    return piece;
  }

  /// Nothing if the element is missing, or holds only comments.
  std::optional<detail::reading> parse(pugi::xml_node element, part expected) {
    source piece = text_of(element);
    if (trim(without_comments(piece)).empty())
      return std::nullopt;
    detail::reading result = detail::parsed(std::move(piece), expected);
    has_version_3_form_ |= result.has_version_3_form;
    warnings_ = detail::append(std::move(warnings_), result.warnings);
    return result;
  }

  std::vector<syntax::declaration> declarations_in(pugi::xml_node owner) {
    std::vector<syntax::declaration> all;
    for (const pugi::xml_node element : owner.children("declaration"))
      if (auto text = parse(element, part::declarations))
        all = detail::append(std::move(all), std::move(text->document.declarations));
    return all;
  }

  /// Fills `slot` from a label, unless that is empty.
  template <class Slot, class Take>
  void read_label(pugi::xml_node label, part expected, Slot& slot, Take take) {
    if (auto text = parse(label, expected)) {
      if (slot)
        at(label).refuse("this is the second label of its kind");
      slot = take(*text);
    }
  }

  void pass_over(pugi::xml_node label) const {
    const std::string_view kind = label.attribute("kind").value();
    if (kind != "comments" && kind != "exponentialrate" && kind != "probability" &&
        !kind.starts_with("testcode"))
      at(label).refuse("a label of the kind '{}' is not supported here", kind);
  }

  syntax::location read_location(pugi::xml_node element) {
    syntax::location l{std::string(trim(text_of(element.child("name")).text)), at(element)};
    if (l.name.empty())
      l.name = fmt::format("({})", element.attribute("id").value());
    l.urgent = !element.child("urgent").empty();
    l.committed = !element.child("committed").empty();
    l.branchpoint = element.name() == std::string_view("branchpoint");
    for (const pugi::xml_node label : element.children("label"))
      if (label.attribute("kind").value() == std::string_view("invariant"))
        read_label(label, part::condition, l.invariant,
                   [](auto& text) { return std::move(text.expression); });
      else
        pass_over(label);
    return l;
  }

  void read_labels(pugi::xml_node transition, syntax::edge& e) {
    std::optional<std::vector<syntax::variable>> selects;
    for (const pugi::xml_node label : transition.children("label"))
      if (const std::string_view kind = label.attribute("kind").value(); kind == "select")
        read_label(label, part::selects, selects, [](auto& text) { return std::move(text.variables); });
      else if (kind == "guard")
        read_label(label, part::condition, e.guard, [](auto& text) { return std::move(text.expression); });
      else if (kind == "synchronisation")
        read_label(label, part::sync, e.sync, [](auto& text) { return std::move(text.sync); });
      else if (kind == "assignment")
        read_label(label, part::update, e.update, [&](auto& text) {
          return syntax::make(syntax::statement::form::evaluate, at(label),
                              syntax::list(std::move(text.expression)));
        });
      else
        pass_over(label);
    if (selects)
      e.selects = std::move(*selects);
  }

  syntax::declaration read_template(pugi::xml_node element) {
    syntax::declaration process{syntax::declaration::form::process,
                                {{}, std::string(trim(text_of(element.child("name")).text)), at(element)}};
    if (auto text = parse(element.child("parameter"), part::parameters))
      process.parameters = std::move(text->variables);
    process.locals = declarations_in(element);
    std::map<std::string, std::size_t> by_id;
    for (const char* kind : {"location", "branchpoint"})
      for (const pugi::xml_node place : element.children(kind)) {
        if (!by_id.emplace(place.attribute("id").value(), process.locations.size()).second)
          at(place).refuse("two locations have the id '{}'", place.attribute("id").value());
        process.locations.push_back(read_location(place));
      }
    const auto referred = [&](pugi::xml_node owner, const char* role) -> syntax::location& {
      const auto found = by_id.find(owner.child(role).attribute("ref").value());
      if (found == by_id.end())
        at(owner).refuse("<{}> is missing, or refers to no location of the template", role);
      return process.locations[found->second];
    };
    if (element.child("init"))
      referred(element, "init").initial = true;
    for (const pugi::xml_node transition : element.children("transition")) {
      const syntax::identifier source{referred(transition, "source").name, at(transition)};
      const syntax::identifier target{referred(transition, "target").name, at(transition)};
      process.edges.push_back({source, target});
      read_labels(transition, process.edges.back());
    }
    detail::bypass_branchpoints(process);
    return process;
  }

  std::shared_ptr<const source> file_;
  std::vector<std::size_t> line_starts_{0};
  std::vector<std::string> warnings_;
  bool has_version_3_form_ = false;
};

} // namespace

model_file read_xml(const source& file) { return xml_reader(file).read(); }

} // namespace tdmacheck::language
