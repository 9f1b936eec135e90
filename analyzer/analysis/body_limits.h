// The limits that a project sets on what clients send, and which one applies to a route.
#pragma once

#include <vector>

#include "analysis/size.h"

namespace stallcheck::analysis {

struct BodyLimit {
  NodeId site;
  const models::Limit* model;
  double bytes;  // unbounded when the project removes the limit
  bool isKnown;  // false when it is set to something that cannot be read
  bool forOneRoute = false;
  std::vector<ObjectId> servers;  // the applications and routers that it is attached to
};

// "10mb", as the `bytes` package reads it.
std::optional<double> parseBytes(const std::string& text);

class BodyLimits {
 public:
  BodyLimits(const Code& code, const Contexts& contexts);

  [[nodiscard]] const std::vector<BodyLimit>& all() const { return limits_; }
  // The limit of that name for an entry point (which may be kNone), or null when the framework's default holds.
  [[nodiscard]] const BodyLimit* find(std::string_view name, EntryId entry) const;
  // An entry point that the limit applies to, or kNone.
  [[nodiscard]] EntryId anyEntryUnder(const BodyLimit& limit) const;

 private:
  struct Route {
    NodeId registration;
    uint32_t limit;          // index into limits_
    NodeId literal = kNone;  // the one route that is meant, when a list of them is registered
  };

  void addCall(const link::ApiUse& use);
  void addListed(const link::ApiUse& use, const models::Operand& operand);
  void follow(BodyLimit& limit) const;
  [[nodiscard]] bool covers(const Route& route, const Entry& entry) const;
  void addSetting(const models::Setting& setting);
  void attach(const link::ApiUse& use);

  const Code& code_;
  const Contexts& contexts_;
  std::vector<BodyLimit> limits_;
  std::vector<Route> routes_;
};

}  // namespace stallcheck::analysis
