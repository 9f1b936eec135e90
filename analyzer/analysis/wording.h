// Code and figures as messages show them.
#pragma once

#include <string>

#include "analysis/code.h"

namespace stallcheck::analysis {

// A short form of an expression, such as `req.body.tags` or `load()`; empty when it has none.
std::string spell(const Program& program, NodeId node);
// The same in backticks, or `fallback`.
std::string quoted(const Program& program, NodeId node, std::string_view fallback);
// The name of the nearest function around a node that has one.
std::string_view enclosingName(const Program& program, NodeId node);
// The code without its layout or the names of its variables.
std::string shapeOf(const Program& program, NodeId node);

// To two significant digits.
double rounded(double number);
// "7,000", "2.3 million".
std::string countText(double number);
// "100 kB", "14 MB".
std::string bytesText(double bytes);
// "0.5 ms", "2.3 s".
std::string durationText(double milliseconds);
// "1.5 ns", "20 µs".
std::string nanosecondsText(double ns);

}  // namespace stallcheck::analysis
