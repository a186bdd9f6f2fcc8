#include "net/kubernetes/exec_plugin.hpp"

#include <csignal>
#include <future>

#include <boost/algorithm/string/trim_all.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "core/schema/json.hpp"

namespace oncue {
namespace {

namespace process = boost::process;

/// Long enough for a login in a browser.
constexpr std::chrono::minutes plugin_limit{5};

std::string program_of(const ExecPlugin& plugin) {
  const bool is_path = plugin.command.find('/') != std::string::npos;
  auto program = is_path ? plugin.command : process::search_path(plugin.command).string();
  if (std::error_code ignored; std::filesystem::exists(program, ignored)) return program;
  // An error is printed as one line.
  const auto hint = boost::trim_fill_copy(plugin.install_hint, " ");
  throw BadInput(fmt::format("{}; {}", is_path ? "there is no such file" : "it is not on the PATH",
                             hint.empty() ? "install it, or correct exec.command" : hint));
}

process::environment environment_of(const ExecPlugin& plugin, bool interactive) {
  Json request{
      {"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}, {"spec", {{"interactive", interactive}}}};
  if (!plugin.cluster.empty()) request["spec"]["cluster"] = parse_json(plugin.cluster);
  process::environment variables = boost::this_process::environment();
  for (const auto& [name, value] : plugin.environment) variables[name] = value;
  variables["KUBERNETES_EXEC_INFO"] = to_text(request);
  return variables;
}

/// Runs between fork and exec. A daemon blocks SIGINT, so without this Ctrl-C would not end the plugin. And a
/// plugin that inherited our sockets would keep them open.
void prepare_child(bool interactive) {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  if (!interactive) dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
}

}  // namespace

bool runs_interactively(const ExecPlugin& plugin) {
  return plugin.interactive_mode != InteractiveMode::Never && isatty(STDIN_FILENO) == 1;
}

std::string run_plugin(const ExecPlugin& plugin, const std::stop_token& stop) {
  const bool interactive = runs_interactively(plugin);
  if (plugin.interactive_mode == InteractiveMode::Always && !interactive)
    throw BadInput("its interactiveMode is Always, but standard input is not a terminal; run oncue in one");
  boost::asio::io_context context;
  std::future<std::string> output;
  process::child child(
      process::exe = program_of(plugin), process::args = plugin.arguments, environment_of(plugin, interactive),
      process::std_out > output, context,
      process::extend::on_exec_setup = [=](auto&) { prepare_child(interactive); });
  const std::stop_callback on_stop(stop, [&] { context.stop(); });
  interactive ? context.run() : context.run_for(plugin_limit);
  if (stop.stop_requested()) throw BadInput("oncue is stopping");
  if (!context.stopped()) throw BadInput(fmt::format("it did not end in {} minutes", plugin_limit.count()));
  child.wait();
  if (child.exit_code() != 0) throw BadInput(fmt::format("it ended with code {}", child.exit_code()));
  return output.get();
}

}  // namespace oncue
