#include "actors/cluster_store/cluster_store.hpp"

#include <atomic>
#include <deque>
#include <list>

#include "actors/cluster_store/object_cache.hpp"
#include "actors/cluster_store/requests.hpp"
#include "actors/support/spawn.hpp"
#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/validation/validation.hpp"

namespace oncue {
namespace {

constexpr Duration reread_delay{500};

/// Whether the response says that this object does not exist. A 404 can also mean that the route is not served.
bool says_absent(const HttpResponse& response, const Key& key) {
  return response.code == 404 &&
         at_path(Json::parse(response.body, nullptr, false), "details.name") == key.name;
}

/// Removing the last finalizer deletes a terminating object, though the response still shows it.
bool has_vanished(const Object& object) {
  const auto& metadata = metadata_of(object);
  return metadata.deletion_timestamp && metadata.finalizers.empty() && kind_of(object) != Pod::kind;
}

/// What a store reads of its cluster.
struct StoreScope {
  std::vector<Kind> kinds;
  /// These are set only for a worker.
  std::string origin;
  LinkLoss on_loss;
};

class ClusterStore {
 public:
  ClusterStore(const ClusterStoreHandle& self, Environment environment, std::shared_ptr<ApiTransport> client,
               const StoreScope& scope)
      : self_(self),
        environment_(std::move(environment)),
        shared_client_(std::move(client)),
        is_worker_(scope.on_loss != nullptr),
        events_(self, environment_, client_) {
    const Reflector::Listener listener{[self](Listed news) { post(self, std::move(news)); },
                                       [self](Watched news) { post(self, std::move(news)); }, scope.on_loss};
    for (const auto& kind : scope.kinds)
      kinds_[lasting_name(kind.name)].reflector =
          std::make_shared<Reflector>(client_, kind, environment_.log, listener, scope.origin);
    if (is_worker_) still_leading_ = [] { return true; };
    read_afresh();
  }

  void on(Lead lead) {
    still_leading_ = std::move(lead.still_leading);
    read_afresh();
  }

  void on(StopWrites stop) {
    stopping_ = true;
    for (const auto& [subject, tasks] : tasks_) {
      for (const auto& task : tasks) *task.wanted = false;
    }
    wait_for_writes({}, std::move(stop.done));
  }

  void on(WriteEvents request) {
    report_events_ = std::move(request.report);
    report_events();
  }

  void on(const Subscribe& subscription) {
    if (const auto earlier = subscribers_.extract(subscription.name))
      withdraw_writes_of(earlier.mapped().watcher);
    wait_for_writes(subscription.kinds, [this, subscription] {
      Changes everything;
      for (const auto kind : subscription.kinds) {
        for (const auto& [key, object] : kinds_.at(kind).cache.objects())
          everything.changes.push_back({object});
      }
      post(subscription.watcher, std::move(everything));
      subscribers_[subscription.name] = subscription;
    });
  }

  void on(const Listed& news) {
    auto& kind = kinds_.at(news.kind);
    publish(news.kind, kind.cache.listed(news.objects, news.version));
    kind.listed_in = news.round;
    release_waiters();
  }

  void on(const Watched& news) {
    std::vector<Change> changes;
    for (const auto& each : news.changes)
      std::ranges::move(kinds_.at(news.kind).cache.watched(each), std::back_inserter(changes));
    publish(news.kind, changes);
  }

  template <class Owned>
  void on(const Write<Owned>& write) {
    if (stopping_) return;
    const auto subject = subject_of(write.edit.edit().object);
    auto& tasks = tasks_[subject];
    const auto wanted = std::make_shared<std::atomic<bool>>(true);
    tasks.push_back({write.writer, write.token, write.edit.edit(), ++serial_, wanted,
                     [wanted, leading = still_leading_] { return *wanted && leading(); }});
    kinds_.at(subject.kind).open.insert(serial_);
    if (tasks.size() == 1) begin(subject);
  }

  void on(Record record) { events_.add(std::move(record)); }

  void on(const EventAnswered& answer) {
    events_.take(answer);
    report_events();
  }

  void on(const Answered& answer) {
    auto& task = tasks_.at(answer.subject).front();
    if (task.progress == Progress::Reading) return end_reading(answer.subject, task, answer.response);
    end_writing(answer.subject, task, answer.response);
  }

 private:
  enum class Progress { Writing, PlacementEdit, Reading };

  /// One `Write`. An object's tasks run one after another, so a read never overtakes the write whose outcome it
  /// is to reveal.
  struct Task {
    /// Null once the writer has been told that the outcome is unknown, or is to be told nothing.
    Watcher writer;
    std::uint64_t token = 0;
    Edit edit;
    std::uint64_t serial = 0;
    std::shared_ptr<std::atomic<bool>> wanted;
    std::function<bool()> may_send;
    Progress progress = Progress::Writing;
    /// What to answer once the object has been read.
    Written result;
    /// The UID of the cached object when the read was sent, so that a 404 cannot evict a newer object of that
    /// name.
    std::string known_uid;
  };

