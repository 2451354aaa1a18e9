#include "language/tchecker/reader.hpp"

#include "language/tchecker/code.hpp"
#include "support/text.hpp"

#include <set>

namespace tdmacheck::language {
namespace {

std::string_view view(const position& p) { return std::string_view(p.file->text).substr(p.offset, p.length); }

syntax::identifier named(const position& p) { return {p.text(), p}; }

position piece(const position& whole, std::size_t begin, std::size_t end) {
  const std::string_view text = trim(view(whole).substr(begin, end - begin));
  std::size_t offset = whole.offset + begin;
  if (!text.empty())
    offset = static_cast<std::size_t>(text.data() - whole.file->text.data());
  return {.file = whole.file,
          .offset = static_cast<std::uint32_t>(offset),
          .length = static_cast<std::uint32_t>(text.size())};
}

std::vector<position> fields_of(const position& whole, char separator) {
  std::vector<position> fields;
  for (std::size_t begin = 0, end = 0; begin <= whole.length; begin = end + 1) {
    end = std::min<std::size_t>(view(whole).find(separator, begin), whole.length);
    fields.push_back(piece(whole, begin, end));
  }
  return fields;
}

/// `keyword:field:field{key:value : key:value}`
struct line {
  std::vector<position> fields;
  std::vector<position> attributes{};

  [[nodiscard]] bool declares(std::string_view keyword, std::string_view layout) const {
    if (view(fields[0]) != keyword)
      return false;
    if (fields.size() != split(layout, ":").size() + 1)
      fields[0].refuse("expected {}:{}", keyword, layout);
    if (const position& name = fields.back();
        name.length == 0 || view(name).find_first_of(" \t@}") != std::string::npos)
      name.refuse("expected a name");
    return true;
  }
  [[nodiscard]] std::int64_t number(std::size_t k) const {
    const std::optional<std::int64_t> value = parse_integer(view(fields[k]));
    if (!value)
      fields[k].refuse("expected an integer");
    return *value;
  }
};

std::vector<line> lines_of(const position& file) {
  std::vector<line> lines;
  const std::string_view text = view(file);
  for (std::size_t begin = 0; begin < text.size();) {
    std::size_t end = std::min(text.find_first_of("\n#{", begin), text.size());
    line next{fields_of(piece(file, begin, end), ':')};
    if (text.substr(end, 1) == "{") {
      const std::size_t close = text.find_first_of("{}", end + 1);
      if (close == std::string::npos || text[close] != '}')
        piece(file, end, end + 1).refuse("this brace is never closed");
      if (const position inside = piece(file, end + 1, close); inside.length != 0)
        next.attributes = fields_of(inside, ':');
      if (next.attributes.size() % 2 != 0)
        next.attributes.back().refuse("an attribute is written key:value, or key: if it has no value");
      end = std::min(text.find_first_of("\n#", close), text.size());
      if (const position rest = piece(file, close + 1, end); rest.length != 0)
        rest.refuse("expected the end of the line");
    }
    if (next.fields.size() > 1 || next.fields[0].length != 0 || !next.attributes.empty())
      lines.push_back(std::move(next));
    begin = std::min(text.find('\n', end), text.size()) + 1;
  }
  return lines;
}

class tchecker_reader {
public:
  syntax::document read(const position& file) {
    const std::vector<line> lines = lines_of(file);
    if (lines.empty())
      file.refuse("a TChecker model begins with system:name");
    if (!lines[0].declares("system", "name"))
      lines[0].fields[0].refuse("a TChecker model begins with system:name");
    document_ = {.system = {{}}, .start = file};
    // One pass for each kind of line, so that a name is known before any line that uses it.
    const auto rest = std::span(lines).subspan(1);
    for (const line& l : rest)
      if (l.declares("process", "name"))
        add_process(l.fields[1]);
    for (const line& l : rest)
      if (l.declares("clock", "size:name") || l.declares("int", "size:min:max:initial:name"))
        add_variable(l);
      else if (l.declares("event", "name"))
        events_.insert(l.fields[1].text());
    for (const line& l : rest)
      if (l.declares("location", "process:name"))
        add_location(l);
      else if (l.declares("edge", "process:source:target:event"))
        add_edge(l);
      else if (!std::set<std::string_view>{"process", "clock", "int", "event", "sync"}.contains(
                   view(l.fields[0])))
        l.fields[0].refuse("expected process, event, clock, int, location, edge or sync");
    for (const line& l : rest)
      if (view(l.fields[0]) == "sync")
        add_vector(l);
    std::ranges::move(processes_, std::back_inserter(document_.declarations));
    return std::move(document_);
  }

private:
  void add_process(const position& name) {
    if (!process_ids_.emplace(name.text(), processes_.size()).second)
      name.refuse("'{}' is declared twice", view(name));
    processes_.push_back({syntax::declaration::form::process, {{}, name.text(), name}});
    document_.system[0].push_back(named(name));
  }

  syntax::declaration& process(const position& name) {
    const auto found = process_ids_.find(name.text());
    if (found == process_ids_.end())
      name.refuse("there is no process '{}'", view(name));
    return processes_[found->second];
  }

