#include "support/text.hpp"

#include "support/significant_digits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace tdmacheck {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

} // namespace

std::string_view trim(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\n", "\r", "\u00A0"}) {
      if (text.starts_with(space))
        text.remove_prefix(space.size());
      if (text.ends_with(space))
        text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z')
      letter = static_cast<char>(letter - 'A' + 'a');
  return lower;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const std::string_view piece = trim(text.substr(0, end)); !piece.empty())
      pieces.emplace_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string enumerate(std::span<const std::string> items, std::size_t most) {
  if (items.size() > most)
    return fmt::format("{} and {} more", join(items.first(most), ", "), items.size() - most);
  if (items.size() < 2)
    return join(items, "");
  return fmt::format("{} and {}", join(items.first(items.size() - 1), ", "), items.back());
}

std::string with_thousands(std::int64_t number) {
  if (number < 0)
    return "-" + fmt::to_string(fmt::group_digits(-number));
  return fmt::to_string(fmt::group_digits(number));
}

std::string counted(std::int64_t count, std::string_view noun) {
  if (count == 1)
    return fmt::format("1 {}", noun);
  return fmt::format("{} {}s", with_thousands(count), noun);
}

std::string upper_bound_text(double bound) { return fmt::format("{:g}", rounded_up(bound, 3)); }
std::string lower_bound_text(double bound) { return fmt::format("{:g}", rounded_down(bound, 3)); }

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size())
    return std::nullopt;
  return value;
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  // The distance takes quadratic time, and a name may be of any length.
  constexpr std::size_t letters_compared = 64;
  const auto best = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    return edit_distance(word.substr(0, letters_compared),
                         std::string_view(candidate).substr(0, letters_compared));
  });
  if (best == candidates.end())
    return std::string();
  return *best;
}

std::string shortened(std::string_view text, std::size_t most) {
  std::vector<std::size_t> starts;
  for (std::size_t k = 0; k < text.size(); ++k)
    if (begins_letter(text[k]))
      starts.push_back(k);
  if (starts.size() <= most)
    return std::string(text);
  return fmt::format("{}…{}", text.substr(0, starts[most / 3]),
                     text.substr(starts[starts.size() - (most - 1 - most / 3)]));
}

} // namespace tdmacheck
