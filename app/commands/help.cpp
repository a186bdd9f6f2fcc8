#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "app/commands/commands.hpp"

namespace oncue {
namespace {

std::string as_roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "\n.", "\n\\&.");
  return text;
}

void print_manual(const CLI::App& program) {
  fmt::print(
      ".TH ONCUE 1 \"\" \"oncue {}\"\n.SH NAME\noncue \\- decides when batch jobs may start on a shared "
      "cluster\n"
      ".SH SYNOPSIS\n.B oncue\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n{}\n{}\n.SH COMMANDS\n",
      ONCUE_VERSION, as_roff(program.get_description()), as_roff(program.get_footer()));
  for (const auto* command : program.get_subcommands({})) {
    fmt::print(".SS {}\n{}.\n", command->get_name(), as_roff(command->get_description()));
    for (const auto* option : options_of(*command)) {
      if (option->get_name() == "--help") continue;
      fmt::print(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}\n",
                 as_roff(option->get_name(option->get_positional(), true)),
                 option->get_expected_min() > 0 ? as_roff(option->get_type_name()) : "",
                 as_roff(option->get_description()), option->get_required() ? " (required)" : "");
    }
    fmt::print(".PP\n.EX\n{}\n.EE\n", as_roff(command->get_footer()));
  }
  fmt::print(".SH SEE ALSO\n.BR kubectl (1),\nand the manual in\n.I /usr/share/doc/oncue\n");
}

}  // namespace

std::vector<const CLI::Option*> options_of(const CLI::App& command) {
  auto options = command.get_options();
  // An option group is a subcommand without a name.
  for (const auto* group : command.get_subcommands({})) {
    std::ranges::copy_if(options_of(*group), std::back_inserter(options),
                         [](const CLI::Option* option) { return option->get_name() != "--help"; });
  }
  return options;
}

void add_help_commands(CLI::App& program) {
  const std::string version =
      "oncue " ONCUE_VERSION ", which speaks the API of Kueue 0.19.2 (kueue.x-k8s.io/v1beta2 and v1beta1)";
  program.set_version_flag("--version", version);
  program.add_subcommand("version", "Print the release, and the Kueue API that it speaks")
      ->footer("Example:\n  oncue version")
      ->callback([version] { fmt::print("{}\n", version); });

  const auto wish = std::make_shared<std::pair<std::string, bool>>();
  auto* help = program.add_subcommand("help", "Print the help of a command, or the manual page");
  help->add_option("command", wish->first, "By default, the list of commands")->type_name("COMMAND");
  help->add_flag("--man", wish->second, "Print the manual page, for man -l -");
  help->footer("Example:\n  oncue help serve")->callback([&program, wish] {
    if (wish->second) return print_manual(program);
    const auto named =
        program.get_subcommands([&](const CLI::App* each) { return each->get_name() == wish->first; });
    if (!wish->first.empty() && named.empty()) throw CLI::ValidationError("There is no command " + wish->first);
    fmt::print("{}", named.empty()
                         ? program.get_formatter()->make_help(&program, "oncue", CLI::AppFormatMode::Normal)
                         : named.front()->help("oncue"));
  });
}

}  // namespace oncue
