// needs: drogon/drogon.h
#include <drogon/drogon.h>
#include <trantor/utils/ConcurrentTaskQueue.h>
#include <unistd.h>

using namespace drogon;
using Reply = std::function<void(const HttpResponsePtr&)>;

static trantor::ConcurrentTaskQueue workers(4, "workers");

class Users : public HttpController<Users> {
 public:
  METHOD_LIST_BEGIN
  METHOD_ADD(Users::list, "/list", Get);
  METHOD_LIST_END

  void list(const HttpRequestPtr&, Reply&&) {
    app().getDbClient()->execSqlSync("SELECT 1");  // expect: sync-call
    workers.runTaskInQueue([] { sleep(1); });
  }
};

class Gate : public HttpFilter<Gate> {
  void doFilter(const HttpRequestPtr& request, FilterCallback&&, FilterChainCallback&&) override {
    const HttpClientPtr client = HttpClient::newHttpClient("http://127.0.0.1");
    client->sendRequest(request);  // expect: sync-call
    client->sendRequest(request, 5.0);  // expect: sync-call
    client->sendRequest(request, [](ReqResult, const HttpResponsePtr&) {});
  }
};

static void again() {
  app().getLoop()->queueInLoop(again);  // expect: recursive-tick
}

int main() {
  app().registerHandler("/series", [](const HttpRequestPtr& request, Reply&&) {
    const long terms = std::stol(request->getParameter("terms"));
    double sum = 0;
    for (long term = 1; term < terms; ++term) sum += 1.0 / term;  // expect: unbounded-loop
  });
  again();
  app().run();
}
