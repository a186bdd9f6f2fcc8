#pragma once

#include <CLI/CLI.hpp>

#include "app/daemon/hub_options.hpp"
#include "app/io/cluster_options.hpp"

// The command line. A command's callback runs it, and leaves its exit code in `code`.
namespace oncue {

void add_serve_command(CLI::App& program, int& code);
void add_attach_command(CLI::App& program, int& code);
void add_join_command(CLI::App& program, int& code);
void add_backup_command(CLI::App& program, int& code);
void add_manifests_command(CLI::App& program, int& code);
void add_rollback_command(CLI::App& program, int& code);
void add_uninstall_command(CLI::App& program, int& code);
void add_sync_command(CLI::App& program, int& code);
void add_check_command(CLI::App& program, int& code);
void add_explain_command(CLI::App& program, int& code);
void add_queue_command(CLI::App& program, int& code);
void add_status_command(CLI::App& program, int& code);
void add_usage_command(CLI::App& program, int& code);
void add_simulate_command(CLI::App& program, int& code);
void add_snapshot_command(CLI::App& program, int& code);
void add_nodes_command(CLI::App& program, int& code);
/// It describes the commands that the program has when it runs.
void add_completion_command(CLI::App& program);

void add_help_commands(CLI::App& program);
/// The command's options, including those in its option groups.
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

inline void add_own_namespace(CLI::App& command, std::string& name) {
  command.add_option("-n,--namespace", name, "Where oncue is installed; by default it is looked for")
      ->type_name("NAME");
}

inline void add_configuration(CLI::App& command, std::string& file) {
  command.add_option("--config", file, "Kueue's Configuration, or the ConfigMap that holds it")
      ->type_name("FILE");
}

inline void add_job_kinds(CLI::App& command, std::vector<std::string>& files) {
  command.add_option("--job-kind", files, "A file that describes a further kind of job; may be repeated")
      ->type_name("FILE");
}

inline void add_output(CLI::App& command, std::string& format,
                       const std::vector<std::string>& formats = {"json"}) {
  command.add_option("-o,--output", format, "Print in this format")->check(CLI::IsMember(formats));
}

inline void add_usage_keys(CLI::App& command, std::string& keys) {
  command
      .add_option("--by", keys,
                  "Split usage by any of queue, namespace, localQueue, user, flavor, cluster, day and month")
      ->type_name("KEY,...")
      ->capture_default_str()
      ->multi_option_policy(CLI::MultiOptionPolicy::Join)
      ->delimiter(',');
}

inline void add_log_format(CLI::App& command, std::string& format) {
  command.add_option("--log-format", format, "How to write the log")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
}

inline CLI::Option* add_hub_options(CLI::App& command, HubOptions& options) {
  auto* peers = command.add_option("--peers", options.peers, "Listen here for processes that join")
                    ->type_name("HOST:PORT");
  command
      .add_option("--advertise", options.advertise,
                  "The address for joining processes to dial, if it differs from --peers")
      ->type_name("HOST:PORT")
      ->needs(peers);
  command
      .add_option(
          "--remote", options.remote,
          "Roles to leave to joined processes: scheduler, workloads, jobs, provisioning, flavors, accounting, "
          "dispatcher")
      ->type_name("ROLE,...")
      ->delimiter(',')
      ->needs(peers);
  command.add_option("--split", options.split, "Run several of a role: scheduler, workloads or jobs")
      ->type_name("ROLE=COUNT,...")
      ->delimiter(',');
  return peers;
}

}  // namespace oncue
