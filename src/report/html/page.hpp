#pragma once

#include "support/settings.hpp"
#include "support/text.hpp"
#include "support/verdict.hpp"

namespace tdmacheck::report::html {

/// Okabe and Ito's colours, which people with any common colour blindness tell apart. Each use also differs
/// in width, dash or pattern, for print.
inline constexpr std::string_view blue = "#0072b2";
inline constexpr std::string_view sky = "#a9d6f2";
inline constexpr std::string_view orange = "#e69f00";
inline constexpr std::string_view vermilion = "#d55e00";
inline constexpr std::string_view purple = "#a8467c";
inline constexpr std::string_view grey = "#a0a6ad";

/// Users' text as text, in an element or a quoted attribute.
std::string escaped(std::string_view text);
inline std::string label(std::string_view text, std::size_t most) { return escaped(shortened(text, most)); }

std::string paragraph(std::string_view text);
std::string preformatted(std::string_view text);
std::string section(std::string_view title, std::string_view markup);
std::string table(std::span<const std::vector<std::string>> rows_below_header);
std::string svg(double width, double height, std::string_view description, std::string_view markup);
/// A sample drawn in a box of 36 by 14, with what it means.
std::string legend_entry(std::string_view sample, std::string_view meaning);

/// All is plain text but the body.
struct page {
  std::string command;
  verdict tone;
  std::string headline;
  std::vector<std::string> assumptions;
  std::vector<std::pair<std::string, std::string>> configuration;
  notes remarks;
  /// All that the result depends on; the page shows its digest.
  std::string inputs;
  std::string body{};
};

/// One file that loads nothing and runs nothing.
std::string text_of(const page& content);

} // namespace tdmacheck::report::html
