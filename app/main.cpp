#include <CLI/CLI.hpp>

#include "app/attach.hpp"
#include "app/deployment.hpp"
#include "app/join.hpp"
#include "app/nodes.hpp"
#include "app/serve.hpp"
#include "app/sync.hpp"

namespace {

void add_cluster_options(CLI::App& command, oncue::ClusterOptions& options) {
  command.add_option("--kubeconfig", options.kubeconfig, "By default, the cluster that kubectl would use")
      ->type_name("FILE");
  command.add_option("--context", options.context, "By default, the current one")->type_name("NAME");
}

void add_configuration(CLI::App& command, std::string& file) {
  command.add_option("--config", file, "Kueue's Configuration file (v1beta2)")->type_name("FILE");
}

void add_log_format(CLI::App& command, std::string& format) {
  command.add_option("--log-format", format, "How to write the log")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
}

CLI::Option* add_hub_options(CLI::App& command, oncue::HubOptions& options) {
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

CLI::App* add_join(CLI::App& program, oncue::JoinOptions& options) {
  auto* join = program.add_subcommand("join", "Run some of a plane's roles on this machine");
  join->add_option("file", options.file, "The join file that the hub wrote")->required()->type_name("FILE");
  join->add_option("--roles", options.roles,
                   "Those to offer: scheduler, workloads, jobs, provisioning, flavors")
      ->required()
      ->type_name("ROLE,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  join->add_option("--name", options.name, "By default, the host's name and the process ID")->type_name("NAME");
  add_log_format(*join, options.log_format);
  join->footer("Example:\n  oncue join ./plane/join --roles scheduler,workloads");
  return join;
}

CLI::App* add_nodes(CLI::App& program, oncue::NodesOptions& options) {
  auto* nodes = program.add_subcommand("nodes", "Show which node holds each role, and which stand by");
  add_cluster_options(*nodes, options.cluster);
  nodes->add_option("-n,--namespace", options.namespace_name, "That of oncue's lease. By default, any")
      ->type_name("NAME");
  nodes->add_option("-o,--output", options.output, "Print this format, and not tables")
      ->check(CLI::IsMember({"json"}));
  nodes->footer("Example:\n  oncue nodes --kubeconfig ./plane/kubeconfig");
  return nodes;
}

CLI::App* add_attach(CLI::App& program, oncue::AttachOptions& options) {
  auto* attach = program.add_subcommand("attach", "Run the control plane on a real cluster, in Kueue's place");
  add_cluster_options(*attach, options.cluster);
  add_configuration(*attach, options.configuration);
  attach->add_flag("--install", options.install, "Apply oncue's namespace, definitions and webhooks first");
  attach
      ->add_option("--webhook-listen", options.webhook_listen,
                   "Serve the webhooks here, and point the cluster at this address")
      ->type_name("HOST:PORT");
  attach->add_flag("--ignore-unsupported", options.ignore_unsupported,
                   "Go on though objects in the cluster depend on what oncue does not do");
  auto* peers = add_hub_options(*attach, options.hub);
  peers->needs(
      attach->add_option("--join-file", options.join_file, "Where to write the file that nodes join with")
          ->type_name("FILE")
          ->needs(peers));
  add_log_format(*attach, options.log_format);
  return attach;
}

CLI::App* add_manifests(CLI::App& program, oncue::ManifestOptions& options) {
  auto* manifests =
      program.add_subcommand("manifests", "Print all that runs oncue inside a cluster, for kubectl apply");
  add_configuration(*manifests, options.configuration);
  manifests->add_option("--image", options.image, "The image that you built from the Containerfile")
      ->capture_default_str();
  manifests->add_flag("--no-definitions", options.without_definitions,
                      "Leave out the CustomResourceDefinitions, for a cluster that has Kueue's");
  manifests->add_flag("--ignore-unsupported", options.ignore_unsupported, "Give the replicas that option");
  return manifests;
}

CLI::App* add_sync(CLI::App& program, oncue::SyncOptions& options) {
  auto* sync = program.add_subcommand("sync", "Show what the flavor syncer would do with a declaration");
  sync->add_flag("--dry-run")
      ->description("Change nothing. To carry the plan out, apply the file with kubectl")
      ->required();
  sync->add_option("-f,--filename", options.files, "A KaiwoQueueConfig or a KaiwoConfig; may be repeated")
      ->required()
      ->type_name("FILE");
  add_cluster_options(*sync, options.cluster);
  return sync;
}

CLI::App* add_serve(CLI::App& program, oncue::ServeOptions& options) {
  auto* serve =
      program.add_subcommand("serve", "Run the whole control plane, with its own API server, in this process");
  serve->add_option("--data", options.data, "The folder for the store, the credentials and the kubeconfig")
      ->required()
      ->type_name("DIR");
  serve->add_option("--listen", options.listen, "Where to serve HTTPS. By default, a free port on 127.0.0.1")
      ->type_name("ADDRESS:PORT");
  add_configuration(*serve, options.configuration);
  serve
      ->add_option("-f,--filename", options.manifests,
                   "A file or folder of YAML or JSON to apply at start; may be repeated")
      ->type_name("PATH");
  serve->add_flag("--play", options.play, "Stand in for the Job controller, the nodes and the autoscaler");
  add_hub_options(*serve, options.hub);
  add_log_format(*serve, options.log_format);
  serve->footer(
      "Example:\n  oncue serve --data ./plane -f config/demo --play &\n  kubectl --kubeconfig "
      "./plane/kubeconfig get workloads");
  return serve;
}

int run(int count, char** arguments) {
  CLI::App program{"oncue decides when batch jobs may start on a shared cluster. It speaks Kueue's API.",
                   "oncue"};
  program.require_subcommand(1);
  oncue::ServeOptions serve_options;
  oncue::AttachOptions attach_options;
  oncue::ManifestOptions manifest_options;
  oncue::SyncOptions sync_options;
  oncue::JoinOptions join_options;
  oncue::NodesOptions nodes_options;
  const auto* serve = add_serve(program, serve_options);
  const auto* attach = add_attach(program, attach_options);
  const auto* join = add_join(program, join_options);
  const auto* nodes = add_nodes(program, nodes_options);
  const auto* sync = add_sync(program, sync_options);
  add_manifests(program, manifest_options);
  try {
    program.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : 2;
  }
  if (serve->parsed()) return oncue::serve(serve_options);
  if (attach->parsed()) return oncue::attach(attach_options);
  if (join->parsed()) return oncue::join(join_options);
  if (nodes->parsed()) return oncue::show_nodes(nodes_options);
  if (sync->parsed()) return oncue::show_sync_plan(sync_options);
  oncue::print_manifests(manifest_options);
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run(count, arguments);
  } catch (const std::exception& error) {
    std::cerr << "oncue: " << error.what() << '\n';
    return 1;
  }
}
