#include <deque>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <nghttp2/nghttp2.h>

#include "core/common/lookup.hpp"
#include "net/server/connection.hpp"

namespace oncue::server {
namespace {

/// client-go opens another connection when it needs more.
constexpr std::uint32_t most_streams = 1000;
constexpr std::int32_t receive_window = 4 << 20;

class Http2Session;

/// One request and its answer. The functions of `Exchange` are called from other threads.
class Http2Stream : public Exchange, public std::enable_shared_from_this<Http2Stream> {
 public:
  Http2Stream(std::weak_ptr<Http2Session> session, Connection& connection, std::int32_t number)
      : id(number),
        backlog(connection.server),
        session_(std::move(session)),
        timer_(connection.stream.get_executor()) {}

  void respond(HttpResponse response) override;
  void begin_stream(std::optional<Duration> limit) override;
  bool send(std::string text) override;
  void end_stream() override;
  bool is_abandoned() override { return closed; }

  /// It replaces the earlier timer.
  void after(Duration span, void (Http2Session::*action)(Http2Stream&));
  void cancel_timer() { timer_.cancel(); }

  enum class Phase { Receiving, Handled, Watching, Answered };

  std::int32_t id;
  Phase phase = Phase::Receiving;
  HttpRequest request{.content_type = ""};
  std::string authorization;
  std::size_t header_bytes = 0;
  std::deque<std::string> unsent;
  /// How much of the first of `unsent` has gone.
  std::size_t sent = 0;
  bool is_watch = false;
  Backlog backlog;
  std::atomic<bool> closed = false;

 private:
  template <class Work>
  void in_session(Work work);

  std::weak_ptr<Http2Session> session_;
  boost::asio::steady_timer timer_;
};

/// Answers a connection's requests side by side. libnghttp2 does the framing and the flow control.
class Http2Session : public std::enable_shared_from_this<Http2Session> {
 public:
  using Phase = Http2Stream::Phase;

  explicit Http2Session(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {
    nghttp2_session_callbacks* callbacks = nullptr;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_close);
    nghttp2_session_server_new(&session_, callbacks, this);
    nghttp2_session_callbacks_del(callbacks);
  }
  Http2Session(const Http2Session&) = delete;
  Http2Session& operator=(const Http2Session&) = delete;
  ~Http2Session() {
    nghttp2_session_del(session_);
    for (const auto& [id, stream] : streams_) stream->closed = true;
  }

  void start() {
    const std::array<nghttp2_settings_entry, 2> settings{
        {{NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, most_streams},
         {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, receive_window}}};
    nghttp2_submit_settings(session_, NGHTTP2_FLAG_NONE, settings.data(), settings.size());
    nghttp2_session_set_local_window_size(session_, NGHTTP2_FLAG_NONE, 0, receive_window);
    connection_->close_after(idle_limit);
    write_soon();
    read();
  }

  void answer(Http2Stream& stream, HttpResponse response) {
    const auto headers = headers_of(response);
    if (stream.request.method != "HEAD") stream.unsent.push_back(std::move(response.body));
    enter(stream, Phase::Answered);
    stream.after(idle_limit, &Http2Session::reset);
    submit(stream, response.code, headers);
  }

  void open_watch(Http2Stream& stream, std::optional<Duration> limit) {
    enter(stream, Phase::Watching);
    stream.is_watch = true;
    if (limit) stream.after(*limit, &Http2Session::end_watch);
    submit(stream, 200, {{"Content-Type", "application/json"}});
  }

  void extend_watch(Http2Stream& stream, std::string text) {
    if (stream.phase != Phase::Watching) return;
    stream.unsent.push_back(std::move(text));
    nghttp2_session_resume_data(session_, stream.id);
    write_soon();
  }

  void end_watch(Http2Stream& stream) {
    if (stream.phase != Phase::Watching) return;
    stream.closed = true;
    enter(stream, Phase::Answered);
    stream.after(handshake_limit, &Http2Session::reset);
    nghttp2_session_resume_data(session_, stream.id);
    write_soon();
  }

  /// What is unsent goes at once, because a client that reads nothing would not take the reset either.
  void reset(Http2Stream& stream) {
    nghttp2_submit_rst_stream(session_, NGHTTP2_FLAG_NONE, stream.id, NGHTTP2_CANCEL);
    forget(stream.id);
    write_soon();
  }

  bool has(const Http2Stream& stream) const { return streams_.contains(stream.id); }

 private:
  static Http2Session& self(void* session) { return *static_cast<Http2Session*>(session); }

  /// Null unless the request is still being received.
  Http2Stream* receiving(std::int32_t id) const {
    const auto* stream = lookup(streams_, id);
    return stream && (*stream)->phase == Phase::Receiving ? stream->get() : nullptr;
  }

