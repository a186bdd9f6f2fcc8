#include "app/commands/commands.hpp"
#include "app/io/output.hpp"

namespace {

int run(int count, char** arguments) {
  CLI::App program{"oncue decides when batch jobs may start on a shared cluster. It speaks Kueue's API.",
                   "oncue"};
  program.require_subcommand(1);
  int code = 0;
  oncue::add_serve_command(program, code);
  oncue::add_attach_command(program, code);
  oncue::add_join_command(program, code);
  oncue::add_backup_command(program, code);
  oncue::add_manifests_command(program, code);
  oncue::add_rollback_command(program, code);
  oncue::add_uninstall_command(program, code);
  oncue::add_sync_command(program, code);
  oncue::add_check_command(program, code);
  oncue::add_explain_command(program, code);
  oncue::add_queue_command(program, code);
  oncue::add_status_command(program, code);
  oncue::add_usage_command(program, code);
  oncue::add_simulate_command(program, code);
  oncue::add_snapshot_command(program, code);
  oncue::add_nodes_command(program, code);
  oncue::add_completion_command(program);
  oncue::add_help_commands(program);
  program.footer("It exits with 0 if all went well, 1 if not, and 2 for a wrong command line.");
  try {
    program.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : 2;
  }
  if (std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  return code;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run(count, arguments);
  } catch (const std::exception& error) {
    std::cerr << "oncue: " << oncue::printable(error.what()) << '\n';
    return 1;
  }
}
