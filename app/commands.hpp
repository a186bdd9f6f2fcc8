#pragma once

#include <CLI/CLI.hpp>

#include "app/cluster_options.hpp"

// The command line. A command's callback runs it, and leaves its exit code in `code`.
namespace oncue {

/// Those that run or set up a control plane.
void add_plane_commands(CLI::App& program, int& code);
/// Those that only read.
void add_insight_commands(CLI::App& program, int& code);
/// It describes the commands that the program has when it runs.
void add_completion_command(CLI::App& program);

void add_help_commands(CLI::App& program);
/// With those of its groups.
std::vector<const CLI::Option*> options_of(const CLI::App& command);

/// Returns the command, and its options for the caller to bind.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& program, int& code, const char* name, const char* about,
                                           const std::string& example, int (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  auto* command = program.add_subcommand(name, about)->footer("Example:\n  " + example);
  command->callback([&code, options, run] { code = run(*options); });
  return {*command, *options};
}

inline void add_cluster_options(CLI::App& command, ClusterOptions& options) {
  command.add_option("--kubeconfig", options.kubeconfig, "By default, the cluster that kubectl would use")
      ->type_name("FILE");
  command.add_option("--context", options.context, "By default, the current one")->type_name("NAME");
}

inline void add_configuration(CLI::App& command, std::string& file) {
  command.add_option("--config", file, "Kueue's Configuration file (v1beta2)")->type_name("FILE");
}

inline void add_job_kinds(CLI::App& command, std::vector<std::string>& files) {
  command.add_option("--job-kind", files, "A file that describes a further kind of job; may be repeated")
      ->type_name("FILE");
}

inline void add_output(CLI::App& command, std::string& format,
                       const std::vector<std::string>& formats = {"json"}) {
  command.add_option("-o,--output", format, "Print in this format")->check(CLI::IsMember(formats));
}

}  // namespace oncue
