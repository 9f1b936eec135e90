#include "cli/parse.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "support/error.h"

namespace stallcheck::cli {
namespace {

void requireChoice(const Value& value, std::string_view what, const std::string& word) {
  if (!value.choices.empty() && std::ranges::count(value.choices, word) == 0) {
    throw UserError(
        config::describeUnknown(value.name == "ID" || value.name == "RULE" ? "rule" : what, word, value.choices));
  }
}

void apply(const Option& option, const std::string& word, Arguments& arguments) {
  if (!option.value.name.empty() && (word.empty() || word.starts_with("--"))) {
    throw UserError(fmt::format("{} needs a value: {}", option.name, option.value.name));
  }
  requireChoice(option.value, fmt::format("value of {}", option.name), word);
  option.apply(arguments, word);
}

[[noreturn]] void rejectOption(const Command& command, const std::string& word) {
  std::vector<std::string> known;
  known.reserve(command.options.size());
  for (const Option& option : command.options) known.emplace_back(option.name);
  throw UserError(config::describeUnknown("option", word.substr(0, word.find('=')), known));
}

void checkOperands(const Command& command, const std::vector<std::string>& operands) {
  const std::string_view usage = command.operands.name;
  const size_t most = usage.find("...") != std::string_view::npos ? SIZE_MAX : std::min<size_t>(usage.size(), 1);
  if (operands.size() > most) throw UserError(fmt::format("`{}` does not take `{}`", command.name, operands[most]));
  if (operands.empty() && !usage.empty() && !usage.starts_with('[')) {
    throw UserError(fmt::format("usage: stallcheck {} {}", command.name, usage));
  }
  for (const std::string& operand : operands) requireChoice(command.operands, "argument", operand);
}

}  // namespace

Arguments parse(const Command& command, std::vector<std::string> words) {
  const auto dashes = std::ranges::find(words, "--");
  const std::vector<std::string> verbatim(dashes == words.end() ? dashes : dashes + 1, words.end());
  words.erase(dashes, words.end());

  // Operands are taken as extras, since CLI11 would read a file named `[a,b]` as a list.
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> parsed;
  for (const Option& option : command.options) {
    const std::string names = fmt::format("{}{}{}", option.shortName, option.shortName.empty() ? "" : ",", option.name);
    parsed.push_back(option.value.name.empty()
                         ? app.add_flag(names)->disable_flag_override()
                         : app.add_option(names)->type_name(std::string(option.value.name))->take_all());
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw UserError(fmt::format("{}; see `stallcheck {} --help`", error.what(), command.name));
  }

  Arguments arguments{.operands = app.remaining()};
  for (const std::string& word : arguments.operands) {
    if (word.size() > 1 && word.starts_with('-')) rejectOption(command, word);
  }
  arguments.operands.insert(arguments.operands.end(), verbatim.begin(), verbatim.end());
  for (size_t index = 0; index < parsed.size(); ++index) {
    for (const std::string& word : parsed[index]->results()) apply(command.options[index], word, arguments);
  }
  if (!arguments.help) checkOperands(command, arguments.operands);
  return arguments;
}

}  // namespace stallcheck::cli
