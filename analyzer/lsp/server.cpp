#include "lsp/server.h"

#include <algorithm>
#include <map>
#include <set>

#include "fix/fixes.h"
#include "lsp/diagnostics.h"
#include "lsp/ignore_edit.h"
#include "lsp/inbox.h"
#include "lsp/projects.h"
#include "lsp/transport.h"
#include "report/why.h"
#include "support/cancellation.h"
#include "support/heap.h"

namespace stallcheck::lsp {
namespace {

using nlohmann::json;

enum class ErrorCode {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  NotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803,
};

struct RequestError {
  ErrorCode code;
  std::string message;
};

// After a preview, the whole project waits for a pause in the typing.
constexpr std::chrono::milliseconds kTypingPause{300};
constexpr int kFullTextSync = 1;
constexpr int kWarningMessage = 2;
constexpr std::string_view kWatchedFiles =
    "**/*.{js,cjs,mjs,jsx,ts,cts,mts,tsx,astro,c,cc,cpp,cxx,h,hh,hpp,hxx,json,toml}";

// File names and source text need not be UTF-8.
std::string serialize(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

void send(json message) {
  message["jsonrpc"] = "2.0";
  writeFrame(serialize(message));
}

void notify(std::string_view method, json parameters) { send({{"method", method}, {"params", std::move(parameters)}}); }

json failure(ErrorCode code, const std::string& message) {
  return {{"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

bool supersedesAnalysis(const json& message) {
  const std::string_view method = methodOf(message);
  return method == "textDocument/didChange" || method == "shutdown" || method == "exit";
}

bool cancels(const json& message, const json& id) {
  const json::json_pointer cancelled("/params/id");
  return methodOf(message) == "$/cancelRequest" && message.contains(cancelled) && message.at(cancelled) == id;
}

std::string documentUri(const json& parameters) { return parameters.at("textDocument").at("uri"); }

uint32_t lineOf(const json& position) { return position.at("line").get<uint32_t>() + 1; }

json textEdit(source::Position begin, source::Position end, const std::string& text) {
  return {{"range", rangeOf(begin, end)}, {"newText", text}};
}

class Server {
 public:
  explicit Server(workspace::Options options) : projects_(std::move(options)) {}

  int run() {
    while (const std::optional<json> message = inbox_->take()) {
      if (methodOf(*message) == "exit") break;
      handle(*message);
      // A burst of edits is analysed once, after the last of them.
      if (phase_ == Phase::Serving && projects_.stale() && inbox_->staysIdle({})) catchUp();
    }
    return phase_ == Phase::ShutDown ? 0 : 1;
  }

 private:
  enum class Phase { Starting, Serving, ShutDown };

  void handle(const json& message) {
    static const json kNull;
    const auto member = [&](const char* key) -> const json& { return message.contains(key) ? message.at(key) : kNull; };
    const std::string_view method = methodOf(message);
    const json& id = member("id");
    const bool request = id.is_number() || id.is_string();

    json response;
    if (message.is_discarded()) {
      response = failure(ErrorCode::Parse, "the message is not JSON");
    } else if (method.empty()) {
      if (message.contains("result") || message.contains("error")) return;
      response = failure(ErrorCode::InvalidRequest, "the message has no method");
    } else if (request) {
      response = respond(id, method, member("params"));
    } else {
      if (phase_ == Phase::Serving) takeNotification(method, member("params"));
      return;
    }
    response["id"] = request ? id : kNull;
    send(std::move(response));
  }

  json respond(const json& id, std::string_view method, const json& parameters) {
    const auto isCancellation = [&](const json& message) { return cancels(message, id); };
    try {
      const Inbox::Interruption interruption(
          *inbox_, [&](const json& message) { return supersedesAnalysis(message) || isCancellation(message); });
      return {{"result", answer(method, parameters)}};
    } catch (const RequestError& error) {
      return failure(error.code, error.message);
    } catch (const Cancelled&) {
      if (inbox_->holds(isCancellation)) return failure(ErrorCode::RequestCancelled, "the request was cancelled");
      return failure(ErrorCode::ContentModified, "the text has changed");
    } catch (const json::exception& error) {
      return failure(ErrorCode::InvalidParams, error.what());
    } catch (const std::exception& error) {
      return failure(ErrorCode::RequestFailed, error.what());
    }
  }

  json answer(std::string_view method, const json& parameters) {
    if (phase_ == Phase::ShutDown) throw RequestError{ErrorCode::InvalidRequest, "the server has shut down"};
    if (method == "initialize") return initialize(parameters);
    if (phase_ == Phase::Starting) throw RequestError{ErrorCode::NotInitialized, "`initialize` must come first"};
    if (method == "textDocument/hover") return hover(parameters);
    if (method == "textDocument/codeAction") return codeActions(parameters);
    if (method != "shutdown") throw RequestError{ErrorCode::MethodNotFound, "unknown method " + std::string(method)};
    phase_ = Phase::ShutDown;
    return nullptr;
  }

  void takeNotification(std::string_view method, const json& parameters) {
    try {
      if (method == "initialized") {
        if (clientWatches_) watchFiles();
      } else if (method == "textDocument/didOpen") {
        const json& document = parameters.at("textDocument");
        projects_.open(document.at("uri"), document.at("version"), document.at("text"));
      } else if (method == "textDocument/didChange") {
        for (const json& change : parameters.at("contentChanges")) {
          projects_.change(documentUri(parameters), parameters.at("textDocument").at("version"), change.at("text"));
        }
      } else if (method == "textDocument/didSave") {
        projects_.save(documentUri(parameters));
      } else if (method == "textDocument/didClose") {
        projects_.close(documentUri(parameters));
      } else if (method == "workspace/didChangeWatchedFiles") {
        for (const json& change : parameters.at("changes")) projects_.changedOnDisk(change.at("uri"));
      }
    } catch (const json::exception& error) {
      notify("window/logMessage", {{"type", kWarningMessage}, {"message", std::string(method) + ": " + error.what()}});
    }
  }

  json initialize(const json& parameters) {
    if (phase_ != Phase::Starting) throw RequestError{ErrorCode::InvalidRequest, "the server is initialised already"};
    const auto announces = [&](const std::string& capability) {
      const json::json_pointer pointer("/capabilities/" + capability);
      return parameters.contains(pointer) && parameters.at(pointer) == true;
    };
    clientShowsRelated_ = announces("textDocument/publishDiagnostics/relatedInformation");
    clientWatches_ = announces("workspace/didChangeWatchedFiles/dynamicRegistration");
    if (const auto folders = parameters.find("workspaceFolders"); folders != parameters.end() && folders->is_array()) {
      for (const json& folder : *folders) projects_.addFolder(folder.at("uri"));
    } else if (const auto root = parameters.find("rootUri"); root != parameters.end() && root->is_string()) {
      projects_.addFolder(*root);
    }
    phase_ = Phase::Serving;
    const json capabilities = {
        {"textDocumentSync", {{"openClose", true}, {"change", kFullTextSync}, {"save", true}}},
        {"hoverProvider", true},
        {"codeActionProvider", {{"codeActionKinds", json::array({"quickfix"})}}},
    };
    return {{"capabilities", capabilities}, {"serverInfo", {{"name", "stallcheck"}, {"version", STALLCHECK_VERSION}}}};
  }

  static void watchFiles() {
    const json watcher = {{"globPattern", kWatchedFiles}};
    const json registration = {{"id", "files"},
                               {"method", "workspace/didChangeWatchedFiles"},
                               {"registerOptions", {{"watchers", json::array({watcher})}}}};
    send({{"id", "watch"},
          {"method", "client/registerCapability"},
          {"params", {{"registrations", json::array({registration})}}}});
  }

  // The document of a request, once the analysis has caught up with it; null if it cannot.
  const Document* analysedDocument(const json& parameters) {
    publish();
    const Document* document = projects_.find(documentUri(parameters));
    return document != nullptr && document->analysedAsShown() && document->project->failure.empty() ? document
                                                                                                    : nullptr;
  }

  json hover(const json& parameters) {
    const uint32_t line = lineOf(parameters.at("position"));
    const Document* document = projects_.find(documentUri(parameters));
    std::optional<report::Why> why =
        document != nullptr && document->preview ? document->preview->why(line) : std::nullopt;
    if (!why) document = analysedDocument(parameters);
    if (!why && document != nullptr) why = document->project->workspace->why(document->name, line);
    if (!why) return nullptr;
    return {{"contents", {{"kind", "plaintext"}, {"value", report::renderWhy(*why)}}}};
  }

  json codeActions(const json& parameters) {
    const uint32_t first = lineOf(parameters.at("range").at("start"));
    const uint32_t last = lineOf(parameters.at("range").at("end"));
    json actions = json::array();
    if (const json::json_pointer only("/context/only"); parameters.contains(only) && parameters.at(only).is_array()) {
      const json& kinds = parameters.at(only);
      if (std::find(kinds.begin(), kinds.end(), "quickfix") == kinds.end()) return actions;
    }
    const Document* document = analysedDocument(parameters);
    if (document == nullptr) return actions;

    const auto isAsked = [&](const report::Finding& finding) {
      return finding.place.begin.line <= last && finding.place.end.line >= first;
    };
    const auto offer = [&](const report::Finding& finding, const std::string& title, const json& edits) {
      actions.push_back({{"title", title},
                         {"kind", "quickfix"},
                         {"diagnostics", json::array({diagnostics().of(*document->project, finding)})},
                         {"edit", {{"changes", {{document->uri, edits}}}}}});
    };
    // One fix can serve several findings of a file, so all of them are looked at.
    std::vector<report::Finding> findings;
    std::ranges::copy_if(document->project->report.findings, std::back_inserter(findings),
                         [&](const report::Finding& finding) { return finding.place.file == document->name; });
    if (std::ranges::any_of(findings, isAsked)) fix::attachFixes(findings, Severity::Note, nullptr);
    std::erase_if(findings, std::not_fn(isAsked));

    for (const report::Finding& finding : findings) {
      if (!finding.fix) continue;
      json edits = json::array();
      for (const auto& [place, text] : finding.fix->edits) edits.push_back(textEdit(place.begin, place.end, text));
      offer(finding, (finding.fix->safe ? "Fix: " : "Unsafe fix: ") + finding.fix->message, edits);
      actions.back()["isPreferred"] = finding.fix->safe;
    }
    std::set<std::pair<uint32_t, std::string>> offered;
    for (const report::Finding& finding : findings) {
      if (!offered.emplace(finding.place.begin.line, finding.rule).second) continue;
      const Insertion comment = ignoreComment(finding);
      offer(finding, "Ignore " + finding.rule + " on this line",
            json::array({textEdit(comment.at, comment.at, comment.text)}));
    }
    return actions;
  }

  [[nodiscard]] Diagnostics diagnostics() const { return {projects_, clientShowsRelated_}; }

  void catchUp() {
    if (projects_.preview() && publishPreviews() && !inbox_->staysIdle(kTypingPause)) return;
    try {
      const Inbox::Interruption interruption(*inbox_, supersedesAnalysis);
      publish();
    } catch (const Cancelled&) {
      return;
    }
  }

  // False when there is none.
  bool publishPreviews() {
    const std::map<std::string, FileResult> previews = projects_.previews();
    for (const auto& [uri, file] : previews) publishIfChanged(uri, file);
    return !previews.empty();
  }

  void publishIfChanged(const std::string& uri, const FileResult& file) {
    json publication = diagnostics().publication(uri, file);
    if (published_[uri] == publication) return;
    published_[uri] = publication;
    notify("textDocument/publishDiagnostics", std::move(publication));
  }

  void publish() {
    if (!projects_.stale()) return;
    projects_.refresh();

    std::set<std::string> failures = projects_.failures();
    for (const std::string& text : failures) {
      if (shownFailures_.contains(text)) continue;
      notify("window/showMessage", {{"type", kWarningMessage}, {"message", "stallcheck: " + text}});
    }
    shownFailures_ = std::move(failures);

    // Clearing comes first: to the client, an old URI and a new one may be two spellings of one file.
    const std::map<std::string, FileResult> results = projects_.results();
    std::erase_if(published_, [&](const auto& old) {
      if (results.contains(old.first)) return false;
      notify("textDocument/publishDiagnostics", diagnostics().publication(old.first, {}));
      return true;
    });
    for (const auto& [uri, file] : results) publishIfChanged(uri, file);
  }

  std::shared_ptr<Inbox> inbox_ = Inbox::open();
  Projects projects_;
  Phase phase_ = Phase::Starting;
  bool clientShowsRelated_ = false;
  bool clientWatches_ = false;
  std::map<std::string, json> published_;
  std::set<std::string> shownFailures_;
};

}  // namespace

int serve(workspace::Options options) {
  keepHeapsTight();
  return Server(std::move(options)).run();
}

}  // namespace stallcheck::lsp
