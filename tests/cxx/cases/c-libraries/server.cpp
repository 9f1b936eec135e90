// needs: cjson/cJSON.h
// needs: curl/curl.h
// needs: hiredis/hiredis.h
// needs: jansson.h
// needs: postgresql/libpq-fe.h
// needs: rapidjson/document.h
// needs: sqlite3.h
#include <cjson/cJSON.h>
#include <curl/curl.h>
#include <event2/buffer.h>
#include <event2/http.h>
#include <hiredis/hiredis.h>
#include <jansson.h>
#include <postgresql/libpq-fe.h>
#include <rapidjson/document.h>
#include <sqlite3.h>

#include <boost/regex.hpp>

static void onJson(evhttp_request* request, void*) {
  evbuffer* input = evhttp_request_get_input_buffer(request);
  const char* text = reinterpret_cast<const char*>(evbuffer_pullup(input, -1));
  json_loadb(text, evbuffer_get_length(input), 0, nullptr);  // expect: large-json
  json_loadb(text, 512, 0, nullptr);
  cJSON_Parse(text);  // expect: large-json
  cJSON_Parse("{}");
  rapidjson::Document document;
  document.Parse(text);  // expect: large-json

  static const boost::regex pattern("^(a|aa)+$");  // expect: catastrophic-regex
  boost::regex_search(text, pattern);
}

static void onQuery(evhttp_request*, void* handle) {
  curl_easy_setopt(handle, CURLOPT_URL, "http://example.com/");
  curl_easy_perform(handle);                                                         // expect: sync-call
  PQexec(static_cast<PGconn*>(handle), "SELECT 1");                                  // expect: sync-call
  sqlite3_exec(static_cast<sqlite3*>(handle), "VACUUM", nullptr, nullptr, nullptr);  // expect: sync-call
  redisCommand(static_cast<redisContext*>(handle), "PING");                          // expect: sync-call
  PQsendQuery(static_cast<PGconn*>(handle), "SELECT 1");
}

int main() {
  evhttp* http = evhttp_new(nullptr);
  evhttp_set_cb(http, "/json", onJson, nullptr);
  evhttp_set_cb(http, "/query", onQuery, nullptr);
}
