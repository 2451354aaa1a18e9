#include "cli/protocol_choice.hpp"
#include "cli/terminal.hpp"
#include "protocols/registry.hpp"
#include "support/text.hpp"

namespace tdmacheck::cli {
namespace {

/// The words that a flag's value can be, beside a file.
std::string choices_for(const std::string& flag) {
  static const std::map<std::string, std::string> choices{
      {"engine", "auto zones messages"},
      {"topology", "clique line ring star grid:"},
      {"one-way", "keep drop mirror"},
      {"order", "auto topological oldest breadth"},
      {"to", "uppaal tchecker"},
      {"claim", "assert end progress accept cycle never trace"},
      {"protocol", join(protocols::names(), " ")}};
  if (choices.contains(flag))
    return choices.at(flag);
  std::vector<std::string> words;
  for (const protocol::definition* each : protocols::all())
    for (const protocol::parameter& own : each->parameters())
      if (own.flag.name == flag)
        words.insert(words.end(), own.choices.begin(), own.choices.end());
  return join(words, " ");
}

/// The same for a command's first argument.
std::string choices_for(const command& completed) { return join(completed.positionals.at(0).choices, " "); }

constexpr std::string_view bash_script = R"(_tdmacheck() {{
  local words= typed=${{COMP_WORDS[COMP_CWORD]}}
  if ((COMP_CWORD == 1)); then
    words='{commands}'
  elif [[ $typed == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{flag_cases}    esac
  else
    case ${{COMP_WORDS[COMP_CWORD-1]}} in
{word_cases}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -o default -F _tdmacheck tdmacheck
)";

std::string for_bash(const std::vector<command>& commands) {
  std::string names = "--help --version";
  std::string flag_cases;
  std::map<std::string, std::string> value_cases;
  for (const command& c : commands) {
    names += " " + c.name;
    flag_cases += "      " + c.name + ") words='--help --json";
    for (const auto& [f, owners, is_hidden] : listed_flags(c)) {
      if (is_hidden)
        continue;
      flag_cases += " --" + f.name;
      value_cases["--" + f.name] = choices_for(f.name);
    }
    flag_cases += "' ;;\n";
    value_cases[c.name] = choices_for(c);
  }
  std::string word_cases;
  for (const auto& [before, words] : value_cases)
    if (!words.empty())
      word_cases += fmt::format("      {}) words='{}' ;;\n", before, words);
  return fmt::format(bash_script, fmt::arg("commands", names), fmt::arg("flag_cases", flag_cases),
                     fmt::arg("word_cases", word_cases));
}

std::string for_fish(const std::vector<command>& commands) {
  const auto quoted = [](const std::string& text) { return '"' + text + '"'; };
  std::string text;
  for (const command& c : commands) {
    const std::string within =
        fmt::format("complete -c tdmacheck -n '__fish_seen_subcommand_from {}'", c.name);
    text += fmt::format("complete -c tdmacheck -f -n __fish_use_subcommand -a {} -d {}\n", c.name,
                        quoted(c.summary));
    text += fmt::format("{} -a '{}'\n{} -l json\n", within, choices_for(c), within);
    for (const auto& [f, owners, is_hidden] : listed_flags(c)) {
      if (is_hidden)
        continue;
      text += fmt::format("{} -l {}", within, f.name);
      if (!f.value.empty())
        text += fmt::format(" -r -a '{}'", choices_for(f.name));
      text += fmt::format(" -d {}\n", quoted(f.help));
    }
  }
  return text;
}

} // namespace

status run_completion(const invocation& call) {
  const std::string shell = lower_case(*call.argument("shell"));
  if (shell == "bash")
    print(for_bash(all_commands()));
  else if (shell == "zsh")
    print("autoload -U +X bashcompinit && bashcompinit\n" + for_bash(all_commands()));
  else if (shell == "fish")
    print(for_fish(all_commands()));
  else
    throw input_error("there is no completion for '{}'; choose bash, zsh or fish", shell);
  return status::yes;
}

} // namespace tdmacheck::cli
