#include "network/readers/legend.hpp"

#include "network/readers/vocabulary.hpp"
#include "support/cell_numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::network {
namespace {

constexpr std::size_t max_fields = 10'000;
constexpr std::size_t max_value_length = 2'000;

struct named_role {
  std::string_view name;
  role meaning;
  bool of_links;
};

/// Those that --column can give.
constexpr std::array<named_role, 10> named_roles{{{"source", role::source, true},
                                                  {"target", role::target, true},
                                                  {"ratio", role::ratio, true},
                                                  {"weak", role::weak, true},
                                                  {"node", role::node, false},
                                                  {"x", role::x, false},
                                                  {"y", role::y, false},
                                                  {"z", role::z, false},
                                                  {"ppm", role::ppm, false},
                                                  {"sync-period", role::sync_period, false}}};

bool suits(role meaning, subject of) {
  const auto* named = std::ranges::find(named_roles, meaning, &named_role::meaning);
  return named == named_roles.end() || (of != subject::graph && named->of_links == (of == subject::arc));
}

/// As it is typed in a shell.
std::string quoted(const std::string& name) {
  if (name.find_first_of(" \n()[]{}<>|&;*?$#\"") == std::string::npos)
    return name;
  return fmt::format("'{}'", join(split(name, "\n"), " "));
}

} // namespace

std::string comparable(std::string_view name) { return join(split(lower_case(name), " \n"), " "); }

std::string_view role_values::operator[](role wanted) const {
  for (const auto& [of, text] : values_)
    if (of == wanted)
      return text;
  return {};
}

void role_values::set(role of, std::string_view text) {
  std::erase_if(values_, [&](const auto& value) { return value.first == of; });
  values_.emplace_back(of, text);
}

void role_values::override_with(const role_values& newer) {
  for (const auto& [of, text] : newer.values_)
    set(of, text);
}

std::string field::description() const {
  if (named)
    return fmt::format("'{:.80}'", name);
  return "column " + name;
}

legend::legend(std::string file, const settings& given) : file_(std::move(file)) {
  for (const setting& flag : given.each("column")) {
    const std::size_t mark = flag.text.find('=');
    const std::string name = comparable(flag.text.substr(0, mark));
    const auto* named = std::ranges::find(named_roles, name, &named_role::name);
    if (mark == std::string::npos || named == named_roles.end())
      flag.refuse("expected ROLE=NAME, where the role is source, target, ratio, weak, node, x, y, z, ppm or "
                  "sync-period");
    choose(flag, flag.text.substr(mark + 1), named->meaning);
  }
  for (const setting& flag : given.each("ignore"))
    choose(flag, flag.text, role::unused);
}

void legend::choose(const setting& flag, std::string_view name, role meaning) {
  for (const choice& earlier : choices_)
    if (earlier.name == comparable(name) && earlier.meaning != meaning)
      flag.refuse("this contradicts {}", earlier.flag.label());
  choices_.push_back({.flag = flag, .name = comparable(name), .meaning = meaning});
}

role legend::role_of(subject of, std::string_view name) const {
  for (const choice& chosen : choices_)
    if (chosen.name == comparable(name) && suits(chosen.meaning, of))
      return chosen.meaning;
  const role usual = usual_role(of, name);
  if (usual == role::unused || !is_given(usual))
    return usual;
  // --column has given its role to another.
  if (usual == role::node)
    return role::label;
  return role::unknown;
}

bool legend::is_given(role wanted) const {
  return std::ranges::count(choices_, wanted, &choice::meaning) != 0;
}

const field* legend::find(role wanted) const {
  const auto found = std::ranges::find(fields_, wanted, &field::meaning);
  return found == fields_.end() ? nullptr : &*found;
}

field& legend::add(field added) {
  if (fields_.size() == max_fields)
    throw input_error("{}: there are more than the limit of {} columns or attributes", file_, max_fields);
  if (const field* rival = added.meaning > role::label ? find(added.meaning) : nullptr) {
    if (added.meaning == role::node)
      added.meaning = role::label;
    else
      throw input_error("{}: both {} and {} may mean the same; rename one, or give --ignore with its name",
                        file_, rival->description(), added.description());
  }
  if (added.meaning == role::sync_period)
    added.time_unit = time_unit_of(added.name);
  return fields_.emplace_back(std::move(added));
}

