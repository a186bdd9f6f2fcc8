#pragma once

#include "actors/api_server/route.hpp"

namespace oncue {

/// Prints objects in the form that a client asked for: as they are, or as a Table.
class Presentation {
 public:
  Presentation(const HttpRequest& request, const Route& route);

  std::string one(const Ref<Stored>& stored, Time now) const;
  std::string list(const std::vector<Ref<Stored>>& items, const Json& metadata, Time now) const;

  /// The kind, in the API version that the client asked for.
  const Kind& kind() const { return *kind_; }

 private:
  std::string text_for(const Stored& stored) const;

  const Kind* kind_;
  bool as_table_;
  bool with_whole_objects_;
};

}  // namespace oncue
