#pragma once

#include <cstdint>
#include <string_view>

struct TSLanguage;

namespace stallcheck::js {

enum class Dialect : uint8_t { JavaScript, TypeScript, Tsx };

Dialect dialectOf(std::string_view path);
const TSLanguage* languageOf(Dialect dialect);

}  // namespace stallcheck::js
