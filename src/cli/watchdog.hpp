#pragma once

#include "cli/commands.hpp"

/// Parsers, libraries and blocked system calls poll no budget. One thread ends the program for them, in
/// `unknown`, after it has given the engines time to stop by themselves and report what they know.
namespace tdmacheck::cli {

/// Starts the watchdog, or gives it other limits. Ctrl-C and SIGTERM set `limits.interrupted` from now on.
void watch(budget& limits, style prints);

/// Takes the right to print the one result. Never returns if the watchdog has taken it.
void claim_result();

/// Says that all output is written, so that the program may exit with `code` without freeing its memory.
status conclude(status code);

} // namespace tdmacheck::cli
