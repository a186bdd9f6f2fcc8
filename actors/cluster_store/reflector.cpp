#include "actors/cluster_store/reflector.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/model/accounting.hpp"
#include "core/model/multikueue.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/json_text.hpp"
#include "core/validation/validation.hpp"
#include "net/kubernetes/listing.hpp"

namespace oncue {
namespace {

/// The server ends each watch after this, so a longer silence means that the connection is dead.
constexpr Seconds watch_length{30};
constexpr Seconds watch_grace{10};
constexpr Seconds absence_poll{5};
/// With the backoff between them, about five seconds.
constexpr int failures_before_report = 8;

Version version_in(const std::string& text) { return Version{parse_integer<std::uint64_t>(text).value_or(0)}; }

}  // namespace

std::optional<Object> read_object(const Kind& kind, std::string_view text, spdlog::logger& log) {
  std::string problem;
  try {
    auto object = decode_text(kind.name, text);
    if (const auto pod = Change{object}.as<Pod>(); pod && is_unrelated_pod(*pod)) return share(reduced(*pod));
    const auto flaw = why_unusable(object);
    if (!flaw) return object;
    problem = *flaw;
  } catch (const std::exception& error) {
    problem = fmt::format("a value has the wrong form ({})", error.what());
  }
  const Key key{string_at(text, "/metadata/namespace"), string_at(text, "/metadata/name")};
  log.warn("{} {} is passed over until it is mended: {}", kind.name, key.text(), problem);
  return std::nullopt;
}

std::optional<Object> read_copy(const Kind& kind, std::string_view text, const std::string& origin) try {
  const auto is_ours = [&](const Metadata& each) {
    return value_of(each.labels, names::origin_label) == origin;
  };
  if (kind.name != Workload::kind) {
    auto job = decode_other(kind.name, text);
    return is_ours(job.metadata) ? std::optional<Object>(share(std::move(job))) : std::nullopt;
  }
  auto copy = *std::get<Ref<Workload>>(decode_text(kind.name, text));
  if (!is_ours(copy.metadata)) return std::nullopt;
  // Each waiting workload has a copy on every worker, so keep only what the dispatcher reads.
  copy.metadata.labels.clear();
  copy.metadata.annotations.erase(names::user_annotation);
  copy.status.resource_requests = {};
  if (copy.status.admission) copy.status.admission->pod_set_assignments = {};
  return share(std::move(copy));
} catch (const std::exception&) {
  return std::nullopt;
}

std::string Reflector::collection() const {
  if (origin_.empty()) return path_of(kind_, {});
  return fmt::format("{}?labelSelector={}", path_of(kind_, {}),
                     percent_encoded(fmt::format("{}={}", names::origin_label, origin_)));
}

template <class Work>
auto Reflector::in_this_round(Work work) {
  return [self = shared_from_this(), round = round_, work](const auto&... arguments) {
    if (self->round_ == round) work(arguments...);
    return self->round_ == round;
  };
}

void Reflector::restart(std::uint64_t round) {
  client_.after({}, [self = shared_from_this(), round] {
    self->round_ = round;
    self->list("");
  });
}

void Reflector::list(const std::string& token) {
  if (token.empty()) pages_.clear();
  version_.clear();
  client_.send({.request = page_request(collection(), token),
                .on_answer = in_this_round([this](const HttpResponse& response) { take_page(response); }),
                .urgency = Urgency::High,
                .patience = Seconds(90)});
}

void Reflector::take_page(const HttpResponse& response) {
  // A kind that is not served counts as empty, except Kueue's own. A server that is starting may not serve
  // those yet, and treating them as empty would stop every job.
  // So do the kinds that the RBAC rules or definitions of an older release lack, or nothing would be admitted.
  const bool is_recent = kind_.group == accounting_group || kind_.name == MultiKueueCluster::kind ||
                         kind_.name == MultiKueueConfig::kind;
  const bool lacks_right = response.code == 403 && is_recent && !was_listed_;
  if (lacks_right && std::exchange(last_problem_, "forbidden").empty())
    log_->error("oncue may not list {}; apply what `oncue manifests` prints", kind_.resource());
  if (lacks_right || (response.code == 404 && (kind_.group != names::kueue_group || is_recent))) {
    listener_.on_list({.kind = name_, .round = round_});
    return resume_after(absence_poll);
  }
  if (response.code != 200)
    return retry(fmt::format("cannot list {}: {}", kind_.resource(), problem_in(response)), response.code);
  const auto& page = response.body;
  const auto items = items_at(page, "/items");
  const auto version = string_at(page, "/metadata/resourceVersion");
  const auto token = string_at(page, "/metadata/continue");
  if (!items || version.empty())
    return retry(fmt::format("cannot list {}: the answer is not a list", kind_.resource()), response.code);
  for (const auto item : *items) {
    if (auto object = read(item)) pages_.push_back(std::move(*object));
  }
  if (!token.empty()) return list(token);
  version_ = version;
  was_listed_ = true;
  listener_.on_list({name_, std::exchange(pages_, {}), version_in(version_), round_});
  watch();
}

void Reflector::watch() {
  const auto target =
      fmt::format("{}{}watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}", collection(),
                  origin_.empty() ? '?' : '&', watch_length.count(), percent_encoded(version_));
  const auto began = client_.now();
  const auto ended = [this, began](const HttpResponse& response) {
    if (response.code == 200 && client_.now() - began > Seconds(1)) {
      failures_ = 0;
      last_problem_.clear();
    }
    end_watch(response);
  };
  client_.send(
      {.request = {"GET", target},
       .on_answer = in_this_round(ended),
       .on_lines = in_this_round([this](const std::vector<std::string>& lines) { take_events(lines); }),
       .patience = watch_length + watch_grace});
}

void Reflector::take_events(const std::vector<std::string>& lines) {
  Watched news{name_};
  for (const auto& line : lines) {
    if (version_.empty()) break;
    const auto type = string_at(line, "/type");
    const auto document = slice_at(line, "/object");
    // An ERROR, such as 410, has no version, and so leads to a new list.
    version_ = string_at(document, "/metadata/resourceVersion");
    if (version_.empty() || type == "BOOKMARK") continue;
    if (auto object = type == "DELETED" ? std::nullopt : read(document)) {
      news.changes.push_back({std::move(*object)});
    } else if (type == "DELETED") {
      news.changes.push_back(
          {decode_text(kind_.name, fmt::format(R"({{"metadata":{}}})", slice_at(document, "/metadata"))),
           true});
    }
  }
  if (!news.changes.empty()) listener_.on_watch(std::move(news));
}

void Reflector::end_watch(const HttpResponse& response) {
  // 504 says that the server's own history has not reached that version.
  if (response.code == 404 || response.code == 410 || response.code == 504) version_.clear();
  if (response.code == 200 || response.code == 404 || response.code == 410) return retry("", response.code);
  retry(fmt::format("cannot watch {}: {}", kind_.resource(), problem_in(response)), response.code);
}

void Reflector::retry(const std::string& problem, int code) {
  if (!problem.empty() && listener_.on_problem) {
    if (!was_listed_ || failures_ >= failures_before_report) listener_.on_problem(problem, code);
  } else if (!problem.empty() && std::exchange(last_problem_, problem) != problem) {
    log_->warn("{}; trying again", problem);
  }
  resume_after(backoff(Duration(20), Seconds(3), ++failures_));
}

void Reflector::resume_after(Duration delay) {
  client_.after(delay, in_this_round([this] { version_.empty() ? list("") : watch(); }));
}

}  // namespace oncue
