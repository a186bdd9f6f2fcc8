#pragma once

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/model/checks.hpp"
#include "core/model/names.hpp"
#include "messages/reports.hpp"

namespace example {

using namespace oncue;

/// An admission check that lets a workload start only if its pods say who pays for them.
class CostCentre {
 public:
  using Interface = Handle<Changes, Written, Wake>;
  static constexpr auto controller = "example.com/cost-centre";

  CostCentre(const Interface& self, Environment environment, const Store<ProvisioningEdit>& store,
             VerdictInbox verdicts)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "cost-centre", kinds<AdmissionCheck, Workload>()),
        verdicts_(std::move(verdicts)) {}

  void on(const Changes& news) {
    for (const auto& change : news.changes) observe(change);
  }

  void on(const Written& written) {
    if (written.current) observe(*written.current);
    agenda_.settle(written);
  }

  void on(const Wake& wake) {
    agenda_.look_at_due(wake, [&](const Subject& subject) {
      subject.kind == Workload::kind ? judge(subject) : activate(subject);
    });
  }

 private:
  void observe(const Change& change) {
    change.apply_to(workloads_);
    agenda_.touch(subject_of(change.object));
    if (!change.apply_to(checks_)) return;
    for (const auto& entry : workloads_) agenda_.touch({Workload::kind, entry.first});
  }

  Ref<AdmissionCheck> own_check(const std::string& name) const {
    auto check = value_of(checks_, Key{.name = name});
    return check && check->spec.controller_name == controller ? check : nullptr;
  }

  /// A queue admits nothing until its checks are active.
  void activate(const Subject& subject) {
    const auto check = own_check(subject.key.name);
    if (!check || holds(check->status.conditions, names::active)) return;
    auto active = *check;
    set_condition(active.status.conditions, names::active, {true, "Active", "The check is running"},
                  environment_.now(), active.metadata.generation);
    agenda_.write(subject, SetStatus<AdmissionCheck>{active});
  }

  /// A verdict has no answer, so it is repeated until the Workload shows it.
  void judge(const Subject& subject) {
    const auto workload = value_of(workloads_, subject.key);
    if (!workload || !workload->status.reserved()) return;
    const bool paid_for = std::ranges::all_of(workload->spec.pod_sets, [](const PodSet& pods) {
      return pods.template_.metadata.labels.contains(controller);
    });
    for (const auto& entry : workload->status.admission_checks) {
      if (entry.state != CheckState::Pending || !own_check(entry.name)) continue;
      post(verdicts_,
           Verdict{Basis::of(*workload),
                   {entry.name, paid_for ? CheckState::Ready : CheckState::Rejected,
                    paid_for ? "It is paid for" : std::string("Its pods need the label ") + controller}});
      agenda_.touch_at(subject, environment_.now() + report_repeat_interval);
    }
  }

  Environment environment_;
  Agenda<Subject, ProvisioningEdit> agenda_;
  VerdictInbox verdicts_;
  Objects<AdmissionCheck> checks_;
  Objects<Workload> workloads_;
};

}  // namespace example
