#include "protocol/assignment.hpp"

#include "support/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace tdmacheck::protocol {
namespace {

using language::typed::symbol;

assignment read_assignment(const setting& written, const model_file& model) {
  const std::string_view text = written.text;
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    written.refuse("expected NAME=VALUE or, to sweep or solve it, a range such as NAME=1..4");
  const std::string name(trim(text.substr(0, equals)));
  const std::vector<std::string> known = constants_in(model);
  if (known.empty())
    written.refuse("{} has no global constant to set", model.text.name);
  if (std::ranges::count(known, name) == 0)
    written.refuse("{} has no global constant '{}'; did you mean '{}'?", model.text.name, name,
                   nearest(name, known));
  return {.written = written,
          .name = name,
          .values = std::string(trim(text.substr(equals + 1))),
          .is_aggregate = !model.resolved.names->find(name)->of->is_number()};
}

} // namespace

std::vector<std::string> constants_in(const model_file& model) {
  std::vector<std::string> names;
  for (const symbol* each : model.resolved.globals.symbols)
    if (each->kind == symbol::role::constant && !each->of->holds_real() &&
        each->of->kind != language::typed::type::form::text)
      names.push_back(each->name);
  return names;
}

std::vector<assignment> assignments_of(const settings& given, const model_file& model) {
  std::vector<assignment> all;
  for (const setting& written : given.each("set")) {
    assignment read = read_assignment(written, model);
    if (std::ranges::count(all, read.name, &assignment::name) != 0)
      written.refuse("{} is set twice", read.name);
    all.push_back(std::move(read));
  }
  return all;
}

std::optional<std::int64_t> constant_value(std::string_view text) {
  if (text == "true")
    return 1;
  if (text == "false")
    return 0;
  return parse_integer(text);
}

model::constants constants_of(const settings& given, const model_file& model) {
  model::constants constants;
  for (const assignment& each : assignments_of(given, model)) {
    const auto refuse = [&] {
      if (each.is_aggregate)
        each.written.refuse("{} has several elements; give a whole number for each, between commas",
                            each.name);
      each.written.refuse("expected one whole number, true or false; a range is for 'sweep' and 'solve'");
    };
    std::vector<std::int64_t>& values = constants[each.name];
    for (const std::string& word : split(each.values, ",")) {
      const std::optional<std::int64_t> value = constant_value(word);
      if (value)
        values.push_back(*value);
      else
        refuse();
    }
    if (values.empty() || (values.size() > 1 && !each.is_aggregate))
      refuse();
  }
  return constants;
}

std::string text_of(const model::constants& values) {
  std::vector<std::string> parts;
  for (const auto& [name, elements] : values)
    parts.push_back(fmt::format("{} = {}", name, fmt::join(elements, ",")));
  return join(parts, ", ");
}

} // namespace tdmacheck::protocol
