#include <fmt/format.h>

#include "cli/manual.h"

namespace stallcheck::cli {
namespace {

enum class Kind : uint8_t { Choice, Folder, File, Nothing };

Kind kindOf(const Value& value) {
  const auto mentions = [&](std::string_view word) { return value.name.find(word) != std::string_view::npos; };
  if (!value.choices.empty()) return Kind::Choice;
  if (mentions("DIR")) return Kind::Folder;
  return mentions("FILE") || mentions("PATH") || mentions("GLOB") || mentions("COMMAND") ? Kind::File : Kind::Nothing;
}

std::string choicesOf(const Value& value) { return fmt::to_string(fmt::join(value.choices, " ")); }

// The default command is chosen by naming no other, so it comes last.
std::vector<const Command*> defaultLast() {
  std::vector<const Command*> order;
  for (const Command& command : commands()) order.push_back(&command);
  order.push_back(order.front());
  order.erase(order.begin());
  return order;
}

bool isDefault(const Command& command) { return &command == commands().data(); }

std::string namesOfCommands(bool withDefault) {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) {
    if (withDefault || !isDefault(command)) names.push_back(command.name);
  }
  return fmt::to_string(fmt::join(names, " "));
}

// All three shells read this form alike.
std::string shellWord(std::string_view text) {
  std::string result = "'";
  for (const char byte : text) result += byte == '\'' ? R"('\'')" : std::string(1, byte);
  return result + "'";
}

std::string bashCandidates(const Value& value) {
  switch (kindOf(value)) {
    case Kind::Choice:
      return fmt::format("(-W {})", shellWord(choicesOf(value)));
    case Kind::Folder:
      return "(-d)";
    case Kind::File:
      return "(-f)";
    default:
      return "(-W '')";
  }
}

std::string bash() {
  std::string cases;
  for (const Command* command : defaultLast()) {
    std::vector<std::string_view> names;
    cases += fmt::format("    {})\n      case $previous in\n", isDefault(*command) ? "*" : command->name);
    for (const Option& option : command->options) {
      names.push_back(option.name);
      if (option.value.name.empty()) continue;
      cases += fmt::format("        {}{}{}) candidates={} ;;\n", option.shortName, option.shortName.empty() ? "" : "|",
                           option.name, bashCandidates(option.value));
    }
    cases += fmt::format("        *) candidates={} ;;\n      esac\n      options='{}' ;;\n",
                         bashCandidates(command->operands), fmt::join(names, " "));
  }
  return fmt::format(R"(# shellcheck shell=bash
_stallcheck() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} candidates options word
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)); then
    candidates=(-f -W '{}')
    options+=' --version'
  fi
  if [[ $current == -* ]]; then candidates=(-W "$options"); fi
  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen "${{candidates[@]}}" -- "$current")
}}
complete -o filenames -F _stallcheck stallcheck
)",
                     cases, namesOfCommands(true));
}

std::string zshAction(const Value& value) {
  switch (kindOf(value)) {
    case Kind::Choice:
      return fmt::format("({})", choicesOf(value));
    case Kind::Folder:
      return "_files -/";
    case Kind::File:
      return "_files";
    default:
      return " ";
  }
}

std::string zsh() {
  std::string described;
  std::string cases;
  for (const Command* command : defaultLast()) {
    described += fmt::format("  {}\n", shellWord(fmt::format("{}:{}", command->name, command->help)));
    cases += fmt::format("  {})\n    _arguments -S", isDefault(*command) ? "*" : command->name);
    for (const Option& option : command->options) {
      const std::string value =
          option.value.name.empty() ? "" : fmt::format(":{}:{}", option.value.name, zshAction(option.value));
      for (const std::string_view name : {option.name, option.shortName}) {
        if (!name.empty()) cases += " \\\n      " + shellWord(fmt::format("*{}[{}]{}", name, option.help, value));
      }
    }
    cases += fmt::format(" \\\n      {} ;;\n", shellWord("*:argument:" + zshAction(command->operands)));
  }
  return fmt::format(R"(#compdef stallcheck
local -a subcommands=(
{})
local subcommand=$words[2]
if ((CURRENT == 2)); then
  _describe command subcommands
elif ((${{subcommands[(I)${{(b)subcommand}}:*]}})); then
  shift words
  ((CURRENT--))
fi
case $subcommand in
{}esac
)",
                     described, cases);
}

std::string fishCandidates(const Value& value) {
  switch (kindOf(value)) {
    case Kind::Choice:
      return " -f -a " + shellWord(choicesOf(value));
    case Kind::Folder:
      return " -f -a '(__fish_complete_directories)'";
    case Kind::File:
      return " -F";
    default:
      return " -f";
  }
}

std::string fish() {
  std::string text = "complete -c stallcheck -n __fish_use_subcommand -l version -d 'show the version'\n";
  for (const Command& command : commands()) {
    const std::string when = isDefault(command) ? "not __fish_seen_subcommand_from " + namesOfCommands(false)
                                                : fmt::format("__fish_seen_subcommand_from {}", command.name);
    const std::string start = "complete -c stallcheck -n " + shellWord(when);
    text += fmt::format("complete -c stallcheck -n __fish_use_subcommand -a {} -d {}\n", command.name,
                        shellWord(command.help));
    if (kindOf(command.operands) != Kind::File) text += start + fishCandidates(command.operands) + '\n';
    for (const Option& option : command.options) {
      text += fmt::format("{} -l {} -d {}", start, option.name.substr(2), shellWord(option.help));
      if (!option.shortName.empty()) text += fmt::format(" -s {}", option.shortName.substr(1));
      text += (option.value.name.empty() ? "" : " -r" + fishCandidates(option.value)) + '\n';
    }
  }
  return text;
}

}  // namespace

std::string renderCompletions(std::string_view shell) {
  if (shell == "bash") return bash();
  return shell == "zsh" ? zsh() : fish();
}

}  // namespace stallcheck::cli
