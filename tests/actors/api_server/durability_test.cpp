#include <functional>

#include <boost/algorithm/string/case_conv.hpp>

#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

struct WatchedStorage : MemoryStorage {
  int commits = 0;
  bool full = false;
  std::function<void()> before_commit = [] {};

  void commit(const StoredState& changes) override {
    before_commit();
    if (full) throw std::runtime_error("the disk is full");
    ++commits;
    MemoryStorage::commit(changes);
  }
};

class Durability : public ServerTest {
 public:
  std::shared_ptr<WatchedStorage> storage = std::make_shared<WatchedStorage>();

  Durability() { start_server(storage); }

  Answer watch(const std::string& query) {
    return done(client->call({"GET", Client::path("ResourceFlavor") + "?watch=true&" + query}));
  }

  static std::string types(const Answer& watch) {
    std::string text;
    for (const auto& event : watch->events) text += " " + text_of(event["type"]);
    return text;
  }
};

TEST_F(Durability, NothingIsAnsweredOrShownBeforeItsGroupIsCommitted) {
  const auto watcher = watch("");
  storage->commits = 0;
  const std::vector answers{client->create(document("ResourceFlavor", "a", Json::object())),
                            client->create(document("ResourceFlavor", "b", Json::object())),
                            client->call({"GET", Client::path("ResourceFlavor", "a")})};
  storage->before_commit = [&] {
    for (const auto& answer : answers) EXPECT_FALSE(answer->response);
    EXPECT_EQ(types(watcher), "");
  };
  system.run_until_idle();
  EXPECT_EQ(storage->commits, 1);
  EXPECT_EQ(answers.back()->code(), 200);
  EXPECT_EQ(types(watcher), " ADDED ADDED");
}

TEST_F(Durability, AFailedCommitIsUndoneAndSaidSo) {
  create("ResourceFlavor", "kept");
  const auto watcher = watch("resourceVersion=" + version_text(database->version()));
  storage->full = true;
  client->remove("ResourceFlavor", "kept");
  EXPECT_THAT(done(client->create(document("ResourceFlavor", "lost", Json::object())))->message(),
              HasSubstr("the disk is full"));
  EXPECT_TRUE(get<ResourceFlavor>("kept") && !get<ResourceFlavor>("lost"));
  storage->full = false;
  create("ResourceFlavor", "lost");
  EXPECT_EQ(types(watcher), " ADDED");
}

TEST_F(Durability, AWatchFollowsItsSelectorAndGetsBookmarks) {
  create("ResourceFlavor", "a", yaml("metadata: {labels: {shift: duty}}"));
  const auto watcher = watch("labelSelector=shift&sendInitialEvents=true&allowWatchBookmarks=true");
  patch("ResourceFlavor", "a", "metadata: {labels: {shift: leave}}");
  patch("ResourceFlavor", "a", "metadata: {labels: null}");
  wait(Seconds(30));
  EXPECT_EQ(types(watcher), " ADDED BOOKMARK MODIFIED DELETED BOOKMARK");
}

TEST_F(Durability, AWatchFromBeforeARestartIsTooOld) {
  const auto old = text_of(create("ResourceFlavor", "a")["metadata"]["resourceVersion"]);
  must(client->remove("ResourceFlavor", "a"));
  const auto last = database->version();
  start_server(storage);
  EXPECT_EQ(watch("resourceVersion=" + old)->events.at(0)["object"]["code"], 410);
  EXPECT_EQ(database->version(), last) << "the version of a deletion is not given out again";
}

TEST_F(Durability, AWatcherThatFallsBehindIsDroppedAndTheOthersGoOn) {
  const auto slow = watch("");
  const auto prompt = watch("");
  slow->refuses = true;
  create("ResourceFlavor", "a");
  slow->refuses = false;
  create("ResourceFlavor", "b");
  EXPECT_EQ(types(slow), "");
  EXPECT_EQ(types(prompt), " ADDED ADDED");
}

