#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <nlohmann/json.hpp>

namespace beast = boost::beast;
namespace http = beast::http;

struct Session : std::enable_shared_from_this<Session> {
  explicit Session(boost::asio::io_context& io) : stream(io) {}

  void read() {
    parser.body_limit(500 * 1024 * 1024);
    http::async_read(stream, buffer, parser, beast::bind_front_handler(&Session::onRead, shared_from_this()));
  }

  void onRead(beast::error_code, std::size_t) {
    const auto document = nlohmann::json::parse(parser.get().body());  // expect: large-json
    http::response<http::string_body> response;
    http::write(stream, response);  // expect: sync-call
  }

  beast::tcp_stream stream;
  beast::flat_buffer buffer;
  http::request_parser<http::string_body> parser;
};

int main() {
  boost::asio::io_context io;
  std::make_shared<Session>(io)->read();
  io.run();
}
