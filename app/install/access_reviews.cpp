#include "app/install/access_reviews.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "core/model/names.hpp"

namespace oncue {
namespace {

constexpr Seconds answers_last{10};
constexpr std::chrono::minutes searches_last{5};
constexpr Seconds empty_searches_last{30};
constexpr std::size_t most_waiting_per_tenant = 32;

}  // namespace

void AccessReviews::ask(const char* group, const char* kind, const Json& spec, Urgency urgency,
                        std::function<void(const Json&)> take) {
  const auto version = fmt::format("{}.k8s.io/v1", group);
  client_.send({{"POST", fmt::format("/apis/{}/{}s", version, boost::to_lower_copy(std::string(kind))),
                 to_text({{"apiVersion", version}, {"kind", kind}, {"spec", spec}})},
                [take = std::move(take)](const HttpResponse& response) {
                  take(response.code / 100 == 2 ? member(Json::parse(response.body, nullptr, false), "status")
                                                : Json());
                },
                urgency});
}

void AccessReviews::may(const Json& user, Json attributes, Urgency urgency, Take<bool> take) {
  attributes.update({{"user", member(user, "username")},
                     {"uid", member(user, "uid")},
                     {"groups", member(user, "groups")},
                     {"extra", member(user, "extra")}});
  ask("authorization", "SubjectAccessReview", attributes, urgency,
      [take = std::move(take)](const Json& status) {
        take(status.is_null() ? std::nullopt : std::optional(member(status, "allowed") == true));
      });
}

void AccessReviews::review(const std::string& token, const std::string& path, Take<Access> take) {
  const auto now = Clock::now();
  std::erase_if(reviewed_, [&](const auto& entry) { return entry.second.second + answers_last < now; });
  if (const auto known = reviewed_.find({token, path}); known != reviewed_.end())
    return take(known->second.first);
  ask("authentication", "TokenReview", {{"token", token}}, Urgency::Normal,
      [=, this, take = std::move(take)](const Json& status) {
        if (status.is_null()) return take(std::nullopt);
        if (member(status, "authenticated") != true) return take(Access{});
        const auto& user = member(status, "user");
        may(user, {{"nonResourceAttributes", {{"path", path}, {"verb", "get"}}}}, Urgency::Normal,
            [=, this](const std::optional<bool>& allowed) {
              if (!allowed) return take(std::nullopt);
              take(reviewed_.insert_or_assign({token, path}, std::pair(Access{user, *allowed}, now))
                       .first->second.first);
            });
      });
}

void AccessReviews::keep_allowed(const Json& user, const Namespaces& candidates, Urgency urgency,
                                 Take<Namespaces> take) {
  if (candidates.empty()) return take(candidates);
  struct Tally {
    std::optional<Namespaces> allowed;
    std::size_t open;
    Take<Namespaces> take;
  };
  const auto tally = std::make_shared<Tally>(Tally{Namespaces{}, candidates.size(), std::move(take)});
  for (const auto& name : candidates) {
    const Json workloads{
        {"namespace", name}, {"verb", "list"}, {"group", names::kueue_group}, {"resource", "workloads"}};
    may(user, {{"resourceAttributes", workloads}}, urgency, [tally, name](const std::optional<bool>& allowed) {
      if (!allowed) tally->allowed.reset();
      if (tally->allowed && *allowed) tally->allowed->insert(name);
      if (--tally->open == 0) tally->take(tally->allowed);
    });
  }
}

void AccessReviews::settle(const Json& user, const std::optional<Namespaces>& allowed) {
  auto& tenant = tenants_[user];
  if (allowed) {
    tenant.allowed = *allowed;
    tenant.confirmed = Clock::now();
  }
  for (const auto& take : std::exchange(tenant.waiting, {})) take(allowed);
}

void AccessReviews::search(const Json& user) {
  const auto finish = [this, user](const std::optional<Namespaces>& allowed) {
    auto& tenant = tenants_[user];
    tenant.is_searching = false;
    if (allowed) tenant.searched = Clock::now();
    settle(user, allowed);
  };
  tenants_[user].is_searching = true;
  list_namespaces_([this, &client = client_, user, finish](const std::optional<Namespaces>& all) {
    client.after({},
                 [=, this] { all ? keep_allowed(user, *all, Urgency::Low, finish) : finish(std::nullopt); });
  });
}

void AccessReviews::find_namespaces(const Json& user, Take<Namespaces> take) {
  const auto now = Clock::now();
  std::erase_if(tenants_, [&](const auto& entry) {
    const auto& each = entry.second;
    return !each.is_searching && each.waiting.empty() && each.confirmed < now - searches_last;
  });
  auto& tenant = tenants_[user];
  const bool has_none = tenant.allowed.empty();
  if (!tenant.is_searching &&
      tenant.searched < now - (has_none ? Duration(empty_searches_last) : searches_last))
    search(user);
  if (has_none ? !tenant.is_searching : tenant.confirmed >= now - answers_last) return take(tenant.allowed);
  if (tenant.waiting.size() >= most_waiting_per_tenant) return take(std::nullopt);
  tenant.waiting.push_back(std::move(take));
  if (!has_none && tenant.waiting.size() == 1)
    keep_allowed(user, tenant.allowed, Urgency::Normal,
                 [this, user](const auto& allowed) { settle(user, allowed); });
}

}  // namespace oncue
