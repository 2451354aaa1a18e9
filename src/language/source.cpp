#include "language/source.hpp"

#include <algorithm>

namespace tdmacheck::language {
namespace {

std::string_view line_up_to(const position& where) {
  const std::string_view before = std::string_view(where.file->text).substr(0, where.offset);
  return before.substr(before.rfind('\n') + 1);
}

} // namespace

std::string position::label() const {
  if (!file)
    return "model";
  const std::string_view before = std::string_view(file->text).substr(0, offset);
  const auto breaks = static_cast<std::size_t>(std::ranges::count(before, '\n'));
  return fmt::format("{}:{}:{}", file->name, file->first_line + breaks,
                     line_up_to(*this).size() + (breaks == 0 ? file->first_column : 1));
}

std::string position::describe(std::string_view message) const {
  if (!file)
    return std::string(message);
  constexpr std::size_t context = 100;
  std::string_view before = line_up_to(*this);
  before.remove_prefix(before.size() - std::min(before.size(), context));
  std::string_view after =
      std::string_view(file->text).substr(std::min<std::size_t>(offset, file->text.size()));
  after = after.substr(0, std::min(after.find('\n'), context));
  std::string indent(before);
  std::ranges::replace_if(
      indent, [](char letter) { return letter != '\t'; }, ' ');
  return fmt::format("{}: {}\n  {}{}\n  {}^", label(), message, before, after, indent);
}

} // namespace tdmacheck::language
