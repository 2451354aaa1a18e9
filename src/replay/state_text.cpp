#include "replay/state_text.hpp"

#include "model/doubles.hpp"
#include "replay/outline.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace tdmacheck::replay {
namespace {

constexpr std::size_t line_width = 104;
/// Of one value. The rest of a longer array is counted.
constexpr std::size_t most_letters = 400;
/// Of one process, or of the global ones.
constexpr std::size_t most_values = 100;
constexpr std::size_t most_values_read = 24;
/// Fewer equal numbers in a row are written out.
constexpr std::size_t fewest_counted = 4;

std::string scalar_text(std::int64_t value, bool is_boolean) {
  if (is_boolean)
    return fmt::to_string(value != 0);
  return fmt::to_string(value);
}

std::string value_text(const model::data_type& type, std::span<const std::int64_t> cells);

/// Equal elements in a row stand once, as in "[0 x4, 1]".
std::string array_text(const model::data_type& type, std::span<const std::int64_t> cells) {
  const std::size_t size = type.element->size;
  if (size == 0)
    return "[]";
  const std::size_t count = cells.size() / size;
  const auto element = [&](std::size_t k) { return cells.subspan(k * size, size); };
  std::string text = "[";
  if (type.range.low != 0)
    text += fmt::format("from {}: ", type.range.low);
  for (std::size_t k = 0; k < count;) {
    if (k != 0)
      text += ", ";
    if (text.size() > most_letters)
      return text + fmt::format("and {} more]", count - k);
    std::size_t equal = 1;
    while (k + equal < count && std::ranges::equal(element(k), element(k + equal)))
      ++equal;
    text += value_text(*type.element, element(k));
    if (equal > 1 && equal * size >= fewest_counted) {
      text += fmt::format(" x{}", equal);
      k += equal;
    } else {
      ++k;
    }
  }
  return text + "]";
}

std::string value_text(const model::data_type& type, std::span<const std::int64_t> cells) {
  if (type.kind == model::data_type::form::array)
    return array_text(type, cells);
  if (type.is_real && model::origin_of_unknown(cells.front()))
    return "?";
  if (type.is_real)
    return fmt::to_string(model::double_of(cells.front()));
  if (type.kind != model::data_type::form::record)
    return scalar_text(cells.front(), type.is_boolean);
  std::vector<std::string> fields;
  fields.reserve(type.fields.size());
  for (const model::data_type::field& part : type.fields)
    fields.push_back(part.name + "=" + value_text(*part.type, cells.subspan(part.offset, part.type->size)));
  return "{" + join(fields, ", ") + "}";
}

/// The values of a state, each as "name=value", by whom they belong to.
struct sorted_values {
  explicit sorted_values(const run_cursor& at) : own(at.run().net->processes.size()) {
    const model_replay& run = at.run();
    const model::network& net = *run.net;
    for (model::process_id p = 0; p < net.processes.size(); ++p)
      ids_.emplace(net.processes[p].name, p);
    for (const model::object* variable : state_variables(net)) {
      const auto first = run.reads_cell.begin() + variable->first;
      const auto last = first + static_cast<std::ptrdiff_t>(variable->type->size);
      add(variable->name, value_text(*variable->type, at.cells_of(*variable)),
          std::find(first, last, true) != last);
    }
    for (std::size_t x = 1; x < net.clock_names.size(); ++x)
      add(net.clock_names[x], time_text(at.clock(x), run.scale), run.reads_clock[x]);
    for (model::process_id p = 0; p < net.processes.size(); ++p)
      if (run.reads_cell[net.processes[p].at])
        read.push_back(net.processes[p].name + "." + at.location(p));
  }

  std::vector<std::string> read;
  /// Without those that are read.
  std::vector<std::string> global;
  /// By process.
  std::vector<std::vector<std::string>> own;

private:
  void add(std::string_view name, const std::string& value, bool is_read) {
    const std::string in_full = fmt::format("{}={}", name, value);
    const std::size_t dot = name.find('.');
    const auto owner = ids_.find(name.substr(0, dot));
    if (dot != std::string_view::npos && owner != ids_.end())
      own[owner->second].push_back(in_full.substr(dot + 1));
    else if (!is_read || read.size() >= most_values_read)
      global.push_back(in_full);
    if (is_read)
      read.push_back(in_full);
  }