  static int on_begin_headers(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* data) {
    if (frame->headers.cat != NGHTTP2_HCAT_REQUEST) return 0;
    auto& session = self(data);
    const auto id = frame->hd.stream_id;
    auto& stream = session.streams_[id] =
        std::make_shared<Http2Stream>(session.weak_from_this(), *session.connection_, id);
    stream->after(idle_limit, &Http2Session::reset);
    return 0;
  }

  static int on_header(nghttp2_session* /*session*/, const nghttp2_frame* frame, const std::uint8_t* name,
                       std::size_t name_size, const std::uint8_t* value, std::size_t value_size,
                       std::uint8_t /*flags*/, void* data) {
    auto* stream =
        frame->headers.cat == NGHTTP2_HCAT_REQUEST ? self(data).receiving(frame->hd.stream_id) : nullptr;
    if (!stream) return 0;
    stream->header_bytes += name_size + value_size;
    if (stream->header_bytes > largest_header) return 0;
    const std::string_view header(reinterpret_cast<const char*>(name), name_size);
    auto& request = stream->request;
    for (const auto& [wanted, field] : {std::pair(":method", &request.method),
                                        {":path", &request.target},
                                        {"content-type", &request.content_type},
                                        {"accept", &request.accept},
                                        {"user-agent", &request.user_agent},
                                        {"impersonate-user", &request.impersonated},
                                        {"x-remote-user", &request.remote_user},
                                        {"authorization", &stream->authorization}}) {
      if (header == wanted && field->empty()) field->assign(value, value + value_size);
    }
    return 0;
  }

  static int on_data(nghttp2_session* /*session*/, std::uint8_t /*flags*/, std::int32_t id,
                     const std::uint8_t* bytes, std::size_t size, void* data) {
    auto* stream = self(data).receiving(id);
    if (!stream) return 0;
    const auto& server = self(data).connection_->server;
    auto& body = stream->request.body;
    body.append(reinterpret_cast<const char*>(bytes), size);
    if (body.size() <= server.largest_body) return 0;
    std::string().swap(body);
    self(data).answer(*stream, server.body_too_large());
    return 0;
  }

  static int on_frame(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* data) {
    const auto& head = frame->hd;
    auto* stream = head.type == NGHTTP2_HEADERS || head.type == NGHTTP2_DATA
                       ? self(data).receiving(head.stream_id)
                       : nullptr;
    if (stream && head.type == NGHTTP2_HEADERS) self(data).check_headers(*stream);
    if (stream && stream->phase == Phase::Receiving && (head.flags & NGHTTP2_FLAG_END_STREAM) != 0)
      self(data).hand_over(*stream);
    return 0;
  }

  static int on_stream_close(nghttp2_session* /*session*/, std::int32_t id, std::uint32_t /*error*/,
                             void* data) {
    self(data).forget(id);
    return 0;
  }

  static ssize_t fill_frame(nghttp2_session* /*session*/, std::int32_t id, std::uint8_t* buffer,
                            std::size_t room, std::uint32_t* flags, nghttp2_data_source* /*source*/,
                            void* data) {
    const auto stream = value_of(self(data).streams_, id);
    if (!stream) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    std::size_t filled = 0;
    while (filled < room && !stream->unsent.empty()) {
      const auto copied =
          stream->unsent.front().copy(reinterpret_cast<char*>(buffer) + filled, room - filled, stream->sent);
      filled += copied;
      stream->sent += copied;
      if (stream->sent < stream->unsent.front().size()) break;
      stream->unsent.pop_front();
      stream->sent = 0;
    }
    if (stream->is_watch) stream->backlog.remove(filled);
    const bool is_last = stream->unsent.empty() && stream->phase == Phase::Answered;
    if (is_last) *flags |= NGHTTP2_DATA_FLAG_EOF;
    return filled > 0 || is_last ? static_cast<ssize_t>(filled) : ssize_t{NGHTTP2_ERR_DEFERRED};
  }

  void check_headers(Http2Stream& stream) {
    auto& request = stream.request;
    if (stream.header_bytes > largest_header) return answer(stream, headers_too_large());
    request.token = token_in(stream.authorization, request.method, request.target);
    if (!connection_->server.admits(request.method, request.target, request.token))
      answer(stream, unauthorized(request.target));
  }

  void hand_over(Http2Stream& stream) {
    enter(stream, Phase::Handled);
    stream.cancel_timer();
    auto request = std::exchange(stream.request, {.method = stream.request.method});
    request.client_name = connection_->client_name();
    connection_->server.handle({std::move(request), stream.shared_from_this()});
  }

