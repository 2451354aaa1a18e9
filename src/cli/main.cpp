#include "cli/own_model.hpp"
#include "cli/protocol_choice.hpp"
#include "cli/terminal.hpp"
#include "render/json/json.hpp"
#include "smt/solver.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <CLI/CLI.hpp>

#include <sstream>

namespace tdmacheck::cli {
namespace {

void declare_arguments(CLI::App* app, const command& c) {
  for (const positional& p : c.positionals) {
    CLI::Option* added = app->add_option(p.name, p.help)->required(p.taken != positional::count::optional);
    if (p.taken == positional::count::many)
      added->expected(1, -1)->allow_extra_args()->take_all();
  }
  for (const auto& [f, owners, is_hidden] : listed_flags(c)) {
    std::string names = "--" + f.name;
    if (f.letter != 0)
      names = fmt::format("-{},{}", f.letter, names);
    CLI::Option* added = nullptr;
    if (f.value.empty())
      added = app->add_flag(names, f.help)->take_all();
    else
      added = app->add_option(names, f.help)->type_name(f.value)->take_all();
    if (is_hidden)
      added->group("");
    else if (!owners.empty())
      added->group("For " + enumerate(owners));
  }
  app->add_flag("--json")->description("print the result as one JSON object");
  std::string examples = "Examples:";
  for (const std::string& arguments : c.examples)
    examples += fmt::format("\n  tdmacheck {} {}", c.name, arguments);
  app->allow_extras()->footer(examples);
}

invocation understand(const CLI::App& app, const command& c) {
  invocation call;
  call.flags = c.flags;
  if (app.count("--json") != 0)
    call.prints = style::json;
  for (const positional& p : c.positionals)
    call.arguments[p.name] = app.get_option(p.name)->results();
  std::vector<std::string> keys;
  std::vector<option> known;
  settings flags;
  for (const auto& [f, owners, is_hidden] : listed_flags(c)) {
    known.push_back(f);
    if (!is_hidden)
      keys.push_back(f.name);
    const std::vector<std::string>& values = app.get_option("--" + f.name)->results();
    if (f.repeats)
      call.repeated[f.name] = values;
    if (values.empty())
      continue;
    if (f.repeats)
      flags.set({.key = f.name, .text = join(values, "\n")});
    else
      flags.set({.key = f.name, .text = values.back()});
  }
  for (const std::string& extra : app.remaining()) {
    if (!extra.starts_with('-'))
      throw input_error("unexpected argument '{}'; see 'tdmacheck {} --help'", extra, c.name);
    throw input_error("unknown flag {}; did you mean --{}?", extra, nearest(extra, keys));
  }
  // The limits on the command line already hold while the configuration is read.
  const auto start = budget::clock::now();
  call.limits = budget_of(flags, start);
  watch(call.limits, call.prints);
  if (const std::string* file = call.argument("config");
      file != nullptr && !(c.takes_models && is_model_file(*file)))
    call.in_file = settings::from_file(*file, known);
  if (!c.by_protocol.empty()) {
    const protocol_flags& chosen = choose_protocol(c, call.in_file, flags);
    call.about = chosen.of;
    call.flags.insert(call.flags.begin(), chosen.flags.begin(), chosen.flags.end());
  }
  call.given = call.in_file;
  call.given.override_with(flags, call.flags);
  call.limits = budget_of(call.given, start);
  watch(call.limits, call.prints);
  return call;
}

status run(int argc, char** argv) {
  const std::vector<command> commands = all_commands();
  CLI::App program("Checks TDMA clock synchronisation, and other networks of timed automata.", "tdmacheck");
  program.set_version_flag("--version", "tdmacheck " + std::string(version()));
  program.footer("Exit status: 0 safe or satisfied, 1 unsafe or violated, 2 bad input, 3 unknown.");
  for (const command& c : commands) {
    CLI::App* app = program.add_subcommand(c.name, c.summary);
    // The flags of all commands would take longer to declare than a small check takes.
    if (std::find(argv + 1, argv + argc, c.name) != argv + argc)
      declare_arguments(app, c);
  }
  program.require_subcommand(0, 1);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& done) {
    std::ostringstream text;
    program.exit(done, text);
    print(text.str());
    return status::yes;
  } catch (const CLI::ParseError& error) {
    throw input_error("{}; see 'tdmacheck --help'", error.what());
  }
  for (const command& c : commands)
    if (const CLI::App* app = program.get_subcommand(c.name); app->parsed())
      return c.run(understand(*app, c));
  throw input_error("a command is missing\n\n{}", program.help());
}

status give_up(const std::string& message, status code, std::span<char*> arguments) {
  claim_result();
  complain(message);
  if (std::ranges::count(arguments, std::string_view("--json")) != 0)
    std::fputs(render::error_as_json(message).c_str(), stdout);
  return code;
}

status run_guarded(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  try {
    return run(argc, argv);
  } catch (const input_error& error) {
    return give_up(error.what(), status::bad_input, arguments);
  } catch (const std::filesystem::filesystem_error& error) {
    return give_up(error.what(), status::bad_input, arguments);
  } catch (const limit_reached& limit) {
    return give_up(std::string("unknown: ") + limit.what(), status::unknown, arguments);
  } catch (const std::bad_alloc&) {
    return give_up("unknown: memory ran out", status::unknown, arguments);
  } catch (const std::exception& error) {
    return give_up(std::string("unknown, because of a defect in tdmacheck: ") + error.what(), status::unknown,
                   arguments);
  }
}

} // namespace
} // namespace tdmacheck::cli

int main(int argc, char** argv) {
  const auto status = static_cast<int>(tdmacheck::cli::conclude(tdmacheck::cli::run_guarded(argc, argv)));
  if (tdmacheck::smt::is_still_running()) {
    std::fflush(nullptr);
    std::quick_exit(status);
  }
  return status;
}
