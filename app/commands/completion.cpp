#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

std::vector<const CLI::Option*> flags_of(const CLI::App& command) {
  auto options = options_of(command);
  std::erase_if(options, [](const CLI::Option* option) { return !option->nonpositional(); });
  return options;
}

/// The values that an option's help lists in braces, joined by spaces.
std::string choices_of(const CLI::Option& option) {
  const auto type = option.get_type_name();
  const auto opening = type.find('{');
  auto choices = opening == std::string::npos ? "" : type.substr(opening + 1, type.find('}') - opening - 1);
  std::ranges::replace(choices, ',', ' ');
  return choices;
}

/// The bash completion script. Where it offers nothing, the shell completes file names.
std::string for_bash(const CLI::App& program) {
  std::vector<std::string> commands;
  std::string values;
  std::string words;
  for (const auto* command : program.get_subcommands({})) {
    const auto& name = commands.emplace_back(command->get_name());
    std::vector<std::string> flags;
    for (const auto* option : flags_of(*command)) {
      std::vector<std::string> spellings;
      for (const auto& letter : option->get_snames()) spellings.push_back(fmt::format("{}:-{}", name, letter));
      for (const auto& word : option->get_lnames())
        spellings.push_back(name + ":" + flags.emplace_back("--" + word));
      if (const auto choices = choices_of(*option); !choices.empty())
        values += fmt::format("    {}) words='{}' ;;\n", joined(spellings, "|"), choices);
    }
    words += fmt::format("    {}:-*) words='{}' ;;\n", name, joined(flags, " "));
    for (const auto* argument :
         command->get_options([](const CLI::Option* each) { return each->get_positional(); })) {
      if (const auto choices = choices_of(*argument); !choices.empty())
        words += fmt::format("    {}:*) words='{}' ;;\n", name, choices);
    }
  }
  return fmt::format(R"(_oncue() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  ((COMP_CWORD == 1)) && words='{}'
  case ${{COMP_WORDS[1]}}:$word in
{}  esac
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}  esac
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _oncue oncue
)",
                     joined(commands, " "), words, values);
}

std::string for_fish(const CLI::App& program) {
  std::string scenario;
  for (const auto* command : program.get_subcommands({})) {
    scenario += fmt::format("complete -c oncue -f -n __fish_use_subcommand -a {} -d \"{}\"\n",
                            command->get_name(), command->get_description());
    for (const auto* option : flags_of(*command)) {
      const auto choices = choices_of(*option);
      scenario += fmt::format("complete -c oncue -n '__fish_seen_subcommand_from {}' -l {} -d \"{}\"{}\n",
                              command->get_name(), option->get_lnames().front(), option->get_description(),
                              choices.empty() ? "" : fmt::format(" -x -a '{}'", choices));
    }
  }
  return scenario;
}

}  // namespace

void add_completion_command(CLI::App& program) {
  const auto shell = std::make_shared<std::string>();
  auto* command =
      program.add_subcommand("completion", "Print a script that completes oncue's commands and options");
  command->add_option("shell", *shell, "The shell")->required()->check(CLI::IsMember({"bash", "zsh", "fish"}));
  command->footer("Example:\n  source <(oncue completion bash)")->callback([&program, shell] {
    if (*shell == "zsh") fmt::print("#compdef oncue\nautoload -U +X bashcompinit && bashcompinit\n");
    fmt::print("{}", *shell == "fish" ? for_fish(program) : for_bash(program));
  });
}

}  // namespace oncue