  [[nodiscard]] std::string event(const position& name) const {
    if (!events_.contains(name.text()))
      name.refuse("there is no event '{}'", view(name));
    return name.text();
  }

  void add_variable(const line& l) {
    constexpr std::int64_t max_elements = 1'000'000;
    const position& name = l.fields.back();
    const std::int64_t size = l.number(1);
    if (size < 1 || size > max_elements - elements_)
      l.fields[1].refuse("a size is at least 1, and all together keep to the limit of {}", max_elements);
    elements_ += size;
    syntax::variable v{.name = name.text(), .where = name};
    v.of = {.kind = syntax::type::base::clock, .where = name};
    if (process_ids_.contains(
            v.name)) // TChecker keeps the names of variables and processes apart; we do not.
      v.name += '\'';
    if (size > 1)
      v.dimensions.push_back({.where = name, .value = size});
    if (view(l.fields[0]) == "int") {
      v.of.kind = syntax::type::base::integer;
      v.of.range.push_back({.value = l.number(2)});
      v.of.range.push_back({.value = l.number(3)});
      const syntax::expression initial{.where = l.fields[4], .value = l.number(4)};
      if (initial.value != 0 && size == 1)
        v.initialiser = initial;
      else if (initial.value != 0)
        v.initialiser =
            syntax::make(syntax::op::list, name, std::vector(static_cast<std::size_t>(size), initial));
    }
    variables_[name.text()] = {v.name, size > 1};
    document_.declarations.push_back({syntax::declaration::form::variable, std::move(v)});
  }

  void add_condition(std::optional<syntax::expression>& all, const position& text) const {
    if (text.length == 0)
      return;
    syntax::expression next = detail::read_tchecker_condition(text, variables_);
    if (all)
      next = syntax::make(syntax::op::logical_and, text, syntax::list(std::move(*all), std::move(next)));
    all = std::move(next);
  }

  void warn_of(const position& key) {
    constexpr std::size_t most_warnings = 20;
    if (unknown_.size() < most_warnings && unknown_.insert(key.text()).second)
      document_.warnings.push_back(
          key.describe("warning: this attribute is unknown, and as in TChecker has no effect"));
  }

  void add_location(const line& l) {
    syntax::location added{.name = l.fields[2].text(), .where = l.fields[2]};
    for (std::size_t k = 0; k < l.attributes.size(); k += 2)
      if (const std::string_view key = view(l.attributes[k]); key == "invariant")
        add_condition(added.invariant, l.attributes[k + 1]);
      else if (key == "labels")
        std::ranges::move(split(view(l.attributes[k + 1]), ","), std::back_inserter(added.labels));
      else if (key == "initial")
        added.initial = true;
      else if (key == "urgent")
        added.urgent = true;
      else if (key == "committed")
        added.committed = true;
      else
        warn_of(l.attributes[k]);
    process(l.fields[1]).locations.push_back(std::move(added));
  }

  void add_edge(const line& l) {
    syntax::edge added{
        .source = named(l.fields[2]), .target = named(l.fields[3]), .event = event(l.fields[4])};
    std::vector<syntax::statement> updates;
    for (std::size_t k = 0; k < l.attributes.size(); k += 2)
      if (view(l.attributes[k]) == "provided")
        add_condition(added.guard, l.attributes[k + 1]);
      else if (view(l.attributes[k]) != "do")
        warn_of(l.attributes[k]);
      else if (l.attributes[k + 1].length != 0)
        updates.push_back(detail::read_tchecker_statements(l.attributes[k + 1], variables_));
    added.update = syntax::make(syntax::statement::form::block, l.fields[0], {}, std::move(updates));
    process(l.fields[1]).edges.push_back(std::move(added));
  }

  void add_vector(const line& l) {
    std::vector<syntax::vector_part>& parts = document_.vectors.emplace_back();
    std::set<std::string> listed;
    for (const position& field : std::span(l.fields).subspan(1)) {
      const bool weak = view(field).ends_with('?');
      position unmarked = field;
      if (weak)
        unmarked = piece(field, 0, field.length - 1);
      const std::vector<position> names = fields_of(unmarked, '@');
      if (names.size() != 2 || !listed.insert(names[0].text()).second)
        field.refuse("expected process@event or process@event?, and each process only once");
      process(names[0]);
      parts.push_back({named(names[0]), event(names[1]), weak});
    }
    if (parts.empty())
      l.fields[0].refuse("expected sync:process@event:process@event");
  }

  syntax::document document_;
  std::vector<syntax::declaration> processes_;
  std::map<std::string, std::size_t> process_ids_;
  std::set<std::string> events_;
  std::set<std::string> unknown_;
  detail::tchecker_variables variables_;
  std::int64_t elements_ = 0;
};

} // namespace

syntax::document read_tchecker(source text) {
  const auto length = static_cast<std::uint32_t>(text.text.size());
  return tchecker_reader().read({std::make_shared<const source>(std::move(text)), 0, length});
}

} // namespace tdmacheck::language
