#include "support/settings.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <toml++/toml.h>

#include <algorithm>

namespace tdmacheck {
namespace {

/// Finds numbers as they stand in the file, because a double would round them. It goes on from the last one,
/// so that a long list is read once.
class written_numbers {
public:
  explicit written_numbers(std::string_view text) : text_(text) {}

  std::string at(const toml::source_position& wanted) {
    if (wanted < position_)
      *this = written_numbers(text_);
    for (; position_.line < wanted.line; position_ = {position_.line + 1, 1})
      offset_ = text_.find('\n', offset_) + 1;
    for (; position_.column < wanted.column; ++position_.column) // Columns count code points.
      do
        ++offset_;
      while (!begins_letter(text_[offset_]));
    std::string number(text_.substr(offset_, text_.find_first_of(" \t\n,]#", offset_) - offset_));
    std::erase(number, '_');
    return number;
  }

private:
  std::string_view text_;
  std::size_t offset_ = 0;
  toml::source_position position_{1, 1};
};

std::string text_of(const toml::node& value, written_numbers& numbers, const setting& within,
                    std::string_view separator) {
  if (const auto* text = value.as_string())
    return std::string(trim(text->get()));
  if (const auto* integer = value.as_integer())
    return std::to_string(integer->get());
  if (value.is_floating_point())
    return numbers.at(value.source().begin);
  if (const auto* truth = value.as_boolean())
    return fmt::format("{}", truth->get());
  if (!value.is_array())
    throw input_error("{}: {} must be a number, a text in quotes or a list", within.origin, within.key);
  std::vector<std::string> items;
  for (const toml::node& item : *value.as_array())
    items.push_back(text_of(item, numbers, within, separator));
  return join(items, separator);
}

/// The position of the last letter of the quoted text that begins at `start`.
std::size_t end_of_quotation(std::string_view text, std::size_t start) {
  const char mark = text[start];
  constexpr std::size_t multiline_marks = 3;
  std::size_t marks = 1;
  if (text.substr(start).starts_with(std::string(multiline_marks, mark)))
    marks = multiline_marks;
  const std::string closing(marks, mark);
  std::size_t k = start + marks;
  for (; k < text.size() && !text.substr(k).starts_with(closing); ++k)
    if (mark == '"' && text[k] == '\\')
      ++k;
  if (marks == 1)
    return k;
  // The text's own quotes may stand just before the closing three.
  return std::min(text.find_first_not_of(mark, k), text.size()) - 1;
}

/// toml++ recurses without a limit on the parts of a dotted key.
void check_key_depth(std::string_view text, const std::filesystem::path& file) {
  constexpr int most_dots = 10;
  int dots = 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char letter = text[k];
    if (letter == '#')
      k = std::min(text.find('\n', k), text.size()) - 1;
    else if (letter == '"' || letter == '\'')
      k = end_of_quotation(text, k);
    else if (letter == ',' || letter == '\n')
      dots = 0;
    else if (letter == '.' && ++dots > most_dots)
      throw input_error("{}:{}: this is not a plain key = value, with texts and ranges in quotes",
                        file.string(), 1 + std::ranges::count(text.substr(0, k), '\n'));
  }
}

std::string suggestion(std::string_view written, const std::string& key, std::span<const option> known) {
  std::vector<std::string> names;
  for (const option& each : known) {
    if (written == std::string_view(&each.letter, 1))
      return each.name;
    names.push_back(each.name);
  }
  return nearest(key, names);
}

} // namespace

std::string setting::label() const {
  constexpr std::size_t usual_length = 60;
  constexpr std::size_t longest_item = 200;
  constexpr std::string_view ellipsis = "...";
  std::string shown = text;
  if (text.size() > usual_length) { // A list is cut between two items.
    shown.resize(std::min({text.rfind(',', usual_length - ellipsis.size()), longest_item, text.size()}));
    shown += ellipsis;
  }
  if (origin.empty())
    return fmt::format("--{} {}", key, shown);
  return fmt::format("{}: {} = {}", origin, key, shown);
}

decimal setting::number() const {
  if (const std::optional<decimal> value = parse_decimal(trim(text)))
    return *value;
  if (!text.empty() && text.find_first_not_of("0123456789.eE+-") == std::string::npos &&
      text.find("..") == std::string::npos)
    refuse("the number is malformed, too large or too fine: the limit is 18 digits");
  refuse("expected one number, such as 20 or 30.5");
}

std::int64_t setting::integer(std::int64_t least, std::int64_t most) const {
  const decimal value = number();
  if (value.places != 0)
    refuse("{} must be a whole number", key);
  if (value.digits < least)
    refuse("{} must be at least {}", key, least);
  if (value.digits > most)
    refuse("the number is too large: the limit of {} is {}", key, with_thousands(most));
  return value.digits;
}

std::size_t setting::choice(std::initializer_list<std::string> names) const {
  const auto* found = std::ranges::find(names, lower_case(text));
  if (found == names.end())
    refuse("{} must be one of {}", key, join(names, ", "));
  return static_cast<std::size_t>(found - names.begin());
}

settings settings::from_file(const std::filesystem::path& file, std::span<const option> known) {
  const std::string text = read_text(file);
  check_key_depth(text, file);
  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw input_error("{}:{}: this is not TOML (key = value, with texts and ranges in quotes): {}",
                      file.string(), error.source().begin.line, error.description());
  }
  settings result;
  written_numbers numbers(text);
  for (const auto& [written, value] : document) {
    setting entry{lower_case(written.str()),
                  {},
                  fmt::format("{}:{}", file.string(), written.source().begin.line),
                  file.parent_path()};
    std::ranges::replace(entry.key, '_', '-');
    const auto flag = std::ranges::find(known, entry.key, &option::name);
    if (flag == known.end())
      throw input_error("{}: unknown key '{}' for this command; did you mean '{}'?", entry.origin,
                        written.str(), suggestion(written.str(), entry.key, known));
    if (result.find(entry.key) != nullptr)
      throw input_error("{}: {} is given twice", entry.origin, entry.key);
    entry.text = text_of(value, numbers, entry, flag->repeats ? "\n" : ",");
    if (entry.text.empty())
      throw input_error("{}: {} has no value", entry.origin, entry.key);
    result.set(std::move(entry));
  }
  return result;
}

void settings::override_with(const settings& flags, std::span<const option> known) {
  for (const option& each : known)
    if (const setting* flag = flags.find(each.name); flag != nullptr && each.drop_replaced != nullptr)
      each.drop_replaced(*this, *flag);
  for (const auto& entry : flags.values_)
    set(entry.second);
}

const setting* settings::find(std::string_view key) const {
  const auto found = values_.find(key);
  if (found == values_.end())
    return nullptr;
  return &found->second;
}

bool settings::is_set(std::string_view key) const {
  const setting* found = find(key);
  return found != nullptr && found->choice({"false", "true"}) == 1;
}

std::vector<setting> settings::each(std::string_view key) const {
  std::vector<setting> items;
  if (const setting* all = find(key))
    for (const std::string& line : split(all->text, "\n"))
      items.push_back({.key = all->key, .text = line, .origin = all->origin, .base = all->base});
  return items;
}

const setting& settings::required(std::string_view key) const {
  if (const setting* found = find(key))
    return *found;
  throw input_error("{0} is missing: give --{0}, or a configuration file with that key", key);
}

} // namespace tdmacheck
