#pragma once

#include <spdlog/logger.h>

#include "core/model/object.hpp"
#include "core/schema/schema.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// All the objects of a kind.
struct Listed {
  std::string_view kind;
  std::vector<Object> objects;
  Version version{};
  /// The `round` of the `Reflector::restart` that led to this list.
  std::uint64_t round = 0;
};

struct Watched {
  std::string_view kind;
  std::vector<Change> changes;
};

/// Decodes an object from a cluster. Empty, with a warning, if the controllers could not safely use it, which
/// is possible only if it bypassed the webhooks. A Pod in no queue is reduced to what it uses of its Node.
std::optional<Object> read_object(const Kind& kind, std::string_view text, spdlog::logger& log);

/// Decodes an object from a worker: a Workload, or else an `OtherObject`. Empty unless it has that origin.
std::optional<Object> read_copy(const Kind& kind, std::string_view text, const std::string& origin);

/// Like client-go's Reflector: lists one kind and then watches it, for as long as its client runs. It survives
/// broken connections, server restarts, expired resourceVersions, missing RBAC rights and a CRD that is not
/// installed yet.
class Reflector : public std::enable_shared_from_this<Reflector> {
 public:
  /// These run on the client's thread.
  struct Listener {
    std::function<void(Listed)> on_list;
    std::function<void(Watched)> on_watch;
    /// If set, it takes the problems that do not pass at once, each with its HTTP status, and none is logged.
    std::function<void(std::string, int)> on_problem;
  };

  /// With an `origin` it reads only the copies that this manager has made on a worker.
  Reflector(ApiTransport& client, Kind kind, std::shared_ptr<spdlog::logger> log, Listener listener,
            std::string origin)
      : client_(client),
        kind_(std::move(kind)),
        log_(std::move(log)),
        listener_(std::move(listener)),
        origin_(std::move(origin)) {}

  const Kind& kind() const { return kind_; }
  /// It may be called from any thread.
  std::optional<Object> read(std::string_view text) const {
    return origin_.empty() ? read_object(kind_, text, *log_) : read_copy(kind_, text, origin_);
  }
  /// Lists again. It may be called from any thread. `round` must be greater than the previous one.
  void restart(std::uint64_t round);

 private:
  std::string collection() const;
  void list(const std::string& token);
  void take_page(const HttpResponse& response);
  void watch();
  void take_events(const std::vector<std::string>& lines);
  void end_watch(const HttpResponse& response);
  void retry(const std::string& problem, int code);
  void resume_after(Duration delay);
  /// Wraps a callback, which is dropped if there was a restart meanwhile.
  template <class Work>
  auto in_this_round(Work work);

  ApiTransport& client_;
  Kind kind_;
  std::string_view name_ = lasting_name(kind_.name);
  std::shared_ptr<spdlog::logger> log_;
  Listener listener_;
  std::string origin_;
  std::uint64_t round_ = 0;
  std::vector<Object> pages_;
  /// The resourceVersion to watch from. Empty if a list must come first.
  std::string version_;
  std::int64_t failures_ = 0;
  bool was_listed_ = false;
  std::string last_problem_;
};

}  // namespace oncue
