#include "common/cases.hpp"

#include "support/files.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace tdmacheck::test {

std::vector<record> read_records(const std::string& text) {
  const table content = parse_table(text, "records");
  std::vector<record> records;
  for (const table::row& r : std::span(content.rows).subspan(1)) {
    record& added = records.emplace_back(record{{"line", std::to_string(r.line)}});
    for (std::size_t k = 0; k < content.rows[0].cells.size(); ++k)
      added[content.rows[0].cells[k]] = r.cell(k);
  }
  return records;
}

gmac::configuration make_configuration(std::vector<gmac::slot> tsn, const std::vector<gmac::link>& links,
                                       const gmac::timing& time) {
  std::vector<std::string> names;
  for (std::size_t k = 0; k < tsn.size(); ++k)
    names.push_back(std::to_string(k));
  return {std::make_shared<const gmac::layout>(gmac::topology("test", names, links), std::move(tsn)), time};
}

std::vector<known_case> read_cases(const std::string& name) {
  std::vector<known_case> cases;
  for (const record& r : read_records(read_text(TDMACHECK_ROOT "/tests/cases/" + name))) {
    const auto number = [&](const char* column) { return std::stoll(r.at(column)); };
    std::vector<gmac::slot> tsn;
    for (const std::string& slot : split(r.at("tsn"), " "))
      tsn.push_back(std::stoll(slot));
    std::vector<gmac::link> links;
    for (const std::string& ends : split(r.at("links"), " "))
      links.emplace_back(std::stoul(ends), std::stoul(ends.substr(ends.find('-') + 1)));
    const gmac::timing time{number("frame"), number("active"), number("k0"), number("guard"),
                            number("tail"),  number("min"),    number("max")};
    cases.push_back({r.at("group"), std::stoul(r.at("line")), make_configuration(tsn, links, time),
                     r.at("verdict") == "safe" ? verdict::safe : verdict::unsafe, r.at("basis")});
  }
  return cases;
}

settings settings_of(const std::string& flags) {
  const std::vector<std::string> words = split(flags, " ");
  settings given;
  for (std::size_t k = 0; k + 1 < words.size(); k += 2)
    given.set({words[k].substr(2), words[k + 1]});
  return given;
}

gmac::configuration configured(const std::string& flags) {
  notes remarks;
  return gmac::resolve(settings_of(flags), remarks);
}

} // namespace tdmacheck::test
