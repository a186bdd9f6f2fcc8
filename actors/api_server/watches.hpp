#pragma once

#include <list>

#include "actors/api_server/presentation.hpp"

namespace oncue {

/// The open watches of HTTP clients.
class Watches {
 public:
  /// The database must have nothing uncommitted. Throws ApiError before anything is sent.
  void open(const Call& call, const Route& route, const Database& database, Time now);
  void publish(const std::vector<Revision>& revisions, Time now);
  /// Also drops the watches of clients that have disconnected.
  void send_bookmarks(Version version);
  void close_all();
  bool empty() const { return watches_.empty(); }

 private:
  struct Watch {
    std::shared_ptr<Exchange> exchange;
    Filter filter;
    Presentation presentation;
    bool wants_bookmarks = false;

    std::string events(const std::vector<Revision>& revisions, Time now) const;
  };

  std::list<Watch> watches_;
};

}  // namespace oncue
