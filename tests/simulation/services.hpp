#pragma once

#include "actors/api_server/database.hpp"
#include "actors/api_server/faults.hpp"
#include "tests/support/client.hpp"

namespace oncue::test {

/// RayClusters in a queue of their own, whose users apply their manifests again and edit them while they run.
/// In some seeds the definition prunes the metadata of their templates.
class Services {
 public:
  static constexpr auto framework = "ray.io/raycluster";

  /// The definition, the flavor and the queues.
  static std::vector<Json> objects(Dice& dice);

  /// Returns what the user did.
  std::string act(const Client& client, Dice& dice);

  /// Takes every revision, in order. False if the revision is not about these RayClusters. Throws Violation.
  bool check(const Revision& revision);
  void check_at_rest() const;
  /// How often a manifest was applied again to a cluster that ran.
  std::int64_t applied_again() const { return applied_again_; }

 private:
  struct Service {
    Json manifest;
    Json stored;
    Ref<Workload> workload;
    /// Its user has asked for other resources since it last started.
    bool resized = false;
  };

  std::map<std::string, Service> services_;
  std::int64_t applied_again_ = 0;
};

}  // namespace oncue::test
