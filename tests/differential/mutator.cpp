#include "differential/mutator.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

#include <regex>

namespace tdmacheck::test {
namespace {

struct match {
  std::size_t begin;
  std::size_t length;
  std::vector<std::string> groups;
};

template <class Item>
Item one_of(const std::vector<Item>& items, random& draw) {
  return items.at(draw.between<std::size_t>(0, std::ssize(items) - 1));
}

std::vector<match> matches(const std::string& text, const std::string& pattern) {
  std::vector<match> all;
  const std::regex compiled(pattern);
  for (std::sregex_iterator each(text.begin(), text.end(), compiled), end; each != end; ++each)
    all.push_back({static_cast<std::size_t>(each->position()),
                   static_cast<std::size_t>(each->length()),
                   {each->begin(), each->end()}});
  return all;
}

/// The global declarations, each with its type, name and dimensions.
std::vector<match> globals_of(const std::string& model) {
  return matches(model, R"(\n((?:const )?(?:bool|int(?:\[[^\]]*\])?)) (\w+)((?:\[N\])*)[ ;])");
}

void insert_after(std::string& model, const std::string& pattern, const std::string& text, random& draw) {
  if (const std::vector<match> places = matches(model, pattern); !places.empty()) {
    const match place = one_of(places, draw);
    model.insert(place.begin + place.length, text);
  }
}

void shadow(std::string& model, random& draw) {
  const match global = one_of(globals_of(model), draw);
  const std::string& name = global.groups[2];
  const std::string& dimensions = global.groups[3];
  const std::string start_of_template = R"(process \w+\([^)]*\) \{)";
  const std::int64_t value = draw.between(0, 3);
  switch (draw.between(0, 5)) {
  case 0:
  case 1: {
    const bool needs_value = global.groups[1].starts_with("const");
    const std::string initial = needs_value ? fmt::format(" = {}", value) : "";
    insert_after(model, start_of_template,
                 fmt::format(" {} {}{}{};", global.groups[1], name, dimensions, initial), draw);
    break;
  }
  case 2: {
    const std::string initial = dimensions.empty() ? fmt::format(" = {}", value) : "[3] = {0, 1, 1}";
    insert_after(model, start_of_template, fmt::format(" const int {}{};", name, initial), draw);
    break;
  }
  case 3:
    insert_after(model, start_of_template, fmt::format(" bool may_enter() {{ return {}; }}", value), draw);
    break;
  case 4: model = std::regex_replace(model, std::regex(R"(\bj\b)"), draw.one_in(2) ? "i" : name); break;
  default: model = std::regex_replace(model, std::regex(R"(\bamount\b)"), name);
  }
}

void reorder(std::string& model, random& draw) {
  const std::vector<match> lists = matches(model, R"((assign|system) ([^;]*,[^;]*);)");
  const match list = one_of(lists, draw);
  std::vector<std::string> items = split(list.groups[2], ",");
  std::swap(items.at(draw.between<std::size_t>(1, std::ssize(items) - 1)), items[0]);
  model.replace(list.begin, list.length, fmt::format("{} {};", list.groups[1], join(items, ", ")));
}

void change(std::string& model, random& draw) {
  struct edit {
    const char* pattern;
    std::vector<std::string> replacements;
  };
  static const std::vector<edit> edits{
      {" (<=|>=|<|>|==|!=) ", {" <= ", " >= ", " < ", " > ", " == ", " != "}},
      {" && ", {" || ", " && !"}},
      {"guard [^;]*;", {"", "guard true;"}},
      {R"(\b(true|false)\b)", {"true", "false", "2"}},
      {R"(\b[01](?=[,;)]))", {"0", "1", "2"}},
      {R"(\b[AB]\b(?! =))", {"A", "B", "(A + 1)", "(B - 1)", "K"}},
      {R"( [-+]?= (?=[^;]*; \}))", {" = ", " += ", " -= "}},
      {R"(\[[ij]\](?![?!]))", {"[i]", "[j]"}},
      {R"((urgent|commit) \w+;|broadcast |return;)", {""}},
      {R"(\b(pid|me|holder|NONE)\b(?=[\];]))", {"0", "1", "(N - 1)", "N"}},
      {R"(int\[[01], N[^\]]*\])", {"int[0, N]", "int[1, N]", "int[0, N - 1]"}},
      {R"( [-+] )", {" + ", " - "}},
  };
  const edit chosen = one_of(edits, draw);
  if (const std::vector<match> places = matches(model, chosen.pattern); !places.empty()) {
    const match place = one_of(places, draw);
    model.replace(place.begin, place.length, one_of(chosen.replacements, draw));
  }
}

/// To names that the proof binds, or that a solver's encoding might use itself.
void rename(proof_case& subject, random& draw) {
  std::vector<std::string> names{"x"};
  for (const match& global : globals_of(subject.model))
    if (!global.groups[1].starts_with("const"))
      names.push_back(global.groups[2]);
  const std::regex old_name(R"(\b)" + one_of(names, draw) + R"(\b)");
  const auto new_name =
      one_of<std::string>({"witness", "nobody", "actor", "edge", "delay", "choice", "remainder", "owner", "M",
                           "n", "g", "link", "k", "j", "amount", "x", "Safe"},
                          draw);
  for (std::string* text : {&subject.model, &subject.proof, &subject.query})
    *text = std::regex_replace(*text, old_name, new_name);
}

} // namespace

void mutate(proof_case& subject, mutation kind, random& draw) {
  switch (kind) {
  case mutation::shadow: return shadow(subject.model, draw);
  case mutation::reorder: return reorder(subject.model, draw);
  case mutation::change: return change(subject.model, draw);
  case mutation::rename: return rename(subject, draw);
  }
}

} // namespace tdmacheck::test
