#pragma once

#include "language/syntax.hpp"

#include <map>
#include <span>

namespace tdmacheck::model {

/// Values, row by row, as the initialiser of a constant with these dimensions.
std::string initialiser(std::span<const std::int64_t> values, std::span<const std::size_t> dimensions);

/// What an exported model has in place of its own.
struct replacements {
  /// Of global constants, by name.
  std::map<std::string, std::string> initialisers{};
  std::string_view query{};
  /// For the head of the declarations.
  std::vector<std::string> comments{};
};

/// A model that was read from XTA, as UPPAAL's XML. Declarations and labels keep their text, comments
/// included.
std::string write_xml(const language::syntax::document& written, const replacements& given);

/// The same for one that was read from `xml`, whose layout stays too. The comments that an earlier export put
/// at its head are dropped.
std::string rewrite_xml(const std::string& xml, const language::syntax::document& written,
                        const replacements& given);

} // namespace tdmacheck::model
