#include "actors/api_server/reads.hpp"

#include "actors/api_server/api_error.hpp"
#include "actors/api_server/presentation.hpp"
#include "actors/api_server/scale.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

constexpr std::uint64_t most_on_a_page = 10'000;
constexpr std::size_t largest_page = std::size_t{32} << 20U;
constexpr std::size_t largest_list = std::size_t{512} << 20U;

std::size_t how_many_fit(const std::vector<Ref<Stored>>& items, std::size_t bytes) {
  std::size_t count = 0;
  for (; count < items.size() && items[count]->text.size() <= bytes; ++count)
    bytes -= items[count]->text.size();
  return count;
}

/// A parsed `continue` token, whose text is "version/namespace/name".
struct Bookmark {
  Version version;
  Key after;
};

Bookmark parse_bookmark(const std::string& token) {
  const auto first = token.find('/');
  const auto second = token.find('/', first + 1);
  const auto version = parse_integer<std::uint64_t>(token.substr(0, first));
  if (!version || second == std::string::npos)
    throw ApiError::bad_request("the continue token is not valid; list again");
  return {Version{*version}, {token.substr(first + 1, second - first - 1), token.substr(second + 1)}};
}

/// Up to `most` objects after the bookmark, as they were at its version.
std::vector<Ref<Stored>> page(const Database& database, const Filter& filter, const Bookmark& from,
                              std::size_t most) {
  const auto later = database.history(*filter.kind, from.version);
  if (!later) throw ApiError::expired();
  Database::Table earlier;
  for (const auto& revision : *later) earlier.emplace(revision.after->metadata().key(), revision.before);

  const auto& table = database.table(filter.kind->name);
  const auto start = std::max(from.after, Key{filter.key.namespace_});
  auto present = table.upper_bound(start);
  auto past = earlier.upper_bound(start);
  std::vector<Ref<Stored>> items;
  while (items.size() < most && (present != table.end() || past != earlier.end())) {
    const bool from_past = past != earlier.end() && (present == table.end() || past->first <= present->first);
    if (from_past && present != table.end() && past->first == present->first) ++present;
    const auto& [key, item] = from_past ? *past++ : *present++;
    if (!filter.key.namespace_.empty() && key.namespace_ != filter.key.namespace_) break;
    if (item && filter.passes(*item)) items.push_back(item);
  }
  return items;
}

}  // namespace

HttpResponse read_objects(const HttpRequest& request, const Route& route, const Database& database, Time now) {
  const Presentation presentation(request, route);
  if (!route.key.name.empty()) {
    const auto stored = database.find({route.kind->name, route.key});
    if (!stored) throw ApiError::not_found(*route.kind, route.key.name);
    return {.body = route.scale ? to_text(scale_of(*stored)) : presentation.one(stored, now)};
  }
  Bookmark from{database.version()};
  if (const auto token = route.parameter("continue"); !token.empty()) {
    from = parse_bookmark(token);
  } else if (route.parameter("resourceVersionMatch") == "Exact") {
    from.version = Version{route.number("resourceVersion").value_or(0)};
  }
  const auto asked = route.number("limit");
  const auto limit = asked ? std::min(*asked, most_on_a_page) : SIZE_MAX - 1;
  auto items = page(database, Filter(route), from, limit + 1);
  const auto count = std::min(limit, how_many_fit(items, asked ? largest_page : largest_list));
  if (!asked && count < items.size())
    throw ApiError::bad_request(
        "the list is larger than 512 MiB; ask for it in pages, with the limit parameter");
  Json metadata{{"resourceVersion", version_text(from.version)}};
  if (count < items.size()) {
    items.resize(count);
    const auto& last = items.back()->metadata();
    metadata["continue"] = version_text(from.version) + "/" + last.namespace_ + "/" + last.name;
  }
  return {.body = presentation.list(items, metadata, now)};
}

}  // namespace oncue
