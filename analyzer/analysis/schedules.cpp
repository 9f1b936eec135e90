// How often a job runs, by its interval or its cron schedule.
#include <cstdio>
#include <cstdlib>

#include "analysis/exposure_signs.h"
#include "analysis/size.h"
#include "habits/habits.h"

namespace stallcheck::analysis {
namespace {

// How many of `all` values a field of a cron schedule picks, or more when it is not understood.
double valuesPicked(std::string_view field, int all) {
  double count = 0;
  for (const std::string_view part : habits::split(field, ',')) {
    const size_t slash = part.find('/');
    const int step = slash == std::string_view::npos ? 1 : std::atoi(std::string(part.substr(slash + 1)).c_str());
    int first = 0;
    int last = all - 1;
    const int numbers = std::sscanf(std::string(part).c_str(), "%2d-%2d", &first, &last);
    if (numbers == 1 && slash == std::string_view::npos) last = first;
    count += step > 0 && first <= last ? (last - first) / step + 1 : all;
  }
  return count;
}

bool isRareSchedule(std::string_view schedule) {
  const std::vector<std::string_view> fields = habits::split(schedule, ' ');
  if (fields.size() != 5 && fields.size() != 6)
    return schedule.starts_with('@') && habits::list("jobs.rare-schedules").containsDashed(schedule);
  const size_t minute = fields.size() - 5;  // seconds may come first
  const double inAMinute = minute == 0 ? 1 : valuesPicked(fields[0], 60);
  return inAMinute * valuesPicked(fields[minute], 60) * valuesPicked(fields[minute + 1], 24) <= assumed().rareRunsADay;
}

}  // namespace

bool isRareJob(const Code& code, const Entry& entry) {
  constexpr double kDayMs = 24 * 60 * 60 * 1000;
  const Program& program = code.program;
  // The libraries of C and C++ count in several units.
  if (entry.kind != "timer" || !program.isCall(entry.site) ||
      program.languageOf(entry.site) != ir::Language::JavaScript)
    return false;
  const auto isRare = [&](NodeId node) {
    if (const std::optional<double> ms = code.values.number(node)) return *ms * assumed().rareRunsADay >= kDayMs;
    if (const std::optional<std::string> schedule = code.values.text(node)) return isRareSchedule(*schedule);
    return program.is(node, Kind::Member) && code.values.functions(node).empty() &&
           habits::list("jobs.rare-schedules").containsDashed(program.textOf(node));
  };
  for (const NodeId argument : Call(program, entry.site).arguments) {
    if (isRare(argument)) return true;
    const NodeId options = code.values.resolve(argument);
    if (!program.is(options, Kind::Object)) continue;
    for (const NodeId option : program.children(options)) {
      if (program.is(option, Kind::Property) && !code.values.number(Property(program, option).value) &&
          isRare(Property(program, option).value))
        return true;
    }
  }
  return false;
}

}  // namespace stallcheck::analysis
