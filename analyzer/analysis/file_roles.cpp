#include "analysis/file_roles.h"

namespace stallcheck::analysis {

std::vector<Role> findRoles(const Code& code) {
  const Program& program = code.program;
  std::vector<Role> roles = code.linked.files.roles();
  std::vector<bool> startsThreads(roles.size());
  for (const link::ApiUse& use : code.graph.uses()) {
    if (use.api->starts == models::Starts::Thread) startsThreads[program.fileOf(use.node)] = true;
  }
  for (const link::ApiUse& use : code.graph.uses()) {
    const FileId file = program.fileOf(use.node);
    if (use.api->trait == Trait::Thread && !startsThreads[file] && roles[file] == Role::Server)
      roles[file] = Role::Worker;
  }
  return roles;
}

}  // namespace stallcheck::analysis
