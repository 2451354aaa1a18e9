#include "document/result.hpp"

#include "document/sequence_chart.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::document {

passage& passage::add(std::string text, int depth) {
  lines.push_back({.depth = depth, .text = std::move(text)});
  return *this;
}

passage& passage::add_all(const std::vector<std::string>& texts, int depth) {
  for (const std::string& text : texts)
    add(text, depth);
  return *this;
}

result::result(std::string made_by, demand asked_for)
    : command(std::move(made_by)), wanted(std::move(asked_for)),
      data_(std::make_unique<value>(value::object())) {}

result::result(result&&) noexcept = default;
result& result::operator=(result&&) noexcept = default;
result::~result() = default;

void result::add_fact(std::string name, std::string text, audience shown_to) {
  facts.push_back({.name = std::move(name), .text = std::move(text), .shown_to = shown_to});
}

void result::add(passage text, audience shown_to) {
  if (!text.lines.empty())
    body.push_back({.content = std::move(text), .shown_to = shown_to});
}

void result::add(table cells, audience shown_to) {
  body.push_back({.content = std::move(cells), .shown_to = shown_to});
}

void result::add(picture drawn) {
  body.push_back({.content = std::move(drawn), .shown_to = audience::reviewer});
}

void result::add(sequence_chart drawn) {
  body.push_back(
      {.content = std::make_shared<const sequence_chart>(std::move(drawn)), .shown_to = audience::reviewer});
}

void result::add_heading(std::string title) {
  body.push_back({.content = heading{std::move(title)}, .shown_to = audience::reviewer});
}

void result::add_sentence(std::string text, audience shown_to) {
  passage alone;
  alone.add(std::move(text));
  add(std::move(alone), shown_to);
}

void result::add_appendix(std::string title, std::string caption, table cells) {
  appendix.push_back({.content = heading{std::move(title)}});
  appendix.push_back({.content = passage().add(std::move(caption))});
  appendix.push_back({.content = std::move(cells)});
}

void result::continue_with(passage text) {
  if (!text.lines.empty())
    body.push_back({.content = std::move(text), .continues = true});
}

void result::continue_with(table cells) { body.push_back({.content = std::move(cells), .continues = true}); }

} // namespace tdmacheck::document
