// The functions that tsc, Babel, esbuild and swc add to their output.
#pragma once

#include <cstdint>
#include <string_view>

namespace stallcheck::js {

enum class Helper : uint8_t {
  None,
  Internal,  // only other helpers call it, or its calls do nothing that matters here
  Identity,  // gives its first argument
  Require,
  ExportStar,
  ExportGetters,
  ToCommonJs,
  Awaiter,           // runs its last argument, a generator, as an async function
  AsyncToGenerator,  // makes its argument one
  AsyncGenerator,
  Await,
  Generator,
  Inherits,
  CallSuper,  // gives its first argument, `this`, once the last has run
  CreateClass,
  DefineField,
  SpreadObjects,
  SpreadArrays,
  ObjectRest,
  PrivateGet,
  PrivateSet,
  Decorate,
  DecorateParameter,
  Metadata,
};

// Also knows a name that a bundler has made unique, as in `__awaiter$1` or `_extends2`.
Helper helperNamed(std::string_view name);

}  // namespace stallcheck::js
