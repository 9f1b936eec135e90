// The linked program, as every analysis sees it.
#pragma once

#include "link/call_graph.h"

namespace stallcheck::analysis {

using link::Assign;
using link::Binary;
using link::Call;
using link::CallSite;
using link::Class;
using link::Decorate;
using link::Edge;
using link::EdgeId;
using link::Entry;
using link::EntryId;
using link::FileId;
using link::ForEach;
using link::FunctionId;
using link::If;
using link::Kind;
using link::kNone;
using link::Loop;
using link::Member;
using link::Name;
using link::NamedType;
using link::Node;
using link::NodeId;
using link::ObjectId;
using link::Op;
using link::Program;
using link::Property;
using link::Subscript;
using link::Try;
using link::Typed;
using link::Unary;
using link::VariableId;
using link::When;
using models::Shape;
using models::Trait;

struct Code {
  const Program& program;
  const link::Values& values;
  const link::Linked& linked;
  const link::CallGraph& graph;
};

}  // namespace stallcheck::analysis
