#include "common/cases.hpp"

#include "support/files.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace tdmacheck::test {
namespace {

std::vector<std::string> numbers_below(std::size_t count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (std::size_t k = 0; k < count; ++k)
    names.push_back(std::to_string(k));
  return names;
}

std::vector<gmac::slot> slots_of(const record& row) {
  std::vector<gmac::slot> tsn;
  for (const std::string& slot : split(row.at("tsn"), " "))
    tsn.push_back(std::stoll(slot));
  return tsn;
}

} // namespace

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
  gmac::topology graph("test", numbers_below(tsn.size()), links);
  return {std::make_shared<const gmac::layout>(std::move(graph), std::move(tsn)), time};
}

std::vector<known_case> read_cases(const std::string& name) {
  std::vector<known_case> cases;
  for (const record& r : read_records(read_text(TDMACHECK_ROOT "/tests/cases/" + name))) {
    const auto number = [&](const char* column) { return std::stoll(r.at(column)); };
    std::vector<gmac::link> links;
    for (const std::string& ends : split(r.at("links"), " "))
      links.emplace_back(std::stoul(ends), std::stoul(ends.substr(ends.find('-') + 1)));
    const gmac::timing time{number("frame"), number("active"), number("k0"), number("guard"),
                            number("tail"),  number("min"),    number("max")};
    cases.push_back({r.at("group"), std::stoul(r.at("line")), make_configuration(slots_of(r), links, time),
                     r.at("verdict") == "safe" ? verdict::safe : verdict::unsafe, r.at("basis")});
  }
  return cases;
}

gmac::topology make_topology(std::size_t nodes, const std::vector<gmac::arc>& arcs,
                             std::vector<gmac::arc> weak) {
  std::vector<gmac::link> links;
  links.reserve(arcs.size());
  for (const gmac::arc each : arcs)
    links.emplace_back(each.sender, each.listener);
  gmac::topology graph("test", numbers_below(nodes), links);
  graph.set_directions(arcs);
  graph.set_weak(std::move(weak));
  return graph;
}

std::vector<known_case> read_fault_cases(const std::string& name) {
  const std::map<std::string, verdict> verdicts{
      {"safe", verdict::safe}, {"unsafe", verdict::unsafe}, {"open", verdict::unknown}};
  std::vector<known_case> cases;
  for (const record& r : read_records(read_text(TDMACHECK_ROOT "/tests/cases/" + name))) {
    const auto number = [&](const char* column) { return std::stoll(r.at(column)); };
    std::vector<gmac::slot> tsn = slots_of(r);
    std::vector<gmac::arc> arcs;
    std::vector<gmac::arc> weak;
    for (const std::string& written : split(r.at("arcs"), " ")) {
      const std::size_t sign = written.find_first_of(">~");
      arcs.push_back({.sender = static_cast<gmac::node_id>(std::stoul(written)),
                      .listener = static_cast<gmac::node_id>(std::stoul(written.substr(sign + 1)))});
      if (written[sign] == '~')
        weak.push_back(arcs.back());
    }
    gmac::topology graph = make_topology(tsn.size(), arcs, weak);
    for (const std::string& ppm : split(r.at("ppm"), " "))
      graph.ppm.push_back(parse_decimal(ppm));
    gmac::timing time{number("frame"), std::ranges::max(tsn) + 1, number("k0"), number("guard"),
                      number("tail")};
    gmac::set_tolerance(time, {}, graph.ppm);
    const gmac::configuration config{
        .net = std::make_shared<const gmac::layout>(std::move(graph), std::move(tsn)),
        .time = time,
        .faults = {.losses = number("losses"), .failure = number("failures") == 1}};
    cases.push_back(
        {r.at("group"), std::stoul(r.at("line")), config, verdicts.at(r.at("verdict")), r.at("basis")});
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
