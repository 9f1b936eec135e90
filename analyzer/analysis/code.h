// The linked program, as every analysis sees it.
#pragma once

#include "link/call_graph.h"

namespace stallcheck::analysis {

using link::Call;
using link::Edge;
using link::EdgeId;
using link::Entry;
using link::FileId;
using link::FunctionId;
using link::Kind;
using link::kNone;
using link::Name;
using link::Node;
using link::NodeId;
using link::ObjectId;
using link::Op;
using link::Program;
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
