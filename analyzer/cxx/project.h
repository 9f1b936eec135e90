// Tells the project's code from libraries', and names both in a way that is the same in every translation unit.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "cxx/clang_ast.h"
#include "cxx_driver/unit_report.h"
#include "habits/habits.h"
#include "ir/builder.h"

namespace stallcheck::cxx {

struct ProjectFile {
  std::string path;  // from the root
  ir::Builder builder;
  ir::Builder::Ref topLevel = 0;  // the Block of function 0
};

// What a type means to the analysis.
enum class Shape : uint8_t {
  Other,
  Number,
  Duration,  // a number of milliseconds
  Text,
  Sequence,
  Keyed,     // maps and sets; an element of a map is its value
  Iterator,  // stands for the container that it points into
  Wrapper,   // stands for what it holds: smart pointers, optional, atomic
  Callable,  // stands for the function that it holds
  Pair,      // stands for its second half, as in a map
  Stream,
};

class Project {
 public:
  Project(const clang::SourceManager& sources, std::string root);

  // Null in a library. Inside a macro, both go by where the user wrote the text or used the macro.
  ProjectFile* fileAt(clang::SourceLocation location);
  [[nodiscard]] uint32_t offsetOf(clang::SourceLocation location) const;
  bool owns(const clang::Decl* declaration);

  // The text of a Symbol. `role` tells apart several places that belong to one declaration.
  std::string symbolOf(const clang::NamedDecl* declaration, llvm::StringRef role = "");
  // The text of a Global: `boost::asio::basic_stream_socket<tcp>::read_some` is `asio::stream_socket::read_some`.
  const std::string& libraryName(const clang::NamedDecl* declaration);
  // Empty unless `type` is a library's class, or a reference to one.
  llvm::StringRef libraryClass(clang::QualType type);
  Shape shapeOf(clang::QualType type);

  // A problem in a library is put at the #include that led there.
  void addProblem(clang::SourceLocation location, const std::string& message);
  std::vector<cxx_driver::UnitReport::File> finish();

 private:
  ProjectFile* open(clang::FileID id);

  const clang::SourceManager& sources_;
  std::string root_;
  std::map<std::string, ProjectFile> files_;
  llvm::DenseMap<clang::FileID, ProjectFile*> filesById_;
  std::unordered_map<const clang::Decl*, std::string> libraryNames_;
};

// `Class::method`, without namespaces or template arguments.
std::string displayName(const clang::NamedDecl* declaration);
// Empty for an operator, a constructor and the like.
llvm::StringRef plainName(const clang::NamedDecl* declaration);
// Null unless `type` is an instance of a class template that has an argument at `index`.
const clang::TemplateArgument* templateArgument(clang::QualType type, unsigned index);
// Of a C array or a std::array.
std::optional<uint64_t> fixedLength(clang::QualType type);
// Without parentheses, casts, temporaries and copies.
const clang::Expr* bare(const clang::Expr* expression);

// The variable, function or field that `value` names, or null.
const clang::ValueDecl* declarationOf(const clang::Expr* value);
// `worker`, from `worker`, `&worker` and `worker.get()`.
const clang::Expr* objectOf(const clang::Expr* value);
// Null unless `argument` is a type.
clang::QualType typeArgument(const clang::TemplateArgument* argument);

// Whether the name is in this list of rules/habits/.
inline bool isListed(llvm::StringRef name, std::string_view list) { return habits::list(list).contains(name); }

inline bool isAmong(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

// The first statement in `tree` that is a T and that `accepts` takes, in source order.
template <class T>
const T* findIn(const clang::Stmt* tree, llvm::function_ref<bool(const T*)> accepts) {
  if (tree == nullptr) return nullptr;
  if (const T* candidate = llvm::dyn_cast<T>(tree); candidate != nullptr && accepts(candidate)) return candidate;
  for (const clang::Stmt* child : tree->children()) {
    if (const T* found = findIn<T>(child, accepts)) return found;
  }
  return nullptr;
}

}  // namespace stallcheck::cxx