field& legend::attribute(subject of, std::string_view name) {
  field*& known = attributes_[{of, lower_case(name)}];
  if (known == nullptr)
    known = &add({.name = std::string(name), .of = of, .meaning = role_of(of, name)});
  return *known;
}

field& legend::column(subject of, std::string_view name, std::size_t index) {
  const std::string called = name.empty() ? std::to_string(index + 1) : std::string(name);
  return add({.name = called, .of = of, .meaning = role_of(of, called), .named = !name.empty()});
}

void legend::take(role_values& into, const field& from, std::string_view value, std::size_t line) {
  value = trim(value);
  if (from.meaning == role::unknown && is_value(value))
    refuse(from, value, line);
  if (from.meaning < role::node)
    return;
  if (value.size() > max_value_length)
    throw input_error("{}: a value of {} is longer than the limit of {} letters", where(line),
                      from.description(), max_value_length);
  std::string& kept = texts_.emplace_back(value);
  const bool in_percent = from.meaning == role::ratio && from.name.find('%') != std::string::npos;
  if (in_percent && !kept.empty() && !kept.ends_with('%'))
    kept += '%';
  if (!from.time_unit.empty() && looks_numeric(kept))
    kept += from.time_unit;
  into.set(from.meaning, kept);
}

void legend::leave_unused(role idle) {
  for (field& each : fields_)
    if (each.meaning == idle)
      each.meaning = role::unused;
}

void legend::refuse(const field& unclear, std::string_view value, std::size_t line) const {
  const std::string name = quoted(unclear.name);
  std::string advice = "it is not understood; give";
  const bool speaks_of_ppm = lower_case(unclear.name).find("ppm") != std::string::npos;
  const bool speaks_of_period = lower_case(unclear.name).find("period") != std::string::npos;
  if (speaks_of_ppm && (unclear.of == subject::arc || unclear.of == subject::graph))
    advice = "a tolerance belongs to a node; give --ppm or --per-node, with";
  else if (speaks_of_period && unclear.of != subject::arc && unclear.of != subject::graph)
    advice = fmt::format("it is not understood; give --column sync-period={} if it is each node's period, or",
                         name);
  else if (speaks_of_ppm || unclear.of == subject::device)
    advice =
        fmt::format("it is not understood; give --column ppm={} if it is each crystal's tolerance, or", name);
  else if (unclear.meaning == role::weight)
    advice = "a weight may say that a link is none; give --threshold if it is a delivery ratio, or";
  else if (unclear.of == subject::arc)
    advice = fmt::format("it is not understood; give --column ratio={} and --threshold if it says how well a "
                         "link delivers, or",
                         name);
  else if (unclear.of == subject::place)
    advice = fmt::format("it is not understood; give --column z={0} if it is a height, --column node={0} if "
                         "it names the nodes, or",
                         name);
  throw input_error("{}: {} has the value '{:.40}', and {} --ignore {} to check without it", where(line),
                    unclear.description(), value, advice, name);
}

void legend::excuse(std::span<const setting> flags) {
  for (choice& chosen : choices_)
    chosen.excused = std::ranges::count(flags, chosen.flag.text, &setting::text) != 0;
}

void legend::check_flags() const {
  std::vector<std::string> all;
  all.reserve(fields_.size());
  for (const field& each : fields_)
    all.push_back(each.description());
  for (const choice& chosen : choices_)
    if (!chosen.excused && std::ranges::none_of(fields_, [&](const field& each) {
          return comparable(each.name) == chosen.name && suits(chosen.meaning, each.of);
        }))
      chosen.flag.refuse("{} has no such column or attribute; it has {}", file_,
                         all.empty() ? "none" : enumerate(all));
}

void legend::list_unused(notes& remarks) const {
  std::vector<std::string> unused;
  for (const field& each : fields_)
    if (each.meaning <= role::label && std::ranges::count(unused, each.description()) == 0)
      unused.push_back(each.description());
  if (!unused.empty())
    remarks.push_back(fmt::format("Unused in {}: {}.", file_, enumerate(unused, max_fields)));
}

std::string legend::where(std::size_t line) const {
  if (line == 0)
    return file_;
  return fmt::format("{}:{}", file_, line);
}

} // namespace tdmacheck::network
