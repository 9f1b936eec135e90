// Phrases that several formats share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"

namespace stallcheck::report {

// "1 file", "12,000 files"
std::string counted(size_t count, std::string_view noun);

// "8,000 rows", "2.5 MB"
std::string amount(double size, std::string_view unit);

// "0.4 ms", "609 ms", "2.3 s"
std::string duration(double milliseconds);

// Empty when the cost says nothing that the message does not.
std::string describe(const std::optional<Cost>& cost, double budgetMs);

// A JavaScript expression for the slow input.
std::string describe(const Witness& witness);

// The message, then where the finding is reached from, its cost and the remedy, as sentences.
std::vector<std::string> sentencesOf(const Finding& finding, double budgetMs);

// By how many entry points each has.
std::vector<std::pair<std::string, size_t>> countByFramework(const std::vector<Entry>& entries);

// The gravest first: by severity, then by exposure, then by the estimated stall. Cheap calls end their severity.
std::vector<const Finding*> ranked(const std::vector<Finding>& findings);

}  // namespace stallcheck::report
