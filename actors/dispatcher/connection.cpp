#include "actors/dispatcher/connection.hpp"

#include "actors/support/forwarder.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_in_flight = 64;
constexpr std::size_t most_before_offers = 16;
/// Each costs the worker a forecast.
constexpr int most_open_questions = 2;

bool is_offer(const Edit& edit) { return edit.verb == Verb::Create && kind_of(edit.object) == Workload::kind; }

/// Empty if the write has taken effect, or has met a newer object, to which the rules then react.
std::optional<std::string> problem_of(const Edit& edit, const Written& written, const std::string& cluster,
                                      const Workers& workers) {
  if (written.outcome == Outcome::Refused) return written.message;
  const auto& [object, deleted] = *written.current;
  if (edit.verb == Verb::Create && deleted && written.outcome == Outcome::Conflict)
    return "an object of that name is there already, and this manager has not made it";
  if (edit.verb == Verb::Create && workers.is_for_another(metadata_of(object), cluster))
    return "its kubeconfig leads to the same cluster as that of " +
           metadata_of(object).annotations.at(names::worker_annotation);
  if (edit.verb == Verb::Create || edit.verb == Verb::Read || deleted ||
      metadata_of(object).resource_version != metadata_of(edit.object).resource_version)
    return std::nullopt;
  return "the write has changed nothing";
}

}  // namespace

Connection::Connection(const Environment& environment,
                       const Handle<FromWorker, LinkLost, Estimated>& dispatcher, Epoch number,
                       std::string cluster, const ConnectWorker& connect, const std::string& kubeconfig,
                       DispatchIndex& index)
    : environment_(environment),
      dispatcher_(dispatcher),
      number_(number),
      cluster_(std::move(cluster)),
      index_(index) {
  const auto forward = [dispatcher](Envelope envelope) { post(dispatcher, FromWorker{std::move(envelope)}); };
  const auto kinds = index.worker_kinds();
  link_ = connect(kubeconfig, kinds, [=](std::string why, int code) {
    post(dispatcher, LinkLost{number, std::move(why), code});
  });
  watcher_ = Forwarder<Watcher>::make(*environment.system, number, forward);
  Subscribe subscription{"dispatcher", watcher_};
  for (const auto& kind : kinds) subscription.kinds.push_back(lasting_name(kind.name));
  post(link_.store, std::move(subscription));
}

void Connection::enqueue(Request request) {
  (is_offer(request.edit.edit()) ? offers_ : others_).push_back(std::move(request));
}

DispatchIndex::Jobs Connection::send(std::uint64_t confirmed) {
  const auto may_send = [&](const std::deque<Request>& queue, std::size_t most) {
    return !queue.empty() && queue.front().serial <= confirmed && in_flight_.size() < most;
  };
  for (; may_send(others_, most_in_flight); others_.pop_front()) transmit(std::move(others_.front()));
  DispatchIndex::Jobs dropped;
  for (; may_send(offers_, most_before_offers); offers_.pop_front()) {
    auto& request = offers_.front();
    const auto subject = subject_of(request.edit.edit().object);
    if (index_.is_waiting(subject.key)) {
      transmit(std::move(request));
    } else {
      index_.settle(request.job, cluster_, subject, std::nullopt, environment_.now());
      dropped.push_back(std::move(request.job));
    }
  }
  return dropped;
}

void Connection::transmit(Request request) {
  post(link_.store, Write<WorkerEdit>{watcher_, ++last_token_, request.edit});
  in_flight_.emplace(last_token_, std::move(request));
}

DispatchIndex::Jobs Connection::take(const Changes& news) {
  is_listed_ = true;
  DispatchIndex::Jobs touched;
  const auto now = environment_.now();
  for (const auto& change : news.changes)
    std::ranges::move(index_.observe(cluster_, change, now), std::back_inserter(touched));
  return touched;
}

DispatchIndex::Jobs Connection::take(const Written& written) {
  auto request = std::move(in_flight_.extract(written.token).mapped());
  if (written.outcome == Outcome::Unknown) {
    transmit({std::move(request.job), request.edit.as_read(), 0, written.message});
    return {};
  }
  const auto& edit = request.edit.edit();
  const auto problem = request.doubt ? request.doubt : problem_of(edit, written, cluster_, index_.workers());
  index_.settle(request.job, cluster_, subject_of(edit.object), problem, environment_.now());
  return {std::move(request.job)};
}

void Connection::ask(Ref<Workload> copy) {
  questions_.push_back(std::move(copy));
  ask_more();
}

void Connection::take_answer() {
  open_questions_ = std::max(open_questions_ - 1, 0);
  ask_more();
}

void Connection::ask_more() {
  for (; !questions_.empty() && open_questions_ < most_open_questions; questions_.pop_front()) {
    const auto key = questions_.front()->metadata.key();
    if (!index_.awaits_estimate(key, cluster_)) continue;
    ++open_questions_;
    auto [path, body] = estimate_request(*questions_.front());
    link_.call({"POST", std::move(path), std::move(body)}, [dispatcher = dispatcher_, key,
                                                            cluster = cluster_](const HttpResponse& response) {
      post(dispatcher, Estimated{key, cluster, estimate_in(response.code == 200 ? response.body : "")});
    });
  }
}

}  // namespace oncue
