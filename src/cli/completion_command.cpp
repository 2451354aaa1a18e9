#include "cli/terminal.hpp"
#include "support/text.hpp"

namespace tdmacheck::cli {
namespace {

/// The words that a flag's value or a command's first argument can be, beside a file.
std::string choices_for(const std::string& name) {
  static const std::map<std::string, std::string> choices{
      {"engine", "auto zones messages"}, {"topology", "clique line ring star grid:"},
      {"one-way", "drop mirror"},        {"order", "auto topological oldest breadth"},
      {"to", "uppaal tchecker"},         {"claim", "assert end progress accept never trace"},
      {"prove", "gmac-clique"},          {"solve", "guard tail ppm frame slots"},
      {"completion", "bash zsh fish"}};
  return choices.contains(name) ? choices.at(name) : "";
}

std::string for_bash(const std::vector<command>& commands) {
  std::string names = "--help --version";
  std::string flag_cases;
  std::map<std::string, std::string> value_cases;
  for (const command& c : commands) {
    names += " " + c.name;
    flag_cases += "      " + c.name + ") words='--help --json";
    for (const option& f : c.flags) {
      flag_cases += " --" + f.name;
      value_cases["--" + f.name] = choices_for(f.name);
    }
    flag_cases += "' ;;\n";
    value_cases[c.name] = choices_for(c.name);
  }
  std::string text = fmt::format("_tdmacheck() {{\n  local words= typed=${{COMP_WORDS[COMP_CWORD]}}\n  if "
                                 "((COMP_CWORD == 1)); then\n    words='{}'\n"
                                 "  elif [[ $typed == -* ]]; then\n    case ${{COMP_WORDS[1]}} in\n{}    "
                                 "esac\n  else\n    case ${{COMP_WORDS[COMP_CWORD-1]}} in\n",
                                 names, flag_cases);
  for (const auto& [before, words] : value_cases)
    text += words.empty() ? "" : fmt::format("      {}) words='{}' ;;\n", before, words);
  return text + "    esac\n  fi\n  COMPREPLY=($(compgen -W \"$words\" -- \"$typed\"))\n}\ncomplete -o "
                "default -F _tdmacheck tdmacheck\n";
}

std::string for_fish(const std::vector<command>& commands) {
  const auto quoted = [](const std::string& text) { return '"' + text + '"'; };
  std::string text;
  for (const command& c : commands) {
    const std::string within =
        fmt::format("complete -c tdmacheck -n '__fish_seen_subcommand_from {}'", c.name);
    text += fmt::format("complete -c tdmacheck -f -n __fish_use_subcommand -a {} -d {}\n", c.name,
                        quoted(c.summary));
    text += fmt::format("{} -a '{}'\n{} -l json\n", within, choices_for(c.name), within);
    for (const option& f : c.flags)
      text += fmt::format("{} -l {}{} -d {}\n", within, f.name,
                          f.value.empty() ? "" : " -r -a '" + choices_for(f.name) + "'", quoted(f.help));
  }
  return text;
}

} // namespace

status run_completion(const invocation& call) {
  const std::string shell = lower_case(*call.argument("shell"));
  if (shell != "bash" && shell != "zsh" && shell != "fish")
    throw input_error("there is no completion for '{}'; choose bash, zsh or fish", shell);
  print(shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "");
  print(shell == "fish" ? for_fish(all_commands()) : for_bash(all_commands()));
  return status::yes;
}

} // namespace tdmacheck::cli
