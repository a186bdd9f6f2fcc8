#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/install/deployment.hpp"
#include "app/install/leftovers.hpp"
#include "app/install/oncue_installation.hpp"
#include "app/io/logging.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"
#include "core/model/names.hpp"

namespace oncue {
namespace {

struct RollbackOptions {
  ClusterOptions cluster;
  std::string namespace_name;
};

/// Makes an object again, with its field managers. Otherwise oncue would own every field, and the next upgrade
/// of Kueue by server-side apply would conflict with it.
void recreate(ClusterEditor& editor, const std::string& collection, const std::string& name, Json object) {
  if (!editor.get(collection, name).is_null()) return;
  const auto managers = at_path(object, "metadata.managedFields");
  object["metadata"].erase("managedFields");
  editor.ensure(collection, name, [&](Json stored) { return stored.is_null() ? object : std::move(stored); });
  if (!managers.empty()) editor.patch(collection, name, {{"metadata", {{"managedFields", managers}}}});
}

void restore(ClusterEditor& editor, const TakeoverRecord& record) {
  for (const auto& [name, saved] : record.conversions) {
    editor.amend(definitions_path, name, [&saved = saved](Json stored) {
      if (stored.is_null()) return stored;
      stored["spec"]["conversion"] = member(saved, "conversion");
      if (const auto& source = member(saved, "injectCaFrom"); !source.is_null())
        stored["metadata"]["annotations"][inject_authority_annotation] = source;
      return stored;
    });
  }
  for (const auto* collection : {webhook_paths[0], webhook_paths[1], api_services_path}) {
    for (const auto& [name, object] : value_of(record.objects, collection))
      recreate(editor, collection, name, object);
  }
}

/// Throws BadInput.
int roll_back(const RollbackOptions& options) {
  ApiClient client(find_cluster(options.cluster.kubeconfig, options.cluster.context), {});
  const auto log = make_logger(false);
  ClusterEditor editor(client, *log);
  OncueInstallation installation(editor, options.namespace_name);
  const auto& kueue = installation.kueue();
  const auto record = TakeoverRecord::read(editor, installation.home()).value_or(TakeoverRecord{});
  const bool has_webhooks = record.objects.contains(webhook_paths.front()) || !kueue.webhooks().empty();
  const bool deployed = !kueue.deployment().is_null();
  if (!has_webhooks && !deployed) {
    throw BadInput(fmt::format(
        "namespace {} has no Kueue to go back to; install it, and run this again, or use `oncue uninstall`",
        kueue.namespace_name()));
  }
  if (!has_webhooks) {
    throw BadInput(
        "oncue has no record of Kueue's webhook configurations; apply Kueue's manifests with "
        "--server-side --force-conflicts, and run this again");
  }
  const auto& hooks = value_of(record.objects, webhook_paths.front());
  if (!deployed && std::ranges::any_of(hooks, [](const auto& each) {
        return each.second["webhooks"][0]["clientConfig"].contains("service");
      })) {
    throw BadInput(fmt::format("Kueue's Deployment in namespace {} is gone; install Kueue, and run this again",
                               kueue.namespace_name()));
  }
  installation.check_rights({{"create", "admissionregistration.k8s.io", "mutatingwebhookconfigurations"},
                             {"create", "admissionregistration.k8s.io", "validatingwebhookconfigurations"},
                             {"create", "apiregistration.k8s.io", "apiservices"},
                             {"patch", "apps", "deployments"}});
  installation.check_stoppable();
  if (const auto leased = find_queued_jobs(client).leased; !leased.empty()) {
    log->warn(
        "Kueue does not renew the leases that multiKueue.workerLostTimeout put on {}, such as {}. Their "
        "workers will stop them, unless you remove the annotation {} from their Workloads there",
        counted(leased.size(), "job"), leased.front(), names::lease_annotation);
  }
  // Until Kueue is ready, one side's webhooks always refuse new jobs. Otherwise those would start without
  // quota.
  installation.delete_deployment();
  installation.await_stop();
  installation.detach_apis();
  const bool kueue_validates = !kueue.webhooks().empty();
  if (!kueue_validates) {
    editor.remove(webhook_paths.back(), deployment_name);
    once_webhooks_have_gone([&] {
      clear_own_reclaimable_pods(editor);
      clear_workers_of_evicted(editor);
    });
  }
  restore(editor, record);
  installation.delete_webhooks();
  if (at_path(kueue.deployment(), "spec.replicas") == 0) kueue.scale(record.replicas);
  editor.remove(collection_in("/api/v1", installation.home(), "configmaps"), TakeoverRecord::name);
  if (!deployed) {
    fmt::print("Kueue's webhooks are back, and refuse new jobs until you start Kueue.\n");
    return 0;
  }
  log->info("waiting for Kueue to be ready");
  poll_until(std::chrono::minutes(5),
             fmt::format("Kueue is not ready yet; look at its Pods in namespace {}", kueue.namespace_name()),
             [&] { return at_path(kueue.deployment(), "status.readyReplicas") > 0; });
  if (kueue_validates) once_webhooks_have_gone([&] { clear_workers_of_evicted(editor); });
  fmt::print("Kueue manages the cluster again. `oncue uninstall` removes what is left of oncue.\n");
  return 0;
}

}  // namespace

void add_rollback_command(CLI::App& program, int& code) {
  auto [command, options] = add_command(
      program, code, "rollback", "Stop oncue, and give the cluster back to Kueue", "oncue rollback", roll_back);
  add_cluster_options(command, options.cluster);
  add_own_namespace(command, options.namespace_name);
}

}  // namespace oncue
