// Adds code to a script: free names, and statements where there is not yet a block for them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fix/script.h"
#include "fix/style.h"

namespace stallcheck::fix {

// One for each file, so that no two of its fixes declare the same name.
class Writer {
 public:
  explicit Writer(const Script& script);

  [[nodiscard]] const Style& style() const { return style_; }
  [[nodiscard]] std::string quoted(std::string_view text) const;

  // A name like `wanted` that can be declared before `site`, and that neither hides another nor is hidden.
  std::string claim(const std::string& wanted, const Node& site);
  // The same, but one name for all who ask with one `purpose`.
  std::string claim(const std::string& wanted, const Node& site, const std::string& purpose);
  // For a variable of a new block before `site`. It hides none, and is not in `taken`, to which it is added.
  std::string local(const std::string& wanted, const Node& site, std::vector<std::string>& taken) const;

  // Puts `before` and `after` around a site, which becomes a block if it must. The draft has its other edits already.
  void surround(Draft& draft, const Node& site, const Lines& before, const Lines& after = {}) const;
  // `lines` take the place of a site.
  void rewrite(Draft& draft, const Node& site, const Lines& lines) const;
  // The text of `node` one level deeper, with the draft's edits in it, which leave the draft.
  std::string takeIndented(Draft& draft, const Node& node) const;
  // `code` takes the place of an expression.
  void replace(Draft& draft, const Node& node, std::string code) const;
  // Puts `lines` after the imports that come before `user`.
  void addToImports(Draft& draft, const Node& user, const Lines& lines) const;

 private:
  [[nodiscard]] const Node& blockAround(const Node& site) const;
  void makeBlock(Draft& draft, const Node& site, const Lines& lines) const;

  const Script& script_;
  Style style_;
  char quote_ = '"';
  std::vector<std::pair<std::string, const Node*>> claimed_;  // with its block
  std::map<std::string, std::string> namesByPurpose_;
};

// A site is where a statement can be put: before a statement, or before an arrow function's expression.
// This is the nearest around `node`. Absent in a parameter's default or a field's value.
const Node& siteOf(const Script& script, const Node& node);

// The first statement of a block that is neither an import nor a directive.
const Node& firstAfterImports(const Script& script, const Node& block);

// Whether a statement can be added beside this one as it stands.
bool isInBlock(const Script& script, const Node& site);

// "users" and "id" give "usersId".
std::string compound(std::string_view first, std::string_view second);
// "users" gives "user", and what is not a plural gives "item".
std::string singular(std::string_view name);
std::string plural(std::string_view name);
// The last name in an expression such as `this.users` or `users.map(f)`.
std::string nameFor(const Script& script, const Node& expression);
// On one line and cut short, between backticks, for a message.
std::string cited(std::string_view code);

}  // namespace stallcheck::fix
