// What a controller may rely on, whichever store it has. It runs on the embedded one, unless
// ONCUE_TEST_KUBECONFIG names a server to reach through the cluster store.
#include <condition_variable>
#include <future>

#include <gmock/gmock.h>

#include "actors/api_server/api_server.hpp"
#include "actors/cluster_store/cluster_store.hpp"
#include "actors/runtime/owned.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/support/spawn.hpp"
#include "core/common/lookup.hpp"
#include "testing/objects.hpp"
#include "tests/support/client.hpp"

namespace oncue::test {
namespace {

/// What one watcher has received. It is shared between threads.
struct Heard {
  std::mutex lock;
  std::condition_variable news;
  std::vector<Change> changes;
  int batches = 0;
  std::map<std::uint64_t, Written> answers;

  template <class Condition>
  void until(Condition condition) {
    std::unique_lock held(lock);
    if (!news.wait_for(held, Seconds(60), condition)) throw std::runtime_error("the store kept silent");
  }
};

struct Listener {
  Listener(const Watcher& /*self*/, const Environment& /*environment*/, std::shared_ptr<Heard> kept)
      : heard(std::move(kept)) {}

  void on(const Changes& news) const {
    const std::scoped_lock held(heard->lock);
    heard->changes.insert(heard->changes.end(), news.changes.begin(), news.changes.end());
    ++heard->batches;
    heard->news.notify_all();
  }

  void on(const Written& written) const {
    const std::scoped_lock held(heard->lock);
    heard->answers[written.token] = written;
    heard->news.notify_all();
  }

  std::shared_ptr<Heard> heard;
};

struct Promised : Recording {
  std::promise<HttpResponse> answer;
  void respond(HttpResponse given) override { answer.set_value(std::move(given)); }
};

/// Every test uses a finished Workload, which the controllers of `oncue serve` leave alone.
class StoreProtocol : public testing::Test {
 public:
  ThreadedSystem system;
  Environment environment = system.environment({}, silent_log());
  std::unique_ptr<ApiClient> client;
  ApiServerHandle server;
  std::optional<Owned<StoreHandle>> store;
  std::shared_ptr<Heard> heard = std::make_shared<Heard>();
  std::optional<Owned<Watcher>> watcher{spawn<Listener, Watcher>(environment, heard)};
  std::string name = "test-" + std::to_string(std::random_device{}());
  std::uint64_t token = 0;

  void SetUp() override {
    if (const auto* file =
            std::getenv("ONCUE_TEST_KUBECONFIG")) {  // NOLINT(concurrency-mt-unsafe): nothing sets any.
      client = std::make_unique<ApiClient>(find_cluster(file, ""), ClientLimits{});
      const auto cluster = start_cluster_store(environment, client.get());
      post(cluster, Lead{[] { return true; }});
      store.emplace(cluster);
    } else {
      store.emplace(server = start_api_server(
                        environment, std::make_shared<Database>(std::make_shared<MemoryStorage>()), 1));
    }
    subscribe();
  }

  void TearDown() override {
    if (client) client->stop();
    watcher.reset();
    store.reset();
    server = nullptr;
    system.await_actors();
    client.reset();
  }

  void subscribe() {
    int before = 0;
    heard->until([&] { return (before = heard->batches) >= 0; });
    post(**store, Subscribe{"test", **watcher, kinds<Workload>()});
    heard->until([&] { return heard->batches > before; });
  }

  template <class Owned>
  std::uint64_t send(Owned edit) {
    post(**store, Write<Owned>{**watcher, ++token, std::move(edit)});
    return token;
  }

  Written answer(std::uint64_t asked) const {
    Written written;
    heard->until([&] { return (written = value_of(heard->answers, asked)).token == asked; });
    return written;
  }

  Workload done(std::uint64_t asked) const {
    const auto written = answer(asked);
    if (written.outcome != Outcome::Done) throw std::runtime_error(written.message);
    return *written.current->as<Workload>();
  }

  /// Makes a request about the Workload, as another client would.
  Json call(const char* method, const std::string& suffix, const std::string& body = "",
            const char* media = "application/merge-patch+json") const {
    const HttpRequest request{method, Client::path(Workload::kind, name) + suffix, body, media};
    const auto promised = std::make_shared<Promised>();
    auto future = promised->answer.get_future();
    if (!client) post(server, Call{request, promised});
    const auto response = client ? client->call(request) : future.get();
    if (response.code != 200) throw std::runtime_error(response.body);
    return parse_json(response.body);
  }

  void apply_status(const char* manager, const std::string& status) const {
    call("PATCH", std::string("/status?force=true&fieldManager=") + manager,
         to_text(document(Workload::kind, name, yaml("status: " + status))), "application/apply-patch+yaml");
  }

  Workload read() { return done(send(JobControllerEdit(Delete<Workload>{{{name, "default"}}}).as_read())); }

  Workload create() {
    auto workload =
        make<Workload>(name, merged(cpu_workload("none", 1), "metadata: {finalizers: [example.com/kept]}"));
    done(send<JobControllerEdit>(Create<Workload>{workload}));
    apply_status("owner",
                 "{conditions: [{type: Finished, status: 'True', reason: Test, message: '', "
                 "lastTransitionTime: '2026-01-01T00:00:00Z'}]}");
    return read();
  }

