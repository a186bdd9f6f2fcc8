#pragma once

#include "actors/api_server/database.hpp"
#include "core/model/selector.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/request_target.hpp"
#include "messages/http.hpp"

namespace oncue {

/// A request's path and query, resolved to a kind and an object. The functions here throw ApiError or BadInput.
struct Route : RequestTarget {
  /// Null for a path that names no objects, such as those of discovery.
  const Kind* kind = nullptr;
  /// The same kind, in the version that the path names.
  const Kind* served = nullptr;
  /// The name is empty for a collection, and the namespace for all namespaces.
  Key key;
  bool status = false;
  bool scale = false;

  static Route parse(std::string_view target, const Database& database);
};

/// The objects of a kind that a route's namespace, name and selectors pick.
struct Filter {
  explicit Filter(const Route& route);
  bool passes(const Stored& stored) const;
  /// In order of key.
  std::vector<Ref<Stored>> pick(const Database& database) const;

  const Kind* kind;
  Key key;
  LabelSelector labels;
  LabelSelector fields;
};

}  // namespace oncue