  std::map<std::string_view, model::process_id> ids_;
};

/// Processes of one template that follow each other, and are in the same state.
struct process_group {
  model::process_id first;
  model::process_id last;
};

std::vector<process_group> groups_of(const run_cursor& at, const sorted_values& values,
                                     const std::vector<bool>& is_named) {
  const std::vector<model::process>& all = at.run().net->processes;
  const auto template_of = [&](model::process_id p) { return all[p].name.substr(0, all[p].name.find('(')); };
  const auto are_alike = [&](model::process_id p, model::process_id q) {
    return template_of(p) == template_of(q) && is_named[p] == is_named[q] &&
           at.location(p) == at.location(q) && values.own[p] == values.own[q];
  };
  std::vector<process_group> groups;
  for (model::process_id p = 0; p < all.size(); ++p) {
    if (p != 0 && are_alike(p - 1, p))
      groups.back().last = p;
    else
      groups.push_back({.first = p, .last = p});
  }
  std::stable_partition(groups.begin(), groups.end(),
                        [&](const process_group& group) { return is_named[group.first]; });
  return groups;
}

} // namespace

std::string cell_text(const model::program& code, model::cell_id cell, std::int64_t value) {
  return scalar_text(value, is_boolean(code, cell));
}

document::passage state_text(const run_cursor& at, std::span<const std::string> names,
                             std::size_t most_processes, int depth) {
  constexpr std::size_t hang = 4;
  const model::network& net = *at.run().net;
  const sorted_values values(at);
  document::passage text;
  if (!values.read.empty())
    add_wrapped(text, "The property reads: " + abridged(values.read, most_values_read), hang, depth);
  if (!values.global.empty())
    add_wrapped(text, "Global: " + abridged(values.global, most_values), hang, depth);
  const std::vector<process_group> groups = groups_of(at, values, processes_named(net, names));
  std::size_t left_out = net.processes.size();
  for (const process_group& group : std::span(groups).first(std::min(most_processes, groups.size()))) {
    std::string line = net.processes[group.first].name;
    if (group.last != group.first)
      line += " to " + net.processes[group.last].name;
    line += " in " + at.location(group.first);
    if (!values.own[group.first].empty())
      line += ": " + abridged(values.own[group.first], most_values);
    add_wrapped(text, line, hang, depth);
    left_out -= group.last - group.first + 1;
  }
  if (left_out != 0)
    text.add(fmt::format("Left out: {} of the processes. --process puts one first, and --json has them all.",
                         with_thousands(static_cast<std::int64_t>(left_out))),
             depth);
  return text;
}

void add_wrapped(document::passage& out, std::string_view text, std::size_t hang, int depth) {
  std::string line;
  while (line.size() + text.size() > line_width) {
    // Of the places that fit, the last one outside brackets is best, as it keeps a value whole.
    std::size_t cut = 0;
    std::size_t cut_within_value = 0;
    int open_brackets = 0;
    for (std::size_t k = 1; line.size() + k < line_width; ++k) {
      if (text[k - 1] == '[')
        ++open_brackets;
      if (text[k - 1] == ']')
        open_brackets = std::max(0, open_brackets - 1);
      if (!text.substr(k - 1).starts_with(", ") && !text.substr(k - 1).starts_with("; ") &&
          !text.substr(k).starts_with("  {"))
        continue;
      cut_within_value = k;
      if (open_brackets == 0)
        cut = k;
    }
    if (cut < line_width / 3)
      cut = cut_within_value;
    if (cut == 0)
      break;
    out.add(line.append(text.substr(0, cut)), depth);
    text = trim(text.substr(cut));
    line.assign(hang, ' ');
  }
  out.add(line.append(text), depth);
}

} // namespace tdmacheck::replay