TEST(History, OfAKindThatSeldomChangesIsForgottenWithAge) {
  Database database(std::make_shared<MemoryStorage>());
  const auto write = [&]<class T>(T object) {
    object.metadata = {.name = "only"};
    object.metadata.resource_version = database.next_version();
    database.put(share(Stored{find_kind(T::kind), share(std::move(object)), "{}"}), false);
    database.commit();
  };
  write(Cohort{});
  for (int count = 0; count < 100'000; ++count) write(Namespace{});
  const auto& cohorts = *find_kind(Cohort::kind);
  EXPECT_EQ(database.history(cohorts, Version{0}).value().size(), 1);
  write(Cohort{});
  EXPECT_FALSE(database.history(cohorts, Version{0}));
  EXPECT_EQ(database.history(cohorts, Version{1}).value().size(), 1);
}

/// A store from a release that served some kind only from a stored definition.
class OlderStore : public ServerTest {
 public:
  void open_with(const std::string& kind, const std::string& group, const std::string& version,
                 const std::string& spec) {
    const auto plural = boost::to_lower_copy(kind) + "s";
    const auto name = plural + "." + group;
    const auto definition = yaml(fmt::format(R"(
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {{name: {}, uid: definition, resourceVersion: '1'}}
      spec:
        group: {}
        scope: Cluster
        names: {{kind: {}, plural: {}}}
        versions: [{{name: {}, served: true, storage: true,
                    schema: {{openAPIV3Schema: {{type: object, x-kubernetes-preserve-unknown-fields: true}}}}}}])",
                                             name, group, kind, plural, version));
    const auto object =
        yaml(fmt::format("{{apiVersion: {}/{}, kind: {}, metadata: {{name: team, uid: theirs, resourceVersion: "
                         "'2'}}, spec: {}}}",
                         group, version, kind, spec));
    storage = std::make_shared<MemoryStorage>();
    storage->commit({Version{2},
                     {{"CustomResourceDefinition", {.name = name}, to_text(definition)},
                      {kind, {.name = "team"}, to_text(object)}}});
    start_server(storage);
    collection = fmt::format("/apis/{}/{}/{}", group, version, plural);
  }

  std::shared_ptr<MemoryStorage> storage;
  std::string collection;
};

TEST_F(OlderStore, KeepsAnotherGroupsKindThatIsNamedLikeOneBuiltInSince) {
  for (const auto& [kind, own] : std::map<std::string, std::string>{
           {"Budget", "spec: {users: [ann], period: Day, hours: {cpu: 1}}"},
           {"Secret", "stringData: {a: b}"},
           {"MultiKueueCluster", "spec: {clusterSource: {kubeConfig: {location: far}}}"},
           {"MultiKueueConfig", "spec: {clusters: [far]}"}}) {
    SCOPED_TRACE(kind);
    open_with(kind, "example.com", "v1", "{euros: 5}");
    EXPECT_TRUE(database->table(kind).empty());
    create(kind, "team", yaml(own));
    must(client->call(
        {"PATCH", collection + "/team", R"({"spec": {"cents": 50}})", "application/merge-patch+json"}));
    start_server(storage);
    const auto list = must(client->call({"GET", collection}));
    EXPECT_EQ(list["kind"], kind + "List");
    EXPECT_EQ(list["items"].at(0)["kind"], kind);
    EXPECT_EQ(list["items"].at(0)["spec"], yaml("{euros: 5, cents: 50}"));
    EXPECT_EQ(must(client->call({"GET", Client::path(kind, "team")}))["apiVersion"],
              find_kind(kind)->api_version);
  }
}

TEST_F(OlderStore, ItsMultiKueueClustersBecomeBuiltIn) {
  const std::string source = "{kubeConfig: {location: far, locationType: Path}}";
  for (const auto& [version, spec] : std::map<std::string, std::string>{
           {"v1beta1", source}, {"v1beta2", "{clusterSource: " + source + "}"}}) {
    open_with("MultiKueueCluster", names::kueue_group, version, spec);
    EXPECT_EQ(get<MultiKueueCluster>("team")->spec.cluster_source.kube_config,
              (KubeconfigSource{"far", LocationType::Path}));
    must(client->remove("CustomResourceDefinition", "multikueueclusters.kueue.x-k8s.io"));
    start_server(storage);
    EXPECT_EQ(must(client->call({"GET", collection + "/team"}))["spec"], yaml(spec));
  }
}

TEST_F(OlderStore, OpensWithAMultiKueueConfigThatIsNoLongerValid) {
  open_with("MultiKueueConfig", names::kueue_group, "v1beta2", "{clusters: far}");
  EXPECT_EQ(must(client->call({"GET", collection + "/team"}))["spec"], yaml("{clusters: far}"));
  patch("MultiKueueConfig", "team", "spec: {clusters: [far]}");
  EXPECT_EQ(get<MultiKueueConfig>("team")->spec.clusters.at(0), "far");
}

}  // namespace
}  // namespace oncue::test