  struct KindState {
    std::shared_ptr<Reflector> reflector;
    ObjectCache cache;
    std::uint64_t listed_in = 0;
    /// The serials of the tasks that are not finished.
    std::set<std::uint64_t> open;
  };

  struct Waiter {
    std::uint64_t after_serial = 0;
    std::vector<std::string_view> kinds;
    std::function<void()> then;
  };

  void report_events() {
    if (!report_events_) return;
    events_.log_drops();
    report_events_(events_.left());
  }

  void read_afresh() {
    ++round_;
    for (auto& [name, kind] : kinds_) kind.reflector->restart(round_);
  }

  /// Cancels the unsent writes of a replaced controller. Its successor would otherwise have to wait for them
  /// all.
  void withdraw_writes_of(const Watcher& writer) {
    for (const auto& [subject, tasks] : tasks_) {
      for (const auto& task : tasks) {
        if (task.writer == writer && task.progress == Progress::Writing) *task.wanted = false;
      }
    }
  }

  /// Calls `then` once the writes so far to `kinds` have finished and those kinds are listed. If `kinds` is
  /// empty, it waits for the writes to all kinds, and for no list.
  void wait_for_writes(std::vector<std::string_view> kinds, std::function<void()> then) {
    waiters_.push_back({serial_, std::move(kinds), std::move(then)});
    release_waiters();
  }

  void release_waiters() {
    std::erase_if(waiters_, [&](const Waiter& waiter) {
      const bool due = std::ranges::all_of(kinds_, [&](const auto& entry) {
        const auto& [name, kind] = entry;
        const bool written = kind.open.empty() || *kind.open.begin() > waiter.after_serial;
        return waiter.kinds.empty() ? written
                                    : !contains(waiter.kinds, name) || (written && kind.listed_in == round_);
      });
      if (due) waiter.then();
      return due;
    });
  }

  void publish(std::string_view kind, const std::vector<Change>& changes) const {
    if (changes.empty()) return;
    for (const auto& [name, subscriber] : subscribers_) {
      if (contains(subscriber.kinds, kind)) post(subscriber.watcher, Changes{changes});
    }
  }

  const Kind& kind_in(const Subject& subject) const { return kinds_.at(subject.kind).reflector->kind(); }
  ObjectCache& cache_of(const Subject& subject) { return kinds_.at(subject.kind).cache; }

  /// A call whose answer comes back as `Answered`.
  ApiCall call_about(const Subject& subject, HttpRequest request, Urgency urgency,
                     std::function<bool()> may_send = {}) const {
    const auto answer = [self = self_, subject](HttpResponse response) {
      post(self, Answered{subject, std::move(response)});
    };
    return {std::move(request), answer, urgency, std::move(may_send)};
  }

  void begin(const Subject& subject) {
    auto& task = tasks_.at(subject).front();
    const auto& edit = task.edit;
    if (edit.verb == Verb::Read) return read(subject, task);
    const auto* stored = edit.verb == Verb::Create ? nullptr : cache_of(subject).find(subject.key);
    if (edit.verb != Verb::Create &&
        (!stored || metadata_of(*stored).resource_version != metadata_of(edit.object).resource_version)) {
      task.result.outcome = Outcome::Conflict;
      return finish(subject);
    }
    if (is_worker_)
      return client_.send(
          call_about(subject, copy_request(kind_in(subject), edit, stored), urgency_of_copy(edit)));
    // The webhook lets oncue's own writes of a Workload's status pass, so they are checked here.
    if (auto problem = edit.verb == Verb::SetStatus ? why_status_refused(edit.object, *stored) : std::nullopt) {
      task.result = {.outcome = Outcome::Refused, .message = std::move(*problem)};
      return finish(subject);
    }
    client_.send(call_about(subject, write_request(kind_in(subject), edit, stored), urgency_of(edit, stored),
                            task.may_send));
  }

  void read(const Subject& subject, Task& task, Duration delay = {}) {
    const auto* known = cache_of(subject).find(subject.key);
    task.progress = Progress::Reading;
    task.known_uid = known ? metadata_of(*known).uid : "";
    auto call = call_about(subject, read_request(kind_in(subject), task.edit.object), Urgency::High);
    client_.after(delay, [&client = client_, call = std::move(call)] { client.send(call); });
  }

