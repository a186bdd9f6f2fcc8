#include "app/attach.hpp"
#include "app/backup.hpp"
#include "app/commands.hpp"
#include "app/deployment.hpp"
#include "app/join.hpp"
#include "app/serve.hpp"
#include "app/sync.hpp"

namespace oncue {
namespace {

void add_log_format(CLI::App& command, std::string& format) {
  command.add_option("--log-format", format, "How to write the log")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
}

CLI::Option* add_hub_options(CLI::App& command, HubOptions& options) {
  auto* peers = command.add_option("--peers", options.peers, "Listen for nodes here")->type_name("HOST:PORT");
  command.add_option("--advertise", options.advertise, "The address for nodes to dial, if that is another")
      ->type_name("HOST:PORT")
      ->needs(peers);
  command
      .add_option("--remote", options.remote,
                  "Roles to leave to nodes: scheduler, workloads, jobs, provisioning, flavors")
      ->type_name("ROLE,...")
      ->delimiter(',')
      ->needs(peers);
  command.add_option("--split", options.split, "Run several of a role: scheduler, workloads or jobs")
      ->type_name("ROLE=COUNT,...")
      ->delimiter(',');
  return peers;
}

void add_serve(CLI::App& program, int& code) {
  auto [command, options] = add_command(program, code, "serve",
                                        "Run the whole control plane, with its own API server, in this process",
                                        "oncue serve --data ./plane -f config/demo --play &\n  kubectl "
                                        "--kubeconfig ./plane/kubeconfig get workloads",
                                        serve);
  command.add_option("--data", options.data, "The folder for the store, the credentials and the kubeconfig")
      ->required()
      ->type_name("DIR");
  command.add_option("--listen", options.listen, "Where to serve HTTPS. By default, a free port on 127.0.0.1")
      ->type_name("ADDRESS:PORT");
  add_configuration(command, options.configuration);
  add_job_kinds(command, options.job_kinds);
  command
      .add_option("-f,--filename", options.manifests,
                  "A file or folder of YAML or JSON to apply at start; may be repeated")
      ->type_name("PATH");
  command.add_flag("--play", options.play, "Stand in for the jobs' controllers, the nodes and the autoscaler");
  add_hub_options(command, options.hub);
  add_log_format(command, options.log_format);
}

void add_attach(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "attach", "Run the control plane on a real cluster, in Kueue's place",
                  "oncue attach --install --webhook-listen 192.0.2.10:9443", attach);
  add_cluster_options(command, options.cluster);
  add_configuration(command, options.configuration);
  add_job_kinds(command, options.job_kinds);
  command.add_flag("--install", options.install, "Apply oncue's namespace, definitions and webhooks first");
  command
      .add_option("--webhook-listen", options.webhook_listen,
                  "Serve the webhooks here, and point the cluster at this address")
      ->type_name("HOST:PORT");
  command.add_flag("--ignore-unsupported", options.ignore_unsupported,
                   "Go on though objects in the cluster depend on what oncue does not do");
  auto* peers = add_hub_options(command, options.hub);
  peers->needs(
      command.add_option("--join-file", options.join_file, "Where to write the file that nodes join with")
          ->type_name("FILE")
          ->needs(peers));
  add_log_format(command, options.log_format);
}

void add_join(CLI::App& program, int& code) {
  auto [command, options] = add_command(program, code, "join", "Run some of a plane's roles on this machine",
                                        "oncue join ./plane/join --roles scheduler,workloads", join);
  command.add_option("file", options.file, "The join file that the hub wrote")->required()->type_name("FILE");
  command
      .add_option("--roles", options.roles, "Those to offer: scheduler, workloads, jobs, provisioning, flavors")
      ->required()
      ->type_name("ROLE,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--name", options.name, "By default, the host's name and the process ID")
      ->type_name("NAME");
  add_log_format(command, options.log_format);
}

void add_backup(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "backup", "Copy the store of oncue serve, even while it runs",
                  "oncue backup --data ./plane --to ./copy", back_up);
  command.add_option("--data", options.data, "The folder that it uses")->required()->type_name("DIR");
  command.add_option("--to,to", options.target, "A new folder, from which oncue serve can start")
      ->required()
      ->type_name("DIR");
}

void add_manifests(CLI::App& program, int& code) {
  auto [command, options] = add_command(
      program, code, "manifests", "Print all that runs oncue inside a cluster, for kubectl apply",
      "oncue manifests --image example.com/oncue | kubectl apply --server-side -f -", print_manifests);
  add_configuration(command, options.configuration);
  add_job_kinds(command, options.job_kinds);
  command.add_option("--image", options.image, "The image that you built from the Containerfile")
      ->capture_default_str();
  command.add_flag("--no-definitions", options.without_definitions,
                   "Leave out the CustomResourceDefinitions, for a cluster that has Kueue's");
  command.add_flag("--ignore-unsupported", options.ignore_unsupported, "Give the replicas that option");
  add_output(command, options.output, {"yaml", "json"});
}

void add_sync(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "sync", "Show what the flavor syncer would do with a declaration",
                  "oncue sync --dry-run -f config/topology/declaration.yaml", show_sync_plan);
  command.add_flag("--dry-run")
      ->description("Change nothing. To carry the plan out, apply the file with kubectl")
      ->required();
  command.add_option("-f,--filename", options.files, "A KaiwoQueueConfig or a KaiwoConfig; may be repeated")
      ->required()
      ->type_name("FILE");
  add_cluster_options(command, options.cluster);
  add_output(command, options.output);
}

}  // namespace

void add_plane_commands(CLI::App& program, int& code) {
  for (const auto add : {add_serve, add_attach, add_join, add_backup, add_manifests, add_sync})
    add(program, code);
}

}  // namespace oncue
