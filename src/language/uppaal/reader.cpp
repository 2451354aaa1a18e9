#include "language/uppaal/reader.hpp"

#include "language/uppaal/context.hpp"
#include "support/text.hpp"

#include <boost/algorithm/string/erase.hpp>

#include <sstream>

namespace tdmacheck::language {
syntax::document read_xta(source text) {
  return parsed(std::move(text), detail::part::model).document;
}

syntax::query read_query(source text) {
  const position start{
      std::make_shared<const source>(text),
      static_cast<std::uint32_t>(std::min(text.text.find_first_not_of(" \t\n"), text.text.size()))};
  try {
    return parsed(std::move(text), detail::part::query).query;
  } catch (const input_error&) {
    const std::string rest = start.file->text.substr(start.offset);
    for (const auto& [kind, openings] : {std::pair{"statistical queries", "Pr[ Pr( simulate E[<= E[#"},
                                         {"strategy and control queries",
                                          "control strategy minE maxE minPr maxPr saveStrategy loadStrategy"},
                                         {"'bounds' queries", "bounds"},
                                         {"scenario queries", "sat:"}})
      for (const std::string& opening : split(openings, " "))
        if (boost::erase_all_copy(rest, " ").starts_with(opening))
          start.refuse("{} are not supported", kind);
    if (rest.starts_with("E[") &&
        (rest.find("max:") != std::string::npos || rest.find("min:") != std::string::npos))
      start.refuse("statistical queries are not supported");
    throw;
  }
}

std::string without_comments(const source& file) {
  std::string text = file.text;
  for (std::size_t k = text.find('/'); k != std::string::npos; k = text.find('/', k + 1)) {
    const bool block = text.compare(k, 2, "/*") == 0;
    if (!block && text.compare(k, 2, "//") != 0)
      continue;
    const std::size_t close = block ? text.find("*/", k + 2) : std::min(text.find('\n', k), text.size());
    if (close == std::string::npos)
      position{std::make_shared<const source>(file), static_cast<std::uint32_t>(k)}.refuse(
          "this comment is never closed");
    for (const std::size_t end = block ? close + 2 : close; k < end; ++k)
      text[k] = text[k] == '\n' ? '\n' : ' ';
    --k;
  }
  return text;
}

std::vector<source> split_queries(const source& file) {
  std::vector<source> queries;
  std::istringstream lines(without_comments(file));
  bool continued = false;
  std::size_t number = file.first_line;
  for (std::string line; std::getline(lines, line); ++number) {
    if (!continued && trim(line).empty())
      continue;
    if (!continued)
      queries.push_back({file.name, "", number});
    continued = trim(line).ends_with('\\');
    queries.back().text += continued ? line.substr(0, line.rfind('\\')) + "\n" : line;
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
