#include <fmt/core.h>
#include <unistd.h>

#include "app/commands/commands.hpp"
#include "app/install/deployment.hpp"
#include "app/install/leftovers.hpp"
#include "app/install/oncue_installation.hpp"
#include "app/io/logging.hpp"
#include "app/io/output.hpp"
#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/schema/custom_resources.hpp"

namespace oncue {
namespace {

struct UninstallOptions {
  ClusterOptions cluster;
  std::string namespace_name;
  bool delete_queues = false;
  bool dry_run = false;
  bool yes = false;
};

void print_group(std::string_view what_happens, const std::vector<std::string>& jobs) {
  constexpr std::size_t most_named = 20;
  if (jobs.empty()) return;
  fmt::print("{} ({}):\n", what_happens, jobs.size());
  for (std::size_t index = 0; index < std::min(jobs.size(), most_named); ++index)
    fmt::print("  {}\n", printable(jobs[index]));
  if (jobs.size() > most_named) fmt::print("  and {} more\n", jobs.size() - most_named);
}

void print_consequences(const QueuedJobs& jobs, bool delete_queues) {
  fmt::print("From then on, new jobs start without quota. Running jobs go on running ({}).\n",
             jobs.running.size());
  print_group("These jobs wait, and stay suspended until you resume or delete them", jobs.suspended);
  print_group("These Pods wait, and will all start at once, without quota", jobs.gated_pods);
  print_group(
      "These jobs have a scheduling gate in their pod templates, which cannot be edited without a "
      "restart. Any new Pod of theirs stays gated until you run this command again",
      jobs.with_gated_template);
  print_group(
      "These jobs run on worker clusters. Their status is no longer copied here, and you must delete them "
      "there",
      jobs.dispatched);
  print_group("Their workers will stop these, because nobody renews their leases", jobs.leased);
  fmt::print("{}", delete_queues
                       ? "All queues, flavors, Workloads, Budgets and totals of usage will be deleted, with "
                         "their definitions.\n"
                       : "Queues, flavors and Workloads are kept; --delete-queues would delete them.\n");
}

bool is_confirmed(const UninstallOptions& options) {
  if (options.yes || isatty(STDIN_FILENO) == 0) return true;
  std::cout << "Go on? [y/N] " << std::flush;
  std::string answer;
  std::getline(std::cin, answer);
  return answer == "y" || answer == "yes";
}

void release_objects(ClusterEditor& editor) {
  constexpr int most_passes = 10;
  for (int pass = 0; pass < most_passes; ++pass) {
    std::size_t count = 0;
    once_webhooks_have_gone([&] { count = remove_finalizers_and_gates(editor); });
    if (count == 0) return;
    editor.log().info("removed finalizers and gates from {} objects", count);
  }
  throw BadInput(
      "objects keep getting finalizers or gates; stop any Kueue or oncue that still runs, and run this again");
}

void delete_definitions(ClusterEditor& editor) {
  for (const auto* kind : custom_kinds()) {
    // Kaiwo's own operator may have installed its kinds.
    if (kind->group == names::kueue_group || is_own_definition(editor.get(definitions_path, kind->resource())))
      editor.remove(definitions_path, kind->resource());
  }
}

/// Throws BadInput.
int uninstall(const UninstallOptions& options) {
  ApiClient client(find_cluster(options.cluster.kubeconfig, options.cluster.context), {});
  const auto log = make_logger(false);
  ClusterEditor editor(client, *log);
  OncueInstallation installation(editor, options.namespace_name);
  const auto& kueue = installation.kueue();
  const bool kueue_in_place = !kueue.webhooks().empty() || kueue.has_replicas();
  if (kueue_in_place && options.delete_queues)
    throw BadInput("Kueue manages this cluster, and needs the queues; leave out --delete-queues");
  if (kueue_in_place && TakeoverRecord::read(editor, installation.home()))
    throw BadInput("a take-over from Kueue or a rollback is under way; run `oncue rollback` first");
  fmt::print("This removes oncue from namespace {}, and keeps the namespace.\n", installation.home());
  if (kueue_in_place) {
    fmt::print("Kueue manages this cluster, so its jobs and queues are left alone.\n");
  } else {
    if (!kueue.deployment().is_null())
      fmt::print("Kueue stays stopped, and `oncue rollback` will no longer be able to bring it back.\n");
    print_consequences(find_queued_jobs(client), options.delete_queues);
  }
  std::fflush(stdout);
  if (options.dry_run) return 0;
  if (!is_confirmed(options)) throw BadInput("nothing was changed");
  installation.check_rights({{"patch", "", "pods"}, {"delete", "rbac.authorization.k8s.io", "clusterroles"}});
  installation.check_stoppable();
  if (!options.delete_queues) {
    for (const auto& definition : installation.converted_definitions()) migrate_storage(editor, definition);
  }
  installation.delete_deployment();
  installation.delete_webhooks();
  installation.await_stop();
  installation.detach_apis();
  if (!kueue_in_place) release_objects(editor);
  if (options.delete_queues) delete_definitions(editor);
  installation.delete_objects();
  fmt::print("Nothing of oncue is left in namespace {}, or in the cluster's webhooks.\n", installation.home());
  return 0;
}

}  // namespace

void add_uninstall_command(CLI::App& program, int& code) {
  auto [command, options] = add_command(program, code, "uninstall",
                                        "Remove oncue from a cluster, with its webhooks, finalizers and gates",
                                        "oncue uninstall --dry-run", uninstall);
  add_cluster_options(command, options.cluster);
  add_own_namespace(command, options.namespace_name);
  command.add_flag("--delete-queues", options.delete_queues,
                   "Also delete all queues, flavors, Workloads, Budgets and totals of usage");
  command.add_flag("--dry-run", options.dry_run, "Only say what would happen");
  command.add_flag("-y,--yes", options.yes, "On a terminal, do not ask before going on");
}

}  // namespace oncue
