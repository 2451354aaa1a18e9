#pragma once

#include "document/result.hpp"
#include "support/verdict.hpp"

#include <functional>
#include <map>

namespace tdmacheck::protocol {

/// The program's exit status.
enum class status : int { yes = 0, no = 1, bad_input = 2, unknown = 3 };

status status_of(verdict answer);
document::tone tone_of(verdict answer);

/// All that a command has to say.
struct answer {
  document::result shown;
  status ends_in = status::yes;
  /// What each output flag would write, by the flag's name. A text is made only if its flag is given.
  std::map<std::string, std::function<std::string()>> files{};
  /// For standard error.
  std::vector<std::string> complaints{};
};

} // namespace tdmacheck::protocol
