#include "modules/specifiers.h"

#include <algorithm>
#include <array>

#include "source/text.h"

namespace stallcheck::modules {
namespace {

// clang-format off
// The names that work without `node:`. They win over `baseUrl` and over a package of the same name.
constexpr auto kBuiltIns = std::to_array<std::string_view>({
    "assert", "assert/strict", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto",
    "dgram", "diagnostics_channel", "dns", "dns/promises", "domain", "events", "fs", "fs/promises", "http", "http2",
    "https", "inspector", "inspector/promises", "module", "net", "os", "path", "path/posix", "path/win32", "perf_hooks",
    "process", "punycode", "querystring", "readline", "readline/promises", "repl", "stream", "stream/consumers",
    "stream/promises", "stream/web", "string_decoder", "sys", "timers", "timers/promises", "tls", "trace_events", "tty",
    "url", "util", "util/types", "v8", "vm", "wasi", "worker_threads", "zlib"});
// clang-format on
static_assert(std::ranges::is_sorted(kBuiltIns));

// Up to and including the first number that is not 0; "" when there is no such number.
std::string_view majorOf(std::string_view version) {
  const std::string_view numbers = version.substr(0, version.find_first_not_of("0123456789."));
  const size_t first = numbers.find_first_not_of("0.");
  return first == std::string_view::npos ? "" : numbers.substr(0, numbers.find('.', first));
}

}  // namespace

bool isBuiltIn(std::string_view specifier) {
  return specifier.starts_with("node:") || std::ranges::binary_search(kBuiltIns, specifier);
}

std::string_view packageNameOf(std::string_view specifier) {
  return specifier.substr(0, specifier.find('/', specifier.starts_with('@') ? specifier.find('/') + 1 : 0));
}

RegistrySpecifier splitVersioned(std::string_view specifier) {
  const std::string_view package = packageNameOf(specifier);
  const size_t at = std::min(package.find('@', 1), package.size());
  return {std::string(package.substr(0, at)), std::string(package.substr(std::min(at + 1, package.size()))),
          std::string(specifier.substr(package.size()))};
}

std::optional<RegistrySpecifier> registrySpecifierOf(std::string_view specifier) {
  if (specifier.starts_with("npm:") || specifier.starts_with("jsr:"))
    return splitVersioned(specifier.substr(specifier.substr(4).starts_with('/') ? 5 : 4));
  if (!specifier.starts_with("https://") && !specifier.starts_with("http://")) return std::nullopt;
  const std::string_view path = specifier.substr(0, specifier.find('?'));
  for (size_t slash = path.find('/', std::size("https://")); slash != std::string_view::npos;
       slash = path.find('/', slash + 1)) {
    if (RegistrySpecifier found = splitVersioned(path.substr(slash + 1)); !found.range.empty()) return found;
  }
  return std::nullopt;
}

bool mayAccept(std::string_view range, std::string_view version) {
  if (range.find_first_of(" |") != std::string_view::npos) return true;
  const std::string_view wanted = majorOf(source::trimmed(range, "^~=v"));
  // `~0.0.1` accepts 0.0.2, and a workspace's version is often a placeholder such as 0.0.0.
  return wanted.empty() || wanted.starts_with("0.0") || majorOf(version).empty() || wanted == majorOf(version);
}

}  // namespace stallcheck::modules
