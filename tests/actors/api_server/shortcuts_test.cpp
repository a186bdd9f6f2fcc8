// The API server's fast paths for its commonest writes.
#include "core/schema/json_text.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

using testing::ElementsAre;

class Shortcuts : public PlaneTest {};

TEST_F(Shortcuts, ASplicedStatusLeavesTheTextAsIfItWerePrintedWhole) {
  start_plane();
  create(
      "Workload", "w",
      merged(cpu_workload("main", 1), R"(metadata: {annotations: {a: '"status":{"resourceVersion":"1"}'}})"));
  const auto check = [&] {
    const auto stored = database->find({Workload::kind, {"default", "w"}});
    EXPECT_EQ(stored->text, to_text(stored->document()));
    EXPECT_EQ(stored->document()["metadata"]["resourceVersion"],
              version_text(stored->metadata().resource_version));
    EXPECT_EQ(stored->document()["metadata"]["annotations"]["a"], R"("status":{"resourceVersion":"1"})");
  };
  EXPECT_EQ(state_of(get<Workload>("w")->status.conditions, names::quota_reserved), "False Inadmissible");
  check();
  create_queue("main", cpu_queue(1));
  EXPECT_EQ(state_of(get<Workload>("w")->status.conditions, names::admitted), "True Admitted");
  check();
}

TEST_F(Shortcuts, WorkloadsOfOneTemplateShareIt) {
  start_server();
  create("Workload", "a", cpu_workload("main", 1));
  create("Workload", "b", cpu_workload("main", 1));
  create("Workload", "c", cpu_workload("main", 2));
  const auto pod_sets = [&](const char* name) { return &get<Workload>(name)->spec.pod_sets.list(); };
  EXPECT_EQ(pod_sets("a"), pod_sets("b"));
  EXPECT_NE(*pod_sets("a"), *pod_sets("c"));
}

TEST_F(Shortcuts, AnEventWaitsForALullButNotForEver) {
  start_server();
  create("ResourceFlavor", "first");
  tell(server,
       Record{"test", "Workload", {"default", "w"}, "uid", {.reason = "Tried", .message = "so it was"}});
  Duration waited{};
  for (; database->table("Event").empty() && waited < Seconds(5); waited += Duration(5)) {
    create("ResourceFlavor", "busy-" + std::to_string(waited.count()));
    wait(Duration(5));
  }
  EXPECT_EQ(waited, Seconds(1));
}

TEST_F(Shortcuts, TheEventsOfABurstAreAllKeptForTenMinutes) {
  start_server();
  const Record record{"test", "Workload", {"default", "w"}, "uid", {.reason = "Tried", .message = "so it was"}};
  for (int count = 0; count < 10'050; ++count) post(server, record);
  wait(std::chrono::minutes(9));
  create("ResourceFlavor", "early");
  EXPECT_EQ(database->table("Event").size(), 10'050U);
  wait(std::chrono::minutes(2));
  create("ResourceFlavor", "late");
  EXPECT_EQ(database->table("Event").size(), 10'000U);
}

TEST(JsonText, GivesPartsAsTheyStand) {
  const std::string text = R"({"a":{"b":"x\"y","c":[1, {"d":2} ,"e"]},"z":null})";
  EXPECT_EQ(slice_at(text, "/a/b"), R"("x\"y")");
  EXPECT_EQ(string_at(text, "/a/b"), "x\"y");
  EXPECT_EQ(slice_at(text, "/a/missing"), "");
  EXPECT_THAT(items_at(text, "/a/c").value(), ElementsAre("1", R"({"d":2})", R"("e")"));
  EXPECT_FALSE(items_at(R"({"a":[1,)", "/a"));
}

}  // namespace
}  // namespace oncue::test
