// Fills and solves the heap: first the constraints of the language and of library models, then the entry points that
// nothing registers, and last the guesses.
#pragma once

#include <vector>

#include "link/file_roles.h"
#include "link/values.h"

namespace stallcheck::link {

// Why a call is taken to reach a function that its callee was not seen to hold.
enum class Guess : uint8_t { None, UniqueName, OwnerName, EventName, HookName, Handover };

// A call that was bound by something other than the value of its callee.
struct IndirectCall {
  NodeId site;
  FunctionId function;
  Guess guess = Guess::None;
  uint8_t firstArgument = 0;  // the site's arguments before this one are not passed on
  bool passesArguments = true;
  NodeId registration = kNone;  // of a listener
};

// A function that is an entry point by where it is exported, by its parameters or by a decorator.
struct Unregistered {
  FunctionId function;
  const models::Callback* handler;
  std::string_view library;
  NodeId decoration = kNone;
  Name exportName = kNone;
  FileId exportedFrom = kNone;
  bool byShape = false;
};

struct Linked {
  FileRoles files;
  std::vector<Unregistered> unregistered;
  tsl::robin_map<NodeId, models::PathId> receives;  // what a library passes to a Parameter
  std::vector<IndirectCall> indirectCalls;
  std::vector<std::pair<NodeId, FunctionId>> inheritedConstructors;
  std::vector<NodeId> wrappedCalls;  // a wrapper's call of its argument; the wrapper's callers get that edge instead
  tsl::robin_map<uint64_t, FunctionId, MixedHash> getters;  // by object and name
  std::vector<models::PathId> anyMembers;                   // by name
  std::vector<ObjectId> librarySubclasses;  // the instances of classes that extend or implement a library's
  std::vector<NodeId> keptReceivers;        // see kKeepsReceiver
  bool complete = true;
};

// Fills and solves `values`, and fills `linked`, whose `files` are given. The exports of `entryFiles` are request
// handlers.
void linkProgram(Program& program, Values& values, const Imports& imports, const std::vector<bool>& entryFiles,
                 Linked& linked);

// Completes what `decodeSolution` has read, with the same result.
void restoreProgram(Program& program, Values& values, Linked& linked);

}  // namespace stallcheck::link
