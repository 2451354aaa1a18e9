#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace tdmacheck::test {

/// A variable such as TDMACHECK_CASES, which lengthens or shifts a seeded test.
inline std::uint64_t number_from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

} // namespace tdmacheck::test
