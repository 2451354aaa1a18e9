#pragma once

#include "protocols/gmac/configuration.hpp"
#include "support/verdict.hpp"

#include <map>

namespace tdmacheck::test {

struct known_case {
  std::string group;
  std::size_t line;
  gmac::configuration config;
  verdict expected;
  std::string basis;
};

using record = std::map<std::string, std::string>;

/// The rows of a CSV file by column name.
std::vector<record> read_records(const std::string& text);

/// A file of tests/cases.
std::vector<known_case> read_cases(const std::string& name);

/// A file of tests/cases whose rows have arcs, tolerances and faults. Where its verdict is open, `expected`
/// is unknown.
std::vector<known_case> read_fault_cases(const std::string& name);

gmac::topology make_topology(std::size_t nodes, const std::vector<gmac::arc>& arcs,
                             std::vector<gmac::arc> weak);
gmac::configuration make_configuration(std::vector<gmac::slot> tsn, const std::vector<gmac::link>& links,
                                       const gmac::timing& time);
/// From flags such as "--nodes 3 --frame 6".
gmac::configuration configured(const std::string& flags);
settings settings_of(const std::string& flags);

} // namespace tdmacheck::test
