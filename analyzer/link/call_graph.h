// Who calls whom and when, and which calls go to a modelled library.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "link/linker.h"

namespace stallcheck::link {

// In rising order of distance from the caller.
enum class When : uint8_t { Now, Each, Microtask, Later, Timer, Unknown, Thread, Shutdown };

struct Edge {
  NodeId site;
  FunctionId callee;
  When when = When::Now;
  const models::Callback* model = nullptr;  // set when a library makes the call
  bool passesArguments = false;             // the site's arguments, from `firstArgument` on, are the callee's
  uint8_t firstArgument = 0;
  bool guessed = false;  // values alone do not show that this call happens
  bool once = false;
  Guess guess = Guess::None;  // what it was guessed by
  bool isEvent = false;

  // A helper that calls its argument calls it only for whoever passed it. `origin` is the site that passed it,
  // `pins` are the calls from there to the helper, outermost first, and `reach` is the farthest `when` on the way.
  NodeId origin = kNone;
  When reach = When::Now;
  std::vector<EdgeId> pins;
};

struct ApiUse {
  NodeId node;  // the call, or the argument where the library function itself is passed as a callback
  const models::Api* api;
  models::PathId path;
};

struct Entry {
  enum class Proof : uint8_t {
    Registered,
    Shape,       // the rest count only when nothing registered reaches the function
    Repeats,     // it re-arms itself, or is an endless loop that waits
    Delayed,     // a timer that start-up sets, and that fires once the server listens
    Dispatched,  // a hand-written loop reaches it through a table or a pointer
    Handover,    // guessed: start-up hands it to a library that no model describes
    Decorator,   // guessed by the name of a decorator that no model describes
  };
  std::string kind;
  std::string name;
  std::string_view library;
  NodeId site;                  // the registration, else the handler
  FunctionId function = kNone;  // or
  NodeId loop = kNone;          // a loop whose every turn serves
  const models::Callback* model = nullptr;
  Proof proof = Proof::Registered;
  NodeId caller = kNone;  // where a wrapper makes the registration: the call that names the route

  [[nodiscard]] bool isGuessed() const { return proof >= Proof::Handover; }
};

// A function that goes to a library that no model describes.
struct Handover {
  NodeId site;
  NodeId source = kNone;      // the expression that holds it, or
  FunctionId method = kNone;  // a method of what is handed over
  Name name = kNone;          // of the option or method
  bool isHook = false;        // a method of a library's subclass, whose instance is given back to a library
};

class CallGraph {
 public:
  CallGraph(const Values& values, const Linked& linked, unsigned jobs);

  const Edge& operator[](EdgeId edge) const { return edges_[edge]; }
  [[nodiscard]] size_t size() const { return edges_.size(); }
  [[nodiscard]] std::span<const EdgeId> into(FunctionId function) const { return into_[function]; }
  // The edges that originate in a function, in the order of its code.
  [[nodiscard]] std::span<const EdgeId> outOf(FunctionId function) const { return outOf_[function]; }
  [[nodiscard]] std::span<const EdgeId> at(NodeId site) const;
  // The expression that the edge passes as the callee's parameter, or kNone.
  [[nodiscard]] NodeId argument(const Edge& edge, size_t position) const;

  [[nodiscard]] const std::vector<ApiUse>& uses() const { return uses_; }
  [[nodiscard]] const ApiUse* useAt(NodeId node) const;
  [[nodiscard]] const models::Api* apiAt(NodeId node) const;
  [[nodiscard]] bool hasTrait(NodeId node, models::Trait trait) const;
  // The calls that fill this variable through an output parameter.
  [[nodiscard]] std::span<const NodeId> writersOf(VariableId variable) const { return writers_[variable]; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  // The calls that seem to make a server listen.
  [[nodiscard]] const std::vector<NodeId>& listenCalls() const { return listenCalls_; }
  [[nodiscard]] size_t unresolvedCalls() const { return unresolved_; }

 private:
  // An edge whose callee is whatever a parameter holds.
  struct Deferred {
    Edge edge;
    NodeId source;
  };

  void addCalls(const Linked& linked);
  void resolveCall(NodeId site, const Linked& linked);
  [[nodiscard]] ApiUse findUse(const Call& call, bool hasTargets, const Linked& linked) const;
  void addCallbacks(const Call& call, const ApiUse& use);
  void addHandovers(std::span<const Handover> handovers);
  void addEdges(Edge edge, NodeId source);
  [[nodiscard]] bool forwardsToOthers(NodeId callee) const;
  [[nodiscard]] std::vector<ObjectId> methodsOfGenericType(NodeId callee) const;
  [[nodiscard]] bool fitsSignature(const Edge& edge) const;
  void addGetterEdges(const Linked& linked);
  void findWriters();
  void reindex();

  // call_graph_suppliers.cpp
  void bindDeferred();
  void bindStackCallbacks();
  void bindToSuppliers(const Deferred& deferred, std::vector<Edge>& edges);
  void findSuppliers(const Edge& edge, NodeId source, std::vector<EdgeId>& pins, When reach, std::vector<Edge>& edges);
  [[nodiscard]] std::optional<When> distanceFrom(FunctionId owner, FunctionId function, int depth = 0) const;

  const Values& values_;
  const Program& program_;
  std::vector<Edge> edges_;
  std::vector<Deferred> deferred_;
  std::vector<ApiUse> uses_;
  std::vector<uint32_t> useAt_;  // by node
  std::vector<Entry> entries_;
  std::vector<NodeId> listenCalls_;
  std::vector<bool> isEntry_;       // by function
  std::vector<bool> runsOnce_;      // by function
  std::vector<bool> hasLoopEntry_;  // by function
  std::vector<bool> escapes_;       // by function: a helper keeps it, and calls it after the helper has returned
  std::vector<FunctionId> escaping_;
  std::vector<EdgeId> bySite_;
  std::vector<NodeId> sites_;  // of those edges
  Index<NodeId> writers_;
  Index<EdgeId> into_;
  Index<EdgeId> outOf_;
  size_t unresolved_ = 0;
  int supplierSteps_ = 0;
};

}  // namespace stallcheck::link
