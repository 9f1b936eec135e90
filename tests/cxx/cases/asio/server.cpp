#include <asio.hpp>
#include <memory>

using asio::ip::tcp;
using namespace std::chrono_literals;

static asio::io_context io;
static asio::io_context diskWorkers;
static asio::thread_pool pool(4);

class Session : public std::enable_shared_from_this<Session> {
 public:
  explicit Session(tcp::socket socket) : socket_(std::move(socket)) {}

  void start() {
    asio::async_read_until(socket_, asio::dynamic_buffer(line_), '\n',
                           [self = shared_from_this()](auto, auto) { self->answer(); });
  }

 private:
  void answer() {
    const long rounds = std::stol(line_);
    for (long round = 0; round < rounds; ++round) total_ += round;  // expect: unbounded-loop
    asio::write(socket_, asio::buffer(line_));                      // expect: sync-call
    tcp::resolver(io).resolve("example.com", "80");                 // expect: sync-call
    asio::post(pool, [] { sleep(1); });
    asio::post([] { sleep(1); });
    asio::post(diskWorkers, [] { sleep(1); });
    asio::post(asio::make_strand(pool), [] { sleep(1); });
    asio::post(asio::bind_executor(pool, [] { sleep(1); }));
    asio::post(asio::make_strand(io), [] {
      sleep(1);  // expect: sync-call
    });
    asio::async_write(socket_, asio::buffer(line_), std::bind(&Session::written, shared_from_this()));
  }

  void written() {
    sleep(1);  // expect: sync-call
  }

  tcp::socket socket_;
  std::string line_;
  long total_ = 0;
};

static void spin() {
  asio::dispatch(io, [] { spin(); });  // expect: recursive-tick
}

static void slice() {
  asio::post(io, [] { slice(); });
}

static asio::awaitable<int> ready() { co_return 1; }

static asio::awaitable<void> starve() {
  for (;;) co_await ready();  // expect: recursive-tick
}

static asio::awaitable<void> offload() {
  sleep(1);
  co_return;
}

static asio::awaitable<void> listen(tcp::acceptor& acceptor) {
  for (;;) {
    std::make_shared<Session>(co_await acceptor.async_accept(asio::use_awaitable))->start();
    co_await asio::co_spawn(pool, offload(), asio::use_awaitable);
    co_await asio::post(pool, asio::use_awaitable);
    asio::steady_timer(io, 1s).wait();  // expect: sync-call
  }
}

int main() {
  tcp::acceptor acceptor(io);
  asio::co_spawn(io, listen(acceptor), asio::detached);
  asio::co_spawn(io, starve, asio::detached);
  asio::post(io, spin);
  slice();
  asio::signal_set stop(io, SIGINT, SIGTERM);
  asio::signal_set reload(io, SIGHUP);
  stop.async_wait([](auto, int) { pool.join(); });
  reload.async_wait([](auto, int) {
    sync();  // expect: sync-call
  });
  io.run();
}
