#pragma once

#include "actors/runtime/plane.hpp"
#include "actors/simulation/stand_ins.hpp"
#include "tests/support/client.hpp"
#include "tests/support/virtual_route.hpp"

namespace oncue::test {

/// One of several clusters in a `VirtualSystem`: what `oncue serve --play` runs. Objects are in the namespace
/// "default", and a kind is named as in a manifest. Each `Answer` is filled in once the actors have run.
class VirtualCluster {
 public:
  /// Starts only the API server, and asks it for the CRDs of the enabled kinds. Clusters need different seeds,
  /// or their objects get the same UIDs.
  VirtualCluster(std::string cluster_name, Environment around, std::uint64_t seed);

  /// Starts oncue's controllers. They write through `store` if that is set.
  void start_plane(const StoreHandle& store = {});
  void start_stand_ins() { stand_ins.emplace(oncue::start_stand_ins(environment, *server)); }

  Answer create(const Json& document) const;
  /// A merge patch. `suffix` follows the object's path, as "/status" does.
  Answer patch(std::string_view kind, const std::string& object, const Json& patch,
               const std::string& suffix = "") const;
  Answer remove(std::string_view kind, const std::string& object,
                const std::string& policy = "Background") const;
  /// Creates or replaces a Secret in oncue's namespace.
  Answer set_kubeconfig(const std::string& secret, const std::string& text) const;

  /// Null if there is no such object.
  Ref<Stored> find(std::string_view kind, const std::string& object) const;
  Json stored(std::string_view kind, const std::string& object) const;
  /// The names of all objects of the kind, joined by spaces.
  std::string names(std::string_view kind) const;
  /// The names of the Jobs that are neither suspended nor finished, joined by spaces.
  std::string running() const;
  /// The Workloads that the object owns.
  std::vector<Ref<Workload>> workloads_of(std::string_view kind, const std::string& object) const;

  template <class T>
  Ref<T> get(const std::string& object) const {
    const auto found = find(T::kind, object);
    return found ? std::get<Ref<T>>(found->object) : nullptr;
  }

  template <class T>
  std::vector<Ref<T>> all() const {
    std::vector<Ref<T>> objects;
    for (const auto& [key, each] : database->table(T::kind)) objects.push_back(std::get<Ref<T>>(each->object));
    return objects;
  }

  std::string name;
  /// A change takes effect when the plane is started again.
  Environment environment;
  PlaneSettings settings;
  std::shared_ptr<Database> database = std::make_shared<Database>(std::make_shared<MemoryStorage>());
  Owned<ApiServerHandle> server;
  Client client{*server};
  /// From a manager to this cluster.
  VirtualRoute route;
  /// Reset these to stop them.
  std::optional<Plane> plane;
  std::optional<Owned<StandInsHandle>> stand_ins;

 private:
  const Kind& served(std::string_view kind) const;
};

}  // namespace oncue::test