  Workload set_status(Workload workload) {
    return done(send<WorkloadControllerEdit>(SetStatus<Workload>{std::move(workload)}));
  }
};

TEST_F(StoreProtocol, AStaleWriteConflictsAndIsShownWhatIsThere) {
  const auto stale = create();
  call("PATCH", "", R"({"spec": {"priority": 1}})");
  const auto written = answer(send<WorkloadControllerEdit>(Patch{stale, SetPriority{2}}));
  EXPECT_EQ(written.outcome, Outcome::Conflict);
  EXPECT_EQ(written.current->as<Workload>()->spec.priority, 1);
  EXPECT_EQ(answer(send<JobControllerEdit>(Create<Workload>{stale})).outcome, Outcome::Conflict);
  EXPECT_EQ(answer(send<JobControllerEdit>(Delete<Workload>{stale})).outcome, Outcome::Conflict);
}

TEST_F(StoreProtocol, AnInvalidWriteIsRefusedWithItsField) {
  auto workload = create();
  auto pods = workload.spec.pod_sets.at(0);
  pods.count = -1;
  const auto written = answer(send<JobControllerEdit>(Patch{workload, SetPodSets{"none", {pods}}}));
  EXPECT_EQ(written.outcome, Outcome::Refused);
  EXPECT_THAT(written.message, testing::HasSubstr("spec.podSets[0].count"));
}

TEST_F(StoreProtocol, WhatTheModelLacksSurvivesAWrite) {
  create();
  call("PATCH", "", R"({"spec": {"preemptionGates": [{"name": "kept"}]}})");
  done(send<WorkloadControllerEdit>(Patch{read(), SetPriority{5}}));
  EXPECT_EQ(at_path(call("GET", ""), "spec.preemptionGates").size(), 1U);
}

TEST_F(StoreProtocol, APatchWritesOnlyItsOwnFieldsWhateverItsCopyHas) {
  auto copy = create();
  copy.spec.queue_name = "other";
  copy.metadata.labels["added"] = "yes";
  const auto stored = done(send<WorkloadControllerEdit>(Patch{copy, SetPriority{5}}));
  EXPECT_EQ(stored.spec.priority, 5);
  EXPECT_EQ(stored.spec.queue_name, "none");
  EXPECT_TRUE(stored.metadata.labels.empty());
}

TEST_F(StoreProtocol, AStatusIsStoredAsGivenThoughOthersOwnedPartsOfIt) {
  create();
  apply_status("check",
               "{admissionChecks: [{name: a, state: Retry, requeueAfterSeconds: 5, message: later, "
               "lastTransitionTime: '2026-01-01T00:00:00Z'}]}");
  auto workload = read();
  workload.status.admission_checks = {{.name = "a", .last_transition_time = Time{Seconds(1)}}};
  workload.status.reclaimable_pods = {{"main", 1}};
  workload.status.requeue_state.count = 1;
  EXPECT_EQ(set_status(workload).status, workload.status);
}

TEST_F(StoreProtocol, AJobsOwnerCanEndAnAdmissionAsItWouldUnderKueue) {
  auto workload = create();
  workload.status.admission = {"main", {{"main", {{"cpu", "standard"}}, {{"cpu", Quantity::of(1)}}, 1}}};
  ASSERT_TRUE(set_status(workload).status.admission);
  apply_status("kueue-admission",
               "{conditions: [{type: QuotaReserved, status: 'False', reason: Pending, message: '', "
               "lastTransitionTime: '2026-01-01T00:00:00Z'}]}");
  EXPECT_FALSE(read().status.admission);
}

TEST_F(StoreProtocol, AReadAndANewSubscriberComeAfterTheWritesBeforeThem) {
  send<WorkloadControllerEdit>(Patch{create(), SetPriority{7}});
  const auto other = std::make_shared<Heard>();
  const Owned late(spawn<Listener, Watcher>(environment, other));
  post(**store, Subscribe{"late", *late, kinds<Workload>()});
  EXPECT_EQ(read().spec.priority, 7);
  other->until([&] { return other->batches > 0; });
  const std::scoped_lock held(other->lock);
  const auto first =
      std::ranges::find(other->changes, name, [](const Change& each) { return metadata_of(each.object).name; });
  EXPECT_EQ(first->as<Workload>()->spec.priority, 7);
}

TEST_F(StoreProtocol, AnObjectGoesWithItsLastFinalizerAndNewsNeverGoesBack) {
  auto workload = create();
  for (int priority = 1; priority <= 20; ++priority)
    workload = done(send<WorkloadControllerEdit>(Patch{workload, SetPriority{priority}}));
  workload = done(send<JobControllerEdit>(Delete<Workload>{workload}));
  ASSERT_TRUE(workload.metadata.deletion_timestamp);
  workload.metadata.finalizers.clear();
  EXPECT_TRUE(answer(send<JobControllerEdit>(SetFinalizers<Workload>{workload})).current->deleted);
  const auto gone = std::exchange(name, name + "-next");
  create();
  call("PATCH", "", R"({"spec": {"priority": 99}})");
  heard->until([&] { return heard->changes.back().as<Workload>()->spec.priority == 99; });
  const std::scoped_lock held(heard->lock);
  std::vector<std::pair<bool, Version>> history;
  for (const auto& [object, deleted] : heard->changes) {
    if (metadata_of(object).name == gone) history.emplace_back(deleted, metadata_of(object).resource_version);
  }
  EXPECT_TRUE(std::ranges::is_sorted(history) && history.back().first);
}

}  // namespace
}  // namespace oncue::test
