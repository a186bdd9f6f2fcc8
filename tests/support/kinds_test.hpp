#pragma once

#include "tests/support/plane_test.hpp"

namespace oncue::test {

/// A Configuration with every built-in kind of job enabled. `more` is merged in.
Configuration with_all_kinds(const std::string& more = "{}");

/// A control plane with every built-in kind of job enabled and its CRD installed, and the queue "main" of 4
/// cores, whose flavor selects pool=spot.
class KindsTest : public PlaneTest {
 public:
  /// `more` is merged into the Configuration.
  void start_kinds(const std::string& more = "{}");
  /// The documents of a file in config/examples.
  static std::vector<Json> example(const std::string& name);

  Answer submit(const Json& document);
  void submit_all(const std::vector<Json>& documents);
  Answer edit(const Json& document, const std::string& patch, const std::string& suffix = "");
  void erase(const Json& document);
  /// Null if it is gone.
  Json stored(const Json& document) const;
  void stop_queue(const std::string& policy);

  /// Each Pod's name and state, such as "a=gated b=Running".
  std::string pod_states() const;
  /// The cores that are reserved.
  std::string used() const;

 private:
  std::string path_for(const Json& document, bool named) const;
};

}  // namespace oncue::test
