#include "models/assumptions.h"

#include "models/table.h"
#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedAssumptions();
}  // namespace stallcheck

namespace stallcheck::models {

const Assumptions& Assumptions::shipped() {
  static const Assumptions assumptions = [] {
    const EmbeddedFile& file = shippedAssumptions()[0];
    const toml::table document = parseToml(file.path, file.text);
    const Table top(file.path, document, {"expected", "words"});
    const auto figure = [&](std::string_view key) { return document["expected"][key].value<double>().value(); };
    const auto words = [&](std::string_view key) { return top.texts(document["words"][key].node()); };
    return Assumptions{figure("rows-from-jobs"),
                       figure("rows-from-bulk"),
                       figure("rows-from-handlers"),
                       figure("rows-from-seeds"),
                       figure("rows-from-unseen"),
                       figure("groups"),
                       figure("state"),
                       figure("native-state"),
                       figure("registry"),
                       figure("connections"),
                       figure("outside-bytes"),
                       figure("outside-items"),
                       figure("unlimited-bytes"),
                       words("many"),
                       words("one"),
                       words("write"),
                       words("insert"),
                       words("bulk"),
                       words("limit"),
                       words("condition"),
                       words("merge"),
                       words("table"),
                       words("list"),
                       words("loose"),
                       words("holder"),
                       words("catalog"),
                       words("key")};
  }();
  return assumptions;
}

}  // namespace stallcheck::models
