#include "render/html/page.hpp"
#include "render/json/json.hpp"
#include "render/text/text.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;

namespace {

/// With `words` wherever a document can hold text.
document::result filled_with(const std::string& words) {
  document::result shown("check");
  shown.headline = words;
  shown.add_fact(words, words);
  shown.add_heading(words);
  shown.add_sentence(words);
  shown.add(document::table{.columns = {{words}},
                            .rows = {{document::table::cell(words, document::tone::bad, words)}}});
  document::picture drawn{.description = words, .width = 9, .height = 9};
  drawn.shapes.push_back({.outline = document::label{words, {1, 1}}, .role = words, .note = words});
  drawn.legend.push_back({drawn.shapes.back(), words});
  drawn.explorable = {.nodes = {{words, words, words, {1, 1}}},
                      .links = {{{0, 0}, words}},
                      .selections = {{words, {{0, 0}}}}};
  shown.add(std::move(drawn));
  shown.add_appendix(words, words, {});
  shown.data()["words"] = words;
  return shown;
}

} // namespace

TEST_CASE("text in a document stays text in every form") {
  const std::string words = "<b x=\"'>&{}";
  const document::result shown = filled_with(words);
  CHECK(render::as_text(shown).starts_with(words + "\n"));
  CHECK(nlohmann::json::parse(render::as_json(shown))["words"] == words);
  const std::string page = render::as_html(shown);
  CHECK(page.find("b x=&#34;") != std::string::npos);
  CHECK(page.find("<b x") == std::string::npos);
  CHECK(page.find("x=\"'") == std::string::npos);
}

TEST_CASE("each audience gets its own parts") {
  document::result shown("check");
  shown.add_sentence("for all");
  shown.add_sentence("for a user", document::audience::user);
  shown.add_sentence("for a reviewer", document::audience::reviewer);
  CHECK(render::as_text(shown) == "for all\n\nfor a user\n");
  const std::string page = render::as_html(shown);
  CHECK(page.find("for a reviewer") != std::string::npos);
  CHECK(page.find("for a user") == std::string::npos);
}
