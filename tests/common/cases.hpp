#pragma once

#include "support/verdict.hpp"
#include "tdma/configuration.hpp"

#include <map>

namespace tdmacheck::test {

struct known_case {
  std::string group;
  std::size_t line;
  tdma::configuration config;
  verdict expected;
  std::string basis;
};

using record = std::map<std::string, std::string>;

/// The rows of a CSV file by column name.
std::vector<record> read_records(const std::string& text);

/// A file of tests/cases.
std::vector<known_case> read_cases(const std::string& name);

tdma::configuration make_configuration(std::vector<tdma::slot> tsn, const std::vector<tdma::link>& links,
                                       const tdma::timing& time);
/// From flags such as "--nodes 3 --frame 6".
tdma::configuration configured(const std::string& flags);
tdma::settings settings_of(const std::string& flags);

} // namespace tdmacheck::test
