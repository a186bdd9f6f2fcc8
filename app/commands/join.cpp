#include <unistd.h>

#include "actors/runtime/network.hpp"
#include "actors/runtime/systems.hpp"
#include "app/commands/commands.hpp"
#include "app/daemon/hang_guard.hpp"
#include "app/daemon/role_settings.hpp"
#include "app/daemon/startup.hpp"
#include "app/io/join_file.hpp"
#include "app/io/logging.hpp"
#include "core/common/lookup.hpp"
#include "messages/wire.hpp"
#include "net/tunnels/peers.hpp"

namespace oncue {
namespace {

struct JoinOptions {
  std::string file;
  std::vector<std::string> roles;
  std::string name;
  std::string log_format = "text";
};

constexpr Duration pause_between_tries{200};
/// A hub that is starting at the same moment may not have written the join file yet.
constexpr Seconds patience_for_the_file{5};

class JoinedProcess {
 public:
  JoinedProcess(const JoinOptions& options, const StopSignals& signals)
      : path_(options.file),
        signals_(signals),
        offer_{options.name.empty() ? fmt::format("{}-{}", host_name(), getpid()) : options.name,
               parse_roles("--roles", options.roles)},
        log_(make_logger(options.log_format == "json")),
        environment_(system_.environment({}, log_)) {
    environment_.on_failure = [](const std::exception&) { StopSignals::fail(); };
    environment_.watchdog = guard_.watchdog();
  }

  void run() {
    for (Duration waited{}; !std::filesystem::exists(path_) && waited < patience_for_the_file;
         waited += pause_between_tries) {
      if (stops()) return;
    }
    do {
      try {
        try_each_address();
      } catch (const BadInput& error) {
        // Fatal only before the first join. Later it means that the hub is being upgraded or its credentials
        // replaced, so a retry may succeed.
        if (!has_joined_) throw;
        complain(path_, error.what());
      }
    } while (!stops());
    log_->info("stopping");
  }

 private:
  bool stops() {
    stopping_ = stopping_ || signals_.wait(pause_between_tries, "the link to the hub failed");
    return stopping_;
  }

  void complain(const std::string& about, const std::string& problem) {
    if (std::exchange(complaints_[about], problem) != problem) log_->warn("{}; trying again", problem);
  }

  /// The file is read each time, so that new credentials need no restart.
  void try_each_address() {
    const auto [written, credentials] = JoinFile::read(path_);
    auto addresses = others_;
    std::ranges::copy_if(written, std::back_inserter(addresses),
                         [&](const auto& each) { return !contains(others_, each); });
    for (const auto& address : addresses) {
      const auto call = dial(address, credentials);
      const auto& [answer, message, elsewhere] = call->greeting();
      if (answer == Greeting::Answer::Welcome) return work_for(address, call->socket());
      const auto problem = fmt::format("cannot join the hub at {}: {}", address, message);
      if (answer == Greeting::Answer::Refused && !has_joined_ && address == written.front())
        throw BadInput(problem);
      if (!elsewhere.empty()) others_ = elsewhere;
      complain(address, problem);
    }
  }

  std::unique_ptr<PeerCall> dial(const std::string& address, const Credentials& credentials) const try {
    const auto [host, port] = Address::parse("the address", address);
    return std::make_unique<PeerCall>(host, port, credentials, protocol_version());
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}; copy the file from the hub again", path_, error.what()));
  }

  void work_for(const std::string& address, int socket) {
    const Membership membership(environment_, socket, offer_);
    if (membership.is_lost()) return;
    has_joined_ = true;
    complaints_.clear();
    log_->info("joined the hub at {} as {}", address, offer_.name);
    while (!membership.is_lost()) {
      if (stops()) return;
    }
    log_->warn("lost the hub at {}, and gave up every role", address);
    if (auto listed = membership.directory().addresses; !listed.empty()) others_ = std::move(listed);
  }

  std::string path_;
  const StopSignals& signals_;
  RoleOffer offer_;
  std::shared_ptr<spdlog::logger> log_;
  HangGuard guard_{log_};
  ThreadedSystem system_{true};
  Environment environment_;
  /// The addresses of other replicas, as a hub has listed them.
  std::vector<std::string> others_;
  std::map<std::string, std::string> complaints_;
  bool has_joined_ = false;
  bool stopping_ = false;
};

/// Runs roles for a hub until a signal stops it. Throws if it cannot start, or is refused before it has joined.
int join(const JoinOptions& options) {
  const StopSignals signals;
  JoinedProcess(options, signals).run();
  return 0;
}

}  // namespace

void add_join_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "join", "Run some of a hub's controllers on this machine",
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

}  // namespace oncue
