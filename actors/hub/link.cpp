#include "actors/hub/link.hpp"

#include "actors/support/alarm.hpp"
#include "actors/support/spawn.hpp"
#include "core/common/bad_input.hpp"
#include "messages/wire.hpp"

namespace oncue {
namespace {

constexpr std::size_t full_frame = std::size_t{256} << 10U;

class Link {
 public:
  Link(const LinkHandle& self, const Environment& environment, LinkEnds ends)
      : alarm_(self, environment), ends_(std::move(ends)) {}

  void on(const Envelope& envelope) {
    if (broken_) return;
    if (sent_ - read_by_peer_ > ends_.largest_backlog)
      return give_up("it fell too far behind, and must read afresh");
    const auto before = unsent_.size();
    append_envelope(unsent_, envelope);
    if (envelope.counts) sent_ += unsent_.size() - before;
    if (unsent_.size() >= full_frame) return flush();
    alarm_.soon();
  }

  void on(const Frame& frame) {
    if (broken_) return;
    try {
      for (auto& envelope : read_envelopes(frame.envelopes)) ends_.from_peer(std::move(envelope));
    } catch (const BadInput& error) {
      return give_up(error.what());
    }
    read_by_peer_ = frame.read;
    read_ = frame.sent;
    if (read_ - acknowledged_ > std::min<std::uint64_t>(full_frame, ends_.largest_backlog / 4)) flush();
  }

  void on(const Wake& wake) {
    alarm_.rang(wake);
    if (!broken_ && !unsent_.empty()) flush();
  }

 private:
  void flush() {
    acknowledged_ = read_;
    ends_.to_peer({std::exchange(unsent_, {}), sent_, read_});
  }

  void give_up(const std::string& why) {
    broken_ = true;
    unsent_ = {};
    ends_.broken(why);
  }

  Alarm alarm_;
  LinkEnds ends_;
  std::vector<char> unsent_;
  std::uint64_t sent_ = 0;
  std::uint64_t read_by_peer_ = 0;
  std::uint64_t read_ = 0;
  std::uint64_t acknowledged_ = 0;
  bool broken_ = false;
};

}  // namespace

LinkHandle start_link(const Environment& environment, const LinkEnds& ends) {
  return spawn<Link, LinkHandle>(environment, ends);
}

}  // namespace oncue
