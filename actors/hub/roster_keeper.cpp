#include "actors/hub/roster_keeper.hpp"

#include "actors/support/spawn.hpp"
#include "core/schema/paths.hpp"

namespace oncue {
namespace {

class RosterKeeper {
 public:
  RosterKeeper(RosterKeeperHandle self, const Environment& environment, AssignmentsLease home)
      : self_(std::move(self)),
        log_(environment.log),
        home_(std::move(home)),
        path_(path_of(*find_kind("Lease"), {home_.namespace_name, assignments_lease_name})) {}

  void on(Recall recall) {
    hub_ = std::move(recall.hub);
    call();
  }

  void on(AssignmentsRecord assignments) {
    next_ = std::move(assignments);
    if (!busy_) call();
  }

  void on(const Wake& /*wake*/) { call(); }

  void on(const KeeperAnswer& answer) {
    const auto code = answer.response.code;
    const auto& body = answer.response.body;
    const bool done = code == 200 || code == 201 || (code == 404 && !written_);
    const bool waived = code == 403 && home_.dispensable;
    if (!done && failures_++ == 0) {
      const auto status = Json::parse(body, nullptr, false);
      log_->warn("cannot keep the roles in Lease {}/{}, so {}: {}", home_.namespace_name,
                 assignments_lease_name,
                 waived ? "`oncue nodes` will not work; apply `oncue manifests` again" : "none can begin",
                 status.is_object() ? text_of(member(status, "message")) : body);
    }
    if (!done && !waived) return post_after(backoff(Duration(50), Seconds(2), failures_), self_, Wake{});
    if (done) failures_ = 0;
    post(hub_, Recorded{written_ ? written_->last_epoch
                                 : AssignmentsRecord::last_epoch_in(Json::parse(body, nullptr, false))});
    busy_ = false;
    if (next_) call();
  }

 private:
  /// Writes the latest assignments, or reads the Lease if there are none yet. The hub sends none before that
  /// read has told it the last epoch.
  void call() {
    busy_ = true;
    if (next_) written_ = std::exchange(next_, std::nullopt);
    home_.call(written_
                   ? HttpRequest{"PATCH", path_ + "?fieldManager=oncue&force=true",
                                 to_text(written_->lease(home_.configuration)), "application/apply-patch+yaml"}
                   : HttpRequest{"GET", path_},
               [self = self_](HttpResponse response) { post(self, KeeperAnswer{std::move(response)}); });
  }

  RosterKeeperHandle self_;
  std::shared_ptr<spdlog::logger> log_;
  AssignmentsLease home_;
  std::string path_;
  Handle<Recorded> hub_;
  std::optional<AssignmentsRecord> written_;
  std::optional<AssignmentsRecord> next_;
  bool busy_ = false;
  std::int64_t failures_ = 0;
};

}  // namespace

RosterKeeperHandle start_roster_keeper(const Environment& environment, const AssignmentsLease& home) {
  return spawn<RosterKeeper, RosterKeeperHandle>(environment, home);
}

}  // namespace oncue
