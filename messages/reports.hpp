#pragma once

#include "core/lifecycle/reports.hpp"
#include "messages/handle.hpp"

// From the job controller, the provisioning controller and the dispatcher to the workload controller. There is
// no reply: the sender watches the Workload, and repeats the report until the Workload reflects it.
namespace oncue {

/// The workload controller, as the job controller sees it.
using JobReportInbox = Handle<Ready, Stopped, End, Reclaim, PodsMissing, StartRefused>;

/// The workload controller, as an admission check sees it.
using VerdictInbox = Handle<Verdict>;

/// The workload controller, as the dispatcher sees it.
using DispatchInbox = Handle<Dispatch>;

inline constexpr Seconds report_repeat_interval{2};

}  // namespace oncue

ONCUE_MESSAGE(Ready)
ONCUE_MESSAGE(Stopped)
ONCUE_MESSAGE(End)
ONCUE_MESSAGE(Reclaim)
ONCUE_MESSAGE(PodsMissing)
ONCUE_MESSAGE(StartRefused)
ONCUE_MESSAGE(Verdict)
ONCUE_MESSAGE(Dispatch)
