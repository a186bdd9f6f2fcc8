#include "actors/api_server/watches.hpp"

#include <utility>

#include "actors/api_server/api_error.hpp"
#include "core/schema/defined_kinds.hpp"

namespace oncue {
namespace {

void append_event(std::string& text, const char* type, const std::string& object) {
  text.append(R"({"type":")").append(type).append(R"(","object":)").append(object).append("}\n");
}

void append_bookmark(std::string& text, const Kind& kind, Version version, bool ends_initial_events) {
  Json object{{"apiVersion", kind.api_version},
              {"kind", api_name(kind)},
              {"metadata", {{"resourceVersion", version_text(version)}}}};
  if (ends_initial_events) object["metadata"]["annotations"]["k8s.io/initial-events-end"] = "true";
  append_event(text, "BOOKMARK", to_text(object));
}

}  // namespace

/// An object that comes to match the filter is added, and one that ceases to is deleted.
std::string Watches::Watch::events(const std::vector<Revision>& revisions, Time now) const {
  std::string text;
  for (const auto& [before, after, deleted] : revisions) {
    if (after->kind != filter.kind) continue;
    const bool was = before && filter.passes(*before);
    if (!deleted && filter.passes(*after)) {
      append_event(text, was ? "MODIFIED" : "ADDED", presentation.one(after, now));
    } else if (was) {
      append_event(text, "DELETED", presentation.one(after, now));
    }
  }
  return text;
}

void Watches::open(const Call& call, const Route& route, const Database& database, Time now) {
  constexpr std::uint64_t longest_seconds = 86'400;
  constexpr std::size_t most_watches = 1000;
  if (watches_.size() >= most_watches)
    watches_.remove_if([](const Watch& each) { return !each.exchange->send(""); });
  if (watches_.size() >= most_watches)
    throw ApiError(429, "TooManyRequests",
                   "1,000 watches are open, which is the limit; close some, or try again later");
  Watch watch{call.exchange, Filter(route), Presentation(call.request, route),
              route.flag("allowWatchBookmarks")};
  const auto from = route.number("resourceVersion");
  const auto seconds = route.number("timeoutSeconds");
  const bool asks_for_state = route.flag("sendInitialEvents");
  std::optional<std::vector<Revision>> backlog{std::in_place};
  if (from && Version{*from} > database.version()) {
    backlog.reset();
  } else if (asks_for_state || (!from && route.parameter("sendInitialEvents").empty())) {
    for (auto& stored : watch.filter.pick(database)) backlog->push_back({.after = std::move(stored)});
  } else if (from) {
    backlog = database.history(*route.kind, Version{*from});
  }

  call.exchange->begin_stream(seconds ? std::optional(Seconds(std::min(*seconds, longest_seconds)))
                                      : std::nullopt);
  std::string text;
  if (!backlog) {
    append_event(text, "ERROR", ApiError::expired().response().body);
    call.exchange->send(std::move(text));
    return call.exchange->end_stream();
  }
  text = watch.events(*backlog, now);
  if (asks_for_state) append_bookmark(text, *route.served, database.version(), true);
  if (call.exchange->send(std::move(text))) watches_.push_back(std::move(watch));
}

void Watches::publish(const std::vector<Revision>& revisions, Time now) {
  watches_.remove_if([&](const Watch& watch) {
    auto text = watch.events(revisions, now);
    return !text.empty() && !watch.exchange->send(std::move(text));
  });
}

void Watches::send_bookmarks(Version version) {
  watches_.remove_if([&](const Watch& watch) {
    std::string text;
    if (watch.wants_bookmarks) append_bookmark(text, watch.presentation.kind(), version, false);
    return !watch.exchange->send(std::move(text));
  });
}

void Watches::close_all() {
  for (const auto& watch : std::exchange(watches_, {})) watch.exchange->end_stream();
}

}  // namespace oncue
