#pragma once

#include "support/input_error.hpp"
#include "support/numbers.hpp"

#include <filesystem>
#include <map>
#include <span>
#include <vector>

namespace tdmacheck {

/// One value as the user gave it, with where it came from.
struct setting {
  std::string key;
  std::string text;
  /// "file:line", or empty for a flag.
  std::string origin{};
  /// What a relative path in it is relative to.
  std::filesystem::path base{};

  [[nodiscard]] std::filesystem::path path() const { return base / text; }
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] decimal number() const;
  /// The position of the value among `names`, whatever its letter case.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string> names) const;

  /// "--guard 0", or "file:3: guard = 0".
  [[nodiscard]] std::string label() const;
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    throw input_error("{}: {}", label(), fmt::format(format, std::forward<Args>(args)...));
  }
};

/// What the reader of an input decided that the user should know.
using notes = std::vector<std::string>;

class settings;

/// A flag, which is also a key of a configuration file.
struct option {
  std::string name;
  /// What the help calls its value. Empty for a switch.
  std::string value{};
  std::string help{};
  char letter = 0;
  /// Its values add up, instead of the last one counting.
  bool repeats = false;
  /// Its value may be a file that is read, and so must not be overwritten.
  bool names_input = false;
  /// Erases what the flag replaces under another name in a configuration file.
  void (*drop_replaced)(settings& file, const setting& flag) = nullptr;
};

/// The values of a configuration file and of the flags over it, by long flag name.
class settings {
public:
  /// Reads a TOML file that may hold only `known` keys.
  static settings from_file(const std::filesystem::path& file, std::span<const option> known);

  void set(setting value) { values_.insert_or_assign(std::string(value.key), std::move(value)); }
  void erase(const std::string& key) { values_.erase(key); }
  /// Takes each of `flags`, and drops what they replace under another name.
  void override_with(const settings& flags, std::span<const option> known);

  [[nodiscard]] const setting* find(std::string_view key) const;
  /// Whether a switch is on.
  [[nodiscard]] bool is_set(std::string_view key) const;
  /// The values of a flag that may be repeated, which are kept a line each.
  [[nodiscard]] std::vector<setting> each(std::string_view key) const;
  [[nodiscard]] const setting& required(std::string_view key) const;
  [[nodiscard]] const std::map<std::string, setting, std::less<>>& all() const { return values_; }

private:
  std::map<std::string, setting, std::less<>> values_;
};

} // namespace tdmacheck
