#include "core/quota/workload_state.hpp"

#include <fmt/core.h>

namespace oncue {

constexpr std::string_view uid_mark = "(UID: ";

void keep_placement(const ReservingWorkload& known, ReservingWorkload& told) {
  if (known.needs.empty()) return;
  const auto stored = told.admission;
  told.admission.place_like(known.admission);
  if (told.admission != stored) told.superseded = known.superseded;
}

std::string name_preemptor(const Identity& preemptor) {
  return fmt::format("workload {} {}{}, JobUID: {})", preemptor.ticket.key.text(), uid_mark,
                     preemptor.ticket.uid, preemptor.job_uid.empty() ? "UNKNOWN" : preemptor.job_uid);
}

std::string preemptor_named_in(const std::string& message) {
  const auto mark = message.find(uid_mark);
  if (mark == std::string::npos) return {};
  const auto start = mark + uid_mark.size();
  return message.substr(start, message.find_first_of(",)", start) - start);
}

std::string preempting_queue_named_in(const std::string& message) {
  const auto mark = message.find("preemptor path: ");
  const auto path = mark == std::string::npos ? "" : message.substr(mark, message.find(';', mark) - mark);
  return path.substr(path.rfind('/') + 1);
}

}  // namespace oncue
