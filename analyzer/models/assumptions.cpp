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
    const auto figure = [&](std::string_view key) { return document["expected"][key].value<double>().value(); };
    return Assumptions{figure("rows-from-jobs"),  figure("rows-from-bulk"),   figure("rows-from-handlers"),
                       figure("rows-from-seeds"), figure("rows-from-unseen"), figure("groups"),
                       figure("state"),           figure("native-state"),     figure("registry"),
                       figure("connections"),     figure("outside-bytes"),    figure("outside-items"),
                       figure("unlimited-bytes"), figure("folder-files"),     figure("asset-bytes"),
                       figure("operator-bytes"),  figure("operator-items"),   figure("rare-runs-a-day")};
  }();
  return assumptions;
}

}  // namespace stallcheck::models
