#include "actors/api_server/api_server.hpp"

#include <functional>
#include <utility>

#include "actors/api_server/discovery.hpp"
#include "actors/api_server/reads.hpp"
#include "actors/api_server/subscribers.hpp"
#include "actors/api_server/watches.hpp"
#include "actors/api_server/writes.hpp"
#include "actors/support/alarm.hpp"
#include "actors/support/event_queue.hpp"
#include "actors/support/spawn.hpp"

namespace oncue {
namespace {

constexpr Seconds bookmark_interval{30};
/// Limits the requests in one commit, and so how long the first of them waits.
constexpr std::size_t largest_group = 500;
constexpr Duration lull{10};
constexpr Seconds longest_event_delay{1};
constexpr std::size_t events_at_a_time = 50;

template <class Work>
HttpResponse attempt(Work work) {
  try {
    return work();
  } catch (const ApiError& error) {
    return error.response();
  } catch (const BadInput& error) {
    return failure(400, "BadRequest", error.what());
  } catch (const Json::exception& error) {
    return failure(400, "BadRequest", fmt::format("the body has the wrong shape: {}", error.what()));
  } catch (const std::exception& error) {
    return failure(500, "InternalError", error.what());
  }
}

HttpResponse write_for_client(const HttpRequest& request, const Database& database, Registry& registry,
                              Time now) {
  return attempt([&] {
    const auto route = Route::parse(request.target, database);
    if (!route.kind) throw ApiError::no_such_route();
    return write_objects(request, route, database, registry, now);
  });
}

void ensure_default_namespace(const Database& database, Registry& registry) {
  if (!database.find({Namespace::kind, {.name = "default"}}))
    write_edit({Verb::Create, share(Namespace{{.name = "default"}})}, database, registry);
}

class ApiServer {
 public:
  ApiServer(const ApiServerHandle& self, Environment environment, std::shared_ptr<Database> database,
            std::uint64_t seed)
      : environment_(std::move(environment)),
        alarm_(self, environment_),
        database_(std::move(database)),
        registry_(*database_, environment_, seed),
        dice_(~seed),
        subscribers_(*database_, faults_, dice_) {
    ensure_default_namespace(*database_, registry_);
    if (database_->has_uncommitted()) alarm_.soon();
  }

  void on(Call call) {
    if (call.request.method == "GET") {
      return once_durable([this, call = std::move(call)](const auto&) { read(call); });
    }
    auto response = write_for_client(call.request, *database_, registry_, environment_.now());
    once_durable([exchange = call.exchange, response = std::move(response)](const auto& problem) mutable {
      exchange->respond(problem ? failure(500, "InternalError", "nothing was stored: " + *problem)
                                : std::move(response));
    });
  }

  template <class Owned>
  void on(const Write<Owned>& write) {
    if (!stopping_) on_edit(write.writer, write.token, write.edit.edit());
  }

  void on(Subscribe subscription) {
    once_durable(
        [this, subscription = std::move(subscription)](const auto&) { subscribers_.add(subscription); });
  }

  void on(Record record) {
    records_.push(std::move(record));
    alarm_.at(events_due());
  }

  void on(const StopWrites& stop) {
    stopping_ = true;
    commit();
    stop.done();
  }

  void on(const WriteEvents& request) {
    for (; !records_.empty(); commit()) {
      request.report(records_.size());
      make_events(20 * events_at_a_time);
    }
    records_.log_drops();
    request.report(0);
  }

  void on(const Faults& faults) { faults_ = faults; }

  void on(const Wake& wake) {
    alarm_.rang(wake);
    if (!records_.empty() && events_due() <= environment_.now())
      make_events(records_.is_crowded() ? 20 * events_at_a_time : events_at_a_time);
    commit();
    if (!records_.empty()) alarm_.at(events_due());
  }

 private:
  /// Runs after a commit, with the error if the commit failed.
  using AfterCommit = std::function<void(const std::optional<std::string>&)>;

  /// Events are written during a pause in other writes, so that they delay no admission. After
  /// `longest_event_delay`, a few join each commit.
  Time events_due() const { return std::min(last_write_ + lull, records_.oldest() + longest_event_delay); }

  void make_events(std::size_t most) {
    for (; most > 0 && !records_.empty(); --most, ++uncommitted_events_) {
      const auto [time, record] = records_.pop();
      // The Event is refused if its namespace is terminating, and then nobody needs it.
      carry_out({Verb::Create,
                 share(event_for(record, time, static_cast<std::uint64_t>(database_->next_version())))});
    }
    registry_.collect_garbage();
  }

