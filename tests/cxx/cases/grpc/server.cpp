// needs: grpcpp/grpcpp.h
#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>
#include <unistd.h>

struct Note {};

// The shape of what protoc generates for a service.
struct Notes {
  struct CallbackService {
    virtual grpc::ServerUnaryReactor* Get(grpc::CallbackServerContext*, const Note*, Note*) { return nullptr; }
  };
  struct Service {
    virtual grpc::Status Get(grpc::ServerContext*, const Note*, Note*) { return {}; }
  };
  struct Stub {
    grpc::Status Get(grpc::ClientContext*, const Note&, Note*);
  };
};

static Notes::Stub upstream;

class Reader : public grpc::ServerReadReactor<Note> {
  void OnReadDone(bool) override {
    sleep(1);  // expect: sync-call
  }
  void OnDone() override {}
};

class Reactive : public Notes::CallbackService {
  grpc::ServerUnaryReactor* Get(grpc::CallbackServerContext* context, const Note* request, Note* reply) override {
    upstream.Get(nullptr, *request, reply);  // expect: sync-call
    return context->DefaultReactor();
  }
};

// The synchronous API gives each call a thread.
class Threaded : public Notes::Service {
  grpc::Status Get(grpc::ServerContext*, const Note*, Note*) override {
    sleep(1);
    return {};
  }
};
