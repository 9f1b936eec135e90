// Each gives the exit status, and throws UserError for status 2.
#pragma once

#include "cli/table.h"

namespace stallcheck::cli {

int runCheck(const Arguments& arguments, Session& session);
int runEntries(const Arguments& arguments, Session& session);
int runCosts(const Arguments& arguments, Session& session);
int runWhy(const Arguments& arguments, Session& session);
int runRules(const Arguments& arguments, Session& session);
int runExplain(const Arguments& arguments, Session& session);
int runBaseline(const Arguments& arguments, Session& session);
int runInit(const Arguments& arguments, Session& session);
int runMeasure(const Arguments& arguments, Session& session);
int runTrace(const Arguments& arguments, Session& session);
int runLsp(const Arguments& arguments, Session& session);
int runGenerate(const Arguments& arguments, Session& session);

}  // namespace stallcheck::cli