  std::optional<Object> take_in(const Subject& subject, const HttpResponse& response) {
    auto object = kinds_.at(subject.kind).reflector->read(response.body);
    if (!object || metadata_of(*object).key() != subject.key) return std::nullopt;
    auto& cache = cache_of(subject);
    publish(subject.kind, has_vanished(*object) ? cache.gone(subject.key, metadata_of(*object).uid)
                                                : cache.answered(*object));
    return object;
  }

  void end_writing(const Subject& subject, Task& task, const HttpResponse& response) {
    const auto code = response.code;
    if (code >= 200 && code < 300) {
      const auto result = task.edit.verb == Verb::Delete ? std::nullopt : take_in(subject, response);
      if (!result) return read(subject, task);
      auto mending =
          task.progress == Progress::Writing && !is_worker_ ? leftover_patch(task.edit, *result) : std::nullopt;
      task.progress = Progress::PlacementEdit;
      if (!mending) return finish(subject);
      return client_.send(call_about(subject, std::move(*mending), Urgency::High, task.may_send));
    }
    if (task.progress == Progress::PlacementEdit) return read(subject, task);
    task.result.message = problem_in(response);
    if (code == 409 || (task.edit.verb != Verb::Create && says_absent(response, subject.key))) {
      task.result.outcome = Outcome::Conflict;
    } else if (code == withdrawn || (code >= 400 && code < 500 && code != 408)) {
      task.result.outcome = Outcome::Refused;
      if (code == withdrawn && stopping_) task.writer = nullptr;
      return finish(subject);
    } else {
      post(std::exchange(task.writer, nullptr), Written{task.token, Outcome::Unknown, {}, task.result.message});
    }
    read(subject, task);
  }

  /// A failed read is retried until it succeeds. A new subscriber must not start while a write's outcome is
  /// unknown, or it could act on a state that lacks the write.
  void end_reading(const Subject& subject, Task& task, const HttpResponse& response) {
    if (response.code == 200) {
      take_in(subject, response);
    } else if (says_absent(response, subject.key)) {
      publish(subject.kind, cache_of(subject).gone(subject.key, task.known_uid));
    } else if (response.code != 404 || kind_in(subject).group == names::kueue_group) {
      if (std::exchange(last_problem_, problem_in(response)) != last_problem_) {
        environment_.log->warn("cannot read {} {}, and will try again: {}", subject.kind, subject.key.text(),
                               last_problem_);
      }
      return read(subject, task, reread_delay);
    }
    finish(subject);
  }

  /// Answers the object's first task, and the reads that are queued right behind it.
  void finish(const Subject& subject) {
    auto& tasks = tasks_.at(subject);
    const auto* stored = cache_of(subject).find(subject.key);
    do {
      auto& task = tasks.front();
      task.result.token = task.token;
      task.result.current = stored ? Change{*stored} : Change{task.edit.object, true};
      if (task.writer) post(task.writer, std::move(task.result));
      kinds_.at(subject.kind).open.erase(task.serial);
      tasks.pop_front();
    } while (!tasks.empty() && tasks.front().edit.verb == Verb::Read);
    if (tasks.empty()) {
      tasks_.erase(subject);
    } else {
      begin(subject);
    }
    release_waiters();
  }

  Handle<Answered> self_;
  Environment environment_;
  std::shared_ptr<ApiTransport> shared_client_;
  ApiTransport& client_ = *shared_client_;
  bool is_worker_;
  EventSender events_;
  std::function<void(std::size_t)> report_events_;
  bool stopping_ = false;
  std::function<bool()> still_leading_ = [] { return false; };
  std::map<std::string_view, KindState> kinds_;
  std::uint64_t round_ = 0;
  std::map<std::string, Subscribe> subscribers_;
  std::list<Waiter> waiters_;
  std::map<Subject, std::list<Task>> tasks_;
  std::uint64_t serial_ = 0;
  std::string last_problem_;
};

}  // namespace

ClusterStoreHandle start_cluster_store(const Environment& environment, ApiClient* client) {
  StoreScope scope;
  const JobKinds described(environment.configuration);
  for (const auto* kind : described.watched()) scope.kinds.push_back(*kind);
  for (const auto& kind : all_kinds()) {
    if (is_read_by_controllers(kind.name)) scope.kinds.push_back(kind);
  }
  const std::shared_ptr<ApiTransport> borrowed(client, [](ApiTransport*) {});
  return spawn<ClusterStore, ClusterStoreHandle>(environment, borrowed, scope);
}

ClusterStoreHandle start_worker_store(const Environment& environment,
                                      const std::shared_ptr<ApiTransport>& client,
                                      const std::vector<Kind>& kinds, const LinkLoss& on_loss) {
  return spawn<ClusterStore, ClusterStoreHandle>(
      environment, client, StoreScope{kinds, environment.configuration.multi_kueue.origin, on_loss});
}

}  // namespace oncue