  void once_durable(AfterCommit sequel) {
    registry_.collect_garbage();
    if (database_->has_uncommitted()) last_write_ = environment_.now();
    if (!database_->has_uncommitted() && sequels_.empty()) return sequel(std::nullopt);
    sequels_.push_back(std::move(sequel));
    if (sequels_.size() >= largest_group) return commit();
    alarm_.soon();
  }

  void commit() {
    std::vector<Revision> revisions;
    std::optional<std::string> problem;
    try {
      revisions = database_->commit();
    } catch (const std::exception& error) {
      problem = error.what();
    }
    for (; uncommitted_events_ > 0; --uncommitted_events_) {
      if (problem) records_.note_drop(*problem);
    }
    if (problem && !std::exchange(failing_, true)) environment_.log->error("cannot store writes: {}", *problem);
    if (!revisions.empty() && std::exchange(failing_, false)) environment_.log->info("writes are stored again");
    const auto now = environment_.now();
    subscribers_.publish(revisions, now);
    watches_.publish(revisions, now);
    discovery_.observe(revisions);
    if (dice_.chance(faults_.broken_watch)) watches_.close_all();
    for (const auto& sequel : std::exchange(sequels_, {})) sequel(problem);
    if (now >= next_bookmark_) {
      watches_.send_bookmarks(database_->version());
      next_bookmark_ = now + bookmark_interval;
    }
    if (!watches_.empty()) alarm_.at(next_bookmark_);
    if (const auto release = subscribers_.next_release()) alarm_.at(*release);
  }

  void read(const Call& call) {
    bool streaming = false;
    auto response = attempt([&] {
      const auto route = Route::parse(call.request.target, *database_);
      if (!route.kind) return discovery_.answer(route, *database_);
      if (!route.flag("watch")) return read_objects(call.request, route, *database_, environment_.now());
      watches_.open(call, route, *database_, environment_.now());
      streaming = true;
      alarm_.at(next_bookmark_);
      return HttpResponse{};
    });
    if (!streaming) call.exchange->respond(std::move(response));
  }

  Written carry_out(const Edit& edit) {
    try {
      write_edit(edit, *database_, registry_);
      return {};
    } catch (const ApiError& error) {
      return {.outcome = error.code() == 409 ? Outcome::Conflict : Outcome::Refused, .message = error.what()};
    }
  }

  void on_edit(const Watcher& writer, std::uint64_t token, const Edit& edit) {
    Written written;
    if (edit.verb != Verb::Read && dice_.chance(faults_.conflict)) {
      written = {.outcome = Outcome::Conflict, .message = "an injected conflict"};
    } else if (dice_.chance(faults_.error)) {
      if (dice_.chance(0.5)) carry_out(edit);
      written = {.outcome = Outcome::Unknown, .message = "an injected error"};
    } else {
      written = carry_out(edit);
    }
    written.token = token;
    const bool lost = dice_.chance(faults_.lost_reply);
    once_durable([this, writer, object = edit.object, written, lost](const auto& problem) {
      if (lost) return;
      subscribers_.answer(writer, object,
                          problem ? Written{written.token, Outcome::Unknown, {}, *problem} : written);
    });
  }

  Environment environment_;
  Alarm alarm_;
  std::shared_ptr<Database> database_;
  Registry registry_;
  Faults faults_;
  Dice dice_;
  Subscribers subscribers_;
  Watches watches_;
  Discovery discovery_;
  std::vector<AfterCommit> sequels_;
  EventQueue records_{environment_};
  std::size_t uncommitted_events_ = 0;
  bool stopping_ = false;
  bool failing_ = false;
  Time last_write_;
  Time next_bookmark_;
};

}  // namespace

ApiServerHandle start_api_server(const Environment& environment, const std::shared_ptr<Database>& database,
                                 std::uint64_t seed) {
  return spawn<ApiServer, ApiServerHandle>(environment, database, seed);
}

std::vector<HttpResponse> stage_writes(const std::vector<HttpRequest>& requests, Database& database,
                                       const Environment& environment, std::uint64_t seed) {
  Registry registry(database, environment, seed);
  ensure_default_namespace(database, registry);
  std::vector<HttpResponse> responses;
  responses.reserve(requests.size());
  for (const auto& request : requests) {
    responses.push_back(write_for_client(request, database, registry, environment.now()));
    registry.collect_garbage();
  }
  return responses;
}

}  // namespace oncue
