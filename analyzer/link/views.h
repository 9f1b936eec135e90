// Typed views of nodes, which name their children. A child that is absent is kNone. ir/module.h has each kind's layout.
#pragma once

#include "link/program.h"

namespace stallcheck::link {

// Also a C++ field, or a library's method, whose receiver is the object.
struct Member {
  Member(const Program& program, NodeId node) : object(program.firstChild(node)) {}

  NodeId object;
};

// An Index node.
struct Subscript {
  Subscript(const Program& program, NodeId node)
      : object(program.firstChild(node)), key(program.nextChild(node, object)) {}

  NodeId object;
  NodeId key;
};

struct Assign {
  Assign(const Program& program, NodeId node)
      : target(program.firstChild(node)), value(program.nextChild(node, target)), object(program.firstChild(target)) {}

  NodeId target;
  NodeId value;
  NodeId object;  // of a target that is a Member or an Index
};

struct Binary {
  Binary(const Program& program, NodeId node) : left(program.firstChild(node)), right(program.nextChild(node, left)) {}

  NodeId left;
  NodeId right;
};

// Also an Await, Yield, Spread, Return, Throw, ExportAll or computed Import.
struct Unary {
  Unary(const Program& program, NodeId node) : operand(program.firstChild(node)) {}

  NodeId operand;
};

struct If {
  If(const Program& program, NodeId node)
      : condition(program.firstChild(node)),
        then(program.nextChild(node, condition)),
        otherwise(program.nextChild(node, then)) {}

  NodeId condition;
  NodeId then;
  NodeId otherwise;
};

struct Loop {
  Loop(const Program& program, NodeId node)
      : condition(program.firstChild(node)),
        step(program.nextChild(node, condition)),
        body(program.nextChild(node, step)) {}

  NodeId condition;
  NodeId step;
  NodeId body;
};

struct ForEach {
  ForEach(const Program& program, NodeId node)
      : variable(program.firstChild(node)),
        collection(program.nextChild(node, variable)),
        body(program.nextChild(node, collection)) {}

  NodeId variable;
  NodeId collection;
  NodeId body;
};

struct Try {
  Try(const Program& program, NodeId node)
      : body(program.firstChild(node)),
        handler(program.nextChild(node, body)),
        finaliser(program.nextChild(node, handler)) {}

  NodeId body;
  NodeId handler;
  NodeId finaliser;
};

// Any member of an object or class: a Property, Computed or Spread node.
struct Property {
  Property(const Program& program, NodeId node)
      : key(program.is(node, Kind::Computed) ? program.firstChild(node) : kNone),
        value(key == kNone ? program.firstChild(node) : program.nextChild(node, key)) {}

  NodeId key;  // of a Computed node
  NodeId value;
};

struct Typed {
  Typed(const Program& program, NodeId node) : value(program.firstChild(node)), type(program.nextChild(node, value)) {}

  NodeId value;
  NodeId type;
};

struct NamedType {
  NamedType(const Program& program, NodeId node) : name(program.firstChild(node)) {}

  NodeId name;  // the expression that names the type
};

struct Class {
  Class(const Program& program, NodeId node) : base(program.firstChild(node)) {}

  NodeId base;  // a Null node when it has none
};

struct Decorate {
  Decorate(const Program& program, NodeId node)
      : decorator(program.firstChild(node)),
        target(program.nextChild(node, decorator)),
        position(program.nextChild(node, target)) {}

  NodeId decorator;
  NodeId target;    // the class
  NodeId position;  // the Number of a decorated parameter
};

// A Call or New node as it is written. `Call` sees through `f.call(…)` and `f.apply(…)`, and this does not.
class CallSite {
 public:
  CallSite(const Program& program, NodeId node)
      : callee(program.firstChild(node)), object(program.firstChild(callee)), program_(program), node_(node) {}

  [[nodiscard]] NodeId argument(size_t position) const { return program_.child(node_, position + 1); }
  // The `name` of `object.name(…)`; "" for any other node.
  [[nodiscard]] std::string_view method() const {
    return program_.is(node_, Kind::Call) && program_.is(callee, Kind::Member) ? program_.textOf(callee) : "";
  }

  NodeId callee;
  NodeId object;  // of a callee that is a Member

 private:
  const Program& program_;
  NodeId node_;
};

// Whether the node is what a call calls.
inline bool isCallee(const Program& program, NodeId node) {
  return program.isCall(program[node].parent) && node == CallSite(program, program[node].parent).callee;
}

// The `x` of `!x`; else the node itself.
inline NodeId withoutNot(const Program& program, NodeId node) {
  return program[node].op == Op::Not ? Unary(program, node).operand : node;
}

// The last call of `a().b().c()`, from any call of it.
inline NodeId endOfChain(const Program& program, NodeId call) {
  while (program.is(program[call].parent, Kind::Member) && isCallee(program, program[call].parent))
    call = program[program[call].parent].parent;
  return call;
}

}  // namespace stallcheck::link
