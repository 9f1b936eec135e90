// What one library call or value does. docs/models.md describes each key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stallcheck::models {

using PathId = uint32_t;
inline constexpr PathId kNoPath = UINT32_MAX;

struct Access {
  enum class Kind : uint8_t { Field, AnyField, Element, Position, Call };
  Kind kind = Kind::Field;
  std::string field;
  uint32_t position = 0;
};

struct Operand {
  enum class Base : uint8_t { This, Argument, ArgumentsFrom, Last, Result, Type };
  Base base = Base::This;
  uint32_t index = 0;  // of the argument, or the PathId of the type
  std::vector<Access> steps;
};
using Operands = std::vector<Operand>;

enum class Shape : uint8_t { Unknown, List, Keyed, Object, Text, Number };

enum class When : uint8_t { Now, Each, Microtask, Later, Timer, Event, Thread, Shutdown };

struct Condition {
  Operand operand;
  std::vector<std::string> tests;
};

struct Callback {
  Operands function;
  When when = When::Now;
  Operands over;
  std::string entry;
  std::string name;
  std::vector<Operands> params;
  Operands schema;
  bool answers = false;   // the framework writes what it returns as JSON
  bool chains = false;    // each function gets what the one before it passed to its last parameter
  size_t errorFirst = 0;  // a function with exactly this many parameters gets an error before `params`
};

struct Makes {
  Shape type = Shape::Unknown;
  Operands count;
  Operands length;
  Operands measures;
  Operands items;
  Operands copies;
  bool smallest = false;
  bool selects = false;
  bool pairs = false;
  bool keys = false;  // it has one item for each key of an object
};

struct Flow {
  Operands to;
  Operands from;
  Operands key;
  bool instances = false;
};

struct Data {
  enum class Origin : uint8_t { Client, Rows, File, Folder, Inflated, Config, Remote, Connections };
  Origin origin = Origin::Client;
  Shape type = Shape::Unknown;
  std::vector<Access> at;
  std::optional<double> bytes;
  std::string limit;
  std::string part;
  Operands from;
  bool oneLine = false;  // it cannot hold a line break
  bool typed = false;    // its objects have only the keys that a schema declares
};

struct Work {
  enum class Kind : uint8_t { Scan, Pass, Copy, Move, Sort, Json, Heavy };
  enum class Does : uint8_t { Parses, Serialises, Copies };
  Kind kind = Kind::Scan;
  Operands over;  // empty only for a Heavy call that costs the same at any size
  std::string cost;
  bool listsOnly = false;
  bool pairwise = false;     // it is done again for each element that the callback is called for
  Does does = Does::Parses;  // of Json
  std::string instead;       // the library's own way out, as a remedy sentence
};

struct Blocks {
  enum class Kind : uint8_t { Metadata, File, Network, Database, Process, Wait, Cpu };
  Kind kind = Kind::File;
  std::string instead;
  std::string cost;
  Operands over;
  Operands times;
};

struct Pattern {
  Operands pattern;
  Operands flags;
  Operands subject;
  bool whole = false;
  bool converts = false;  // text in place of the pattern is compiled
  bool always = false;    // it runs even after an earlier check of its validator has failed
};

struct Limit {
  std::string name;
  Operands bytes;
  std::optional<double> fallback;
  bool parses = false;
  std::string follows;  // the limit that holds when this one is not set
  std::string instead;  // the remedy, where the limit cannot be lowered
  // Settings beside the limit, by name and value, that leave the body unread.
  std::vector<std::pair<std::string, std::string>> unless;
};

struct Schema {
  Operands fields;
  Operands items;
  Operands max;
  Operands wraps;
  Operands checks;
  std::string at;      // the field of the result that holds the checked value
  bool stops = false;  // no later check runs once one has failed
};

struct Decorates {
  Callback handler;
  std::vector<std::string> methods;
  Operands prefix;
  Operands into;
  Operands value;
};

enum class Pool : uint8_t { None, Light, Heavy };

// What one job on the thread pool costs: the price of `cost` for the size of `over`, or for `times` units.
struct Job {
  std::string cost;
  Operands over;
  Operands times;
};

// A call's part in a query that is built by a chain of calls.
enum class Clause : uint8_t { None, Select, Group, Aggregate, Pipeline };

enum class Starts : uint8_t { None, Thread, Process };
enum class Trait : uint8_t {
  None,
  Clock,
  Reads,
  Polls,
  Exits,
  Asserts,
  Escapes,
  Replaces,
  List,
  Thread,
  Throws,
  Promises,
  Joins,
  Limits
};

struct Api {
  std::string library;
  std::vector<Condition> conditions;
  Operands returns;
  std::optional<Makes> makes;
  Operands max;
  std::optional<double> fixedMax;
  std::optional<Flow> adds;
  std::optional<Flow> inherits;
  std::optional<Flow> writes;
  std::optional<Flow> sets;    // `from` into the field named `key`
  std::optional<Flow> mounts;  // `from` below the prefix `key`
  std::optional<Data> data;
  std::vector<Callback> calls;
  Operands emits;
  bool wrapsOnce = false;
  std::optional<Work> work;
  std::optional<Blocks> blocks;
  std::optional<Operands> yieldsWith;  // empty: never yields
  Pool pool = Pool::None;
  std::optional<Job> job;  // of a Heavy pool, when the model prices it
  Starts starts = Starts::None;
  Trait trait = Trait::None;
  Clause clause = Clause::None;
  double tickMs = 1;    // what one unit of a clock's result is
  bool cached = false;  // a clock that stands still until the loop turns
  std::optional<Pattern> compiles;
  std::optional<Pattern> matches;
  std::optional<Limit> limit;
  std::optional<Schema> schema;
  std::vector<Decorates> decorates;
};

// A limit that is written as a property of a configuration object, and not passed to a call.
struct Setting {
  std::vector<std::string> files;
  std::vector<std::string> keys;  // the property's name last, after those of the objects around it
  Limit limit;
};

// An entry point that is found by where a function is exported, or by its parameters.
struct Convention {
  std::string library;
  Callback handler;
  std::vector<std::string> files;
  std::vector<std::string> names;
  std::vector<std::string> dependencies;
  bool action = false;
  bool entryOption = false;
  std::vector<std::vector<std::string>> named;
  std::vector<std::string> uses;
  // For the name of a constant that the file exports, tests of which one must hold.
  std::vector<std::pair<std::string, std::vector<std::string>>> constants;
};

}  // namespace stallcheck::models
