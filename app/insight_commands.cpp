#include "app/check.hpp"
#include "app/commands.hpp"
#include "app/explain.hpp"
#include "app/nodes.hpp"
#include "app/simulate.hpp"
#include "app/snapshot.hpp"
#include "app/status.hpp"

namespace oncue {
namespace {

void add_check(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "check", "List all that is wrong or doubtful in some files, without a server",
                  "oncue check -f config/demo/queues.yaml config/job.yaml", check_files);
  command.add_option("-f,--filename", options.files, "Files or folders of YAML or JSON; - for standard input")
      ->required()
      ->type_name("PATH");
  add_configuration(command, options.configuration);
  add_job_kinds(command, options.job_kinds);
  command.add_flag("--strict", options.strict, "Exit with 1 on a warning too");
  add_output(command, options.output);
}

void add_explain(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "explain", "Say why a job waits, what would let it in, and when it will start",
                  "oncue explain job/train -n research\n  oncue explain -f job.yaml", show_explanation);
  auto* what = command.add_option_group("What to explain")->require_option(1);
  what->add_option("target", options.target, "Such as job/NAME or workload/NAME")
      ->type_name("KIND/NAME")
      ->expected(1, 2);
  what->add_option("-f,--filename", options.files, "A manifest that is not submitted yet; may be repeated")
      ->type_name("FILE");
  command.add_option("-n,--namespace", options.namespace_name, "By default, that of the context")
      ->type_name("NAME");
  add_cluster_options(command, options.cluster);
  command
      .add_option("--config", options.configuration,
                  "The control plane's Configuration, if it cannot be read from the cluster")
      ->type_name("FILE");
  command.add_flag("--exit-code", options.exit_code,
                   "Exit with 3 if it has to wait, and with 4 if it can never fit");
  add_output(command, options.output);
}

void add_simulate(CLI::App& program, int& code) {
  auto [command, options] = add_command(
      program, code, "simulate", "Play a trace of jobs against queues, on virtual time",
      "oncue simulate -f config/demo/queues.yaml --trace config/demo/trace.csv --report report.html",
      run_simulation);
  command
      .add_option("-f,--filename", options.manifests,
                  "A file or folder of queues, or a snapshot; may be repeated")
      ->required()
      ->type_name("PATH");
  command
      .add_option("--trace", options.trace,
                  "CSV, the Standard Workload Format or the output of sacct --parsable2; - for standard input")
      ->type_name("FILE");
  add_configuration(command, options.configuration);
  command.add_option("--against", options.against, "Other manifests to compare with; may be repeated")
      ->type_name("PATH");
  command
      .add_option("--against-config", options.against_configuration, "Another Configuration to compare with")
      ->type_name("FILE");
  command.add_option("--queue", options.queue, "Send every job to this LocalQueue")->type_name("NAME");
  command.add_option("--start-time", options.start_time, "How long pods take to start")->type_name("DURATION");
  command.add_option("--stop-time", options.stop_time, "How long evicted pods take to stop")
      ->type_name("DURATION");
  command.add_option("--report", options.report, "Also write a page with plots")->type_name("FILE");
  add_output(command, options.output, {"json", "csv"});
}

void add_status(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "status", "Show the cohort trees, with quota, use and waiting work",
                  "oncue status", show_status);
  add_cluster_options(command, options.cluster);
  add_output(command, options.output);
}

void add_snapshot(CLI::App& program, int& code) {
  auto [command, options] = add_command(
      program, code, "snapshot", "Print a cluster's queues, nodes and workloads, as input for simulate",
      "oncue snapshot > now.yaml && oncue simulate -f now.yaml", print_snapshot);
  add_cluster_options(command, options.cluster);
  add_output(command, options.output, {"yaml", "json"});
}

void add_nodes(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "nodes", "Show which node holds each role, and which stand by",
                  "oncue nodes --kubeconfig ./plane/kubeconfig", show_nodes);
  add_cluster_options(command, options.cluster);
  command.add_option("-n,--namespace", options.namespace_name, "That of oncue's lease. By default, any")
      ->type_name("NAME");
  add_output(command, options.output);
}

}  // namespace

void add_insight_commands(CLI::App& program, int& code) {
  for (const auto add : {add_check, add_explain, add_status, add_simulate, add_snapshot, add_nodes})
    add(program, code);
}

}  // namespace oncue
