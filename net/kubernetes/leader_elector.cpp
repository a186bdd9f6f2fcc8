#include "net/kubernetes/leader_elector.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/schema/paths.hpp"

namespace oncue {
namespace {

std::string collection_of(const LeaderElection& settings) {
  return fmt::format("/apis/coordination.k8s.io/v1/namespaces/{}/leases",
                     percent_encoded(settings.resource_namespace));
}

/// A Lease's times have exactly six decimals.
std::string micro_time() {
  const auto now = std::chrono::floor<Duration>(std::chrono::system_clock::now());
  auto text = format_time(as_stored(now));
  return text.insert(text.size() - 1, fmt::format(".{:03}000", (now - as_stored(now)).count()));
}

std::int64_t number_in(const Json& spec, const char* name) {
  const auto& value = member(spec, name);
  return value.is_number() ? value.get<std::int64_t>() : 0;
}

}  // namespace

bool LeaderElector::read() {
  const auto response =
      client_.call({"GET", collection_of(settings_) + "/" + percent_encoded(settings_.resource_name)},
                   settings_.renew_deadline / 2);
  problem_ = response.code == 200 || response.code == 404 ? "" : problem_in(response);
  if (!problem_.empty()) return false;
  auto lease = response.code == 200 ? Json::parse(response.body, nullptr, false) : Json();
  if (member(lease, "spec") != member(lease_, "spec")) seen_at_ = Clock::now();
  lease_ = std::move(lease);
  return true;
}

bool LeaderElector::write(Json spec) {
  const bool exists = lease_.is_object();
  auto lease = exists ? lease_
                      : Json{{"apiVersion", "coordination.k8s.io/v1"},
                             {"kind", "Lease"},
                             {"metadata", {{"name", settings_.resource_name}}}};
  lease["spec"] = std::move(spec);
  const auto path = collection_of(settings_) + (exists ? "/" + percent_encoded(settings_.resource_name) : "");
  const auto response =
      client_.call({exists ? "PUT" : "POST", path, to_text(lease)}, settings_.renew_deadline / 2);
  const bool written = response.code == 200 || response.code == 201;
  if (!written && response.code != 409) problem_ = problem_in(response);
  return written;
}

bool LeaderElector::is_free_as_read() const {
  const auto& spec = member(lease_, "spec");
  return text_of(member(spec, "holderIdentity")).empty() ||
         Clock::now() - seen_at_ >= Seconds(number_in(spec, "leaseDurationSeconds"));
}

bool LeaderElector::try_to_lead() {
  // An expired term is never extended. The next try may win the lease again, which starts a new term.
  if (deadline_ && !term()()) {
    deadline_ = nullptr;
    return false;
  }
  const auto began = Clock::now();
  if (!read()) return deadline_ != nullptr;
  auto spec = member(lease_, "spec");
  const auto holder = text_of(member(spec, "holderIdentity"));
  if (holder != identity_ && deadline_) {
    std::exchange(deadline_, nullptr)->store({});
    return false;
  }
  if (holder != identity_ && !is_free_as_read()) return false;
  if (holder != identity_) {
    spec["leaseTransitions"] = lease_.is_object() ? number_in(spec, "leaseTransitions") + 1 : 0;
    spec["acquireTime"] = micro_time();
  }
  spec["holderIdentity"] = identity_;
  spec["leaseDurationSeconds"] = std::chrono::ceil<Seconds>(settings_.lease_duration).count();
  spec["renewTime"] = micro_time();
  if (!write(std::move(spec))) return deadline_ != nullptr;
  if (!deadline_) {
    deadline_ = std::make_shared<Deadline>(began + settings_.renew_deadline);
  } else if (term()()) {
    *deadline_ = began + settings_.renew_deadline;
  }
  return true;
}

std::function<bool()> LeaderElector::term() const {
  return [deadline = deadline_] { return deadline && Clock::now() < deadline->load(); };
}

void LeaderElector::resign() {
  if (deadline_) std::exchange(deadline_, nullptr)->store({});
  if (!read() || holder_as_read() != identity_) return;
  auto spec = lease_["spec"];
  spec.update({{"holderIdentity", ""}, {"leaseDurationSeconds", 1}, {"renewTime", micro_time()}});
  write(std::move(spec));
}

}  // namespace oncue
