#include "tests/support/clusters_test.hpp"

namespace oncue::test {
namespace {

/// The tests of MultiKueue rely on these faults being real.
class Routes : public ClustersTest {
 public:
  VirtualCluster& server = start_worker("worker1");
  std::shared_ptr<ApiTransport> client = server.route.dial();
  std::vector<int> codes;
  std::size_t lines = 0;

  Routes() { stop_plane(server); }

  void send(HttpRequest request) {
    client->send({.request = std::move(request),
                  .on_answer = [this](const HttpResponse& response) { codes.push_back(response.code); },
                  .on_lines =
                      [this](const std::vector<std::string>& arrived) {
                        lines += arrived.size();
                        return true;
                      },
                  .patience = Seconds(10)});
    system.run_until_idle();
  }

  void create_flavor() {
    send({"POST", Client::path("ResourceFlavor"), to_text(document("ResourceFlavor", "new", Json::object()))});
  }
  void watch() { send({"GET", Client::path("ResourceFlavor") + "?watch=true&timeoutSeconds=5"}); }
  bool has_flavor() const { return server.get<ResourceFlavor>("new") != nullptr; }
};

TEST_F(Routes, AWatchGetsItsLinesAndEndsAtItsTimeout) {
  watch();
  create_flavor();
  EXPECT_EQ(lines, 2);
  wait(Seconds(5));
  EXPECT_THAT(codes, testing::ElementsAre(201, 200));
}

TEST_F(Routes, ACutBreaksWatchesAndRefusesRequests) {
  watch();
  server.route.cut();
  create_flavor();
  EXPECT_THAT(codes, testing::ElementsAre(no_answer, no_answer));
  server.route.heal();
  wait(Seconds(20));
  EXPECT_FALSE(has_flavor());
}

TEST_F(Routes, AHeldRequestLandsAfterItsSenderHasGivenUp) {
  server.route.hang();
  create_flavor();
  wait(Seconds(9));
  EXPECT_THAT(codes, testing::IsEmpty());
  wait(Seconds(1));
  EXPECT_FALSE(has_flavor());
  server.route.heal();
  wait(Seconds(1));
  EXPECT_TRUE(has_flavor());
  EXPECT_THAT(codes, testing::ElementsAre(no_answer));
}

TEST_F(Routes, ARequestWhoseAnswerIsLostTakesEffect) {
  server.route.inject([](const HttpRequest&) { return RequestFault{.loses_answer = true}; });
  create_flavor();
  EXPECT_TRUE(has_flavor());
  EXPECT_THAT(codes, testing::ElementsAre(no_answer));
}

TEST_F(Routes, ALateRequestOutlivesItsClientWhichHearsNothing) {
  server.route.inject([](const HttpRequest&) { return RequestFault{.delay = Seconds(2)}; });
  create_flavor();
  client.reset();
  wait(Seconds(20));
  EXPECT_TRUE(has_flavor());
  EXPECT_THAT(codes, testing::IsEmpty());
}

}  // namespace
}  // namespace oncue::test
