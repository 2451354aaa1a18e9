#pragma once

#include "support/budget.hpp"
#include "support/input_error.hpp"

#include <fstream>
#include <string>
#include <unistd.h>

/// One libFuzzer target for each reader. Any input may be refused, and none may do anything else: crash,
/// hang, throw another exception, give a trace that does not replay, or lead to output that does not read
/// back.
namespace tdmacheck::fuzz {

void read_model(const std::string& input);
void read_protocol(const std::string& input);
void read_proof(const std::string& input);
void read_topology(const std::string& input);
void read_settings(const std::string& input);
void read_trace(const std::string& input);
void read_sweep(const std::string& input);

/// A file in the working directory, which is the target's own.
inline std::string saved(const std::string& text, std::string_view name = "input") {
  std::string file = fmt::format("{}-{}", name, getpid());
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

inline budget brief() { return {.deadline = budget::clock::now() + std::chrono::milliseconds(100)}; }

template <class Work>
void attempt(const Work& work) try {
  work();
} catch (const input_error&) {
} catch (const limit_reached&) {
}

/// For work on the program's own output, where a refusal is a finding.
template <class Work>
void insist(const Work& work) try {
  work();
} catch (const input_error& error) {
  throw std::logic_error(error.what());
}

} // namespace tdmacheck::fuzz
