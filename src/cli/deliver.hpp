#pragma once

#include "cli/commands.hpp"
#include "protocol/definition.hpp"

namespace tdmacheck::cli {

/// The output files of one command. They are checked when it is made, so that no long run is wasted.
class outputs {
public:
  /// `flags` name its files beside the report. `implied_inputs` are read although no argument names them.
  outputs(const invocation& call, std::initializer_list<const char*> flags,
          std::span<const std::filesystem::path> implied_inputs = {});

  /// Writes the files and the report, prints the result, and gives the exit status.
  [[nodiscard]] status deliver(const protocol::answer& result) const;

private:
  style style_;
  /// In the order in which they are written.
  std::vector<std::pair<std::string, std::filesystem::path>> files_;
  std::optional<std::filesystem::path> report_;
};

/// The settings, engine options and limits of a call, and which parts of the result it will show.
protocol::request request_of(const invocation& call);

/// The protocol that a call is about: a shipped one, or that with the user's `--model`.
class chosen_protocol {
public:
  explicit chosen_protocol(const invocation& call);

  [[nodiscard]] const protocol::definition& operator*() const { return edited_ ? *edited_ : shipped_; }
  [[nodiscard]] const protocol::definition* operator->() const { return &**this; }

private:
  const protocol::definition& shipped_;
  std::unique_ptr<protocol::definition> edited_;
};

} // namespace tdmacheck::cli
