#pragma once

#include "cli/commands.hpp"

namespace tdmacheck::cli {

/// A flag of a command, as its help shows it.
struct listed_flag {
  option flag;
  /// The titles of the protocols that it belongs to. Empty if it is the command's own.
  std::vector<std::string> owners{};
  /// It belongs only to protocols that the command does not apply to.
  bool is_hidden = false;
};

/// The flags of all the command's protocols and then its own, each once.
std::vector<listed_flag> listed_flags(const command& listed);

/// The protocol that the flags or else the file name, or the default. Refuses one that the command does not
/// apply to, and any setting that only another protocol has.
const protocol_flags& choose_protocol(const command& called, const settings& in_file, const settings& flags);

} // namespace tdmacheck::cli
