#include <CLI/CLI.hpp>

#include "app/serve.hpp"
#include "app/sync.hpp"

namespace {

void add_cluster_options(CLI::App& command, oncue::ClusterOptions& options) {
  command.add_option("--kubeconfig", options.kubeconfig, "By default, the cluster that kubectl would use")
      ->type_name("FILE");
  command.add_option("--context", options.context, "By default, the current one")->type_name("NAME");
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
  serve->add_option("--config", options.configuration, "Kueue's Configuration file (v1beta2)")
      ->type_name("FILE");
  serve
      ->add_option("-f,--filename", options.manifests,
                   "A file or folder of YAML or JSON to apply at start; may be repeated")
      ->type_name("PATH");
  serve->add_flag("--play", options.play, "Stand in for the Job controller, the nodes and the autoscaler");
  serve->add_option("--log-format", options.log_format, "How to write the log")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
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
  oncue::SyncOptions sync_options;
  const auto* serve = add_serve(program, serve_options);
  add_sync(program, sync_options);
  try {
    program.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : 2;
  }
  return serve->parsed() ? oncue::serve(serve_options) : oncue::show_sync_plan(sync_options);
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
