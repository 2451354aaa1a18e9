#include "language/uppaal/reader.hpp"

#include "language/uppaal/context.hpp"
#include "language/uppaal/query.hpp"
#include "support/text.hpp"

#include <boost/algorithm/string/erase.hpp>

#include <sstream>

namespace tdmacheck::language {
namespace {

/// Names the kind of a query that did not parse, if it is one of UPPAAL's that we do not support.
void refuse_if_unsupported(const source& query) {
  const std::size_t offset = std::min(query.text.find_first_not_of(" \t\n"), query.text.size());
  const position start{.file = std::make_shared<const source>(query),
                       .offset = static_cast<std::uint32_t>(offset)};
  const std::string rest = query.text.substr(offset);
  for (const auto& [kind, openings] :
       {std::pair{"statistical queries", "Pr[ Pr( simulate E[<= E[#"},
        {"strategy and control queries", "control strategy minE maxE minPr maxPr saveStrategy loadStrategy"},
        {"'bounds' queries", "bounds"},
        {"scenario queries", "sat:"}})
    for (const std::string& opening : split(openings, " "))
      if (boost::erase_all_copy(rest, " ").starts_with(opening))
        start.refuse("{} are not supported", kind);
  if (rest.starts_with("E[") &&
      (rest.find("max:") != std::string::npos || rest.find("min:") != std::string::npos))
    start.refuse("statistical queries are not supported");
}

std::vector<std::string> operand_texts_of(const detail::reading& read) {
  if (read.bound_quantities.empty())
    return {};
  std::vector<std::string> texts{"true"};
  if (read.bound_condition)
    texts.front() = on_one_line({.text = read.bound_condition->text()});
  for (const position& quantity : read.bound_quantities)
    texts.push_back(on_one_line({.text = quantity.text()}));
  return texts;
}

/// The text with blanks for its comments, and `line_break` for each end of a line inside one.
std::string blank_comments(const source& file, std::string_view line_break) {
  const std::string& text = file.text;
  std::string result;
  for (std::size_t k = 0; k < text.size();) {
    std::size_t end = 0;
    if (text.compare(k, 2, "//") == 0) {
      end = std::min(text.find('\n', k), text.size());
    } else if (text.compare(k, 2, "/*") == 0) {
      const std::size_t close = text.find("*/", k + 2);
      if (close == std::string::npos)
        position{std::make_shared<const source>(file), static_cast<std::uint32_t>(k)}.refuse(
            "this comment is never closed");
      end = close + 2;
    } else {
      result += text[k++];
    }
    for (; k < end; ++k)
      result += text[k] == '\n' ? line_break : " ";
  }
  return result;
}

} // namespace

syntax::document read_xta(source text) { return parsed(std::move(text), detail::part::model).document; }

written_query read_written_query(source text) {
  const source kept = text;
  try {
    detail::reading read = parsed(std::move(text), detail::part::query);
    std::vector<std::string> texts = operand_texts_of(read);
    return {.tree = std::move(read.query), .operand_texts = std::move(texts)};
  } catch (const input_error&) {
    refuse_if_unsupported(kept);
    throw;
  }
}

syntax::query read_query(source text) { return read_written_query(std::move(text)).tree; }

std::string without_comments(const source& file) { return blank_comments(file, "\n"); }

std::string on_one_line(const source& text) { return join(split(without_comments(text), "\n"), " "); }

std::vector<source> split_queries(const source& file) {
  std::vector<source> queries;
  // The end of a line inside a comment ends no query, just as one after a backslash.
  std::istringstream lines(blank_comments(file, "\\\n"));
  bool in_query = false;
  std::size_t number = file.first_line;
  for (std::string line; std::getline(lines, line); ++number) {
    const bool continued = trim(line).ends_with('\\');
    if (continued)
      line = line.substr(0, line.find_last_not_of("\\ \t\r") + 1) + "\n";
    if (!in_query && trim(line).empty())
      continue;
    if (!in_query)
      queries.push_back({file.name, "", number});
    queries.back().text += line;
    in_query = continued;
  }
  return queries;
}

std::vector<syntax::declaration> read_declarations(source text) {
  return parsed(std::move(text), detail::part::declarations).document.declarations;
}

std::vector<syntax::proof_statement> read_proof(source text) {
  return parsed(std::move(text), detail::part::proof).proof;
}

} // namespace tdmacheck::language
