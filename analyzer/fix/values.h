// What one file shows about an expression: where it is stored, what it holds, and what a use does to it.
#pragma once

#include <string>

#include "fix/script.h"

namespace stallcheck::fix {

// Such as "this.users" or "rows[at]", without casts and `?.`. Empty for any other expression.
std::string pathOf(const Script& script, const Node& expression);
// Where a chain of members, elements and calls starts.
const Node& rootOf(const Node& expression);
bool isSamePlace(const Script& script, const Node& one, const Node& other);
// Every expression of the file with the same place.
Nodes usesOf(const Script& script, const Node& path);
bool mentions(const Script& script, const Node& code, const Node& path);
// Whether `code` names something that is declared in `scope`.
bool dependsOn(const Script& script, const Node& code, const Node& scope);

// Absent unless the name is a variable that is declared by itself.
const Node& declaratorOf(const Script& script, const Node& identifier);
// Such as "Object.keys", for a call or `new` of a global.
std::string globalCalled(const Script& script, const Node& call);

enum class Use : uint8_t {
  Reads,
  Changes,  // in place
  Assigns,
  Escapes,  // to code that may keep or change it
};
Use useOf(const Script& script, const Node& expression);
bool isAssigned(const Script& script, const Node& expression);
// Whether only its truth is used.
bool isTested(const Script& script, const Node& expression);
// The statement that consists of this expression.
const Node& statementOf(const Script& script, const Node& expression);

// Evaluating it changes nothing.
bool isPure(const Script& script, const Node& expression);
bool isPureCall(const Script& script, const Node& call);

// These are true only when the file shows it.
bool isArray(const Script& script, const Node& expression);
bool hasNoHoles(const Script& script, const Node& expression);
bool isText(const Script& script, const Node& expression);
// It is made here, or is a variable that only ever holds what was made for it.
bool isNew(const Script& script, const Node& expression);

bool isForOf(const Script& script, const Node& loop);
// Loop statements, and calls that run a function for each item. Innermost first, up to any other function.
Nodes loopsAround(const Script& script, const Node& node);

}  // namespace stallcheck::fix