  /// The connection is busy while the server owes it anything.
  void enter(Http2Stream& stream, Phase phase) {
    const auto is_owed = [](Phase each) { return each == Phase::Handled || each == Phase::Watching; };
    const bool was_owed = is_owed(std::exchange(stream.phase, phase));
    if (!was_owed && is_owed(phase) && ++owed_ == 1) connection_->become_busy();
    if (was_owed && !is_owed(phase) && --owed_ == 0) connection_->become_idle();
  }

  void forget(std::int32_t id) {
    const auto entry = streams_.extract(id);
    if (!entry) return;
    auto& stream = *entry.mapped();
    stream.closed = true;
    stream.unsent.clear();
    stream.cancel_timer();
    enter(stream, Phase::Answered);
  }

  void submit(const Http2Stream& stream, int code, std::vector<std::pair<std::string, std::string>> headers) {
    headers.insert(headers.begin(), {":status", std::to_string(code)});
    std::vector<nghttp2_nv> fields;
    fields.reserve(headers.size());
    for (auto& [name, value] : headers) {
      fields.push_back({reinterpret_cast<std::uint8_t*>(name.data()),
                        reinterpret_cast<std::uint8_t*>(value.data()), name.size(), value.size(),
                        NGHTTP2_NV_FLAG_NONE});
    }
    const nghttp2_data_provider body{.read_callback = fill_frame};
    nghttp2_submit_response(session_, stream.id, fields.data(), fields.size(), &body);
    write_soon();
  }

  void read() {
    connection_->stream.async_read_some(
        boost::asio::buffer(received_), [session = shared_from_this()](Error error, std::size_t size) {
          if (error || nghttp2_session_mem_recv(session->session_, session->received_.data(), size) < 0)
            return session->connection_->close();
          session->write_soon();
          session->read();
        });
  }

  /// Not at once, so that the answers of one commit share a write.
  void write_soon() {
    if (std::exchange(writing_, true)) return;
    boost::asio::post(connection_->stream.get_executor(), [session = shared_from_this()] { session->write(); });
  }

  void write() {
    constexpr std::size_t enough = 64U << 10U;
    sending_.clear();
    for (ssize_t size = 1; size > 0 && sending_.size() < enough;) {
      const std::uint8_t* frame = nullptr;
      size = nghttp2_session_mem_send(session_, &frame);
      if (size < 0) return connection_->close();
      sending_.insert(sending_.end(), frame, frame + size);
    }
    if (sending_.empty()) {
      writing_ = false;
      if (nghttp2_session_want_read(session_) == 0) connection_->close();
      return;
    }
    boost::asio::async_write(connection_->stream, boost::asio::buffer(sending_),
                             [session = shared_from_this()](Error error, std::size_t) {
                               error ? session->connection_->close() : session->write();
                             });
  }

  std::shared_ptr<Connection> connection_;
  nghttp2_session* session_ = nullptr;
  std::map<std::int32_t, std::shared_ptr<Http2Stream>> streams_;
  int owed_ = 0;
  bool writing_ = false;
  std::array<std::uint8_t, 16U << 10U> received_{};
  std::vector<std::uint8_t> sending_;
};

template <class Work>
void Http2Stream::in_session(Work work) {
  boost::asio::post(timer_.get_executor(), [stream = shared_from_this(), work = std::move(work)]() mutable {
    if (const auto session = stream->session_.lock(); session && session->has(*stream)) work(*session);
  });
}

void Http2Stream::after(Duration span, void (Http2Session::*action)(Http2Stream&)) {
  timer_.expires_after(span);
  timer_.async_wait([weak = weak_from_this(), action](Error error) {
    const auto stream = error ? nullptr : weak.lock();
    if (const auto session = stream ? stream->session_.lock() : nullptr) (*session.*action)(*stream);
  });
}

void Http2Stream::respond(HttpResponse response) {
  in_session([this, response = std::move(response)](Http2Session& session) mutable {
    session.answer(*this, std::move(response));
  });
}

void Http2Stream::begin_stream(std::optional<Duration> limit) {
  in_session([this, limit](Http2Session& session) { session.open_watch(*this, limit); });
}

bool Http2Stream::send(std::string text) {
  if (closed || text.empty()) return !closed;
  if (!backlog.add(text.size())) {
    closed = true;
    in_session([this](Http2Session& session) { session.reset(*this); });
    return false;
  }
  in_session([this, text = std::move(text)](Http2Session& session) mutable {
    session.extend_watch(*this, std::move(text));
  });
  return true;
}

void Http2Stream::end_stream() {
  in_session([this](Http2Session& session) { session.end_watch(*this); });
}

}  // namespace

void serve_http2(std::shared_ptr<Connection> connection) {
  std::make_shared<Http2Session>(std::move(connection))->start();
}

}  // namespace oncue::server
