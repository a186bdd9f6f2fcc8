#pragma once

#include "actors/runtime/plane.hpp"
#include "actors/simulation/stand_ins.hpp"
#include "testing/dialogue.hpp"
#include "tests/support/client.hpp"

namespace oncue::test {

/// A fixture with the real API server, in memory, and no controllers.
class ServerTest : public Dialogue {
 public:
  std::shared_ptr<Database> database;
  ApiServerHandle server;
  std::optional<Client> client;

  void start_server(std::shared_ptr<Storage> storage = std::make_shared<MemoryStorage>());
  /// Runs the actors until the answer is there.
  Answer done(Answer answer);
  /// These fail the test if the call is refused.
  Json must(Answer answer);
  Json create(std::string_view kind, const std::string& name, const Json& body = Json::object());
  Json patch(std::string_view kind, const std::string& name, const std::string& patch,
             const std::string& suffix = "");

  /// Null if there is no such object.
  template <class T>
  Ref<T> get(const std::string& name) const {
    const auto stored = database->find({T::kind, {find_kind(T::kind)->namespaced ? "default" : "", name}});
    return stored ? std::get<Ref<T>>(stored->object) : nullptr;
  }

  template <class T>
  std::vector<Ref<T>> all() const {
    std::vector<Ref<T>> objects;
    for (const auto& [key, each] : database->table(T::kind)) objects.push_back(std::get<Ref<T>>(each->object));
    return objects;
  }
};

/// A fixture with the whole control plane, the `StandIns` actor included, and the flavor "standard".
class PlaneTest : public ServerTest {
 public:
  /// Set it before the plane is started.
  PlaneSettings settings;
  std::optional<Plane> plane;
  std::optional<Owned<StandInsHandle>> stand_ins;

  void start_plane();
  /// A ClusterQueue, and a LocalQueue of the same name.
  void create_queue(const std::string& name, const Json& body);
  void restart_controllers();

  Ref<Workload> workload_of(const std::string& job) const;
  /// The names of the Jobs that are neither suspended nor finished, joined by spaces.
  std::string running() const;
  std::string why_waiting(const std::string& job) const;
};

}  // namespace oncue::test
