#pragma once

#include "core/schema/json.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Asks the cluster who a caller is and what they may read, and remembers the answers for a short while. All
/// its functions must be called on the client's thread, and the callbacks run there.
class AccessReviews {
 public:
  struct Access {
    /// The TokenReview's `user`. Null if the token is not valid.
    Json user;
    bool may_get_path = false;
  };
  using Namespaces = std::set<std::string>;
  /// It gets nothing if the cluster did not answer.
  template <class T>
  using Take = std::function<void(const std::optional<T>&)>;

  /// `list_namespaces` gives those that are worth asking about. It may call back on any thread.
  AccessReviews(ApiClient& client, std::function<void(Take<Namespaces>)> list_namespaces)
      : client_(client), list_namespaces_(std::move(list_namespaces)) {}

  void review(const std::string& token, const std::string& path, Take<Access> take);
  /// The namespaces in which the user may list Workloads. Kubernetes can only be asked about one at a time, so
  /// a new right may take minutes to show. A right that was taken away is gone within seconds.
  void find_namespaces(const Json& user, Take<Namespaces> take);

 private:
  using Clock = std::chrono::steady_clock;

  struct Tenant {
    Namespaces allowed;
    std::optional<Clock::time_point> confirmed;
    std::optional<Clock::time_point> searched;
    bool is_searching = false;
    std::vector<Take<Namespaces>> waiting;
  };

  /// `take` gets the review's `status`, or null.
  void ask(const char* group, const char* kind, const Json& spec, Urgency urgency,
           std::function<void(const Json&)> take);
  void may(const Json& user, Json attributes, Urgency urgency, Take<bool> take);
  void keep_allowed(const Json& user, const Namespaces& candidates, Urgency urgency, Take<Namespaces> take);
  void search(const Json& user);
  void settle(const Json& user, const std::optional<Namespaces>& allowed);

  ApiClient& client_;
  std::function<void(Take<Namespaces>)> list_namespaces_;
  /// By token and path.
  std::map<std::pair<std::string, std::string>, std::pair<Access, Clock::time_point>> reviewed_;
  std::map<Json, Tenant> tenants_;
};

}  // namespace oncue
