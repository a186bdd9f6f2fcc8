#pragma once

#include "core/explain/wording.hpp"

// What an explanation says of a job that is dispatched to a worker cluster, on the manager and on the worker.
namespace oncue {

/// `local` is what would be said if the job ran in this cluster.
Summary dispatched_summary(Summary local, const Explanation& explanation, Time now);
/// For `Explanation::is_never_dispatched`.
Summary undispatched_summary(const Explanation& explanation);

/// What each worker has said, whether the job is fenced, and what to do. On a worker: whose copy it is.
std::vector<Paragraph> worker_paragraphs(const Explanation& explanation, const Naming& naming, Time now);
/// Such as "east, west: insufficient unused quota", for each note.
std::vector<std::string> worker_lines(const Whereabouts& whereabouts, const Naming& naming);

}  // namespace oncue
